//! What the inputs' folders say as a whole: which are dumps, of what sort, and of when.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::input_file::InputFile;
use super::layout::Place;
use super::times;

#[derive(Default)]
struct Folder {
    is_dump: bool,
    has_version: bool,
    has_event_filter: bool,
    has_machine_api: bool,
    timestamps: Vec<Timestamp>,
}

#[derive(Default)]
pub(super) struct Folders {
    by_name: BTreeMap<String, Folder>,
    newest_file: Option<Timestamp>,
    pub insights_sample: Option<Timestamp>,
}

impl Folders {
    fn folder(&mut self, name: &str) -> &mut Folder {
        self.by_name.entry(name.to_owned()).or_default()
    }

    /// Notes what a file's mere presence says.
    pub fn saw(&mut self, file: &InputFile, place: &Place, modified: Option<Timestamp>) {
        self.newest_file = self.newest_file.max(modified);
        match (&file.root, file.folder_and_file()) {
            (Some(root), _) => {
                let folder = self.folder(root);
                folder.is_dump = true;
                folder.has_machine_api |= matches!(
                    place,
                    Place::Resource { namespace: Some("openshift-machine-api"), .. }
                );
            }
            (None, (folder, "version")) => self.folder(folder).has_version = true,
            (None, (folder, "event-filter.html")) => self.folder(folder).has_event_filter = true,
            _ => {}
        }
    }

    pub fn timestamps(&mut self, file: &InputFile, times: Vec<Timestamp>) {
        self.folder(file.folder_and_file().0).timestamps = times;
    }

    /// `oc adm inspect` takes only the objects that it was asked for, so its folders prove no
    /// absence. It writes `event-filter.html` as must-gather does, but no `version`.
    pub fn is_selection(&self, root: &str) -> bool {
        self.by_name.get(root).is_some_and(|folder| folder.has_event_filter && !folder.has_version)
    }

    /// A must-gather makes no folder for a kind without objects. Machines are always gathered with
    /// their namespace, so there its absence means none.
    pub fn gathered_machines(&self) -> bool {
        self.by_name.values().any(|folder| folder.has_machine_api && folder.has_version)
    }

    pub fn is_in_dump(&self, name: &str) -> bool {
        self.by_name.iter().any(|(root, folder)| folder.is_dump && name.starts_with(root))
    }

    pub fn started(&self) -> Option<Timestamp> {
        self.by_name.values().filter_map(|folder| folder.timestamps.first().copied()).min()
    }

    /// `newest` is the newest time in the objects and logs.
    pub fn captured(&self, newest: Option<Timestamp>) -> Option<Timestamp> {
        let has_own =
            self.by_name.values().any(|folder| folder.is_dump && !folder.timestamps.is_empty());
        let dated = self.by_name.values().filter(|folder| folder.is_dump || !has_own);
        // A gather that was cut short wrote only its start.
        let ended = dated.filter_map(|folder| match folder.timestamps[..] {
            [started] => Some(started).max(newest),
            ref times => times.last().copied(),
        });
        ended.chain(times::insights_capture(self.newest_file, self.insights_sample)).max()
    }
}

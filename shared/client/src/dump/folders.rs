//! What the inputs' folders say as a whole: which are dumps, of what sort, and of when.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::dialect::Dialect;
use super::input_file::{DumpId, InputFile, Role};
use super::layout::Place;
use crate::SourceKind;
use crate::parse::times;

/// `hypershift dump cluster` puts the hosted cluster's own objects in a folder with this prefix.
const GUEST: &str = "hostedcluster-";

#[derive(Default)]
struct Folder {
    /// With a `/` at its end.
    name: String,
    input: usize,
    is_dump: bool,
    /// It is a `--save` archive, whose manifest dates the report.
    is_saved: bool,
    has_version: bool,
    has_event_filter: bool,
    has_machine_api: bool,
    has_nodes: bool,
    has_csi_nodes: bool,
    /// What its layout shows it to be. A must-gather is told by more than that.
    layout: SourceKind,
    timestamps: Vec<Timestamp>,
    newest_file: Option<Timestamp>,
    insights_sample: Option<Timestamp>,
}

#[derive(Default)]
pub(super) struct Folders {
    all: Vec<Folder>,
    by_name: BTreeMap<String, DumpId>,
    newest_file: Option<Timestamp>,
    /// Counts the inputs, up to the one that is being walked.
    pub input: usize,
}

fn parent(name: &str) -> &str {
    &name[..name.trim_end_matches('/').rfind('/').map_or(0, |at| at + 1)]
}

impl Folders {
    fn folder(&mut self, name: &str) -> &mut Folder {
        let dump = self.by_name.get(name).copied().unwrap_or_else(|| {
            let dump = DumpId(self.all.len() as u32);
            self.all.push(Folder { name: name.to_owned(), input: self.input, ..Folder::default() });
            self.by_name.insert(name.to_owned(), dump);
            dump
        });
        &mut self.all[dump.0 as usize]
    }

    fn get(&self, dump: DumpId) -> &Folder {
        &self.all[dump.0 as usize]
    }

    /// The known folders that hold a file or folder, the nearest first. A folder holds itself.
    fn above<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (DumpId, &'a Folder)> {
        let names = name.rmatch_indices('/').map(|(at, _)| &name[..=at]);
        names.filter_map(|name| self.by_name.get(name)).map(|&dump| (dump, self.get(dump)))
    }

    /// Notes what a file's mere presence says.
    pub fn saw(&mut self, file: &InputFile, place: &Place, modified: Option<Timestamp>) {
        self.newest_file = self.newest_file.max(modified);
        let Some(root) = &file.root else {
            match file.folder_and_file() {
                (folder, "version") => self.folder(folder).has_version = true,
                (folder, "event-filter.html") => self.folder(folder).has_event_filter = true,
                _ => {}
            }
            return;
        };
        let folder = self.folder(root);
        folder.is_dump = true;
        folder.newest_file = folder.newest_file.max(modified);
        match *place {
            Place::Resource { dialect: Dialect::Talos, .. } => folder.layout = SourceKind::Talos,
            Place::Resource { namespace, plural, .. } => {
                folder.has_machine_api |= namespace == Some("openshift-machine-api");
                folder.has_nodes |= plural == "nodes";
                folder.has_csi_nodes |= plural == "csinodes";
            }
            Place::Insights { .. } => folder.layout = SourceKind::Insights,
            _ => {}
        }
    }

    pub fn timestamps(&mut self, file: &InputFile, times: Vec<Timestamp>) {
        self.folder(file.root.as_deref().unwrap_or(file.folder_and_file().0)).timestamps = times;
    }

    pub fn insights_sample(&mut self, file: &InputFile, sample: Option<Timestamp>) {
        self.folder(file.root.as_deref().unwrap_or_default()).insights_sample = sample;
    }

    pub fn saved(&mut self, manifest: &InputFile, from: Option<Timestamp>, as_of: Timestamp) {
        let folder = self.folder(manifest.folder_and_file().0);
        (folder.is_saved, folder.timestamps) = (true, vec![from.unwrap_or(as_of), as_of]);
    }

    /// The nearest dump or dated folder that holds a file.
    pub fn dump_of(&self, file: &str) -> Option<DumpId> {
        let mut above = self.above(file);
        let (dump, _) =
            above.find(|(_, folder)| folder.is_dump || !folder.timestamps.is_empty())?;
        Some(dump)
    }

    pub fn name(&self, dump: DumpId) -> &str {
        &self.get(dump).name
    }

    /// `oc adm inspect` takes only the objects that it was asked for, so its folders prove no
    /// absence. It writes `event-filter.html` as must-gather does, but no `version`.
    pub fn is_selection(&self, root: &str) -> bool {
        let folder = self.by_name.get(root).map(|&dump| self.get(dump));
        folder.is_some_and(|folder| folder.has_event_filter && !folder.has_version)
    }

    /// A must-gather makes no folder for a kind without objects. Machines are always gathered with
    /// their namespace, so there its absence means none.
    pub fn gathered_machines(&self) -> bool {
        self.all.iter().any(|folder| folder.has_machine_api && folder.has_version)
    }

    /// The must-gathers that got past the CSRs, so that no folder of them means none. They are
    /// gathered before the CSINodes. Nodes prove nothing, as they are also gathered in other ways.
    pub fn gathered_csrs(&self) -> impl Iterator<Item = DumpId> {
        self.dumps().filter(|&dump| self.is_must_gather(dump) && self.get(dump).has_csi_nodes)
    }

    /// The fullest kind of dump among the inputs.
    pub fn fullest_kind(&self) -> SourceKind {
        let kind = |dump| {
            if self.is_must_gather(dump) { SourceKind::MustGather } else { self.get(dump).layout }
        };
        self.dumps().map(kind).max().unwrap_or_default()
    }

    /// For a file or archive that has no place in a dump's layout: whether it is in a subfolder of
    /// a dump all the same, as a node's diagnostics are. A user's own files lie at the top.
    pub fn is_side_path(&self, name: &str) -> bool {
        if self.first_dump_with_prefix(&format!("{name}/")).is_some() {
            return false;
        }
        let around = self.above(name).find(|(_, folder)| folder.is_dump);
        around.is_some_and(|(_, folder)| folder.name != parent(name))
    }

    pub fn is_side_file(&self, file: &InputFile) -> bool {
        let has_no_place = matches!(file.role, Role::Loose) && file.root.is_none();
        has_no_place && !file.is_explicit && self.is_side_path(&file.name)
    }

    fn first_dump_with_prefix(&self, prefix: &str) -> Option<&Folder> {
        let later = self.by_name.range(prefix.to_owned()..).map(|(_, id)| self.get(*id));
        later.take_while(|folder| folder.name.starts_with(prefix)).find(|folder| folder.is_dump)
    }

    /// Whether it is a must-gather of a whole cluster.
    pub fn is_must_gather(&self, dump: DumpId) -> bool {
        self.get(dump).has_version && self.get(dump).has_nodes
    }

    pub fn is_saved(&self, dump: DumpId) -> bool {
        self.get(dump).is_saved
    }

    pub fn is_in_dump(&self, name: &str) -> bool {
        self.above(name).any(|(_, folder)| folder.is_dump)
    }

    /// Whether two dumps may be the image folders of one must-gather.
    pub fn lie_together(&self, one: DumpId, other: DumpId) -> bool {
        let (one, other) = (self.get(one), self.get(other));
        let are_images = [one, other].iter().all(|folder| folder.name.contains("sha256-"));
        one.input == other.input || (are_images && parent(&one.name) == parent(&other.name))
    }

    /// A dump that holds a hosted cluster's folder is about that cluster. This gives the folder's
    /// name if the namespace, or no namespace, holds the management cluster's own state.
    pub fn guest_instead_of(&self, dump: Option<DumpId>, namespace: Option<&str>) -> Option<&str> {
        let outer = self.name(dump?);
        if let Some(name) = namespace
            && !(name == "default" || name.starts_with("openshift-") || name.starts_with("kube-"))
        {
            return None;
        }
        let guest = self.first_dump_with_prefix(&format!("{outer}{GUEST}"))?;
        Some(guest.name[outer.len()..].trim_end_matches('/'))
    }

    /// When collecting began, here or in a folder around it.
    pub fn started(&self, dump: DumpId) -> Option<Timestamp> {
        let above = self.above(self.name(dump)).filter(|(_, folder)| !folder.is_saved);
        above.filter_map(|(_, folder)| folder.timestamps.first().copied()).min()
    }

    /// The start and the end that a dump, or else a folder around it, states. A gather that was cut
    /// short wrote only its start, and ends at `newest`, the newest time in its objects and logs.
    pub fn stated(
        &self,
        dump: DumpId,
        newest: Option<Timestamp>,
    ) -> Option<(Timestamp, Timestamp)> {
        self.above(self.name(dump)).find_map(|(_, folder)| match folder.timestamps[..] {
            [] => {
                let files = [self.newest_file, folder.newest_file];
                times::insights_capture(files, folder.insights_sample).map(|time| (time, time))
            }
            [start] => Some((start, newest.unwrap_or(start).max(start))),
            [start, .., end] => Some((start, end)),
        })
    }

    /// The dumps, or if there is none, the dated folders.
    pub fn dumps(&self) -> impl Iterator<Item = DumpId> {
        let has_dump = self.all.iter().any(|folder| folder.is_dump);
        self.by_name.values().copied().filter(move |&dump| self.get(dump).is_dump || !has_dump)
    }
}

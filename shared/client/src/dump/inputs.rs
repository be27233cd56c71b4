//! What holds for the inputs as a whole, whichever plugin reads them.

use std::collections::{BTreeMap, BTreeSet};

use super::contents::Contents;
use super::folders::Folders;
use super::input_file::{InputFile, ListName, Role};
use crate::Error;

#[derive(Default)]
pub(super) struct Inputs {
    /// As the user gave them.
    pub names: Vec<String>,
    pub folders: Folders,
    /// The archives below an input that broke off, each with the cause.
    pub cut_archives: Vec<(String, String)>,
    pub link_loops: Vec<String>,
    lists_read: BTreeSet<ListName>,
    /// Each cluster ID, and where it was first found.
    cluster_ids: BTreeMap<String, String>,
}

impl Inputs {
    pub fn add(&mut self, file: &InputFile, contents: &Contents) {
        if contents.damage.is_none() && matches!(file.role, Role::Dump { is_list: true, .. }) {
            self.lists_read.insert(file.list());
        }
        for id in &contents.cluster_ids {
            self.add_cluster_id(id, file.root.as_ref().unwrap_or(&file.name));
        }
    }

    pub fn add_cluster_id(&mut self, id: &str, found_in: &str) {
        self.cluster_ids.entry(id.to_owned()).or_insert_with(|| found_in.to_owned());
    }

    /// Whether the dump's list that holds this object was read whole.
    pub fn has_list_for(&self, file: &InputFile) -> bool {
        self.lists_read.contains(&file.list())
    }

    /// The ID of the one cluster that the inputs are from, if any of them tells it.
    pub fn cluster_id(&self) -> Result<Option<&String>, Error> {
        match self.cluster_ids.iter().collect::<Vec<_>>()[..] {
            [] => Ok(None),
            [(id, _)] => Ok(Some(id)),
            [(id, name), (other_id, other_name), ..] => Err(Error::Failed(format!(
                "the inputs are from different clusters: {name} is from {id}, and {other_name} from {other_id}"
            ))),
        }
    }
}

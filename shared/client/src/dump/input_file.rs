use std::collections::BTreeSet;

use super::dialect::Dialect;
use super::manifest::SavedList;
use crate::kind::{self, Kind};

/// Stands for a dump's folder, or for another folder that has a date.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct DumpId(pub u32);

/// A dump's folder, a namespace and a kind.
pub(super) type ListName = (Option<String>, Option<String>, Option<&'static str>);

/// One file, and what its place says about it.
#[derive(Clone)]
pub(super) struct InputFile {
    /// Its turn among the files.
    pub number: usize,
    pub name: String,
    pub is_explicit: bool,
    /// The folder of the dump that it is in.
    pub root: Option<String>,
    /// The dump or dated folder that it is in. This is known only after the walk.
    pub dump: Option<DumpId>,
    pub role: Role,
    pub dialect: Dialect,
    pub implied: Option<&'static Kind>,
    pub namespace: Option<String>,
    /// The needs that it may answer, and that are in doubt if it is damaged.
    pub needs: BTreeSet<usize>,
}

#[derive(Clone)]
pub(super) enum Role {
    Loose,
    Dump {
        is_list: bool,
        is_spare: bool,
    },
    Insights {
        caveat: Option<&'static str>,
    },
    Saved(SavedList),
    /// Its objects count only for a query that nothing else answers, and then with this caveat.
    LastResort(String),
}

impl Role {
    /// Beside a newer list, it would bring back the objects that were deleted.
    pub fn backup(name: &str) -> Self {
        Self::LastResort(format!("{name} is a backup of some objects, from before a write"))
    }

    pub fn without_manifest(name: &str) -> Self {
        Self::LastResort(format!(
            "{name} is only a part of a --save archive: give the whole archive"
        ))
    }
}

impl InputFile {
    pub fn new(number: usize, name: String, is_explicit: bool) -> Self {
        Self {
            number,
            name,
            is_explicit,
            root: None,
            dump: None,
            role: Role::Loose,
            dialect: Dialect::Plain,
            implied: None,
            namespace: None,
            needs: BTreeSet::new(),
        }
    }

    /// Whether a plugin reads it even if none of its needs can be in it.
    pub fn is_read_by_all(&self) -> bool {
        self.is_explicit || self.needs.is_empty() || self.implied == Some(&kind::CLUSTER_VERSION)
    }

    pub fn folder_and_file(&self) -> (&str, &str) {
        self.name.split_at(self.name.rfind('/').map_or(0, |at| at + 1))
    }

    /// Which list of which dump it is, or belongs to.
    pub fn list(&self) -> ListName {
        (self.root.clone(), self.namespace.clone(), self.implied.map(|kind| kind.plural))
    }
}

//! An operand's revisions, from the numbered copies of its ConfigMaps.

use std::collections::BTreeMap;

use jiff::Timestamp;
use triage_client::Answer;
use triage_health::object::ConfigMap;

use super::message::numbered;

pub const STATUS: &str = "revision-status";
/// The key of the pod ConfigMap that is there when a startup monitor guards the revision.
pub const MONITOR_KEY: &str = "kube-apiserver-startup-monitor-pod.yaml";

#[derive(Debug, Clone, Default)]
pub struct Revision {
    /// By name, without the number.
    pub maps: BTreeMap<String, ConfigMap>,
}

impl Revision {
    pub fn data(&self, map: &str) -> Option<&BTreeMap<String, String>> {
        Some(&self.maps.get(map)?.data)
    }

    pub fn value(&self, map: &str, key: &str) -> Option<&str> {
        self.data(map)?.get(key).map(String::as_str)
    }

    /// What differed from the revision just before it, in the operator's words.
    pub fn reason(&self) -> Option<&str> {
        self.value(STATUS, "reason").filter(|reason| !reason.is_empty())
    }

    pub fn created(&self) -> Option<Timestamp> {
        self.maps.values().filter_map(|map| map.metadata.creation_timestamp).min()
    }

    /// The operator has not finished copying it.
    pub fn is_incomplete(&self) -> bool {
        self.maps.get(STATUS).is_some_and(|status| {
            status.metadata.annotation("operator.openshift.io/revision-ready") == Some("false")
        })
    }
}

#[derive(Debug, Clone)]
pub struct Revisions {
    pub kept: BTreeMap<u32, Revision>,
    /// Whether these are all.
    pub extent: Answer<()>,
}

/// Why a revision cannot be read.
#[derive(Debug, Clone, PartialEq)]
pub enum Absence {
    /// The list of ConfigMaps is not complete, for this reason.
    Unknown(String),
    NewerThan(u32),
    Pruned,
    NotFound,
}

impl Revisions {
    pub fn new(maps: Answer<ConfigMap>) -> Self {
        let extent = maps.extent();
        let mut kept: BTreeMap<u32, Revision> = BTreeMap::new();
        for map in maps.into_known() {
            if let Some((base, number)) = numbered(&map.metadata.name) {
                let base = base.to_owned();
                kept.entry(number).or_default().maps.insert(base, map);
            }
        }
        Self { kept, extent }
    }

    /// They are on the cluster, and reading them failed.
    pub fn are_unread(&self) -> bool {
        self.extent.failed_read().is_some()
    }

    pub fn find(&self, number: Option<u32>) -> Option<&Revision> {
        self.kept.get(&number?)
    }

    /// Only a complete list shows that a revision was pruned.
    pub fn get(&self, number: u32, latest: Option<u32>) -> Result<&Revision, Absence> {
        let latest = latest.max(self.kept.keys().next_back().copied());
        self.kept.get(&number).ok_or_else(|| match (self.extent.unknown(), latest) {
            (Some(why), _) => Absence::Unknown(why.to_owned()),
            (None, Some(latest)) if number > latest => Absence::NewerThan(latest),
            (None, Some(latest)) if number < latest && !self.kept.is_empty() => Absence::Pruned,
            (None, _) => Absence::NotFound,
        })
    }
}

//! An operand's revisions, from the numbered copies of its ConfigMaps.

use std::collections::BTreeMap;

use jiff::Timestamp;
use triage::object::ConfigMap;
use triage::{Answer, Missing};

use crate::gather::is_failed_read;
use crate::message::numbered;

pub const STATUS: &str = "revision-status";
/// The key of the pod ConfigMap that is there when a startup monitor guards the revision.
pub const MONITOR_KEY: &str = "kube-apiserver-startup-monitor-pod.yaml";

#[derive(Debug, Clone, Default)]
pub struct Revision {
    /// By name, without the number.
    pub maps: BTreeMap<String, ConfigMap>,
}

impl Revision {
    pub fn value(&self, map: &str, key: &str) -> Option<&str> {
        self.maps.get(map)?.data.get(key).map(String::as_str)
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
    /// Why there may be more.
    pub gap: Option<String>,
    /// They are on the cluster, and reading them failed.
    pub is_unread: bool,
}

impl Revisions {
    pub fn new(maps: Answer<ConfigMap>) -> Self {
        let gap = maps.gap().filter(|_| !matches!(maps.missing(), Some(Missing::NotServed(_))));
        let is_unread = maps.missing().is_some_and(is_failed_read);
        let mut kept: BTreeMap<u32, Revision> = BTreeMap::new();
        for map in maps.into_known() {
            if let Some((base, number)) = numbered(&map.metadata.name) {
                let base = base.to_owned();
                kept.entry(number).or_default().maps.insert(base, map);
            }
        }
        Self { kept, gap, is_unread }
    }

    /// A revision, or why it is not at hand. Only a whole list shows that it was pruned.
    pub fn get(&self, number: u32, latest: Option<u32>) -> Result<&Revision, String> {
        let latest = latest.max(self.kept.keys().next_back().copied());
        self.kept.get(&number).ok_or_else(|| match (&self.gap, latest) {
            (Some(gap), _) => format!("revision {number} is unknown: {gap}"),
            (None, Some(latest)) if number > latest => {
                format!("revision {number} does not exist: the latest is {latest}")
            }
            (None, Some(latest)) if number < latest && !self.kept.is_empty() => {
                format!("revision {number} was pruned")
            }
            (None, _) => format!("no ConfigMap of revision {number} was found"),
        })
    }
}

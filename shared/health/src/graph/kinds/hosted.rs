use serde::Deserialize;
use triage_text::or_default;

use super::meta::Meta;
use crate::object::{Condition, UpdateState};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct HostedCluster {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    status: HostedStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct HostedStatus {
    #[serde(deserialize_with = "or_default")]
    conditions: Vec<Condition>,
    #[serde(deserialize_with = "or_default")]
    version: Version,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Version {
    #[serde(deserialize_with = "or_default")]
    history: Vec<Entry>,
}

#[derive(Debug, Clone, Deserialize)]
struct Entry {
    state: Option<UpdateState>,
}

impl HostedCluster {
    pub fn conditions(&self) -> &[Condition] {
        &self.status.conditions
    }

    pub fn has_completed_a_release(&self) -> bool {
        self.status.version.history.iter().any(|entry| entry.state == Some(UpdateState::Completed))
    }
}

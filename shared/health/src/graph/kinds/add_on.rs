use jiff::Timestamp;
use serde::Deserialize;
use triage_text::or_default;

use super::meta::Meta;

/// A ClusterServiceVersion: an operator that the Operator Lifecycle Manager installs.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct AddOn {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub status: AddOnStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct AddOnStatus {
    pub phase: AddOnPhase,
    pub reason: String,
    pub message: String,
    pub last_transition_time: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
pub enum AddOnPhase {
    Pending,
    InstallReady,
    Installing,
    Failed,
    /// It has succeeded, or is being replaced.
    #[default]
    #[serde(other)]
    Other,
}

impl AddOn {
    /// One that serves every namespace has a copy in each, with this label.
    pub const COPY_LABEL: &str = "olm.copiedFrom";

    pub fn is_copy(&self) -> bool {
        self.metadata.labels.contains_key(Self::COPY_LABEL) || self.status.reason == "Copied"
    }
}

use serde::Deserialize;
use triage_text::or_default;

use super::meta::Meta;

/// A PersistentVolumeClaim.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Claim {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub spec: ClaimSpec,
    #[serde(deserialize_with = "or_default")]
    pub status: ClaimStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ClaimSpec {
    #[serde(deserialize_with = "or_default")]
    pub storage_class_name: String,
    #[serde(deserialize_with = "or_default")]
    pub volume_name: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct ClaimStatus {
    pub phase: ClaimPhase,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
pub enum ClaimPhase {
    Pending,
    Bound,
    Lost,
    #[default]
    #[serde(other)]
    Unknown,
}

//! What this plugin reads for itself.

mod alerts;
pub mod cluster;

pub use alerts::{ALERTS, Alert, Alerts};
use serde::Deserialize;
use triage_client::{Answer, Document, Text};
use triage_health::graph::kinds::Conditions;
use triage_health::object::{Meta, or_default};

pub struct Evidence {
    pub alerts: Answer<Text<Document>>,
    pub operators: Vec<Operator>,
    pub cluster: cluster::Traits,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Operator {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub status: Conditions,
}

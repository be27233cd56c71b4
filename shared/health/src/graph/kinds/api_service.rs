use serde::Deserialize;
use triage_text::or_default;

use super::meta::{Conditions, Meta, ServiceName};
use crate::object::{Condition, Status};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct ApiService {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    spec: Spec,
    #[serde(deserialize_with = "or_default")]
    status: Conditions,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Spec {
    service: Option<ServiceName>,
}

impl ApiService {
    /// `None` if the API server serves it itself.
    pub fn service(&self) -> Option<&ServiceName> {
        self.spec.service.as_ref()
    }

    pub fn unavailable(&self) -> Option<&Condition> {
        Condition::when(&self.status.conditions, "Available", Status::False)
    }

    /// Its name is `VERSION.GROUP`.
    pub fn group(&self) -> &str {
        self.metadata.name.split_once('.').map_or("", |(_, group)| group)
    }
}

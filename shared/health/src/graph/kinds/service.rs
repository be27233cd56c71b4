//! A Service, and the two kinds that list its endpoints.

use serde::Deserialize;
use triage_text::or_default;

use super::meta::Meta;
use crate::graph::reference::Ref;
use crate::graph::selector::{Labels, Selector};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Service {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    spec: Spec,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Spec {
    #[serde(deserialize_with = "or_default")]
    selector: Labels,
    #[serde(deserialize_with = "or_default")]
    external_name: String,
}

impl Service {
    /// `None` if something else writes its endpoints.
    pub fn selector(&self) -> Option<Selector> {
        (!self.spec.selector.is_empty()).then(|| Selector::from(&self.spec.selector))
    }

    /// It is only a name in DNS, and has no endpoints.
    pub fn is_external(&self) -> bool {
        !self.spec.external_name.is_empty()
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct EndpointSlice {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    endpoints: Vec<Endpoint>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Endpoint {
    #[serde(deserialize_with = "or_default")]
    conditions: EndpointConditions,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct EndpointConditions {
    /// Unset means ready.
    ready: Option<bool>,
}

impl EndpointSlice {
    pub const SERVICE_LABEL: &str = "kubernetes.io/service-name";

    pub fn is_of(&self, service: &Ref) -> bool {
        self.metadata.namespace == service.namespace
            && self.metadata.labels.get(Self::SERVICE_LABEL) == Some(&service.name)
    }

    pub fn has_ready(&self) -> bool {
        self.endpoints.iter().any(|endpoint| endpoint.conditions.ready != Some(false))
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Endpoints {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    subsets: Vec<Subset>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Subset {
    #[serde(deserialize_with = "or_default")]
    addresses: Vec<Address>,
}

/// It is only counted.
#[derive(Debug, Clone, Deserialize)]
struct Address {}

impl Endpoints {
    pub fn has_ready(&self) -> bool {
        self.subsets.iter().any(|subset| !subset.addresses.is_empty())
    }
}

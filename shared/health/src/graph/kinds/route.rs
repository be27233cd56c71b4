use serde::Deserialize;
use triage_text::or_default;

use super::meta::{Conditions, Meta};
use crate::graph::reference::{Kind, Ref};
use crate::object::Condition;

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Route {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    spec: Spec,
    #[serde(deserialize_with = "or_default")]
    status: RouteStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Spec {
    to: Backend,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Backend {
    name: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct RouteStatus {
    #[serde(deserialize_with = "or_default")]
    ingress: Vec<Conditions>,
}

impl Route {
    pub fn service(&self) -> Ref {
        Ref::new(Kind::Service, &self.metadata.namespace, &self.spec.to.name)
    }

    /// What each router that has seen it says.
    pub fn admissions(&self) -> impl Iterator<Item = &Condition> {
        let routers = self.status.ingress.iter();
        routers.filter_map(|router| Condition::find(&router.conditions, "Admitted"))
    }
}

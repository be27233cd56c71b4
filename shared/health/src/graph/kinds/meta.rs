use jiff::Timestamp;
use serde::Deserialize;
use triage_text::or_default;

use crate::graph::reference::{Kind, Ref};
use crate::graph::selector::Labels;
use crate::object::{Condition, Owner};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Meta {
    pub name: String,
    #[serde(deserialize_with = "or_default")]
    pub namespace: String,
    pub creation_timestamp: Option<Timestamp>,
    pub deletion_timestamp: Option<Timestamp>,
    #[serde(deserialize_with = "or_default")]
    pub finalizers: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    pub labels: Labels,
    #[serde(deserialize_with = "or_default")]
    owner_references: Vec<Owner>,
}

impl Meta {
    pub fn to_ref(&self, kind: Kind) -> Ref {
        Ref::new(kind, &self.namespace, &self.name)
    }

    /// Whether it has this namespace and name.
    pub fn is(&self, name: &Ref) -> bool {
        self.name == name.name && self.namespace == name.namespace
    }

    /// Its controller, or else its first owner.
    pub fn owner(&self) -> Option<Ref> {
        let owners = &self.owner_references;
        let owner = owners.iter().find(|owner| owner.controller == Some(true)).or(owners.first())?;
        Some(Ref::new(Kind::from_api(&owner.kind), &self.namespace, &owner.name))
    }
}

/// A status of which only the conditions are read.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Conditions {
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
}

/// How a webhook or an APIService names its Service.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct ServiceName {
    pub namespace: String,
    pub name: String,
}

impl ServiceName {
    pub fn to_ref(&self) -> Ref {
        Ref::new(Kind::Service, &self.namespace, &self.name)
    }
}

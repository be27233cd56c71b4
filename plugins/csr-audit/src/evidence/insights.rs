//! A CSR as the Insights operator keeps it. It has no PEM and no signer's name, and every letter of
//! its subject and names is an `x`.

use serde::Deserialize;
use triage_health::object::{Condition, or_default};

use super::identity::{BOOTSTRAPPER, NODE_PREFIX, NODES_GROUP};
use crate::catalogue::{CLIENT_SIGNER, SERVING_SIGNER};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Spec {
    pub username: String,
    #[serde(deserialize_with = "or_default")]
    pub groups: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    pub usages: Vec<String>,
    /// `None` if it could not be decoded, or its signature was wrong.
    pub request: Option<Request>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Request {
    subject: Subject,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Subject {
    #[serde(deserialize_with = "or_default")]
    organization: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub struct Status {
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
    pub cert: Option<serde::de::IgnoredAny>,
}

impl Spec {
    /// A node's user also asks for OVN and Multus. The length of the organization tells them apart.
    pub fn implied_signer(&self) -> &'static str {
        let is_for_node = self.request.as_ref().is_none_or(|request| {
            matches!(&request.subject.organization[..], [only] if only.len() == NODES_GROUP.len())
        });
        let is_from_host = self.username == BOOTSTRAPPER || self.username.starts_with(NODE_PREFIX);
        if !is_for_node || !is_from_host {
            return "unknown";
        }
        if self.usages.iter().any(|usage| usage == "server auth") {
            SERVING_SIGNER
        } else {
            CLIENT_SIGNER
        }
    }
}

//! etcd's Secrets, and the resource of its operator.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use triage_health::certificate::{self, Certificate};
use triage_health::object::{Meta, NodeRevision, StaticPodOperator, or_default};

pub const OPENSHIFT_NAMESPACE: &str = "openshift-etcd";
pub const OPERATOR_NAMESPACE: &str = "openshift-etcd-operator";
/// Where kubeadm and RKE2 run etcd.
pub const SYSTEM_NAMESPACE: &str = "kube-system";

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Secret {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    data: BTreeMap<String, String>,
}

impl Secret {
    /// The certificates with which OpenShift's own programs call etcd.
    pub const CLIENTS: [&str; 2] = ["etcd-client", "etcd-metric-client"];

    pub fn is_wanted(name: &str) -> bool {
        ["etcd-peer-", "etcd-serving-", "etcd-all-"].iter().any(|start| name.starts_with(start))
            || Self::CLIENTS.contains(&name)
    }

    /// `None` if there is no such key, or a must-gather blanked it.
    pub fn pem(&self, key: &str) -> Option<String> {
        let bytes = BASE64_STANDARD.decode(self.data.get(key)?).ok()?;
        String::from_utf8(bytes).ok().filter(|pem| !pem.is_empty())
    }

    /// The first certificate under this key.
    pub fn leaf(&self, key: &str) -> Option<Certificate> {
        certificate::parse(&self.pem(key)?).ok()?.into_iter().next()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.data.keys().map(String::as_str)
    }
}

/// The nodes that do not yet run the latest revision.
pub fn nodes_behind(operator: &StaticPodOperator) -> Vec<&str> {
    let is_behind =
        |node: &&NodeRevision| node.current != operator.status.latest || node.target > node.current;
    operator.status.node_statuses.iter().filter(is_behind).map(|node| &*node.node_name).collect()
}

/// The operator's conditions say `2 of 3 members are available, NAME is unhealthy`.
pub fn reports_unhealthy(operator: &StaticPodOperator, member: &str) -> bool {
    let verdict = format!("{member} is unhealthy");
    (operator.status.conditions.iter())
        .filter(|condition| condition.kind.starts_with("EtcdMembers"))
        .any(|condition| condition.message.split(", ").any(|part| part == verdict))
}

/// The same conditions say `3 members are available`.
pub fn reports_all_healthy(operator: &StaticPodOperator, members: usize) -> bool {
    let verdict = format!("{members} members are available");
    operator.raised("EtcdMembersAvailable").is_some_and(|condition| condition.message == verdict)
}

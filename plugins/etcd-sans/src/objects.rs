//! Slim shapes of the Kubernetes objects that tell of etcd.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use triage::kind::Kind;
use triage::object::{Condition, Meta, Status, or_default};

use crate::url::Url;

pub const OPENSHIFT_NAMESPACE: &str = "openshift-etcd";
pub const OPERATOR_NAMESPACE: &str = "openshift-etcd-operator";
/// Where kubeadm and RKE2 run etcd.
pub const SYSTEM_NAMESPACE: &str = "kube-system";

pub const DEPLOYMENT: Kind = Kind::new("apps", "v1", "Deployment", "deployments");

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Secret {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    data: BTreeMap<String, String>,
}

impl Secret {
    pub fn may_hold_members(name: &str) -> bool {
        ["etcd-peer-", "etcd-serving-", "etcd-all-"].iter().any(|start| name.starts_with(start))
    }

    /// `None` if there is no such key, or a must-gather blanked it.
    pub fn pem(&self, key: &str) -> Option<String> {
        let bytes = BASE64_STANDARD.decode(self.data.get(key)?).ok()?;
        String::from_utf8(bytes).ok().filter(|pem| !pem.is_empty())
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.data.keys().map(String::as_str)
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Pod {
    pub metadata: Meta,
    spec: PodSpec,
    status: PodStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct PodSpec {
    node_name: String,
    #[serde(deserialize_with = "or_default")]
    containers: Vec<Container>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Container {
    name: String,
    #[serde(deserialize_with = "or_default")]
    command: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    args: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    env: Vec<Variable>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct Variable {
    name: String,
    value: Option<String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct PodStatus {
    #[serde(rename = "hostIP")]
    host_ip: String,
    phase: String,
    #[serde(deserialize_with = "or_default")]
    conditions: Vec<Condition>,
}

impl Pod {
    pub fn may_be_etcd(name: &str) -> bool {
        name == "etcd" || name.starts_with("etcd-")
    }

    /// The container that runs etcd. Guard and backup pods have none.
    fn etcd(&self) -> Option<&Container> {
        self.spec.containers.iter().find(|container| is_etcd_container(&container.name))
    }

    /// Whether it is a member of the control plane's etcd. A pod of a controller is of some other.
    pub fn is_etcd(&self) -> bool {
        let is_replica = ["pod-template-hash", "controller-revision-hash"]
            .iter()
            .any(|label| self.metadata.label(label).is_some());
        (self.etcd().is_some() || self.has_container("etcdctl")) && !is_replica
    }

    pub fn container(&self) -> &str {
        self.etcd().map_or("etcd", |container| &container.name)
    }

    pub fn has_container(&self, name: &str) -> bool {
        self.spec.containers.iter().any(|container| container.name == name)
    }

    pub fn namespace(&self) -> &str {
        self.metadata.namespace.as_deref().unwrap_or_default()
    }

    pub fn is_openshift(&self) -> bool {
        self.namespace() == OPENSHIFT_NAMESPACE
    }

    /// Whether it is the static pod of OpenShift 4.3 and earlier.
    pub fn is_legacy(&self) -> bool {
        let rest = self.metadata.name.strip_prefix("etcd-").unwrap_or_default();
        self.is_openshift() && rest.starts_with("member-") && rest != self.spec.node_name
    }

    /// Empty for a manifest from a node's disk.
    pub fn node(&self) -> &str {
        let prefix = if self.is_legacy() { "etcd-member-" } else { "etcd-" };
        match self.spec.node_name.as_str() {
            "" => self.metadata.name.strip_prefix(prefix).unwrap_or_default(),
            node => node,
        }
    }

    pub fn host_ip(&self) -> Option<std::net::IpAddr> {
        crate::url::parse_ip(&self.status.host_ip)
    }

    pub fn readiness(&self) -> Status {
        if self.metadata.deletion_timestamp.is_some()
            || matches!(self.status.phase.as_str(), "Failed" | "Succeeded")
        {
            return Status::False;
        }
        Condition::find(&self.status.conditions, "Ready")
            .map_or(Status::Unknown, |ready| ready.status)
    }

    /// The value of etcd's `--name`, from its command line or its variable. A bare flag is `true`.
    /// OpenShift's command is a shell script, so its variables are filled in.
    pub fn flag(&self, name: &str) -> Option<String> {
        let container = self.etcd()?;
        let words = container.command.iter().chain(&container.args);
        let words: Vec<&str> = words.flat_map(|word| word.split_whitespace()).collect();
        let variable =
            |name: &str| container.env.iter().find(|variable| variable.name == name)?.value.clone();
        let given = words.iter().enumerate().rev().find_map(|(at, word)| {
            match word.strip_prefix("--")?.strip_prefix(name)? {
                "" => {
                    let is_value = |next: &&str| !next.starts_with(['-', '\\', '|']);
                    Some(words.get(at + 1).copied().filter(is_value).unwrap_or("true"))
                }
                rest => rest.strip_prefix('='),
            }
        });
        let Some(given) = given else {
            return variable(&format!("ETCD_{}", name.to_uppercase().replace('-', "_")));
        };
        let mut pieces = given.trim_matches(['"', '\'']).split('$');
        let mut value = pieces.next()?.to_owned();
        for piece in pieces {
            let (name, rest) = piece.strip_prefix(['{', '('])?.split_once(['}', ')'])?;
            value = value + &variable(name)? + rest;
        }
        Some(value)
    }

    pub fn is_set(&self, flag: &str) -> bool {
        self.flag(flag).is_some_and(|value| matches!(&*value.to_lowercase(), "true" | "t" | "1"))
    }

    pub fn urls(&self, flag: &str) -> Vec<Url> {
        self.flag(flag).unwrap_or_default().split(',').filter_map(|url| url.parse().ok()).collect()
    }
}

pub fn is_etcd_container(name: &str) -> bool {
    matches!(name, "etcd" | "etcd-member")
}

/// `etcds.operator.openshift.io/cluster`.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Operator {
    pub spec: OperatorSpec,
    pub status: OperatorStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OperatorSpec {
    pub management_state: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct OperatorStatus {
    pub latest_available_revision: u32,
    #[serde(deserialize_with = "or_default")]
    pub node_statuses: Vec<NodeRevision>,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NodeRevision {
    pub node_name: String,
    pub current_revision: u32,
    pub target_revision: u32,
}

impl Operator {
    /// The condition, if it is True.
    pub fn raised(&self, kind: &str) -> Option<&Condition> {
        Condition::find(&self.status.conditions, kind).filter(|condition| condition.is_true())
    }

    /// The nodes that do not yet run the latest revision.
    pub fn behind(&self) -> Vec<&str> {
        let latest = self.status.latest_available_revision;
        let is_behind = |node: &&NodeRevision| {
            node.current_revision != latest || node.target_revision > node.current_revision
        };
        self.status.node_statuses.iter().filter(is_behind).map(|node| &*node.node_name).collect()
    }

    pub fn revision_on(&self, node: &str) -> Option<u32> {
        let status = self.status.node_statuses.iter().find(|status| status.node_name == node)?;
        Some(status.current_revision)
    }

    /// Its conditions say `2 of 3 members are available, NAME is unhealthy`.
    pub fn calls_unhealthy(&self, member: &str) -> bool {
        let verdict = format!("{member} is unhealthy");
        let about_members = |condition: &&Condition| condition.kind.starts_with("EtcdMembers");
        let mut conditions = self.status.conditions.iter().filter(about_members);
        conditions.any(|condition| condition.message.split(", ").any(|part| part == verdict))
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct ClusterVersion {
    pub status: VersionStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct VersionStatus {
    /// Newest first.
    #[serde(deserialize_with = "or_default")]
    pub history: Vec<Update>,
    #[serde(deserialize_with = "or_default")]
    pub conditions: Vec<Condition>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Update {
    pub state: String,
    pub version: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Deployment {
    pub spec: DeploymentSpec,
    pub status: DeploymentStatus,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct DeploymentSpec {
    pub replicas: Option<u32>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct DeploymentStatus {
    pub ready_replicas: u32,
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn flags_are_read_from_lists_scripts_and_variables() {
        let script = "exec etcd \\\n --peer-urls=https://${IP}:2380 \\\n --quiet \\\n --lost=${NONE} --name m0";
        let pod: Pod = serde_json::from_value(json!({"spec": {"containers": [{
            "name": "etcd",
            "command": ["/bin/sh", "-c", script],
            "args": ["--off=false"],
            "env": [{"name": "IP", "value": "10.0.0.1"}, {"name": "ETCD_BY_ENV", "value": "true"}],
        }]}}))
        .unwrap();
        assert_eq!(pod.flag("peer-urls").as_deref(), Some("https://10.0.0.1:2380"));
        assert_eq!(pod.flag("name").as_deref(), Some("m0"));
        assert_eq!((pod.flag("lost"), pod.flag("peer")), (None, None));
        assert_eq!(["quiet", "by-env", "off"].map(|flag| pod.is_set(flag)), [true, true, false]);
    }
}

//! A pod that may run etcd, and the flags that it gives etcd.

use std::net::IpAddr;

use serde::Deserialize;
use triage_health::certificate::parse_ip;
use triage_health::object::{Container, Pod};

use super::objects::OPENSHIFT_NAMESPACE;
use super::url::Url;

#[derive(Debug, Clone, Deserialize)]
pub struct EtcdPod(Pod);

impl std::ops::Deref for EtcdPod {
    type Target = Pod;

    fn deref(&self) -> &Pod {
        &self.0
    }
}

pub fn may_be_etcd(name: &str) -> bool {
    name == "etcd" || name.starts_with("etcd-")
}

impl EtcdPod {
    /// The container that runs etcd. Guard and backup pods have none.
    fn etcd(&self) -> Option<&Container> {
        self.spec.containers.iter().find(|container| is_etcd_container(&container.name))
    }

    /// Whether it is a member of the control plane's etcd. A pod of a controller is of some other.
    pub fn is_member(&self) -> bool {
        let is_replica = ["pod-template-hash", "controller-revision-hash"]
            .iter()
            .any(|label| self.metadata.label(label).is_some());
        (self.etcd().is_some() || self.container("etcdctl").is_some()) && !is_replica
    }

    /// On a two-node OpenShift cluster Pacemaker runs etcd, and the pod has only etcdctl and
    /// sidecars. Its readiness and its logs then say nothing of the member.
    pub fn runs_etcd(&self) -> bool {
        self.etcd().is_some()
    }

    /// RKE2 gives etcd a config file, and copies the `initial-*` settings to an annotation.
    fn initial(&self, name: &str) -> Option<String> {
        #[derive(Deserialize)]
        #[serde(rename_all = "kebab-case")]
        struct Initial {
            initial_advertise_peer_urls: Option<String>,
            initial_cluster: Option<String>,
        }
        let initial: Initial =
            serde_json::from_str(self.metadata.annotation("etcd.k3s.io/initial")?).ok()?;
        let cluster = initial.initial_cluster.unwrap_or_default();
        let advertised = initial.initial_advertise_peer_urls;
        let is_own = |(member, url): &(&str, &str)| match &advertised {
            Some(own) => own.split(',').any(|own| own == *url),
            None => member.rsplit_once('-').is_some_and(|(node, _)| node == self.node()),
        };
        let own = cluster.split(',').filter_map(|entry| entry.split_once('=')).rfind(is_own);
        match name {
            "name" => own.map(|(member, _)| member.to_owned()),
            "initial-advertise-peer-urls" => advertised.or(own.map(|(_, url)| url.to_owned())),
            _ => None,
        }
    }

    pub fn etcd_container(&self) -> &str {
        self.etcd().map_or("etcd", |container| &container.name)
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

    pub fn host_ip(&self) -> Option<IpAddr> {
        parse_ip(&self.status.host_ip)
    }

    /// The value of etcd's `--name`, from its command line or its variable. A bare flag is `true`.
    /// OpenShift's command is a shell script, so its variables are filled in.
    pub fn flag(&self, name: &str) -> Option<String> {
        let container = self.etcd()?;
        let words = container.command.iter().chain(&container.args);
        let words: Vec<&str> = words.flat_map(|word| word.split_whitespace()).collect();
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
            let variable = format!("ETCD_{}", name.to_uppercase().replace('-', "_"));
            return container.variable(&variable).map(str::to_owned).or_else(|| self.initial(name));
        };
        let mut pieces = given.trim_matches(['"', '\'']).split('$');
        let mut value = pieces.next()?.to_owned();
        for piece in pieces {
            let (name, rest) = piece.strip_prefix(['{', '('])?.split_once(['}', ')'])?;
            value = value + container.variable(name)? + rest;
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn flags_are_read_from_lists_scripts_and_variables() {
        let script = "exec etcd \\\n --peer-urls=https://${IP}:2380 \\\n --quiet \\\n --lost=${NONE} --name m0";
        let pod: EtcdPod = serde_json::from_value(json!({"spec": {"containers": [{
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

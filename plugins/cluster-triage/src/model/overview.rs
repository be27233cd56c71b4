//! Which cluster this is, and what it is doing.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use triage_plugin::Report;
use upgrade_history::{Inspection, NodeReport, Pace};

use crate::evidence::cluster::{Node, Traits};

/// Which cluster this is. What is unknown is null.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// OpenShift's cluster domain, or else the kubeconfig context.
    pub name: Option<String>,
    pub distribution: Option<Distribution>,
    /// The last release that OpenShift applied in full, or the one that it installs. Elsewhere the
    /// API server's version, or in a dump the kubelets'.
    pub version: Option<String>,
    /// As the Infrastructure names it, or else as the Nodes' `providerID` does.
    pub platform: Option<String>,
    /// The UID of the namespace `kube-system`, which tells one cluster from another.
    pub kube_system_uid: Option<String>,
    /// Each node is counted once. The control plane comes first.
    pub nodes: Vec<Role>,
    /// False if the input may lack some.
    pub has_every_node: bool,
    /// The update or install that has not reached every node.
    pub update: Option<Update>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub enum Distribution {
    OpenShift,
    Kubernetes,
}

/// The nodes of one role.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Role {
    pub role: String,
    pub ready: usize,
    pub total: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Update {
    pub version: String,
    pub install: bool,
    pub state: Pace,
    /// The time so far.
    pub seconds: Option<f64>,
    /// Those that report the new version.
    pub operators: Option<Share>,
    /// Those that have the new release's configuration.
    pub nodes: Option<Share>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct Share {
    pub done: usize,
    pub total: usize,
}

impl Overview {
    pub fn of(history: &Report<Inspection>, traits: &Traits) -> Self {
        let (cluster, body) = (&history.cluster, &history.body);
        let release = body.current_version.clone().or(cluster.version.clone());
        let is_plain = history.not_applicable.is_some();
        let is_openshift =
            release.is_some() || cluster.id.is_some() || traits.infrastructure.is_some();
        // A hosted cluster's dump has the Nodes and the Infrastructure of its management cluster.
        let own = body.hosted.is_none().then_some(traits);
        Self {
            name: cluster.name.clone().or(cluster.context.clone()),
            distribution: if is_plain {
                Some(Distribution::Kubernetes)
            } else {
                is_openshift.then_some(Distribution::OpenShift)
            },
            version: if is_plain { kubernetes_version(traits) } else { release },
            platform: own.and_then(platform),
            kube_system_uid: own.and_then(|own| own.kube_system.as_ref()?.metadata.uid.clone()),
            nodes: roles(&body.nodes),
            has_every_node: body.has_every_node,
            update: Update::of(body),
        }
    }
}

fn distinct<'a>(nodes: &'a [Node], of: fn(&'a Node) -> Option<&'a str>) -> Option<String> {
    let all = Vec::from_iter(BTreeSet::from_iter(nodes.iter().filter_map(of)));
    (!all.is_empty()).then(|| triage_text::some_of(&all, 3))
}

fn kubernetes_version(traits: &Traits) -> Option<String> {
    let of_server = traits.server.as_ref().map(|server| server.git_version.clone());
    of_server.or_else(|| distinct(&traits.nodes, Node::kubelet_version))
}

fn platform(traits: &Traits) -> Option<String> {
    let named = traits.infrastructure.as_ref().and_then(|own| own.status.platform());
    named.map(str::to_owned).or_else(|| distinct(&traits.nodes, Node::provider))
}

fn roles(nodes: &[NodeReport]) -> Vec<Role> {
    let mut roles: BTreeMap<(bool, &str), Role> = BTreeMap::new();
    for node in nodes {
        let Some(name) = node.role.as_deref() else { continue };
        let empty = || Role { role: name.to_owned(), ready: 0, total: 0 };
        let role = roles.entry((name != "control-plane", name)).or_insert_with(empty);
        role.total += 1;
        role.ready += usize::from(node.ready == Some(true));
    }
    roles.into_values().collect()
}

impl Update {
    fn of(history: &Inspection) -> Option<Self> {
        let (progress, newest) = (history.progress.as_ref()?, history.updates.first()?);
        let operators = history.running.as_ref().and_then(|running| {
            let (done, not_done) = (running.done.as_ref()?.len(), running.not_done.as_ref()?.len());
            Share::of(done, done + not_done)
        });
        let updated: Option<usize> = history.pools.iter().map(|pool| pool.updated).sum();
        let total: Option<usize> = history.pools.iter().map(|pool| pool.total).sum();
        Some(Self {
            version: newest.label().to_owned(),
            install: newest.install,
            state: progress.state,
            seconds: progress.seconds,
            operators,
            nodes: updated.zip(total).and_then(|(done, total)| Share::of(done, total)),
        })
    }

    /// `4.18.6, stuck, 30 of 33 operators and 3 of 6 nodes done`.
    pub fn words(&self) -> String {
        let pace = match self.state {
            Pace::GoingWell => Some("going well"),
            Pace::Slow => Some("slow"),
            Pace::Stuck => Some("stuck"),
            Pace::Paused => Some("paused"),
            Pace::Unknown => None,
        };
        let shares = [(self.operators, "operator"), (self.nodes, "node")].map(|(share, noun)| {
            share.map(|Share { done, total }| {
                format!("{done} of {}", triage_text::count(total, noun))
            })
        });
        let shares = Vec::from_iter(shares.into_iter().flatten()).join(" and ");
        let done = (!shares.is_empty()).then(|| format!("{shares} done"));
        Vec::from_iter([Some(&*self.version), pace, done.as_deref()].into_iter().flatten())
            .join(", ")
    }
}

impl Share {
    fn of(done: usize, total: usize) -> Option<Self> {
        (total > 0).then_some(Self { done, total })
    }
}

//! The suspects that an error's text points to, whoever wrote it.

use super::ailment::Ailment;
use super::step::Suspect;
use crate::graph::index::Graph;
use crate::graph::kinds::Pod;
use crate::graph::messages::{self, has_any, mentions};
use crate::graph::reference::{Kind, Ref};
use crate::graph::want::{List, Want};

/// How the DaemonSets that set up a node's pod network begin their names.
const NETWORK_PLUGINS: [&str; 13] = [
    "ovnkube-node",
    "sdn",
    "ovs",
    "calico-node",
    "canal",
    "rke2-canal",
    "cilium",
    "kube-flannel",
    "weave-net",
    "aws-node",
    "kindnet",
    "antrea-agent",
    "kube-router",
];
const DNS_SERVERS: [(Kind, &str, &str); 3] = [
    (Kind::DaemonSet, "openshift-dns", "dns-default"),
    (Kind::Deployment, "kube-system", "coredns"),
    (Kind::Deployment, "kube-system", "kube-dns"),
];
const NO_ANSWER: [&str; 5] = [
    "i/o timeout",
    "connection refused",
    "no route to host",
    "is unreachable",
    "deadline exceeded",
];

/// The webhooks, APIs and Services that the text says it could not use.
pub fn in_text(graph: &Graph, text: &str) -> Vec<Suspect> {
    let mut suspects = Vec::new();
    if let Some(name) = messages::webhook_in(text) {
        suspects.push(Suspect::named(Ref::global(Kind::Webhook, name)));
    }
    suspects.extend(apis_in(graph, text));
    if text.contains("lookup ") && text.contains(":53") && !text.contains("no such host") {
        suspects.extend(cluster_dns());
    }
    suspects.extend(messages::services_in(text).into_iter().map(Suspect::named));
    suspects
}

/// The same for what a pod logged, which may also be a sign that its node has no pod network.
pub fn in_log(graph: &Graph, pod: &Pod, text: &str) -> Vec<Suspect> {
    let mut suspects = in_text(graph, text);
    if messages::is_about_routes(text) {
        suspects.push(Suspect::named(Ref::route_path()));
    }
    // A pod reaches the API server at a Service's address, on port 443.
    if text.contains(":443/") && has_any(text, &NO_ANSWER) {
        suspects.extend(daemons_on(graph, &pod.spec.node_name, |name| name.name == "kube-proxy"));
        if !pod.spec.host_network {
            suspects.extend(network_on(graph, &pod.spec.node_name));
        }
    }
    suspects
}

fn apis_in(graph: &Graph, text: &str) -> Vec<Suspect> {
    let signs = ["unable to handle the request", "complete list of server APIs", "APIService"];
    if !has_any(text, &signs) && !text.contains("apiservices.") {
        return Vec::new();
    }
    let unavailable = graph.api_services().iter().filter(|api| api.unavailable().is_some());
    let named = unavailable.filter(|api| !api.group().is_empty() && mentions(text, api.group()));
    named.map(|api| Suspect::named(api.metadata.to_ref(Kind::ApiService))).collect()
}

pub fn cluster_dns() -> impl Iterator<Item = Suspect> {
    let servers = DNS_SERVERS.into_iter().map(|(kind, space, name)| Ref::new(kind, space, name));
    servers.map(|server| Suspect::likely(server).if_down())
}

fn is_network_plugin(owner: &Ref) -> bool {
    if owner.kind != Kind::DaemonSet {
        return false;
    }
    let is_multus = owner.name.contains("multus") && !owner.name.contains("admission");
    let is_known = NETWORK_PLUGINS.iter().any(|start| owner.name.starts_with(start));
    (is_known || is_multus) && !owner.name.contains("termination")
}

/// The network plugin's pods on this node. Multus waits for the plugin, so it comes last.
pub fn network_on(graph: &Graph, node: &str) -> Vec<Suspect> {
    let mut suspects = daemons_on(graph, node, is_network_plugin);
    suspects.sort_by_key(|suspect| suspect.object.name.contains("multus"));
    suspects
}

/// The DaemonSets of these names that fail on this node, or have no pod there.
fn daemons_on(graph: &Graph, node: &str, is_meant: fn(&Ref) -> bool) -> Vec<Suspect> {
    graph.want(Want::of(List::Workloads(Kind::DaemonSet), ""));
    let mut suspects = Vec::new();
    for owner in graph.owners().filter(|owner| is_meant(owner)) {
        let own = graph.pods_of(owner).iter().find(|pod| pod.spec.node_name == node);
        match own {
            Some(pod) if Ailment::of(pod, graph).is_none() => {}
            Some(_) => suspects.push(Suspect::likely(owner.clone())),
            None => suspects.push(Suspect::likely(owner.clone()).if_down()),
        }
    }
    suspects
}

/// The workloads that are likely to be this storage driver, by a word that their names share.
pub fn storage_driver(graph: &Graph, driver: &str, kinds: &[Kind]) -> Vec<Suspect> {
    const COMMON: [&str; 12] = [
        "csi",
        "com",
        "org",
        "k8s",
        "sigs",
        "storage",
        "kubernetes",
        "cluster",
        "local",
        "openshift",
        "provisioner",
        "driver",
    ];
    let words = driver.split(|c: char| !c.is_ascii_alphanumeric());
    let words = Vec::from_iter(words.filter(|word| word.len() > 2 && !COMMON.contains(word)));
    for kind in kinds {
        graph.want(Want::of(List::Workloads(kind.clone()), ""));
    }
    let is_driver = |owner: &&Ref| {
        let shares_word = owner.name.split('-').any(|own| words.contains(&own));
        kinds.contains(&owner.kind) && shares_word && has_any(&owner.name, &["csi", "provisioner"])
    };
    graph.owners().filter(is_driver).cloned().map(Suspect::likely).collect()
}

/// The workloads that take this taint off a new node, once they have set it up.
pub fn taint_removers(graph: &Graph, taint: &str) -> Vec<Suspect> {
    let is_remover: fn(&Ref) -> bool = match taint {
        "node.cloudprovider.kubernetes.io/uninitialized" => |own| {
            has_any(&own.name, &["cloud-controller-manager", "cloud-node-manager", "-ccm", "-cpi"])
        },
        "node.kubernetes.io/network-unavailable" | "node.cilium.io/agent-not-ready" => {
            is_network_plugin
        }
        _ if taint.ends_with("/agent-not-ready") => {
            return storage_driver(graph, taint, &[Kind::DaemonSet]);
        }
        _ => return Vec::new(),
    };
    for kind in [Kind::Deployment, Kind::DaemonSet] {
        graph.want(Want::of(List::Workloads(kind), ""));
    }
    graph.owners().filter(|own| is_remover(own)).cloned().map(Suspect::likely).collect()
}

/// A control plane component, where it runs as static pods.
pub fn control_plane(graph: &Graph, component: &str) -> Vec<Suspect> {
    let namespace = format!("openshift-{component}");
    let places = [("kube-system", component), (&namespace, component), (&namespace, &namespace)];
    let mut suspects = Vec::new();
    for (namespace, name) in places {
        graph.want(Want::pods_without_workload(namespace));
        suspects.push(Suspect::likely(Ref::new(Kind::StaticPod, namespace, name)).if_down());
    }
    suspects
}

//! Where the walks begin.

use jiff::SignedDuration;
use triage_health::graph::kinds::{ClaimPhase, Meta, Namespace, Workload};
use triage_health::graph::{Graph, Kind, List, Ref, Want};
use triage_health::node::Down;
use triage_health::object::{ClusterVersion, Status};

use crate::args::{Place, Scope, Target};

/// A platform Job that failed before this is history.
const JOB_MEMORY: SignedDuration = SignedDuration::from_hours(24);
/// All pods of a namespace are read if it has no more than this. That also finds a pod that is
/// ready between its crashes.
const FEW_PODS: u32 = 500;
const ADD_ON_NAMESPACES: [&str; 6] = [
    "calico-system",
    "ingress-nginx",
    "longhorn-system",
    "metallb-system",
    "rook-ceph",
    "tigera-operator",
];
const CONTROL_PLANE: [&str; 3] = ["kube-apiserver", "kube-controller-manager", "kube-scheduler"];

#[derive(Default)]
pub struct Heads {
    pub all: Vec<Ref>,
    /// What was asked for by name, and is not there.
    pub not_found: Vec<String>,
}

pub fn of(graph: &Graph, scope: &Scope, context_namespace: Option<&str>) -> Heads {
    let mut heads = Heads::default();
    match scope {
        Scope::Platform => heads.all = of_platform(graph),
        Scope::Everything => heads.all = of_everything(graph),
        Scope::Namespace(name) => heads.add(format!("namespace/{name}"), of_namespace(graph, name)),
        Scope::Objects(targets, place) => {
            let namespace = match place {
                Place::Namespace(namespace) => namespace,
                Place::Anywhere => "",
                Place::Context => context_namespace.unwrap_or_default(),
            };
            for target in targets {
                let place = if target.kind.is_namespaced() { namespace } else { "" };
                let label = if place.is_empty() {
                    target.to_string()
                } else {
                    format!("{target} in {place}")
                };
                heads.add(label, of_target(graph, target, place));
            }
        }
    }
    heads.all.sort();
    heads.all.dedup();
    heads
}

impl Heads {
    fn add(&mut self, label: String, found: Vec<Ref>) {
        if found.is_empty() {
            self.not_found.push(label);
        }
        self.all.extend(found);
    }
}

/// Whether the cluster itself depends on it. An add-on says so by its priority class.
pub fn is_of_platform(graph: &Graph, object: &Ref) -> bool {
    let is_critical =
        |class: &str| class.starts_with("system-") || class == "openshift-user-critical";
    match object.kind {
        Kind::Namespace => Namespace::is_of_the_platform(&object.name),
        _ if !object.kind.is_namespaced() || Namespace::is_of_the_platform(&object.namespace) => {
            true
        }
        _ => graph.known_workload(object).is_some_and(|own| is_critical(own.priority_class())),
    }
}

/// An add-on for storage, the network or ingress that does not call itself critical.
pub fn serves_the_cluster(object: &Ref) -> bool {
    let is_on_every_node = object.kind == Kind::DaemonSet && object.namespace.ends_with("-system");
    object.kind.has_pods() && (is_on_every_node || ADD_ON_NAMESPACES.contains(&&*object.namespace))
}

/// What has no namespace, or stands for the whole cluster.
fn of_cluster(graph: &Graph) -> Vec<Ref> {
    let mut heads = vec![Ref::global(Kind::ClusterVersion, ClusterVersion::NAME)];
    heads.extend(
        graph.operators().iter().map(|own| Ref::global(Kind::Operator, &own.metadata.name)),
    );
    heads.extend(graph.webhooks().iter().map(|(_, own)| Ref::global(Kind::Webhook, &own.name)));
    heads
        .extend(graph.hosted_clusters().iter().map(|own| own.metadata.to_ref(Kind::HostedCluster)));
    let aggregated = graph.api_services().iter().filter(|api| api.service().is_some());
    heads.extend(aggregated.map(|api| Ref::global(Kind::ApiService, &api.metadata.name)));
    let deleted = graph.namespaces().iter().filter(|own| own.metadata.deletion_timestamp.is_some());
    heads.extend(deleted.map(|own| Ref::global(Kind::Namespace, &own.metadata.name)));
    let down = graph.nodes().iter().filter(|node| Down::of(node, graph.now).is_some());
    heads.extend(down.map(|node| Ref::global(Kind::Node, node.name())));
    // Without an API server, a node's bundle has only the logs of these.
    if !graph.is_whole(&List::Pods) && graph.all_pods().is_empty() {
        let has_log = |name: &&str| !graph.logs_where(|log| log.pod.starts_with(name)).is_empty();
        let logged = CONTROL_PLANE.into_iter().filter(has_log);
        heads.extend(logged.map(|name| Ref::new(Kind::StaticPod, "kube-system", name)));
    }
    heads
}

fn of_platform(graph: &Graph) -> Vec<Ref> {
    let names = graph.namespaces().iter().map(|namespace| &*namespace.metadata.name);
    for namespace in names.chain(["kube-system"]).filter(|name| Namespace::is_of_the_platform(name))
    {
        graph.want(Want::pods_without_workload(namespace));
    }
    let is_head = |owner: &&Ref| {
        is_of_platform(graph, owner)
            || serves_the_cluster(owner)
            || is_blocked_by_webhook(graph, owner)
    };
    let owners = graph.owners().filter(is_head).filter(|owner| should_run(graph, owner));
    let mut heads = of_cluster(graph);
    heads.extend(owners.cloned());
    heads.extend(add_ons(graph, "").filter(|add_on| is_of_platform(graph, add_on)));
    // A storage driver that is refused by its backend runs well. Only the claims tell.
    graph.want(Want::of(List::Claims, ""));
    let pending = graph.claims().iter().filter(|claim| claim.status.phase == ClaimPhase::Pending);
    let of_users =
        pending.filter(|claim| !Namespace::is_of_the_platform(&claim.metadata.namespace));
    heads.extend(of_users.map(|claim| claim.metadata.to_ref(Kind::Claim)));
    heads
}

/// A bad certificate or a firewall before a webhook shows only in the errors of those who need it.
pub fn is_blocked_by_webhook(graph: &Graph, owner: &Ref) -> bool {
    let failure =
        graph.known_workload(owner).and_then(|own| own.when("ReplicaFailure", Status::True));
    failure.is_some_and(|failure| failure.message.contains("failed calling webhook"))
}

fn of_everything(graph: &Graph) -> Vec<Ref> {
    want_the_rest(graph, "");
    let owners = graph.owners().filter(|owner| should_run(graph, owner));
    of_cluster(graph).into_iter().chain(owners.cloned()).chain(add_ons(graph, "")).collect()
}

fn add_ons(graph: &Graph, namespace: &str) -> impl Iterator<Item = Ref> {
    graph.add_ons(namespace).map(|add_on| add_on.metadata.to_ref(Kind::AddOn))
}

/// What is no part of a Deployment, DaemonSet, StatefulSet or Job.
fn want_the_rest(graph: &Graph, namespace: &str) {
    graph.want(Want::pods_without_workload(namespace));
    graph.want(
        Want::of(List::Workloads(Kind::ReplicaSet), namespace).labelled("!pod-template-hash"),
    );
    graph.want(Want::of(List::Workloads(Kind::ReplicationController), namespace));
}

/// Empty if nothing shows that it exists.
fn of_namespace(graph: &Graph, name: &str) -> Vec<Ref> {
    want_the_rest(graph, name);
    let owners = graph.owners_in(name);
    let counts =
        owners.iter().filter_map(|owner| graph.known_workload(owner)).map(Workload::created);
    if counts.fold(0, u32::saturating_add) <= FEW_PODS {
        graph.want(Want::of(List::Pods, name));
    }
    // Its own users may not list namespaces, so that is only done for one that looks empty.
    if owners.is_empty() {
        graph.want_last(Want::of(List::Namespaces, "").named(name));
        if graph.namespaces().iter().all(|namespace| namespace.metadata.name != name) {
            return Vec::new();
        }
    }
    let running = owners.into_iter().filter(|owner| should_run(graph, owner)).cloned();
    running.chain(add_ons(graph, name)).chain([Ref::global(Kind::Namespace, name)]).collect()
}

/// What has ended for good, or only mirrors another pod, is no fault.
fn should_run(graph: &Graph, owner: &Ref) -> bool {
    match owner.kind {
        Kind::Pod => {
            let has_ended = graph.pod(owner).is_some_and(|pod| pod.has_ended());
            !(is_of_platform(graph, owner) && (has_ended || owner.name.contains("-guard-")))
        }
        Kind::Job => {
            graph.known_workload(owner).is_none_or(|job| is_current_job(graph, owner, job))
        }
        _ => true,
    }
}

fn is_current_job(graph: &Graph, name: &Ref, job: &Workload) -> bool {
    let Some(failed) = job.when("Failed", Status::True) else { return true };
    match job.metadata.owner().filter(|owner| owner.kind == Kind::CronJob) {
        Some(cron_job) => newest_job(graph, &cron_job).as_ref() == Some(name),
        None => {
            !is_of_platform(graph, name)
                || !graph.now.is_older(failed.last_transition_time, JOB_MEMORY)
        }
    }
}

fn newest_job(graph: &Graph, cron_job: &Ref) -> Option<Ref> {
    let owners = graph.owners_in(&cron_job.namespace).into_iter();
    let jobs = owners.filter_map(|name| Some((name, &graph.known_workload(name)?.metadata)));
    let own = jobs.filter(|(_, job)| job.owner().as_ref() == Some(cron_job));
    own.max_by_key(|(_, job)| job.creation_timestamp).map(|(name, _)| name.clone())
}

/// An empty namespace is any.
fn of_target(graph: &Graph, target: &Target, namespace: &str) -> Vec<Ref> {
    let Target { kind, name } = target;
    let want = |list| graph.want(Want::of(list, namespace).named(name));
    let among = |all: Vec<&Meta>| {
        let is_meant =
            |own: &&Meta| own.name == *name && (namespace.is_empty() || own.namespace == namespace);
        Vec::from_iter(all.into_iter().filter(is_meant).map(|own| own.to_ref(kind.clone())))
    };
    match kind {
        Kind::Operator => of_operator(graph, name),
        Kind::Node => of_node(graph, name),
        Kind::Namespace => {
            graph.want(Want::of(List::Namespaces, "").named(name));
            of_namespace(graph, name)
        }
        Kind::CronJob => of_cron_job(graph, name, namespace),
        Kind::ApiService => among(graph.api_services().iter().map(|own| &own.metadata).collect()),
        Kind::AddOn => among(graph.add_ons(namespace).map(|own| &own.metadata).collect()),
        Kind::HostedCluster => {
            want(List::HostedClusters);
            among(graph.hosted_clusters().iter().map(|own| &own.metadata).collect())
        }
        Kind::Route => {
            want(List::Routes);
            among(graph.routes().iter().map(|own| &own.metadata).collect())
        }
        Kind::Service => {
            want(List::Services);
            among(graph.services().iter().map(|own| &own.metadata).collect())
        }
        Kind::Claim => {
            want(List::Claims);
            among(graph.claims().iter().map(|own| &own.metadata).collect())
        }
        Kind::Pod => {
            want(List::Pods);
            among(graph.all_pods().iter().map(|own| &own.metadata).collect())
        }
        _ => {
            want(List::Workloads(kind.clone()));
            let found =
                among(graph.all_workloads(kind).into_iter().map(|own| &own.metadata).collect());
            found.into_iter().map(|own| with_its_pods(graph, own)).collect()
        }
    }
}

/// A Deployment's ReplicaSet is traced as that Deployment, which holds its pods in the graph.
fn with_its_pods(graph: &Graph, name: Ref) -> Ref {
    let Some(workload) = graph.known_workload(&name) else { return name };
    graph.want(Want::pods_of(workload));
    workload.metadata.owner().filter(|owner| owner.kind == Kind::Deployment).unwrap_or(name)
}

fn of_cron_job(graph: &Graph, name: &str, namespace: &str) -> Vec<Ref> {
    graph.want(Want::of(List::Workloads(Kind::Job), namespace));
    let owners = graph.all_workloads(&Kind::Job).into_iter().filter_map(|job| job.metadata.owner());
    let is_meant = |own: &Ref| {
        own.kind == Kind::CronJob
            && own.name == name
            && (namespace.is_empty() || own.namespace == namespace)
    };
    owners.filter(is_meant).filter_map(|cron_job| newest_job(graph, &cron_job)).collect()
}

/// With its workloads, which may fail before it says so.
fn of_operator(graph: &Graph, name: &str) -> Vec<Ref> {
    let Some(operator) = graph.operator(name) else {
        return Vec::new();
    };
    let mut heads = vec![Ref::global(Kind::Operator, name)];
    for namespace in operator.namespaces() {
        graph.want(Want::pods_without_workload(&namespace));
        let owners = graph.owners_in(&namespace).into_iter();
        heads.extend(owners.filter(|owner| should_run(graph, owner)).cloned());
    }
    heads
}

/// With the pods on it.
fn of_node(graph: &Graph, name: &str) -> Vec<Ref> {
    if graph.node(name).is_none() {
        return Vec::new();
    }
    graph.want(Want::of(List::Pods, "").with_fields(format!("spec.nodeName={name}")));
    let pods = graph.all_pods().iter().filter(|pod| pod.spec.node_name == name && !pod.has_ended());
    pods.map(|pod| pod.to_ref()).chain([Ref::global(Kind::Node, name)]).collect()
}

//! What does not run, and why.

mod heads;
mod patience;
mod problems;

use std::collections::BTreeSet;

pub use problems::Problem;
use triage_health::graph::{Graph, Kind, List, Ref, walk};
use triage_health::object::Node;
use triage_plugin::Model;

use crate::args::Scope;

pub struct Traced {
    pub scope: Scope,
    /// Worst first.
    pub problems: Vec<Problem>,
    /// Where a walk began.
    pub heads: Vec<Ref>,
    /// What was asked for by name, and is not there.
    pub not_found: Vec<String>,
    /// What was asked for by name, and wants no pod.
    pub idle: Vec<Ref>,
    /// Users' own workloads that lack ready pods, if only the platform was traced.
    pub not_traced: usize,
    /// Those of a run on the whole cluster.
    pub nodes: Vec<Node>,
    /// The namespaces that a dump has workloads of. `None` for a cluster, which has them all.
    pub namespaces: Option<BTreeSet<String>>,
    pub lacks: Lacks,
}

/// Evidence that would have mattered.
#[derive(Default)]
pub struct Lacks {
    pub events: bool,
    pub logs: bool,
    /// A workload is a part of a hosted control plane.
    pub hosted_clusters: bool,
    /// Heads, and their Routes' Services, that the input shows too little of.
    pub unjudged: Vec<Ref>,
    /// The same of the Services behind webhooks that fail closed.
    pub backends: Vec<Ref>,
    /// The input is a `--save` archive of a run with these other arguments.
    pub saved_with: Option<String>,
}

impl Model for Traced {
    type Of<'a> = Self;
}

impl Traced {
    /// `context_namespace` is the namespace of a `TYPE/NAME` that has none.
    pub fn new(graph: &Graph, scope: &Scope, context_namespace: Option<&str>) -> Self {
        let heads = heads::of(graph, scope, context_namespace);
        let mut chains = Vec::new();
        for chain in heads.all.iter().flat_map(|head| walk(graph, head)) {
            chains
                .extend(patience::severity(graph, &chain, scope).map(|severity| (severity, chain)));
        }
        let is_idle = |head: &&Ref| {
            let desired = graph.known_workload(head).map(|own| own.desired(&head.kind));
            matches!(scope, Scope::Objects(targets, _) if targets.iter().any(|own| own.name == head.name))
                && desired == Some(0)
        };
        let nodes = if scope.has_platform() { graph.nodes() } else { &[] };
        let links = chains.iter().flat_map(|(_, chain)| &chain.links);
        let reached = BTreeSet::from_iter(heads.all.iter().chain(links.map(|link| &link.object)));
        let is_left_out = |owner: &&Ref| {
            let is_short = graph.known_workload(owner).is_some_and(|own| own.is_short(&owner.kind));
            is_short && owner.kind != Kind::Job && !reached.contains(owner)
        };
        let others = graph.owners().filter(is_left_out);
        let not_traced = if *scope == Scope::Platform { others.count() } else { 0 };
        let wanted = graph.wanted();
        let unjudged = |objects: Vec<Ref>| {
            Vec::from_iter(wanted.unjudged.iter().filter(|own| objects.contains(own)).cloned())
        };
        let lacks = Lacks {
            events: wanted.lists.iter().any(|want| want.list == List::Events),
            logs: !wanted.logs.is_empty(),
            hosted_clusters: scope.has_platform() && has_hosted_control_plane(graph),
            unjudged: unjudged(with_services_of_routes(graph, &heads.all)),
            backends: if scope.has_platform() {
                unjudged(backends_of_webhooks(graph))
            } else {
                Vec::new()
            },
            saved_with: None,
        };
        let namespaces = graph.owners().chain(&heads.all).map(|own| own.namespace.clone());
        let namespaces = (!graph.has_every_namespace()).then(|| namespaces.collect());
        Self {
            scope: scope.clone(),
            problems: problems::join(chains),
            idle: heads.all.iter().filter(is_idle).cloned().collect(),
            heads: heads.all,
            not_found: heads.not_found,
            not_traced,
            nodes: nodes.iter().map(|node| (*node).clone()).collect(),
            namespaces,
            lacks,
        }
    }

    /// How many heads have a kind that passes.
    pub fn count(&self, is_meant: impl Fn(&Kind) -> bool) -> usize {
        self.heads.iter().filter(|head| is_meant(&head.kind)).count()
    }
}

fn has_hosted_control_plane(graph: &Graph) -> bool {
    let deployments = graph.all_workloads(&Kind::Deployment).into_iter();
    deployments
        .filter_map(|own| own.metadata.owner())
        .any(|owner| owner.kind.word() == "hostedcontrolplane")
}

fn with_services_of_routes(graph: &Graph, heads: &[Ref]) -> Vec<Ref> {
    let routes =
        graph.routes().iter().filter(|route| heads.contains(&route.metadata.to_ref(Kind::Route)));
    routes.map(|route| route.service()).chain(heads.iter().cloned()).collect()
}

fn backends_of_webhooks(graph: &Graph) -> Vec<Ref> {
    let closed = graph.webhooks().into_iter().filter(|(_, webhook)| webhook.fails_closed());
    closed.filter_map(|(_, webhook)| Some(webhook.service()?.to_ref())).collect()
}

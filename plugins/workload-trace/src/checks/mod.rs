//! One walk makes all the findings. The other checks only say what it could not see.

mod finding;
mod words;

use triage_client::Need;
use triage_health::graph::{Fault, Kind, Ref};
use triage_health::{Finding, UNEXPLAINED_CONDITION, node};
use triage_plugin::{Check, Checks, Context, Gap, Needed};

use crate::catalogue::CODES;
use crate::model::Traced;
use crate::needs::{
    ADD_ONS, API_SERVICES, CLAIMS, CONTROLLERS, DAEMON_SETS, DEPLOYMENTS, ENDPOINTS, EVENTS,
    HOSTED_CLUSTERS, JOBS, LOG_RIGHT, LOGS, MUTATING, NAMESPACES, NODES, OPERATORS, PODS,
    REPLICA_SETS, ROUTES, SERVICES, SLICES, STATEFUL_SETS, TAINTS, VALIDATING, VERSION,
};

pub static CHECKS: Checks<Traced> = Checks(&[
    &WORKLOADS,
    &OPERATOR_STATUS,
    &HOSTED,
    &WEBHOOKS,
    &APIS,
    &NODE_STATUS,
    &EVENT_LIST,
    &LOG_ENDS,
]);

static WORKLOADS: Check<Traced> = Check {
    name: "workloads",
    summary: "Each workload has its pods, and they are ready",
    codes: CODES,
    needs: &[
        Needed::<Traced>::Judged(&[&PODS, &DEPLOYMENTS], |traced, context| {
            // A dump has no list of a kind that has no objects, but every cluster has these two.
            let gap = Gap::first_in(extents(&[&PODS, &DEPLOYMENTS], context), true);
            let gap = gap.or(too_little_of(&traced.lacks.unjudged).map(Gap::new));
            Vec::from_iter(gap.map(|gap| gap.expected_if(context.is_small_dump())))
        }),
        Needed::When(
            &[&DAEMON_SETS, &STATEFUL_SETS, &JOBS, &REPLICA_SETS, &CONTROLLERS, &CLAIMS],
            |_, _| false,
        ),
        Needed::When(&[&NAMESPACES, &ROUTES, &SERVICES, &SLICES, &ENDPOINTS], |_, _| false),
    ],
    findings: |traced, context| {
        traced.problems.iter().map(|problem| finding::of(problem, &context.commands)).collect()
    },
    ..Check::EMPTY
};

static OPERATOR_STATUS: Check<Traced> = Check {
    name: "operators",
    summary: "Each ClusterOperator is Available, and not Degraded",
    blind_spots: Some(&[&triage_health::operator::OPERATOR_UNHEALTHY]),
    needs: &[
        Needed::When(&[&OPERATORS], |traced, context| {
            let is_of_openshift = |head: &Ref| head.namespace.starts_with("openshift-");
            let is_openshift =
                context.cluster.id.is_some() || traced.heads.iter().any(is_of_openshift);
            traced.scope.has_platform() && is_openshift
        }),
        Needed::When(&[&VERSION, &ADD_ONS], |_, _| false),
    ],
    ..Check::EMPTY
};

static HOSTED: Check<Traced> = Check {
    name: "hosted-clusters",
    summary: "Each HostedCluster is Available, and not Degraded",
    blind_spots: Some(&[&triage_health::hosted::HOSTED_CLUSTER_UNHEALTHY]),
    needs: &[Needed::When(&[&HOSTED_CLUSTERS], |traced, _| traced.lacks.hosted_clusters)],
    ..Check::EMPTY
};

static WEBHOOKS: Check<Traced> = Check {
    name: "webhooks",
    summary: "Each webhook that fails closed has an endpoint",
    needs: &[Needed::<Traced>::Judged(&[&VALIDATING, &MUTATING], |traced, context| {
        let mut gaps = seldom_saved(&[&VALIDATING, &MUTATING], traced, context);
        // A must-gather has no add-on's namespace before OpenShift 4.13.
        let backends = too_little_of(&traced.lacks.backends);
        gaps.extend(backends.map(|why| Gap::new(why).expected_if(true)));
        gaps
    })],
    ..Check::EMPTY
};

static APIS: Check<Traced> = Check {
    name: "apiservices",
    summary: "Each APIService is Available",
    needs: &[Needed::<Traced>::Judged(&[&API_SERVICES], |traced, context| {
        seldom_saved(&[&API_SERVICES], traced, context)
    })],
    ..Check::EMPTY
};

static NODE_STATUS: Check<Traced> = Check {
    name: "nodes",
    summary: "The nodes are Ready, and under no pressure",
    codes: &[&UNEXPLAINED_CONDITION],
    needs: &[Needed::When(&[&NODES, &TAINTS], |traced, _| traced.scope.has_platform())],
    findings: other_conditions,
    ..Check::EMPTY
};

static EVENT_LIST: Check<Traced> = Check {
    name: "events",
    summary: "The events of what is unwell were read",
    needs: &[Needed::When(&[&EVENTS], |traced, _| traced.lacks.events)],
    never_in: triage_client::SourceKind::SMALL_DUMPS,
    ..Check::EMPTY
};

static LOG_ENDS: Check<Traced> = Check {
    name: "logs",
    summary: "The log of a container that fails was read",
    needs: &[Needed::<Traced>::Judged(&[&LOGS, &LOG_RIGHT], |traced, context| {
        let gap = Gap::first_in(extents(&[&LOGS], context), traced.lacks.logs);
        Vec::from_iter(gap.map(|gap| gap.expected_if(true)))
    })],
    ..Check::EMPTY
};

/// Why these objects were not judged, if there are any.
pub fn too_little_of(objects: &[Ref]) -> Option<String> {
    if objects.is_empty() {
        return None;
    }
    let names = Vec::from_iter(objects.iter().map(Ref::to_string));
    Some(format!("the input lacks the pods of {}", triage_text::some_of(&names, 2)))
}

fn extents<'a>(needs: &[&dyn Need], context: &'a Context) -> Vec<&'a triage_client::Answer<()>> {
    needs.iter().flat_map(|need| context.extent_of(*need)).collect()
}

/// Few dumps have these, and a cluster may have none. So only a failed read changes the state.
fn seldom_saved(needs: &[&dyn Need], traced: &Traced, context: &Context) -> Vec<Gap> {
    let extents = extents(needs, context);
    let failed = Gap::first_in(extents.iter().copied(), false);
    let has_none =
        extents.iter().all(|extent| extent.all().is_none()) && traced.scope.has_platform();
    let lacking = Gap::first_in(extents, has_none).map(|gap| gap.expected_if(true));
    Vec::from_iter(failed.or(lacking))
}

/// A node under pressure that has evicted nothing, and conditions that no rule knows.
fn other_conditions(traced: &Traced, context: &Context) -> Vec<Finding> {
    let is_explained = |name: &str| {
        traced.problems.iter().any(|problem| {
            let is_own = problem.object.kind == Kind::Node && problem.object.name == name;
            is_own && problem.chains[0].cause.fault == Fault::NodePressure
        })
    };
    let open = traced.nodes.iter().filter(|node| !is_explained(node.name()));
    open.filter_map(|own| node::unexplained(own, true, context.now(), &context.commands)).collect()
}

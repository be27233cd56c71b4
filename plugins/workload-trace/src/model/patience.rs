//! Whether a chain is a fault, or a moment of a normal start, rollout or update.

use jiff::{SignedDuration, Timestamp};
use triage_health::graph::kinds::Meta;
use triage_health::graph::{Chain, Fault, Graph, Kind, Standing};
use triage_health::object::UpdateState;
use triage_health::operator::{Activity, Gravity, saved_before_nodes};
use triage_health::{Moment, Severity, hosted};

use super::heads::{is_blocked_by_webhook, is_of_platform, serves_the_cluster};
use crate::args::Scope;

/// A hosted cluster that is older than this is not being installed.
const INSTALL_MINUTES: i64 = 90;

/// `None` if it is no business of this scope. Info is a state that has not lasted.
pub fn severity(graph: &Graph, chain: &Chain, scope: &Scope) -> Option<Severity> {
    let head = chain.head();
    if head.object.kind == Kind::Operator {
        return of_operator(graph, chain, scope);
    }
    if head.object.kind == Kind::HostedCluster {
        return of_hosted_cluster(graph, chain, scope);
    }
    if head.object.kind == Kind::ClusterVersion {
        return Some(Severity::Info);
    }
    let is_platform = is_of_platform(graph, &head.object);
    if *scope == Scope::Platform
        && !is_platform
        && !serves_the_cluster(&head.object)
        && !reaches_platform(graph, chain)
    {
        return None;
    }
    if !has_lasted(graph, chain, is_platform || *scope == Scope::Platform) {
        return Some(Severity::Info);
    }
    let is_asked_for = !is_platform || !scope.has_platform();
    let is_error = if *scope != Scope::Platform && is_asked_for {
        !is_over(graph, chain)
    } else {
        is_platform && takes_something_down(graph, chain)
    };
    Some(if is_error { Severity::Error } else { Severity::Warning })
}

/// A user's object that suffers from a webhook, an API or a storage driver of the whole cluster.
fn reaches_platform(graph: &Graph, chain: &Chain) -> bool {
    chain.cause.is_of_platform
        || is_blocked_by_webhook(graph, &chain.head().object)
        || chain
            .links
            .iter()
            .any(|link| matches!(link.object.kind, Kind::Webhook | Kind::ApiService))
}

/// A pod of no workload that has ended. Nothing will run it again.
fn is_over(graph: &Graph, chain: &Chain) -> bool {
    graph.pod(&chain.head().object).is_some_and(|pod| pod.has_ended() && chain.links.len() == 1)
}

fn takes_something_down(graph: &Graph, chain: &Chain) -> bool {
    let head = chain.head();
    match head.object.kind {
        Kind::Node => {
            graph.known_node(&head.object.name).is_some_and(|node| node.is_control_plane())
        }
        // Such pods serve one catalog or one task.
        Kind::Pod | Kind::Owner(_) => false,
        _ => head.standing == Standing::Down || chain.cause.fault == Fault::NodePressure,
    }
}

fn of_operator(graph: &Graph, chain: &Chain, scope: &Scope) -> Option<Severity> {
    let operator = graph.operator(&chain.head().object.name)?;
    let Some(unwell) = operator.unwell() else { return Some(Severity::Info) };
    Some(match unwell.gravity(activity(graph), time_of_operators(graph)) {
        Gravity::Broken => Severity::Error,
        Gravity::Lasting if is_excused(chain) => Severity::Info,
        Gravity::Lasting if scope.has_platform() => Severity::Warning,
        Gravity::Lasting => Severity::Error,
        Gravity::Brief => Severity::Info,
    })
}

/// A control plane is down by design while it is installed or deleted.
fn of_hosted_cluster(graph: &Graph, chain: &Chain, scope: &Scope) -> Option<Severity> {
    let head = chain.head();
    let cluster = graph.hosted_cluster(&head.object)?;
    let Meta { creation_timestamp: created, deletion_timestamp: deleted, .. } = cluster.metadata;
    let is_older =
        |at, minutes| graph.read_from.may_be_older(at, SignedDuration::from_mins(minutes));
    // Without workers no release ever completes, so the age decides too.
    let is_installing = !cluster.has_completed_a_release() && !is_older(created, INSTALL_MINUTES);
    let (warn_after, fail_after) = hosted::patience(is_installing || deleted.is_some());
    let since = deleted.or(head.since);
    Some(if !is_older(since, warn_after) || is_excused(chain) {
        Severity::Info
    } else if !scope.has_platform()
        || (head.standing == Standing::Down && is_older(since, fail_after))
    {
        Severity::Error
    } else {
        Severity::Warning
    })
}

/// Loose files may be of different days.
fn time_of_operators(graph: &Graph) -> Moment {
    let earlier = || {
        let conditions = graph.operators().iter().flat_map(|operator| operator.conditions());
        let newest = conditions.filter_map(|condition| condition.last_transition_time).max()?;
        saved_before_nodes(graph.version()?, newest, graph.nodes().iter().copied(), graph.now)
    };
    // Only files have this clock. A cluster is thus not asked for all its nodes.
    let earlier = graph.now.is_lower_bound.then(earlier).flatten();
    Moment { at: earlier.unwrap_or(graph.now.at), ..graph.now }
}

fn is_excused(chain: &Chain) -> bool {
    chain.links.iter().any(|link| link.standing == Standing::Excused)
}

fn has_lasted(graph: &Graph, chain: &Chain, is_platform: bool) -> bool {
    let since = since(chain);
    if is_excused(chain) || (chain.cause.is_passing && since.is_none()) {
        return false;
    }
    // A node has its own excuses.
    if chain.head().object.kind == Kind::Node {
        return true;
    }
    let is_down = chain.head().standing == Standing::Down;
    let activity = if is_platform { Some(activity(graph)) } else { None };
    let least = SignedDuration::from_mins(minutes(activity, is_down, chain.cause.is_definite));
    // Loose files are at least as new as their newest time. With events, that is close to the truth.
    let may_be_starting =
        matches!(chain.cause.fault, Fault::Probe | Fault::Unknown) && graph.has_events();
    if may_be_starting || activity.is_some_and(|activity| activity != Activity::AtRest) {
        graph.read_from.is_older(since, least)
    } else {
        graph.read_from.may_be_older(since, least)
    }
}

/// A pod that a node evicts is made again and again, so the node dates it.
fn since(chain: &Chain) -> Option<Timestamp> {
    let own = chain.links.iter().find_map(|link| link.since);
    let of_node = if chain.end().object.kind == Kind::Node { chain.end().since } else { None };
    own.into_iter().chain(of_node).min()
}

/// How long a state may last. `activity` is `None` for a user's workload.
fn minutes(activity: Option<Activity>, is_down: bool, is_definite: bool) -> i64 {
    match activity {
        None if is_definite => 0,
        None => 5,
        Some(Activity::AtRest) if is_down || is_definite => 5,
        Some(Activity::AtRest) => 15,
        Some(Activity::Changing) if is_down || is_definite => 15,
        // A replica has no node while one restarts, and a physical machine is slow to do that.
        Some(Activity::Changing) => 60,
        // Pods wait for each other's Secrets, and for the first workers.
        Some(Activity::Installing) => 45,
    }
}

fn activity(graph: &Graph) -> Activity {
    let history = graph.version().map_or(&[][..], |version| &version.status.history);
    let is_completed = |at: usize| history[at].state == UpdateState::Completed;
    if !history.is_empty() && !(0..history.len()).any(is_completed) {
        return Activity::Installing;
    }
    let is_updating = !history.is_empty() && !is_completed(0);
    let has_moving_node =
        graph.nodes().iter().any(|node| node.machine_config("state") == "Working");
    if is_updating || has_moving_node { Activity::Changing } else { Activity::AtRest }
}

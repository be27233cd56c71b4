//! Which nodes and pools an operator's condition is a symptom of.

use triage_health::object::Condition;
use triage_text::has_any;

use super::nodes::NodeState;
use super::pools::PoolState;
use crate::evidence::time;

/// Reasons that say that a replica on the control plane is missing.
const LACKS_REPLICA: [&str; 3] = ["UnavailablePod", "UnavailableReplicas", "MasterNodesReady"];
/// Reasons that follow from the loss of a control plane node, and from other faults too.
const MAY_LACK_REPLICA: [&str; 7] = [
    "APIServices_Error",
    "ClusterMemberController_SyncError",
    "DesiredStateNotYetAchieved",
    "EtcdMembers_UnhealthyMembers",
    "NoReadyMachines",
    "WellKnownReadyController_SyncError",
    "WellKnown_NotReady",
];
/// Words, in lower case, that follow from the loss of any node, and from other faults too.
const MAY_LACK_DAEMON: [&str; 5] = [
    "daemon set",
    "available dns pods",
    "available node-resolver pods",
    "dns default is degraded",
    "profiles to be applied",
];
/// The slowest operators wait out two timeouts of 10 minutes before they report a lost node.
const NOTICED_WITHIN_SECONDS: i64 = 30 * 60;

/// The absent nodes that the message names. If it names none, and only tells of missing pods, the
/// nodes that would run them, if they went away first.
pub fn causing_nodes(condition: &Condition, nodes: &[NodeState]) -> Vec<String> {
    let message = condition.message.to_lowercase();
    let away = nodes.iter().filter(|node| node.is_away());
    let named = names_of(away.filter(|node| names(&condition.message, &node.name)));
    if !named.is_empty() || message.contains("crashloop") {
        return named;
    }
    if missing_pods(&message) > Some(nodes.iter().filter(|node| node.is_away()).count()) {
        return Vec::new();
    }
    names_of(nodes.iter().filter(|node| could_explain(node, condition, &message)))
}

/// `message` is the condition's, in lower case.
fn could_explain(node: &NodeState, condition: &Condition, message: &str) -> bool {
    if !node.is_away() || !went_first(node, condition) {
        return false;
    }
    let may_lack_daemon = has_any(message, &MAY_LACK_DAEMON);
    if has_any(&condition.reason, &LACKS_REPLICA) && !may_lack_daemon {
        return node.is_control_plane();
    }
    if node.is_ready() != Some(false) {
        return false;
    }
    if message.contains("daemonset") {
        return true;
    }
    // An operator joins the reasons of its controllers. One that no node explains is a fault apart.
    let may_lack_replica =
        condition.reason.split("::").all(|part| has_any(part, &MAY_LACK_REPLICA));
    let fits = may_lack_daemon || (may_lack_replica && node.is_control_plane());
    fits && followed_soon(node, condition)
}

fn went_first(node: &NodeState, condition: &Condition) -> bool {
    let began = condition.last_transition_time.map(|at| time::plus(at, 60));
    node.away_since().is_none_or(|at| Some(at) <= began)
}

fn followed_soon(node: &NodeState, condition: &Condition) -> bool {
    let times = node.not_ready_since().zip(condition.last_transition_time);
    times.is_some_and(|(lost, began)| began <= time::plus(lost, NOTICED_WITHIN_SECONDS))
}

/// How many pods of one workload the message says are missing. A node runs one of them.
fn missing_pods(message: &str) -> Option<usize> {
    let words = Vec::from_iter(message.split([' ', '\n', '(', ')', ',']));
    let counts = words.windows(4).filter_map(|window| match window {
        [count, "of", _, "requested"]
        | [_, "awaiting", count, "nodes"]
        | [_, "got", count, "unavailable"]
        | [_, _, "unavailable:", count] => count.parse().ok(),
        _ => None,
    });
    counts.max()
}

/// For the machine config operator: the pools that it waits for, and that are held or paused.
pub fn causing_pools(condition: &Condition, pools: &[PoolState]) -> Vec<String> {
    let message = condition.message.to_lowercase();
    let held = || pools.iter().filter(|pool| pool.hold.is_some() || pool.is_paused);
    let mut causes =
        Vec::from_iter(held().filter(|pool| message.contains(&format!("pool {} ", pool.name))));
    if causes.is_empty() && condition.reason == "RequiredPoolsFailed" {
        causes = held().filter(|pool| pool.is_degraded() || pool.is_required()).collect();
    }
    causes.into_iter().map(|pool| pool.name.to_owned()).collect()
}

/// It also waits for a pool that has nothing to do, until all of its nodes are ready.
pub fn down_in_awaited_pool(condition: &Condition, nodes: &[NodeState]) -> Vec<String> {
    let message = condition.message.to_lowercase();
    let is_awaited = |pool: &str| message.contains(&format!("pool {pool} is not ready"));
    let down = nodes.iter().filter(|node| node.is_down && went_first(node, condition));
    names_of(down.filter(|node| node.pool.as_deref().is_some_and(is_awaited)))
}

fn names_of<'a>(nodes: impl Iterator<Item = &'a NodeState<'a>>) -> Vec<String> {
    nodes.map(|node| node.name.clone()).collect()
}

/// Whether the text has this name, and not only a longer one that contains it.
fn names(text: &str, name: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric();
    text.match_indices(name).any(|(at, _)| {
        let mut after = text[at + name.len()..].chars();
        let goes_on = match after.next() {
            Some('-' | '.') => after.next().is_some_and(is_part),
            next => next.is_some_and(is_part),
        };
        // A static pod's name is its node's with a prefix.
        !goes_on && !text[..at].ends_with(is_part)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn condition(reason: &str, message: &str, minute: i64) -> Condition {
        let last_transition_time = jiff::Timestamp::from_second(minute * 60).ok();
        Condition {
            reason: reason.into(),
            message: message.into(),
            last_transition_time,
            ..Condition::default()
        }
    }

    #[test]
    fn a_lost_node_is_blamed_only_for_what_it_explains() {
        // The pool of a node that was lost at minute 100; an operator's reason, message and minute.
        let cases = [
            ("master", "Any", "node lost is not ready", 10, true),
            ("master", "A_UnavailablePod", "1 of 3 requested instances", 102, true),
            ("master", "A_UnavailablePod", "3 of 3 requested instances", 102, false),
            ("master", "A_UnavailablePod", "container is crashlooping", 102, false),
            ("master", "A_UnavailablePod", "", 90, false),
            ("worker", "A_UnavailablePod", "", 102, false),
            ("master", "WellKnown_NotReady", "", 102, true),
            ("master", "WellKnown_NotReady", "", 200, false),
            ("master", "Route_Unavailable::WellKnown_NotReady", "", 102, false),
            ("worker", "WellKnown_NotReady", "", 102, false),
            ("worker", "", "DaemonSet a is not available (awaiting 1 nodes)", 200, true),
            ("worker", "", "DaemonSet a is not available (awaiting 6 nodes)", 102, false),
            ("worker", "", "Have 5 available DNS pods, want 6.", 101, true),
            ("master", "", "the certificate has expired", 102, false),
        ];
        let not_ready = condition("", "", 100);
        for (pool, reason, message, minute, expected) in cases {
            let (name, pool) = ("lost".to_owned(), Some(pool.to_owned()));
            let node =
                NodeState { name, pool, not_ready: Some(&not_ready), ..NodeState::default() };
            let blamed = causing_nodes(&condition(reason, message, minute), &[node]);
            assert_eq!(!blamed.is_empty(), expected, "{reason} {message} {minute}");
        }
    }

    #[test]
    fn a_name_is_not_found_in_a_longer_one() {
        for text in ["node \"m-1\" not ready", "pod/etcd-m-1 is down", "on m-1.", "m-1"] {
            assert!(names(text, "m-1"), "{text}");
        }
        for text in ["node m-10", "node vm-1", "m-1.example.test", "m-1-b"] {
            assert!(!names(text, "m-1"), "{text}");
        }
    }
}

//! The checks, with their wording. Those that rest on the same evidence share a name.

mod advice;
mod budgets;
pub mod causes;
mod course;
mod drains;
pub mod gaps;
mod gate;
mod nodes;
pub mod operators;
mod pools;
mod requests;
mod stale;
pub mod timeline;
mod updates;
mod version;
pub mod words;

use triage_health::Finding;
use triage_plugin::{Checked, Checks, Context};

use crate::model::cluster::Cluster;

/// Findings of one severity keep this order, so a cause stands before its symptoms.
pub static CHECKS: Checks<Cluster> = Checks(&[
    &gaps::RECORDS,
    &requests::REQUESTED,
    &gate::TARGET,
    &drains::STUCK,
    &nodes::DOWN,
    &version::HOSTED,
    &pools::HELD,
    &stale::DEPLOYMENTS,
    &pools::IDLE,
    &operators::UNHEALTHY,
    &course::DELAYED,
    &version::FAILING_AT_REST,
    &stale::DISAGREEING,
    &nodes::IN_NO_POOL,
    &nodes::UNEXPLAINED,
    &pools::UNEXPLAINED,
    &operators::UNEXPLAINED,
    &version::UNEXPLAINED,
    &pools::PAUSED,
    &budgets::WILL_BLOCK,
    &updates::HISTORY,
]);

/// What was skipped is listed in this order, and any other name after these.
const SKIPPED_ORDER: [&str; 8] =
    ["records", "operators", "pools", "nodes", "events", "budgets", "deployments", "drains"];

pub fn run(cluster: &Cluster, context: &Context) -> Checked {
    let mut checked = CHECKS.run(cluster, context);
    let place = |check: &str| SKIPPED_ORDER.iter().position(|name| *name == check);
    checked.skipped.sort_by_key(|skipped| place(&skipped.check).unwrap_or(usize::MAX));
    checked
}

/// Whether it is about an update itself: a past, running, requested or planned one. Any other
/// finding is about the state of the cluster.
pub fn is_about_an_update(finding: &Finding) -> bool {
    let checks = [&requests::REQUESTED, &gate::TARGET, &course::DELAYED, &updates::HISTORY];
    checks.iter().flat_map(|check| check.codes).any(|code| code.name == finding.code)
}

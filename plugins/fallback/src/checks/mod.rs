//! The checks, and the wording of their findings. A finding holds no time relative to now, so
//! that it reads the same from a cluster and from its dump.

pub mod advice;
mod conditions;
mod config;
mod deployments;
pub mod describe;
mod failure;
mod links;
pub mod operators;
mod order;
mod pods;
pub mod revisions;
pub mod rollout;
pub mod words;

use triage_plugin::{Checked, Checks, Skipped};

use crate::model::Rollouts;

#[rustfmt::skip]
pub static CHECKS: Checks<Rollouts<'static>> = Checks(&[
    &operators::CHECK,
    &pods::CHECK,
    &revisions::CHECK,
    &deployments::CHECK,
]);

/// Puts what the checks gave into the order of the report.
pub fn sort(checked: &mut Checked, rollouts: &Rollouts) {
    checked.findings.sort_by_key(|finding| order::place(finding, rollouts));
    // What was not read comes before what was read and tells too little.
    let (unread, deployments) = (unread(rollouts), deployments::CHECK.name);
    checked.skipped.sort_by_key(|gap| (!unread.contains(gap), gap.check != deployments));
}

/// The operators and pods that were not read. The commands that run no checks list these too.
pub fn unread(rollouts: &Rollouts) -> Vec<Skipped> {
    let operators =
        operators::unread(rollouts).into_iter().map(|gap| operators::CHECK.skipped(gap));
    let pods = pods::unread(rollouts).into_iter().map(|gap| pods::CHECK.skipped(gap));
    operators.chain(pods).collect()
}

//! The comparison of a failed revision. What it shows is evidence in the rollout's finding.

use triage_plugin::{Check, Context, Gap, Needed};

use super::words::not_compared;
use crate::model::Rollouts;
use crate::needs;

pub static CHECK: Check<Rollouts<'static>> = Check {
    name: "revisions",
    summary: "The failed revision was compared with the last good one",
    needs: &[Needed::<Rollouts>::Judged(&[&needs::SETTINGS], gaps)],
    ..Check::EMPTY
};

fn gaps(rollouts: &Rollouts, _: &Context) -> Vec<Gap> {
    let mut gaps = Vec::new();
    for rollout in &rollouts.known {
        if let Some(why) = &rollout.suspects.unknown {
            gaps.push(Gap::new(format!("{}: {}", rollout.operand, not_compared(why))));
        }
    }
    gaps
}

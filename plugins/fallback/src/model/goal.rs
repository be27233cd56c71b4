//! Whether a reading of the cluster ends a wait.

use std::collections::{BTreeMap, BTreeSet};

use triage_client::Missing;

use super::node::{Node, NodeState};
use super::{Rollout, Rollouts};
use crate::catalogue::Operand;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Goal {
    /// Every node runs the latest revision, which is newer than `past`.
    Settled { past: Option<u32> },
    /// A node has fallen back from a revision newer than `past`.
    Fallback { past: Option<u32> },
}

/// How far a wait has come.
pub enum Stage<'a> {
    /// These rollouts show the goal.
    Reached(Vec<&'a Rollout<'a>>),
    /// This one can no longer reach it.
    Failed(&'a Rollout<'a>, Shortfall<'a>),
    Pending(Vec<(&'a Rollout<'a>, Shortfall<'a>)>),
    NoFallbackYet,
    /// The cluster, or a part of it that matters, cannot be read.
    Unreadable(&'a str),
}

/// Why a rollout has not settled.
pub enum Shortfall<'a> {
    NodesBehind,
    NoRevisionAfter(u32),
    PodsUnknown(&'a str),
    NotReadyOn(&'a str),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Fallback {
    node: String,
    revision: Option<u32>,
    count: u32,
}

/// What a wait remembers between readings.
pub struct Tracker {
    goal: Goal,
    /// The fallbacks that each operand showed when it was first read.
    at_first: BTreeMap<Operand, BTreeSet<Fallback>>,
}

fn fallbacks(rollout: &Rollout) -> impl Iterator<Item = Fallback> {
    let nodes = rollout.nodes.iter().filter(|node| node.state == NodeState::FellBack);
    nodes.map(|node| Fallback {
        node: node.name.clone(),
        revision: node.failed_revision,
        count: node.fallback_count,
    })
}

fn has_fallen(rollout: &Rollout, past: Option<u32>) -> bool {
    fallbacks(rollout).any(|fallback| fallback.revision > past)
}

impl Tracker {
    pub fn new(goal: Goal) -> Self {
        Self { goal, at_first: BTreeMap::new() }
    }

    pub fn judge<'a>(&mut self, rollouts: &'a Rollouts) -> Stage<'a> {
        for rollout in &rollouts.known {
            self.at_first.entry(rollout.operand).or_insert_with(|| fallbacks(rollout).collect());
        }
        // A starting server says for a moment that it serves no such type.
        let vanished =
            rollouts.missing.iter().find(|(operand, _)| self.at_first.contains_key(operand));
        let unreadable = rollouts.unanswered().or(vanished.map(|(_, why)| why.reason()));
        let stage = match self.goal {
            Goal::Fallback { past } => {
                if let Some(rollout) =
                    rollouts.known.iter().find(|rollout| has_fallen(rollout, past))
                {
                    return Stage::Reached(vec![rollout]);
                }
                Stage::NoFallbackYet
            }
            Goal::Settled { past } => self.toward_settled(rollouts, past),
        };
        match unreadable {
            Some(why) if !matches!(stage, Stage::Failed(..)) => Stage::Unreadable(why),
            _ => stage,
        }
    }

    fn toward_settled<'a>(&self, rollouts: &'a Rollouts, past: Option<u32>) -> Stage<'a> {
        let mut pending = Vec::new();
        for rollout in &rollouts.known {
            // A fallback that was there at the start may be about to be fixed.
            let is_new = |fallback: Fallback| match past {
                Some(_) => fallback.revision > past,
                None => !self.at_first[&rollout.operand].contains(&fallback),
            };
            if fallbacks(rollout).any(is_new) {
                return Stage::Failed(rollout, Shortfall::NodesBehind);
            }
            match shortfall(rollout, past) {
                Some(none @ Shortfall::NoRevisionAfter(_)) if rollout.operator.is_unmanaged() => {
                    return Stage::Failed(rollout, none);
                }
                Some(shortfall) => pending.push((rollout, shortfall)),
                None => {}
            }
        }
        if pending.is_empty() {
            return Stage::Reached(rollouts.known.iter().collect());
        }
        Stage::Pending(pending)
    }
}

fn shortfall<'a>(rollout: &'a Rollout, past: Option<u32>) -> Option<Shortfall<'a>> {
    if let Some(past) = past.filter(|past| rollout.latest().unwrap_or(0) <= *past) {
        Some(Shortfall::NoRevisionAfter(past))
    } else if !rollout.is_settled() {
        Some(Shortfall::NodesBehind)
    } else if let Some(Missing::Unreadable(why)) = rollout.evidence.pods.missing() {
        Some(Shortfall::PodsUnknown(why))
    } else {
        let unready = rollout.nodes.iter().find(|node| is_unready(node));
        unready.map(|node| Shortfall::NotReadyOn(&node.name))
    }
}

/// The mirror of an older pod may linger, and says nothing of the new one.
fn is_unready(node: &Node) -> bool {
    node.running_revision == node.current_revision && node.has_unready_pod()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::tests::*;

    #[test]
    fn only_a_new_fallback_ends_a_wait_for_the_rollout() {
        for (first, then, expected) in [
            (node(1, 2), node(2, 0), "reached"),
            (node(1, 2), failed(FELL_BACK), "failed"),
            (failed(FELL_BACK), failed(FELL_BACK), "pending"),
        ] {
            let mut tracker = Tracker::new(Goal::Settled { past: None });
            tracker.judge(&Rollouts::of(&[evidence(&[first])], &context()));
            let stage = match tracker.judge(&Rollouts::of(&[evidence(&[then])], &context())) {
                Stage::Reached(_) => "reached",
                Stage::Failed(..) => "failed",
                _ => "pending",
            };
            assert_eq!(stage, expected);
        }
    }
}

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

/// A node, the revision that fell back on it, and how often.
type Fallback = (String, Option<u32>, u32);

/// What a wait remembers between readings.
pub struct Tracker {
    goal: Goal,
    /// The fallbacks that each operand showed when it was first read.
    at_first: BTreeMap<Operand, BTreeSet<Fallback>>,
}

fn fallbacks(rollout: &Rollout) -> impl Iterator<Item = Fallback> {
    let nodes = rollout.nodes.iter().filter(|node| node.state == NodeState::FellBack);
    nodes.map(|node| (node.name.clone(), node.failed_revision, node.fallback_count))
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
        let vanished = rollouts.missing.iter().find(|(it, _)| self.at_first.contains_key(it));
        let unreadable = rollouts.unanswered().or(vanished.map(|(_, why)| why.reason()));
        let unless_unreadable = |stage| unreadable.map_or(stage, Stage::Unreadable);
        match self.goal {
            Goal::Fallback { past } => {
                let has_fallen = |it: &&Rollout| fallbacks(it).any(|(_, failed, _)| failed > past);
                match rollouts.known.iter().find(has_fallen) {
                    Some(rollout) => Stage::Reached(vec![rollout]),
                    None => unless_unreadable(Stage::NoFallbackYet),
                }
            }
            Goal::Settled { past } => match self.toward_settled(rollouts, past) {
                failed @ Stage::Failed(..) => failed,
                stage => unless_unreadable(stage),
            },
        }
    }

    fn toward_settled<'a>(&self, rollouts: &'a Rollouts, past: Option<u32>) -> Stage<'a> {
        let mut pending = Vec::new();
        for rollout in &rollouts.known {
            // A fallback that was there at the start may be about to be fixed.
            let is_new = |fallback: Fallback| match past {
                Some(_) => fallback.1 > past,
                None => !self.at_first[&rollout.operand].contains(&fallback),
            };
            if fallbacks(rollout).any(is_new) {
                return Stage::Failed(rollout, Shortfall::NodesBehind);
            }
            match shortfall(rollout, past) {
                Some(none @ Shortfall::NoRevisionAfter(_)) if rollout.operator.is_unmanaged() => {
                    return Stage::Failed(rollout, none);
                }
                shortfall => pending.extend(shortfall.map(|shortfall| (rollout, shortfall))),
            }
        }
        match pending.is_empty() {
            true => Stage::Reached(rollouts.known.iter().collect()),
            false => Stage::Pending(pending),
        }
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
    node.running_revision == node.current_revision
        && node.pod.as_ref().is_some_and(|pod| pod.ready == Some(false))
}

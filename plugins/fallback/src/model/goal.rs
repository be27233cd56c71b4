//! Whether a reading of the cluster ends a wait. Nothing here does I/O.

use std::collections::{BTreeMap, BTreeSet};

use triage::Missing;

use crate::diagnosis::node::{Node, State};
use crate::diagnosis::trouble::revision_blockers;
use crate::diagnosis::{Diagnosis, Survey, headline};
use crate::operand::Operand;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Goal {
    /// Every node runs the latest revision, which is newer than `past`.
    Settled { past: Option<u32> },
    /// A node has fallen back from a revision newer than `past`.
    Fallback { past: Option<u32> },
}

/// Where a wait stands, with a sentence that says so.
#[derive(Debug, PartialEq)]
pub enum Standing {
    Reached(String),
    Failed(String),
    Pending(String),
    /// The cluster, or a part of it that matters, cannot be read.
    Blind(String),
}

/// What a wait remembers between readings.
pub struct Watch {
    goal: Goal,
    /// For each operand seen so far, the fallbacks that it showed at first: node, revision, count.
    known: BTreeMap<Operand, BTreeSet<(String, Option<u32>, u32)>>,
}

fn fallbacks<'a>(diagnosis: &'a Diagnosis) -> impl Iterator<Item = &'a Node> {
    diagnosis.nodes.iter().filter(|node| node.state == State::FellBack)
}

fn identity(node: &Node) -> (String, Option<u32>, u32) {
    (node.name.clone(), node.failed_revision, node.fallback_count)
}

impl Watch {
    pub fn new(goal: Goal) -> Self {
        Self { goal, known: BTreeMap::new() }
    }

    pub fn judge(&mut self, survey: &Survey) -> Standing {
        for diagnosis in &survey.diagnoses {
            let at_first = || fallbacks(diagnosis).map(identity).collect();
            self.known.entry(diagnosis.operand).or_insert_with(at_first);
        }
        let standing = match self.goal {
            Goal::Fallback { past } => fallback(survey, past),
            Goal::Settled { past } => self.settled(survey, past),
        };
        // A starting server says for a moment that it serves no such type.
        let vanished = survey.gaps.iter().find(|(operand, _)| self.known.contains_key(operand));
        let blind = survey.unanswered().or(vanished.map(|(_, gap)| &*gap.reason));
        match (standing, blind) {
            (standing @ Standing::Failed(_), _) | (standing, None) => standing,
            (standing @ Standing::Reached(_), _) if matches!(self.goal, Goal::Fallback { .. }) => {
                standing
            }
            (_, Some(reason)) => Standing::Blind(reason.to_owned()),
        }
    }

    fn settled(&self, survey: &Survey, past: Option<u32>) -> Standing {
        let mut pending = Vec::new();
        for diagnosis in &survey.diagnoses {
            // A fallback that was there at the start may be about to be mended.
            let is_new = |node: &Node| match past {
                Some(_) => node.failed_revision > past,
                None => (self.known.get(&diagnosis.operand))
                    .is_none_or(|known| !known.contains(&identity(node))),
            };
            if fallbacks(diagnosis).any(is_new) {
                return Standing::Failed(headline(diagnosis));
            }
            if let Some(past) = past.filter(|past| diagnosis.latest().unwrap_or(0) <= *past) {
                let why = no_revision(diagnosis, past);
                if diagnosis.operator.is_unmanaged() {
                    return Standing::Failed(why);
                }
                pending.push(why);
            } else if !diagnosis.is_settled() {
                pending.push(headline(diagnosis));
            } else if let Some(Missing::Unreadable(why)) = diagnosis.evidence.pods.missing() {
                pending.push(format!("The pods of {} are unknown: {why}.", diagnosis.operand));
            } else if let Some(node) = diagnosis.nodes.iter().find(|node| is_unready(node)) {
                pending.push(format!("{} is not ready on {}.", diagnosis.operand, node.name));
            }
        }
        match pending.is_empty() {
            true => Standing::Reached(
                survey.diagnoses.iter().map(headline).collect::<Vec<_>>().join(" "),
            ),
            false => Standing::Pending(pending.join(" ")),
        }
    }
}

/// The mirror of an older pod may linger, and says nothing of the new one.
fn is_unready(node: &Node) -> bool {
    node.running_revision == node.current_revision
        && node.pod.as_ref().is_some_and(|pod| pod.ready == Some(false))
}

fn fallback(survey: &Survey, past: Option<u32>) -> Standing {
    let has_fallen = |it: &&Diagnosis| fallbacks(it).any(|node| node.failed_revision > past);
    match survey.diagnoses.iter().find(has_fallen) {
        Some(diagnosis) => Standing::Reached(headline(diagnosis)),
        None => Standing::Pending("No node has fallen back.".to_owned()),
    }
}

fn no_revision(diagnosis: &Diagnosis, past: u32) -> String {
    let why = match (&revision_blockers(diagnosis.operator)[..], diagnosis.operand) {
        ([], Operand::Etcd) => {
            "its operator may be down, or holding back until quorum can spare a member".to_owned()
        }
        ([], _) => {
            "its operator may be down, or the change left the merged config as it was".into()
        }
        (blockers, _) => blockers.join("; "),
    };
    format!("{} has no revision newer than {past}: {why}.", diagnosis.operand)
}

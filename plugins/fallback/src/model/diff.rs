//! Which two revisions `diff` compares.

use triage_plugin::Context;

use super::Rollout;
use crate::evidence::Evidence;

pub enum NoPair<'a> {
    /// The list of ConfigMaps is not complete, for this reason.
    Unknown(&'a str),
    NoRevision,
    NoneBefore(u32),
}

/// The operand that the user most likely means: one that is blocked, then one that is moving. Numbers
/// given by the user do not move the choice, as every operand has a revision 7.
pub fn choose<'a>(evidence: &'a [Evidence], context: &Context) -> Option<&'a Evidence> {
    evidence.iter().min_by_key(|evidence| match Rollout::of(evidence, context) {
        Ok(rollout) if rollout.blocker.is_some() => 0,
        Ok(rollout) if !rollout.is_settled() => 1,
        Ok(_) => 2,
        Err(_) if !evidence.revisions.kept.is_empty() => 3,
        Err(_) => 4,
    })
}

/// The last good and the failed revision, the two ends of a rollout, or else the newest two.
fn default_pair(evidence: &Evidence, latest: u32, context: &Context) -> Option<(u32, u32)> {
    let rollout = Rollout::of(evidence, context).ok();
    let blocker = rollout.as_ref().and_then(|rollout| rollout.blocker.as_ref());
    let nodes = rollout.iter().flat_map(|rollout| &rollout.nodes);
    let behind = nodes.filter_map(|node| node.current_revision).min().filter(|old| *old < latest);
    let previous = evidence.revisions.kept.range(..latest).next_back().map(|(number, _)| *number);
    let failed_pair = blocker.and_then(|blocker| blocker.last_good.zip(blocker.failed));
    failed_pair.or(behind.or(previous).zip(Some(latest)))
}

pub fn pair<'a>(
    evidence: &'a Evidence,
    latest: Option<u32>,
    asked: (Option<u32>, Option<u32>),
    context: &Context,
) -> Result<(u32, u32), NoPair<'a>> {
    let unknown = evidence.revisions.extent.unknown().map(NoPair::Unknown);
    let Some(latest) = latest.or(evidence.revisions.kept.keys().next_back().copied()) else {
        return Err(match unknown {
            Some(unknown) if evidence.resource().is_err() => unknown,
            _ => NoPair::NoRevision,
        });
    };
    match asked {
        (Some(from), to) => Ok((from, to.unwrap_or(latest))),
        (None, _) => default_pair(evidence, latest, context)
            .ok_or(unknown.unwrap_or(NoPair::NoneBefore(latest))),
    }
}

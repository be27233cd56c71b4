//! `approve`, `deny` and `prune`: from the model to a plan or a refusal, and to the result's words.

mod approve;
mod change;
pub mod contest;
mod deny;
mod intent;
mod outcome;
mod prune;
mod watch;

pub use approve::Approval;
pub use intent::{Intent, propose};
use triage_client::{Answer, Missing};
use triage_plugin::write::Refusal;
pub use watch::Watch;

use crate::args::{ApproveArgs, DenyArgs, PruneArgs};
use crate::evidence::Evidence;

/// The write that the user asked for.
pub enum Request {
    Approve(ApproveArgs),
    Deny(DenyArgs),
    Prune(PruneArgs),
}

fn refuse_if_unread(request: &Request, evidence: &Evidence) -> Result<(), Refusal> {
    if let Some(missing) = evidence.csrs.missing() {
        return Err(Refusal::new(missing));
    }
    // A denial depends on the CSR's name alone.
    if let Request::Deny(_) = request {
        return Ok(());
    }
    evidence.unreadable().map_or(Ok(()), |why| Err(Refusal::new(why)))
}

/// A caution for each piece of evidence that a verdict would have used.
fn evidence_gaps(evidence: &Evidence) -> Vec<String> {
    let extents = evidence.extents();
    let failed = extents.iter().filter_map(Answer::failed_read);
    let failed = failed.chain(evidence.cluster_api_machines.failed_read()).map(Missing::reason);
    let gaps = failed.chain(evidence.csrs.unknown()).chain(evidence.nodes.unknown());
    let caution = |gap| format!("Some evidence is missing: {gap}.");
    std::collections::BTreeSet::from_iter(gaps).into_iter().map(caution).collect()
}

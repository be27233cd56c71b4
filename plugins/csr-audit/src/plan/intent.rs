//! What a run means to do, and what becomes of that when the cluster changes under it.

use triage_plugin::Context;
use triage_plugin::write::{Attempt, Proposal, Recheck, Refusal};

use super::approve::{self, Approval};
use super::deny::{self, Denial};
use super::prune::{self, Pruning};
use super::watch::{self, Watch};
use crate::args::{ApproveArgs, DenyArgs, PruneArgs};
use crate::checks::advice::Suggestions;
use crate::evidence::Evidence;
use crate::model::Audit;

/// The write that the user asked for.
pub enum Request {
    Approve(ApproveArgs),
    Deny(DenyArgs),
    Prune(PruneArgs),
}

pub enum Intent {
    Approve(Approval),
    Watch(Watch),
    Deny(Denial),
    Prune(Pruning),
}

pub fn propose(
    request: &Request,
    evidence: &Evidence,
    context: &Context,
) -> Result<Proposal<Intent>, Refusal> {
    refuse_if_unread(request, evidence)?;
    let audit = Audit::of(evidence, context);
    let suggest = Suggestions::new(&context.commands, &audit);
    let proposal = match request {
        Request::Approve(args) if args.watch => {
            watch::propose(args, &audit, &suggest)?.map(Intent::Watch)
        }
        Request::Approve(args) => approve::propose(args, &audit, &suggest).map(Intent::Approve),
        Request::Deny(args) => deny::propose(args, &audit).map(Intent::Deny),
        Request::Prune(args) => prune::propose(args, &audit, &suggest).map(Intent::Prune),
    };
    Ok(Proposal { is_openshift: audit.platform.is_openshift(), ..proposal })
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

impl Intent {
    /// Judges each open attempt again.
    pub fn recheck(
        &self,
        attempts: &[Attempt],
        evidence: &Evidence,
        context: &Context,
    ) -> Vec<Recheck> {
        let audit = Audit::of(evidence, context);
        let recheck = |attempt @ Attempt { step, .. }: &Attempt| match self {
            Self::Approve(approval) => approval.recheck(attempt, &audit),
            Self::Deny(denial) => denial.recheck(&step.target, &audit),
            Self::Prune(_) => prune::recheck(step, &audit),
            Self::Watch(_) => Recheck::Drop("a watch sends its own approvals".to_owned()),
        };
        attempts.iter().filter(|attempt| attempt.is_open).map(recheck).collect()
    }
}

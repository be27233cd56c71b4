//! `prune`: deletes the CSRs that no kubelet waits for.

use std::collections::BTreeSet;

use triage_health::Next;
use triage_plugin::write::{
    Attempt, Change, Conclusion, Plan, Proposal, Recheck, State, Step, Undo,
};
use triage_text as text;

use super::change::{describe, target};
use super::outcome::{self, evidence_gaps};
use crate::args::PruneArgs;
use crate::catalogue::{CsrState, Verdict};
use crate::checks::advice::Suggestions;
use crate::model::prune::Prunable;
use crate::model::{Audit, Case};

/// What the result needs to say what is left. Each list holds the names of CSRs.
pub struct Pruning {
    pending: Vec<String>,
    approvable: Vec<String>,
    /// If the machine approver has halted: its limit, and what it counts.
    halt: Option<(usize, Vec<String>)>,
    approve: Next,
}

pub fn propose(args: &PruneArgs, audit: &Audit, suggest: &Suggestions) -> Proposal<Pruning> {
    let names = |is_wanted: &dyn Fn(&Case) -> bool| {
        let wanted = audit.cases.iter().filter(|case| is_wanted(case));
        wanted.map(|case| case.csr.name().to_owned()).collect()
    };
    let pruning = Pruning {
        pending: names(&|case| case.csr.is_pending()),
        approvable: names(&|case| case.csr.is_pending() && case.verdict().is_approvable()),
        halt: audit.exceeded_limit().map(|limit| (limit, names(&|case| audit.is_counted(case)))),
        approve: suggest.approve(&[]),
    };
    Proposal::new(pruning, Some(plan(audit, &args.nodes)).filter(|plan| !plan.steps.is_empty()))
}

fn step(case: &Case, audit: &Audit) -> Option<Step> {
    let why = match Prunable::of(case, audit)? {
        Prunable::SupersededBy(newer) => &format!("superseded by {newer}"),
        Prunable::Abandoned => "abandoned (over 15 minutes old)",
        Prunable::DeniedAndCounted => "denied, but the stopped machine approver still counts it",
    };
    let summary = format!("{}, {why}", describe(case.csr));
    Some(Step { summary, target: target(case.csr), change: Change::Delete })
}

fn plan(audit: &Audit, nodes: &[String]) -> Plan {
    let covered = audit.cases.iter().filter(|case| case.is_of(nodes));
    let mut taken: Vec<(&Case, Step)> =
        covered.filter_map(|case| Some((case, step(case, audit)?))).collect();
    // Denied CSRs go first. An interrupted run may end the halt, and the next run then keeps them.
    taken.sort_by_key(|(case, _)| (case.csr.is_pending(), case.node(), case.csr.created()));

    let suspicious = taken.iter().filter(|(case, _)| case.verdict() == Verdict::Suspicious).count();
    let mut cautions = evidence_gaps(audit.evidence);
    if suspicious > 0 {
        let csrs = text::count(suspicious, "suspicious CSR");
        cautions.push(format!("This deletes {csrs}. After that, the backup is the only evidence."));
    }
    Plan {
        title: format!("Delete {} that no kubelet waits for", text::count(taken.len(), "CSR")),
        steps: taken.into_iter().map(|(_, step)| step).collect(),
        cautions,
        undo: Undo::Impossible(
            "if you create a CSR again from a backup, you become its requester.".to_owned(),
        ),
    }
}

pub fn recheck(planned: &Step, audit: &Audit) -> Recheck {
    let found = audit.find(&planned.target.name);
    let Some(case) = found.filter(|case| case.csr.meta.uid == planned.target.uid) else {
        return Recheck::Done(String::new());
    };
    match (step(case, audit), case.csr.state) {
        (Some(step), _) => Recheck::Send(step),
        // This run's own deletions may have ended the halt.
        (None, CsrState::Denied) => {
            Recheck::Send(Step { target: target(case.csr), ..planned.clone() })
        }
        (None, state) => {
            Recheck::Drop(format!("it is {}, and may no longer be pruned", state.name()))
        }
    }
}

impl Pruning {
    pub fn conclude(self, attempts: &[Attempt]) -> Conclusion {
        let done = attempts.iter().filter(|attempt| attempt.state == State::Done);
        let deleted: BTreeSet<&String> = done.map(|attempt| &attempt.step.target.name).collect();
        let kept = |names: &[String]| names.iter().filter(|name| !deleted.contains(name)).count();
        let mut summary = match attempts {
            [] => "Nothing to prune.".to_owned(),
            _ => format!(
                "Deleted {}. Still pending: {}.",
                text::count(deleted.len(), "CSR"),
                kept(&self.pending)
            ),
        };
        if let Some((limit, counted)) = self.halt {
            let counted = kept(&counted);
            let state = if counted > limit { "is still stopped" } else { "can work again" };
            summary += &format!(
                " The machine approver {state}: it counts {counted}, and its limit is \
                    {limit}."
            );
        }
        let outcomes = Vec::from_iter(attempts.iter().map(|attempt| attempt.outcome("deleted")));
        Conclusion {
            failure: outcome::failure(&outcomes, "deleted"),
            outcomes,
            next: Vec::from_iter((kept(&self.approvable) > 0).then_some(self.approve)),
            ..Conclusion::new(summary)
        }
    }
}

//! Deleting the requests that no kubelet waits on.

use triage::text;
use triage::write::{Change, Plan, Step, Undo};

use super::{Revision, blind_spots, describe, target};
use crate::evidence::Evidence;
use crate::evidence::csr::State;
use crate::judge::{Audit, Case, Verdict};

/// Why the request may be deleted, if it may.
pub fn reason(case: &Case, audit: &Audit) -> Option<String> {
    let (csr, backlog) = (case.csr, audit.backlog);
    csr.round()?;
    match (csr.state, case.superseded_by) {
        (State::Pending, Some(newer)) => Some(format!("superseded by {}", newer.name())),
        (State::Pending, None) if case.is_abandoned => {
            Some("abandoned, as it is over 15 minutes old".to_owned())
        }
        // A denial is a record worth keeping, until it stops the approver.
        (State::Denied, _)
            if backlog.is_halted == Some(true) && backlog.counting.counts(csr, audit.now) =>
        {
            Some("denied, and still counted by the halted approver".to_owned())
        }
        _ => None,
    }
}

fn step(case: &Case, audit: &Audit) -> Option<Step> {
    let summary = format!("{}, {}", describe(case.csr), reason(case, audit)?);
    Some(Step { summary, target: target(case.csr), change: Change::Delete })
}

pub fn plan(audit: &Audit, evidence: &Evidence, nodes: &[String]) -> Plan {
    let covered = audit.cases.iter().filter(|case| case.is_of(nodes));
    let mut taken: Vec<(&Case, Step)> =
        covered.filter_map(|case| Some((case, step(case, audit)?))).collect();
    // Denied ones go first: a run that is cut short may end the halt, and with it the reason to delete them.
    taken.sort_by_key(|(case, _)| (case.csr.is_pending(), case.node(), case.csr.created()));

    let suspicious = taken.iter().filter(|(case, _)| case.verdict() == Verdict::Suspicious).count();
    let mut cautions = blind_spots(evidence);
    cautions.extend((suspicious > 0).then(|| {
        format!(
            "This deletes {}, of which only the backup remains as evidence.",
            text::count(suspicious, "suspicious request")
        )
    }));
    Plan {
        title: format!("Delete {} that no kubelet waits on", text::count(taken.len(), "request")),
        steps: taken.into_iter().map(|(_, step)| step).collect(),
        cautions,
        undo: Undo::Impossible(
            "each is backed up first, but one filed from there would bear your identity."
                .to_owned(),
        ),
    }
}

pub fn revise(planned: &Step, audit: &Audit) -> Revision {
    let Some(case) =
        audit.find(&planned.target.name).filter(|case| case.csr.meta.uid == planned.target.uid)
    else {
        return Revision::Reached("deleted".to_owned());
    };
    let was_denied = || {
        (case.csr.state == State::Denied)
            .then(|| Step { target: target(case.csr), ..planned.clone() })
    };
    match step(case, audit).or_else(was_denied) {
        Some(step) => Revision::Retry(step),
        None => Revision::Dropped(format!(
            "it is {}, and no longer one to prune",
            case.csr.state.name()
        )),
    }
}

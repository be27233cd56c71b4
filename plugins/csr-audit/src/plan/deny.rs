//! Denying requests by name.

use triage::text;
use triage::write::{Plan, Step, Undo};

use super::{Revision, decision, describe};
use crate::evidence::csr::State;
use crate::judge::{Audit, Case};

pub fn step(case: &Case, message: Option<&str>) -> Option<Step> {
    let grounds = format!("{}: {}", case.verdict().name(), case.judgement.why());
    let message = message
        .map_or_else(|| format!("Denied with csr-audit. It was judged {grounds}"), str::to_owned);
    decision(
        case.csr,
        "Denied",
        "CSRAuditDeny",
        &message,
        format!("{}, {grounds}", describe(case.csr)),
    )
}

pub fn plan(cases: &[&Case], audit: &Audit, message: Option<&str>) -> Plan {
    let mut cautions = Vec::new();
    if cases.iter().any(|case| case.csr.round().is_some()) {
        let gauge = match audit.platform.may_have_approver() {
            true => ", and OpenShift's approver still counts a denied one toward its limit",
            false => "",
        };
        cautions.push(format!(
            "Denying is no clean-up: a kubelet files another request within seconds{gauge}. To clear a backlog, use prune."
        ));
    }
    let steps: Vec<Step> = cases.iter().filter_map(|case| step(case, message)).collect();
    Plan {
        title: format!("Deny {}", text::count(steps.len(), "request")),
        steps,
        cautions,
        undo: Undo::Impossible("a denial is final. The requester has to file again.".to_owned()),
    }
}

pub fn revise(planned: &Step, audit: &Audit, message: Option<&str>) -> Revision {
    let Some(case) = audit.find(&planned.target.name) else {
        return Revision::Dropped("it was deleted".to_owned());
    };
    match (case.csr.state, step(case, message)) {
        _ if case.csr.meta.uid != planned.target.uid => {
            Revision::Dropped("it was replaced: look at the new one, and run again".to_owned())
        }
        (State::Denied, _) => Revision::Reached("denied".to_owned()),
        (State::Pending, Some(step)) => Revision::Retry(step),
        (state, _) => Revision::Dropped(format!("it is now {}", state.name())),
    }
}

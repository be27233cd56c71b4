//! `deny`: denies CSRs by name.

use std::collections::BTreeSet;

use triage_plugin::write::{
    Attempt, Conclusion, Outcome, Plan, Proposal, Recheck, Right, State, Step, Target, Undo,
};
use triage_text as text;

use super::change;
use super::outcome::{self, of_csr};
use crate::args::DenyArgs;
use crate::catalogue::CsrState;
use crate::model::{Audit, Case};

pub struct Denial {
    message: Option<String>,
    /// The named CSRs that are not pending.
    unwritten: Vec<Outcome>,
}

pub fn propose(args: &DenyArgs, audit: &Audit) -> Proposal<Denial> {
    let (mut cases, mut unwritten) = (Vec::new(), Vec::new());
    for name in BTreeSet::from_iter(&args.names) {
        let Some(case) = audit.find(name) else {
            unwritten.push(of_csr(name, State::NotDone, "this CSR does not exist"));
            continue;
        };
        match case.csr.state {
            CsrState::Pending if case.csr.is_anonymous => {
                let why = "an Insights archive does not keep the whole CSR";
                unwritten.push(of_csr(name, State::NotDone, why));
            }
            CsrState::Pending => cases.push(case),
            CsrState::Denied => unwritten.push(of_csr(name, State::Done, "it was already denied")),
            state => {
                let why = format!("it is {}, so it can no longer be denied", state.name());
                unwritten.push(of_csr(name, State::NotDone, why));
            }
        }
    }
    let plan = (!cases.is_empty()).then(|| plan(&cases, audit, args.message.as_deref()));
    let signers = BTreeSet::from_iter(cases.iter().map(|case| case.csr.signer.as_str()));
    let intent = Denial { message: args.message.clone(), unwritten };
    Proposal {
        rights: signers.into_iter().map(Right::to_approve).collect(),
        ..Proposal::new(intent, plan)
    }
}

fn plan(cases: &[&Case], audit: &Audit, message: Option<&str>) -> Plan {
    let mut cautions = Vec::new();
    if cases.iter().any(|case| case.csr.kubelet_cert().is_some()) {
        let gauge = if audit.platform.may_have_approver() {
            "OpenShift's machine approver still counts a denied CSR toward its limit. "
        } else {
            ""
        };
        cautions.push(format!(
            "The kubelet will create a new CSR within seconds. {gauge}To clean up old CSRs, use \
             prune."
        ));
    }
    let steps: Vec<Step> = cases.iter().filter_map(|case| change::denial(case, message)).collect();
    Plan {
        title: format!("Deny {}", text::count(steps.len(), "CSR")),
        steps,
        cautions,
        undo: Undo::Impossible(
            "a denial is final. The requester must create a new CSR.".to_owned(),
        ),
    }
}

impl Denial {
    pub fn recheck(&self, planned: &Target, audit: &Audit) -> Recheck {
        let Some(case) = audit.find(&planned.name) else {
            return Recheck::Drop("it was deleted".to_owned());
        };
        if case.csr.meta.uid != planned.uid {
            return Recheck::Drop(
                "it was replaced by a new CSR. Check that one, and run this again".to_owned(),
            );
        }
        match (case.csr.state, change::denial(case, self.message.as_deref())) {
            (CsrState::Denied, _) => Recheck::Done(String::new()),
            (CsrState::Pending, Some(step)) => Recheck::Send(step),
            (state, _) => Recheck::Drop(format!("it is now {}", state.name())),
        }
    }

    pub fn conclude(self, attempts: &[Attempt]) -> Conclusion {
        let written = attempts.iter().map(|attempt| attempt.outcome("denied"));
        let outcomes: Vec<Outcome> = written.chain(self.unwritten).collect();
        let (denied, all) = (outcome::count_done(&outcomes), text::count(outcomes.len(), "CSR"));
        let failure = outcome::failure(&outcomes, "denied");
        Conclusion { outcomes, failure, ..Conclusion::new(format!("{denied} of {all} denied.")) }
    }
}

//! `approve`: the plan, and the rights that it needs.

mod approval;
pub mod held;

use std::collections::BTreeSet;

pub use approval::Approval;
use triage_client::kind;
use triage_plugin::write::{Plan, Proposal, Right, Undo};
use triage_text as text;

use super::outcome::evidence_gaps;
use super::{change, contest};
use crate::args::{Allow, ApproveArgs};
use crate::catalogue::KubeletCert;
use crate::checks::advice::Suggestions;
use crate::model::approve::{Hold, Policy, Selection};
use crate::model::approver::Rule;
use crate::model::{Audit, Case};

pub fn propose(args: &ApproveArgs, audit: &Audit, suggest: &Suggestions) -> Proposal<Approval> {
    let policy = Policy::new(args);
    let selection = Selection::of(audit, &policy);
    let planned = selection.taken.iter().chain(&selection.contested);
    let mut certs: BTreeSet<_> = planned.filter_map(|case| case.csr.kubelet_cert()).collect();
    // With nothing to approve, check the rights of the run that the next steps suggest.
    if selection.taken.is_empty() {
        for (case, hold) in &selection.held {
            if matches!(hold, Hold::NeedsAllow(_) | Hold::Contested) {
                certs.extend(case.csr.kubelet_cert());
            }
        }
    }
    let plan = (!selection.is_idle()).then(|| plan(&selection, &policy, audit));
    let approval = Approval::new(args, policy, &selection, audit, suggest);
    with_rights(Proposal::new(approval, plan), certs, audit)
}

/// Adds what it takes to approve these certificates.
pub fn with_rights<I>(
    mut proposal: Proposal<I>,
    certs: BTreeSet<KubeletCert>,
    audit: &Audit,
) -> Proposal<I> {
    if !certs.is_empty() {
        proposal.rights.push(Right::new("update", &kind::CSR, "approval"));
        proposal.rights.extend(certs.iter().map(|cert| Right::to_approve(cert.signer())));
        // Without the Nodes, an impostor looks like a new host.
        let unknown = audit.evidence.nodes.unknown();
        proposal.obstacles.extend(unknown.map(|why| format!("the Nodes cannot be listed ({why})")));
    }
    proposal
}

pub fn plan(selection: &Selection, policy: &Policy, audit: &Audit) -> Plan {
    let approvals = text::count(selection.taken.len(), "CSR");
    let contests = BTreeSet::from_iter(selection.contested.iter().map(|case| case.contest)).len();
    Plan {
        title: match (contests, selection.taken.len()) {
            (0, _) => format!("Approve {approvals}"),
            (_, 0) => format!("Resolve {}", text::count(contests, "contest")),
            _ => format!("Approve {approvals}, and resolve {}", text::count(contests, "contest")),
        },
        steps: selection.taken.iter().filter_map(|case| change::approval(case)).collect(),
        cautions: cautions(selection, policy, audit),
        undo: Undo::Impossible(
            "an approval is final, and Kubernetes cannot revoke a certificate.".to_owned(),
        ),
    }
}

fn cautions(selection: &Selection, policy: &Policy, audit: &Audit) -> Vec<String> {
    let levels = [Allow::Proven, Allow::Plausible, Allow::Unproven].into_iter();
    let levels = levels.filter(|allow| *allow <= policy.allow);
    let mut cautions: Vec<String> = levels.map(|allow| risk(allow).to_owned()).collect();
    for doubt in [Doubt::Contested, Doubt::OldMachine, Doubt::Abandoned] {
        let doubted = selection.taken.iter().filter(|case| doubt.applies_to(case));
        let names: Vec<&str> = doubted.map(|case| case.csr.name()).collect();
        if !names.is_empty() {
            cautions.push(format!("{}: {}", text::some_of(&names, 5), doubt.words()));
        }
    }
    if !selection.contested.is_empty() {
        cautions.push(contest::caution(&selection.contested));
    }
    if audit.controller.is_failing() {
        cautions.push(
            "kube-controller-manager is not signing. No certificate is issued until it does."
                .to_owned(),
        );
    }
    cautions.extend(evidence_gaps(audit.evidence));
    cautions.extend(held::left_pending(selection));
    cautions
}

fn risk(allow: Allow) -> &'static str {
    match allow {
        Allow::Proven => {
            "A proven CSR matches a Machine or the inventory. That proves the node name, but not \
             which host sent the CSR."
        }
        Allow::Plausible => {
            "Plausible CSRs cannot be verified. Approve them only if you started these hosts, \
             and their addresses are right."
        }
        Allow::Unproven => {
            "No evidence supports an unproven CSR. Anyone with the bootstrap credential or a \
             node's credential could have created it."
        }
    }
}

/// What the user should consider about a CSR in the plan.
#[derive(Clone, Copy)]
enum Doubt {
    Contested,
    OldMachine,
    Abandoned,
}

impl Doubt {
    fn applies_to(self, case: &Case) -> bool {
        match self {
            Self::Contested => case.contest.is_some(),
            Self::OldMachine => {
                case.ruling.as_ref().is_some_and(|ruling| ruling.rule == Rule::WindowClosed)
            }
            Self::Abandoned => case.is_abandoned,
        }
    }

    fn words(self) -> &'static str {
        match self {
            Self::Contested => {
                "another key claims the same node name. Continue only if you know that the real \
                 host created this CSR."
            }
            Self::OldMachine => {
                "its Machine was over 2 hours old, so the machine approver refuses it. Continue \
                 only if the host is starting now."
            }
            Self::Abandoned => {
                "over 15 minutes old, so the kubelet probably no longer waits for it."
            }
        }
    }
}

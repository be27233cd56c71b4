//! `approve`: the plan, and the rights that it needs.

mod approval;

use std::collections::{BTreeMap, BTreeSet};

pub use approval::Approval;
use triage_client::kind;
use triage_health::Next;
use triage_plugin::write::{Outcome, Plan, Proposal, Right, State, Undo};
use triage_text as text;

use super::outcome::{self, of_csr};
use super::{Intent, change, contest, evidence_gaps};
use crate::args::{Allow, ApproveArgs};
use crate::catalogue::{CsrState, KubeletCert, Verdict};
use crate::checks::advice::Suggestions;
use crate::model::approve::{Hold, Policy, Selection};
use crate::model::approver::Rule;
use crate::model::fix::Fix;
use crate::model::{Audit, Case};

pub fn propose(args: &ApproveArgs, audit: &Audit, suggest: &Suggestions) -> Proposal<Intent> {
    let policy = Policy::new(args);
    let selection = Selection::of(audit, &policy);
    // With nothing to approve, check the rights of the run that the next steps suggest.
    let within_reach = (selection.held.iter().filter(|_| selection.taken.is_empty()))
        .filter(|(_, hold)| matches!(hold, Hold::NeedsAllow(_) | Hold::Contested))
        .map(|(case, _)| case);
    let certs = (selection.taken.iter().chain(&selection.contested).chain(within_reach))
        .filter_map(|it| it.csr.kubelet_cert());
    let plan = (!selection.taken.is_empty() || !selection.contested.is_empty())
        .then(|| plan(&selection, &policy, audit));
    let intent = Intent::Approve(Approval::new(args, policy, &selection, audit, suggest));
    with_rights(Proposal::new(intent, plan), certs.collect(), audit)
}

/// Adds what it takes to approve these certificates.
pub fn with_rights(
    mut proposal: Proposal<Intent>,
    certs: BTreeSet<KubeletCert>,
    audit: &Audit,
) -> Proposal<Intent> {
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
    let levels = [Allow::Proven, Allow::Plausible, Allow::Unproven].into_iter();
    let levels = levels.filter(|allow| *allow <= policy.allow);
    let mut cautions: Vec<String> = levels.map(|allow| risk(allow).to_owned()).collect();
    let mut doubted: BTreeMap<Doubt, Vec<&str>> = BTreeMap::new();
    for case in &selection.taken {
        Doubt::of(case).for_each(|doubt| doubted.entry(doubt).or_default().push(case.csr.name()));
    }
    let caution = |(doubt, names): (Doubt, Vec<_>)| {
        format!("{}: {}", text::some_of(&names, 5), doubt.words())
    };
    cautions.extend(doubted.into_iter().map(caution));
    if !selection.contested.is_empty() {
        cautions.push(contest::caution(&selection.contested));
    }
    cautions.extend(audit.controller.is_failing().then(|| {
        "kube-controller-manager is not signing. No certificate is issued until it does.".to_owned()
    }));
    cautions.extend(evidence_gaps(audit.evidence));
    cautions.extend(left_pending(selection));
    let approvals = text::count(selection.taken.len(), "CSR");
    let contests = BTreeSet::from_iter(selection.contested.iter().map(|case| case.contest)).len();
    Plan {
        title: match (contests, selection.taken.len()) {
            (0, _) => format!("Approve {approvals}"),
            (_, 0) => format!("Resolve {}", text::count(contests, "contest")),
            _ => format!("Approve {approvals}, and resolve {}", text::count(contests, "contest")),
        },
        steps: selection.taken.iter().filter_map(|it| change::approval(it)).collect(),
        cautions,
        undo: Undo::Impossible(
            "an approval is final, and Kubernetes cannot revoke a certificate.".to_owned(),
        ),
    }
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
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    Contested,
    OldMachine,
    Abandoned,
}

impl Doubt {
    fn of(case: &Case) -> impl Iterator<Item = Self> {
        let is_late = case.ruling.as_ref().is_some_and(|ruling| ruling.rule == Rule::WindowClosed);
        let all = [
            (Self::Contested, case.contest.is_some()),
            (Self::OldMachine, is_late),
            (Self::Abandoned, case.is_abandoned),
        ];
        all.into_iter().filter_map(|(doubt, applies)| applies.then_some(doubt))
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

/// `Left pending: 2 suspicious, 40 superseded.`
fn left_pending(selection: &Selection) -> Option<String> {
    let mut counts: BTreeMap<Hold, usize> = BTreeMap::new();
    selection.held.iter().for_each(|(_, hold)| *counts.entry(*hold).or_default() += 1);
    let part = |(hold, count)| match hold {
        Hold::Never(Verdict::Other) => format!("{count} not from a kubelet"),
        Hold::Never(verdict) | Hold::NeedsAllow(verdict) => format!("{count} {}", verdict.name()),
        Hold::Superseded => format!("{count} superseded"),
        Hold::Hidden => format!("{count} with hidden names"),
        Hold::Contested => format!("{count} contested"),
    };
    let parts: Vec<String> = counts.into_iter().map(part).collect();
    (!parts.is_empty()).then(|| format!("Left pending: {}.", parts.join(", ")))
}

/// The outcomes of the named CSRs that get no write.
pub fn named_outcomes(selection: &Selection, policy: &Policy, audit: &Audit) -> Vec<Outcome> {
    let unselected = |name: &String| {
        let Some(case) = audit.find(name) else {
            return Some(of_csr(name, State::NotDone, "this CSR does not exist"));
        };
        if !policy.covers(case) {
            return Some(of_csr(name, State::NotDone, "its node was not given with --node"));
        }
        match case.csr.state {
            CsrState::Pending => None,
            state if state.is_granted() => {
                Some(of_csr(name, State::Done, format!("it was already {}", state.name())))
            }
            state => Some(of_csr(name, State::NotDone, format!("it is {}", state.name()))),
        }
    };
    let held = selection.held.iter().filter(|_| !policy.names.is_empty()).map(held_outcome);
    policy.names.iter().filter_map(unselected).chain(held).collect()
}

fn held_outcome(&(case, hold): &(&Case, Hold)) -> Outcome {
    of_csr(case.csr.name(), State::NotDone, outcome::held(hold, case))
}

/// How to approve what was left pending.
pub fn next_steps(
    selection: &Selection,
    policy: &Policy,
    audit: &Audit,
    suggest: &Suggestions,
) -> Vec<Next> {
    let mut next = Vec::new();
    if selection.taken.is_empty() && !selection.held.is_empty() {
        // No plan is shown, so no caution says this.
        next.extend(evidence_gaps(audit.evidence).into_iter().map(Next::advice));
    }
    let nodes = policy.nodes.iter().map(|node| format!("--node={node}"));
    let scope: Vec<String> =
        nodes.chain(policy.names.iter().map(|it| format!("csr/{it}"))).collect();
    let scope = Vec::from_iter(scope.iter().map(String::as_str));
    let fix = |(case, hold): &(&Case, Hold)| match hold {
        Hold::NeedsAllow(Verdict::Plausible) => {
            Some(Fix::Approve { allow: Allow::Plausible, resolves_contest: false })
        }
        Hold::NeedsAllow(_) => {
            Some(Fix::Approve { allow: Allow::Unproven, resolves_contest: false })
        }
        Hold::Contested => Fix::of(case),
        Hold::Hidden => Some(Fix::AskCluster),
        Hold::Never(_) | Hold::Superseded => None,
    };
    for fix in BTreeSet::from_iter(selection.held.iter().filter_map(fix)) {
        let lead = match fix {
            Fix::Approve { allow: Allow::Unproven, .. } => Some(
                "If the unproven CSRs come from your hosts, approve them with --allow=unproven. Or \
                 list the hosts' names and addresses in a file:",
            ),
            Fix::ChooseByName => Some(
                "Another key was already approved for a node. Only if you know that its kubelet \
                 restarted since, approve the new CSR by name:",
            ),
            _ => None,
        };
        next.extend(lead.filter(|_| suggest.can_approve()).map(Next::advice));
        // --resolve-contests takes no names.
        let resolves = matches!(fix, Fix::Approve { resolves_contest: true, .. });
        next.push(suggest.fix(
            fix,
            if resolves { &scope[..policy.nodes.len()] } else { &scope },
            false,
        ));
    }
    if selection.held.iter().any(|(_, hold)| *hold == Hold::Never(Verdict::Other)) {
        next.push(Next::advice(
            "To approve a CSR that is not from a kubelet, use `kubectl certificate approve`.",
        ));
    }
    next.dedup();
    next
}

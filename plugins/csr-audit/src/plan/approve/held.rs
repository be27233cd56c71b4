//! The CSRs that `approve` leaves pending, and how to approve them.

use std::collections::{BTreeMap, BTreeSet};

use triage_health::Next;
use triage_plugin::write::{Outcome, State};

use crate::args::Allow;
use crate::catalogue::{CsrState, Verdict};
use crate::checks::advice::Suggestions;
use crate::model::approve::{Hold, Policy, Selection};
use crate::model::fix::Fix;
use crate::model::{Audit, Case};
use crate::plan::outcome::{self, evidence_gaps, of_csr};

/// `Left pending: 2 suspicious, 40 superseded.`
pub fn left_pending(selection: &Selection) -> Option<String> {
    let mut counts: BTreeMap<Hold, usize> = BTreeMap::new();
    for (_, hold) in &selection.held {
        *counts.entry(*hold).or_default() += 1;
    }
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
    if policy.names.is_empty() {
        return Vec::new();
    }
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
    let held = selection.held.iter().map(held_outcome);
    policy.names.iter().filter_map(unselected).chain(held).collect()
}

pub fn held_outcome(&(case, hold): &(&Case, Hold)) -> Outcome {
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
        nodes.chain(policy.names.iter().map(|name| format!("csr/{name}"))).collect();
    let scope = Vec::from_iter(scope.iter().map(String::as_str));
    let fix = |(case, hold): &(&Case, Hold)| match hold {
        Hold::NeedsAllow(Verdict::Plausible) => Some(Fix::approve(Allow::Plausible)),
        Hold::NeedsAllow(_) => Some(Fix::approve(Allow::Unproven)),
        Hold::Contested => Fix::of(case),
        Hold::Hidden => Some(Fix::AskCluster),
        Hold::Never(_) | Hold::Superseded => None,
    };
    for fix in BTreeSet::from_iter(selection.held.iter().filter_map(fix)) {
        if suggest.can_approve() {
            next.extend(lead_in(fix).map(Next::advice));
        }
        // --resolve-contests takes no names.
        let resolves = matches!(fix, Fix::Approve { resolves_contest: true, .. });
        let scope = if resolves { &scope[..policy.nodes.len()] } else { &scope };
        next.push(suggest.fix(fix, scope, false));
    }
    if selection.holds_any(|hold| hold == Hold::Never(Verdict::Other)) {
        next.push(Next::advice(
            "To approve a CSR that is not from a kubelet, use `kubectl certificate approve`.",
        ));
    }
    next.dedup();
    next
}

fn lead_in(fix: Fix) -> Option<&'static str> {
    match fix {
        Fix::Approve { allow: Allow::Unproven, .. } => Some(
            "If the unproven CSRs come from your hosts, approve them with --allow=unproven. Or \
                 list the hosts' names and addresses in a file:",
        ),
        Fix::ChooseByName => Some(
            "Another key was already approved for a node. Only if you know that its kubelet \
                 restarted since, approve the new CSR by name:",
        ),
        _ => None,
    }
}

//! Which requests `approve` takes, and why it leaves the others.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use triage::text;
use triage::write::{Plan, Step, Undo};

use super::{Revision, Suggestions, blind_spots, decision, describe};
use crate::args::Level;
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;
use crate::evidence::pkcs10::Signature;
use crate::judge::approver::Rule;
use crate::judge::{Audit, Case, Verdict};

/// What the user asked to have approved.
#[derive(Debug, Clone)]
pub struct Policy {
    pub allow: Level,
    pub names: BTreeSet<String>,
    pub nodes: Vec<String>,
}

/// Why a pending request is left.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hold {
    /// No flag approves this verdict.
    Never(Verdict),
    Superseded,
    Contested,
    /// Only a wider `--allow` approves this verdict.
    Below(Verdict),
}

impl Hold {
    pub fn explain(self, case: &Case) -> String {
        let why = case.judgement.why();
        match self {
            Self::Never(Verdict::Other) => why,
            Self::Never(verdict) => format!("{}: {why}", verdict.name()),
            Self::Superseded => {
                format!("superseded by {}", case.superseded_by.map_or("", Csr::name))
            }
            Self::Contested => format!("contested: another key also asks to be {}", case.node()),
            Self::Below(verdict) => format!("only {}: {why}", verdict.name()),
        }
    }
}

impl Policy {
    pub fn covers(&self, case: &Case) -> bool {
        case.is_of(&self.nodes) && (self.names.is_empty() || self.names.contains(case.csr.name()))
    }

    /// Why a pending request may not be approved at this level, if it may not.
    pub fn hold(&self, case: &Case, audit: &Audit, level: Level) -> Option<Hold> {
        // A list of every name, as a script gives it, settles nothing.
        let is_chosen = |contest: usize| {
            let mut named = audit.contests[contest]
                .iter()
                .filter(|csr| csr.is_pending() && self.names.contains(csr.name()));
            self.names.contains(case.csr.name()) && named.nth(1).is_none()
        };
        match case.verdict() {
            _ if case.superseded_by.is_some() => Some(Hold::Superseded),
            verdict if !verdict.is_approvable() => Some(Hold::Never(verdict)),
            _ if case.contest.is_some_and(|contest| !is_chosen(contest)) => Some(Hold::Contested),
            verdict if !level.admits(verdict) => Some(Hold::Below(verdict)),
            _ => None,
        }
    }
}

/// The pending requests that a policy covers, sorted into those to approve and those to leave.
pub struct Selection<'c, 'a> {
    pub taken: Vec<(&'c Case<'a>, Step)>,
    pub held: Vec<(&'c Case<'a>, Hold)>,
}

impl<'c, 'a> Selection<'c, 'a> {
    pub fn new(audit: &'c Audit<'a>, policy: &Policy) -> Self {
        let is_meant = |case: &&Case| case.csr.round().is_some() || !policy.names.is_empty();
        let covered = audit
            .cases
            .iter()
            .filter(|case| case.csr.is_pending() && policy.covers(case))
            .filter(is_meant);
        let (mut passing, mut held) = (Vec::new(), Vec::new());
        for case in covered {
            match policy.hold(case, audit, policy.allow) {
                Some(hold) => held.push((case, hold)),
                None => passing.push(case),
            }
        }
        let mut taken = Vec::new();
        for (case, step) in
            passing.into_par_iter().map(|case| (case, step(case))).collect::<Vec<_>>()
        {
            match step {
                Some(step) => taken.push((case, step)),
                None => held.push((case, Hold::Never(Verdict::Invalid))),
            }
        }
        taken.sort_by_key(|(case, _)| (case.node(), case.csr.round()));
        Self { taken, held }
    }

    pub fn plan(&self, evidence: &Evidence, policy: &Policy) -> Plan {
        let nodes_where = |test: fn(&Case) -> bool| {
            let nodes: BTreeSet<&str> = self
                .taken
                .iter()
                .filter(|(case, _)| test(case))
                .map(|(case, _)| case.node())
                .collect();
            (!nodes.is_empty()).then(|| text::some_of(&Vec::from_iter(nodes), 5))
        };
        let mut cautions = vec![
            "Proven trusts the Machines and any inventory. They vouch for a name, not for the host that asks.".to_owned(),
        ];
        cautions.extend((policy.allow >= Level::Plausible).then(|| {
            "Plausible trusts the addresses that a kubelet writes into its own Node, and that whoever bootstraps \
             as a silent node is that node."
                .to_owned()
        }));
        cautions.extend((policy.allow >= Level::Unproven).then(|| {
            "Unproven trusts whoever holds the bootstrap credential, or a node's, with any name that nothing else \
             claims."
                .to_owned()
        }));
        cautions.extend(nodes_where(|case| case.contest.is_some()).map(|nodes| {
            format!("Another key also asks to be {nodes}. Go on only if you know that the named request is the host's.")
        }));
        let is_late = |case: &Case| {
            case.ruling.as_ref().is_some_and(|ruling| ruling.rule == Rule::WindowClosed)
        };
        cautions.extend(nodes_where(is_late).map(|nodes| {
            format!("The Machine of {nodes} is over 2 hours old, so the approver would not accept it. Be sure that its host is only now starting.")
        }));
        cautions.extend(nodes_where(|case| case.is_abandoned).map(|nodes| {
            format!("The request of {nodes} is over 15 minutes old, so a kubelet has probably dropped its key.")
        }));
        cautions.extend(blind_spots(evidence));
        cautions.extend(self.left().map(|left| format!("Left pending: {left}.")));
        Plan {
            title: format!("Approve {}", text::count(self.taken.len(), "request")),
            steps: self.taken.iter().map(|(_, step)| step.clone()).collect(),
            cautions,
            undo: Undo::Impossible(
                "an approval is final, and Kubernetes cannot revoke a certificate.".to_owned(),
            ),
        }
    }

    /// `2 suspicious, 1 plausible, 40 superseded`.
    pub fn left(&self) -> Option<String> {
        let mut counts: BTreeMap<Hold, usize> = BTreeMap::new();
        self.held.iter().for_each(|(_, hold)| *counts.entry(*hold).or_default() += 1);
        let part = |(hold, count)| match hold {
            Hold::Never(Verdict::Other) => format!("{count} not from a kubelet"),
            Hold::Never(verdict) | Hold::Below(verdict) => format!("{count} {}", verdict.name()),
            Hold::Superseded => format!("{count} superseded"),
            Hold::Contested => format!("{count} contested"),
        };
        (!counts.is_empty()).then(|| counts.into_iter().map(part).collect::<Vec<_>>().join(", "))
    }

    /// Which flag or inventory would approve what was left.
    pub fn hints(&self, policy: &Policy, suggest: &Suggestions) -> Vec<String> {
        let narrowing = policy.nodes.iter().map(|node| format!("--node={node}"));
        let narrowing: Vec<String> =
            narrowing.chain(policy.names.iter().map(|name| format!("csr/{name}"))).collect();
        let again = |flag| {
            suggest
                .plugin(["approve", flag].into_iter().chain(narrowing.iter().map(String::as_str)))
        };
        let hint = |hold| {
            match hold {
            Hold::Below(Verdict::Plausible) => Some(format!(
                "To trust the plausible ones, run `{}`.",
                again("--allow=plausible")
            )),
            Hold::Below(_) => Some(format!(
                "If the unproven ones are yours, list their names and addresses in a file and run `{}`, or accept \
                 them with --allow=unproven.",
                again("--expect=FILE")
            )),
            Hold::Contested => Some("Of contested requests, find out which is the host's, and approve that one by name.".to_owned()),
            Hold::Never(Verdict::Other) => Some("Only `kubectl certificate approve` approves what is not a kubelet's.".to_owned()),
            Hold::Never(_) | Hold::Superseded => None,
        }
        };
        let holds: BTreeSet<Hold> = self.held.iter().map(|(_, hold)| *hold).collect();
        holds.into_iter().filter_map(hint).collect()
    }
}

/// The approval, unless the request's signature is wrong.
pub fn step(case: &Case) -> Option<Step> {
    let csr = case.csr;
    if csr.request.as_ref().ok()?.verify() == Signature::Wrong {
        return None;
    }
    let grounds = format!("{}: {}", case.verdict().name(), case.judgement.why());
    let message = format!("Approved with csr-audit as {grounds}");
    decision(csr, "Approved", "CSRAuditApprove", &message, format!("{}, {grounds}", describe(csr)))
}

/// Judges what now bears a planned request's name. It is approved only if the plan said the same of it.
pub fn revise(planned: &Case, audit: &Audit, policy: &Policy) -> Revision {
    let Some(case) = audit.find(planned.csr.name()) else {
        return Revision::Dropped("it was deleted".to_owned());
    };
    let (then, now) = (planned.csr, case.csr);
    let is_same = then.meta.uid == now.meta.uid;
    let dropped = |why: &str| {
        Revision::Dropped(if is_same { why.to_owned() } else { format!("it was replaced; {why}") })
    };
    if is_same && now.condition("Approved").is_some() {
        return Revision::Reached("approved".to_owned());
    } else if !now.is_pending() {
        return dropped(&format!("it is now {}", now.state.name()));
    } else if let Some(hold) = policy.hold(case, audit, policy.allow) {
        return dropped(&format!("it is now {}", hold.explain(case)));
    }
    let hosts =
        |csr: &Csr| csr.request.iter().flat_map(|request| request.hosts()).collect::<BTreeSet<_>>();
    let asks_the_same = (&then.signer, &then.requester, then.common_name(), hosts(then))
        == (&now.signer, &now.requester, now.common_name(), hosts(now));
    // Where the user's judgement stood in for evidence, it was of that key.
    let needs_same_key = case.verdict() != Verdict::Proven || case.contest.is_some();
    let is_covered = asks_the_same
        && case.verdict() <= planned.verdict()
        && (planned.contest.is_some() || case.contest.is_none())
        && (!needs_same_key || then.public_key() == now.public_key());
    match step(case).filter(|_| is_covered) {
        Some(step) => Revision::Retry(step),
        None => dropped("it is not what the plan showed: run again to judge it"),
    }
}

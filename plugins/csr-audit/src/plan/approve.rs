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

const UNPROVEN_HINT: &str = "If the unproven ones are yours, accept them with --allow=unproven, or \
    list their names and addresses in a file:";
const CONTESTED_HINT: &str =
    "Of contested requests, find out which is the host's, and approve that one by name.";
const OTHER_HINT: &str = "What is not a kubelet's is approved with `kubectl certificate approve`.";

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
        let levels = [Level::Proven, Level::Plausible, Level::Unproven].into_iter();
        let levels = levels.filter(|level| *level <= policy.allow);
        let mut cautions: Vec<String> = levels.map(|level| trusts(level).to_owned()).collect();
        let mut doubted: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for (case, _) in &self.taken {
            doubts(case).for_each(|doubt| doubted.entry(doubt).or_default().push(case.csr.name()));
        }
        let caution =
            |(doubt, names): (_, Vec<_>)| format!("{}: {doubt}", text::some_of(&names, 5));
        cautions.extend(doubted.into_iter().map(caution));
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
        let hint = |hold| match hold {
            Hold::Below(Verdict::Plausible) => vec![again("--allow=plausible")],
            Hold::Below(_) => vec![UNPROVEN_HINT.to_owned(), again("--expect=FILE")],
            Hold::Contested => vec![CONTESTED_HINT.to_owned()],
            Hold::Never(Verdict::Other) => vec![OTHER_HINT.to_owned()],
            Hold::Never(_) | Hold::Superseded => Vec::new(),
        };
        let holds: BTreeSet<Hold> = self.held.iter().map(|(_, hold)| *hold).collect();
        holds.into_iter().flat_map(hint).collect()
    }
}

fn trusts(level: Level) -> &'static str {
    match level {
        Level::Proven => {
            "Proven trusts the Machines and any inventory. They vouch for a name, not for the host \
             that asks."
        }
        Level::Plausible => {
            "Plausible trusts the addresses that a kubelet writes into its own Node, and that \
             whoever bootstraps as a silent node is that node."
        }
        Level::Unproven => {
            "Unproven trusts whoever holds the bootstrap credential, or a node's, with any name \
             that nothing else claims."
        }
    }
}

/// What the user should weigh about a request that may be approved.
fn doubts(case: &Case) -> impl Iterator<Item = &'static str> {
    const CONTESTED: &str =
        "another key asks for the same node. Go on only if you know that this is the host's.";
    const LATE: &str = "its Machine was over 2 hours old, which the approver would not accept. \
        Be sure that the host is only now starting.";
    const ABANDONED: &str = "over 15 minutes old, so a kubelet has probably dropped its key.";
    let is_late = case.ruling.as_ref().is_some_and(|ruling| ruling.rule == Rule::WindowClosed);
    let doubts =
        [(case.contest.is_some(), CONTESTED), (is_late, LATE), (case.is_abandoned, ABANDONED)];
    doubts.into_iter().filter_map(|(applies, doubt)| applies.then_some(doubt))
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

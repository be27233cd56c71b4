//! `approve --watch`: its plan, the record of its approvals, and its result.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use triage_health::Next;
use triage_plugin::write::{Applied, Conclusion, Outcome, Proposal, Refusal, State, Step};
use triage_text as text;

use super::approve::held::{named_outcomes, next_steps};
use super::outcome::{self, count_done, of_csr};
use super::{approve, change, contest};
use crate::args::{Allow, ApproveArgs};
use crate::catalogue::{CsrState, KubeletCert};
use crate::checks::advice::Suggestions;
use crate::model::approve::{Hold, Policy, Selection};
use crate::model::watch::{Stage, Tracker, WatchHold};
use crate::model::{Audit, Case};

const WATCH_LIMIT: Duration = Duration::from_secs(30 * 60);

pub struct Watch {
    pub tracker: Tracker,
    pub limit: Duration,
    /// Each approval that was sent, by the CSR's name and uid.
    sent: BTreeMap<(String, Option<String>), Outcome>,
    /// The CSRs that the last reading left pending, by name.
    left: BTreeMap<String, Outcome>,
    /// Of the sent ones, those that someone else approved first.
    by_others: BTreeSet<String>,
    /// The nodes outside the watch that were not reporting in the last reading.
    silent: Vec<String>,
    /// The last reading had a contest that the watch does not resolve.
    has_contest: bool,
    resolve: Next,
    audit: Next,
}

/// An approval that is recorded, and about to be sent.
pub struct Sending<'c, 'a> {
    case: &'c Case<'a>,
    /// The reply to an earlier try was lost.
    may_have_landed: bool,
}

pub fn propose(
    args: &ApproveArgs,
    audit: &Audit,
    suggest: &Suggestions,
) -> Result<Proposal<Watch>, Refusal> {
    let policy = Policy::new(args);
    let mut selection = Selection::of(audit, &policy);
    let named = named_outcomes(&selection, &policy, audit);
    if let Some(Outcome { object, detail, .. }) =
        named.iter().find(|named| named.state != State::Done)
    {
        let next = next_steps(&selection, &policy, audit, suggest);
        return Err(Refusal::new(format!("{object} cannot be approved: {detail}")).suggest(next));
    }
    let tracker = Tracker::new(audit, policy, &selection.taken, &selection.contested);
    let due: BTreeSet<&str> = tracker.due(audit).iter().map(|case| case.csr.name()).collect();
    selection.taken.retain(|case| due.contains(case.csr.name()));
    let mut plan = approve::plan(&selection, &tracker.policy, audit);

    let limit = args.timeout.unwrap_or(WATCH_LIMIT);
    let nodes = Vec::from_iter(args.nodes.iter().map(|node| format!("--node={node}")));
    let allow =
        (args.allow != Allow::Proven).then(|| format!("--allow={}", args.allow.verdict().name()));
    let flags =
        nodes.iter().chain(&allow).map(String::as_str).chain(["--resolve-contests", "--watch"]);
    let watch = Watch {
        tracker,
        limit,
        sent: BTreeMap::new(),
        left: BTreeMap::new(),
        by_others: BTreeSet::new(),
        silent: Vec::new(),
        has_contest: false,
        resolve: suggest.approve(&Vec::from_iter(flags)),
        audit: suggest.audit(&[]),
    };
    plan.cautions.extend(watch.cautions());
    // The watch sends every approval itself, so that it counts them.
    let proposal = Proposal { sends_own_steps: true, ..Proposal::new(watch, Some(plan)) };
    Ok(approve::with_rights(proposal, [KubeletCert::Client, KubeletCert::Serving].into(), audit))
}

impl Watch {
    pub fn limit_text(&self) -> String {
        text::duration(self.limit.try_into().unwrap_or_default())
    }

    /// What the user agrees to, beyond the plan's steps.
    fn cautions(&self) -> Vec<String> {
        let nodes = Vec::from_iter(self.tracker.confirmed.iter().map(String::as_str)).join(", ");
        let whose = if self.tracker.is_narrowed() { &nodes } else { "any node" };
        let mut cautions = vec![format!(
            "For up to {}, this also approves new proven CSRs of {whose}. Each node gets at most \
             one client and one serving certificate.",
            self.limit_text()
        )];
        let allow = self.tracker.policy.allow;
        let flag = format!("--allow={}", allow.verdict().name());
        if allow != Allow::Proven {
            cautions.push(if nodes.is_empty() {
                format!("{flag} applies to no node. Name the nodes with --node or --expect.")
            } else {
                format!("{flag} applies only to {nodes}.")
            });
        }
        cautions
    }

    /// Takes in a new reading. Gives a line for each CSR that is left, and each node that is done.
    pub fn observe(&mut self, audit: &Audit) -> Vec<String> {
        self.tracker.observe(audit);
        self.follow_sent(audit);
        self.note_left(audit);
        self.silent = self.tracker.silent_others(audit);
        let left = self
            .left
            .values()
            .map(|left| format!("{}: left pending: {}", left.object, left.detail));
        let done = self.tracker.stages().filter(|(_, stage)| **stage == Stage::Done);
        left.chain(done.map(|(node, _)| format!("node/{node}: done"))).collect()
    }

    fn follow_sent(&mut self, audit: &Audit) {
        for ((name, uid), outcome) in &mut self.sent {
            let Some(case) = audit.find(name).filter(|case| case.csr.meta.uid == *uid) else {
                continue;
            };
            let is_own = change::is_own_approval(case.csr, outcome.state != State::NotDone);
            if case.csr.condition("Approved").is_some() && !is_own {
                self.by_others.insert(outcome.object.clone());
            }
            let (state, detail) = match case.csr.state {
                state if state.is_granted() && self.by_others.contains(&outcome.object) => {
                    (State::Done, change::BY_ANOTHER)
                }
                CsrState::Pending => continue,
                CsrState::Issued => (State::Done, "approved, and the certificate is issued"),
                CsrState::Approved => (State::Done, "approved, and not signed yet"),
                CsrState::Failed => (State::NotDone, "approved, but the signer refused"),
                CsrState::Denied => (State::NotDone, "someone denied it"),
            };
            *outcome = of_csr(name, state, detail);
        }
    }

    fn note_left(&mut self, audit: &Audit) {
        self.left.clear();
        self.has_contest = false;
        let tracker = &self.tracker;
        for case in
            audit.pending().filter(|case| case.superseded_by.is_none() && tracker.covers(case))
        {
            let Some(hold) = tracker.hold(case, audit) else { continue };
            let name = case.csr.name();
            self.left.insert(name.to_owned(), of_csr(name, State::NotDone, held(hold, case)));
            self.has_contest |= hold == WatchHold::Policy(Hold::Contested)
                && !case.has_granted_rival
                && tracker.resolution.ending(case.node()).is_none();
        }
    }

    /// The approvals to send now. They are recorded first, because a reply may be lost.
    pub fn start_approvals<'c, 'a>(
        &mut self,
        audit: &'c Audit<'a>,
    ) -> (Vec<Sending<'c, 'a>>, Vec<Step>) {
        let due = self.tracker.due(audit);
        let start = |case: &'c Case<'a>| {
            let step = change::approval(case)?;
            self.tracker.record_approval(case, audit);
            let earlier = self.record(case, State::Unknown, "no reply came");
            let may_have_landed = earlier.is_some_and(|earlier| earlier.state == State::Unknown);
            Some((Sending { case, may_have_landed }, step))
        };
        due.into_iter().filter_map(start).unzip()
    }

    /// Takes the server's reply, and gives a line about it.
    pub fn end_approval(&mut self, sending: &Sending, step: &Step, applied: Applied) -> String {
        let (state, detail) = match applied {
            Applied::Done => (State::Done, format!("approved: {}", step.summary)),
            Applied::Unknown(why) => (State::Unknown, why),
            _ if sending.may_have_landed => {
                (State::Unknown, "an earlier try may have succeeded".to_owned())
            }
            Applied::Conflict | Applied::Gone => {
                (State::NotDone, "it changed, and will be checked again".to_owned())
            }
            Applied::Refused(why) => (State::NotDone, why),
        };
        if state == State::NotDone {
            self.tracker.forget_approval(sending.case);
        }
        self.record(sending.case, state, &detail);
        format!("{}: {detail}", step.target)
    }

    /// Gives the outcome that it replaces.
    fn record(&mut self, case: &Case, state: State, detail: &str) -> Option<Outcome> {
        let meta = &case.csr.meta;
        self.sent.insert((meta.name.clone(), meta.uid.clone()), of_csr(&meta.name, state, detail))
    }

    /// `cut_short` says when the watch ended, if that was before its nodes were done. `outage` is
    /// why the last reading failed. `format` is the `-o` format.
    pub fn conclude(
        self,
        cut_short: Option<String>,
        outage: Option<String>,
        format: &str,
    ) -> Conclusion {
        let mut outcomes = Vec::from_iter(
            self.tracker.stages().map(|(node, stage)| self.node_outcome(node, stage)),
        );
        let (done, nodes) = (count_done(&outcomes), outcomes.len());
        let failure = self.failure(cut_short, outage, done, nodes);
        let (sent, left) =
            (Vec::from_iter(self.sent.into_values()), Vec::from_iter(self.left.into_values()));
        let own = sent
            .iter()
            .filter(|sent| sent.state == State::Done && !self.by_others.contains(&sent.object));
        let mut summary = format!(
            "{done} of {} done. Approved {}, and left {} pending.",
            text::count(nodes, "node"),
            text::count(own.count(), "CSR"),
            left.len(),
        );
        let mut next = Vec::from_iter(self.has_contest.then_some(self.resolve));
        if !self.silent.is_empty() {
            summary += &format!(" Still not reporting: {}.", text::some_of(&self.silent, 10));
            next.push(self.audit);
        }
        let silent = self.silent.iter().map(|node| {
            let why = "it is not reporting, and created no CSR that this watch could approve";
            Outcome::new(format!("node/{node}"), State::NotDone, why)
        });
        outcomes.extend(outcome::fold_left(&Vec::from_iter(silent), format));
        outcomes.extend(sent.into_iter().chain(outcome::fold_left(&left, format)));
        Conclusion { outcomes, failure, next, ..Conclusion::new(summary) }
    }

    fn failure(
        &self,
        cut_short: Option<String>,
        outage: Option<String>,
        done: usize,
        nodes: usize,
    ) -> Option<String> {
        let not_done =
            (done < nodes).then(|| format!("{} not done", text::count(nodes - done, "node")));
        if let Some(when) = cut_short {
            if let Some(why) = outage {
                return Some(format!("the cluster could not be read {when}: {why}"));
            }
            if let Some(not_done) = not_done {
                return Some(format!("{not_done} {when}"));
            }
            if nodes == 0 {
                return Some(format!("no CSR could be approved {when}"));
            }
        }
        contest::failure(&self.tracker.resolution).or(not_done)
    }

    fn node_outcome(&self, node: &str, stage: &Stage) -> Outcome {
        let detail = match stage {
            Stage::NoCsr => "it has created no CSR",
            Stage::Resolving => return contest::outcome(node, None),
            Stage::Unresolved(ending) => return contest::outcome(node, Some(ending)),
            Stage::Pending(csr) => {
                let why = self.left.get(csr).map_or("not approved yet", |left| &left.detail);
                &format!("{csr} is pending: {why}")
            }
            Stage::ApprovalSent(csr) => &format!("{csr} is not signed yet"),
            Stage::Unsigned(csr) => &format!("{csr} is approved, and not signed yet"),
            Stage::Failed(csr) => &format!("the signer refused {csr}"),
            Stage::AskedAgain(csr) => {
                &format!("it dropped its serving key, and asked with {csr}. Run this again")
            }
            Stage::JustIssued => "its serving certificate was only just issued",
            Stage::NotReporting => "it has its client certificate, but is not reporting yet",
            Stage::NoServingCsr => "it has created no serving CSR that could be approved",
            Stage::Quiet => "it is reporting, and has asked for no serving certificate",
            Stage::Done => "it has the certificates that it asked for",
        };
        let state =
            if matches!(stage, Stage::Quiet | Stage::Done) { State::Done } else { State::NotDone };
        Outcome::new(format!("node/{node}"), state, detail)
    }
}

fn held(hold: WatchHold, case: &Case) -> String {
    let why = match hold {
        WatchHold::Policy(hold) => return outcome::held(hold, case),
        WatchHold::Abandoned => "abandoned: no kubelet waits for it",
        WatchHold::AnotherApproved => "this watch already approved a CSR of this type for the node",
        WatchHold::AnotherNamed => "you named another CSR for this node",
        WatchHold::Resolving => "another key may still ask again for this node name",
        WatchHold::ContestedEarlier => {
            "another key claimed this node name earlier in this watch. Approve the real CSR by \
             name, or deny the other"
        }
        WatchHold::NotAlwaysSilent => {
            "the node was reporting during this watch, so its certificate has not expired"
        }
    };
    why.to_owned()
}

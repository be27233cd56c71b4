//! `approve` after its plan: judging again, and the result.

mod winners;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use triage_health::Next;
use triage_plugin::write::{Attempt, Conclusion, Outcome, Recheck, State, Target};
use triage_text as text;

use super::held::{held_outcome, left_pending, named_outcomes, next_steps};
use crate::args::ApproveArgs;
use crate::catalogue::{CsrState, Verdict};
use crate::checks::advice::Suggestions;
use crate::evidence::unreadable;
use crate::model::approve::{Hold, Policy, Selection, Signing, has_wrong_signature};
use crate::model::contest::Resolution;
use crate::model::{Audit, Case};
use crate::plan::change::BY_ANOTHER;
use crate::plan::{change, contest, outcome};

const SIGNER_LIMIT: Duration = Duration::from_secs(60);
const CONTEST_LIMIT: Duration = Duration::from_secs(30 * 60);

pub struct Approval {
    /// How long to wait for the signer. `None` is not at all.
    pub wait: Option<Duration>,
    pub resolution: Resolution,
    pub contest_limit: Duration,
    /// By node, the verdict that the plan showed for its contest.
    contested: HashMap<String, Verdict>,
    /// The approvals of the CSRs that won a contest.
    winners: Vec<Attempt>,
    policy: Policy,
    /// What the plan showed of each CSR, by name.
    planned: HashMap<String, Planned>,
    /// The named CSRs that get no write. They count toward the exit code.
    named: Vec<Outcome>,
    /// Of those, the ones that are approved and wait for the signer.
    unsigned: Vec<Target>,
    /// The CSRs that were not named and stay pending, except the superseded ones.
    left: Vec<Outcome>,
    left_summary: Option<String>,
    /// Why the run fails even if every write succeeds.
    failure: Option<String>,
    next: Vec<Next>,
}

struct Planned {
    verdict: Verdict,
    is_contested: bool,
    is_bootstrap: bool,
}

impl Approval {
    pub fn new(
        args: &ApproveArgs,
        policy: Policy,
        selection: &Selection,
        audit: &Audit,
        suggest: &Suggestions,
    ) -> Self {
        let mut planned = HashMap::new();
        for case in &selection.taken {
            let (is_contested, is_bootstrap) = (case.contest.is_some(), case.csr.is_bootstrap());
            let shown = Planned { verdict: case.verdict(), is_contested, is_bootstrap };
            planned.insert(case.csr.name().to_owned(), shown);
        }
        let unsigned = (policy.names.iter().filter_map(|name| audit.find(name)))
            .filter(|case| case.csr.state == CsrState::Approved && policy.covers(case));
        let is_left =
            |(_, hold): &&(&Case, Hold)| policy.names.is_empty() && *hold != Hold::Superseded;
        let left: Vec<Outcome> = selection.held.iter().filter(is_left).map(held_outcome).collect();
        let failure = certain_failure(selection, &policy, !left.is_empty(), audit);
        let mut contested = HashMap::new();
        for case in &selection.contested {
            let worst = contested.entry(case.node().to_ascii_lowercase()).or_insert(case.verdict());
            *worst = case.verdict().max(*worst);
        }
        Self {
            resolution: Resolution::new(audit, &selection.contested),
            contested,
            winners: Vec::new(),
            contest_limit: args.timeout.unwrap_or(CONTEST_LIMIT),
            wait: (!args.no_wait && !args.write.dry_run)
                .then(|| args.timeout.unwrap_or(SIGNER_LIMIT)),
            planned,
            named: named_outcomes(selection, &policy, audit),
            unsigned: unsigned.map(|case| change::target(case.csr)).collect(),
            left,
            left_summary: left_pending(selection),
            failure,
            next: next_steps(selection, &policy, audit, suggest),
            policy,
        }
    }

    /// Goes on only with the same object, and only if it looks no worse than in the plan.
    pub fn recheck(&self, attempt: &Attempt, audit: &Audit) -> Recheck {
        let target = &attempt.step.target;
        let Some(case) = audit.find(&target.name) else {
            return Recheck::Drop("it was deleted".to_owned());
        };
        let is_same = case.csr.meta.uid == target.uid;
        let drop = |why: String| {
            Recheck::Drop(if is_same { why } else { format!("it was replaced; {why}") })
        };
        if is_same && case.csr.condition("Approved").is_some() {
            let is_own = change::is_own_approval(case.csr, attempt.state == State::Unknown);
            return Recheck::Done(if is_own { "" } else { BY_ANOTHER }.to_owned());
        }
        if !case.csr.is_pending() {
            return drop(format!("it is now {}", case.csr.state.name()));
        }
        if let Some(hold) = self.policy.hold(case, audit, self.policy.allow) {
            return drop(format!("it is now {}", outcome::held(hold, case)));
        }
        let is_as_planned = self.planned.get(&target.name).is_some_and(|planned| {
            case.verdict() <= planned.verdict && (planned.is_contested || case.contest.is_none())
        });
        match change::approval(case) {
            Some(step) if is_same && is_as_planned && !has_wrong_signature(case) => {
                Recheck::Send(step)
            }
            _ => drop("it is not what the plan showed. Run this again to check it".to_owned()),
        }
    }

    /// The CSRs that should now get a certificate.
    pub fn to_be_signed(&self, attempts: &[Attempt]) -> Vec<(Target, Signing)> {
        let approved = attempts.iter().filter(|attempt| attempt.state == State::Done);
        let targets = approved.map(|attempt| &attempt.step.target).chain(&self.unsigned);
        targets.map(|target| (target.clone(), Signing::Unread)).collect()
    }

    /// `signed` is what the wait for the signer found. `format` is the `-o` format.
    pub fn conclude(
        self,
        attempts: &[Attempt],
        signed: &[(Target, Signing)],
        format: &str,
    ) -> Conclusion {
        let mut outcomes =
            Vec::from_iter(attempts.iter().map(|attempt| attempt.outcome("approved")));
        let by_others: HashSet<String> = outcomes
            .iter()
            .filter(|outcome| outcome.detail == BY_ANOTHER)
            .map(|outcome| outcome.object.clone())
            .collect();
        let approved = outcome::count_done(&outcomes) - by_others.len();
        outcomes.extend(self.named);
        if let Some(limit) = self.wait {
            add_signing(&mut outcomes, signed, &by_others, limit);
        }

        let unresolved = contest::failure(&self.resolution);
        let planned = text::count(attempts.len(), "CSR");
        let mut summary = if attempts.is_empty() && unresolved.is_some() {
            "Nothing was approved.".to_owned()
        } else if attempts.is_empty() {
            "Nothing to approve.".to_owned()
        } else if approved < attempts.len() {
            format!("Approved {approved} of {planned}.")
        } else if self.wait.is_some() {
            format!("Approved {planned}, {} issued.", outcome::count_done(&outcomes[..approved]))
        } else {
            format!("Approved {planned}.")
        };
        if !by_others.is_empty() {
            summary += &format!(" Someone else approved {}.", by_others.len());
        }
        let contests = Vec::from_iter(
            self.resolution.endings().map(|(node, ending)| contest::outcome(node, ending)),
        );
        if !contests.is_empty() {
            let (resolved, all) =
                (outcome::count_done(&contests), text::count(contests.len(), "contest"));
            summary += &format!(" Resolved {resolved} of {all}.");
        }
        summary.extend(self.left_summary.map(|left| format!(" {left}")));

        let goal = if self.wait.is_some() { "issued" } else { "approved" };
        let failure = outcome::failure(&outcomes, goal).or(unresolved).or(self.failure);
        outcomes.splice(0..0, contests);
        outcomes.extend(outcome::fold_left(&self.left, format));

        let mut next = self.next;
        if approved > 0 && self.planned.values().any(|planned| planned.is_bootstrap) {
            let advice = "Each node that got a client certificate may now create a serving CSR. \
                Run this again, or use --watch.";
            next.insert(0, Next::advice(advice));
        }
        Conclusion { outcomes, failure, next, ..Conclusion::new(summary) }
    }
}

/// Why the run fails even if every write succeeds.
fn certain_failure(
    selection: &Selection,
    policy: &Policy,
    leaves_some: bool,
    audit: &Audit,
) -> Option<String> {
    let has_contest = selection.holds_any(|hold| hold == Hold::Contested);
    if has_contest && (selection.is_idle() || policy.resolves_contests) {
        return Some("a node name is still contested".to_owned());
    }
    if !policy.nodes.is_empty() && selection.is_idle() && leaves_some {
        return Some("no CSR of those nodes could be approved".to_owned());
    }
    if !selection.holds_any(|hold| matches!(hold, Hold::NeedsAllow(_))) {
        return None;
    }
    let why = unreadable(&audit.evidence.cluster_api_machines)?;
    Some(format!(
        "cannot read the Cluster API Machines, which might prove the remaining CSRs: {why}"
    ))
}

fn add_signing(
    outcomes: &mut [Outcome],
    signed: &[(Target, Signing)],
    by_others: &HashSet<String>,
    limit: Duration,
) {
    let signed: HashMap<String, &Signing> =
        signed.iter().map(|(target, signing)| (target.to_string(), signing)).collect();
    for outcome in outcomes {
        let Some(signing) = signed.get(&outcome.object) else { continue };
        let done = if by_others.contains(&outcome.object) { BY_ANOTHER } else { "approved" };
        (outcome.state, outcome.detail) = signing_outcome(done, signing, limit);
    }
}

fn signing_outcome(done: &str, signing: &Signing, limit: Duration) -> (State, String) {
    let (state, detail) = match signing {
        Signing::Issued => (State::Done, "and the certificate is issued"),
        Signing::Unread => (State::Unknown, "but it could not be read back"),
        Signing::Deleted => (State::Unknown, "but it was deleted before a certificate appeared"),
        Signing::Failed(why) => (State::NotDone, &*format!("but the signer refused: {why}")),
        Signing::Unsigned => (
            State::NotDone,
            &*format!(
                "but not signed within {}. Check kube-controller-manager",
                text::duration(limit.try_into().unwrap_or_default())
            ),
        ),
    };
    (state, format!("{done}, {detail}"))
}

#[cfg(test)]
mod tests {
    use clap::{Args, FromArgMatches};
    use triage_plugin::Context;
    use triage_plugin::write::Step;

    use super::*;
    use crate::catalogue::CsrState::{Approved, Denied, Issued, Pending};
    use crate::evidence::for_tests::{Cluster, at_minute};
    use crate::plan::{Intent, Request, propose};

    /// What `approve FLAGS` means to do, and an attempt in this state for each step of its plan.
    fn approve(flags: &str, cluster: &Cluster, state: State) -> (Approval, Vec<Attempt>) {
        let command = ApproveArgs::augment_args(clap::Command::new("").no_binary_name(true));
        let args =
            ApproveArgs::from_arg_matches(&command.get_matches_from(flags.split_whitespace()));
        let context = Context::at(at_minute(0), "csr-audit");
        let proposal = propose(&Request::Approve(args.unwrap()), &cluster.0, &context).unwrap();
        let Intent::Approve(approval) = proposal.intent else { panic!("not an approval") };
        let attempt = |step| Attempt { step, state, detail: String::new(), is_open: false };
        (approval, proposal.plan.into_iter().flat_map(|plan| plan.steps).map(attempt).collect())
    }

    #[test]
    fn the_result_counts_what_was_planned_or_named() {
        let cluster = (Cluster::new().machine("w0").machine("w1").node("w2", "Unknown"))
            .bootstrap("proven", "w0", Pending, -1)
            .bootstrap("plausible", "w2", Pending, -1)
            .serving("issued", "w1", "w1", Issued, -3)
            .serving("unsigned", "w1", "w1", Approved, -2)
            .serving("denied", "w1", "w1", Denied, -1);
        let (done, lost) = (State::Done, State::Unknown);
        // The flags, what became of each write and what the signer did; then the start of the
        // summary, and whether the run fails.
        let cases = [
            (
                "",
                done,
                Signing::Issued,
                "Approved 1 CSR, 1 issued. Left pending: 1 plausible.",
                false,
            ),
            ("", done, Signing::Unsigned, "Approved 1 CSR, 0 issued.", true),
            ("", done, Signing::Unread, "Approved 1 CSR, 0 issued.", true),
            ("", done, Signing::Deleted, "Approved 1 CSR, 0 issued.", true),
            ("", lost, Signing::Issued, "Approved 0 of 1 CSR.", true),
            ("--no-wait", done, Signing::Unread, "Approved 1 CSR.", false),
            ("--allow=plausible", done, Signing::Issued, "Approved 2 CSRs, 2 issued.", false),
            ("--node=w1", done, Signing::Issued, "Nothing to approve.", false),
            ("--node=w2", done, Signing::Issued, "Nothing to approve.", true),
            ("--node=w2 proven", done, Signing::Issued, "Nothing to approve.", true),
            ("plausible", done, Signing::Issued, "Nothing to approve.", true),
            ("denied", done, Signing::Issued, "Nothing to approve.", true),
            ("absent", done, Signing::Issued, "Nothing to approve.", true),
            ("issued", done, Signing::Unsigned, "Nothing to approve.", false),
            ("unsigned", done, Signing::Issued, "Nothing to approve.", false),
            ("unsigned", done, Signing::Unsigned, "Nothing to approve.", true),
            ("issued proven", done, Signing::Unsigned, "Approved 1 CSR, 0 issued.", true),
        ];
        for (row, (flags, state, signing, summary, fails)) in cases.into_iter().enumerate() {
            let (approval, attempts) = approve(flags, &cluster, state);
            let mut signed = approval.to_be_signed(&attempts);
            signed.iter_mut().for_each(|(_, seen)| *seen = signing.clone());
            let conclusion = approval.conclude(&attempts, &signed, "table");
            assert!(conclusion.summary.starts_with(summary), "row {row}: {conclusion:?}");
            assert_eq!(conclusion.failure.is_some(), fails, "row {row}: {conclusion:?}");
        }
    }

    #[test]
    fn only_the_confirmed_approval_is_sent_again() {
        let with = |state| Cluster::new().machine("w0").bootstrap("a", "w0", state, -2);
        let (approval, attempts) = approve("--allow=unproven", &with(Pending), State::NotDone);
        // The new reading and the uid that the plan showed; then the verdict.
        let cases = [
            (with(Pending), "a", "send"),
            (with(Approved), "a", "done"),
            (with(Denied), "a", "drop"),
            (Cluster::new(), "a", "drop"),
            (with(Pending), "older", "drop"),
            (with(Approved), "older", "drop"),
            (with(Pending).node("w0", "True"), "a", "drop"),
            (with(Pending).bootstrap("rival", "w0", Pending, -1), "a", "drop"),
            // --allow covers the new verdict, but the user confirmed a better one.
            (Cluster::new().bootstrap("a", "w0", Pending, -2), "a", "drop"),
        ];
        for (row, (Cluster(fresh), uid, expected)) in cases.into_iter().enumerate() {
            let target = Target { uid: Some(uid.to_owned()), ..attempts[0].step.target.clone() };
            let audit = Audit::of(&fresh, &Context::at(at_minute(0), ""));
            let attempt = Attempt {
                step: Step { target, ..attempts[0].step.clone() },
                ..attempts[0].clone()
            };
            let verdict = match approval.recheck(&attempt, &audit) {
                Recheck::Send(_) => "send",
                Recheck::Done(how) if how == BY_ANOTHER => "done",
                Recheck::Drop(_) => "drop",
                other => panic!("row {row}: {other:?}"),
            };
            assert_eq!(verdict, expected, "row {row}");
        }
    }
}

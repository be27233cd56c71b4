//! What a writing subcommand decides. The driver does everything else.

use jiff::Timestamp;
use triage_health::Next;

use super::{Outcome, Plan, Right, Run, State, Step};
use crate::{Context, Gather};

/// A fix: it plans, judges again from fresh evidence, and verifies.
#[allow(async_fn_in_trait)]
pub trait Remedy {
    type Evidence;
    /// What the plan is for: all that [`Self::recheck`] and [`Self::verify`] must remember.
    type Intent;

    fn gather(&self) -> impl Gather<Evidence = Self::Evidence>;

    /// What to read for judging again, if that is less.
    fn gather_again(&self, _intent: &Self::Intent) -> impl Gather<Evidence = Self::Evidence> {
        self.gather()
    }

    /// Has no I/O and no clock.
    fn plan(
        &self,
        evidence: Self::Evidence,
        context: &Context,
    ) -> Result<Proposal<Self::Intent>, Refusal>;

    /// Judges the open attempts again, and gives one verdict for each, in their order. The driver
    /// calls it after the user was asked, after a conflict, and after a lost reply. The evidence
    /// is at least as complete as the plan's. Has no I/O and no clock.
    fn recheck(
        &self,
        intent: &mut Self::Intent,
        attempts: &[Attempt],
        evidence: Self::Evidence,
        context: &Context,
    ) -> Vec<Recheck>;

    /// Checks the effect, waits if that was asked for, and words the result. `attempts` are in the
    /// plan's order. It is also called when there was nothing to write.
    async fn verify(
        &self,
        intent: Self::Intent,
        attempts: Vec<Attempt>,
        run: &Run<'_>,
    ) -> anyhow::Result<Conclusion>;
}

/// What a remedy wants to do.
pub struct Proposal<I> {
    pub intent: I,
    /// `None` if there is nothing to write, and so nothing to confirm.
    pub plan: Option<Plan>,
    /// The driver sends nothing. [`Remedy::verify`] does, as a watch must.
    pub sends_own_steps: bool,
    /// Rights that the plan's steps do not show.
    pub rights: Vec<Right>,
    /// Reasons to refuse a write to a cluster. A dry run shows them as a caution.
    pub obstacles: Vec<String>,
    /// Decides where a user who lacks rights is sent for an admin's kubeconfig.
    pub is_openshift: bool,
}

impl<I> Proposal<I> {
    pub fn new(intent: I, plan: Option<Plan>) -> Self {
        Self {
            intent,
            plan,
            sends_own_steps: false,
            rights: Vec::new(),
            obstacles: Vec::new(),
            is_openshift: true,
        }
    }
}

/// Why nothing may be written, and what would help. Exits 1.
#[derive(Debug, Clone, PartialEq)]
pub struct Refusal {
    pub reason: String,
    pub next: Vec<Next>,
}

impl Refusal {
    pub fn new(reason: impl ToString) -> Self {
        Self { reason: reason.to_string(), next: Vec::new() }
    }

    pub fn suggest(mut self, next: impl IntoIterator<Item = Next>) -> Self {
        self.next.extend(next);
        self
    }
}

/// One step of a plan, and what has become of it.
#[derive(Debug, Clone)]
pub struct Attempt {
    /// As it was last judged.
    pub step: Step,
    /// `Unknown` means that a write was sent and may have landed.
    pub state: State,
    /// Why it is in that state. Empty if the server accepted the write.
    pub detail: String,
    /// It is to be judged again.
    pub is_open: bool,
}

impl Attempt {
    /// `done` words a write that the server accepted: `approved`.
    pub fn outcome(&self, done: &str) -> Outcome {
        let detail = if self.detail.is_empty() { done } else { &self.detail };
        Outcome::new(&self.step.target, self.state, detail)
    }
}

/// What fresh evidence says of an open attempt.
#[derive(Debug, Clone, PartialEq)]
pub enum Recheck {
    /// Send this: the change that was confirmed, pinned to the version just read.
    Send(Step),
    /// The goal is reached already.
    Done(String),
    /// It must not be written.
    Drop(String),
    /// It cannot be judged now. Read again.
    Later(String),
    /// Another change is needed. If the user can be asked and nothing was written, the driver
    /// starts again with a new plan. Otherwise this is `Drop`.
    Replan(String),
}

/// How a write ended.
#[derive(Debug, Clone, Default)]
pub struct Conclusion {
    pub summary: String,
    pub outcomes: Vec<Outcome>,
    /// Why the goal was not reached. Exits 1.
    pub failure: Option<String>,
    pub next: Vec<Next>,
    /// The time of the last reading, after a wait.
    pub as_of: Option<Timestamp>,
}

impl Conclusion {
    pub fn new(summary: impl Into<String>) -> Self {
        Self { summary: summary.into(), ..Self::default() }
    }

    /// For a refusal that came only after the plan was confirmed.
    pub fn refused(Refusal { reason, next }: Refusal) -> Self {
        let failure = Some("the write was refused".to_owned());
        Self { failure, next, ..Self::new(format!("Nothing was written: {reason}")) }
    }
}

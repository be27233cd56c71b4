//! What a writing subcommand decides. The driver does everything else.

use super::{Attempt, Conclusion, Plan, Recheck, Refusal, Right, Run};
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

    /// For a plugin whose intent is one of several.
    pub fn map<J>(self, wrap: fn(I) -> J) -> Proposal<J> {
        let Self { intent, plan, sends_own_steps, rights, obstacles, is_openshift } = self;
        Proposal { intent: wrap(intent), plan, sends_own_steps, rights, obstacles, is_openshift }
    }
}

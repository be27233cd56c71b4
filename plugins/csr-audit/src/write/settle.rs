//! Applies a plan, and judges again each step whose write conflicted or whose reply was lost.

use std::time::Duration;

use triage::Session;
use triage::write::{Applied, Confirmed, Outcome, State, Step};

use crate::evidence::Evidence;
use crate::gather::{self, Inventories};
use crate::judge::Audit;
use crate::plan::{self, Revision};

/// How often the cluster is read again for the steps that are still open.
const READINGS: u32 = 5;
const PAUSE: Duration = Duration::from_millis(200);

pub struct Settlement<'a> {
    pub session: &'a Session,
    pub inventories: &'a Inventories,
    pub confirmed: &'a Confirmed,
    /// What the plan was made from.
    pub evidence: &'a Evidence,
    /// The user was asked, and may have taken minutes: a rival may have come, or a node come back.
    pub is_plan_stale: bool,
    /// `approved`.
    pub done: &'static str,
}

impl Settlement<'_> {
    /// The outcome of each step, in order, and the version that was last written. `revise` takes a
    /// step's place in the plan.
    pub async fn run(
        &self,
        mut steps: Vec<Step>,
        revise: impl Fn(usize, &Audit) -> Revision,
    ) -> Vec<(Step, Outcome)> {
        let outcome = |step: &Step, state, detail: &str| Outcome::new(&step.target, state, detail);
        let mut outcomes: Vec<Outcome> =
            steps.iter().map(|step| outcome(step, State::NotDone, "it was not tried")).collect();
        let mut open: Vec<usize> = (0..steps.len()).collect();

        for reading in 0..=READINGS {
            if reading > 0 || self.is_plan_stale {
                tokio::time::sleep(PAUSE * reading).await;
                let (evidence, context) = match self.read_again().await {
                    Ok(read) => read,
                    Err(why) => {
                        let untouched =
                            open.iter().filter(|&&at| outcomes[at].state == State::NotDone);
                        for at in untouched.copied().collect::<Vec<_>>() {
                            outcomes[at].detail = format!("it could not be judged again: {why}");
                        }
                        continue;
                    }
                };
                let audit = Audit::new(&evidence, &context);
                open.retain(|&at| {
                    outcomes[at] = match revise(at, &audit) {
                        Revision::Reached(detail) => outcome(&steps[at], State::Done, &detail),
                        Revision::Dropped(detail) => outcome(&steps[at], State::NotDone, &detail),
                        Revision::Retry(step) => {
                            steps[at] = step;
                            return true;
                        }
                    };
                    false
                });
            }
            let batch: Vec<Step> = open.iter().map(|&at| steps[at].clone()).collect();
            let applied = self.confirmed.apply_all(&batch).await;
            for (at, applied) in std::mem::take(&mut open).into_iter().zip(applied) {
                let (state, detail, is_open) = match applied {
                    Applied::Done => (State::Done, self.done.to_owned(), false),
                    Applied::Refused(why) => (State::NotDone, why, false),
                    Applied::Conflict | Applied::Gone => {
                        (State::NotDone, "it kept changing".to_owned(), true)
                    }
                    Applied::Unknown(why) => (State::Unknown, why, true),
                };
                outcomes[at] = outcome(&steps[at], state, &detail);
                open.extend(is_open.then_some(at));
            }
            if open.is_empty() {
                break;
            }
        }
        steps.into_iter().zip(outcomes).collect()
    }

    /// A new reading, unless it is less whole than the one that was confirmed.
    pub async fn read_again(&self) -> Result<(Evidence, triage::Context), String> {
        let read = gather::for_write(self.session, self.inventories)
            .await
            .map_err(|error| error.to_string())?;
        plan::weaker(&read.0, &self.evidence.coverage()).map_or(Ok(read), Err)
    }
}

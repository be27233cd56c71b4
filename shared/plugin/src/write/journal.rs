//! What has become of each write so far, for a run that ends before its result.

use std::collections::HashMap;

use triage_health::Next;

use super::{Applied, Attempt, Conclusion, Outcome, State, Step};

#[derive(Default)]
pub(super) struct Journal {
    outcomes: Vec<Outcome>,
    /// Each object's place in the outcomes.
    places: HashMap<String, usize>,
    /// The writes that wait for their reply.
    pub in_flight: usize,
    /// No more writes may be sent.
    pub is_closed: bool,
}

impl Journal {
    fn outcome(&mut self, step: &Step) -> &mut Outcome {
        let place = *self.places.entry(step.target.to_string()).or_insert(self.outcomes.len());
        if place == self.outcomes.len() {
            self.outcomes.push(Outcome::new(&step.target, State::NotDone, "it was not tried"));
        }
        &mut self.outcomes[place]
    }

    fn set(&mut self, step: &Step, state: State, detail: &str) {
        *self.outcome(step) = Outcome::new(&step.target, state, detail);
    }

    /// A new plan replaces one of which nothing was written.
    pub fn begin(&mut self, steps: &[Step]) {
        *self = Self { is_closed: self.is_closed, ..Self::default() };
        for step in steps {
            self.outcome(step);
        }
    }

    /// Gives the state from before this try.
    pub fn sending(&mut self, step: &Step) -> State {
        let before = self.outcome(step).state;
        self.in_flight += 1;
        self.set(step, State::Unknown, "it was sent, and no reply came");
        before
    }

    pub fn answered(&mut self, step: &Step, before: State, applied: &Applied) {
        self.in_flight -= 1;
        let detail = match applied {
            Applied::Done => &step.summary,
            Applied::Unknown(why) | Applied::Refused(why) => why,
            Applied::Conflict => "the object changed",
            Applied::Gone => "it no longer exists",
        };
        self.set(step, applied.state_after(before), detail);
    }

    /// Takes what a new reading showed of the attempts that are over.
    pub fn judged(&mut self, attempts: &[Attempt]) {
        for attempt in attempts.iter().filter(|attempt| !attempt.is_open) {
            *self.outcome(&attempt.step) = attempt.outcome(&attempt.step.summary);
        }
    }

    /// `why` says what ended the run.
    pub fn conclusion(&self, why: String) -> Conclusion {
        let count = |state| self.outcomes.iter().filter(|it| it.state == state).count();
        let summary = format!(
            "Stopped early. Writes: {} done, {} not done, {} unknown. Their effect was not checked.",
            count(State::Done),
            count(State::NotDone),
            count(State::Unknown)
        );
        Conclusion {
            outcomes: self.outcomes.clone(),
            failure: Some(why),
            next: vec![Next::advice("It is safe to run this command again.")],
            ..Conclusion::new(summary)
        }
    }
}

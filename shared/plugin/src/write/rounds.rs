//! What has become of each step of a plan. Nothing here does I/O.

use super::{Applied, Attempt, Recheck, State, Step};

pub(super) struct Rounds {
    pub attempts: Vec<Attempt>,
    /// The attempts that were judged, and not sent since.
    due: Vec<usize>,
    wants_new_plan: bool,
}

impl Rounds {
    pub fn new(steps: Vec<Step>) -> Self {
        let detail = "it was not tried".to_owned();
        let attempt =
            |step| Attempt { step, state: State::NotDone, detail: detail.clone(), is_open: true };
        let due = (0..steps.len()).collect();
        Self { attempts: steps.into_iter().map(attempt).collect(), due, wants_new_plan: false }
    }

    pub fn are_over(&self) -> bool {
        self.attempts.iter().all(|attempt| !attempt.is_open)
    }

    pub fn due(&self) -> Vec<Step> {
        self.due.iter().map(|&at| self.attempts[at].step.clone()).collect()
    }

    /// Whether another plan is needed, and nothing of this one was written.
    pub fn needs_new_plan(&self) -> bool {
        self.wants_new_plan && self.attempts.iter().all(|attempt| attempt.state == State::NotDone)
    }

    /// Takes the results of sending [`Self::due`].
    pub fn sent(&mut self, applied: Vec<Applied>) {
        for (at, applied) in std::mem::take(&mut self.due).into_iter().zip(applied) {
            let attempt = &mut self.attempts[at];
            attempt.state = applied.state_after(attempt.state);
            (attempt.detail, attempt.is_open) = match applied {
                Applied::Done => (String::new(), false),
                Applied::Unknown(why) => (why, true),
                Applied::Refused(why) => (why, attempt.state == State::Unknown),
                Applied::Conflict => ("the object kept changing".to_owned(), true),
                Applied::Gone => ("it no longer exists".to_owned(), true),
            };
        }
    }

    /// Takes a verdict for each open attempt.
    pub fn judged(&mut self, verdicts: Vec<Recheck>) {
        self.due.clear();
        let open = self.attempts.iter_mut().enumerate().filter(|(_, attempt)| attempt.is_open);
        for ((at, attempt), verdict) in open.zip(verdicts) {
            self.wants_new_plan |= matches!(verdict, Recheck::Replan(_));
            (attempt.state, attempt.detail, attempt.is_open) = match verdict {
                // Consent was for one object, and not for a later one of the same name.
                Recheck::Send(step) if step.target.uid != attempt.step.target.uid => {
                    (State::NotDone, "it was deleted and created again".to_owned(), false)
                }
                Recheck::Send(step) => {
                    attempt.step = step;
                    self.due.push(at);
                    continue;
                }
                Recheck::Later(why) => (attempt.state, why, true),
                Recheck::Done(how) => (State::Done, how, false),
                Recheck::Drop(why) | Recheck::Replan(why) => (State::NotDone, why, false),
            };
        }
    }

    /// The cluster could not be read again, so nothing may be sent.
    pub fn unread(&mut self, why: &str) {
        self.due.clear();
        for attempt in &mut self.attempts {
            if attempt.is_open && attempt.state == State::NotDone {
                attempt.detail = format!("it could not be checked again: {why}");
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::write::{Change, Target};
    use triage_client::kind;
    use triage_health::object::Meta;

    fn step(uid: &str) -> Step {
        let meta = Meta { uid: Some(uid.to_owned()), ..Meta::default() };
        Step {
            summary: String::new(),
            target: Target::new(&kind::CSR, &meta),
            change: Change::Delete,
        }
    }

    enum Event {
        Sent(Applied),
        Judged(Recheck),
        Unread,
    }

    #[test]
    fn a_step_is_sent_again_only_after_a_new_judgement() {
        use Event::{Judged, Sent, Unread};
        let why = || "why".to_owned();
        let lost = || Sent(Applied::Unknown(why()));
        let again = || Judged(Recheck::Send(step("a")));
        // The events; then the state, whether it is open, and whether it is due.
        let cases = [
            (vec![], (State::NotDone, true, true)),
            (vec![Unread], (State::NotDone, true, false)),
            (vec![Sent(Applied::Done)], (State::Done, false, false)),
            (vec![Sent(Applied::Refused(why()))], (State::NotDone, false, false)),
            (vec![Sent(Applied::Conflict)], (State::NotDone, true, false)),
            (vec![Sent(Applied::Conflict), again()], (State::NotDone, true, true)),
            (
                vec![Sent(Applied::Gone), Judged(Recheck::Send(step("b")))],
                (State::NotDone, false, false),
            ),
            (vec![lost(), Unread], (State::Unknown, true, false)),
            (vec![lost(), Judged(Recheck::Later(why()))], (State::Unknown, true, false)),
            (vec![lost(), Judged(Recheck::Done(why()))], (State::Done, false, false)),
            (vec![lost(), Judged(Recheck::Drop(why()))], (State::NotDone, false, false)),
            (vec![lost(), again(), Sent(Applied::Conflict)], (State::Unknown, true, false)),
            (vec![lost(), again(), Sent(Applied::Refused(why()))], (State::Unknown, true, false)),
        ];
        for (row, (events, expected)) in cases.into_iter().enumerate() {
            let mut rounds = Rounds::new(vec![step("a")]);
            for event in events {
                match event {
                    Sent(applied) => rounds.sent(vec![applied]),
                    Judged(verdict) => rounds.judged(vec![verdict]),
                    Unread => rounds.unread("why"),
                }
            }
            let Attempt { state, is_open, .. } = rounds.attempts[0];
            assert_eq!((state, is_open, !rounds.due().is_empty()), expected, "row {row}");
        }
    }

    #[test]
    fn a_plan_is_not_made_anew_once_a_part_is_written() {
        for (first, expected) in [(Applied::Done, false), (Applied::Refused(String::new()), true)] {
            let mut rounds = Rounds::new(vec![step("a"), step("b")]);
            rounds.sent(vec![first, Applied::Conflict]);
            rounds.judged(vec![Recheck::Replan("new".to_owned())]);
            assert_eq!(rounds.needs_new_plan(), expected);
        }
    }
}

//! The approvals of the CSRs that won a contest. They are judged like those of the plan.

use triage_client::kind;
use triage_health::object::Meta;
use triage_plugin::write::{Applied, Attempt, Change, Recheck, State, Step, Target};

use super::{Approval, Planned};
use crate::model::Audit;

impl Approval {
    /// Takes in a new reading, and gives the approvals to send now.
    pub fn start_winners(&mut self, audit: &Audit) -> Vec<Step> {
        for (node, ending) in self.resolution.observe(audit) {
            let (Some(winner), Some(&verdict)) =
                (ending.winner().cloned(), self.contested.get(&node))
            else {
                continue;
            };
            let meta = Meta { name: winner.name.clone(), uid: winner.uid, ..Meta::default() };
            self.planned
                .insert(winner.name, Planned { verdict, is_contested: false, is_bootstrap: true });
            // Only its target counts. It is judged, and replaced, before anything is sent.
            let change = Change::Put { subresource: "approval", object: Default::default() };
            let step =
                Step { summary: String::new(), target: Target::new(&kind::CSR, &meta), change };
            self.winners.push(Attempt {
                step,
                state: State::NotDone,
                detail: String::new(),
                is_open: true,
            });
        }
        let mut winners = std::mem::take(&mut self.winners);
        for winner in winners.iter_mut().filter(|winner| winner.is_open) {
            (winner.state, winner.detail, winner.is_open) = match self.recheck(winner, audit) {
                Recheck::Send(step) => {
                    winner.step = step;
                    (State::Unknown, "no reply came".to_owned(), true)
                }
                Recheck::Done(how) => (State::Done, how, false),
                Recheck::Drop(why) | Recheck::Later(why) | Recheck::Replan(why) => {
                    (State::NotDone, why, false)
                }
            };
        }
        self.winners = winners;
        self.winners
            .iter()
            .filter(|winner| winner.is_open)
            .map(|winner| winner.step.clone())
            .collect()
    }

    /// Takes the replies to those approvals. Gives whether every contest is over.
    pub fn end_winners(&mut self, applied: Vec<Applied>) -> bool {
        for (winner, applied) in
            self.winners.iter_mut().filter(|winner| winner.is_open).zip(applied)
        {
            (winner.state, winner.detail, winner.is_open) = match applied {
                Applied::Done => (State::Done, String::new(), false),
                Applied::Unknown(why) => (State::Unknown, why, true),
                Applied::Conflict | Applied::Gone => {
                    (State::NotDone, "it kept changing".to_owned(), true)
                }
                Applied::Refused(why) => (State::NotDone, why, false),
            };
        }
        self.resolution.is_over() && self.winners.iter().all(|winner| !winner.is_open)
    }

    pub fn take_winners(&mut self) -> Vec<Attempt> {
        std::mem::take(&mut self.winners)
    }
}

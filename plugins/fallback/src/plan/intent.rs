//! What a run means to do, and what becomes of that when the resource changes under it.

use triage_plugin::Context;
use triage_plugin::write::{Proposal, Recheck, Refusal};

use super::{Action, Request, decide};
use crate::catalogue::Operand;
use crate::evidence::Evidence;

pub struct Intent {
    /// As last judged.
    pub action: Result<Action, Refusal>,
    /// The operand of the plan that was shown.
    pub operand: Option<Operand>,
    /// The undo of the plan that was shown.
    pub printed_undo: Option<String>,
}

pub fn propose(
    request: &Request,
    evidence: &[Evidence],
    context: &Context,
) -> Result<Proposal<Intent>, Refusal> {
    let action = decide(request, evidence, context)?;
    let Action::Write(change) = &action else {
        let intent = Intent { action: Ok(action), operand: None, printed_undo: None };
        return Ok(Proposal::new(intent, None));
    };
    let plan = change.plan(&context.commands);
    let (operand, printed_undo) = (Some(change.operand), change.printed_undo(&context.commands));
    Ok(Proposal::new(Intent { action: Ok(action), operand, printed_undo }, Some(plan)))
}

impl Intent {
    /// Goes on only with the very change that was confirmed. `evidence` is of that one operand.
    pub fn recheck(
        &mut self,
        request: &Request,
        may_have_landed: bool,
        evidence: &[Evidence],
        context: &Context,
    ) -> Recheck {
        let (Ok(Action::Write(change)), [fresh]) = (&self.action, evidence) else {
            return Recheck::Drop("there is nothing to write".to_owned());
        };
        let changed = format!("{} changed after the plan was made", change.target);
        let is_made = fresh.operator.first().is_some_and(|operator| change.is_made(operator));
        if is_made && may_have_landed {
            return Recheck::Done(String::new());
        }
        if is_made {
            let why = "somebody else made the same change.".to_owned();
            let past = change.past.map(|past| (change.operand, past));
            self.action = Ok(Action::Nothing { why, past });
            return Recheck::Drop(changed);
        }
        if let Some(why) = fresh.failed_read() {
            return Recheck::Later(why.to_string());
        }
        match decide(request, evidence, context) {
            Ok(Action::Write(again)) if change.is_same_change(&again) => {
                let step = again.step();
                self.action = Ok(Action::Write(again));
                Recheck::Send(step)
            }
            Ok(Action::Write(other)) => {
                Recheck::Replan(format!("{changed}. Run this again to {}", other.summary))
            }
            other => {
                self.action = other;
                if let Err(refusal) = &mut self.action {
                    refusal.reason = format!("{changed}: {}", refusal.reason);
                }
                Recheck::Drop(changed)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};
    use triage_client::{Answer, Missing};

    use super::*;
    use crate::args::RevertArgs;
    use crate::model::tests::{broken_by, evidence, spec};

    /// A single node that fell back from revision 2, which has the flag `bad-flag=deployed`.
    fn fell_back(overrides: Value, deployed: &str) -> Evidence {
        evidence(&broken_by(flag(deployed), spec(overrides)))
    }

    fn flag(value: &str) -> Value {
        json!({"apiServerArguments": {"bad-flag": [value]}})
    }

    #[test]
    fn only_the_confirmed_change_is_sent_again() {
        let request = Request::Revert(RevertArgs { path: Vec::new(), restore: false });
        let context = Context::at(jiff::Timestamp::UNIX_EPOCH, "fallback");
        let unread = Answer::Missing(Missing::Unreadable("down".to_owned()));
        let with_sibling = json!({"apiServerArguments": {"bad-flag": ["1"], "other": ["x"]}});
        // The new reading, and whether a reply was lost; then the verdict, and what is left to do.
        let cases = [
            (fell_back(flag("1"), "1"), false, ("send", "write")),
            (fell_back(flag("1"), "1"), true, ("send", "write")),
            (fell_back(with_sibling, "1"), false, ("send", "write")),
            (fell_back(Value::Null, "1"), true, ("done", "write")),
            (fell_back(Value::Null, "1"), false, ("drop", "nothing")),
            (fell_back(flag("2"), "1"), false, ("drop", "refuse")),
            (fell_back(flag("2"), "2"), false, ("replan", "write")),
            (Evidence { pods: unread, ..fell_back(flag("1"), "1") }, false, ("later", "write")),
            (
                Evidence { operator: Answer::Complete(Vec::new()), ..fell_back(flag("1"), "1") },
                false,
                ("drop", "refuse"),
            ),
        ];
        for (row, (fresh, may_have_landed, expected)) in cases.into_iter().enumerate() {
            let mut intent =
                propose(&request, &[fell_back(flag("1"), "1")], &context).unwrap().intent;
            let verdict = match intent.recheck(&request, may_have_landed, &[fresh], &context) {
                Recheck::Send(_) => "send",
                Recheck::Done(_) => "done",
                Recheck::Drop(_) => "drop",
                Recheck::Later(_) => "later",
                Recheck::Replan(_) => "replan",
            };
            let left = match intent.action {
                Ok(Action::Write(_)) => "write",
                Ok(Action::Nothing { .. }) => "nothing",
                Err(_) => "refuse",
            };
            assert_eq!((verdict, left), expected, "row {row}");
        }
    }
}

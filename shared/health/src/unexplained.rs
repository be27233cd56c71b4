//! The check of last resort: a bad condition that no other finding explains is quoted.

use jiff::SignedDuration;
use triage_text as text;

use super::Finding;
use crate::object::Condition;
use crate::{Code, Moment, Severity};

/// Conditions come and go in a healthy cluster.
pub(super) const GRACE: SignedDuration = SignedDuration::from_mins(5);

/// Every plugin lists this in its catalogue.
pub static UNEXPLAINED_CONDITION: Code = Code {
    name: "unexplained-condition",
    severity: Severity::Warning,
    summary: "An object reports a bad condition that no other finding explains",
    meaning: "An object that the plugin read has had a bad condition for 5 minutes or more, such \
        as Degraded=True or Ready=False. The plugin has no check for this case, so it quotes the \
        condition. Loose files do not tell how long ago they were written, so there every bad \
        condition counts, unless --now is given.",
    action: "Read the condition's message, and describe the object.",
};

impl Finding {
    /// One finding that quotes each of these conditions of `object` that is bad and has lasted.
    /// Leave out those that another finding explains.
    pub fn unexplained<'a>(
        object: &str,
        conditions: impl IntoIterator<Item = &'a Condition>,
        now: Moment,
    ) -> Option<Self> {
        let is_lasting = |it: &&Condition| it.is_bad() && now.has_lasted(it, GRACE);
        Self::quoting(object, conditions.into_iter().filter(is_lasting))
    }

    /// The same for conditions that the plugin itself takes for bad.
    pub fn quoting<'a>(object: &str, bad: impl IntoIterator<Item = &'a Condition>) -> Option<Self> {
        let bad = Vec::from_iter(bad);
        if bad.is_empty() {
            return None;
        }
        let states = Vec::from_iter(bad.iter().map(|condition| condition.state()));
        let headline = format!("{object} has {}", text::some_of(&states, 3));
        let finding = Self::new(&UNEXPLAINED_CONDITION, object, format!("{headline}."));
        Some(finding.titled(headline).evidence(bad.into_iter().map(Condition::quote)))
    }

    /// Sets the subject, and keeps the headline.
    pub fn of(mut self, subject: super::Subject) -> Self {
        self.links.subject = Some(subject);
        self
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;

    use super::*;
    use crate::object::Status::{False, True, Unknown};

    #[test]
    fn a_bad_condition_is_quoted_once_it_has_lasted() {
        // The type, the status and its age in minutes; then whether it is quoted.
        let cases = [
            ("ConfigObservationDegraded", True, 5, true),
            ("ConfigObservationDegraded", True, 4, false),
            ("Degraded", False, 60, false),
            ("Degraded", Unknown, 60, true),
            ("StaticPodsAvailable", False, 60, true),
            ("Ready", Unknown, 60, true),
            ("Ready", True, 60, false),
            ("DiskPressure", True, 60, true),
            ("NetworkUnavailable", True, 60, true),
            ("NetworkUnavailable", False, 60, false),
            ("FrequentKubeletRestart", True, 60, true),
            ("Invalid", True, 60, true),
            ("EtcdIsVoter", False, 60, true),
            ("Progressing", True, 60, false),
            ("Disabled", True, 60, false),
        ];
        let now = Moment::exactly(Timestamp::from_second(3600).unwrap());
        for (kind, status, age, expected) in cases {
            let last_transition_time = Timestamp::from_second(3600 - age * 60).ok();
            let condition = Condition {
                kind: kind.into(),
                status,
                last_transition_time,
                ..Condition::default()
            };
            let finding = Finding::unexplained("node/a", [&condition], now);
            assert_eq!(finding.is_some(), expected, "{kind} {status:?} {age}");
        }
    }
}

//! Turns one condition's transitions into intervals.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::Status;

use super::change::{ConditionChange, Effect, SAME_WRITE_SECONDS};
use crate::evidence::{AVAILABLE, DEGRADED, PROGRESSING, time};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SpanKind {
    Progressing,
    Degraded,
    Unavailable,
}

impl SpanKind {
    pub const ALL: [Self; 3] = [Self::Progressing, Self::Degraded, Self::Unavailable];

    pub fn condition(self) -> &'static str {
        match self {
            Self::Progressing => PROGRESSING,
            Self::Degraded => DEGRADED,
            Self::Unavailable => AVAILABLE,
        }
    }

    /// The status of a healthy operator.
    pub fn normal(self) -> Status {
        if self == Self::Unavailable { Status::True } else { Status::False }
    }

    pub fn holds_at(self, status: Status) -> bool {
        if self == Self::Unavailable { status != Status::True } else { status == Status::True }
    }
}

/// One occurrence of a transition.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub at: Timestamp,
    pub change: &'a ConditionChange,
}

pub fn steps<'a>(changes: &'a [ConditionChange], condition: &str) -> Vec<Step<'a>> {
    let mut steps: Vec<Step> = (changes.iter())
        .filter(|change| change.is_transition_of(condition))
        .flat_map(|change| change.times.iter().map(move |time| Step { at: time.at, change }))
        .collect();
    steps.sort_by_key(|step| step.at);
    steps
}

/// A time in which a condition was not normal. At least one of its ends is known.
pub struct Interval {
    pub status: Option<Status>,
    pub from: Option<Timestamp>,
    pub to: Option<Timestamp>,
    /// Nothing is recorded after it.
    pub is_open: bool,
    pub message: Arc<str>,
    pub before: PriorStatus,
}

/// What the condition was before an interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PriorStatus {
    Normal,
    /// It had never been normal: the operator was starting.
    Nothing,
    Unknown,
}

impl PriorStatus {
    fn of(effect: Effect, was_normal: bool) -> Self {
        if was_normal {
            return Self::Normal;
        }
        match effect {
            Effect::Set(_) | Effect::Changed { from: Status::Unknown, .. } => Self::Nothing,
            _ => Self::Unknown,
        }
    }
}

impl Interval {
    fn beginning(step: Step, before: PriorStatus) -> Self {
        let (status, message) = (step.change.effect.to(), step.change.message.clone());
        Self { status, from: Some(step.at), to: None, is_open: false, message, before }
    }

    fn ending(step: Step, before: PriorStatus) -> Self {
        let (status, message) = (step.change.effect.from(), Arc::default());
        Self { status, from: None, to: Some(step.at), is_open: false, message, before }
    }
}

pub fn intervals(kind: SpanKind, steps: &[Step]) -> Vec<Interval> {
    let mut intervals = Vec::new();
    let mut open: Option<Interval> = None;
    let mut last: Option<Step> = None;
    let mut was_normal = false;
    for &step in steps {
        let effect = step.change.effect;
        let last_alike = last.filter(|last| last.change.effect.to() == effect.to());
        // Old operators sent an event again when they retried a write.
        let is_repeat =
            last_alike.is_some_and(|last| step.at <= time::plus(last.at, SAME_WRITE_SECONDS));
        let was_in_interval = effect.from().is_some_and(|from| kind.holds_at(from));
        was_normal |= effect.from() == Some(kind.normal());
        let mut before = PriorStatus::of(effect, was_normal);

        if !effect.to().is_some_and(|to| kind.holds_at(to)) {
            // A status that is taken again was left in between.
            let is_taken_again = effect == Effect::Became(kind.normal()) && last_alike.is_some();
            if let Some(interval) = open.take() {
                intervals.push(Interval { to: Some(step.at), ..interval });
            } else if (was_in_interval || is_taken_again) && !is_repeat {
                intervals.push(Interval::ending(step, before));
            }
        } else if let Some(interval) = &mut open
            && (was_in_interval || is_repeat)
        {
            if effect.to() == Some(Status::False) || interval.message.is_empty() {
                interval.status = effect.to();
                interval.message = step.change.message.clone();
            }
        } else {
            // An interval with no known transition continues the operator's start-up.
            if let Some(unended) = &open
                && !was_normal
            {
                before = unended.before;
            }
            intervals.extend(open.replace(Interval::beginning(step, before)));
        }
        was_normal |= effect.to() == Some(kind.normal());
        last = Some(step);
    }
    intervals.extend(open.map(|interval| Interval { is_open: true, ..interval }));
    intervals
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::timeline::tests::{OFF, ON, Row, degraded};

    #[test]
    fn transitions_pair_up_into_intervals() {
        let normal = Effect::Became(Status::False);
        let cases: [(&str, &[Row], &str); 6] = [
            ("both ends", &[(ON, &[1], 0), (OFF, &[9], 0)], "1-9 Normal"),
            ("only the end", &[(OFF, &[9], 0)], "?-9 Unknown"),
            ("a retried write", &[(ON, &[1, 2], 0), (OFF, &[8, 9], 0)], "1-8 Normal"),
            ("a lost end", &[(ON, &[1, 9], 0)], "1-? Normal, 9-? Normal"),
            ("normal twice", &[(normal, &[1, 9], 0)], "?-9 Normal"),
            ("a new condition", &[(Effect::Set(Status::True), &[1], 0)], "1-? Nothing"),
        ];
        let time = |at: Option<Timestamp>| at.map_or("?".into(), |at| at.as_second().to_string());
        for (name, rows, expected) in cases {
            let mut found = Vec::new();
            for Interval { from, to, before, .. } in
                intervals(SpanKind::Degraded, &steps(&degraded(rows), DEGRADED))
            {
                found.push(format!("{}-{} {before:?}", time(from), time(to)));
            }
            assert_eq!(found.join(", "), expected, "{name}");
        }
    }
}

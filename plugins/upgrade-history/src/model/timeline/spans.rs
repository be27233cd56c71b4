//! Turns one condition's transitions into intervals.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::Status;

use super::change::{ConditionChange, Effect};
use super::merge::SAME_WRITE_SECONDS;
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
        .filter(|change| &*change.condition == condition && change.effect != Effect::Message)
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
    pub before: Before,
}

/// What the condition was before an interval.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Before {
    Normal,
    /// It had never been normal: the operator was starting.
    Nothing,
    Unknown,
}

pub fn intervals(kind: SpanKind, steps: &[Step]) -> Vec<Interval> {
    let (mut intervals, mut open) = (Vec::new(), None::<Interval>);
    let mut last: Option<Step> = None;
    let mut was_normal = false;
    for &step in steps {
        let ConditionChange { effect, message, .. } = step.change;
        // Old operators sent an event again when they retried a write.
        let is_repeat = last.is_some_and(|last| {
            last.change.effect.to() == effect.to()
                && step.at <= time::plus(last.at, SAME_WRITE_SECONDS)
        });
        was_normal |= effect.from() == Some(kind.normal());
        let before = match effect {
            _ if was_normal => Before::Normal,
            Effect::Set(_) | Effect::Changed { from: Status::Unknown, .. } => Before::Nothing,
            _ => Before::Unknown,
        };
        let was_in_interval = effect.from().is_some_and(|from| kind.holds_at(from));
        match (effect.to().filter(|to| kind.holds_at(*to)), open.take()) {
            (Some(to), Some(mut interval)) if was_in_interval || is_repeat => {
                if to == Status::False || interval.message.is_empty() {
                    (interval.status, interval.message) = (Some(to), message.clone());
                }
                open = Some(interval);
            }
            (Some(to), unended) => {
                // An interval with no known transition continues the operator's start-up.
                let before = match &unended {
                    Some(interval) if !was_normal => interval.before,
                    _ => before,
                };
                intervals.extend(unended);
                open = Some(Interval {
                    status: Some(to),
                    from: Some(step.at),
                    to: None,
                    is_open: false,
                    message: message.clone(),
                    before,
                });
            }
            (None, Some(interval)) => intervals.push(Interval { to: Some(step.at), ..interval }),
            (None, None) => {
                // A status that is taken again was left in between.
                let is_taken_again = *effect == Effect::Became(kind.normal())
                    && last.is_some_and(|last| last.change.effect.to() == effect.to());
                if (was_in_interval || is_taken_again) && !is_repeat {
                    intervals.push(Interval {
                        status: effect.from(),
                        from: None,
                        to: Some(step.at),
                        is_open: false,
                        message: Arc::default(),
                        before,
                    });
                }
            }
        }
        was_normal |= effect.to() == Some(kind.normal());
        last = Some(step);
    }
    intervals.extend(open.map(|interval| Interval { is_open: true, ..interval }));
    intervals
}

//! Turns one condition's transitions into spells.

use std::sync::Arc;

use jiff::Timestamp;
use triage::object::Status;

use super::mark::{Mark, What};
use super::merge::SAME_WRITE_SECONDS;
use super::report::SpanKind;
use crate::objects::{AVAILABLE, DEGRADED, PROGRESSING};
use crate::when;

impl SpanKind {
    pub const ALL: [Self; 3] = [Self::Progressing, Self::Degraded, Self::Unavailable];

    pub fn condition(self) -> &'static str {
        match self {
            Self::Progressing => PROGRESSING,
            Self::Degraded => DEGRADED,
            Self::Unavailable => AVAILABLE,
        }
    }

    /// The status of an operator at rest.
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
    pub mark: &'a Mark,
}

pub fn steps<'a>(marks: &'a [Mark], condition: &str) -> Vec<Step<'a>> {
    let mut steps: Vec<Step> = (marks.iter())
        .filter(|mark| &*mark.condition == condition && mark.what != What::Message)
        .flat_map(|mark| mark.times.iter().map(move |time| Step { at: time.at, mark }))
        .collect();
    steps.sort_by_key(|step| step.at);
    steps
}

/// A spell, before it is placed among the updates. At least one of its ends is known.
pub struct Spell {
    pub status: Option<Status>,
    pub from: Option<Timestamp>,
    pub to: Option<Timestamp>,
    /// Nothing is recorded after it.
    pub is_open: bool,
    pub message: Arc<str>,
    pub before: Before,
}

/// What the condition was before a spell.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Before {
    Normal,
    /// It had never been normal: the operator was starting.
    Nothing,
    Unknown,
}

pub fn spells(kind: SpanKind, steps: &[Step]) -> Vec<Spell> {
    let (mut spells, mut open) = (Vec::new(), None::<Spell>);
    let mut last: Option<Step> = None;
    let mut was_normal = false;
    for &step in steps {
        let Mark { what, message, .. } = step.mark;
        // Old operators sent an event again when they retried a write.
        let is_repeat = last.is_some_and(|last| {
            last.mark.what.to() == what.to() && step.at <= when::plus(last.at, SAME_WRITE_SECONDS)
        });
        was_normal |= what.from() == Some(kind.normal());
        let before = match what {
            _ if was_normal => Before::Normal,
            What::Set(_) | What::Changed { from: Status::Unknown, .. } => Before::Nothing,
            _ => Before::Unknown,
        };
        let came_from_spell = what.from().is_some_and(|from| kind.holds_at(from));
        match (what.to().filter(|to| kind.holds_at(*to)), open.take()) {
            (Some(to), Some(mut spell)) if came_from_spell || is_repeat => {
                if to == Status::False || spell.message.is_empty() {
                    (spell.status, spell.message) = (Some(to), message.clone());
                }
                open = Some(spell);
            }
            (Some(to), unended) => {
                // One that is only found standing goes on with an operator's start.
                let before = match &unended {
                    Some(spell) if !was_normal => spell.before,
                    _ => before,
                };
                spells.extend(unended);
                open = Some(Spell {
                    status: Some(to),
                    from: Some(step.at),
                    to: None,
                    is_open: false,
                    message: message.clone(),
                    before,
                });
            }
            (None, Some(spell)) => spells.push(Spell { to: Some(step.at), ..spell }),
            (None, None) => {
                // A status that is taken again was left in between.
                let is_taken_again = *what == What::Became(kind.normal())
                    && last.is_some_and(|last| last.mark.what.to() == what.to());
                if (came_from_spell || is_taken_again) && !is_repeat {
                    spells.push(Spell {
                        status: what.from(),
                        from: None,
                        to: Some(step.at),
                        is_open: false,
                        message: Arc::default(),
                        before,
                    });
                }
            }
        }
        was_normal |= what.to() == Some(kind.normal());
        last = Some(step);
    }
    spells.extend(open.map(|spell| Spell { is_open: true, ..spell }));
    spells
}

//! Operators' status messages from events and logs, with each occurrence counted once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::change::{ConditionChange, Effect, InputKind, StatusHistory, Timing, VersionChange};
use crate::evidence::AVAILABLE;
use crate::evidence::event::{Content, Event, Times};
use crate::evidence::parse::{Clause, Form, Statement};
use crate::evidence::time::{self, Moment};
use crate::model::inputs::DatedLog;

/// Every status message is counted once.
#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Tally")]
pub struct MessageCounts {
    pub total: usize,
    /// Fully parsed.
    pub parsed: usize,
    /// A diff of the status, which has no transition.
    pub transition_free: usize,
    /// Not fully parsed, or without a timestamp.
    pub unrecognised: usize,
}

/// A status message that was not understood.
pub enum Unrecognised {
    /// Its text, without the middle.
    Text(Box<str>),
    NoTime {
        operator: Arc<str>,
    },
}

#[derive(Default)]
pub struct Messages {
    pub histories: BTreeMap<Arc<str>, StatusHistory>,
    pub events: MessageCounts,
    pub log_lines: MessageCounts,
    /// The first such message.
    pub unrecognised: Option<Unrecognised>,
    /// The time of the oldest event. All events expire alike, but each log has its own start.
    pub oldest_event: Option<Timestamp>,
    pub newest: Option<Timestamp>,
}

/// One message, and the times of its lines that no event has claimed.
struct Logged<'a> {
    statement: &'a Statement,
    /// Two copies of a log give the same times, so a set drops the second.
    times: BTreeSet<Timestamp>,
}

pub fn read(events: Vec<Event>, logs: &[DatedLog]) -> Messages {
    let mut messages = Messages::default();
    let mut logged = messages.count_logs(logs);
    for Event { times, content, .. } in events {
        if let Content::Operator(statement) = content {
            let lines = logged.get_mut(&statement.fingerprint);
            messages.add_event(statement, times, lines);
        }
    }
    let mut unclaimed = Vec::new();
    for Logged { statement, times } in logged.into_values() {
        unclaimed.extend(times.into_iter().map(|at| (at, statement)));
    }
    unclaimed.sort_unstable_by_key(|(at, statement)| (*at, statement.fingerprint));
    for (at, statement) in unclaimed {
        messages.add(statement, &[Moment::exact(at)], 0, InputKind::Log);
    }
    messages
}

/// Takes the log lines that are this event's occurrences. A line follows its event, whose times
/// are cut to the second.
fn claim(lines: &mut BTreeSet<Timestamp>, times: Times) -> Vec<Moment> {
    let second = Timestamp::from_second(times.first.at.as_second()).unwrap_or(times.first.at);
    let within = second..time::plus(times.last, 2);
    let claimed = lines.extract_if(within, |_| true).take(times.count as usize);
    claimed.map(Moment::exact).collect()
}

/// The log's times, and the event's first and last where the log lacks them.
fn occurrences(times: Times, mut known: Vec<Moment>) -> Vec<Moment> {
    let has_room = |known: &[Moment]| known.len() < times.count as usize;
    if has_room(&known) && known.first().is_none_or(|line| line.at >= time::plus(times.first.at, 2))
    {
        known.insert(0, times.first);
    }
    let lacks_last = known.last().is_none_or(|line| line.at.as_second() < times.last.as_second());
    if has_room(&known) && (lacks_last || known.len() == 1) {
        known.push(Moment::rough(times.last.max(known[0].at)));
    }
    known
}

impl Messages {
    /// Gives the logs' messages by their fingerprints.
    fn count_logs<'a>(&mut self, logs: &'a [DatedLog]) -> HashMap<u64, Logged<'a>> {
        let mut logged = HashMap::new();
        for DatedLog { log, near } in logs {
            self.log_lines.total += log.undated;
            self.log_lines.unrecognised += log.undated;
            for (content, stamps) in &log.messages {
                let Content::Operator(statement) = content else { continue };
                self.count(&statement.form, InputKind::Log, stamps.len());
                let empty = Logged { statement, times: BTreeSet::new() };
                let lines = logged.entry(statement.fingerprint).or_insert(empty);
                lines.times.extend(stamps.iter().map(|stamp| stamp.near(*near)));
            }
        }
        logged
    }

    fn add_event(
        &mut self,
        statement: Statement,
        times: Option<Times>,
        lines: Option<&mut Logged>,
    ) {
        let Some(times) = times else {
            self.events.total += 1;
            self.events.unrecognised += 1;
            self.unrecognised.get_or_insert(Unrecognised::NoTime { operator: statement.operator });
            return;
        };
        self.count(&statement.form, InputKind::Event, 1);
        let claimed = lines.map(|lines| claim(&mut lines.times, times)).unwrap_or_default();
        if !claimed.is_empty() {
            self.history(&statement.operator).sources.insert(InputKind::Log);
        }
        let known = occurrences(times, claimed);
        let untimed = times.count - known.len() as u32;
        self.add(&statement, &known, untimed, InputKind::Event);
    }

    fn history(&mut self, operator: &Arc<str>) -> &mut StatusHistory {
        self.histories.entry(operator.clone()).or_default()
    }

    fn count(&mut self, form: &Form, source: InputKind, times: usize) {
        let counts = if source == InputKind::Log { &mut self.log_lines } else { &mut self.events };
        match form {
            Form::Notice => return,
            Form::Clauses => counts.parsed += times,
            Form::Diff => counts.transition_free += times,
            Form::Unrecognised(start) => {
                counts.unrecognised += times;
                self.unrecognised.get_or_insert_with(|| Unrecognised::Text(start.clone()));
            }
        }
        counts.total += times;
    }

    fn add(&mut self, statement: &Statement, times: &[Moment], untimed: u32, source: InputKind) {
        let (Some(first), Some(last)) = (times.first(), times.last()) else { return };
        if statement.operator.is_empty() {
            return;
        }
        if source == InputKind::Event {
            self.oldest_event = Some(self.oldest_event.unwrap_or(first.at).min(first.at));
        }
        self.newest = self.newest.max(Some(last.at));
        let history = self.history(&statement.operator);
        history.sources.insert(source);
        if matches!(statement.form, Form::Clauses | Form::Diff) {
            history.message_times.push((first.at, last.at));
        }
        let available = statement.clauses.iter().find_map(|clause| match clause {
            Clause::Status { condition, to, .. } if &**condition == AVAILABLE => *to,
            _ => None,
        });
        for clause in &statement.clauses {
            let (condition, effect, message) = match clause {
                Clause::Version { name, from, to, landed } => {
                    history.versions.extend(times.iter().map(|time| VersionChange {
                        name: name.clone(),
                        from: from.clone(),
                        to: to.clone(),
                        at: time.at,
                        timing: if *landed { Timing::Written } else { Timing::Announced },
                        available,
                    }));
                    continue;
                }
                Clause::Status { condition, from, to, message } => {
                    (condition, Effect::between(*from, *to), message)
                }
                Clause::Message { condition, message } => (condition, Effect::Message, message),
                Clause::Holds { condition, status, message } => {
                    (condition, Effect::Held(*status), message)
                }
            };
            history.changes.push(ConditionChange {
                condition: condition.clone(),
                effect,
                message: message.clone(),
                times: times.to_vec(),
                untimed,
                source,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::timeline::tests::at;

    #[test]
    fn an_event_takes_its_times_from_the_log_where_it_can() {
        // The event's count, the log's lines, and the known times. It ran from 10 to 50.
        let cases: [(u32, &[i64], &[i64]); 4] = [
            (3, &[], &[10, 50]),
            (3, &[30], &[10, 30, 50]),
            (3, &[11, 51], &[11, 51]),
            (2, &[5, 10, 30, 50], &[10, 30]),
        ];
        for (count, lines, expected) in cases {
            let times = Times { first: Moment::rough(at(10)), last: at(50), count };
            let known =
                occurrences(times, claim(&mut lines.iter().copied().map(at).collect(), times));
            assert_eq!(Vec::from_iter(known.iter().map(|time| time.at.as_second())), expected);
        }
    }
}

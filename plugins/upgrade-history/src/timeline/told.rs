//! What operators told in events and logs, with each occurrence counted once.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use jiff::Timestamp;

use super::mark::{Mark, Sign, Trace, VersionMark, What};
use super::report::{Source, Tally};
use crate::event::{Event, Says, Times};
use crate::gather::DatedLog;
use crate::objects::AVAILABLE;
use crate::parse::{Clause, Form, Statement};
use crate::when::{self, Moment};

#[derive(Default)]
pub struct Told {
    pub traces: BTreeMap<Arc<str>, Trace>,
    pub events: Tally,
    pub log_lines: Tally,
    /// The start of the first message that was not understood.
    pub unrecognised: Option<String>,
    /// The time of the oldest message.
    pub oldest: Option<Timestamp>,
    pub newest: Option<Timestamp>,
}

pub fn merge(events: Vec<Event>, logs: &[DatedLog]) -> Told {
    let mut told = Told::default();
    // Two copies of a log give the same times, so a set drops the second.
    let mut logged: HashMap<u64, (&Statement, BTreeSet<Timestamp>)> = HashMap::new();
    for DatedLog { log, near } in logs {
        told.log_lines.total += log.undated;
        told.log_lines.unrecognised += log.undated;
        for (says, stamps) in &log.messages {
            let Says::Operator(statement) = says else { continue };
            told.count(&statement.form, Source::Log, stamps.len());
            let (_, times) =
                logged.entry(statement.fingerprint).or_insert((statement, BTreeSet::new()));
            times.extend(stamps.iter().map(|stamp| stamp.near(*near)));
        }
    }

    for Event { times, says, .. } in events {
        let Says::Operator(statement) = says else { continue };
        let Some(times) = times else {
            let form =
                Form::Unrecognised(format!("one of {} with no time", statement.operator).into());
            told.count(&form, Source::Event, 1);
            continue;
        };
        told.count(&statement.form, Source::Event, 1);
        let lines = logged.get_mut(&statement.fingerprint).map(|(_, lines)| lines);
        let claimed = lines.map(|lines| claim(lines, times)).unwrap_or_default();
        if !claimed.is_empty() {
            told.trace(&statement.operator).sources.insert(Source::Log);
        }
        let known = occurrences(times, claimed);
        let untimed = times.count - known.len() as u32;
        told.add(&statement, &known, untimed, Source::Event);
    }

    let mut unclaimed: Vec<(Timestamp, u64, &Statement)> = (logged.into_iter())
        .flat_map(|(key, (statement, times))| times.into_iter().map(move |at| (at, key, statement)))
        .collect();
    unclaimed.sort_unstable_by_key(|(at, key, _)| (*at, *key));
    for (at, _, statement) in unclaimed {
        told.add(statement, &[Moment::exact(at)], 0, Source::Log);
    }
    told
}

/// Takes the log lines that are this event's occurrences. A line follows its event, whose times
/// are cut to the second.
fn claim(lines: &mut BTreeSet<Timestamp>, times: Times) -> Vec<Moment> {
    let second = Timestamp::from_second(times.first.at.as_second()).unwrap_or(times.first.at);
    let within = second..when::plus(times.last, 2);
    let claimed = lines.extract_if(within, |_| true).take(times.count as usize);
    claimed.map(Moment::exact).collect()
}

/// The log's times, and the event's first and last where the log lacks them.
fn occurrences(times: Times, mut known: Vec<Moment>) -> Vec<Moment> {
    let has_room = |known: &[Moment]| known.len() < times.count as usize;
    if has_room(&known) && known.first().is_none_or(|it| it.at >= when::plus(times.first.at, 2)) {
        known.insert(0, times.first);
    }
    let lacks_last = known.last().is_none_or(|it| it.at.as_second() < times.last.as_second());
    if has_room(&known) && (lacks_last || known.len() == 1) {
        known.push(Moment::rough(times.last.max(known[0].at)));
    }
    known
}

impl Told {
    fn trace(&mut self, operator: &Arc<str>) -> &mut Trace {
        self.traces.entry(operator.clone()).or_default()
    }

    fn count(&mut self, form: &Form, source: Source, times: usize) {
        let tally = if source == Source::Log { &mut self.log_lines } else { &mut self.events };
        *match form {
            Form::Notice => return,
            Form::Clauses => &mut tally.parsed,
            Form::Diff => &mut tally.transition_free,
            Form::Unrecognised(start) => {
                self.unrecognised.get_or_insert_with(|| start.to_string());
                &mut tally.unrecognised
            }
        } += times;
        tally.total += times;
    }

    fn add(&mut self, statement: &Statement, times: &[Moment], untimed: u32, source: Source) {
        let (Some(first), Some(last)) = (times.first(), times.last()) else { return };
        if statement.operator.is_empty() {
            return;
        }
        self.oldest = Some(self.oldest.map_or(first.at, |oldest| oldest.min(first.at)));
        self.newest = self.newest.max(Some(last.at));
        let trace = self.trace(&statement.operator);
        trace.sources.insert(source);
        if matches!(statement.form, Form::Clauses | Form::Diff) {
            trace.spoke.push((first.at, last.at));
        }
        let available = statement.clauses.iter().find_map(|clause| match clause {
            Clause::Status { condition, to, .. } if &**condition == AVAILABLE => *to,
            _ => None,
        });
        for clause in &statement.clauses {
            let (condition, what, message) = match clause {
                Clause::Version { name, from, to, landed } => {
                    trace.versions.extend(times.iter().map(|time| VersionMark {
                        name: name.clone(),
                        from: from.clone(),
                        to: to.clone(),
                        at: time.at,
                        sign: if *landed { Sign::Landed } else { Sign::Announced },
                        available,
                    }));
                    continue;
                }
                Clause::Status { condition, from, to, message } => {
                    let what = match (*from, *to) {
                        (Some(from), Some(to)) if from == to => What::Message,
                        (Some(from), Some(to)) => What::Changed { from, to },
                        (None, Some(to)) => What::Set(to),
                        (_, None) => What::Removed,
                    };
                    (condition, what, message)
                }
                Clause::Message { condition, message } => (condition, What::Message, message),
                Clause::Holds { condition, status, message } => {
                    (condition, What::Held(*status), message)
                }
            };
            let (condition, message) = (condition.clone(), message.clone());
            trace.marks.push(Mark {
                condition,
                what,
                message,
                times: times.to_vec(),
                untimed,
                source,
            });
        }
    }
}

//! What `--watch` remembers, so that it tells each change once.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::Severity;

use super::comparison::{Change, Fate, Witness};
use super::differences::Values;
use super::snapshot::{Problem, Snapshot};
use super::state::Health;

/// One line of `--watch -o json`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Line {
    /// When it was seen, by the server's clock if that answers.
    pub time: Timestamp,
    /// The cluster's state from then on.
    pub state: Health,
    pub change: Event,
    /// A problem's cause, or what else changed.
    pub object: Option<String>,
    /// A problem's.
    pub severity: Option<Severity>,
    pub summary: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Event {
    /// The first line of the first report.
    Start,
    /// A further problem of the first report.
    Open,
    New,
    Worse,
    /// A known problem has another cause now, or can be seen again.
    Same,
    Resolved,
    /// A problem's evidence is missing.
    Unknown,
    /// The version, an update, a node or a revision.
    Changed,
    /// Only the state changed.
    State,
    /// The API server does not answer.
    Lost,
    /// It answers again.
    Back,
}

#[derive(Clone)]
pub struct Watchlist {
    /// Each has every finding that it ever had, so a symptom that comes and goes is told once.
    open: Vec<Problem>,
    /// Those that are not reported, and not known to be resolved.
    unknown: Vec<Problem>,
    values: Values,
    /// It is not healthy while a problem is unknown.
    pub state: Health,
}

impl Line {
    pub fn of_cluster(
        time: Timestamp,
        state: Health,
        change: Event,
        summary: impl Into<String>,
    ) -> Self {
        Self { time, state, change, object: None, severity: None, summary: summary.into() }
    }

    fn of_problem(now: &Snapshot, change: Event, problem: &Problem) -> Self {
        let line = Self::of_cluster(now.as_of, now.state, change, &problem.summary);
        Self { object: Some(problem.cause.clone()), severity: Some(problem.severity), ..line }
    }

    /// Whether it tells of the problems or the state, and not only of a value.
    pub fn is_verdict(&self) -> bool {
        self.change != Event::Changed
    }
}

/// The first line, without the state that leads it.
fn verdict(now: &Snapshot) -> &str {
    now.summary.split_once(": ").map_or(&now.summary, |(_, rest)| rest)
}

impl Watchlist {
    pub fn start(now: &Snapshot) -> (Self, Vec<Line>) {
        let open = now.problems();
        let mut lines = vec![Line::of_cluster(now.as_of, now.state, Event::Start, verdict(now))];
        let untold = open.iter().filter(|problem| !now.summary.contains(&problem.summary));
        lines.extend(untold.map(|problem| Line::of_problem(now, Event::Open, problem)));
        (Self { open, unknown: Vec::new(), values: Values::of(now), state: now.state }, lines)
    }

    pub fn has_unknown(&self) -> bool {
        !self.unknown.is_empty()
    }

    /// What is remembered after this report, and what is to be told of it.
    pub fn after(&self, now: &Snapshot, witness: &impl Witness) -> (Self, Vec<Line>) {
        let known = [&self.open[..], &self.unknown].concat();
        let current = now.problems();
        let mut lines = Vec::new();
        for problem in &current {
            lines.extend(
                self.news_of(problem, &known).map(|news| Line::of_problem(now, news, problem)),
            );
        }
        let mut unknown = Vec::new();
        for (at, problem) in known.iter().enumerate() {
            match problem.fate(&current, witness) {
                Fate::Stays => {}
                Fate::Resolved => lines.push(Line::of_problem(now, Event::Resolved, problem)),
                Fate::Unknown(why) => {
                    if at < self.open.len() {
                        let summary = format!("{} ({why})", problem.summary);
                        lines.push(Line {
                            summary,
                            ..Line::of_problem(now, Event::Unknown, problem)
                        });
                    }
                    unknown.push(problem.clone());
                }
            }
        }
        let is_in_doubt = now.state == Health::Healthy && !unknown.is_empty();
        let state = if is_in_doubt { Health::Incomplete } else { now.state };
        // Only this line tells what evidence is missing.
        let is_unexplained =
            lines.is_empty() || (now.state == Health::Incomplete && unknown.is_empty());
        if is_unexplained && state != self.state {
            lines.push(Line::of_cluster(now.as_of, state, Event::State, verdict(now)));
        }
        let values = self.add_differences(now, &mut lines);
        lines.iter_mut().for_each(|line| line.state = state);
        let open = current.into_iter().map(|problem| with_history(problem, &known)).collect();
        (Self { open, unknown, values, state }, lines)
    }

    fn news_of(&self, problem: &Problem, known: &[Problem]) -> Option<Event> {
        let cause = problem.findings.first()?;
        let mut told = self.open.iter().flat_map(|own| &own.findings);
        let is_told = told.any(|fact| (&fact.code, &fact.object) == (&cause.code, &cause.object));
        match problem.change_since(known) {
            Change::New => Some(Event::New),
            Change::Worse => Some(Event::Worse),
            Change::Same => (!is_told).then_some(Event::Same),
        }
    }

    /// A value is not told if a line on its problem stands for it. Gives the values to remember.
    fn add_differences(&self, now: &Snapshot, lines: &mut Vec<Line>) -> Values {
        let (mut values, current) = (self.values.clone(), Values::of(now));
        for difference in current.since(&values) {
            if lines
                .iter()
                .all(|line| !line.is_verdict() || line.object.as_ref() != Some(&difference.object))
            {
                let line =
                    Line::of_cluster(now.as_of, now.state, Event::Changed, difference.words());
                lines.push(Line { object: Some(difference.object), ..line });
            }
        }
        values.update(current);
        values
    }
}

/// Adds the findings that the problem had before, each at its worst.
fn with_history(mut problem: Problem, known: &[Problem]) -> Problem {
    let earlier = Vec::from_iter(known.iter().filter(|own| problem.continues(own)));
    for fact in earlier.into_iter().flat_map(|own| &own.findings) {
        let mut own = problem.findings.iter_mut();
        match own.find(|own| (&own.code, &own.object) == (&fact.code, &fact.object)) {
            Some(own) => own.severity = own.severity.max(fact.severity),
            None => problem.findings.push(fact.clone()),
        }
    }
    problem
}

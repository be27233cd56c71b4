//! The words for the timeline's types.

use triage_text::{self as text, redact};

use crate::evidence::ledger::GapCause;
use crate::model::timeline::machines::MachineState;
use crate::model::timeline::messages::Unrecognised;
use crate::model::timeline::operator::Operator;
use crate::model::timeline::rollout::Unfinished;
use crate::model::timeline::window::During;
use crate::model::timeline::{Timeline, Uncovered};

/// A finding lists this many spans. The JSON has all.
const SPANS_LISTED: usize = 6;

/// The line that stands for the earlier spans, and the spans that a finding lists.
pub fn latest<T>(spans: &[T]) -> (Option<String>, &[T]) {
    let earlier = spans.len().saturating_sub(SPANS_LISTED);
    let line = (earlier > 0).then(|| format!("{earlier} earlier, shown by -o json"));
    (line, &spans[earlier..])
}

/// A sentence to append, or nothing.
pub fn recovery(is_ongoing: bool, is_unresolved: bool) -> &'static str {
    if is_ongoing {
        " It has not recovered."
    } else if is_unresolved {
        " No recovery is recorded."
    } else {
        ""
    }
}

/// A cluster's message, whole and on one line. A secret may span lines, so masking comes first.
pub fn quote(message: &str) -> String {
    text::one_line(&redact::text(message))
}

pub fn state(state: MachineState) -> &'static str {
    match state {
        MachineState::Paused => "paused",
        MachineState::Cordoned => "cordoned",
        MachineState::Draining => "draining",
        MachineState::Updating => "updating",
        MachineState::Rebooting => "rebooting",
        MachineState::NotReady => "NotReady",
        MachineState::Degraded => "Degraded",
    }
}

pub fn object(operator: &Operator) -> String {
    format!("clusteroperator/{}", operator.name)
}

/// A sentence to append, or nothing.
pub fn during(during: During, update: Option<&str>) -> String {
    match (during, update) {
        (During::Update, Some(version)) => format!(" This was during the update to {version}."),
        (During::Outside, _) => " No update was running.".to_owned(),
        _ => String::new(),
    }
}

/// How often something happened. Without data, it may have happened before too.
pub fn times(count: u32, has_data: bool) -> String {
    let at_least = if has_data { "" } else { "at least " };
    match count {
        1 => format!("{at_least}once"),
        _ => format!("{at_least}{count} times"),
    }
}

pub fn unfinished(unfinished: &Unfinished) -> String {
    match unfinished {
        Unfinished::Progressing(message) => message.to_string(),
        Unfinished::Operand(operand) => {
            format!(
                "the operand {} did not reach {} until {}",
                operand.name,
                operand.to,
                text::time(operand.at)
            )
        }
    }
}

pub fn gap_cause(cause: &GapCause) -> &str {
    match cause {
        GapCause::BetweenLedgers => "between two ledgers",
        GapCause::BetweenRuns => "between two runs of --once",
        GapCause::Stopped => "the recorder was stopped",
        GapCause::Killed => "the recorder was killed, or its machine went down",
        GapCause::WatchLost(reason) => reason,
    }
}

pub fn unrecognised(message: &Unrecognised) -> String {
    match message {
        Unrecognised::Text(start) => start.to_string(),
        Unrecognised::NoTime { operator } => format!("an event of {operator} with no timestamp"),
    }
}

pub fn uncovered(part: Uncovered) -> String {
    match part {
        Uncovered::Operators(count) => format!(
            "{} sent no status event in this time range; use `record` to capture every operator",
            text::count(count, "operator")
        ),
        Uncovered::Statuses(names) => format!(
            "nothing states the status of Available or Degraded for {}; add the ClusterOperators",
            text::some_of(&names, 5)
        ),
        Uncovered::UpdateStart { version, length } => format!(
            "there is no data for the first {} of the update to {version}; the events may have expired",
            text::duration(length)
        ),
        Uncovered::LedgerGaps(count) => format!(
            "the ledger has {}; in a gap, only the last change of each condition is known",
            text::count(count, "gap")
        ),
    }
}

/// Why a timeline has no operator.
pub fn no_operators(timeline: &Timeline) -> String {
    let mut gaps = Vec::from_iter(timeline.operators_extent.gap());
    gaps.extend(timeline.events_extent.gap());
    gaps.dedup();
    if let Some(first) = &timeline.unrecognised {
        gaps.push(format!("no status message could be parsed: {}", unrecognised(first)));
    }
    let cause = if gaps.is_empty() { String::new() } else { format!(" ({})", gaps.join("; ")) };
    format!("no operator status was found{cause}")
}

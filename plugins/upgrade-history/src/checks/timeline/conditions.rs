//! Findings about an operator that was not Available, or was Degraded.

use triage_health::object::Status;
use triage_health::{Finding, Subject};
use triage_text as text;

use super::words;
use crate::catalogue;
use crate::checks::words::{length, time_or_unknown};
use crate::model::timeline::operator::{Operator, Span};
use crate::model::timeline::spans::SpanKind;
use crate::model::timeline::window::During;

/// A finding lists this many spans. The JSON has all.
const SPANS_LISTED: usize = 6;

pub fn unhealthy(operator: &Operator, kind: SpanKind, is_single_node: bool) -> Option<Finding> {
    let (code, verb, count) = match kind {
        SpanKind::Unavailable => {
            (&catalogue::AVAILABLE_FLAPPED, "became unavailable", operator.losses?.faults)
        }
        _ => (&catalogue::WENT_DEGRADED, "became Degraded", operator.degradations?.faults),
    };
    if count == 0 {
        return None;
    }
    let is_fault = |span: &&Span| span.kind == kind && !span.during.is_excused();
    let spans: Vec<&Span> = operator.spans.iter().filter(is_fault).collect();
    let starts: Vec<String> = spans.iter().filter_map(|span| span.from.map(text::time)).collect();
    let headline =
        format!("{} {verb} {}", operator.name, words::times(count, operator.covered.is_some()));
    let mut message = headline.clone();
    match &starts[..] {
        [only] if count == 1 => message += &format!(", at {only}"),
        [first, .., last] => message += &format!(", between {first} and {last}"),
        _ => {}
    }
    message.push('.');
    let places: Vec<String> =
        spans.iter().map(|it| words::during(it.during, it.update.as_deref())).collect();
    let common = places.first().filter(|first| places.iter().all(|place| place == *first));
    message += common.map_or("", String::as_str);
    if spans.iter().any(|span| span.ongoing) {
        message += " It has not recovered.";
    } else if spans.iter().any(|span| span.is_unresolved) {
        message += " No recovery is recorded.";
    }

    let skipped = spans.len().saturating_sub(SPANS_LISTED);
    let mut evidence = Vec::new();
    let mut last_message = "";
    for span in &spans[skipped..] {
        let mut line = describe(span);
        match (span.during, &span.update) {
            _ if common.is_some() => {}
            (During::Update, Some(version)) => line += &format!(", during the update to {version}"),
            (During::Outside, _) => line += ", while no update was running",
            _ => {}
        }
        if !span.message.is_empty() && *span.message != *last_message {
            line += &format!(": {}", words::quote(&span.message));
            last_message = &span.message;
        }
        evidence.push(line);
    }
    if skipped > 0 {
        evidence.insert(0, format!("{skipped} earlier, shown by -o json"));
    }
    if let untimed @ 1.. = count.saturating_sub(spans.len() as u32) {
        evidence.push(format!(
            "{untimed} more at an unknown time: a repeated event keeps only its first and last time"
        ));
    }
    let while_down = (operator.versions.iter())
        .filter(|it| kind == SpanKind::Unavailable && it.available == Some(false))
        .filter(|it| spans.iter().any(|span| span.from.is_some() && span.from <= it.reported_at()));
    evidence.extend(
        while_down
            .map(|it| format!("it reported version {} while it was not Available", it.version)),
    );
    evidence.extend(
        is_single_node.then(|| "a single-node cluster cannot avoid this in an update".to_owned()),
    );
    let finding = Finding::new(code, words::object(operator), message).evidence(evidence);
    Some(finding.about(Subject::Operator(operator.name.clone()), headline))
}

fn describe(span: &Span) -> String {
    let status = match span.status {
        Some(Status::Unknown) => " (Unknown, not False)",
        _ => "",
    };
    let times = match (span.from.map(text::time), span.seconds.map(length)) {
        (Some(from), Some(length)) if span.ongoing => format!("{from} for {length} so far"),
        (Some(from), Some(length)) => format!("{from} for {length}"),
        (Some(from), None) => format!("{from}, with no end recorded"),
        (None, _) => format!("until {}, with no start recorded", time_or_unknown(span.to)),
    };
    times + status
}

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
    let headline =
        format!("{} {verb} {}", operator.name, words::times(count, operator.covered.is_some()));
    let place = common_place(&spans);
    let recovery = words::recovery(
        spans.iter().any(|span| span.ongoing),
        spans.iter().any(|span| span.is_unresolved),
    );
    let message =
        format!("{headline}{}.{}{recovery}", when(&spans, count), place.as_deref().unwrap_or(""));

    let mut evidence = span_lines(&spans, place.is_none());
    let untimed = count.saturating_sub(spans.len() as u32);
    if untimed > 0 {
        evidence.push(format!(
            "{untimed} more at an unknown time: a repeated event keeps only its first and last time"
        ));
    }
    if kind == SpanKind::Unavailable
        && let Some(first_loss) = spans.iter().filter_map(|span| span.from).min()
    {
        for new in &operator.versions {
            if new.available == Some(false) && Some(first_loss) <= new.reported_at() {
                let version = &new.version;
                evidence.push(format!("it reported version {version} while it was not Available"));
            }
        }
    }
    if is_single_node {
        evidence.push("a single-node cluster cannot avoid this in an update".to_owned());
    }
    let finding = Finding::new(code, words::object(operator), message).evidence(evidence);
    Some(finding.about(Subject::Operator(operator.name.clone()), headline))
}

fn when(spans: &[&Span], count: u32) -> String {
    let starts: Vec<String> = spans.iter().filter_map(|span| span.from).map(text::time).collect();
    match &starts[..] {
        [only] if count == 1 => format!(", at {only}"),
        [first, .., last] => format!(", between {first} and {last}"),
        _ => String::new(),
    }
}

/// The sentence that says which update ran, if it is the same for all.
fn common_place(spans: &[&Span]) -> Option<String> {
    let mut places = spans.iter().map(|span| words::during(span.during, span.update.as_deref()));
    let first = places.next()?;
    places.all(|place| place == first).then_some(first)
}

fn span_lines(spans: &[&Span], says_place: bool) -> Vec<String> {
    let (earlier, listed) = words::latest(spans);
    let mut lines = Vec::from_iter(earlier);
    let mut last_message = "";
    for span in listed {
        let mut line = describe(span);
        if says_place {
            match (span.during, &span.update) {
                (During::Update, Some(version)) => {
                    line += &format!(", during the update to {version}")
                }
                (During::Outside, _) => line += ", while no update was running",
                _ => {}
            }
        }
        if !span.message.is_empty() && *span.message != *last_message {
            line += &format!(": {}", words::quote(&span.message));
            last_message = &span.message;
        }
        lines.push(line);
    }
    lines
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::timeline::tests::{OFF, ON, Row, operator};

    #[test]
    fn the_update_is_named_once_if_all_spans_share_it() {
        // The end of the message, and of the last line of evidence.
        let cases: [(&[Row], &str, &str); 4] = [
            (
                &[(ON, &[1100], 0), (OFF, &[1160], 0)],
                "Z. This was during the update to 2.",
                "for 1m",
            ),
            (
                &[(ON, &[3000], 0)],
                "No update was running. No recovery is recorded.",
                "no end recorded",
            ),
            (
                &[(ON, &[1100, 3000], 0), (OFF, &[1160, 3060], 0)],
                "Z.",
                "while no update was running",
            ),
            (
                &[(ON, &[1100, 1200], 2), (OFF, &[1260], 0)],
                "update to 2.",
                "its first and last time",
            ),
        ];
        for (rows, message, evidence) in cases {
            let finding = unhealthy(&operator(rows), SpanKind::Degraded, false).unwrap();
            assert!(finding.message.ends_with(message), "{finding:?}");
            assert!(finding.evidence.last().unwrap().ends_with(evidence), "{finding:?}");
        }
        assert!(unhealthy(&operator(&[(ON, &[10], 0)]), SpanKind::Degraded, false).is_none());
    }
}

//! The findings of the timeline.

use triage::object::Status;
use triage::{Code, Commands, Finding, text};

use super::report::{During, Operator, Span, SpanKind, Timeline, VersionReport};
use crate::catalogue::{AVAILABLE_FLAPPED, VERSION_REPORTED_EARLY, WENT_DEGRADED};
use crate::markdown::one_line;
use crate::when;

const MESSAGE: usize = 200;
/// A finding lists this many spells; the report's spans have all.
const SPELLS_LISTED: usize = 6;

pub fn all(timeline: &Timeline, is_single_node: bool, commands: &Commands) -> Vec<Finding> {
    let operators = || timeline.operators.iter();
    let mut findings = Vec::new();
    for operator in operators() {
        let faults = operator.versions.iter().filter(|report| report.is_fault());
        findings.extend(faults.map(|report| early(operator, report)));
    }
    for kind in [SpanKind::Unavailable, SpanKind::Degraded] {
        let excuse =
            is_single_node.then_some("a single-node cluster cannot avoid this in an update");
        let found = operators().filter_map(|operator| spells(operator, kind));
        findings.extend(found.map(|finding| finding.evidence(excuse)));
    }
    if !timeline.is_detailed {
        for finding in &mut findings {
            let name = finding.object.split_once('/').map_or("", |(_, name)| name);
            finding.next = Some(commands.plugin(["timeline", &format!("--operator={name}")]));
        }
    }
    findings
}

fn finding(code: &Code, operator: &Operator, message: String) -> Finding {
    Finding::new(code, format!("clusteroperator/{}", operator.name), message)
}

fn place(during: During, update: Option<&str>) -> String {
    match (during, update) {
        (During::Update, Some(version)) => format!(", during the update to {version}"),
        (During::Outside, _) => ", outside any update".to_owned(),
        _ => String::new(),
    }
}

fn early(operator: &Operator, report: &VersionReport) -> Finding {
    let mut message = format!("Reported {}", report.version);
    match (report.reported_at, report.reported_by) {
        (Some(at), _) => message += &format!(" at {}", text::time(at)),
        (None, Some(by)) => message += &format!(" by {}", text::time(by)),
        (None, None) => {}
    }
    if let Some((at, available)) = report.reported_at.zip(report.available_at) {
        let lead = when::length(when::seconds(at, available).round());
        message += &format!(", {lead} before it was Available and");
    } else if report.time().is_some() {
        message += ",";
    }
    let at_least = if report.reported_at.is_some() { "" } else { "at least " };
    message += &match (report.early_seconds.map(|it| when::length(it.round())), report.levelled_at)
    {
        (Some(lead), Some(at)) => {
            format!(" {at_least}{lead} before it levelled at {}", text::time(at))
        }
        (Some(lead), None) => format!(" and had not levelled {lead} later"),
        (None, Some(at)) => format!(" while still Progressing, and levelled at {}", text::time(at)),
        (None, None) => " while still Progressing".to_owned(),
    };
    message += &place(report.during, report.update.as_deref());
    let evidence = report.message.iter().map(|it| one_line(it, MESSAGE));
    finding(&VERSION_REPORTED_EARLY, operator, message + ".").evidence(evidence)
}

fn spells(operator: &Operator, kind: SpanKind) -> Option<Finding> {
    let (code, verb, count) = match kind {
        SpanKind::Unavailable => (&AVAILABLE_FLAPPED, "Lost Available", operator.losses.faults),
        _ => (&WENT_DEGRADED, "Went Degraded", operator.degradations.faults),
    };
    if count == 0 {
        return None;
    }
    let is_fault = |span: &&Span| span.kind == kind && !span.during.is_excused();
    let spans: Vec<&Span> = operator.spans.iter().filter(is_fault).collect();
    let starts: Vec<String> = spans.iter().filter_map(|span| span.from.map(text::time)).collect();
    let mut message = format!("{verb} {}", operator.times(count));
    match &starts[..] {
        [only] if count == 1 => message += &format!(", at {only}"),
        [first, .., last] => message += &format!(", {first} to {last}"),
        _ => {}
    }
    let places: Vec<String> =
        spans.iter().map(|it| place(it.during, it.update.as_deref())).collect();
    let common = places.first().filter(|first| places.iter().all(|place| place == *first));
    message += common.map_or("", String::as_str);
    if spans.iter().any(|span| span.ongoing) {
        message += ", and has not recovered";
    }

    let skipped = spans.len().saturating_sub(SPELLS_LISTED);
    let mut evidence = Vec::new();
    let mut last_message = "";
    for (span, place) in spans.iter().zip(&places).skip(skipped) {
        let mut line = describe(span) + if common.is_some() { "" } else { place };
        if !span.message.is_empty() && *span.message != *last_message {
            line += &format!(": {}", one_line(&span.message, MESSAGE));
            last_message = &span.message;
        }
        evidence.push(line);
    }
    if skipped > 0 {
        evidence.insert(0, format!("{skipped} earlier, which -o json lists"));
    }
    if let untimed @ 1.. = count.saturating_sub(spans.len() as u32) {
        evidence.push(format!(
            "{untimed} more with no time: a repeated event keeps its first and last"
        ));
    }
    let while_down = (operator.versions.iter())
        .filter(|it| kind == SpanKind::Unavailable && it.available == Some(false))
        .filter(|it| spans.iter().any(|span| span.from.is_some() && span.from <= it.reported_at));
    evidence.extend(while_down.map(|it| format!("it reported {} while not Available", it.version)));
    Some(finding(code, operator, message + ".").evidence(evidence))
}

fn describe(span: &Span) -> String {
    let status = match span.status {
        Some(Status::Unknown) => " (Unknown, not False)",
        _ => "",
    };
    let times = match (span.from.map(text::time), span.seconds.map(when::length)) {
        (Some(from), Some(length)) if span.ongoing => format!("{from} for {length} so far"),
        (Some(from), Some(length)) => format!("{from} for {length}"),
        (Some(from), None) => format!("{from}, with no end recorded"),
        (None, _) => format!("until {}, with no start recorded", when::time_or_unknown(span.to)),
    };
    times + status
}

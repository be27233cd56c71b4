//! Findings about a node that was NotReady or Degraded, and a pool that was Degraded.

use triage_health::{Code, Finding, Subject};
use triage_text as text;

use super::words;
use crate::catalogue;
use crate::checks::words::length;
use crate::model::timeline::machines::{Machine, MachineSpan, MachineState};
use crate::model::timeline::window::During;

/// A finding lists this many spans. The JSON has all.
const SPANS_LISTED: usize = 6;

pub fn node(node: &Machine) -> Option<Finding> {
    let subject = Subject::Node(node.name.clone());
    unhealthy(node, &catalogue::NODE_WENT_UNHEALTHY, "node", "Node", subject)
}

/// It is caused by the nodes that its messages name.
pub fn pool(pool: &Machine, nodes: &[Machine]) -> Option<Finding> {
    let (code, subject) = (&catalogue::POOL_WENT_DEGRADED, Subject::Pool(pool.name.clone()));
    let finding = unhealthy(pool, code, "machineconfigpool", "Pool", subject)?;
    let is_named = |node: &&Machine| {
        let reporting = format!("Node {} is reporting", node.name);
        finding.evidence.iter().any(|line| line.contains(&reporting))
    };
    let causes: Vec<_> =
        nodes.iter().filter(is_named).map(|it| Subject::Node(it.name.clone())).collect();
    Some(finding.caused_by(causes))
}

fn unhealthy(
    machine: &Machine,
    code: &Code,
    kind: &str,
    noun: &str,
    subject: Subject,
) -> Option<Finding> {
    let faults: Vec<&MachineSpan> = machine.spans.iter().filter(|span| span.fault).collect();
    // Pools go on after an update has completed, so "no update was running" would mislead.
    let place = |span: &MachineSpan| match span.during {
        During::Outside => String::new(),
        during => words::during(during, span.update.as_deref()),
    };
    let first_place = place(faults.first()?);
    let times = [MachineState::NotReady, MachineState::Degraded].into_iter().filter_map(|state| {
        let count = faults.iter().filter(|span| span.kind == state).count() as u32;
        (count > 0).then(|| format!("{} {}", words::state(state), words::times(count, true)))
    });
    let headline = format!("{noun} {} was {}", machine.name, Vec::from_iter(times).join(" and "));
    let mut message = format!("{headline}.");
    if faults.iter().all(|span| place(span) == first_place) {
        message += &first_place;
    }
    if faults.iter().any(|span| span.ongoing) {
        message += " It has not recovered.";
    } else if faults.iter().any(|span| span.is_unresolved) {
        message += " No recovery is recorded.";
    }
    let (earlier, listed) = faults.split_at(faults.len().saturating_sub(SPANS_LISTED));
    let more =
        (!earlier.is_empty()).then(|| format!("{} earlier, shown by -o json", earlier.len()));
    let evidence = more.into_iter().chain(listed.iter().map(|span| describe(span)));
    let finding = Finding::new(code, format!("{kind}/{}", machine.name), message);
    Some(finding.evidence(evidence).about(subject, headline))
}

fn describe(span: &MachineSpan) -> String {
    let (first, last, length) =
        (text::time(span.first_seen), text::time(span.last_seen), length(span.seconds()));
    let times = match (span.from, span.to) {
        (Some(_), Some(_)) => format!("from {first} for {length}"),
        (Some(_), None) if span.ongoing => format!("from {first} for {length} so far"),
        (Some(_), None) => format!("from {first}, with no end recorded"),
        (None, Some(_)) => format!("until {last}, with no start recorded"),
        (None, None) => format!("at {first}, with no start recorded"),
    };
    let message = span.messages.last().map(|it| format!(": {}", words::quote(&it.message)));
    format!("{} {times}{}", words::state(span.kind), message.unwrap_or_default())
}

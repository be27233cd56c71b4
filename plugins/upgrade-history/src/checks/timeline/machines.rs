//! Findings about a node that was NotReady or Degraded, and a pool that was Degraded.

use triage_health::{Code, Finding, Subject};
use triage_text as text;

use super::words;
use crate::catalogue;
use crate::checks::words::length;
use crate::model::timeline::machines::{Machine, MachineSpan, MachineState};
use crate::model::timeline::window::During;

pub fn node(node: &Machine) -> Option<Finding> {
    let subject = Subject::Node(node.name.clone());
    unhealthy(node, &catalogue::NODE_WENT_UNHEALTHY, "node", "Node", subject)
}

/// It is caused by the nodes that its messages name.
pub fn pool(pool: &Machine, nodes: &[Machine]) -> Option<Finding> {
    let (code, subject) = (&catalogue::POOL_WENT_DEGRADED, Subject::Pool(pool.name.clone()));
    let finding = unhealthy(pool, code, "machineconfigpool", "Pool", subject)?;
    let mut causes = Vec::new();
    for node in nodes {
        let reporting = format!("Node {} is reporting", node.name);
        if finding.evidence.iter().any(|line| line.contains(&reporting)) {
            causes.push(Subject::Node(node.name.clone()));
        }
    }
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
    let mut times = Vec::new();
    for state in [MachineState::NotReady, MachineState::Degraded] {
        let count = faults.iter().filter(|span| span.kind == state).count() as u32;
        if count > 0 {
            times.push(format!("{} {}", words::state(state), words::times(count, true)));
        }
    }
    let headline = format!("{noun} {} was {}", machine.name, times.join(" and "));
    let mut message = format!("{headline}.");
    if faults.iter().all(|span| place(span) == first_place) {
        message += &first_place;
    }
    let is_ongoing = faults.iter().any(|span| span.ongoing);
    message += words::recovery(is_ongoing, faults.iter().any(|span| span.is_unresolved));
    let (earlier, listed) = words::latest(&faults);
    let evidence = earlier.into_iter().chain(listed.iter().map(|span| describe(span)));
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
    let message = span.messages.last().map(|last| format!(": {}", words::quote(&last.message)));
    format!("{} {times}{}", words::state(span.kind), message.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use MachineState::{Degraded, NotReady};

    use super::*;
    use crate::model::timeline::tests::machine_span as span;

    #[test]
    fn a_finding_sums_up_the_faults_of_a_node() {
        let cases = [
            (vec![MachineSpan { fault: false, ..span(NotReady, 1100, 1200) }], None),
            (
                vec![span(NotReady, 1100, 1200)],
                Some("Node a was NotReady once. This was during the update to 2."),
            ),
            (
                vec![span(Degraded, 1100, 1200), span(NotReady, 3000, 3100)],
                Some("Node a was NotReady once and Degraded once."),
            ),
            (
                vec![MachineSpan { ongoing: true, ..span(NotReady, 3000, 3100) }],
                Some("Node a was NotReady once. It has not recovered."),
            ),
        ];
        for (spans, expected) in cases {
            let finding = node(&Machine { name: "a".into(), spans, ..Machine::default() });
            assert_eq!(finding.map(|finding| finding.message).as_deref(), expected);
        }
    }
}

//! The timeline's findings and skipped checks.

mod conditions;
mod machines;
mod versions;
pub mod words;

use triage_health::{Commands, Finding, Next};
use triage_plugin::Skipped;
use triage_text as text;

use crate::catalogue;
use crate::model::timeline::Timeline;
use crate::model::timeline::operator::Operator;
use crate::model::timeline::spans::SpanKind;

pub fn findings(timeline: &Timeline, commands: &Commands) -> Vec<Finding> {
    let details = |operator: &Operator| {
        let command = commands.again(["timeline", &format!("--operator={}", operator.name)]);
        (!timeline.is_detailed).then_some(Next::command(command))
    };
    let mut findings = Vec::new();
    for operator in &timeline.operators {
        let early = operator.versions.iter().filter_map(|it| versions::early(operator, it));
        findings.extend(early.map(|finding| finding.suggest(details(operator))));
    }
    for kind in [SpanKind::Unavailable, SpanKind::Degraded] {
        for operator in &timeline.operators {
            let finding = conditions::unhealthy(operator, kind, timeline.is_single_node);
            findings.extend(finding.map(|finding| finding.suggest(details(operator))));
        }
    }
    for node in &timeline.nodes {
        let command = commands.again(["timeline", &format!("--node={}", node.name)]);
        let details = (!timeline.is_detailed).then_some(Next::command(command));
        findings.extend(machines::node(node).map(|finding| finding.suggest(details)));
    }
    findings.extend(timeline.pools.iter().filter_map(|it| machines::pool(it, &timeline.nodes)));
    findings
}

pub fn skipped(timeline: &Timeline) -> Vec<Skipped> {
    let mut skipped: Vec<_> = super::skipped_lines(&timeline.bad_lines).collect();
    if timeline.operators.is_empty() && timeline.nodes.is_empty() && timeline.pools.is_empty() {
        return skipped;
    }
    let no_version = (timeline.missing_version.as_ref())
        .map(|reason| format!("{reason}, so the times of the install and the updates are unknown"));
    let unrecognised = timeline.unrecognised.as_ref().map(|first| {
        let count = timeline.events.unrecognised + timeline.log_lines.unrecognised;
        let count = text::count(count, "status message");
        format!("{count} could not be fully parsed, such as: {}", words::unrecognised(first))
    });
    let gaps = [
        (
            &catalogue::OPERATORS,
            timeline.operators_extent.gap().filter(|_| !timeline.leaves_out_operators),
        ),
        (&catalogue::EVENTS, timeline.events_extent.gap()),
        (&catalogue::NODES, timeline.nodes_gap.clone()),
        (&catalogue::POOLS, timeline.pools_gap.clone()),
        (&catalogue::OPERATOR_LOGS, timeline.unread_log.clone()),
        (&catalogue::UPDATES, no_version),
        (&catalogue::MESSAGES, unrecognised),
    ];
    skipped.extend(gaps.into_iter().filter_map(|(check, gap)| Some(Skipped::new(check, gap?))));
    let uncovered = timeline.uncovered().into_iter().map(words::uncovered);
    skipped.extend(uncovered.map(|reason| Skipped::new(&catalogue::COVERAGE, reason)));
    skipped
}

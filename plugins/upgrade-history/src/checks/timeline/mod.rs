//! The timeline's findings and skipped checks.

mod conditions;
mod machines;
mod versions;
pub mod words;

use triage_health::{Finding, Next};
use triage_plugin::{Check, Checks, Context, Gap, Model, Needed};
use triage_text as text;

use super::{gaps, nodes, operators, pools, requests, version};
use crate::catalogue;
use crate::model::cluster::Cluster;
use crate::model::timeline::Timeline;
use crate::model::timeline::operator::Operator;
use crate::model::timeline::spans::SpanKind;
use crate::needs::{AUDITS, LEDGERS, OF_TIMELINE};

impl Model for Timeline {
    type Of<'a> = Timeline;
}

pub static CHECKS: Checks<Timeline> =
    Checks(&[&RECORDS, &OPERATORS, &EVENTS, &NODES, &POOLS, &LOGS, &UPDATES, &MESSAGES, &COVERAGE]);

pub static RECORDS: Check<Timeline> = Check {
    needs: &[Needed::Judged(&[&LEDGERS, &AUDITS], |timeline, _| {
        gaps::of_lines(&timeline.bad_lines)
    })],
    ..named_like(&gaps::RECORDS)
};
static OPERATORS: Check<Timeline> = Check {
    codes: &[
        &catalogue::VERSION_REPORTED_EARLY,
        &catalogue::AVAILABLE_FLAPPED,
        &catalogue::WENT_DEGRADED,
    ],
    needs: &[Needed::<Timeline>::Judged(&[&OF_TIMELINE.operators], lacking_operators)],
    findings: of_operators,
    ..named_like(&operators::UNHEALTHY)
};
pub static EVENTS: Check<Timeline> = Check {
    needs: &[Needed::Judged(&[&OF_TIMELINE.events], |timeline, _| {
        unless_empty(timeline, timeline.events_extent.gap())
    })],
    ..named_like(&requests::REQUESTED)
};
static NODES: Check<Timeline> = Check {
    codes: &[&catalogue::NODE_WENT_UNHEALTHY],
    needs: &[Needed::Judged(&[&OF_TIMELINE.nodes], |timeline, _| {
        unless_empty(timeline, timeline.nodes_gap.clone())
    })],
    findings: of_nodes,
    ..named_like(&nodes::DOWN)
};
static POOLS: Check<Timeline> = Check {
    codes: &[&catalogue::POOL_WENT_DEGRADED],
    needs: &[Needed::Judged(&[&OF_TIMELINE.pools], |timeline, _| {
        unless_empty(timeline, timeline.pools_gap.clone())
    })],
    findings: of_pools,
    ..named_like(&pools::HELD)
};
static LOGS: Check<Timeline> = Check {
    name: "logs",
    summary: "The timeline could read the operators' logs that it asked for",
    needs: &[Needed::Judged(&[&OF_TIMELINE.logs], |timeline, _| {
        unless_empty(timeline, timeline.unread_log.clone())
    })],
    ..Check::EMPTY
};
static UPDATES: Check<Timeline> = Check {
    needs: &[Needed::<Timeline>::Judged(&[&OF_TIMELINE.versions], lacking_version)],
    ..named_like(&version::CHECK)
};
pub static MESSAGES: Check<Timeline> = Check {
    name: "messages",
    summary: "Every operator status message was understood",
    needs: &[Needed::<Timeline>::Judged(&[], unparsed_messages)],
    ..Check::EMPTY
};
static COVERAGE: Check<Timeline> = Check {
    name: "coverage",
    summary: "The timeline has data for every operator and the whole time range",
    needs: &[Needed::Judged(&[], |timeline, _| {
        unless_empty(timeline, timeline.uncovered().into_iter().map(words::uncovered))
    })],
    ..Check::EMPTY
};

/// A name means the same in both reports.
const fn named_like(check: &Check<Cluster<'static>>) -> Check<Timeline> {
    Check {
        name: check.name,
        summary: check.summary,
        blind_spots: check.blind_spots,
        ..Check::EMPTY
    }
}

fn of_operators(timeline: &Timeline, context: &Context) -> Vec<Finding> {
    let next = |operator: &Operator| details("operator", &operator.name, timeline, context);
    let mut findings = Vec::new();
    for operator in &timeline.operators {
        let early = operator.versions.iter().filter_map(|new| versions::early(operator, new));
        findings.extend(early.map(|finding| finding.suggest(next(operator))));
    }
    for kind in [SpanKind::Unavailable, SpanKind::Degraded] {
        for operator in &timeline.operators {
            let finding = conditions::unhealthy(operator, kind, timeline.is_single_node);
            findings.extend(finding.map(|finding| finding.suggest(next(operator))));
        }
    }
    findings
}

fn of_nodes(timeline: &Timeline, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for node in &timeline.nodes {
        if let Some(finding) = machines::node(node) {
            findings.push(finding.suggest(details("node", &node.name, timeline, context)));
        }
    }
    findings
}

fn of_pools(timeline: &Timeline, _: &Context) -> Vec<Finding> {
    timeline.pools.iter().filter_map(|pool| machines::pool(pool, &timeline.nodes)).collect()
}

/// The command that lists each change, unless this timeline does so.
fn details(flag: &str, name: &str, timeline: &Timeline, context: &Context) -> Option<Next> {
    if timeline.is_detailed {
        return None;
    }
    Some(Next::command(context.commands.again(["timeline", &format!("--{flag}={name}")])))
}

/// A timeline with nothing in it says so once, and not for each check.
fn unless_empty(timeline: &Timeline, reasons: impl IntoIterator<Item = String>) -> Vec<Gap> {
    if timeline.operators.is_empty() && timeline.nodes.is_empty() && timeline.pools.is_empty() {
        return Vec::new();
    }
    reasons.into_iter().map(Gap::new).collect()
}

fn lacking_operators(timeline: &Timeline, _: &Context) -> Vec<Gap> {
    if timeline.leaves_out_operators {
        return Vec::new();
    }
    unless_empty(timeline, timeline.operators_extent.gap())
}

fn lacking_version(timeline: &Timeline, _: &Context) -> Vec<Gap> {
    let Some(why) = &timeline.missing_version else { return Vec::new() };
    let reason = format!("{why}, so the times of the install and the updates are unknown");
    unless_empty(timeline, [reason])
}

fn unparsed_messages(timeline: &Timeline, _: &Context) -> Vec<Gap> {
    let Some(first) = &timeline.unrecognised else { return Vec::new() };
    let count = timeline.events.unrecognised + timeline.log_lines.unrecognised;
    let (count, first) = (text::count(count, "status message"), words::unrecognised(first));
    unless_empty(timeline, [format!("{count} could not be fully parsed, such as: {first}")])
}

//! Findings about the version given with `--to`.

use triage_health::object::Condition;
use triage_health::{Commands, Finding, Next, Objection, Severity, Subject};
use triage_plugin::{Check, Context};
use triage_text as text;

use super::words::{self, VERSION_OBJECT, object, operator_object};
use super::{advice, version};
use crate::catalogue;
use crate::evidence::release;
use crate::model::History;
use crate::model::blockers::{Blocker, PRECONDITION};
use crate::model::cluster::Cluster;
use crate::model::gate::{Gate, Unsupported};
use crate::model::pools::PoolState;
use crate::model::updates::Hop;

/// These are about the target, and say nothing of the cluster's health.
pub static TARGET: Check<Cluster> = Check {
    codes: &[
        &catalogue::UNSUPPORTED_HOP,
        &catalogue::PRECONDITION_BLOCKING,
        &catalogue::HOSTED_CLUSTER_HELD,
        &catalogue::NODE_POOL_SKEW,
        &catalogue::TARGET_NOT_RECOMMENDED,
    ],
    findings,
    ..version::CHECK
};

fn findings(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let Ok(history) = &cluster.history else { return Vec::new() };
    let Some(gate) = &history.gate else { return Vec::new() };
    let commands = &context.commands;
    let mut findings = Vec::from_iter(unsupported(gate));
    findings.extend(blocked(gate, history, commands));
    findings.extend(hosted_cluster_held(cluster, commands));
    findings.extend(cluster.pools.iter().filter_map(|pool| node_pool_skew(pool, gate, commands)));
    findings.extend(not_recommended(gate, history));
    let objecting = |finding: Finding| match finding.severity {
        Severity::Error => finding.only_objecting_to(Objection::Update),
        Severity::Warning | Severity::Info => finding,
    };
    findings.into_iter().map(objecting).collect()
}

fn hosted_cluster_held(cluster: &Cluster, commands: &Commands) -> Option<Finding> {
    let hosted = cluster.hosted?;
    let (pause, conditions) = (hosted.pause(cluster.now.at), hosted.holding_conditions());
    let state = match (pause, conditions.first()) {
        (Some(_), _) => "is paused".to_owned(),
        (None, Some(condition)) => format!("has {}", condition.state()),
        (None, None) => return None,
    };
    let headline = format!("hosted cluster {} {state}", hosted.cluster.metadata.name);
    let message = format!("{} HyperShift would not start the update.", words::sentence(&headline));
    // What holds an update need not be the cause of the cluster's other faults.
    let is_holding = |fault: &Condition| conditions.iter().any(|own| own.kind == fault.kind);
    let subject = if pause.is_none() && hosted.faults().all(is_holding) {
        words::hosted_subject(hosted)
    } else {
        Subject::Operator("hypershift".to_owned())
    };
    let finding =
        Finding::new(&catalogue::HOSTED_CLUSTER_HELD, words::version_object(Some(hosted)), message)
            .evidence(pause.map(|pause| format!("spec.pausedUntil is {}", pause.0)))
            .evidence(conditions.into_iter().map(Condition::quote))
            .suggest(advice::describe_version(Some(hosted), commands))
            .about(subject, headline);
    Some(finding)
}

fn node_pool_skew(pool: &PoolState, gate: &Gate, commands: &Commands) -> Option<Finding> {
    let version = release::parse(pool.version?).filter(|own| gate.leaves_too_far_behind(own))?;
    let (name, target) = (pool.name, &gate.version);
    let headline =
        format!("NodePool {name} is at {version}, more than 3 minor versions behind {target}");
    let message = words::sentence(&headline) + " That is not supported. Update the NodePool first.";
    let finding = Finding::new(&catalogue::NODE_POOL_SKEW, words::pool_object(pool), message)
        .suggest(advice::describe_pool(pool, commands));
    Some(finding.about(Subject::Pool(name.to_owned()), headline))
}

fn unsupported(gate: &Gate) -> Option<Finding> {
    let (from, name) = (gate.from.as_ref()?, &gate.version);
    let (why, next) = match gate.unsupported? {
        Unsupported::Downgrade => (
            "OpenShift cannot go back to an older version.",
            "Update to a newer version that has the fix, or ask support.".to_owned(),
        ),
        Unsupported::SkipsMinor => (
            "OpenShift updates one minor version at a time.",
            match release::series(from) {
                (4, 22..) => "Update to 5.0 first.".to_owned(),
                (major, minor) => format!("Update to {major}.{} first.", minor.saturating_add(1)),
            },
        ),
    };
    let headline = format!("an update from {from} to {name} is not supported");
    let message = format!("{} {why}", words::sentence(&headline));
    let finding = Finding::new(&catalogue::UNSUPPORTED_HOP, object(name), message);
    Some(finding.suggest(Next::advice(next)).about(Subject::Update, headline))
}

fn blocked(gate: &Gate, history: &History, commands: &Commands) -> Vec<Finding> {
    let name = &gate.version;
    let blocking = |blocker: &Blocker, verb: &str| {
        let operator = &blocker.operator;
        let message = format!("An update to {name} {verb} fail the precondition {PRECONDITION}.");
        Finding::new(&catalogue::PRECONDITION_BLOCKING, operator_object(operator), message)
            .evidence([words::blocker_line(blocker)])
            .suggest(advice::describe_operator(operator, history.hosted, commands))
            .about(
                Subject::Operator(operator.clone()),
                format!("operator {operator} {verb} block an update to {name}"),
            )
    };
    let mut findings: Vec<Finding> =
        gate.blockers.iter().map(|blocker| blocking(blocker, "would")).collect();
    let possible = gate.possible_blockers.iter();
    findings.extend(possible.map(|blocker| blocking(blocker, "may").at_most(Severity::Warning)));
    findings.extend(gate.preconditions.iter().map(words::precondition).map(|failed| {
        let headline = format!("an update to {name} would fail the precondition {}", failed.name);
        Finding::new(&catalogue::PRECONDITION_BLOCKING, object(name), words::sentence(&headline))
            .evidence([words::precondition_line(&failed)])
            .about(Subject::Update, headline)
    }));
    findings
}

pub fn force_left_set(history: &History, commands: &Commands) -> Option<Finding> {
    if history.gate.is_none() || !history.is_force_set() {
        return None;
    }
    let message = "spec.desiredUpdate.force is true. A patch that changes only the version would force that update.";
    let patch = r#"{"spec":{"desiredUpdate":{"force":false}}}"#;
    let next = match history.running {
        Some(_) => Next::advice("Set force to false after the running update completes."),
        None => {
            Next::write(commands.client(["patch", VERSION_OBJECT, "--type=merge", "-p", patch]))
        }
    };
    let finding = Finding::new(&catalogue::FORCE_LEFT_SET, VERSION_OBJECT, message);
    Some(finding.suggest(next).titled("force is still set in the ClusterVersion"))
}

fn not_recommended(gate: &Gate, history: &History) -> Option<Finding> {
    let name = &gate.version;
    let channel = history.channel().unwrap_or("its channel");
    if gate.hop == Hop::SameRelease || gate.unsupported.is_some() {
        return None;
    }
    let message = match (gate.offered, gate.recommended) {
        (_, Some(true)) => return None,
        (_, Some(false)) => format!("{name} has a known risk that applies to this cluster."),
        (Some(true), None) => format!("The risks of {name} could not be evaluated."),
        (Some(false), _) => format!("{name} is not offered to this cluster in {channel}."),
        (None, _) => {
            format!(
                "The risks of {name} are unknown. The cluster has not retrieved a list of updates."
            )
        }
    };
    let risks = (gate.risks.iter())
        .map(|risk| format!("{}: {} {}", risk.name, text::one_line(&risk.message), risk.url));
    let verdict = gate.recommendation.iter().map(|message| text::one_line(message));
    let headline = match gate.offered {
        Some(false) => format!("{name} is not offered in {channel}"),
        _ => format!("the update to {name} is not recommended"),
    };
    let finding = Finding::new(&catalogue::TARGET_NOT_RECOMMENDED, object(name), message);
    let finding = finding.evidence(verdict).evidence(risks).about(Subject::Update, headline);
    // A disconnected cluster never has a list.
    Some(if gate.offered.is_none() { finding.at_most(Severity::Info) } else { finding })
}

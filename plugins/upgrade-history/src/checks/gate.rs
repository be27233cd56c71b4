//! Findings about the version given with `--to`.

use triage::{Commands, Finding, Next, Severity, Subject, text};

use super::advice;
use super::words::{self, VERSION_OBJECT, object, operator_object};
use crate::catalogue;
use crate::evidence::release;
use crate::model::History;
use crate::model::blockers::{Blocker, PRECONDITION};
use crate::model::gate::{Gate, Unsupported};
use crate::model::updates::Hop;

pub fn unsupported(gate: &Gate) -> Option<Finding> {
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

pub fn blocked(gate: &Gate, history: &History, commands: &Commands) -> Vec<Finding> {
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
    let mut findings: Vec<Finding> = gate.blockers.iter().map(|it| blocking(it, "would")).collect();
    let possible = gate.possible_blockers.iter();
    findings.extend(possible.map(|it| blocking(it, "may").at_most(Severity::Warning)));
    findings.extend(gate.preconditions.iter().map(words::precondition).map(|failed| {
        let headline = format!("an update to {name} would fail the precondition {}", failed.name);
        Finding::new(&catalogue::PRECONDITION_BLOCKING, object(name), words::sentence(&headline))
            .evidence([words::precondition_line(&failed)])
            .about(Subject::Update, headline)
    }));
    findings
}

pub fn force_left_set(history: &History, commands: &Commands) -> Option<Finding> {
    let message = "spec.desiredUpdate.force is true. A patch that changes only the version would force that update.";
    let patch = r#"{"spec":{"desiredUpdate":{"force":false}}}"#;
    let next = match history.running {
        Some(_) => Next::advice("Set force to false after the running update completes."),
        None => {
            Next::write(commands.client(["patch", VERSION_OBJECT, "--type=merge", "-p", patch]))
        }
    };
    history.is_force_set().then(|| {
        Finding::new(&catalogue::FORCE_LEFT_SET, VERSION_OBJECT, message)
            .suggest(next)
            .titled("force is still set in the ClusterVersion")
    })
}

pub fn not_recommended(gate: &Gate, history: &History) -> Option<Finding> {
    let name = &gate.version;
    let channel = history.channel().unwrap_or("its channel");
    let message = match (gate.offered, gate.recommended) {
        _ if gate.hop == Hop::SameRelease || gate.unsupported.is_some() => return None,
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
    let verdict = gate.recommendation.iter().map(|it| text::one_line(it));
    let headline = format!("the update to {name} is not recommended");
    let finding = Finding::new(&catalogue::TARGET_NOT_RECOMMENDED, object(name), message);
    let finding = finding.evidence(verdict).evidence(risks).about(Subject::Update, headline);
    // A disconnected cluster never has a list.
    Some(if gate.offered.is_none() { finding.at_most(Severity::Info) } else { finding })
}

//! Findings about the version given with `--to`.

use triage::{Commands, Finding, Next, Severity};

use super::advice;
use super::words::{self, MESSAGE, VERSION_OBJECT, object, one_line, operator_object};
use crate::catalogue;
use crate::model::History;
use crate::model::blockers::{Blocker, PRECONDITION};
use crate::model::gate::{Gate, Unhealthy};
use crate::model::updates::Hop;

pub fn blocked(gate: &Gate, commands: &Commands) -> Vec<Finding> {
    let name = &gate.version;
    let blocking = |blocker: &Blocker, verb: &str| {
        let message = format!("An update to {name} {verb} fail the precondition {PRECONDITION}.");
        Finding::new(&catalogue::PRECONDITION_BLOCKING, operator_object(&blocker.operator), message)
            .evidence([words::blocker_line(blocker)])
            .suggest(advice::describe(&blocker.operator, commands))
    };
    let mut findings: Vec<Finding> = gate.blockers.iter().map(|it| blocking(it, "would")).collect();
    let possible = gate.possible_blockers.iter();
    findings.extend(possible.map(|it| blocking(it, "may").at_most(Severity::Warning)));
    findings.extend(gate.preconditions.iter().map(words::precondition).map(|failed| {
        let message = format!("An update to {name} would fail the precondition {}.", failed.name);
        Finding::new(&catalogue::PRECONDITION_BLOCKING, object(name), message)
            .evidence([words::precondition_line(&failed)])
    }));
    findings
}

pub fn unhealthy_operators(gate: &Gate, commands: &Commands) -> Vec<Finding> {
    let finding = |it: &Unhealthy| {
        let (operator, state, since) =
            (&it.operator, words::operator_state(it.state), words::since(it.since));
        let message =
            format!("{operator} is {state}{since}. An update cannot complete until it is healthy.");
        Finding::new(&catalogue::OPERATOR_UNHEALTHY, operator_object(operator), message)
            .evidence(Some(one_line(&it.message, MESSAGE)).filter(|line| !line.is_empty()))
            .suggest(advice::describe(operator, commands))
    };
    gate.unhealthy_operators.iter().map(finding).collect()
}

pub fn paused_pools(gate: &Gate, commands: &Commands) -> Vec<Finding> {
    let finding = |pool: &String| {
        let object = format!("machineconfigpool/{pool}");
        let message = format!("The pool {pool} is paused. Its nodes would not be updated.");
        Finding::new(&catalogue::POOL_PAUSED, &object, message)
            .suggest(Next::command(commands.client(["describe", &object])))
    };
    gate.paused_pools.iter().map(finding).collect()
}

pub fn force_left_set(history: &History, commands: &Commands) -> Option<Finding> {
    let message = "spec.desiredUpdate.force is true. A patch that changes only the version would force that update.";
    let patch = r#"{"spec":{"desiredUpdate":{"force":false}}}"#;
    let next = match history.running {
        Some(_) => Next::advice("Set force to false after the running update completes."),
        None => {
            Next::command(commands.client(["patch", VERSION_OBJECT, "--type=merge", "-p", patch]))
        }
    };
    history
        .is_force_set()
        .then(|| Finding::new(&catalogue::FORCE_LEFT_SET, VERSION_OBJECT, message).suggest(next))
}

pub fn not_recommended(gate: &Gate, history: &History) -> Option<Finding> {
    let name = &gate.version;
    let channel = history.channel().unwrap_or("its channel");
    let message = match (gate.offered, gate.recommended) {
        _ if gate.hop == Hop::SameRelease => return None,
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
        .map(|risk| format!("{}: {} {}", risk.name, one_line(&risk.message, MESSAGE), risk.url));
    let verdict = gate.recommendation.iter().map(|it| one_line(it, MESSAGE));
    let finding = Finding::new(&catalogue::TARGET_NOT_RECOMMENDED, object(name), message);
    let finding = finding.evidence(verdict).evidence(risks);
    // A disconnected cluster never has a list.
    Some(if gate.offered.is_none() { finding.at_most(Severity::Info) } else { finding })
}

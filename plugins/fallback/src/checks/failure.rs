//! Findings about a revision that failed on one node. The pods alone are enough for them.

use triage_health::{Commands, Finding};
use triage_text::{count, some_of, time};

use super::advice::next_step;
use super::links;
use super::words::{crash_lines, object, revision};
use crate::catalogue::{self, Operand};
use crate::model::fix::Fix;
use crate::model::node::{Node, NodeState};

const CHECKS_SHOWN: usize = 5;

pub fn of_node(operand: Operand, node: &Node, commands: &Commands) -> Option<Finding> {
    let finding = match node.state {
        NodeState::FellBack => fell_back(operand, node),
        NodeState::InstallFailed => install_failed(operand, node),
        _ => return None,
    };
    let finding = finding.about(links::subject(operand), headline(operand, node));
    if node.node_down {
        let next = next_step(operand, Fix::RestoreNode(Some(&node.name)), commands);
        return Some(finding.caused_by(links::cause(operand, node)).suggest(next));
    }
    let fix = if node.installer_failed() { Fix::of_installer(node) } else { Fix::Diff };
    Some(finding.suggest(next_step(operand, fix, commands)))
}

pub fn headline(operand: Operand, node: &Node) -> String {
    let (name, failed) = (&node.name, revision(node.failed_revision));
    match node.state {
        NodeState::FellBack => {
            let running = revision(node.running_revision);
            let checks = failed_checks(node);
            format!("{operand} {failed} failed on {name}, which fell back to {running}{checks}")
        }
        _ => format!("{operand} {failed} fails to install on {name}"),
    }
}

/// The end of a headline, if the startup monitor's log names any check.
fn failed_checks(node: &Node) -> String {
    let names = Vec::from_iter(node.failed_checks.iter().map(|check| &*check.name));
    match names[..] {
        [] => String::new(),
        [only] => format!(": its health check {only} failed"),
        _ => format!(": its health checks {} failed", some_of(&names, 2)),
    }
}

pub fn failure_lines(node: &Node) -> Vec<String> {
    let Some(failure) = &node.failure else { return Vec::new() };
    let mut lines = failure.lines.clone();
    if failure.is_fallback
        && let Some(reason) = &failure.reason
        && let Some(first) = lines.first_mut()
    {
        *first = format!("last probe ({reason}): {first}");
    }
    for check in node.failed_checks.iter().take(CHECKS_SHOWN) {
        let (times, last) = (count(check.count, "time"), time(check.last));
        lines.push(format!("earlier probes: {} failed {times}, last at {last}", check.name));
    }
    lines
}

fn attempts(node: &Node, times: u32) -> String {
    let at = node.failure.as_ref().and_then(|failure| failure.at);
    match (times, at) {
        (0 | 1, Some(at)) => format!(" at {}", time(at)),
        (0 | 1, None) => String::new(),
        (_, Some(at)) => format!(" {times} times, last at {}", time(at)),
        (_, None) => format!(" {times} times"),
    }
}

fn retry(node: &Node) -> String {
    match node.next_retry {
        Some(at) => format!(" The operator retries at {}.", time(at)),
        None if node.retrying => " The operator is trying it again now.".to_owned(),
        None => String::new(),
    }
}

pub fn fell_back(operand: Operand, node: &Node) -> Finding {
    let message = format!(
        "The new pod of {} failed{}, and the node runs {}.{}",
        revision(node.failed_revision),
        attempts(node, node.fallback_count),
        revision(node.running_revision),
        retry(node)
    );
    Finding::new(&catalogue::REVISION_FELL_BACK, object(operand, Some(node)), message)
        .evidence(failure_lines(node))
        .evidence(crash_lines(node).into_iter().map(|line| format!("the fallback pod: {line}")))
}

pub fn install_failed(operand: Operand, node: &Node) -> Finding {
    let failure = node.failure.as_ref();
    let what = if node.installer_failed() { "installer" } else { "pod" };
    let running = node.running_revision.map(|number| format!(" The node runs revision {number}."));
    let message = format!(
        "The {what} of {} failed{}.{}{}",
        revision(node.failed_revision),
        attempts(node, failure.map_or(0, |failure| failure.count)),
        running.unwrap_or_default(),
        retry(node)
    );
    let pods = node.installers.newest.as_ref().map(|(name, phase)| {
        let failed = count(node.installers.failed, "failed installer pod");
        format!("{failed}; the newest attempt is {name} ({phase:?})")
    });
    Finding::new(&catalogue::INSTALLER_FAILED, object(operand, Some(node)), message)
        .evidence(failure_lines(node))
        .evidence(pods)
}

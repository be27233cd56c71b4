//! The first line: the problems by their headlines, then what is unknown, and then what is well.

use triage_health::{Finding, Severity, Subject};
use triage_text as text;

use crate::catalogue::{OPERAND_DOWN, Operand, POD_UNHEALTHY, UNSUPPORTED_OVERRIDE};
use crate::checks::rollout;
use crate::checks::words::revision;
use crate::model::node::NodeState;
use crate::model::suspects::SetBy;
use crate::model::{Rollout, Rollouts};

/// Problems that the first line names, beside the blocked rollouts.
const FAULTS_NAMED: usize = 3;

/// `findings` are in the order of the report.
pub fn of(rollouts: &Rollouts, findings: &[Finding]) -> String {
    let mut sentences = problems(rollouts, findings);
    if rollouts.known.is_empty() {
        let reason = rollouts.unanswered().unwrap_or_default();
        if sentences.is_empty() {
            return format!("Cannot read the state of the static pods: {reason}.");
        }
        sentences.push(format!("The rest is unknown: {reason}."));
    } else {
        sentences.extend(unknown(rollouts));
        sentences.extend(progress(rollouts, findings));
    }
    sentences.join(" ")
}

/// Each problem once. A blocked rollout is always named, and with its suspect.
fn problems(rollouts: &Rollouts, findings: &[Finding]) -> Vec<String> {
    let (mut sentences, mut faults) = (Vec::new(), Vec::new());
    let mut blocked = Vec::from_iter(rollouts.blocked());
    for finding in findings.iter().filter(|finding| is_problem(finding)) {
        let Some(title) = &finding.links.headline else { continue };
        let sentence = format!("{title}.");
        if let Some(at) = blocked.iter().position(|rollout| headline(rollout) == sentence) {
            sentences.push(sentence);
            sentences.extend(blame(blocked.remove(at)));
        } else if let Some(sentence) = fault(finding, rollouts, findings)
            && !sentences.contains(&sentence)
        {
            sentences.push(sentence.clone());
            faults.push(sentence);
        }
    }
    if faults.len() > FAULTS_NAMED + 1 {
        let unnamed = &faults[FAULTS_NAMED..];
        sentences.retain(|sentence| !unnamed.contains(sentence));
        sentences.push(format!("There are {} more faults.", unnamed.len()));
    }
    sentences
}

/// An override breaks nothing that runs.
fn is_problem(finding: &Finding) -> bool {
    finding.severity > Severity::Info && finding.code != UNSUPPORTED_OVERRIDE.name
}

/// The pods of one operand or node that is down are one problem. `None` if another tells of it.
fn fault(finding: &Finding, rollouts: &Rollouts, findings: &[Finding]) -> Option<String> {
    let links = &finding.links;
    if finding.code == POD_UNHEALTHY.name {
        let mut all_down = findings.iter().filter(|other| other.code == OPERAND_DOWN.name);
        if all_down.any(|down| down.links.subject == links.subject) {
            return None;
        }
        if let [Subject::Node(name)] = &links.causes[..] {
            let mut blocking = rollouts.known.iter().filter_map(Rollout::blocking_node);
            if blocking.any(|node| node.node_down && node.name == *name) {
                return None;
            }
            return Some(format!("Node {name} is not ready, so its static pods may be down."));
        }
    }
    Some(format!("{}.", links.headline.as_ref()?))
}

fn blame(rollout: &Rollout) -> Option<String> {
    let blocker = rollout.blocker.as_ref()?;
    Some(match rollout.suspects.prime() {
        [] if rollout.suspects.unknown.is_some() || !blocker.may_be_config() => return None,
        [] => "Nothing in its config changed.".to_owned(),
        [only] => match only.set_by {
            SetBy::Override => format!("Suspect: the override {}.", only.path),
            SetBy::Edited => {
                format!("Suspect: the override {}, which now has another value.", only.path)
            }
            SetBy::Withdrawn => format!("Suspect: {}, which is no longer set.", only.path),
            _ => format!("Suspect: {}.", only.path),
        },
        several => {
            let paths: Vec<&str> = several.iter().map(|suspect| &*suspect.path).collect();
            format!("Suspects: {}.", text::some_of(&paths, 3))
        }
    })
}

fn unknown(rollouts: &Rollouts) -> Option<String> {
    let unread = rollouts.missing.iter().filter(|(_, why)| why.is_failed_read());
    let doubted = rollouts.known.iter().filter(|rollout| rollout.doubt().is_some());
    let mut names: Vec<&str> = unread.map(|(operand, _)| operand.name()).collect();
    names.extend(doubted.map(|rollout| rollout.operand.name()));
    if names.is_empty() {
        return None;
    }
    Some(format!("The state of {} is unknown.", names.join(", ")))
}

/// The rollouts that are under way. Those that are done are named only if all is calm.
fn progress(rollouts: &Rollouts, findings: &[Finding]) -> Vec<String> {
    let whole = rollouts.known.iter().filter(|rollout| rollout.doubt().is_none());
    let (settled, unsettled): (Vec<_>, Vec<_>) = whole.partition(|rollout| rollout.is_settled());
    if !unsettled.is_empty() || findings.iter().any(|finding| finding.severity == Severity::Error) {
        let moving = unsettled.into_iter().filter(|rollout| rollout.blocker.is_none());
        return moving.map(headline).collect();
    }
    if settled.len() == Operand::ALL.len() {
        return vec!["All 4 operands have rolled out their latest revision.".to_owned()];
    }
    settled.into_iter().map(headline).collect()
}

/// One sentence on where an operand stands.
pub fn headline(rollout: &Rollout) -> String {
    let (operand, nodes) = (rollout.operand, &rollout.nodes);
    let latest = revision(rollout.latest());
    if let Some(blocker) = &rollout.blocker {
        return format!("{}.", rollout::headline(rollout, blocker));
    }
    if rollout.latest().is_none() {
        return format!("{operand} has no revision yet.");
    }
    if rollout.is_settled() {
        return format!("{operand} has rolled out {latest}.");
    }
    let done = nodes.iter().filter(|node| node.state == NodeState::Settled).count();
    let moving = nodes.iter().find(|node| node.state == NodeState::RollingOut);
    let turn = match moving {
        Some(node) if node.runs_new_pod() && node.has_unready_pod() => {
            format!(", now on {}, where the new pod is not ready yet", node.name)
        }
        Some(node) => format!(", now on {}", node.name),
        None => String::new(),
    };
    let all = text::count(nodes.len(), "node");
    format!("{operand} is rolling out {latest}: {done} of {all} done{turn}.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::tests::*;

    #[test]
    fn a_finding_of_any_code_leads_by_its_headline() {
        let evidence = [evidence(&[node(1, 2), crashing(2, 1)])];
        let rollouts = Rollouts::of(&evidence, &context());
        let new = triage_health::Code { name: "new", ..OPERAND_DOWN };
        let mut findings = vec![Finding::new(&new, "disk", "").titled("The disk is full")];
        findings.extend(crate::checks::CHECKS.run(&rollouts, &context()).findings);
        let crashed = "kube-apiserver is rolling out revision 2, and revision 2 has crashed on m0.";
        assert_eq!(of(&rollouts, &findings), format!("The disk is full. {crashed}"));
    }
}

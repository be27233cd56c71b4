//! The first line.

use triage_health::{Finding, Severity};
use triage_text as text;

use crate::catalogue;
use crate::checks::rollout;
use crate::checks::words::revision;
use crate::model::node::NodeState;
use crate::model::suspects::SetBy;
use crate::model::{Rollout, Rollouts};

/// Findings that the first line names, beside the blocked rollouts.
const FAULTS_NAMED: usize = 3;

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
    let turn = moving.map_or(String::new(), |node| match &node.pod {
        Some(pod) if node.runs_new_pod() && pod.is_unready() => {
            format!(", now on {}, where the new pod is not ready yet", node.name)
        }
        _ => format!(", now on {}", node.name),
    });
    let all = text::count(nodes.len(), "node");
    format!("{operand} is rolling out {latest}: {done} of {all} done{turn}.")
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

/// The faults that no blocked rollout's sentence tells of, worst first. A node that is down is
/// named once, and not for each of its pods.
fn faults(rollouts: &Rollouts, findings: &[Finding], reported: &[String]) -> Vec<String> {
    let mut findings: Vec<&Finding> =
        findings.iter().filter(|it| it.code != catalogue::UNSUPPORTED_OVERRIDE.name).collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let blockers = || rollouts.known.iter().filter_map(|it| it.blocker.as_ref()?.node.as_ref());
    let mut faults: Vec<String> = Vec::new();
    let down = findings.iter().filter(|it| it.code == catalogue::OPERAND_DOWN.name);
    let down: Vec<_> = down.map(|it| &it.links.subject).collect();
    for Finding { links, severity, code, .. } in findings {
        let sentence = match (&links.causes[..], &links.headline) {
            _ if *code == catalogue::POD_UNHEALTHY.name && down.contains(&&links.subject) => None,
            ([triage_health::Subject::Node(node)], _) if *code == catalogue::POD_UNHEALTHY.name => {
                let is_reported = blockers().any(|it| it.node_down && it.name == *node);
                (!is_reported)
                    .then(|| format!("Node {node} is not ready, so its static pods may be down."))
            }
            (_, Some(headline)) if *severity > Severity::Info => Some(format!("{headline}.")),
            _ => None,
        };
        faults.extend(sentence.filter(|it| !reported.contains(it) && !faults.contains(it)));
    }
    if faults.len() > FAULTS_NAMED + 1 {
        let more = faults.split_off(FAULTS_NAMED).len();
        faults.push(format!("There are {more} more faults."));
    }
    faults
}

/// Faults come first, then what is unknown, and only then what is well.
pub fn of(rollouts: &Rollouts, findings: &[Finding]) -> String {
    let blocked = rollouts.known.iter().filter(|rollout| rollout.blocker.is_some());
    let mut sentences: Vec<String> =
        blocked.flat_map(|rollout| [Some(headline(rollout)), blame(rollout)]).flatten().collect();
    sentences.extend(faults(rollouts, findings, &sentences));
    if rollouts.known.is_empty() {
        let reason = rollouts.unanswered().unwrap_or_default();
        sentences.push(match (rollouts.platform, sentences.is_empty()) {
            (Some(_), _) => format!("Does not apply: {reason}."),
            (None, true) => format!("Cannot read the state of the static pods: {reason}."),
            (None, false) => format!("The rest is unknown: {reason}."),
        });
        return sentences.join(" ");
    }
    let (doubted, whole): (Vec<_>, Vec<_>) =
        rollouts.known.iter().partition(|it| it.doubt().is_some());
    let unread = rollouts.missing.iter().filter(|(_, why)| why.is_failed_read());
    let unknown: Vec<&str> = unread
        .map(|(operand, _)| *operand)
        .chain(doubted.iter().map(|it| it.operand))
        .map(|it| it.name())
        .collect();
    if !unknown.is_empty() {
        sentences.push(format!("The state of {} is unknown.", unknown.join(", ")));
    }
    let (settled, others): (Vec<_>, Vec<_>) = whole.into_iter().partition(|it| it.is_settled());
    sentences.extend(others.iter().filter(|it| it.blocker.is_none()).map(|it| headline(it)));
    match settled[..] {
        _ if !others.is_empty() || findings.iter().any(|it| it.severity == Severity::Error) => {}
        [_, _, _, _] => {
            sentences.push("All 4 operands have rolled out their latest revision.".into())
        }
        _ => sentences.extend(settled.iter().map(|rollout| headline(rollout))),
    }
    sentences.join(" ")
}

//! The causes of Upgradeable=False, by operator.

use jiff::Timestamp;
use semver::Version;
use triage_health::object::{
    ClusterOperator, ClusterVersion, ComponentOverride, Condition, Status, UpdateState,
};

use crate::evidence::snapshots::current_refusal;
use crate::evidence::{UPGRADEABLE, release};

/// The precondition that blockers fail.
pub const PRECONDITION: &str = "ClusterVersionUpgradeable";
/// Stands for the operator where the cause is the CVO's own.
pub const CVO: &str = "cluster-version";
const OVERRIDES: &str = "ClusterVersionOverridesSet";

/// One cause of Upgradeable=False.
#[derive(Debug, Clone)]
pub struct Blocker {
    pub operator: String,
    pub reason: String,
    pub cause: Cause,
    pub since: Option<Timestamp>,
    /// Whether it blocks only minor updates.
    pub minor_only: Option<bool>,
}

#[derive(Debug, Clone)]
pub enum Cause {
    /// A condition's message.
    Quoted(String),
    /// The overrides that no condition mentions yet.
    Unmanaged(Vec<ComponentOverride>),
}

/// Whether a blocker stops only minor updates, when the CVO of `cvo` decides.
pub fn is_minor_only(reason: &str, cvo: Option<&Version>) -> Option<bool> {
    let series = cvo.map(release::series);
    match reason {
        OVERRIDES => series.map(|series| series >= (4, 22)),
        _ if series.is_some_and(|series| series <= (4, 3)) => None,
        _ => Some(true),
    }
}

/// The version whose CVO will judge the next request.
pub fn cvo_version(version: &ClusterVersion) -> Option<Version> {
    let refused = current_refusal(version).map(|(news, _)| news.release);
    let running = version.status.history.iter().find(|entry| {
        entry.state == UpdateState::Completed
            || !refused.as_ref().is_some_and(|refused| release::matches(refused, entry))
    });
    release::parse(&running?.version)
}

pub fn all(version: &ClusterVersion, operators: &[&ClusterOperator]) -> Vec<Blocker> {
    let mut blockers = Vec::new();
    for operator in operators {
        if let Some(own) = operator.when(UPGRADEABLE, Status::False) {
            blockers.push(quoted(&operator.metadata.name, &own.reason, &own.message, own));
        }
    }
    // The precondition reads this summary, so its causes count even where the operator disagrees.
    if let Some(summary) = version.when(UPGRADEABLE, Status::False) {
        for cause in causes(&summary.message) {
            let condition = part_with(cause, version).unwrap_or(summary);
            blockers.extend(unless_known(cause, condition, &blockers));
        }
    }
    let unmanaged = Vec::from_iter(
        version.spec.overrides.iter().filter(|component| component.unmanaged).cloned(),
    );
    if !unmanaged.is_empty() && !blockers.iter().any(|known| known.reason == OVERRIDES) {
        let (operator, reason, cause) = (CVO.into(), OVERRIDES.into(), Cause::Unmanaged(unmanaged));
        blockers.push(Blocker { operator, reason, cause, since: None, minor_only: None });
    }
    let cvo = cvo_version(version);
    let by_example = has_held_patch(version, cvo.as_ref()).then_some(false);
    for blocker in &mut blockers {
        blocker.minor_only = is_minor_only(&blocker.reason, cvo.as_ref()).or(by_example);
    }
    blockers
}

fn quoted(operator: &str, reason: &str, message: &str, condition: &Condition) -> Blocker {
    Blocker {
        operator: operator.to_owned(),
        reason: reason.to_owned(),
        cause: Cause::Quoted(message.trim().to_owned()),
        since: condition.last_transition_time,
        minor_only: None,
    }
}

/// The condition, such as UpgradeableAdminAckRequired, that the summary has this cause from.
fn part_with<'a>(cause: &str, version: &'a ClusterVersion) -> Option<&'a Condition> {
    version.status.conditions.iter().find(|part| {
        part.kind != UPGRADEABLE
            && part.kind.starts_with(UPGRADEABLE)
            && part.message.contains(cause)
    })
}

fn unless_known(cause: &str, condition: &Condition, known: &[Blocker]) -> Option<Blocker> {
    if let Some((operator, reason, message)) = of_operator(cause, &condition.reason) {
        let is_new = known.iter().all(|blocker| blocker.operator != operator);
        return is_new.then(|| quoted(operator, reason, message, condition));
    }
    // From 4.23 the summary has an operator's message, and not its name.
    for blocker in known {
        if let Cause::Quoted(own) = &blocker.cause
            && !own.is_empty()
            && cause.trim().ends_with(own)
        {
            return None;
        }
    }
    Some(quoted(CVO, own_reason(cause, &condition.reason), cause, condition))
}

/// Whether the precondition refuses a patch update now.
fn has_held_patch(version: &ClusterVersion, cvo: Option<&Version>) -> bool {
    let Some((news, _)) = current_refusal(version) else { return false };
    let target = release::parse(&news.release.version);
    news.risks.preconditions.iter().any(|failed| failed.name == PRECONDITION)
        && target.as_ref().map(release::series) == cvo.map(release::series)
}

/// The bullets of a summary of several causes, or else the whole message.
fn causes(message: &str) -> Vec<&str> {
    let is_heading = |text: &str| {
        text.starts_with("Multiple cluster operators ") || text.contains(" for multiple reasons")
    };
    match message.split_once("\n* ") {
        Some((heading, bullets)) if is_heading(heading) => {
            bullets.split("\n* ").filter(|bullet| !is_heading(bullet)).collect()
        }
        _ => vec![message],
    }
}

/// `Cluster operator X should not be upgraded between minor versions: [REASON: ]MESSAGE`. The
/// reason is in the text only where several operators share the condition.
fn of_operator<'a>(cause: &'a str, reason: &'a str) -> Option<(&'a str, &'a str, &'a str)> {
    let (name, rest) = cause.strip_prefix("Cluster operator ")?.split_once(' ')?;
    let (_, message) = rest.split_once(':').filter(|(verb, _)| verb.contains("be upgraded"))?;
    let is_shared = matches!(reason, "ClusterOperatorsNotUpgradeable" | "MultipleReasons");
    Some(match message.trim_start().split_once(':') {
        Some((own, message)) if is_shared && !own.contains(' ') => (name, own, message),
        _ => (name, reason, message),
    })
}

fn own_reason<'a>(cause: &str, reason: &'a str) -> &'a str {
    let is_overrides = cause.starts_with("Disabling ownership via cluster version overrides");
    if is_overrides { OVERRIDES } else { reason }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn the_summary_adds_only_what_no_operator_says() {
        let status = |message| json!({"conditions": [{"type": UPGRADEABLE, "status": "False", "message": message}]});
        let operator = json!({"metadata": {"name": "a"}, "status": status("it is old")});
        let operator: ClusterOperator = from_value(operator).unwrap();
        let cases = [
            ("Cluster operator a should not be upgraded: other words", "a"),
            ("Cluster operator b should not be upgraded: it is old", "a b"),
            ("An update is blocked: it is old", "a"),
            ("An acknowledgement is needed", "a cluster-version"),
        ];
        for (summary, expected) in cases {
            let blockers =
                all(&from_value(json!({"status": status(summary)})).unwrap(), &[&operator]);
            let names = Vec::from_iter(blockers.iter().map(|blocker| &*blocker.operator));
            assert_eq!(names.join(" "), expected, "{summary}");
        }
    }
}

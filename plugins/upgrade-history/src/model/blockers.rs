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
            || !refused.as_ref().is_some_and(|it| release::matches(it, entry))
    });
    release::parse(&running?.version)
}

pub fn all(version: &ClusterVersion, operators: &[&ClusterOperator]) -> Vec<Blocker> {
    let cvo = cvo_version(version);
    let has_held_patch = current_refusal(version).is_some_and(|(news, _)| {
        let target = release::parse(&news.release.version);
        news.risks.preconditions.iter().any(|failed| failed.name == PRECONDITION)
            && target.as_ref().map(release::series) == cvo.as_ref().map(release::series)
    });
    let blocker = |operator: &str, reason: &str, cause, since| Blocker {
        operator: operator.to_owned(),
        reason: reason.to_owned(),
        cause,
        since,
        minor_only: is_minor_only(reason, cvo.as_ref()).or(has_held_patch.then_some(false)),
    };
    let quoted = |message: &str| Cause::Quoted(message.trim().to_owned());

    let mut blockers = Vec::new();
    for operator in operators {
        if let Some(it) = operator.when(UPGRADEABLE, Status::False) {
            let name = &operator.metadata.name;
            blockers.push(blocker(name, &it.reason, quoted(&it.message), it.last_transition_time));
        }
    }
    // The precondition reads this summary, so its causes count even where the operator disagrees.
    if let Some(summary) = version.when(UPGRADEABLE, Status::False) {
        for cause in causes(&summary.message) {
            let part = version.status.conditions.iter().find(|part| {
                part.kind.len() > UPGRADEABLE.len()
                    && part.kind.starts_with(UPGRADEABLE)
                    && part.message.contains(cause)
            });
            let Condition { reason, last_transition_time: since, .. } = part.unwrap_or(summary);
            // From 4.23 the summary has an operator's message, and not its name.
            let repeats = |known: &Blocker| matches!(&known.cause, Cause::Quoted(own) if !own.is_empty() && cause.trim().ends_with(own));
            match of_operator(cause, reason) {
                None if blockers.iter().any(repeats) => {}
                Some((name, ..)) if blockers.iter().any(|known| known.operator == name) => {}
                Some((name, reason, message)) => {
                    blockers.push(blocker(name, reason, quoted(message), *since));
                }
                None => {
                    blockers.push(blocker(CVO, own_reason(cause, reason), quoted(cause), *since))
                }
            }
        }
    }
    let unmanaged: Vec<_> =
        version.spec.overrides.iter().filter(|it| it.unmanaged).cloned().collect();
    if !unmanaged.is_empty() && !blockers.iter().any(|known| known.reason == OVERRIDES) {
        blockers.push(blocker(CVO, OVERRIDES, Cause::Unmanaged(unmanaged), None));
    }
    blockers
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

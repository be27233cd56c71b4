//! How far a running update is, and which operators it waits on.

use std::collections::BTreeSet;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::{ClusterOperator, ClusterVersion, Condition, Status};

use super::updates::{Hop, Outcome, Update};
use crate::evidence::{AVAILABLE, DEGRADED, OPERATOR_VERSION, PROGRESSING, time};

/// The operators are named by their ClusterOperators.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Running {
    /// The CVO's Progressing message.
    pub message: Option<String>,
    /// The message of its Failing condition, if that is true.
    pub failing: Option<String>,
    /// The operators that report the new version. Null if versions do not show progress, as in a
    /// multi-arch migration.
    pub done: Option<Vec<String>>,
    pub not_done: Option<Vec<String>>,
    pub waiting_on: Vec<Wait>,
}

/// An operator that the update waits on.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Wait {
    pub operator: String,
    /// `not Available`, `Degraded` or `Progressing`.
    #[schemars(with = "Option<String>")]
    pub state: Option<OperatorState>,
    /// When it entered that state during this update.
    pub since: Option<Timestamp>,
    pub seconds: Option<f64>,
    pub message: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum OperatorState {
    #[serde(rename = "not Available")]
    NotAvailable,
    Degraded,
    Progressing,
}

/// The worse of not Available and Degraded, if either holds.
pub fn unhealthy_condition(operator: &ClusterOperator) -> Option<(OperatorState, &Condition)> {
    let unavailable = operator.status.condition(AVAILABLE).filter(|it| !it.is_true());
    let degraded = || operator.when(DEGRADED, Status::True).map(|it| (OperatorState::Degraded, it));
    unavailable.map(|it| (OperatorState::NotAvailable, it)).or_else(degraded)
}

pub fn of(
    version: &ClusterVersion,
    updates: &[Update],
    operators: &[&ClusterOperator],
    now: Timestamp,
) -> Option<Running> {
    let update = updates.first().filter(|update| update.outcome == Outcome::Running)?;
    let message = version.when(PROGRESSING, Status::True).map(|it| it.message.clone());
    let failing = version.when("Failing", Status::True).map(|it| it.message.clone());

    let versions_tell = !operators.is_empty()
        && !update.entry.version.is_empty()
        && !matches!(update.hop, Hop::MultiArch | Hop::SameRelease);
    let those = |is_done: bool| {
        let reports = |it: &ClusterOperator| {
            it.status.version_of(OPERATOR_VERSION) == Some(&update.entry.version)
        };
        let those = operators.iter().filter(|it| reports(it) == is_done);
        versions_tell.then(|| those.map(|it| it.metadata.name.clone()).collect())
    };
    let wait = |name: &str| {
        let operator = operators.iter().find(|operator| operator.metadata.name == name);
        let state = operator.and_then(|operator| {
            let progressing = operator.when(PROGRESSING, Status::True);
            unhealthy_condition(operator)
                .or(progressing.map(|condition| (OperatorState::Progressing, condition)))
        });
        let since = state
            .and_then(|(_, it)| it.last_transition_time)
            .map(|since| update.entry.started_time.map_or(since, |started| since.max(started)));
        Wait {
            operator: name.to_owned(),
            state: state.map(|(state, _)| state),
            since,
            seconds: since.map(|since| time::seconds(since, now)),
            message: state.map(|(_, condition)| condition.message.clone()),
        }
    };
    let named: BTreeSet<&str> =
        message.iter().chain(&failing).flat_map(|it| waited_on(it)).collect();
    let waiting_on = named.into_iter().map(wait).collect();
    Some(Running { done: those(true), not_done: those(false), waiting_on, message, failing })
}

/// The operators that a Progressing or Failing message names.
pub fn waited_on(message: &str) -> Vec<&str> {
    const LEADS: [&str; 6] = [
        "waiting on ",
        " minutes on ",
        "for these operators: ",
        "the cluster operator ",
        "Cluster operator ",
        "Cluster operators ",
    ];
    let is_name = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-.".contains(c);
    let mut names = Vec::new();
    for (at, lead) in LEADS.iter().flat_map(|lead| message.match_indices(lead)) {
        for item in message[at + lead.len()..].split(", ") {
            let name = &item[..item.find(|c| !is_name(c)).unwrap_or(item.len())];
            names.extend(Some(name.trim_end_matches('.')).filter(|name| !name.is_empty()));
            if name.len() < item.len() {
                break;
            }
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::waited_on;

    #[test]
    fn each_wording_of_a_wait_names_its_operators() {
        let messages = [
            "Working towards 4.1.1: 9 of 90 done (10% complete), waiting on a, b-c",
            "Working towards 4.1.1: 9 of 90 done (10% complete), waiting up to 40 minutes on a, b-c",
            "Unable to apply 4.1.1: wait has exceeded 40 minutes for these operators: a, b-c",
            "waiting on a, b-c over 30 minutes which is longer than expected, so look",
            "Cluster operators a, b-c are degraded",
            "Multiple errors:\n* Cluster operator a is degraded\n* Cluster operator b-c is not available",
        ];
        for message in messages {
            assert_eq!(waited_on(message), ["a", "b-c"], "{message}");
        }
        assert!(waited_on("Working towards 4.1.1: 9 of 90 done (10% complete)").is_empty());
    }
}

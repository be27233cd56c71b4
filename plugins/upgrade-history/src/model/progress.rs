//! How far a running update is, and which operators it waits on.

use std::collections::BTreeSet;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::{ClusterOperator, ClusterVersion, Condition, Status};
use triage_health::operator::Unwell;

use super::updates::{Hop, Outcome, Update};
use crate::evidence::{OPERATOR_VERSION, PROGRESSING, time};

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
    let unwell = Unwell::of(&operator.status.conditions)?;
    Some((unwell.into(), unwell.condition))
}

impl From<Unwell<'_>> for OperatorState {
    fn from(unwell: Unwell) -> Self {
        if unwell.is_available { Self::Degraded } else { Self::NotAvailable }
    }
}

pub fn of(
    version: &ClusterVersion,
    updates: &[Update],
    operators: &[&ClusterOperator],
    now: Timestamp,
) -> Option<Running> {
    let update = updates.first().filter(|update| update.outcome == Outcome::Running)?;
    let message =
        version.when(PROGRESSING, Status::True).map(|condition| condition.message.clone());
    let failing = version.when("Failing", Status::True).map(|condition| condition.message.clone());

    let (mut done, mut not_done) = (Vec::new(), Vec::new());
    for operator in operators {
        let is_done = operator.status.version_of(OPERATOR_VERSION) == Some(&update.entry.version);
        let list = if is_done { &mut done } else { &mut not_done };
        list.push(operator.metadata.name.clone());
    }
    let versions_tell = !operators.is_empty()
        && !update.entry.version.is_empty()
        && !matches!(update.hop, Hop::MultiArch | Hop::SameRelease);
    let (done, not_done) = versions_tell.then_some((done, not_done)).unzip();

    let named =
        BTreeSet::from_iter(message.iter().chain(&failing).flat_map(|text| waited_on(text)));
    let waiting_on = named.into_iter().map(|name| wait(name, operators, update, now)).collect();
    Some(Running { done, not_done, waiting_on, message, failing })
}

fn wait(name: &str, operators: &[&ClusterOperator], update: &Update, now: Timestamp) -> Wait {
    let operator = operators.iter().find(|operator| operator.metadata.name == name);
    let (state, condition) = operator.and_then(|operator| busy_condition(operator)).unzip();
    let changed = condition.and_then(|condition| condition.last_transition_time);
    let since = changed.map(|at| at.max(update.entry.started_time.unwrap_or(at)));
    Wait {
        operator: name.to_owned(),
        state,
        since,
        seconds: since.map(|since| time::seconds(since, now)),
        message: condition.map(|condition| condition.message.clone()),
    }
}

/// Why an update would wait on the operator.
fn busy_condition(operator: &ClusterOperator) -> Option<(OperatorState, &Condition)> {
    let progressing =
        || Some((OperatorState::Progressing, operator.when(PROGRESSING, Status::True)?));
    unhealthy_condition(operator).or_else(progressing)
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

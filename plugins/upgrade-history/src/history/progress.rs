//! How far a running update is, and which operators it waits on.

use std::collections::BTreeSet;

use jiff::Timestamp;
use triage::object::Status;

use super::gate::ailment;
use super::report::{Hop, Outcome, Running, Update, Wait};
use crate::objects::{ClusterOperator, ClusterVersion, OPERATOR_VERSION, PROGRESSING};
use crate::when;

pub fn of(
    version: &ClusterVersion,
    updates: &[Update],
    operators: &[&ClusterOperator],
    now: Timestamp,
) -> Option<Running> {
    let update = updates.first().filter(|update| update.outcome == Outcome::Running)?;
    let message = version.when(PROGRESSING, Status::True).map(|it| it.message.to_string());
    let failing = version.when("Failing", Status::True).map(|it| it.message.to_string());

    let versions_tell = !operators.is_empty()
        && !update.version.is_empty()
        && !matches!(update.hop, Hop::MultiArch | Hop::SameRelease);
    let those = |is_done: bool| {
        let reports =
            |it: &ClusterOperator| it.status.version_of(OPERATOR_VERSION) == Some(&update.version);
        let those = operators.iter().filter(|it| reports(it) == is_done);
        versions_tell.then(|| those.map(|it| it.metadata.name.clone()).collect())
    };
    let wait = |name: &str| {
        let operator = operators.iter().find(|operator| operator.metadata.name == name);
        let state = operator.and_then(|operator| {
            let progressing = operator.when(PROGRESSING, Status::True);
            ailment(operator).or(progressing.map(|condition| ("Progressing", condition)))
        });
        let since = state
            .and_then(|(_, it)| it.last_transition_time)
            .map(|since| update.started_at.map_or(since, |started| since.max(started)));
        Wait {
            operator: name.to_owned(),
            state: state.map(|(word, _)| word),
            since,
            seconds: since.map(|since| when::seconds(since, now)),
            message: state.map(|(_, condition)| condition.message.to_string()),
        }
    };
    let named: BTreeSet<&str> =
        message.iter().chain(&failing).flat_map(|it| waited_on(it)).collect();
    let waiting_on = named.into_iter().map(wait).collect();
    Some(Running { done: those(true), not_done: those(false), waiting_on, message, failing })
}

/// The operators that a Progressing or Failing message names.
fn waited_on(message: &str) -> Vec<&str> {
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

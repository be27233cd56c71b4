//! What is wrong with members that are up.

use jiff::{SignedDuration, Timestamp};

use super::member::Member;
use super::signs::Health;
use crate::evidence::health::EndpointStatus;

/// The members are asked one after another, and a busy cluster commits hundreds of entries a second.
const MOST_BEHIND: u64 = 20_000;
/// Past this, etcd answers "too many requests".
const MOST_TO_APPLY: u64 = 5000;
/// A learner is promoted as soon as it has the data.
const LONGEST_LEARNING: SignedDuration = SignedDuration::from_mins(15);

#[derive(Debug, PartialEq)]
pub enum Degradation<'a> {
    /// By this many raft entries.
    Behind(u64),
    NotApplied(u64),
    Error(&'a str),
    StillLearner,
}

/// Members whose status cannot all be true of one cluster.
pub enum Split<'a> {
    ClusterIds(Vec<(&'a str, u64)>),
    Leaders(Vec<&'a str>),
}

fn statuses<'a>(members: &'a [Member]) -> impl Iterator<Item = (&'a str, &'a EndpointStatus)> {
    members.iter().filter_map(|member| Some((&*member.name, member.status.as_ref()?)))
}

pub fn of_member<'a>(
    member: &'a Member,
    members: &[Member],
    now: Timestamp,
) -> Vec<Degradation<'a>> {
    let mut all = Vec::new();
    if member.health == Health::Down {
        return all;
    }
    if let Some(EndpointStatus { detail, .. }) = &member.status {
        if !member.is_learner {
            let leader = statuses(members).find(|(_, status)| status.is_leader);
            let newest = leader.and_then(|(_, status)| status.detail.index);
            all.extend(lag(newest, detail.index, MOST_BEHIND).map(Degradation::Behind));
            all.extend(
                lag(detail.index, detail.applied, MOST_TO_APPLY).map(Degradation::NotApplied),
            );
        }
        all.extend(detail.errors.iter().map(|error| Degradation::Error(error)));
    }
    let started = member.pod.and_then(|pod| pod.metadata.creation_timestamp);
    if member.is_learner && started.is_some_and(|at| now.duration_since(at) >= LONGEST_LEARNING) {
        all.push(Degradation::StillLearner);
    }
    all
}

fn lag(ahead: Option<u64>, own: Option<u64>, most: u64) -> Option<u64> {
    ahead?.checked_sub(own?).filter(|lag| *lag > most)
}

pub fn split<'a>(members: &'a [Member]) -> Option<Split<'a>> {
    let ids =
        statuses(members).filter_map(|(name, status)| Some((name, status.detail.cluster_id?)));
    let ids = Vec::from_iter(ids);
    if ids.iter().any(|(_, id)| *id != ids[0].1) {
        return Some(Split::ClusterIds(ids));
    }
    let leaders = statuses(members).filter(|(_, status)| status.is_leader).map(|(name, _)| name);
    let leaders = Vec::from_iter(leaders);
    if leaders.len() > 1 { Some(Split::Leaders(leaders)) } else { None }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::evidence::health;
    use crate::model::fixture;

    #[test]
    fn only_a_voter_can_be_behind() {
        let status = |id: u64, index: u64, applied: u64| {
            let status = json!({"header": {"member_id": id}, "leader": 1, "dbSize": 1,
                "raftIndex": index, "raftAppliedIndex": applied});
            let reply = json!([{"Endpoint": "m:2379", "Status": status}]);
            health::parse(&reply.to_string()).unwrap().status.pop()
        };
        let cases = [
            (30_000, 25_000, false, vec![]),
            (29_999, 29_999, false, vec![Degradation::Behind(20_001)]),
            (50_000, 44_999, false, vec![Degradation::NotApplied(5001)]),
            (10_000, 1, true, vec![]),
        ];
        for (index, applied, is_learner, expected) in cases {
            let mut members = fixture::members();
            members[0].status = status(1, 50_000, 50_000);
            (members[1].status, members[1].is_learner) = (status(2, index, applied), is_learner);
            assert_eq!(of_member(&members[1], &members, fixture::context().as_of), expected);
        }
    }
}

//! What is wrong with members that are up.

use jiff::SignedDuration;

use super::health::Health;
use super::{Etcd, Member};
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

pub fn of_member<'a>(etcd: &Etcd, member: &'a Member) -> Vec<Degradation<'a>> {
    let mut all = Vec::new();
    if member.health == Health::Down {
        return all;
    }
    if let Some(EndpointStatus { detail, .. }) = &member.status {
        let gap = |ahead: Option<u64>, own: Option<u64>, most| {
            ahead?.checked_sub(own?).filter(|gap| *gap > most && !member.is_learner)
        };
        let leader = statuses(&etcd.members).find(|(_, status)| status.is_leader);
        let newest = leader.and_then(|(_, status)| status.detail.index);
        all.extend(gap(newest, detail.index, MOST_BEHIND).map(Degradation::Behind));
        all.extend(gap(detail.index, detail.applied, MOST_TO_APPLY).map(Degradation::NotApplied));
        all.extend(detail.errors.iter().map(|error| Degradation::Error(error)));
    }
    let started = member.pod.and_then(|pod| pod.metadata.creation_timestamp);
    let is_old = started.is_some_and(|at| etcd.as_of.now.duration_since(at) >= LONGEST_LEARNING);
    all.extend((member.is_learner && is_old).then_some(Degradation::StillLearner));
    all
}

pub fn split<'a>(members: &'a [Member]) -> Option<Split<'a>> {
    let ids =
        statuses(members).filter_map(|(name, status)| Some((name, status.detail.cluster_id?)));
    let ids = Vec::from_iter(ids);
    if ids.iter().any(|(_, id)| *id != ids[0].1) {
        return Some(Split::ClusterIds(ids));
    }
    let leaders = statuses(members).filter(|(_, status)| status.is_leader).map(|(name, _)| name);
    Some(Vec::from_iter(leaders)).filter(|leaders| leaders.len() > 1).map(Split::Leaders)
}

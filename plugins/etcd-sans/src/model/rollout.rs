//! How OpenShift's operator brings a Secret to its node, and when it cannot.

use jiff::{SignedDuration, Timestamp};
use triage_health::object::{Condition, NodeRevision};

use super::health::{Down, Health};
use super::{Etcd, Layout, Member};
use crate::evidence::objects::nodes_behind;

const LONGEST_RESTART: SignedDuration = SignedDuration::from_mins(10);
const LONGEST_REBOOT: SignedDuration = SignedDuration::from_mins(20);

/// What becomes of a member's Secrets.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Delivery {
    /// The rollout waits for this member, which its new certificate has cut off. From 4.17 the
    /// signer skips its work during a rollout, so it never ends.
    Stuck,
    RollingOut,
    /// The operator makes no revision while quorum is not fault tolerant.
    Held,
    /// No rollout is known of.
    Idle,
}

/// Why a member is down for a short time, as planned.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Restart {
    Rollout(u32),
    NodeUpdate,
}

fn node_status<'a>(etcd: &Etcd<'a>, member: &Member) -> Option<&'a NodeRevision> {
    let statuses = &etcd.evidence.operator.first()?.status.node_statuses;
    statuses.iter().find(|status| Some(&status.node_name) == member.node.as_ref())
}

/// The revision that is being installed on its node.
fn target(etcd: &Etcd, member: &Member) -> Option<u32> {
    node_status(etcd, member).filter(|status| status.target > status.current)?.target
}

pub fn delivery(etcd: &Etcd, member: &Member) -> Delivery {
    let operator = etcd.evidence.operator.first();
    let is_at_latest =
        target(etcd, member).is_some_and(|it| operator.and_then(|it| it.status.latest) == Some(it));
    // Until its pod has that revision, the member still runs the certificate that is being replaced.
    let is_installed =
        member.pod.and_then(|pod| pod.revision()).is_none_or(|it| Some(it) == target(etcd, member));
    if is_at_latest && is_installed && member.health == Health::Down && etcd.is_refused(member) {
        Delivery::Stuck
    } else if operator.is_some_and(|operator| !nodes_behind(operator).is_empty()) {
        Delivery::RollingOut
    } else if makes_no_revision(etcd) {
        Delivery::Held
    } else {
        Delivery::Idle
    }
}

pub fn makes_no_revision(etcd: &Etcd) -> bool {
    let voters = || etcd.members.iter().filter(|member| !member.is_learner);
    let down = voters().filter(|member| member.health == Health::Down).count();
    let is_tolerant = voters().count() - down > voters().count() / 2 + 1;
    etcd.layout == Layout::OpenShift && !etcd.evidence.is_before(8) && down > 0 && !is_tolerant
}

/// The members in the order of their restarts: those that are not ready, then `nodeStatuses`.
pub fn order(etcd: &Etcd, members: &[Member]) -> Vec<usize> {
    let statuses = etcd.evidence.operator.first().map_or(&[][..], |it| &it.status.node_statuses);
    let mut order: Vec<usize> = (0..members.len()).collect();
    order.sort_by_key(|&at| {
        let place = statuses.iter().position(|it| Some(&it.node_name) == members[at].node.as_ref());
        let is_ready =
            !members[at].signs.iter().any(|it| matches!(it, Down::PodNotReady(_) | Down::NoPod));
        (is_ready, place.unwrap_or(usize::MAX))
    });
    order
}

/// Only one member at a time is restarted, and it is soon back.
pub fn planned_restart(etcd: &Etcd, member: &Member) -> Option<Restart> {
    let is_alone =
        etcd.members.iter().filter(|it| it.health == Health::Down && !it.is_learner).count() == 1;
    let is_crashing = member.pod.is_some_and(|pod| pod.failing_container("etcd").is_some());
    if !is_alone || is_crashing || etcd.is_refused(member) {
        return None;
    }
    let operator = etcd.evidence.operator.first();
    let began = |kind| operator?.raised(kind)?.last_transition_time;
    let is_within = |since: Option<Timestamp>, limit| {
        since.is_some_and(|it| etcd.as_of.now.duration_since(it) < limit)
    };
    let since = down_since(member).or_else(|| began("EtcdMembersDegraded"));
    let state = member
        .node_object
        .and_then(|node| node.metadata.annotation("machineconfiguration.openshift.io/state"));
    if state == Some("Working") && is_within(since, LONGEST_REBOOT) {
        return Some(Restart::NodeUpdate);
    }
    let is_recent = match since {
        Some(_) => is_within(since, LONGEST_RESTART),
        None => is_within(began("NodeInstallerProgressing"), LONGEST_RESTART * 3),
    };
    target(etcd, member).filter(|_| is_recent && !member.is_node_down()).map(Restart::Rollout)
}

/// When its Node or its pod stopped being ready.
pub fn down_since(member: &Member) -> Option<Timestamp> {
    let lists = [
        member.node_object.map(|it| &it.status.conditions),
        member.pod.map(|it| &it.status.conditions),
    ];
    let ready = lists.into_iter().flatten().filter_map(|it| Condition::find(it, "Ready"));
    ready.filter(|it| !it.is_true()).filter_map(|it| it.last_transition_time).min()
}

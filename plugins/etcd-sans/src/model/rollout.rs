//! How OpenShift's operator brings a Secret to its node, and when it cannot.

use jiff::{SignedDuration, Timestamp};
use triage_health::object::{Node, NodeRevision};

use super::signs::{Down, Health};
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
    let target = target(etcd, member);
    let is_at_latest =
        target.is_some() && target == operator.and_then(|operator| operator.status.latest);
    // Until its pod has that revision, the member still runs the certificate that is being replaced.
    let running = member.pod.and_then(|pod| pod.revision());
    let is_installed = running.is_none() || running == target;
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
    let (voters, down) = (etcd.voters().count(), voters_down(etcd));
    let is_tolerant = voters - down > voters / 2 + 1;
    etcd.layout == Layout::OpenShift && !etcd.evidence.is_before(8) && down > 0 && !is_tolerant
}

/// The members in the order of their restarts: those that are not ready, then `nodeStatuses`.
pub fn order(etcd: &Etcd, members: &[Member]) -> Vec<usize> {
    let statuses =
        etcd.evidence.operator.first().map_or(&[][..], |operator| &operator.status.node_statuses);
    let mut order: Vec<usize> = (0..members.len()).collect();
    order.sort_by_key(|&at| {
        let place =
            statuses.iter().position(|status| Some(&status.node_name) == members[at].node.as_ref());
        let is_ready = !members[at]
            .signs
            .iter()
            .any(|sign| matches!(sign, Down::PodNotReady(_) | Down::NoPod));
        (is_ready, place.unwrap_or(usize::MAX))
    });
    order
}

fn voters_down(etcd: &Etcd) -> usize {
    etcd.voters().filter(|member| member.health == Health::Down).count()
}

/// Only one member at a time is restarted, and it is soon back.
pub fn planned_restart(etcd: &Etcd, member: &Member) -> Option<Restart> {
    let is_crashing = member.pod.is_some_and(|pod| pod.failing_container("etcd").is_some());
    if voters_down(etcd) != 1 || is_crashing || etcd.is_refused(member) {
        return None;
    }
    let began = |kind| etcd.evidence.operator_raised(kind)?.last_transition_time;
    let is_within = |since: Option<Timestamp>, limit| {
        since.is_some_and(|since| etcd.as_of.now.duration_since(since) < limit)
    };
    let since = down_since(member).or_else(|| began("EtcdMembersDegraded"));
    let state = member.node_object.map(|node| node.machine_config("state"));
    if state == Some("Working") && is_within(since, LONGEST_REBOOT) {
        return Some(Restart::NodeUpdate);
    }
    let is_recent = match since {
        Some(_) => is_within(since, LONGEST_RESTART),
        None => is_within(began("NodeInstallerProgressing"), LONGEST_RESTART * 3),
    };
    if !is_recent || member.is_node_down() {
        return None;
    }
    target(etcd, member).map(Restart::Rollout)
}

/// When its Node or its pod stopped being ready.
pub fn down_since(member: &Member) -> Option<Timestamp> {
    let ready = [member.node_object.and_then(Node::ready), member.pod.and_then(|pod| pod.ready())];
    let not_ready = ready.into_iter().flatten().filter(|ready| !ready.is_true());
    not_ready.filter_map(|ready| ready.last_transition_time).min()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::evidence::Evidence;
    use crate::model::fixture::{self, JUST_NOW, LONG_AGO, complete, pod};

    #[test]
    fn a_restart_is_planned_only_for_one_member_and_a_short_time() {
        // Since when m0 is down, its target revision, and whether m1 is ready.
        let cases = [
            (JUST_NOW, 4, "True", Some(Restart::Rollout(4))),
            (LONG_AGO, 4, "True", None),
            (JUST_NOW, 0, "True", None),
            (JUST_NOW, 4, "False", None),
        ];
        for (since, target, other, expected) in cases {
            let status = json!({"nodeName": "m0", "currentRevision": 3, "targetRevision": target});
            let evidence = Evidence {
                openshift_pods: complete([pod("m0", "False", since), pod("m1", other, since)]),
                operator: complete([json!({"status": {"nodeStatuses": [status]}})]),
                ..fixture::listed()
            };
            let etcd = Etcd::of(&evidence, &fixture::context());
            assert_eq!(
                planned_restart(&etcd, &etcd.members[0]),
                expected,
                "{since} {target} {other}"
            );
        }
    }
}

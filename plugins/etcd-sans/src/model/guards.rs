//! What must be known to be true before a reissue. What is unknown is refused too.

use triage::object::{Condition, StaticPodOperator, Status, UpdateState};

use super::links::{self, Link};
use super::quorum::Quorum;
use super::{Down, Etcd, Location, Member, MemberCertificate, Role};
use crate::evidence::Evidence;
use crate::evidence::certificate::{Certificate, Chain};
use crate::evidence::objects::{Deployment, nodes_behind};
use crate::evidence::pod::readiness;

/// Why a reissue is not safe now. A `String` is the gap of an `Answer`.
#[derive(Debug)]
pub enum Hazard<'a> {
    OperatorUnknown(String),
    OperatorStopped(Stopped<'a>),
    /// `None` if there is no ClusterVersion.
    VersionUnknown(Option<String>),
    NoUpdateHistory,
    UpdatingTo(&'a str),
    Progressing,
    NoNodeStatus,
    RollingOut {
        revision: u32,
        behind: Vec<&'a str>,
    },
    PodsUnknown {
        member: &'a str,
        gap: String,
    },
    ReadinessUnknown {
        member: &'a str,
        pod: &'a str,
    },
    /// The operator reports this, and no member is known to be down.
    MembersDegraded(&'a str),
    TooFewVoters(usize),
    /// The cluster as it would be during the rollout.
    Quorum {
        members: Vec<Member<'a>>,
        links: Vec<Link>,
        quorum: Quorum,
    },
}

#[derive(Debug)]
pub enum Stopped<'a> {
    NoResource,
    ManagementState(&'a str),
    NoReadyReplica,
    PodNotReady,
    NotDeployed,
}

/// A Secret that is deleted while no operator runs stays lost.
pub fn operator_runs(evidence: &Evidence) -> Result<&StaticPodOperator, Hazard<'_>> {
    let absent = |gap: Option<String>, why| {
        gap.map_or(Hazard::OperatorStopped(why), Hazard::OperatorUnknown)
    };
    let Some(operator) = evidence.operator.first() else {
        return Err(absent(evidence.operator.gap(), Stopped::NoResource));
    };
    if operator.is_unmanaged() {
        return Err(Hazard::OperatorStopped(Stopped::ManagementState(
            &operator.spec.management_state,
        )));
    }
    let (deployment, pods) = (evidence.operator_deployment.first(), evidence.operator_pods.known());
    let is_up = |it: &Deployment| it.spec.replicas != Some(0) && it.status.ready_replicas > 0;
    if deployment.is_some_and(|it| !is_up(it)) {
        return Err(Hazard::OperatorStopped(Stopped::NoReadyReplica));
    }
    if !pods.is_empty() && pods.iter().all(|pod| readiness(pod) != Status::True) {
        return Err(Hazard::OperatorStopped(Stopped::PodNotReady));
    }
    if deployment.is_none() && pods.is_empty() {
        let gap = evidence.operator_deployment.gap().or(evidence.operator_pods.gap());
        return Err(absent(gap, Stopped::NotDeployed));
    }
    Ok(operator)
}

pub fn no_update(evidence: &Evidence) -> Result<(), Hazard<'_>> {
    let version = evidence.version.first().ok_or(Hazard::VersionUnknown(evidence.version.gap()))?;
    let latest = version.status.history.first().ok_or(Hazard::NoUpdateHistory)?;
    if latest.state != UpdateState::Completed {
        return Err(Hazard::UpdatingTo(&latest.version));
    }
    version.when("Progressing", Status::True).map_or(Ok(()), |_| Err(Hazard::Progressing))
}

pub fn no_rollout(operator: &StaticPodOperator) -> Result<(), Hazard<'_>> {
    if operator.status.node_statuses.is_empty() {
        return Err(Hazard::NoNodeStatus);
    }
    let (behind, revision) = (nodes_behind(operator), operator.status.latest.unwrap_or(0));
    if behind.is_empty() { Ok(()) } else { Err(Hazard::RollingOut { revision, behind }) }
}

/// Each member restarts in turn. The target is judged with `new`, its new peer certificate. The
/// others are judged both with those in use and with those that the rollout brings them.
pub fn quorum_holds<'a>(
    etcd: &'a Etcd,
    target: usize,
    mut new: Certificate,
) -> Result<(), Hazard<'a>> {
    let mut members = etcd.members.clone();
    for (at, member) in etcd.members.iter().enumerate() {
        if member.down.is_none() && !member.is_learner {
            members[at].down = down(etcd.evidence, member)?;
        }
    }
    let degraded = etcd.evidence.operator.first().and_then(|it| it.raised("EtcdMembersDegraded"));
    if let Some(condition) = degraded.filter(|_| members.iter().all(|it| it.down.is_none())) {
        return Err(Hazard::MembersDegraded(&condition.message));
    }

    if let Some(old) = members[target].in_secret(Role::Peer) {
        new.common_name = old.chain.leaf.common_name.clone();
    }
    let chain = Chain { leaf: new, rest: Vec::new() };
    members[target].certificates =
        vec![MemberCertificate::new(Role::Peer, Location::Secret, String::new(), chain)];
    survives(etcd, members.clone())?;
    for member in members.iter_mut().filter(|member| member.in_secret(Role::Peer).is_some()) {
        member.certificates.retain(|cert| cert.location == Location::Secret);
    }
    survives(etcd, members)
}

/// An inspection takes a member to be up unless something says otherwise. A write needs proof.
fn down<'a>(evidence: &Evidence, member: &'a Member) -> Result<Option<Down>, Hazard<'a>> {
    let node = member.node.as_deref().and_then(|node| evidence.node(node));
    let ready = node.and_then(|node| Condition::find(&node.status.conditions, "Ready"));
    if ready.is_some_and(|ready| !ready.is_true()) {
        return Ok(Some(Down::NodeNotReady));
    }
    match (member.pod, evidence.openshift_pods.gap()) {
        (Some(pod), _) if readiness(pod) == Status::True => Ok(None),
        (Some(pod), _) => {
            Err(Hazard::ReadinessUnknown { member: &member.name, pod: &pod.metadata.name })
        }
        (None, Some(gap)) => Err(Hazard::PodsUnknown { member: &member.name, gap }),
        (None, None) => Ok(Some(Down::NoPod)),
    }
}

fn survives<'a>(etcd: &Etcd, members: Vec<Member<'a>>) -> Result<(), Hazard<'a>> {
    let links = links::judge_all(&members, etcd.as_of);
    let quorum = Quorum::judge(&members, &links);
    match quorum.survives_restart {
        Some(true) => Ok(()),
        Some(false) if !quorum.has_spare_voter() => Err(Hazard::TooFewVoters(quorum.voters)),
        _ => Err(Hazard::Quorum { members, links, quorum }),
    }
}

//! What must be known to be true before a reissue. What is unknown is refused too.

use triage_health::certificate::{Certificate, Chain};
use triage_health::object::{Deployment, StaticPodOperator, Status, UpdateState};

use super::links::{self, Link};
use super::quorum::Mesh;
use super::signs::{Down, Health};
use super::{Etcd, Location, Member, MemberCertificate, Role};
use super::{degraded, rollout};
use crate::evidence::Evidence;
use crate::evidence::objects::nodes_behind;

/// Why a reissue is not safe now. A `String` is the gap of an `Answer`.
#[derive(Debug)]
pub enum Hazard<'a> {
    OperatorUnknown(String),
    OperatorStopped(Stopped<'a>),
    /// With the message of `EtcdCertSignerControllerDegraded`.
    SignerFailing(&'a str),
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
    /// The members report different clusters or leaders.
    Split,
    TooFewVoters(usize),
    Quorum(Box<Loss<'a>>),
    /// This member is down, so the operator would not start the rollout.
    NoRevision(&'a Member<'a>),
}

/// The step of the rollout that loses quorum, and the cluster as it would be then.
#[derive(Debug)]
pub struct Loss<'a> {
    pub members: Vec<Member<'a>>,
    pub links: Vec<Link>,
    pub order: Vec<usize>,
    /// `None` after the last restart.
    pub restarting: Option<usize>,
    pub is_certain: bool,
}

impl Hazard<'_> {
    /// Whether `--allow-quorum-loss` accepts it.
    pub fn is_about_quorum(&self) -> bool {
        matches!(
            self,
            Self::PodsUnknown { .. }
                | Self::ReadinessUnknown { .. }
                | Self::MembersDegraded(_)
                | Self::Split
                | Self::TooFewVoters(_)
                | Self::Quorum(_)
                | Self::NoRevision(_)
        )
    }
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
    let is_up = |deployment: &Deployment| {
        deployment.spec.replicas != Some(0) && deployment.status.ready_replicas > 0
    };
    if deployment.is_some_and(|deployment| !is_up(deployment)) {
        return Err(Hazard::OperatorStopped(Stopped::NoReadyReplica));
    }
    if !pods.is_empty() && pods.iter().all(|pod| pod.readiness() != Status::True) {
        return Err(Hazard::OperatorStopped(Stopped::PodNotReady));
    }
    if deployment.is_none() && pods.is_empty() {
        let gap = evidence.operator_deployment.gap().or(evidence.operator_pods.gap());
        return Err(absent(gap, Stopped::NotDeployed));
    }
    Ok(operator)
}

/// From 4.8, a deleted Secret would not come back while the signer is degraded. On 4.6 and 4.7
/// that condition is how the operator asks for a Secret to be deleted.
pub fn signer_works<'a>(
    evidence: &Evidence,
    operator: &'a StaticPodOperator,
) -> Result<(), Hazard<'a>> {
    match operator.raised("EtcdCertSignerControllerDegraded") {
        Some(failure) if !evidence.is_before(8) => Err(Hazard::SignerFailing(&failure.message)),
        _ => Ok(()),
    }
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

/// Whether quorum holds through a rollout that gives the target `new` as its peer certificate.
pub fn quorum_holds<'a>(etcd: &'a Etcd, target: usize, new: Certificate) -> Result<(), Hazard<'a>> {
    let members = with_proven_health(etcd)?;
    if let Some(condition) = etcd.evidence.operator_raised("EtcdMembersDegraded")
        && members.iter().all(|member| member.down().is_none())
    {
        return Err(Hazard::MembersDegraded(&condition.message));
    }
    if degraded::split(&members).is_some() {
        return Err(Hazard::Split);
    }
    let voters = etcd.voters().count();
    if voters < 3 {
        return Err(Hazard::TooFewVoters(voters));
    }
    walk_rollout(etcd, members, target, new)?;
    match etcd.voters().find(|member| member.down().is_some()) {
        Some(member) if rollout::makes_no_revision(etcd) => Err(Hazard::NoRevision(member)),
        _ => Ok(()),
    }
}

/// The members, with each voter down that is not known to be up.
fn with_proven_health<'a>(etcd: &'a Etcd) -> Result<Vec<Member<'a>>, Hazard<'a>> {
    let mut members = etcd.members.clone();
    for (proven, member) in members.iter_mut().zip(&etcd.members) {
        if member.is_learner {
            continue;
        }
        if member.signs.is_empty() {
            proven.signs.extend(down(etcd.evidence, member)?);
        }
        if !proven.signs.is_empty() {
            proven.health = Health::Down;
        }
    }
    Ok(members)
}

/// Each member restarts in turn, and only then has the certificates of its Secrets.
fn walk_rollout<'a>(
    etcd: &Etcd,
    mut members: Vec<Member<'a>>,
    target: usize,
    mut new: Certificate,
) -> Result<(), Hazard<'a>> {
    if let Some(old) = members[target].in_secret(Role::Peer) {
        new.common_name = old.chain.leaf.common_name.clone();
    }
    let chain = Chain { leaf: new, rest: Vec::new() };
    let new = MemberCertificate::new(Role::Peer, Location::Secret, String::new(), chain);
    let order = rollout::order(etcd, &members);
    for restarting in order.iter().copied().map(Some).chain([None]) {
        let links = links::judge_all(&members, etcd.as_of);
        let holds = Mesh::new(&members, &links).holds(restarting);
        if holds != Some(true) {
            let loss = Loss { members, links, order, restarting, is_certain: holds.is_some() };
            return Err(Hazard::Quorum(loss.into()));
        }
        let Some(member) = restarting.map(|at| &mut members[at]) else { break };
        member.may_run = None;
        if restarting == Some(target) {
            member.certificates = vec![new.clone()];
            // It comes back only if its certificate is what keeps it out.
            if etcd.is_refused(member) && !member.is_node_down() {
                member.health = Health::Healthy;
            }
        } else if member.in_secret(Role::Peer).is_some() {
            member.certificates.retain(|cert| cert.location == Location::Secret);
        }
    }
    Ok(())
}

/// An inspection takes a member to be up unless something says otherwise. A write needs proof.
fn down<'a>(evidence: &Evidence, member: &'a Member) -> Result<Option<Down>, Hazard<'a>> {
    match (member.pod, evidence.openshift_pods.gap()) {
        (Some(pod), _) if pod.readiness() == Status::True => Ok(None),
        (Some(pod), _) => {
            Err(Hazard::ReadinessUnknown { member: &member.name, pod: &pod.metadata.name })
        }
        (None, Some(gap)) => Err(Hazard::PodsUnknown { member: &member.name, gap }),
        (None, None) => Ok(Some(Down::NoPod)),
    }
}

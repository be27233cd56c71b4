//! What must be known to be so before a reissue. What is unknown is refused too.

use triage::object::{Condition, Status};
use triage::text;

use super::Refusal;
use super::plan::forecast;
use crate::certificate::Chain;
use crate::evidence::Operations;
use crate::findings::{Case, remedy};
use crate::model::links::{self, LinkResult};
use crate::model::quorum::Quorum;
use crate::model::{Held, Member, Place, Role};
use crate::objects::{Deployment, OPERATOR_NAMESPACE, Operator};

/// A Secret that is deleted while nothing makes it anew stays lost.
pub fn operator_runs<'a>(
    case: &Case<'a>,
    operations: &Operations,
) -> Result<&'a Operator, Refusal> {
    let unknown =
        |gap| Refusal::new(format!("it is unknown whether the etcd operator is running: {gap}"));
    let stopped = |why: &str| {
        Refusal::new(format!("the etcd operator is not running: {why}"))
            .hint(case.commands.client(["-n", OPERATOR_NAMESPACE, "get", "deployment,pods"]))
    };
    let Some(operator) = case.evidence.operator() else {
        return Err(case
            .evidence
            .operator
            .gap()
            .map_or_else(|| stopped("etcds/cluster does not exist"), unknown));
    };
    let state = &operator.spec.management_state;
    if matches!(state.as_str(), "Unmanaged" | "Removed") {
        return Err(stopped(&format!("its managementState is {state}")));
    }
    let (deployment, pods) = (operations.deployment.known().first(), operations.pods.known());
    let is_up = |it: &Deployment| it.spec.replicas != Some(0) && it.status.ready_replicas > 0;
    if deployment.is_some_and(|it| !is_up(it)) {
        return Err(stopped("its Deployment has no ready replica"));
    }
    if !pods.is_empty() && pods.iter().all(|pod| pod.readiness() != Status::True) {
        return Err(stopped("its pod is not ready"));
    }
    if deployment.is_none() && pods.is_empty() {
        let gap = operations.deployment.gap().or(operations.pods.gap());
        return Err(gap.map_or_else(|| stopped("it has no Deployment and no pod"), unknown));
    }
    Ok(operator)
}

pub fn no_update(operations: &Operations) -> Result<(), Refusal> {
    let Some(version) = operations.version.known().first() else {
        let gap = operations.version.gap().unwrap_or("there is no ClusterVersion".to_owned());
        return Err(Refusal::new(format!("it is unknown whether an update is under way: {gap}")));
    };
    let (latest, conditions) = (version.status.history.first(), &version.status.conditions);
    let is_progressing = Condition::find(conditions, "Progressing").is_some_and(Condition::is_true);
    match latest {
        Some(update) if update.state == "Completed" && !is_progressing => Ok(()),
        Some(update) if update.state != "Completed" => {
            Err(Refusal::new(format!("an update to {} is under way", update.version)))
        }
        Some(_) => Err(Refusal::new("an update is under way: the ClusterVersion is Progressing")),
        None => Err(Refusal::new(
            "it is unknown whether an update is under way: the ClusterVersion has no history",
        )),
    }
}

pub fn no_rollout(case: &Case, operator: &Operator) -> Result<(), Refusal> {
    if operator.status.node_statuses.is_empty() {
        return Err(Refusal::new(
            "it is unknown whether a rollout is under way: etcds/cluster lists no node",
        ));
    }
    let (behind, latest) = (operator.behind(), operator.status.latest_available_revision);
    if behind.is_empty() {
        return Ok(());
    }
    let behind = text::some_of(&behind, 5);
    Err(Refusal::new(format!(
        "a rollout is under way: revision {latest} has yet to reach {behind}"
    ))
    .hint(remedy::rollout(case)))
}

/// Each member restarts in turn. The target is judged with its new certificate, and the others
/// both with those in use and with those that the rollout brings them.
pub fn quorum_holds(case: &Case, target: usize) -> Result<(), Refusal> {
    let mut members = case.members().to_vec();
    for member in members.iter_mut().filter(|member| member.down.is_none() && !member.is_learner) {
        member.down = down(case, member)?;
    }
    let degraded = case.evidence.operator().and_then(|it| it.raised("EtcdMembersDegraded"));
    if let Some(condition) = degraded.filter(|_| members.iter().all(|it| it.down.is_none())) {
        let message = text::shorten(&condition.message, 200);
        return Err(Refusal::new(format!(
            "it is unknown which members are up: the operator reports {message}"
        )));
    }

    let mut leaf = forecast(Role::Peer, &members[target].node_ips);
    if let Some(old) = members[target].in_secret(Role::Peer) {
        leaf.common_name = old.chain.leaf.common_name.clone();
    }
    let chain = Chain { leaf, rest: Vec::new() };
    members[target].held = vec![Held::new(Role::Peer, Place::Secret, String::new(), chain)];
    survives(case, &members)?;
    for member in members.iter_mut().filter(|member| member.in_secret(Role::Peer).is_some()) {
        member.held.retain(|held| held.place == Place::Secret);
    }
    survives(case, &members)
}

/// An inspection takes a member to be up unless told otherwise. A write must be shown it.
fn down(case: &Case, member: &Member) -> Result<Option<String>, Refusal> {
    let unknown =
        |gap: String| Refusal::new(format!("it is unknown whether {} is up: {gap}", member.name));
    let node = member.node.as_deref().and_then(|node| case.evidence.node(node));
    let ready = node.and_then(|node| Condition::find(&node.status.conditions, "Ready"));
    match member.pod {
        _ if ready.is_some_and(|ready| !ready.is_true()) => {
            Ok(Some("its node is not ready".to_owned()))
        }
        Some(pod) if pod.readiness() == Status::True => Ok(None),
        Some(pod) => {
            Err(unknown(format!("pod {} does not say that it is ready", pod.metadata.name)))
        }
        None => match case.evidence.openshift_pods.gap() {
            Some(gap) => Err(unknown(gap)),
            None => Ok(Some("it has no pod".to_owned())),
        },
    }
}

fn survives(case: &Case, members: &[Member]) -> Result<(), Refusal> {
    let links = links::judge_all(members, case.moment);
    let quorum = Quorum::judge(members, &links);
    let verdict = match quorum.survives_restart {
        Some(true) => return Ok(()),
        Some(false) if !quorum.has_spare_voter() => {
            let voters = text::count(quorum.voters, "voter");
            return Err(Refusal::new(format!(
                "quorum would not hold during the rollout: with {voters}, any restart loses it"
            )));
        }
        Some(false) => "quorum would not hold",
        None => "it is unknown whether quorum would hold",
    };
    let down = members
        .iter()
        .filter_map(|it| Some(format!("{} is down, as {}", it.name, it.down.as_ref()?)));
    let mut doubts: Vec<_> = links.iter().filter_map(|link| link.doubt()).collect();
    doubts.sort_by_key(|doubt| (doubt.result != LinkResult::Fails, &doubt.reason));
    let mut causes: Vec<String> =
        down.chain(doubts.iter().map(|doubt| doubt.reason.clone())).collect();
    causes.dedup();
    let fatal: Vec<&str> = quorum.fatal.iter().map(|&at| members[at].name.as_str()).collect();
    let (fatal, causes) = (fatal.join(" or "), causes[..causes.len().min(3)].join("; "));
    Err(Refusal::new(format!("{verdict} while the rollout restarts {fatal}: {causes}"))
        .hint(case.commands.plugin::<&str>([])))
}

//! The words for a reissue that is refused.

use triage_health::{Commands, Next};
use triage_plugin::write::Refusal;
use triage_text as text;

use super::{etcdctl, operator_steps, words};
use crate::evidence::objects::OPERATOR_NAMESPACE;
use crate::model::guards::{Hazard, Loss, Stopped};
use crate::model::links::{Link, LinkResult};
use crate::model::reissue::{NoReissue, forecast};
use crate::model::{Etcd, Member, Role};

pub fn of(why: NoReissue, etcd: &Etcd, commands: &Commands) -> Refusal {
    match why {
        NoReissue::SecretsUnknown(gap) => {
            Refusal::new(format!("cannot read the certificates: {gap}"))
        }
        NoReissue::NotOpenShift => {
            let next = Next::advice(
                "On other clusters, run this plugin without `reissue`. Each finding \
                 gives the steps.",
            );
            Refusal::new("only OpenShift has an etcd operator that reissues certificates")
                .suggest([next])
        }
        NoReissue::NoMemberList(why) => Refusal::new(format!("the peer URLs are unknown: {why}")),
        NoReissue::NoSuchMember(name) => {
            let nodes: Vec<&str> = etcd.members.iter().map(Member::node_or_name).collect();
            let nodes = text::some_of(&nodes, 7);
            Refusal::new(format!("no etcd member runs on {name}. The members run on {nodes}"))
        }
        NoReissue::AddressesUnknown(member, gap) => Refusal::new(format!(
            "the SANs of {}'s new certificates are unknown: {}",
            member.name,
            gap.as_deref().unwrap_or("it has no Node with an InternalIP")
        )),
        NoReissue::WouldLack(member, role, host) => {
            let refusal = Refusal::new(format!(
                "the new {} certificate would not cover {host}. The operator issues it only for {}",
                role.name(),
                forecast(role, &member.node_ips).names()
            ));
            if role != Role::Peer || member.old_address().is_some() {
                return refusal;
            }
            let ip = member.node_ips.first();
            refusal.suggest(ip.map(|&ip| etcdctl::member_update(etcd, member, ip, commands)))
        }
        NoReissue::WouldHave(role, flaw) => Refusal::new(format!(
            "a new {} certificate would be no better, because the operator's signer {}",
            role.name(),
            words::flaw(flaw)
        ))
        .suggest([Next::advice("Fix or rotate the signer and its CA bundle first.")]),
        NoReissue::Stuck(member, secrets) => {
            let (notes, next) = operator_steps::unstick(&secrets, commands);
            let reason = format!("a rollout is in progress, and has stopped at {}", member.name);
            Refusal::new(format!("{reason}. {}", notes.join(". "))).suggest([next])
        }
        NoReissue::Unsafe(hazard) => {
            let next = match hazard {
                Hazard::OperatorStopped(_) => {
                    let list = ["-n", OPERATOR_NAMESPACE, "get", "deployment,pods"];
                    Some(Next::command(commands.client(list)))
                }
                Hazard::RollingOut { .. } => Some(operator_steps::show_rollout(commands)),
                Hazard::SignerFailing(_) => Some(operator_steps::show_log(commands)),
                _ => None,
            };
            Refusal::new(unsafe_because(&hazard)).suggest(next)
        }
    }
}

pub fn unsafe_because(hazard: &Hazard) -> String {
    let unknown = |what: &str, why: &str| format!("it is unknown whether {what}: {why}");
    match hazard {
        Hazard::OperatorUnknown(gap) => unknown("the etcd operator is running", gap),
        Hazard::OperatorStopped(stopped) => {
            let why = match stopped {
                Stopped::NoResource => "etcds/cluster does not exist",
                Stopped::ManagementState(state) => &format!("its managementState is {state}"),
                Stopped::NoReadyReplica => "its Deployment has no ready replica",
                Stopped::PodNotReady => "its pod is not ready",
                Stopped::NotDeployed => "it has no Deployment and no pod",
            };
            format!("the etcd operator is not running: {why}")
        }
        Hazard::SignerFailing(message) => format!(
            "the operator's signer is failing, so a deleted Secret would not come back. \
             EtcdCertSignerControllerDegraded says: {}",
            text::one_line(message)
        ),
        Hazard::VersionUnknown(gap) => unknown(
            "an update is in progress",
            gap.as_deref().unwrap_or("there is no ClusterVersion"),
        ),
        Hazard::NoUpdateHistory => {
            unknown("an update is in progress", "the ClusterVersion has no history")
        }
        Hazard::UpdatingTo(version) => format!("an update to {version} is in progress"),
        Hazard::Progressing => {
            "an update is in progress: the ClusterVersion is Progressing".to_owned()
        }
        Hazard::NoNodeStatus => unknown("a rollout is in progress", "etcds/cluster lists no node"),
        Hazard::RollingOut { revision, behind } => {
            let behind = text::some_of(behind, 5);
            format!("a rollout is in progress: revision {revision} has not reached {behind}")
        }
        Hazard::PodsUnknown { member, gap } => unknown(&format!("{member} is up"), gap),
        Hazard::ReadinessUnknown { member, pod } => {
            unknown(&format!("{member} is up"), &format!("pod {pod} has no Ready status"))
        }
        Hazard::MembersDegraded(message) => {
            let message = text::one_line(message);
            format!("it is unknown which members are up: the operator reports {message}")
        }
        Hazard::Split => "the members report different clusters or leaders".to_owned(),
        Hazard::TooFewVoters(voters) => {
            let voters = text::count(*voters, "voting member");
            format!(
                "quorum would be lost during the rollout: with {voters}, any restart loses \
                 quorum"
            )
        }
        Hazard::Quorum(loss) => quorum_at_risk(loss),
        Hazard::NoRevision(member) => {
            format!("{}. {}", down_because(member).unwrap_or_default(), operator_steps::NO_REVISION)
        }
    }
}

fn down_because(member: &Member) -> Option<String> {
    Some(format!("{} is down because {}", member.name, words::down(member.down()?)))
}

fn quorum_at_risk(Loss { members, links, order, restarting, is_certain }: &Loss) -> String {
    let verdict = if *is_certain {
        "quorum would be lost"
    } else {
        "it is unknown whether quorum would survive"
    };
    let down = members.iter().filter_map(down_because);
    let mut doubts: Vec<_> = (links.iter().filter_map(Link::worst_doubt))
        .map(|doubt| (doubt.cause.result() != LinkResult::Fails, words::doubt(members, doubt)))
        .collect();
    doubts.sort();
    doubts.dedup();
    let causes: Vec<String> = down.chain(doubts.into_iter().map(|(_, why)| why)).take(3).collect();
    let when = restarting.map_or("after the rollout".to_owned(), |at| {
        format!("while the rollout restarts {}", members[at].name)
    });
    let order = words::names(members, order.iter().copied());
    format!("{verdict} {when}: {}. The order of the restarts is {order}", causes.join("; "))
}

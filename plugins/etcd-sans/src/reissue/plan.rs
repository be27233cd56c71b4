//! Which Secrets to delete, if any may be.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use triage::write::{Change, Plan, Step, Target, Undo};
use triage::{kind, text};

use super::{Refusal, guards};
use crate::certificate::Certificate;
use crate::evidence::Operations;
use crate::findings::{Case, is_due_for_renewal, remedy};
use crate::model::{Layout, Member, Role, secret_name};
use crate::url::Host;

pub struct Request<'a> {
    pub node: &'a str,
    pub renew: bool,
    pub has_begun: bool,
}

pub enum Judgement {
    NothingToDo {
        summary: String,
        hints: Vec<String>,
    },
    /// An earlier run deleted the Secrets, and the operator has yet to make them.
    Awaited(Goal),
    Go(Plan, Goal),
}

/// How the cluster looks when the reissue is over.
pub struct Goal {
    pub node: String,
    pub secrets: Vec<Awaited>,
    /// The rollout is of a later revision than this.
    pub revision: u32,
}

pub struct Awaited {
    pub name: String,
    pub old_uid: Option<String>,
    pub hosts: Vec<Host>,
}

/// The names that every release's operator is sure to issue. They cannot be configured.
pub fn forecast(role: Role, node_ips: &[IpAddr]) -> Certificate {
    let mut ips = node_ips.to_vec();
    let mut names = vec!["localhost".to_owned()];
    if role != Role::Peer {
        ips.extend([IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()]);
        for service in ["etcd.kube-system.svc", "etcd.openshift-etcd.svc"] {
            names.extend([service.to_owned(), format!("{service}.cluster.local")]);
        }
    }
    Certificate::forecast(names, ips)
}

pub fn judge(
    case: &Case,
    operations: &Operations,
    request: &Request,
) -> Result<Judgement, Refusal> {
    let at = find(case, request.node)?;
    let member = &case.members()[at];
    let Some(node) = member.node.as_deref().filter(|_| !member.node_ips.is_empty()) else {
        let gap =
            case.evidence.nodes.gap().unwrap_or("it has no Node with an InternalIP".to_owned());
        return Err(Refusal::new(format!(
            "the names of {}'s new certificates are unknown: {gap}",
            member.name
        )));
    };
    let secret = |role| case.evidence.secret(&secret_name(role, node));
    let mut faults: Vec<(Role, String)> = Role::ALL
        .into_iter()
        .filter(|&role| secret(role).is_some())
        .filter_map(|role| Some((role, fault(case, member, role, request.renew)?)))
        .collect();
    let mut absent: Vec<Role> =
        Role::ALL.into_iter().filter(|&role| secret(role).is_none()).collect();
    // A role that no node has a Secret for is not one that this operator is about to make.
    absent.retain(|&role| {
        role == Role::Peer || case.members().iter().any(|other| other.in_secret(role).is_some())
    });
    if faults.is_empty() && absent.is_empty() {
        return Ok(nothing_to_do(case, member, node));
    }
    refuse_if_futile(case, member, &faults)?;
    if issues_only_whole_sets(operations) {
        let sound = Role::ALL.into_iter().filter(|&role| faults.iter().all(|(it, _)| *it != role));
        let sound: Vec<Role> = sound.filter(|&role| secret(role).is_some()).collect();
        let why = "this release reissues a node's three certificates only together";
        faults.extend(sound.into_iter().map(|role| (role, why.to_owned())));
    }

    let operator = guards::operator_runs(case, operations)?;
    let awaited = |role| Awaited {
        name: secret_name(role, node),
        old_uid: secret(role).and_then(|secret| secret.metadata.uid.clone()),
        hosts: member.node_ips.iter().copied().map(Host::Ip).collect(),
    };
    let roles = faults.iter().map(|(role, _)| *role).chain(absent);
    let revision = operator.status.latest_available_revision;
    let goal = Goal { node: node.to_owned(), secrets: roles.map(awaited).collect(), revision };
    if faults.is_empty() {
        return Ok(Judgement::Awaited(goal));
    }
    guards::no_update(operations)?;
    if !request.has_begun {
        guards::no_rollout(case, operator)?;
    }
    guards::quorum_holds(case, at)?;

    let steps = faults.iter().filter_map(|(role, why)| {
        let target = Target::new(&kind::SECRET, &secret(*role)?.metadata);
        Some(Step { summary: format!("delete it: {why}"), target, change: Change::Delete })
    });
    Ok(Judgement::Go(plan(case, member, node, steps.collect()), goal))
}

fn find(case: &Case, name: &str) -> Result<usize, Refusal> {
    let (evidence, members) = (case.evidence, case.members());
    if let Some(gap) = evidence.secrets.gap() {
        return Err(Refusal::new(format!("the certificates are unknown: {gap}")));
    }
    if case.model.layout != Layout::OpenShift {
        return Err(Refusal::new("only OpenShift has an etcd operator that reissues certificates")
            .hint("The findings of an inspection give the steps for other clusters."));
    }
    if let Some(gap) = &case.model.roster.gap {
        return Err(Refusal::new(format!("what peers dial is unknown: {gap}")));
    }
    let is_meant = |member: &Member| member.node.as_deref() == Some(name) || member.name == name;
    members.iter().position(is_meant).ok_or_else(|| {
        let nodes: Vec<&str> =
            members.iter().map(|it| it.node.as_deref().unwrap_or(&it.name)).collect();
        Refusal::new(format!(
            "no etcd member runs on {name}; they run on {}",
            text::some_of(&nodes, 7)
        ))
    })
}

/// What is wrong with the certificate in one of the member's Secrets.
fn fault(case: &Case, member: &Member, role: Role, renew: bool) -> Option<String> {
    let Some(held) = member.in_secret(role) else {
        return Some("it holds no readable certificate".to_owned());
    };
    let dialled = member.tls_urls(role).map(|url| url.host.clone());
    let mut wanted = dialled.chain(member.node_ips.iter().copied().map(Host::Ip));
    match wanted.find(|host| !held.chain.leaf.covers(host)) {
        Some(host) => Some(format!("its certificate lacks {host}")),
        None => (renew && is_due_for_renewal(case, member, held))
            .then(|| "its certificate is expired, expiring or not accepted".to_owned()),
    }
}

fn nothing_to_do(case: &Case, member: &Member, node: &str) -> Judgement {
    let mut summary = format!("Nothing to do: {node}'s certificates already have the right names.");
    let mut hints = Vec::new();
    let mut stored = Role::ALL.into_iter().filter_map(|role| member.in_secret(role));
    if stored.any(|held| is_due_for_renewal(case, member, held)) {
        summary += " But one is expired, expiring or not accepted, and --renew replaces it.";
        hints.push(remedy::reissue(case, member, &["--renew"]));
    }
    if case.evidence.operator().is_some_and(|operator| !operator.behind().is_empty()) {
        summary += " A rollout is under way, so they may not have reached the node yet.";
        hints.push(remedy::rollout(case));
    }
    Judgement::NothingToDo { summary, hints }
}

fn refuse_if_futile(
    case: &Case,
    member: &Member,
    faults: &[(Role, String)],
) -> Result<(), Refusal> {
    for role in Role::ALL {
        // The peer certificate is the point of it all, even where its Secret is already deleted.
        let is_replaced = faults.iter().any(|(it, _)| *it == role)
            || (role == Role::Peer && member.in_secret(role).is_none());
        let new = forecast(role, &member.node_ips);
        let Some(url) = member.tls_urls(role).find(|url| is_replaced && !new.covers(&url.host))
        else {
            continue;
        };
        // A member advertises its node's address to clients once it has restarted.
        let is_stale_client_url = role != Role::Peer
            && member.in_secret(role).is_none_or(|held| {
                !member.node_ips.iter().all(|ip| held.chain.leaf.ip_addresses.contains(ip))
            });
        if is_stale_client_url {
            continue;
        }
        let refusal = Refusal::new(format!(
            "the new {} certificate would lack {}, as the operator issues only {}",
            role.name(),
            url.host,
            new.names()
        ));
        return Err(match (role, member.node_ips.first()) {
            (Role::Peer, Some(&ip)) => refusal.hint(remedy::member_update(case, member, ip)),
            _ => refusal,
        });
    }
    Ok(())
}

fn issues_only_whole_sets(operations: &Operations) -> bool {
    let update = operations.version.known().first().and_then(|it| it.status.history.first());
    update.is_some_and(|update| ["4.4.", "4.5."].iter().any(|old| update.version.starts_with(old)))
}

fn plan(case: &Case, member: &Member, node: &str, steps: Vec<Step>) -> Plan {
    let mut cautions = vec![
        "Every etcd member restarts in turn, which takes several minutes each. The \
         API may pause for seconds when the leader does."
            .to_owned(),
    ];
    if case.quorum.as_ref().is_some_and(|quorum| quorum.survives_restart != Some(true)) {
        cautions.push(format!(
            "Quorum was judged with the new certificate. The operator picks the \
             order, and until {node} has that certificate, restarting another member \
             can lose quorum."
        ));
    }
    let names = forecast(Role::Peer, &member.node_ips).names();
    Plan {
        title: format!("Have the etcd operator reissue certificates of {node}, for {names}"),
        steps,
        cautions,
        undo: Undo::Impossible(
            "the old private keys are not saved. The backup holds only the old certificates."
                .to_owned(),
        ),
    }
}

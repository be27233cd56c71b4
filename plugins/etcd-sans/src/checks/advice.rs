//! The next step for a member's fault, and what to know before taking it.

use std::net::IpAddr;

use triage::object::Status;
use triage::text::shell_word;
use triage::{Commands, Finding, Next};

use crate::evidence::objects::OPENSHIFT_NAMESPACE;
use crate::evidence::pod::readiness;
use crate::evidence::url::Url;
use crate::model::fix::{Fault, Fix, Issuer, Need};
use crate::model::{Etcd, Layout, Member, Role};

const NODE_ADDRESSES_ONLY: &str = "Deleting the Secret does not help: the operator issues certificates for the \
    node's addresses only";

/// Ends a finding with its fix.
pub fn advise(
    finding: Finding,
    etcd: &Etcd,
    member: &Member,
    fault: Fault,
    commands: &Commands,
) -> Finding {
    let fix = Fix::of(etcd, member, fault);
    finding
        .evidence(notes(&fix, member.node_or_name()))
        .suggest(next_step(&fix, etcd, member, commands))
}

fn next_step(fix: &Fix, etcd: &Etcd, member: &Member, commands: &Commands) -> Next {
    match *fix {
        Fix::AwaitRollout(_) | Fix::CheckRollout => show_rollout(commands),
        Fix::CheckServedFile => Next::advice(
            "Check that this is the file that etcd's flags name, and that no proxy answers on the port.",
        ),
        Fix::Reissue | Fix::ReissueForOperator => reissue(member, &[], commands),
        Fix::ReissueWithRenew => reissue(member, &["--renew"], commands),
        Fix::UpdatePeerUrl(Some(ip)) | Fix::FollowNode { ip, .. } => {
            member_update(etcd, member, ip, commands)
        }
        Fix::UpdatePeerUrl(None) => Next::advice(
            "Point the peer URL at the node's InternalIP with `etcdctl member update`.",
        ),
        Fix::AwaitRestart => {
            Next::advice("Wait for the member's next start, when it advertises its node's address.")
        }
        Fix::RestoreAddress => Next::advice(
            "Give the node its old address back, or delete the Node and join it again. \
             With no quorum left, start one server with --cluster-reset.",
        ),
        Fix::Issue(Issuer::Kubeadm, role, _) => Next::template(format!(
            "kubeadm init phase certs etcd-{} --config kubeadm.yaml",
            kubeadm_name(role)
        )),
        Fix::Issue(Issuer::Service(service), ..) | Fix::RenewByRestart(service) => {
            Next::template(format!("systemctl restart {service}"))
        }
        Fix::Issue(Issuer::User, role, need) => Next::advice(format!(
            "Issue {} a {} certificate {} from the cluster's etcd CA, and replace the file \
             and its key. etcd needs no restart.",
            member.node_or_name(),
            role.name(),
            needed(need)
        )),
        Fix::RenewWithKubeadm(role) => {
            Next::template(format!("kubeadm certs renew etcd-{}", kubeadm_name(role)))
        }
        Fix::ReplaceCa => Next::advice(
            "Replace the CA: a new certificate from the same one does not help. etcd \
             reads CA files only when it starts.",
        ),
        Fix::ShareCa => Next::advice(
            "Give every member the same CA file, and issue the odd certificates again \
             from that CA. etcd reads CA files only when it starts.",
        ),
        Fix::CheckClocks => {
            Next::advice("Check the clocks of the node and of the host that issued it.")
        }
    }
}

fn notes(fix: &Fix, node: &str) -> Vec<String> {
    vec![match *fix {
        Fix::Issue(issuer, role, need) => return notes_on_issuing(issuer, role, need, node),
        Fix::AwaitRollout(secret) => {
            format!("{} is already right, and reaches the node with a rollout", secret.origin)
        }
        Fix::Reissue => "The operator overwrites a certificate that is edited by hand. A reissue \
            restarts every member in turn"
            .to_owned(),
        Fix::ReissueForOperator => {
            "A reissue would add it, and restart every member in turn".to_owned()
        }
        Fix::UpdatePeerUrl(Some(_)) => {
            format!("{NODE_ADDRESSES_ONLY}. Updating the peer URL needs quorum, and no restart")
        }
        Fix::UpdatePeerUrl(None) | Fix::AwaitRestart => NODE_ADDRESSES_ONLY.to_owned(),
        Fix::FollowNode { ip, is_in_certificate: false } => {
            format!("The peer certificate must also come to hold {ip}")
        }
        Fix::RenewWithKubeadm(_) => {
            format!("Renew each on {node} itself: another node's files have that node's names")
        }
        Fix::RenewByRestart(_) => {
            format!("On {node}, the service renews its certificates when it starts")
        }
        _ => return Vec::new(),
    }]
}

fn notes_on_issuing(issuer: Issuer, role: Role, need: Need, node: &str) -> Vec<String> {
    let (file, needed) = (kubeadm_name(role), needed(need));
    let mut notes = match issuer {
        Issuer::Kubeadm => vec![format!(
            "Make a certificate {needed} on {node} itself. First move {file}.crt and {file}.key \
             out of /etc/kubernetes/pki/etcd, or kubeadm keeps them. kubeadm.yaml must give that \
             node's name and advertise address, and any other host under etcd.local.{file}CertSANs"
        )],
        Issuer::Service(_) => vec![format!(
            "On {node}, the service issues a certificate {needed} when it starts, if its node-ip \
             or tls-san asks for that. If quorum is at risk, restart this member first"
        )],
        Issuer::User => Vec::new(),
    };
    if issuer == Issuer::Kubeadm && matches!(need, Need::Hosts { .. }) {
        notes.push("`kubeadm certs renew` does not help: it keeps the old names".to_owned());
    }
    if matches!(need, Need::Hosts { is_quorum_lost: true, .. }) {
        notes.push(
            "`etcdctl member update` needs quorum, so it cannot work yet: first issue \
             certificates with both the old and the new hosts. The data is sound: keep it"
                .to_owned(),
        );
    }
    notes
}

/// What follows "a certificate".
fn needed(need: Need) -> String {
    match need {
        Need::Hosts { urls, .. } => {
            let hosts: Vec<String> = urls.iter().map(|url| url.host.to_string()).collect();
            format!("that holds {}", hosts.join(", "))
        }
        Need::OwnAddress => "that holds its address".to_owned(),
        Need::SameNames => "with the same names".to_owned(),
        Need::UsagesAndName => "with both usages and an allowed name".to_owned(),
    }
}

fn kubeadm_name(role: Role) -> &'static str {
    if role == Role::Peer { "peer" } else { "server" }
}

/// Points the member's peer URL at `ip`. On OpenShift, from a pod that is likely to be up.
pub fn member_update(etcd: &Etcd, member: &Member, ip: IpAddr, commands: &Commands) -> Next {
    let id = member.id.map_or("MEMBER_ID".to_owned(), |id| id.to_string());
    let port = member.peer_urls.first().map_or(2380, |url| url.port);
    let urls = format!("--peer-urls={}", Url::https(ip, port));
    if etcd.layout != Layout::OpenShift {
        return Next::template(format!("etcdctl member update {id} {}", shell_word(&urls)));
    }
    let pods = etcd.evidence.pods();
    let best = pods.iter().min_by_key(|pod| (pod.is_legacy(), readiness(pod) != Status::True));
    let pod = (best.map(|pod| pod.metadata.name.clone()))
        .or(member.node.as_ref().map(|node| format!("etcd-{node}")));
    let name = pod.as_deref().unwrap_or("etcd-NODE");
    let exec = ["-n", OPENSHIFT_NAMESPACE, "exec", name, "-c", "etcdctl", "--"];
    let text = commands.client(exec.into_iter().chain(["etcdctl", "member", "update", &id, &urls]));
    if member.id.is_some() && pod.is_some() { Next::command(text) } else { Next::template(text) }
}

pub fn reissue(member: &Member, flags: &[&str], commands: &Commands) -> Next {
    let node = member.node_or_name();
    let guard = node.starts_with('-').then_some("--");
    let args = ["reissue"].into_iter().chain(flags.iter().copied()).chain(guard).chain([node]);
    Next::command(commands.plugin(args))
}

pub fn show_rollout(commands: &Commands) -> Next {
    Next::command(commands.client([
        "get",
        "etcd",
        "cluster",
        "-o",
        "jsonpath={.status.nodeStatuses}",
    ]))
}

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

const NODE_ADDRESSES_ONLY: &str = "Deleting the Secret does not help. The operator issues \
    certificates only for the node's addresses";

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
            "Check that etcd's flags point to this file. Check that no proxy answers on the port.",
        ),
        Fix::Reissue | Fix::ReissueForOperator => reissue(member, &[], commands),
        Fix::ReissueWithRenew => reissue(member, &["--renew"], commands),
        Fix::UpdatePeerUrl(Some(ip)) | Fix::FollowNode { ip, .. } => {
            member_update(etcd, member, ip, commands)
        }
        Fix::UpdatePeerUrl(None) => {
            Next::advice("Set the peer URL to the node's InternalIP with `etcdctl member update`.")
        }
        Fix::AwaitRestart => {
            Next::advice("Wait until the member restarts. It then advertises its node's address.")
        }
        Fix::RestoreAddress => Next::advice(
            "Give the node its old address back, or delete the Node and join it again. If quorum \
             is lost, start one server with --cluster-reset.",
        ),
        Fix::Issue(Issuer::Kubeadm, role, _) => Next::template(format!(
            "kubeadm init phase certs etcd-{} --config kubeadm.yaml",
            kubeadm_name(role)
        )),
        Fix::Issue(Issuer::Service(service), ..) | Fix::RenewByRestart(service) => {
            Next::template(format!("systemctl restart {service}"))
        }
        Fix::Issue(Issuer::User, role, need) => Next::advice(format!(
            "{} needs a new {} certificate {}. Issue it from the cluster's etcd CA, then replace \
             the file and its key. etcd needs no restart.",
            member.node_or_name(),
            role.name(),
            needed(need)
        )),
        Fix::RenewWithKubeadm(role) => {
            Next::template(format!("kubeadm certs renew etcd-{}", kubeadm_name(role)))
        }
        Fix::ReplaceCa => Next::advice(
            "Replace the CA. A new certificate from the same CA does not help. etcd reads CA \
             files only when it starts.",
        ),
        Fix::ShareCa => Next::advice(
            "Give every member the same CA file. Then reissue any certificate that this CA did \
             not sign. etcd reads CA files only when it starts.",
        ),
        Fix::CheckClocks => Next::advice(
            "Check the clock on the node, and on the host that issued the certificate.",
        ),
    }
}

fn notes(fix: &Fix, node: &str) -> Vec<String> {
    vec![match *fix {
        Fix::Issue(issuer, role, need) => return notes_on_issuing(issuer, role, need, node),
        Fix::AwaitRollout(secret) => {
            format!("{} is already correct. A rollout copies it to the node", secret.origin)
        }
        Fix::Reissue => "Do not edit the Secret: the operator overwrites it. A reissue restarts \
            every member, one at a time"
            .to_owned(),
        Fix::ReissueForOperator => {
            "A reissue adds the address. It restarts every member, one at a time".to_owned()
        }
        Fix::UpdatePeerUrl(Some(_)) => {
            format!(
                "{NODE_ADDRESSES_ONLY}. Update the peer URL instead. This needs quorum, but \
                 no restart"
            )
        }
        Fix::UpdatePeerUrl(None) | Fix::AwaitRestart => NODE_ADDRESSES_ONLY.to_owned(),
        Fix::FollowNode { ip, is_in_certificate: false } => {
            format!("The peer certificate must also cover {ip}")
        }
        Fix::RenewWithKubeadm(_) => {
            format!(
                "Renew each certificate on {node}. Do not copy files from another node: they \
                 have that node's SANs"
            )
        }
        Fix::RenewByRestart(_) => {
            format!("Run this on {node}. The service renews its certificates when it starts")
        }
        _ => return Vec::new(),
    }]
}

fn notes_on_issuing(issuer: Issuer, role: Role, need: Need, node: &str) -> Vec<String> {
    let (file, needed) = (kubeadm_name(role), needed(need));
    let mut notes = match issuer {
        Issuer::Kubeadm => vec![format!(
            "On {node}, create a certificate {needed}. First move {file}.crt and {file}.key out \
             of /etc/kubernetes/pki/etcd, or kubeadm keeps them. In kubeadm.yaml, set that \
             node's name and advertise address. List any other host under \
             etcd.local.{file}CertSANs"
        )],
        Issuer::Service(_) => vec![format!(
            "{node} needs a certificate {needed}. The service on that node issues one when it \
             starts, from its node-ip and tls-san settings. If quorum is at risk, restart this \
             member first"
        )],
        Issuer::User => Vec::new(),
    };
    if issuer == Issuer::Kubeadm && matches!(need, Need::Hosts { .. }) {
        notes.push("`kubeadm certs renew` does not help: it keeps the old SANs".to_owned());
    }
    if matches!(need, Need::Hosts { is_quorum_lost: true, .. }) {
        notes.push(
            "`etcdctl member update` needs quorum, so it cannot work yet. First issue \
             certificates that cover both the old and the new hosts. Do not delete etcd's data: \
             it is not the cause"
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
            format!("that covers {}", hosts.join(", "))
        }
        Need::OwnAddress => "that covers its address".to_owned(),
        Need::SameNames => "with the same SANs".to_owned(),
        Need::UsagesAndName => {
            "with an allowed name, for both server and client authentication".to_owned()
        }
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

//! The steps that mend a certificate in each layout, and the ones that only seem to.

use std::net::IpAddr;

use triage::Finding;
use triage::object::Status;
use triage::text::shell_word;

use super::Case;
use crate::model::{Held, Layout, Member, Place, Role};
use crate::objects::OPENSHIFT_NAMESPACE;
use crate::url::Url;

/// What to know first, and then what to do.
pub struct Remedy {
    notes: Vec<String>,
    next: String,
}

impl Remedy {
    fn new(next: impl Into<String>) -> Self {
        Self { notes: Vec::new(), next: next.into() }
    }

    fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub fn on(self, finding: Finding) -> Finding {
        finding.evidence(self.notes).next(self.next)
    }
}

/// Points the member's peer URL at `ip`. On OpenShift, from a pod that is likely to be up.
pub fn member_update(case: &Case, member: &Member, ip: IpAddr) -> String {
    let id = member.id.map_or("MEMBER_ID".to_owned(), |id| id.to_string());
    let port = member.peer_urls.first().map_or(2380, |url| url.port);
    let urls = format!("--peer-urls={}", Url::https(ip, port));
    if case.model.layout != Layout::OpenShift {
        return format!("etcdctl member update {id} {}", shell_word(&urls));
    }
    let mut pods = case.evidence.pods();
    pods.sort_by_key(|pod| (pod.is_legacy(), pod.readiness() != Status::True));
    let own = || format!("etcd-{}", member.node.as_deref().unwrap_or("NODE"));
    let pod = pods.first().map_or_else(own, |pod| pod.metadata.name.clone());
    let exec = ["-n", OPENSHIFT_NAMESPACE, "exec", &pod, "-c", "etcdctl", "--"];
    case.commands.client(exec.into_iter().chain(["etcdctl", "member", "update", &id, &urls]))
}

pub fn reissue(case: &Case, member: &Member, flags: &[&str]) -> String {
    let node = member.node.as_deref().unwrap_or(&member.name);
    let guard = node.starts_with('-').then_some("--");
    case.commands
        .plugin(["reissue"].into_iter().chain(flags.iter().copied()).chain(guard).chain([node]))
}

/// For a certificate that lacks the hosts of these URLs.
pub fn missing_names(case: &Case, member: &Member, held: &Held, urls: &[&Url]) -> Remedy {
    let hosts: Vec<String> = urls.iter().map(|url| url.host.to_string()).collect();
    let hosts = hosts.join(", ");
    match case.model.layout {
        Layout::OpenShift => missing_on_openshift(case, member, held, urls),
        _ if member.has_moved && held.role == Role::Peer => moved(case, member),
        _ => {
            let mut remedy = replace(case, member, held.role, &format!("that holds {hosts}"));
            if case.model.layout == Layout::Kubeadm {
                remedy = remedy.note("`kubeadm certs renew` does not help: it keeps the old names");
            }
            let is_lost = case.quorum.as_ref().is_some_and(|quorum| !quorum.can_form);
            match held.role == Role::Peer && is_lost {
                true => remedy.note(
                    "`etcdctl member update` needs quorum, so it cannot work yet: first \
                     issue certificates with both the old and the new hosts. The data is \
                     sound: keep it",
                ),
                false => remedy,
            }
        }
    }
}

fn missing_on_openshift(case: &Case, member: &Member, held: &Held, urls: &[&Url]) -> Remedy {
    let secret = member.in_secret(held.role).filter(|_| held.place != Place::Secret);
    if let Some(secret) = secret.filter(|secret| member.uncovered(secret).is_empty()) {
        return Remedy::new(rollout(case)).note(format!(
            "{} is already right, and reaches the node with a rollout",
            secret.origin
        ));
    }
    // Without the Node, the address in the URL may well be the node's.
    let is_issued = |ip| member.node_ips.is_empty() || member.node_ips.contains(&ip);
    if urls.iter().all(|url| url.host.ip().is_some_and(is_issued)) {
        return Remedy::new(reissue(case, member, &[])).note(
            "The operator overwrites a certificate that is edited by hand. A reissue \
                   restarts every member in turn",
        );
    }
    let futile = "Deleting the Secret does not help: the operator issues certificates for the \
         node's addresses only";
    match (held.role, member.addresses().first()) {
        (Role::Peer, Some(&ip)) => Remedy::new(member_update(case, member, ip))
            .note(format!("{futile}. Updating the peer URL needs quorum, and no restart")),
        (Role::Peer, None) => {
            Remedy::new("Point the peer URL at the node's InternalIP with `etcdctl member update`.")
                .note(futile)
        }
        _ => {
            Remedy::new("Wait for the member's next start, when it advertises its node's address.")
                .note(futile)
        }
    }
}

pub fn rollout(case: &Case) -> String {
    case.commands.client(["get", "etcd", "cluster", "-o", "jsonpath={.status.nodeStatuses}"])
}

/// For a member whose node has another address than its peer URL.
pub fn moved(case: &Case, member: &Member) -> Remedy {
    match (case.model.layout, member.node_ips.first()) {
        (Layout::K3s | Layout::Rke2, _) | (_, None) => Remedy::new(
            "Give the node its old address back, or delete the Node and join it \
             again. With no quorum left, start one server with --cluster-reset.",
        ),
        (_, Some(&ip)) => {
            let remedy = Remedy::new(member_update(case, member, ip));
            let has_it = |held: &Held| held.chain.leaf.ip_addresses.contains(&ip);
            match member.in_use(Role::Peer).is_some_and(has_it) {
                true => remedy,
                false => remedy.note(format!("The peer certificate must also come to hold {ip}")),
            }
        }
    }
}

/// For a certificate that must be made anew. `quality` says how: `that holds 10.0.0.1`.
pub fn replace(case: &Case, member: &Member, role: Role, quality: &str) -> Remedy {
    let node = member.node.as_deref().unwrap_or(&member.name);
    match case.model.layout {
        Layout::OpenShift => Remedy::new(reissue(case, member, &["--renew"])),
        Layout::Kubeadm => {
            let file = if role == Role::Peer { "peer" } else { "server" };
            Remedy::new(format!("kubeadm init phase certs etcd-{file} --config kubeadm.yaml")).note(
                format!(
                    "Make a certificate {quality} on {node} itself. First move \
                     {file}.crt and {file}.key out of /etc/kubernetes/pki/etcd, or \
                     kubeadm keeps them. kubeadm.yaml must give that node's name and \
                     advertise address, and any other host under \
                     etcd.local.{file}CertSANs"
                ),
            )
        }
        Layout::K3s | Layout::Rke2 => Remedy::new(format!("systemctl restart {}", service(case)))
            .note(format!(
                "On {node}, the service issues a certificate {quality} when it starts, \
                 if its node-ip or tls-san asks for that. If quorum is at risk, restart \
                 this member first"
            )),
        Layout::Other => Remedy::new(format!(
            "Issue {node} a {} certificate {quality} from the cluster's etcd CA, and \
             replace the file and its key. etcd needs no restart.",
            role.name()
        )),
    }
}

/// For a certificate whose names are right, and whose time is up.
pub fn renew(case: &Case, member: &Member, role: Role) -> Remedy {
    let node = member.node.as_deref().unwrap_or(&member.name);
    match case.model.layout {
        Layout::Kubeadm => {
            let file = if role == Role::Peer { "peer" } else { "server" };
            Remedy::new(format!("kubeadm certs renew etcd-{file}")).note(format!(
                "Renew each on {node} itself: another node's files have that node's names"
            ))
        }
        Layout::K3s | Layout::Rke2 => Remedy::new(format!("systemctl restart {}", service(case)))
            .note(format!("On {node}, the service renews its certificates when it starts")),
        Layout::OpenShift | Layout::Other => replace(case, member, role, "with the same names"),
    }
}

fn service(case: &Case) -> &'static str {
    if case.model.layout == Layout::Rke2 { "rke2-server" } else { "k3s" }
}

//! The next step for a member's fault, and what to know before taking it.

use triage_health::{Commands, Finding, Next};

use super::{etcdctl, operator, refusal, words};
use crate::model::clients::Client;
use crate::model::dates::Purpose;
use crate::model::fix::{Fault, Fix, Issuer, Need};
use crate::model::guards::Hazard;
use crate::model::reissue::NoReissue;
use crate::model::rollout::{self, Delivery};
use crate::model::{Etcd, Member, Role};

const NODE_ADDRESSES_ONLY: &str = "Deleting the Secret does not help. The operator issues \
    certificates only for the node's addresses";

/// What to know, and what to do.
type Advice = (Vec<String>, Next);

/// Ends a finding with its fix.
pub fn advise(
    finding: Finding,
    etcd: &Etcd,
    member: &Member,
    fault: Fault,
    commands: &Commands,
) -> Finding {
    with_fix(finding, Fix::of(etcd, member, fault), etcd, Some(member), commands)
}

/// A fix that needs a member is made only where there is one.
pub fn with_fix(
    finding: Finding,
    fix: Fix,
    etcd: &Etcd,
    member: Option<&Member>,
    commands: &Commands,
) -> Finding {
    let node = member.map_or("the node that has this file", Member::node_or_name);
    let advice =
        for_node(&fix, node, commands).or_else(|| for_member(fix, etcd, member?, commands));
    let (notes, next) = advice.unzip();
    finding.evidence(notes.unwrap_or_default()).suggest(next)
}

fn for_node(fix: &Fix, node: &str, commands: &Commands) -> Option<Advice> {
    let only = |sentence: &str| (Vec::new(), Next::advice(sentence));
    Some(match fix {
        Fix::CheckServedFile => only("Check that etcd's flags point to this file. Check that no proxy answers on the port."),
        Fix::RestoreAddress => only(
            "Give the node its old address back, or delete the Node and join it again. If it is the \
             only server, or quorum is lost, start one server with --cluster-reset.",
        ),
        Fix::Issue(issuer, purposes, need) => issue(*issuer, purposes, *need, node),
        Fix::RenewWithKubeadm(purposes) => {
            let mut notes = vec![format!("Run this on {node}. Do not copy files from another node: they have that node's SANs")];
            if purposes.contains(&Purpose::Client(Client::ApiServer)) {
                notes.push("Then restart kube-apiserver on that node".to_owned());
            }
            (notes, kubeadm(purposes, |name| format!("kubeadm certs renew {name}")))
        }
        Fix::RenewByRestart(service) => (
            vec![format!("Run this on {node}. The service renews its certificates when it starts")],
            Next::template(format!("systemctl restart {service}")),
        ),
        Fix::CheckOperator => (
            vec!["The etcd operator manages this certificate. Its log may say why it was not renewed".to_owned()],
            operator::show_log(commands),
        ),
        Fix::ReplaceCa => only(
            "Replace the CA. A new certificate from the same CA does not help. etcd reads CA \
             files only when it starts.",
        ),
        Fix::ShareCa => only(
            "Give every member the same CA file. Then reissue any certificate that this CA did \
             not sign. etcd reads CA files only when it starts.",
        ),
        Fix::CheckClocks => only("Check the clock on the node, and on the host that issued the certificate."),
        _ => return None,
    })
}

fn for_member(fix: Fix, etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Advice> {
    let noted = |note: &str, next| (vec![note.to_owned()], next);
    let update = |ip| etcdctl::member_update(etcd, member, ip, commands);
    let (mut notes, next) = match fix {
        Fix::Reissue { renew } => {
            let note = "A reissue restarts every member, one at a time";
            return Some(noted(note, operator::reissue(member, renew, commands)));
        }
        Fix::Refused { renew, why } => return Some(refused(why, renew, etcd, member, commands)),
        Fix::AwaitSecrets => {
            let note = "Its Secret is deleted. The operator has not created the new one yet";
            return Some(noted(note, operator::show_log(commands)));
        }
        Fix::AwaitRollout => {
            let note = match rollout::delivery(etcd, member) {
                Delivery::RollingOut => {
                    "Its Secret is already correct, and a rollout is in progress"
                }
                _ => "Its Secret is already correct. Only a rollout copies it to the node",
            };
            return Some(noted(note, operator::show_rollout(commands)));
        }
        Fix::AwaitMember => {
            let next = Next::advice(
                "Bring back the member that is down. A rollout then copies the Secrets to the node.",
            );
            return Some(noted(operator::NO_REVISION, next));
        }
        Fix::CopyByHand(secrets) => {
            return Some(operator::copy_by_hand(member, &secrets, commands));
        }
        Fix::Unstick(secrets) => return Some(operator::unstick(&secrets, commands)),
        Fix::CheckRollout => return Some((Vec::new(), operator::show_rollout(commands))),
        Fix::UpdatePeerUrl(Some(ip)) => {
            let note = format!(
                "{NODE_ADDRESSES_ONLY}. Update the peer URL instead. This needs quorum, but no restart"
            );
            noted(&note, update(ip))
        }
        Fix::UpdatePeerUrl(None) => noted(
            NODE_ADDRESSES_ONLY,
            Next::advice("Set the peer URL to the node's InternalIP with `etcdctl member update`."),
        ),
        Fix::AwaitRestart => {
            let next = "Fix the other findings first. When the member restarts, it advertises its \
                node's address.";
            return Some(noted(NODE_ADDRESSES_ONLY, Next::advice(next)));
        }
        Fix::FollowNode { ip, is_in_certificate } => {
            let note =
                (!is_in_certificate).then(|| format!("The peer certificate must also cover {ip}"));
            (Vec::from_iter(note), update(ip))
        }
        Fix::RestoreNodeAddress { old, new } => noted(
            &format!(
                "etcd still runs at {old}. Only if the node is to move to {new}: {}",
                update(new).text
            ),
            Next::advice(format!("Make the kubelet report {old} as the Node's InternalIP again.")),
        ),
        _ => return None,
    };
    // After the address is fixed, the node may still need a certificate that cannot reach it.
    match rollout::delivery(etcd, member) {
        Delivery::Stuck => notes.push(format!(
            "{}. Fix the address, then check again for the next step",
            operator::STUCK
        )),
        Delivery::Held if member.down().is_some() => {
            notes.push(format!(
                "{}. Fix the address, then check again for the next step",
                operator::NO_REVISION
            ));
        }
        _ => {}
    }
    Some((notes, next))
}

fn refused(
    why: NoReissue,
    renew: bool,
    etcd: &Etcd,
    member: &Member,
    commands: &Commands,
) -> Advice {
    let own = match &why {
        NoReissue::Unsafe(Hazard::Quorum(loss))
            if loss.members.iter().any(|it| it.down().is_some()) =>
        {
            Some("Bring back the member that is down. Then check again.".to_owned())
        }
        NoReissue::Unsafe(Hazard::Quorum(_) | Hazard::TooFewVoters(_)) => {
            let flags = if renew { "--renew --allow-quorum-loss" } else { "--allow-quorum-loss" };
            Some(format!(
                "Back up etcd, and plan for an API outage. Then reissue the certificates of {} with {flags}.",
                member.node_or_name()
            ))
        }
        NoReissue::Unsafe(
            Hazard::RollingOut { .. } | Hazard::UpdatingTo(_) | Hazard::Progressing,
        ) => {
            Some("Check again when it has ended, or when it has stopped at this member.".to_owned())
        }
        _ => None,
    };
    let refusal = refusal::of(why, etcd, commands);
    let lacking = match commands.is_from_files() {
        true => "Run this check on the cluster itself. It then says whether a reissue is safe.",
        false => "Fix that, then check again. The report then says whether a reissue is safe.",
    };
    let next =
        own.map(Next::advice).or(refusal.next.into_iter().next()).unwrap_or(Next::advice(lacking));
    (
        vec![format!(
            "The fix is a new certificate, but a reissue is refused now: {}",
            refusal.reason
        )],
        next,
    )
}

fn kubeadm(purposes: &[Purpose], command: impl Fn(&str) -> String) -> Next {
    let commands: Vec<String> =
        purposes.iter().filter_map(|it| it.kubeadm_name()).map(command).collect();
    Next::template(commands.join(" && "))
}

fn issue(issuer: Issuer, purposes: &[Purpose], need: Need, node: &str) -> Advice {
    let needed = needed(need);
    let (mut notes, next) = match issuer {
        Issuer::Kubeadm if purposes.iter().all(|it| it.kubeadm_name().is_some()) => {
            let file =
                |it: &Purpose| if *it == Purpose::Member(Role::Peer) { "peer" } else { "server" };
            let each = |text: fn(&str) -> String| {
                purposes.iter().map(file).map(text).collect::<Vec<_>>().join(" and ")
            };
            let mut notes = vec![format!(
                "On {node}, create a certificate {needed}. First move {} out of \
                 /etc/kubernetes/pki/etcd, or kubeadm keeps them. In kubeadm.yaml, set that node's \
                 name and advertise address. List any other host under {}",
                each(|file| format!("{file}.crt and {file}.key")),
                each(|file| format!("etcd.local.{file}CertSANs")),
            )];
            if matches!(need, Need::Hosts { .. }) {
                notes.push("`kubeadm certs renew` does not help: it keeps the old SANs".to_owned());
            }
            (
                notes,
                kubeadm(purposes, |name| {
                    format!("kubeadm init phase certs {name} --config kubeadm.yaml")
                }),
            )
        }
        Issuer::Service(service) => (
            vec![format!(
                "{node} needs a certificate {needed}. The service on that node issues one when it \
                 starts, from its node-ip and tls-san settings. If quorum is at risk, restart this \
                 member first"
            )],
            Next::template(format!("systemctl restart {service}")),
        ),
        Issuer::Talos => (
            Vec::new(),
            Next::advice(format!(
                "{node} needs a certificate {needed}. Talos issues it for the node's addresses. Check \
                 cluster.etcd.advertisedSubnets in its machine config, then reboot that node."
            )),
        ),
        Issuer::Kubeadm | Issuer::User => {
            let names: Vec<&str> = purposes.iter().map(|it| words::purpose(*it)).collect();
            let next = Next::advice(format!(
                "For {node}, issue a new {} certificate {needed}. Use the cluster's etcd CA, and \
                 replace the file and its key. etcd needs no restart.",
                names.join(" and a new ")
            ));
            (Vec::new(), next)
        }
    };
    if matches!(need, Need::Hosts { is_quorum_lost: true, .. }) {
        notes.push(
            "`etcdctl member update` needs quorum, so it cannot work yet. First issue \
             certificates that cover both the old and the new hosts. Do not delete etcd's data: \
             it is not the cause"
                .to_owned(),
        );
    }
    (notes, next)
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

//! The next step for a member's fault, and what to know before taking it.

use triage_health::{Commands, Finding, Next};

use super::{etcdctl, operator_steps, refusal, words};
use crate::model::dates::Purpose;
use crate::model::fix::{Fault, Fix, Issuer, Requirement};
use crate::model::guards::Hazard;
use crate::model::reissue::NoReissue;
use crate::model::rollout::{self, Delivery};
use crate::model::{Client, Etcd, Member, Role};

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
    let sentence = match fix {
        Fix::Issue(issuer, purposes, need) => return Some(issue(*issuer, purposes, *need, node)),
        Fix::RenewWithKubeadm(purposes) => return Some(renew_with_kubeadm(purposes, node)),
        Fix::RenewByRestart(service) => {
            let why = "The service renews its certificates when it starts";
            let restart = Next::template(format!("systemctl restart {service}"));
            return Some((vec![format!("Run this on {node}. {why}")], restart));
        }
        Fix::CheckOperator => {
            let note = "The etcd operator manages this certificate. Its log may say why it was not \
                renewed";
            return Some((vec![note.to_owned()], operator_steps::show_log(commands)));
        }
        Fix::CheckServedFile => {
            "Check that etcd's flags point to this file. Check that no proxy answers on the port."
        }
        Fix::RestoreAddress => {
            "Give the node its old address back, or delete the Node and join it again. If it is \
             the only server, or quorum is lost, start one server with --cluster-reset."
        }
        Fix::ReplaceCa => {
            "Replace the CA. A new certificate from the same CA does not help. etcd reads CA files \
             only when it starts."
        }
        Fix::ShareCa => {
            "Give every member the same CA file. Then reissue any certificate that this CA did not \
             sign. etcd reads CA files only when it starts."
        }
        Fix::CheckClocks => {
            "Check the clock on the node, and on the host that issued the certificate."
        }
        _ => return None,
    };
    Some((Vec::new(), Next::advice(sentence)))
}

fn renew_with_kubeadm(purposes: &[Purpose], node: &str) -> Advice {
    let caution = "Do not copy files from another node: they have that node's SANs";
    let mut notes = vec![format!("Run this on {node}. {caution}")];
    if purposes.contains(&Purpose::Client(Client::ApiServer)) {
        notes.push("Then restart kube-apiserver on that node".to_owned());
    }
    (notes, kubeadm(purposes, |name| format!("kubeadm certs renew {name}")))
}

fn for_member(fix: Fix, etcd: &Etcd, member: &Member, commands: &Commands) -> Option<Advice> {
    let noted = |note: &str, next| (vec![note.to_owned()], next);
    let update = |ip| etcdctl::member_update(etcd, member, ip, commands);
    let (mut notes, next) = match fix {
        Fix::Reissue { renew } => {
            let note = "A reissue restarts every member, one at a time";
            return Some(noted(note, operator_steps::reissue(member, renew, commands)));
        }
        Fix::Refused { renew, why } => return Some(refused(why, renew, etcd, member, commands)),
        Fix::AwaitSecrets => {
            let note = "Its Secret is deleted. The operator has not created the new one yet";
            return Some(noted(note, operator_steps::show_log(commands)));
        }
        Fix::AwaitRollout => {
            let note = match rollout::delivery(etcd, member) {
                Delivery::RollingOut => {
                    "Its Secret is already correct, and a rollout is in progress"
                }
                _ => "Its Secret is already correct. Only a rollout copies it to the node",
            };
            return Some(noted(note, operator_steps::show_rollout(commands)));
        }
        Fix::AwaitMember => {
            let next = Next::advice(
                "Bring back the member that is down. A rollout then copies the Secrets to the node.",
            );
            return Some(noted(operator_steps::NO_REVISION, next));
        }
        Fix::CopyByHand(secrets) => {
            return Some(operator_steps::copy_by_hand(member, &secrets, commands));
        }
        Fix::Unstick(secrets) => return Some(operator_steps::unstick(&secrets, commands)),
        Fix::CheckRollout => return Some((Vec::new(), operator_steps::show_rollout(commands))),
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
            if is_in_certificate {
                (Vec::new(), update(ip))
            } else {
                noted(&format!("The peer certificate must also cover {ip}"), update(ip))
            }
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
    let obstacle = match rollout::delivery(etcd, member) {
        Delivery::Stuck => operator_steps::STUCK,
        Delivery::Held if member.down().is_some() => operator_steps::NO_REVISION,
        _ => return Some((notes, next)),
    };
    notes.push(format!("{obstacle}. Fix the address, then check again for the next step"));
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
        NoReissue::Unsafe(hazard) => past_hazard(hazard, renew, member),
        _ => None,
    };
    let refusal = refusal::of(why, etcd, commands);
    let otherwise = if commands.is_from_files() {
        "Run this check on the cluster itself. It then says whether a reissue is safe."
    } else {
        "Fix that, then check again. The report then says whether a reissue is safe."
    };
    let next = own.or(refusal.next.into_iter().next()).unwrap_or(Next::advice(otherwise));
    let note =
        format!("The fix is a new certificate, but a reissue is refused now: {}", refusal.reason);
    (vec![note], next)
}

fn past_hazard(hazard: &Hazard, renew: bool, member: &Member) -> Option<Next> {
    let next = match hazard {
        Hazard::Quorum(loss) if loss.members.iter().any(|member| member.down().is_some()) => {
            "Bring back the member that is down. Then check again."
        }
        Hazard::Quorum(_) | Hazard::TooFewVoters(_) => {
            let node = member.node_or_name();
            let flags = if renew { "--renew --allow-quorum-loss" } else { "--allow-quorum-loss" };
            &format!(
                "Back up etcd, and plan for an API outage. Then reissue the certificates of {node} \
                 with {flags}."
            )
        }
        Hazard::RollingOut { .. } | Hazard::UpdatingTo(_) | Hazard::Progressing => {
            "Check again when it has ended, or when it has stopped at this member."
        }
        _ => return None,
    };
    Some(Next::advice(next))
}

fn kubeadm(purposes: &[Purpose], command: impl Fn(&str) -> String) -> Next {
    let commands: Vec<String> =
        purposes.iter().filter_map(|purpose| purpose.kubeadm_name()).map(command).collect();
    Next::template(commands.join(" && "))
}

fn issue(issuer: Issuer, purposes: &[Purpose], need: Requirement, node: &str) -> Advice {
    let needed = needed(need);
    let (mut notes, next) = match issuer {
        Issuer::Kubeadm if purposes.iter().all(|purpose| purpose.kubeadm_name().is_some()) => {
            issue_with_kubeadm(purposes, need, node)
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
            let names: Vec<&str> =
                purposes.iter().map(|purpose| words::purpose(*purpose)).collect();
            let next = Next::advice(format!(
                "For {node}, issue a new {} certificate {needed}. Use the cluster's etcd CA, and \
                 replace the file and its key. etcd needs no restart.",
                names.join(" and a new ")
            ));
            (Vec::new(), next)
        }
    };
    if matches!(need, Requirement::Hosts { is_quorum_lost: true, .. }) {
        notes.push(
            "`etcdctl member update` needs quorum, so it cannot work yet. First issue \
             certificates that cover both the old and the new hosts. Do not delete etcd's data: \
             it is not the cause"
                .to_owned(),
        );
    }
    (notes, next)
}

fn issue_with_kubeadm(purposes: &[Purpose], need: Requirement, node: &str) -> Advice {
    let (mut files, mut settings) = (Vec::new(), Vec::new());
    for purpose in purposes {
        let file = if *purpose == Purpose::Member(Role::Peer) { "peer" } else { "server" };
        files.push(format!("{file}.crt and {file}.key"));
        settings.push(format!("etcd.local.{file}CertSANs"));
    }
    let (needed, files, settings) = (needed(need), files.join(" and "), settings.join(" and "));
    let mut notes = vec![format!(
        "On {node}, create a certificate {needed}. First move {files} out of \
         /etc/kubernetes/pki/etcd, or kubeadm keeps them. In kubeadm.yaml, set that node's name \
         and advertise address. List any other host under {settings}"
    )];
    if matches!(need, Requirement::Hosts { .. }) {
        notes.push("`kubeadm certs renew` does not help: it keeps the old SANs".to_owned());
    }
    let command = |name: &str| format!("kubeadm init phase certs {name} --config kubeadm.yaml");
    (notes, kubeadm(purposes, command))
}

/// What follows "a certificate".
fn needed(need: Requirement) -> String {
    match need {
        Requirement::Hosts { urls, .. } => {
            let hosts: Vec<String> = urls.iter().map(|url| url.host.to_string()).collect();
            format!("that covers {}", hosts.join(", "))
        }
        Requirement::OwnAddress => "that covers its address".to_owned(),
        Requirement::SameNames => "with the same SANs".to_owned(),
        Requirement::UsagesAndName => {
            "with an allowed name, for both server and client authentication".to_owned()
        }
    }
}

//! The steps on a kubeadm node. `kubeadm certs renew all` alone leaves the node down: it restarts
//! nothing, and leaves out `kubelet.conf`.

use jiff::Timestamp;
use triage_health::certificate::{Certificate, Host};
use triage_health::{Commands, Next};
use triage_text::shell_word;

use super::finding::Steps;
use super::words::on;
use crate::model::held::{Held, Purpose};
use crate::model::kubeadm::ROTATED;
use crate::model::renewer::{DAY, KubeadmNode};

const BACK_UP: &str = "cp -a /etc/kubernetes /etc/kubernetes.backup-$(date +%s)";
const KUBELET_CONF: &str = "/etc/kubernetes/kubelet.conf";
const RESTART_KUBELET: &str = "systemctl restart kubelet";

/// `all` are the node's certificates that must be renewed.
pub fn renew(node: &KubeadmNode, all: &[&Held], now: Timestamp, commands: &Commands) -> Steps {
    let is_kubelets = |held: &&Held| matches!(held.purpose, Purpose::Kubelet(_));
    let has_control_plane = !all.iter().all(is_kubelets);
    let has_rotated = node.rotated_until.is_some_and(|end| end.duration_since(now) > DAY);
    let has_kubelet = all.iter().any(is_kubelets);

    let mut steps = Vec::new();
    if has_control_plane {
        steps.push(Next::template(format!("{BACK_UP} && kubeadm certs renew all")));
    }
    if has_kubelet && has_rotated {
        steps.push(use_rotated(node, ""));
    } else if has_kubelet {
        steps.extend(new_kubelet_conf(node));
    }
    if has_control_plane {
        let mut pods = vec!["kube-apiserver", "kube-controller-manager", "kube-scheduler"];
        pods.extend((!node.has_external_etcd).then_some("etcd"));
        steps.push(restart(&pods));
    }
    if has_kubelet && !has_rotated {
        let wait = format!("timeout 300 sh -c 'until [ -e {} ]; do sleep 2; done' && ", rotated());
        steps.push(use_rotated(node, &wait));
    }
    if has_control_plane {
        steps.push(Next::advice(
            "Copy /etc/kubernetes/admin.conf again to each place that has a copy, such as ~/.kube/config.",
        ));
        steps.push(Next::advice(format!(
            "Check the node with `{} --pki-dir /etc/kubernetes`. If kubeadm printed \"can't be \
             renewed\", the CA's key is elsewhere: use `kubeadm certs generate-csr`.",
            commands.of_plugin("cert-audit").name()
        )));
    }
    Steps { note: Some(where_to(node, has_control_plane)), all: steps }
}

pub fn where_to(node: &KubeadmNode, is_for_each: bool) -> String {
    match (&node.root, &node.name) {
        (None, _) => {
            "Take these steps as root on each control-plane node, one at a time.".to_owned()
        }
        (_, name) => {
            let place = if name.is_some() { on(name.as_ref()) } else { " on that node".to_owned() };
            let others =
                if is_for_each { " Then check the other control-plane nodes." } else { "" };
            format!("Take these steps as root{place}.{others}")
        }
    }
}

fn rotated() -> String {
    format!("/var/lib/kubelet/pki/{ROTATED}")
}

fn kubelet_user(node: &KubeadmNode) -> String {
    match &node.name {
        Some(name) => shell_word(&format!("system:node:{name}")).into_owned(),
        None => "system:node:NODE".to_owned(),
    }
}

/// Points `kubelet.conf` at the certificate that the kubelet rotates. `wait` is set for a
/// `kubelet.conf` that kubeadm has just made.
fn use_rotated(node: &KubeadmNode, wait: &str) -> Next {
    let user = match &node.kubelet_user {
        Some(user) if wait.is_empty() => shell_word(user).into_owned(),
        _ => kubelet_user(node),
    };
    let file = rotated();
    Next::template(format!(
        "{wait}kubectl --kubeconfig {KUBELET_CONF} config set-credentials --client-certificate={file} \
         --client-key={file} -- {user} && {RESTART_KUBELET}"
    ))
}

/// The kubelet logs in with it once, and then asks for a certificate that it rotates.
fn new_kubelet_conf(node: &KubeadmNode) -> Vec<Next> {
    let restart = format!("rm -f {} && {RESTART_KUBELET}", rotated());
    let name = node.name.as_deref().map_or("NODE".into(), shell_word);
    if node.is_worker {
        let make = format!(
            "kubeadm kubeconfig user --org system:nodes --client-name {}",
            kubelet_user(node)
        );
        return vec![
            Next::advice(format!(
                "On a control-plane node, run `{make}`. Save what it prints as {KUBELET_CONF} on {name}."
            )),
            Next::template(restart),
        ];
    }
    let server = node.kubelet_server.as_deref().map_or("HOST:PORT".into(), shell_word);
    let make = init_phase("kubeconfig kubelet", node);
    vec![Next::template(format!(
        "new=$(mktemp -d) && {make} --node-name={name} --control-plane-endpoint={server} \
         --kubeconfig-dir=$new && mv $new/kubelet.conf {KUBELET_CONF} && {restart}"
    ))]
}

/// Without these flags, kubeadm needs a default route, and asks a server on the internet for a version.
fn init_phase(phase: &str, node: &KubeadmNode) -> String {
    let address = node.address.map(|address| format!(" --apiserver-advertise-address={address}"));
    format!(
        "kubeadm init phase {phase} --kubernetes-version=$(kubeadm version -o short){}",
        address.unwrap_or_default()
    )
}

/// The kubelet looks at its manifests every 20 seconds. They go back whatever fails before.
pub fn restart(pods: &[&str]) -> Next {
    let manifests = Vec::from_iter(pods.iter().map(|pod| format!("{pod}.yaml"))).join(" ");
    Next::template(format!(
        "(cd /etc/kubernetes/manifests && mkdir -p ../stopped && mv {manifests} ../stopped; sleep 20; \
         mv /etc/kubernetes/stopped/*.yaml /etc/kubernetes/manifests)"
    ))
}

/// The old files stay until the new ones are made. The API server loads those by itself.
pub fn add_names(node: &KubeadmNode, leaf: &Certificate, missing: &[&Host]) -> Steps {
    let mut names = leaf.dns_names.clone();
    names.extend(leaf.ip_addresses.iter().map(ToString::to_string));
    names.extend(missing.iter().map(ToString::to_string));
    let names = format!("--apiserver-cert-extra-sans={}", names.join(","));
    let issue = format!(
        "{BACK_UP} && new=$(mktemp -d) && ln -s /etc/kubernetes/pki/ca.* $new && {} {} --cert-dir=$new \
         && mv $new/apiserver.* /etc/kubernetes/pki",
        init_phase("certs apiserver", node),
        shell_word(&names)
    );
    let keep = "Add the name to apiServer.certSANs in the ConfigMap kube-system/kubeadm-config, so \
        that new nodes get it too.";
    Steps { note: Some(where_to(node, true)), all: vec![Next::template(issue), Next::advice(keep)] }
}

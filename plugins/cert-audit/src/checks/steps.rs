//! The steps that replace a certificate, for each kind of renewer but kubeadm.

use jiff::Timestamp;
use triage_health::{Commands, Next};

use super::finding::Steps;
use super::kubeadm_steps;
use super::words::on;
use crate::evidence::objects::{INGRESS_NAMESPACE, INGRESS_OPERATOR_NAMESPACE};
use crate::model::held::{Held, Place, Purpose};
use crate::model::openshift::DEFAULT_CONTROLLER;
use crate::model::renewer::{LIFECYCLE_OPERATOR, RancherNode, Renewer};

/// `all` have one renewer.
pub fn renew(all: &[&Held], now: Timestamp, commands: &Commands) -> Steps {
    let first = all[0];
    match &first.renewer {
        Renewer::Kubeadm(node) => kubeadm_steps::renew(node, all, now, commands),
        Renewer::Kubelet(node) if first.not_after < now => {
            kubeadm_steps::renew(node, all, now, commands)
        }
        Renewer::Kubelet(_) => {
            Steps::of([Next::command(commands.of_plugin("csr-audit").plugin::<&str>([]))])
        }
        Renewer::Operator(name) => {
            let (namespace, deployment) = deployment_of(name);
            let deployment = format!("deployment/{deployment}");
            Steps::of([Next::command(commands.client(["logs", &deployment, "-n", &namespace]))])
        }
        Renewer::CertManager(name) => describe_certificate(name, first, commands),
        Renewer::KubeadmCa => Steps::advice(
            "kubeadm renews no CA. Follow \"Manual Rotation of CA Certificates\" in the Kubernetes \
             documentation. `kubeadm certs renew` does not help.",
        ),
        Renewer::Rancher(node) => restart_rancher(node),
        Renewer::RancherCa(flavor) => Steps::advice(format!(
            "A restart renews no CA. Make new ones, and load them with `{} certificate rotate-ca`.",
            flavor.name()
        )),
        Renewer::RouterCa => replace_router_ca(first, commands),
        Renewer::ApiServerStart => {
            Steps::advice("Restart that API server. It makes this certificate when it starts.")
        }
        Renewer::Person | Renewer::Unknown => replace(first, commands),
    }
}

/// The namespace and the name of an operator's Deployment.
pub fn deployment_of(operator: &str) -> (String, String) {
    match operator {
        LIFECYCLE_OPERATOR => (format!("openshift-{operator}"), "olm-operator".to_owned()),
        _ => (format!("openshift-{operator}-operator"), format!("{operator}-operator")),
    }
}

fn describe_certificate(name: &str, held: &Held, commands: &Commands) -> Steps {
    let Place::Secret { namespace, .. } = &held.place else {
        return Steps::advice(format!(
            "Check cert-manager's Certificate {name}, and its CA injector."
        ));
    };
    let certificate = format!("certificate.cert-manager.io/{name}");
    Steps::of([Next::command(commands.client(["describe", &certificate, "-n", namespace]))])
}

fn restart_rancher(node: &RancherNode) -> Steps {
    let program = node.flavor.name();
    let server = if program == "k3s" { "k3s" } else { "rke2-server" };
    let service = if node.is_agent { format!("{program}-agent") } else { server.to_owned() };
    let place = match &node.name {
        Some(_) => on(node.name.as_ref()),
        None if node.is_agent => " on that node".to_owned(),
        None => " on each server, one at a time".to_owned(),
    };
    let mut all = Vec::new();
    if node.is_agent {
        all.push(Next::template(format!("systemctl restart {service}")));
    } else {
        // A plain restart renews only in the last 90 or 120 days.
        all.push(Next::template(format!(
            "systemctl stop {service} && {program} certificate rotate; systemctl start {service}"
        )));
        all.push(Next::advice(format!(
            "Copy /etc/rancher/{program}/{program}.yaml again to each place that has a copy of it."
        )));
    }
    Steps { note: Some(format!("Take these steps as root{place}.")), all }
}

fn replace_router_ca(held: &Held, commands: &Commands) -> Steps {
    let controller = match &held.purpose {
        Purpose::Ingress(name) => name.as_str(),
        _ => DEFAULT_CONTROLLER,
    };
    let write = |words: &[&str], namespace: &str| {
        Next::write(commands.client(words.iter().copied().chain(["-n", namespace])))
    };
    let operator = "deployment/ingress-operator";
    Steps::of([
        write(&["delete", "secret", "router-ca"], INGRESS_OPERATOR_NAMESPACE),
        write(&["delete", "pod", "-l", "name=ingress-operator"], INGRESS_OPERATOR_NAMESPACE),
        write(&["rollout", "status", operator], INGRESS_OPERATOR_NAMESPACE),
        write(&["delete", "secret", &format!("router-certs-{controller}")], INGRESS_NAMESPACE),
        Next::advice(
            "Give the new CA to each client outside the cluster that trusted the old one.",
        ),
    ])
}

/// For a certificate that a person gets from elsewhere.
pub fn replace(held: &Held, commands: &Commands) -> Steps {
    let place = &held.place;
    match (&held.purpose, place) {
        (Purpose::Login, _) => Steps::advice(
            "Get a new kubeconfig. On kubeadm it is /etc/kubernetes/admin.conf of a control-plane \
             node, after that is renewed.",
        ),
        (Purpose::Etcd | Purpose::ApiToEtcd, _) => {
            Steps::advice("Follow \"Rotating the etcd certificate\" in OpenShift's documentation.")
        }
        (Purpose::MachineConfigServer, _) => Steps::of([Next::template(
            "oc adm ocp-certificates regenerate-machine-config-server-serving-cert",
        )]),
        (Purpose::Called, _) => Steps::advice(
            "Have the add-on issue a new certificate, and put its CA in the caBundle. Many do both \
             when they are restarted or installed again.",
        ),
        (Purpose::ProxyTrust | Purpose::ClientTrust, _) => {
            Steps::advice(format!("Add the new CA to {place}."))
        }
        (_, Place::Secret { namespace, name }) => {
            let files = ["--cert=CHAIN.crt", "--key=NEW.key", "--dry-run=client", "-o", "yaml"];
            let create =
                ["create", "secret", "tls", name, "-n", namespace].into_iter().chain(files);
            let replace = commands.client(["replace", "-f", "-"]);
            Steps {
                note: Some("CHAIN.crt must have the new certificate, and then its CAs.".to_owned()),
                all: vec![Next::template(format!("{} | {replace}", commands.client(create)))],
            }
        }
        (_, Place::Served(_)) => Steps::advice(
            "Have its owner replace it, on the server or on a load balancer in front of it.",
        ),
        _ => Steps::advice("Get a new certificate from its issuer, and restart what uses it."),
    }
}

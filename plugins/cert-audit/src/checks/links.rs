//! How bad a finding about some certificates is, and its links to the other plugins' findings.

use triage_health::graph::Ref;
use triage_health::{Finding, Severity, Subject};

use crate::evidence::objects::{Operator, SYSTEM_NAMESPACE};
use crate::model::Certificates;
use crate::model::held::{Held, Place, Purpose};
use crate::model::openshift::DEFAULT_CONTROLLER;

/// How bad it is while this certificate is refused.
pub fn severity(held: &Held, certificates: &Certificates) -> Severity {
    let is_harmless = match held.purpose {
        Purpose::Called => !held.callers.iter().any(|caller| caller.blocks),
        Purpose::Login => held.place == Place::OwnKubeconfig && certificates.is_logged_in,
        _ => false,
    };
    if is_harmless { Severity::Warning } else { Severity::Error }
}

/// `refused` are those of `all` that fail now. Only they explain other findings.
pub fn linked(mut finding: Finding, all: &[&Held], refused: &[&Held]) -> Finding {
    let mut fingerprints = all.iter().filter_map(|held| held.fingerprint.clone());
    let links = &mut finding.links;
    if all.iter().all(|held| is_of_etcd(held)) {
        // etcd-sans knows more: the member, and whether quorum holds.
        links.may_follow = fingerprints.next().map(Subject::EtcdCertificate);
    } else {
        links.stands_for.extend(fingerprints.map(Subject::Certificate));
    }
    for held in refused {
        links.effects.extend(effects(held));
    }
    links.effects.sort();
    links.effects.dedup();
    links.subject = refused.iter().find_map(|held| subject(held));
    finding
}

fn is_of_etcd(held: &Held) -> bool {
    let is_in_etcd = matches!(&held.place, Place::File(path) if path.contains("etcd"));
    matches!(held.purpose, Purpose::Etcd | Purpose::ApiToEtcd)
        || (is_in_etcd && held.purpose == Purpose::Unknown)
}

fn subject(held: &Held) -> Option<Subject> {
    let is_of_this_run = |place: &Place| matches!(place, Place::OwnKubeconfig | Place::Served(_));
    match held.purpose {
        Purpose::NodeSigner => Some(Subject::NodeCertificates),
        // A server and a login that have expired together are one problem.
        Purpose::ApiServing | Purpose::Login | Purpose::Authority
            if is_of_this_run(&held.place) =>
        {
            Some(Subject::CertificateOf(Place::OwnKubeconfig.to_string()))
        }
        _ => None,
    }
}

fn effects(held: &Held) -> Vec<Subject> {
    let callers = held.callers.iter().map(|caller| caller.object.to_string());
    let mut effects = Vec::from_iter(callers.map(Subject::CertificateOf));
    match &held.purpose {
        Purpose::ApiServing | Purpose::ApiLoopback | Purpose::ApiToEtcd => {
            effects.extend(component("kube-apiserver"));
        }
        Purpose::ControllerManager => effects.extend(component("kube-controller-manager")),
        Purpose::Scheduler => effects.extend(component("kube-scheduler")),
        Purpose::Kubelet(node) => effects.extend(node.clone().map(Subject::Node)),
        Purpose::Network => effects.push(Subject::Operator("network".to_owned())),
        Purpose::Ingress(name) if name == DEFAULT_CONTROLLER => effects.extend(routes()),
        Purpose::Route(_) => effects.extend(routes()),
        _ => {}
    }
    effects
}

/// As OpenShift runs it, and as kubeadm does.
pub fn component(name: &str) -> [Subject; 2] {
    [
        Subject::Operator(name.to_owned()),
        Subject::Object(format!("staticpod/{SYSTEM_NAMESPACE}/{name}")),
    ]
}

fn routes() -> Vec<Subject> {
    let operators = Operator::OF_ROUTES.map(|name| Subject::Operator(name.to_owned()));
    [&operators[..], &[Subject::CertificateOf(Ref::route_path().to_string())]].concat()
}

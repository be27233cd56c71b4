//! The words for what a certificate is, who uses it, who renews it, and what stops without it.

use jiff::Timestamp;
use triage_text as text;

use crate::model::held::{Held, Place, Purpose};
use crate::model::openshift::DEFAULT_CONTROLLER;
use crate::model::renewer::Renewer;

/// `the default ingress certificate (secret/openshift-ingress/apps-tls)`.
pub fn described(held: &Held) -> String {
    let mut name = name(held);
    if held.is_signer {
        name = format!("the CA of {name}");
    }
    match (&held.place, &held.purpose) {
        (Place::OwnKubeconfig, Purpose::Login) => {
            "the client certificate of your kubeconfig".into()
        }
        (Place::OwnKubeconfig, _) => "the CA in your kubeconfig".into(),
        (Place::Served(address), _) => format!("{name} at {address}"),
        (place, Purpose::Unknown) => format!("{name} in {place}"),
        (place, _) => format!("{name} ({place})"),
    }
}

fn name(held: &Held) -> String {
    let name = match &held.purpose {
        Purpose::ApiServing => "the API server's serving certificate",
        Purpose::ApiLoopback => "the API server's loopback certificate",
        Purpose::ApiToKubelets => "the API server's client certificate for the kubelets",
        Purpose::ApiToAggregated => "the API server's client certificate for aggregated APIs",
        Purpose::ApiToEtcd => "the API server's client certificate for etcd",
        Purpose::Etcd => "a certificate of etcd",
        Purpose::ControllerManager => "kube-controller-manager's client certificate",
        Purpose::Scheduler => "kube-scheduler's client certificate",
        Purpose::Kubelet(_) => "the kubelet's client certificate",
        Purpose::NodeSigner => "the signer of the kubelets' certificates",
        Purpose::NodeBootstrap => "the signer of new nodes' first login",
        Purpose::AdminSigner => "the signer of the installer's kubeconfig",
        Purpose::Component => "a certificate of the control plane",
        Purpose::Authority => "a CA of the control plane",
        Purpose::Admin => "the admin's client certificate",
        Purpose::Login => "a kubeconfig's client certificate",
        Purpose::Ingress(name) if name == DEFAULT_CONTROLLER => "the default ingress certificate",
        Purpose::Ingress(name) => return format!("the certificate of IngressController {name}"),
        Purpose::Route(name) => return format!("the certificate of the {name} route"),
        Purpose::Called => return format!("the certificate of {}", callers(held, 1)),
        Purpose::Service(name) => return format!("the certificate of Service {name}"),
        Purpose::ServiceCa => "the service CA",
        Purpose::Network => "a certificate of the pod network",
        Purpose::MachineConfigServer => "the machine config server's certificate",
        Purpose::ProxyTrust => "the Proxy's trusted CA",
        Purpose::ClientTrust => "the API server's own client CA",
        Purpose::Unknown => "the certificate",
    };
    name.to_owned()
}

fn callers(held: &Held, most: usize) -> String {
    let names = Vec::from_iter(held.callers.iter().map(|caller| caller.object.to_string()));
    text::some_of(&names, most)
}

pub fn used_by(held: &Held) -> String {
    let user = match &held.purpose {
        Purpose::ApiServing | Purpose::ApiLoopback | Purpose::ClientTrust => "kube-apiserver",
        Purpose::ApiToKubelets => "kube-apiserver, to kubelets",
        Purpose::ApiToAggregated => "kube-apiserver, to aggregated APIs",
        Purpose::ApiToEtcd => "kube-apiserver, to etcd",
        Purpose::Etcd => "etcd",
        Purpose::ControllerManager => "kube-controller-manager",
        Purpose::Scheduler => "kube-scheduler",
        Purpose::Kubelet(_) => "kubelet",
        Purpose::NodeSigner => "the kubelets",
        Purpose::Component | Purpose::Authority => "the control plane",
        Purpose::NodeBootstrap => "new nodes",
        Purpose::Admin | Purpose::AdminSigner => "admins",
        Purpose::Login => "kubectl",
        Purpose::Ingress(name) => return format!("ingresscontroller/{name}"),
        Purpose::Route(name) => return format!("the {name} route"),
        Purpose::Called => return callers(held, 2),
        Purpose::Service(name) => return format!("service/{name}"),
        Purpose::ServiceCa => "the Services of the platform",
        Purpose::Network => "the pod network",
        Purpose::MachineConfigServer => "machine-config-server",
        Purpose::ProxyTrust => "proxy/cluster",
        Purpose::Unknown => "unknown",
    };
    user.to_owned()
}

/// What happens while it is refused. It is a clause, with no full stop.
pub fn stops(held: &Held) -> &'static str {
    if held.callers.iter().any(|caller| caller.blocks) && held.purpose != Purpose::ServiceCa {
        return "the API server cannot call it, and the requests that need it fail";
    }
    match held.purpose {
        Purpose::ApiServing => "no client can connect to the API server",
        Purpose::ApiLoopback => "the API server cannot call itself, and many requests fail",
        Purpose::ApiToKubelets => "kubectl logs, exec and port-forward fail",
        Purpose::ApiToAggregated => "aggregated APIs, such as metrics, fail",
        Purpose::ApiToEtcd => "the API server cannot reach etcd",
        Purpose::Etcd => "etcd's members and clients cannot connect",
        Purpose::ControllerManager => "no controller runs, so no pod is replaced",
        Purpose::Scheduler => "no pod is scheduled",
        Purpose::Kubelet(_) => "the kubelet cannot log in, and its node is NotReady",
        Purpose::NodeSigner => "no kubelet can log in or get a new certificate",
        Purpose::Component => "the component that uses it cannot connect",
        Purpose::Authority => "every certificate that it signed is refused",
        Purpose::Admin | Purpose::AdminSigner | Purpose::Login => {
            "the API server refuses that login"
        }
        Purpose::Ingress(ref name) if name == DEFAULT_CONTROLLER => {
            "the console, OAuth login and every route without its own certificate fail"
        }
        Purpose::Ingress(_) => "its routes without their own certificate fail",
        Purpose::Route(_) => "that route fails",
        Purpose::Called => "the API server cannot call that webhook",
        Purpose::Service(_) => "the clients of that Service refuse it",
        Purpose::ServiceCa => "the platform's webhooks, APIs and metrics fail",
        Purpose::Network => "new pods get no network",
        Purpose::MachineConfigServer | Purpose::NodeBootstrap => "no new node can join",
        Purpose::ProxyTrust => "the cluster refuses the proxy and the servers that it signed",
        Purpose::ClientTrust => "the users that it signed cannot log in",
        Purpose::Unknown => "its clients refuse it",
    }
}

/// Of several certificates, the one whose loss is felt most comes first.
pub fn weight(held: &Held) -> u8 {
    match held.purpose {
        Purpose::ApiServing => 0,
        Purpose::NodeSigner | Purpose::ServiceCa => 1,
        Purpose::ApiToEtcd | Purpose::Etcd => 2,
        Purpose::Kubelet(_) | Purpose::ControllerManager | Purpose::Scheduler => 3,
        _ if !held.callers.is_empty() => 4,
        Purpose::Authority => 6,
        _ => 5,
    }
}

pub fn renewed_by(renewer: &Renewer) -> String {
    match renewer {
        Renewer::Operator(name) => format!("the {name} operator"),
        Renewer::CertManager(_) => "cert-manager".to_owned(),
        Renewer::Kubelet(_) => "the kubelet".to_owned(),
        Renewer::Kubeadm(_) => "a person, with kubeadm".to_owned(),
        Renewer::Rancher(node) => format!("a person, by restarting {}", node.flavor.name()),
        Renewer::ApiServerStart => "a person, by restarting the API server".to_owned(),
        Renewer::KubeadmCa | Renewer::RancherCa(_) | Renewer::RouterCa | Renewer::Person => {
            "a person".to_owned()
        }
        Renewer::Unknown => "unknown".to_owned(),
    }
}

/// `expired at TIME`, or `expires in 12d4h, at TIME`.
pub fn expiry(end: Timestamp, now: Timestamp) -> String {
    if end < now {
        return format!("expired at {}", text::time(end));
    }
    format!("expires in {}, at {}", text::duration(end.duration_since(now)), text::time(end))
}

/// ` on cp-1`, or nothing.
pub fn on(node: Option<&String>) -> String {
    node.map(|name| format!(" on {name}")).unwrap_or_default()
}

/// A headline as a sentence. The name of a file or a program keeps its case.
pub fn sentence(headline: &str) -> String {
    text::sentence(headline, &["the", "a", "no", "your"])
}

//! Who renews a certificate, and by when.

use std::net::IpAddr;
use std::rc::Rc;

use jiff::{SignedDuration, Timestamp};

/// An operator looks each minute, and its copies follow within a few more.
pub const GRACE: SignedDuration = SignedDuration::from_mins(15);
pub const DAY: SignedDuration = SignedDuration::from_hours(24);

pub const API_OPERATOR: &str = "kube-apiserver";
pub const CONTROLLER_OPERATOR: &str = "kube-controller-manager";
pub const SERVICE_CA_OPERATOR: &str = "service-ca";
pub const LIFECYCLE_OPERATOR: &str = "operator-lifecycle-manager";

/// Certificates with equal renewers are renewed by the same steps.
#[derive(Debug, Clone, PartialEq)]
pub enum Renewer {
    /// By the name of its ClusterOperator.
    Operator(&'static str),
    /// By the name of its Certificate.
    CertManager(String),
    /// The kubelet of this node rotates it.
    Kubelet(Rc<KubeadmNode>),
    /// A person, with `kubeadm certs renew` on this node.
    Kubeadm(Rc<KubeadmNode>),
    /// A person. kubeadm never renews a CA.
    KubeadmCa,
    /// A person, by restarting k3s or RKE2 on this node.
    Rancher(RancherNode),
    RancherCa(Flavor),
    /// A person, by deleting it. The ingress operator then makes a new one.
    RouterCa,
    /// A person, by restarting the API server.
    ApiServerStart,
    Person,
    Unknown,
}

/// What the steps for a kubeadm node depend on. The default is any control-plane node.
#[derive(Debug, Default, PartialEq)]
pub struct KubeadmNode {
    /// The folder of the input that stands for its `/`. `None` if its files were not read.
    pub root: Option<String>,
    pub name: Option<String>,
    /// The address that its API server advertises.
    pub address: Option<IpAddr>,
    pub is_worker: bool,
    pub has_external_etcd: bool,
    /// The user and the server of its `kubelet.conf`.
    pub kubelet_user: Option<String>,
    pub kubelet_server: Option<String>,
    /// When `kubelet-client-current.pem` expires.
    pub rotated_until: Option<Timestamp>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct RancherNode {
    pub flavor: Flavor,
    /// Its name, or the folder of the input that has its files.
    pub name: Option<String>,
    pub is_agent: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Flavor {
    K3s,
    Rke2,
}

impl Flavor {
    /// The name of its program.
    pub fn name(self) -> &'static str {
        match self {
            Self::K3s => "k3s",
            Self::Rke2 => "rke2",
        }
    }

    /// From the name of a CA, such as `k3s-server-ca@1700000000`.
    pub fn of_signer(name: &str) -> Option<Self> {
        let has = |flavor: &Self| name.starts_with(flavor.name()) && name.contains("-ca@");
        [Self::K3s, Self::Rke2].into_iter().find(has)
    }
}

impl Renewer {
    pub fn is_automatic(&self) -> bool {
        matches!(self, Self::Operator(_) | Self::CertManager(_) | Self::Kubelet(_))
    }

    /// When a certificate with these dates should have been rotated at the latest.
    pub fn due(&self, not_before: Option<Timestamp>, not_after: Timestamp) -> Option<Timestamp> {
        if !self.is_automatic() {
            return None;
        }
        let Some(not_before) = not_before else { return Some(not_after) };
        let life = not_after.duration_since(not_before);
        let left = match self {
            // It rotates on the last day.
            Self::Operator(LIFECYCLE_OPERATOR) => DAY / 2,
            // The service CA is replaced at half of its life.
            Self::Operator(SERVICE_CA_OPERATOR) => life * 2 / 5,
            Self::Operator(_) => life / 5,
            // It rotates after two thirds, unless its `renewBefore` is shorter.
            Self::CertManager(_) => (life / 10).min(DAY * 7),
            // A kubelet draws a time between 70% and 90%.
            _ => life / 10,
        };
        not_after.checked_sub((left - GRACE).max(SignedDuration::ZERO)).ok()
    }
}

/// A signer of OpenShift, through all its rotations.
#[derive(Debug, PartialEq)]
pub struct Family {
    /// The common name of the installer's has one of these, and the later ones another.
    names: &'static [&'static str],
    /// `None` if nothing rotates it.
    pub operator: Option<&'static str>,
}

const fn family(names: &'static [&'static str], operator: &'static str) -> Family {
    Family { names, operator: Some(operator) }
}

static FAMILIES: [Family; 13] = [
    family(&["kubelet-signer", "csr-signer-signer"], CONTROLLER_OPERATOR),
    family(&["kube-csr-signer_"], CONTROLLER_OPERATOR),
    family(&["kube-apiserver-to-kubelet-signer"], API_OPERATOR),
    family(&["kube-control-plane-signer"], API_OPERATOR),
    family(&["node-system-admin-signer"], API_OPERATOR),
    family(&["aggregator-signer", "aggregator-client-signer"], API_OPERATOR),
    family(&["kube-apiserver-lb-signer", "loadbalancer-serving-signer"], API_OPERATOR),
    family(&["kube-apiserver-localhost-signer", "localhost-serving-signer"], API_OPERATOR),
    family(
        &["kube-apiserver-service-network-signer", "service-network-serving-signer"],
        API_OPERATOR,
    ),
    family(&["localhost-recovery-serving-signer"], API_OPERATOR),
    family(&["openshift-service-serving-signer"], SERVICE_CA_OPERATOR),
    Family { names: &["admin-kubeconfig-signer"], operator: None },
    Family { names: &["kubelet-bootstrap-kubeconfig-signer"], operator: None },
];

impl Family {
    /// A rotated signer is named `NAMESPACE_NAME@TIME`.
    pub fn of(common_name: &str) -> Option<&'static Self> {
        let name = common_name.split('@').next()?;
        let name = name.split_once("-operator_").map_or(name, |(_, own)| own);
        FAMILIES.iter().find(|family| family.names.contains(&name))
    }

    pub fn renewer(&self) -> Renewer {
        self.operator.map_or(Renewer::Person, Renewer::Operator)
    }
}

/// The Operator Lifecycle Manager makes a CA for each webhook and APIService of its operators.
pub fn is_of_lifecycle_manager(issuer: &str) -> bool {
    issuer.starts_with("olm-selfsigned") || issuer == "O=Red Hat, Inc."
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signer_keeps_its_family_when_it_is_rotated() {
        let rotated = "openshift-kube-controller-manager-operator_csr-signer-signer@1724808567";
        assert_eq!(Family::of("kubelet-signer").unwrap(), Family::of(rotated).unwrap());
        assert_ne!(Family::of("kube-apiserver-to-kubelet-signer"), Family::of("kubelet-signer"));
        assert_eq!(Family::of("my-kubelet-signer"), None);
    }

    #[test]
    fn a_rotation_is_due_by_its_share_of_life() {
        let start = Timestamp::UNIX_EPOCH;
        let due = |renewer: Renewer, days: i32| {
            let due = renewer.due(Some(start), start + DAY * days)?;
            Some((due.duration_since(start) - GRACE).as_hours() / 24)
        };
        assert_eq!(due(Renewer::Operator(API_OPERATOR), 30), Some(24));
        assert_eq!(due(Renewer::Operator(SERVICE_CA_OPERATOR), 790), Some(474));
        assert_eq!(due(Renewer::CertManager(String::new()), 365), Some(358));
        assert_eq!(due(Renewer::Kubelet(Rc::default()), 100), Some(90));
        assert_eq!(due(Renewer::Person, 30), None);
    }
}

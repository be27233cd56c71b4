//! One certificate: where it is, what it is for, and who renews it.

use std::fmt;
use std::rc::Rc;

use jiff::{SignedDuration, Timestamp};
use triage_health::certificate::{Certificate, Chain, Flaw, Host};
use triage_health::graph::Ref;

use super::renewer::{DAY, Renewer};

#[derive(Debug, Clone)]
pub struct Held {
    pub place: Place,
    /// Its copies.
    pub also_at: Vec<Place>,
    pub purpose: Purpose,
    /// It is the CA of the certificate that has this purpose.
    pub is_signer: bool,
    /// Something is known to use it, or the user asked about it. Others are only listed.
    pub is_judged: bool,
    pub renewer: Renewer,
    /// If it rotates by itself: when it should have done so at the latest.
    pub due: Option<Timestamp>,
    /// The expiry that its operator goes by, if that is not the certificate's own.
    pub other_expiry: Option<Timestamp>,
    pub subject: String,
    pub not_before: Option<Timestamp>,
    pub not_after: Timestamp,
    /// `None` if only its dates are known.
    pub chain: Option<Chain>,
    pub fingerprint: Option<String>,
    /// What is wrong with a chain that a person put together.
    pub flaw: Option<Flaw>,
    /// Those that check its signature.
    pub checkers: Vec<Checker>,
    /// The names that its clients dial.
    pub dialled: Vec<Dialled>,
    /// The webhooks and APIServices that need it.
    pub callers: Vec<Caller>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    File(String),
    Secret {
        namespace: String,
        name: String,
    },
    /// Another object, as `TYPE/NAMESPACE/NAME`.
    Object(String),
    /// By the address that was dialled.
    Served(String),
    /// The kubeconfig that this run connects with.
    OwnKubeconfig,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Purpose {
    ApiServing,
    ApiLoopback,
    ApiToKubelets,
    ApiToAggregated,
    ApiToEtcd,
    Etcd,
    ControllerManager,
    Scheduler,
    /// The client certificate of the kubelet on this node.
    Kubelet(Option<String>),
    /// It signs the kubelets' certificates.
    NodeSigner,
    /// It signs the login with which a new node asks for its certificate.
    NodeBootstrap,
    /// It signs the installer's kubeconfig.
    AdminSigner,
    /// Another certificate of the control plane, or of a node's agent.
    Component,
    /// A CA of the control plane.
    Authority,
    /// An admin's kubeconfig on a node.
    Admin,
    /// A user's kubeconfig.
    Login,
    /// The default certificate of this IngressController.
    Ingress(String),
    /// The route of this component, such as the console.
    Route(String),
    /// It serves a webhook or an APIService.
    Called,
    /// It serves this Service, which is `NAMESPACE/NAME`.
    Service(String),
    ServiceCa,
    Network,
    MachineConfigServer,
    ProxyTrust,
    ClientTrust,
    Unknown,
}

/// A bundle that a certificate must chain to.
#[derive(Debug, Clone)]
pub struct Checker {
    pub place: Place,
    pub roots: Rc<[Certificate]>,
    pub kind: CheckerKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CheckerKind {
    Bundle,
    Kubeconfig,
    /// The roots that the cluster trusts, for a certificate from outside. Its other clients may
    /// trust others. A dump may lack the public roots.
    Outside,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Dialled {
    pub host: Host,
    pub by: Place,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Caller {
    pub object: Ref,
    /// Requests of the platform fail while it cannot be called.
    pub blocks: bool,
}

impl Held {
    /// One of no known use.
    pub fn new(place: Place, chain: Chain) -> Self {
        let leaf = &chain.leaf;
        let dated = Self::dated(place, &leaf.subject_name, leaf.not_after);
        let (not_before, fingerprint) = (Some(leaf.not_before), Some(leaf.fingerprint()));
        Self { not_before, fingerprint, chain: Some(chain), ..dated }
    }

    pub fn alone(place: Place, certificate: &Certificate) -> Self {
        Self::new(place, Chain { leaf: certificate.clone(), rest: Vec::new() })
    }

    /// A chain that a person put together. Its leaf is what is judged, wherever it stands.
    pub fn handmade(place: Place, mut chain: Chain) -> Self {
        let flaw = chain.flaw();
        if flaw == Some(Flaw::LeafNotFirst)
            && let Some(leaf) = chain.rest.iter_mut().find(|own| !own.is_ca)
        {
            std::mem::swap(&mut chain.leaf, leaf);
        }
        Self { flaw, ..Self::new(place, chain) }
    }

    pub fn dated(place: Place, subject: &str, not_after: Timestamp) -> Self {
        Self {
            place,
            also_at: Vec::new(),
            purpose: Purpose::Unknown,
            is_signer: false,
            is_judged: false,
            renewer: Renewer::Unknown,
            due: None,
            other_expiry: None,
            subject: subject.to_owned(),
            not_before: None,
            not_after,
            chain: None,
            fingerprint: None,
            flaw: None,
            checkers: Vec::new(),
            dialled: Vec::new(),
            callers: Vec::new(),
        }
    }

    pub fn used_for(self, purpose: Purpose) -> Self {
        Self { purpose, is_judged: true, ..self }
    }

    pub fn judged_if(self, is_judged: bool) -> Self {
        Self { is_judged, ..self }
    }

    pub fn renewed_by(self, renewer: Renewer) -> Self {
        Self { due: renewer.due(self.not_before, self.not_after), renewer, ..self }
    }

    /// For one from outside whose Secret was not read. Only that would show that cert-manager renews
    /// it, but a short life is a sign.
    pub fn supplied_from_outside(self) -> Self {
        if self.short_life().is_some() { self } else { self.renewed_by(Renewer::Person) }
    }

    /// Its life, if that is so short that it is made to be replaced often.
    pub fn short_life(&self) -> Option<SignedDuration> {
        let life = self.not_after.duration_since(self.not_before?);
        (life < DAY * 180).then_some(life)
    }

    /// No roots means that they are not known.
    pub fn checked_by(mut self, place: Place, roots: &[Certificate], kind: CheckerKind) -> Self {
        if !roots.is_empty() {
            self.checkers.push(Checker { place, roots: roots.into(), kind });
        }
        self
    }

    pub fn dialled_at(mut self, host: Option<Host>, by: Place) -> Self {
        if let Some(host) = host.filter(|host| !host.is_obfuscated()) {
            self.dialled.push(Dialled { host, by });
        }
        self
    }

    pub fn leaf(&self) -> Option<&Certificate> {
        self.chain.as_ref().map(|chain| &chain.leaf)
    }

    pub fn places(&self) -> impl Iterator<Item = &Place> {
        [&self.place].into_iter().chain(&self.also_at)
    }
}

impl Place {
    pub fn secret(namespace: &str, name: &str) -> Self {
        Self::Secret { namespace: namespace.to_owned(), name: name.to_owned() }
    }

    pub fn config_map(namespace: &str, name: &str) -> Self {
        Self::Object(format!("configmap/{namespace}/{name}"))
    }

    /// The name of its file or its object.
    pub fn short_name(&self) -> String {
        match self {
            Self::File(path) | Self::Object(path) => triage_text::last_part(path).to_owned(),
            Self::Secret { name, .. } => name.clone(),
            Self::Served(_) | Self::OwnKubeconfig => self.to_string(),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(name) | Self::Object(name) => f.write_str(name),
            Self::Secret { namespace, name } => write!(f, "secret/{namespace}/{name}"),
            Self::Served(address) => write!(f, "served/{address}"),
            Self::OwnKubeconfig => f.write_str("kubeconfig"),
        }
    }
}

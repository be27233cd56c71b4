//! A certificate of etcd: what it is for, and where it was found.

use schemars::JsonSchema;
use serde::Serialize;
use triage_health::certificate::{Certificate, Chain};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Peer,
    Serving,
    Metrics,
}

impl Role {
    pub const ALL: [Self; 3] = [Self::Peer, Self::Serving, Self::Metrics];

    pub fn name(self) -> &'static str {
        match self {
            Self::Peer => "peer",
            Self::Serving => "serving",
            Self::Metrics => "metrics",
        }
    }

    fn secret_prefix(self) -> &'static str {
        match self {
            Self::Peer => "etcd-peer-",
            Self::Serving => "etcd-serving-",
            Self::Metrics => "etcd-serving-metrics-",
        }
    }
}

/// OpenShift's Secret for one certificate of a node.
pub fn secret_name(role: Role, node: &str) -> String {
    format!("{}{node}", role.secret_prefix())
}

/// The reverse of [`secret_name`]. The longest prefix is tried first.
pub(super) fn role_and_node(name: &str) -> Option<(Role, &str)> {
    Role::ALL
        .into_iter()
        .rev()
        .find_map(|role| Some((role, name.strip_prefix(role.secret_prefix())?)))
}

/// Where a certificate was found. The earlier, the surer it is to be the one in use.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    Served,
    File,
    /// OpenShift's copy of all certificates for the revision that the node runs.
    Revision,
    Secret,
    /// OpenShift's copy of all certificates for the next revision.
    Aggregate,
    /// The copy for some revision, where the one that the node runs is unknown.
    AnyRevision,
}

#[derive(Debug, Clone)]
pub struct MemberCertificate {
    pub role: Role,
    pub location: Location,
    /// A URL, a path, or `secret/NAME`.
    pub origin: String,
    /// The node that OpenShift named it for.
    pub node: Option<String>,
    pub chain: Chain,
    /// It is taken to be this member's only because others share it, and no other was given.
    pub is_assumed: bool,
}

impl MemberCertificate {
    pub fn new(role: Role, location: Location, origin: String, chain: Chain) -> Self {
        Self { role, location, origin, node: None, chain, is_assumed: false }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Client {
    ApiServer,
    HealthCheck,
    Other,
}

impl Client {
    /// By the name of its file. `None` for the client of another program.
    pub(super) fn of(title: &str, is_beside_etcd: bool) -> Option<Self> {
        let is_etcds = title.contains("client") && (is_beside_etcd || title.contains("etcd"));
        match title {
            "apiserver-etcd-client" => Some(Self::ApiServer),
            "healthcheck-client" | "etcd-healthcheck-client" => Some(Self::HealthCheck),
            _ => is_etcds.then_some(Self::Other),
        }
    }
}

/// One with which another program calls etcd. Only its dates are checked.
#[derive(Debug, Clone)]
pub struct ClientCertificate {
    pub client: Client,
    pub origin: String,
    pub chain: Chain,
}

/// By role. None means that they are not known.
#[derive(Debug, Clone, Default)]
pub struct Roots(pub(super) [Vec<Certificate>; 3]);

impl Roots {
    pub fn of(&self, role: Role) -> &[Certificate] {
        &self.0[role as usize]
    }
}

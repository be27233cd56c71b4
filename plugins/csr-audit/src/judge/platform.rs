//! Which kind of cluster the evidence is from.

use triage::Missing;

use crate::evidence::Evidence;
use crate::evidence::csr::BOOTSTRAPPER;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Platform {
    /// Release 4.`minor`. Where that is unknown, the newest release's rules apply.
    OpenShift {
        minor: Option<u32>,
    },
    /// OpenShift whose approver and Machines are in a management cluster.
    Hosted,
    Kubernetes,
    Unknown,
}

impl Platform {
    pub fn of(evidence: &Evidence) -> Self {
        let topology = evidence
            .infrastructure
            .known()
            .first()
            .and_then(|it| it.status.control_plane_topology.as_deref());
        if topology == Some("External") {
            Self::Hosted
        } else if let Some(version) = evidence.version.known().first() {
            Self::OpenShift { minor: version.minor() }
        } else if !evidence.machines.known().is_empty() || evidence.gauge.reading().is_some() {
            Self::OpenShift { minor: None }
        } else if let Some(Missing::NotServed(_)) = evidence.version.missing() {
            Self::Kubernetes
        } else if evidence.csrs.known().iter().any(|csr| csr.requester == BOOTSTRAPPER) {
            Self::OpenShift { minor: None }
        } else {
            Self::Unknown
        }
    }

    /// Whether it is known to be OpenShift before 4.`release`.
    pub fn is_before(self, release: u32) -> bool {
        matches!(self, Self::OpenShift { minor: Some(minor) } if minor < release)
    }

    pub fn is_openshift(self) -> bool {
        matches!(self, Self::OpenShift { .. } | Self::Hosted)
    }

    /// Whether a machine approver, with its gauge and its limit, may run in this cluster.
    pub fn may_have_approver(self) -> bool {
        matches!(self, Self::OpenShift { .. } | Self::Unknown)
    }
}

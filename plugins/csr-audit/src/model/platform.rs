//! Which kind of cluster the evidence is from.

use crate::evidence::Evidence;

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
        if evidence.is_hosted() {
            Self::Hosted
        } else if evidence.has_machine_approver() {
            Self::OpenShift { minor: evidence.version.first().and_then(|version| version.minor()) }
        } else if evidence.lacks_openshift_api() {
            Self::Kubernetes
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

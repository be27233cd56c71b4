//! The states, kinds and verdicts of a CSR, as flags and reports name them.

use schemars::JsonSchema;
use serde::Serialize;

pub const CLIENT_SIGNER: &str = "kubernetes.io/kube-apiserver-client-kubelet";
pub const SERVING_SIGNER: &str = "kubernetes.io/kubelet-serving";

/// The state of a CSR.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "State")]
pub enum CsrState {
    /// Neither approved nor denied
    Pending,
    /// Approved, and not yet signed
    Approved,
    /// Signed
    Issued,
    /// Denied by an approver
    Denied,
    /// Refused by the signer
    Failed,
}

/// Which of a kubelet's two certificates.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum KubeletCert {
    Client,
    Serving,
}

impl CsrState {
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Approved => "approved",
            Self::Issued => "issued",
            Self::Denied => "denied",
            Self::Failed => "failed",
        }
    }

    /// It has a certificate, or will get one.
    pub fn is_granted(self) -> bool {
        matches!(self, Self::Approved | Self::Issued)
    }
}

impl KubeletCert {
    pub fn of_signer(signer: &str) -> Option<Self> {
        [Self::Client, Self::Serving].into_iter().find(|cert| cert.signer() == signer)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Client => "client",
            Self::Serving => "serving",
        }
    }

    pub fn signer(self) -> &'static str {
        match self {
            Self::Client => CLIENT_SIGNER,
            Self::Serving => SERVING_SIGNER,
        }
    }
}

/// How well the evidence supports a CSR, best first.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// A Machine or the inventory lists the node and every name
    Proven,
    /// Only the Node lists the names, or it is the bootstrap CSR of a node that stopped reporting
    Plausible,
    /// It is valid, but no evidence is for or against it
    Unproven,
    /// It contradicts the evidence
    Suspicious,
    /// The signer would refuse it
    Invalid,
    /// It is not a kubelet CSR
    Other,
}

impl Verdict {
    pub const ALL: [Self; 6] = [
        Self::Proven,
        Self::Plausible,
        Self::Unproven,
        Self::Suspicious,
        Self::Invalid,
        Self::Other,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Proven => "proven",
            Self::Plausible => "plausible",
            Self::Unproven => "unproven",
            Self::Suspicious => "suspicious",
            Self::Invalid => "invalid",
            Self::Other => "other",
        }
    }

    /// Whether some `--allow` approves it.
    pub fn is_approvable(self) -> bool {
        self <= Self::Unproven
    }
}

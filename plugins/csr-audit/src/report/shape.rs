//! The JSON shape of the report.

use std::net::IpAddr;
use std::rc::Rc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::Next;

use crate::catalogue::{CsrState, KubeletCert, Verdict};
use crate::evidence::pkcs10::Signature;
use crate::model::approver::{Action, Rule};

/// Every certificate signing request (CSR), and why the pending ones are pending.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    /// The CSRs that pass the filters, sorted by name. Null if none could be read.
    pub requests: Option<Vec<RequestReport>>,
    /// About the whole cluster, whatever the filters.
    pub pending_metric: PendingMetric,
    /// For each verdict, the command that approves it and every better one.
    #[serde(skip)]
    pub approvals: Vec<(Verdict, Next)>,
    /// A filter was given, so each CSR is of interest.
    #[serde(skip)]
    pub is_filtered: bool,
    /// OpenShift's approver is known to exist.
    #[serde(skip)]
    pub has_approver: bool,
}

/// One CertificateSigningRequest.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Request")]
pub struct RequestReport {
    pub name: String,
    pub state: CsrState,
    pub signer: String,
    /// The user that created it, as the API server recorded it.
    pub requester: String,
    /// The node that it is about, if any.
    pub node: Option<String>,
    /// Null if the CSR cannot be decoded.
    pub dns_names: Option<Vec<String>>,
    /// Null if the CSR cannot be decoded.
    pub ip_addresses: Option<Vec<IpAddr>>,
    pub created_at: Option<Timestamp>,
    #[serde(flatten)]
    pub pending: Option<Pending>,
    /// Only for a CSR that was given by name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
    #[serde(skip)]
    pub cert: Option<KubeletCert>,
}

/// What only a pending CSR has.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pending {
    pub verdict: Verdict,
    /// The reasons for the verdict, worst first. Then what the machine approver does with it.
    pub reasons: Rc<[String]>,
    /// The newer CSR that its kubelet waits for, or that was approved.
    pub superseded_by: Option<String>,
    /// Another key claims the same node name.
    pub contested: bool,
    /// It is over 15 minutes old, so its kubelet has dropped the key.
    pub abandoned: bool,
    pub machine_approver: Action,
    pub machine_approver_rule: Rule,
    /// The first reason in a word or two.
    #[serde(skip)]
    pub basis: &'static str,
}

/// A CSR in full, with what is known about its node.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Detail {
    /// The requester's groups.
    pub groups: Vec<String>,
    pub subject: Option<String>,
    pub email_addresses: Vec<String>,
    pub uris: Vec<String>,
    pub usages: Vec<String>,
    pub expiration_seconds: Option<i64>,
    /// The public key's type and last bytes.
    pub key: Option<String>,
    pub signature: Signature,
    pub conditions: Vec<String>,
    /// What the Node, its Lease, its Machines and the inventory say.
    pub evidence: Vec<String>,
}

/// The machine approver's gauge `mapi_current_pending_csr`, and the real counts.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PendingMetric {
    /// What the gauge reads.
    pub reported: Option<u64>,
    /// What it should read, by this release's counting rule. Null without an approver.
    pub expected: Option<usize>,
    /// How many CSRs are pending.
    pub pending: Option<usize>,
    /// The machine approver stops when its count is above this.
    pub limit: Option<usize>,
    pub halted: Option<bool>,
}

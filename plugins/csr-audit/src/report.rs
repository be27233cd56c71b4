//! The audit's report.

use std::net::IpAddr;
use std::rc::Rc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage::{Body, Page, Report};

use crate::evidence::csr::{Round, State};
use crate::evidence::pkcs10::Signature;
use crate::judge::Verdict;
use crate::judge::approver::{Action, Rule};
use crate::render;

/// Every certificate signing request, and why each pending one is pending.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CsrAudit<'a> {
    /// The requests that pass the filters, by name. Null if none could be read.
    pub requests: Option<Vec<Request<'a>>>,
    /// About the whole cluster, whatever the filters.
    pub pending_metric: PendingMetric,
    #[serde(skip)]
    pub approvals: Vec<Approval>,
    /// A filter was given, so each request is of interest.
    #[serde(skip)]
    pub is_filtered: bool,
    /// OpenShift's approver is known to exist.
    #[serde(skip)]
    pub has_approver: bool,
}

/// The command that approves the requests of this verdict or better.
#[derive(Debug)]
pub struct Approval {
    pub verdict: Verdict,
    pub command: String,
}

/// One CertificateSigningRequest.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Request<'a> {
    pub name: &'a str,
    pub state: State,
    pub signer: &'a str,
    /// The user that filed it, as the server recorded it.
    pub requester: &'a str,
    /// The node that it is about, if any.
    pub node: Option<&'a str>,
    /// Null if the request cannot be decoded.
    pub dns_names: Option<&'a [String]>,
    /// Null if the request cannot be decoded.
    pub ip_addresses: Option<&'a [IpAddr]>,
    pub created_at: Option<Timestamp>,
    #[serde(flatten)]
    pub pending: Option<Pending<'a>>,
    /// Only for a request that was given by name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
    #[serde(skip)]
    pub round: Option<Round>,
}

/// What only a pending request has.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Pending<'a> {
    pub verdict: Verdict,
    /// Why it has that verdict, worst first, and then why the machine approver leaves it.
    pub reasons: Rc<[String]>,
    /// The newer request that its kubelet waits on, or was granted.
    pub superseded_by: Option<&'a str>,
    /// Another key asks for the same node's identity.
    pub contested: bool,
    /// It is over 15 minutes old, so its kubelet has dropped the key.
    pub abandoned: bool,
    pub machine_approver: Action,
    pub machine_approver_rule: Rule,
    /// The first reason in a word or two.
    #[serde(skip)]
    pub basis: &'static str,
}

/// A request in full, beside its evidence.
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

/// The approver's gauge `mapi_current_pending_csr`, beside the truth.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PendingMetric {
    /// What the gauge reads.
    pub reported: Option<u64>,
    /// What it should read, by this release's counting rule. Null without an approver.
    pub expected: Option<usize>,
    /// How many requests are pending.
    pub pending: Option<usize>,
    /// The count past which the approver halts.
    pub limit: Option<usize>,
    pub halted: Option<bool>,
}

impl Body for CsrAudit<'_> {
    const KIND: &'static str = "CsrAudit";

    fn render(report: &Report<Self>, page: &mut Page) {
        render::page(report, page);
    }

    fn render_as(report: &Report<Self>, format: &str) -> Option<String> {
        match format {
            "name" => Some(render::names(&report.body)),
            "prometheus" => Some(render::prometheus(report)),
            _ => None,
        }
    }
}

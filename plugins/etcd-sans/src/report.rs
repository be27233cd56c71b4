//! The report of an inspection, as `-o json` shows it.

use std::net::IpAddr;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::model::links::LinkResult;
use crate::model::{Layout, MemberSource, Role};

/// etcd's members, held against their certificates.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    /// What installed etcd.
    pub layout: Layout,
    /// Where the members and their URLs come from. Only `member-list` shows what peers dial.
    pub member_source: Option<MemberSource>,
    pub members: Vec<MemberReport>,
    /// Each ordered pair of members.
    pub links: Vec<LinkReport>,
    pub quorum: QuorumReport,
    /// Whether every peer URL is an IP address. Null without etcd's own member list.
    pub all_peers_are_ips: Option<bool>,
    /// Certificates that could be tied to no member, such as those of one that has left.
    pub other_certificates: Vec<CertificateReport>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MemberReport {
    /// In hexadecimal, as etcdctl takes it.
    pub id: Option<String>,
    /// An unstarted member, which has no name, goes by its ID.
    pub name: String,
    pub node: Option<String>,
    pub peer_urls: Vec<String>,
    pub client_urls: Vec<String>,
    /// A learner does not vote.
    pub learner: bool,
    /// An unstarted voter counts towards the quorum that is needed, and is down.
    pub started: bool,
    /// How it is known to be down. Null if nothing says so.
    pub down_because: Option<String>,
    pub certificates: Vec<CertificateReport>,
    /// Whether its peer certificate holds the host of one of its peer URLs. Null if the
    /// certificate is not known, or peers check none.
    pub peer_covered: Option<bool>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CertificateReport {
    pub role: Role,
    /// `secret/NAME`, a path, or the URL that served it.
    pub origin: String,
    /// Whether it is the one of its role that was judged: a served one outranks a file, and a file
    /// a Secret.
    pub in_use: bool,
    pub dns_names: Vec<String>,
    pub ip_addresses: Vec<IpAddr>,
    /// The issuer's common name.
    pub issuer: String,
    pub not_before: Timestamp,
    pub not_after: Timestamp,
}

/// Whether `from` can open a new connection to `to`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct LinkReport {
    pub from: String,
    pub to: String,
    pub result: LinkResult,
    pub reason: String,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct QuorumReport {
    /// The members that are not learners.
    pub voters: Option<usize>,
    /// How many of them make a quorum.
    pub needed: Option<usize>,
    /// Whether quorum holds while any one member restarts, counting those that are down.
    pub survives_restart: Option<bool>,
}

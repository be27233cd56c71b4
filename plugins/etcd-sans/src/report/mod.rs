//! The JSON shape and the first line of the report.

mod speed;
mod summary;

use std::net::IpAddr;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
pub use speed::{SpeedReport, Verdict};
use triage_plugin::{Checked, Context, Report};

use crate::checks::{self, unknown, words};
use crate::evidence::Evidence;
use crate::evidence::url::Url;
use crate::model::database::Database;
use crate::model::links::LinkResult;
use crate::model::signs::Health;
use crate::model::{Etcd, Layout, Member, MemberCertificate, MemberSource, Role};

/// etcd's members, compared with their certificates.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Inspection {
    /// What installed etcd.
    pub layout: Layout,
    /// Where the members and their URLs come from. Only `member-list` shows what peers dial.
    pub member_source: Option<MemberSource>,
    pub members: Vec<MemberReport>,
    /// Each member whose speed is known. It may be one that only its log shows.
    pub speed: Vec<SpeedReport>,
    /// Each ordered pair of members.
    pub links: Vec<LinkReport>,
    pub quorum: QuorumReport,
    /// Whether every peer URL is an IP address. Null without etcd's own member list.
    pub all_peers_are_ips: Option<bool>,
    /// Certificates that match no member, such as those of a removed member.
    pub other_certificates: Vec<CertificateReport>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MemberReport {
    /// In hexadecimal, as etcdctl takes it.
    pub id: Option<String>,
    /// An unstarted member has no name, so this is its ID.
    pub name: String,
    pub node: Option<String>,
    pub peer_urls: Vec<String>,
    pub client_urls: Vec<String>,
    /// A learner does not vote.
    pub learner: bool,
    /// An unstarted voting member counts towards the quorum size, and counts as down.
    pub started: bool,
    pub health: HealthReport,
    /// Null without its `endpoint status`, like `database`.
    pub leader: Option<bool>,
    pub database: Option<DatabaseReport>,
    /// The alarms that it raised, such as `NOSPACE`. Null if they are unknown.
    pub alarms: Option<Vec<String>>,
    /// Why it counts as down. Null if nothing shows that it is down.
    pub down_because: Option<String>,
    pub certificates: Vec<CertificateReport>,
    /// Whether its peer certificate covers the host of one of its peer URLs. Null if the
    /// certificate was not found, or peers do not check it.
    pub peer_covered: Option<bool>,
}

/// `unknown` if no source tells, or the sources disagree.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum HealthReport {
    Healthy,
    Down,
    Unknown,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct DatabaseReport {
    pub size_bytes: u64,
    pub in_use_bytes: Option<u64>,
    pub quota_bytes: Option<u64>,
    /// No source gives the quota, so `quotaBytes` is the default of this kind of cluster.
    pub quota_assumed: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CertificateReport {
    pub role: Role,
    /// `secret/NAME`, a path, or the URL that served it.
    pub origin: String,
    /// Whether this is the certificate that was checked for its role. A served certificate comes
    /// first, then a file, then a Secret.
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
    /// Whether quorum holds while any one member restarts. Members that are down stay down, and
    /// those whose health no source tells count as up.
    pub survives_restart: Option<bool>,
}

pub fn build(evidence: &Evidence, context: &Context) -> Report<Inspection> {
    let etcd = Etcd::of(evidence, context);
    let Checked { findings, skipped } = checks::run(&etcd, context);
    let summary = summary::of(&etcd, &findings);
    let has_findings = !findings.is_empty();
    let mut report = Report::new(context, summary, body(&etcd), findings, skipped);
    if let Some(why) = etcd.elsewhere()
        && !has_findings
    {
        return report.not_applicable(words::elsewhere(why));
    }
    report.failed_reads.extend(unknown::damage(&etcd));
    report.is_no_answer_expected = unknown::is_no_answer_expected(&etcd, context);
    if let Some(why) = unknown::unanswered(&etcd) {
        report = report.unanswered(why);
    } else if let Some(why) = unknown::doubt(&etcd) {
        report = report.unanswered_without_error(why);
    }
    if context.is_small_dump() { report.beyond_the_source() } else { report }
}

fn body(etcd: &Etcd) -> Inspection {
    let members = &etcd.members;
    let links = etcd.links.iter().map(|link| LinkReport {
        from: members[link.from].name.clone(),
        to: members[link.to].name.clone(),
        result: link.result(),
        reason: match link.worst_doubt() {
            Some(doubt) => words::doubt(members, doubt),
            None if members[link.to].needs_peer_certificate() => "both checks pass".to_owned(),
            None => "no certificate is checked".to_owned(),
        },
    });
    let quorum = etcd.quorum.as_ref().map(|quorum| QuorumReport {
        voters: Some(quorum.voters),
        needed: Some(quorum.needed),
        survives_restart: quorum.survives_restart,
    });
    Inspection {
        layout: etcd.layout,
        member_source: etcd.membership.source,
        members: members.iter().map(|member| member_report(etcd, member)).collect(),
        speed: speed::all(etcd),
        links: links.collect(),
        quorum: quorum.unwrap_or_default(),
        all_peers_are_ips: are_all_peers_ips(etcd),
        other_certificates: etcd.unowned.iter().map(|cert| certificate(cert, false)).collect(),
    }
}

fn are_all_peers_ips(etcd: &Etcd) -> Option<bool> {
    if !etcd.membership.is_etcds_own() || etcd.members.iter().any(Member::is_obfuscated) {
        return None;
    }
    Some(
        etcd.members.iter().flat_map(|member| &member.peer_urls).all(|url| url.host.ip().is_some()),
    )
}

/// An alarm of no known member may be this one's.
fn alarms(etcd: &Etcd, member: &Member) -> Option<Vec<String>> {
    if member.alarms.is_empty() && (!etcd.has_alarm_list || !etcd.strays.alarms.is_empty()) {
        return None;
    }
    Some(member.alarms.iter().map(ToString::to_string).collect())
}

fn member_report(etcd: &Etcd, member: &Member) -> MemberReport {
    let texts = |urls: &[Url]| urls.iter().map(Url::to_string).collect();
    let is_in_use = |cert: &MemberCertificate| {
        member.in_use(cert.role).is_some_and(|used| std::ptr::eq(used, cert))
    };
    MemberReport {
        id: member.id.map(|id| id.to_string()),
        name: member.name.clone(),
        node: member.node.clone(),
        peer_urls: texts(&member.peer_urls),
        client_urls: texts(&member.client_urls),
        learner: member.is_learner,
        started: member.is_started,
        health: match member.health {
            Health::Healthy => HealthReport::Healthy,
            Health::Down => HealthReport::Down,
            Health::Disputed(_) | Health::Unknown => HealthReport::Unknown,
        },
        leader: member.status.as_ref().map(|status| status.is_leader),
        database: Database::of(member, etcd.layout).map(|database| DatabaseReport {
            size_bytes: database.size,
            in_use_bytes: database.in_use,
            quota_bytes: database.quota,
            quota_assumed: database.is_quota_assumed,
        }),
        alarms: alarms(etcd, member),
        down_because: member.down().map(words::down),
        certificates: member
            .certificates
            .iter()
            .map(|cert| certificate(cert, is_in_use(cert)))
            .collect(),
        peer_covered: member.peer_covered(),
    }
}

fn certificate(cert: &MemberCertificate, in_use: bool) -> CertificateReport {
    let leaf = &cert.chain.leaf;
    CertificateReport {
        role: cert.role,
        origin: cert.origin.clone(),
        in_use,
        dns_names: leaf.dns_names.clone(),
        ip_addresses: leaf.ip_addresses.clone(),
        issuer: leaf.issuer_name.clone(),
        not_before: leaf.not_before,
        not_after: leaf.not_after,
    }
}

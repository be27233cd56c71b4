//! The words for the model's types, which findings, reports and plans share.

use jiff::SignedDuration;
use triage_health::Subject;
use triage_text::{duration, one_line, some_of, time};

use crate::model::dates::{OutOfDate, Purpose};
use crate::model::elsewhere::Elsewhere;
use crate::model::goal::Flaw;
use crate::model::links::{Cause, Doubt};
use crate::model::quorum::Quorum;
use crate::model::signs::Down;
use crate::model::stalls::Stalls;
use crate::model::{Client, Location, Member, MemberCertificate, MemberSource};

/// What a finding is about, as `--ignore` names it.
pub fn object(member: &Member) -> String {
    if member.name.is_empty() { "logs".to_owned() } else { format!("member/{}", member.name) }
}

/// A log may not say whose it is.
pub fn who(member: &Member) -> String {
    if member.name.is_empty() { "etcd".to_owned() } else { format!("etcd member {}", member.name) }
}

/// Where to act on it.
pub fn place<'a>(member: &'a Member) -> &'a str {
    if member.name.is_empty() { "its node" } else { member.node_or_name() }
}

/// `408ms`, `8.2s`.
pub fn seconds(took: SignedDuration) -> String {
    match took.as_millis() {
        1000..60_000 => format!("{:.1}s", took.as_secs_f64()),
        _ => duration(took),
    }
}

/// To two decimals.
pub fn per_minute(stalls: &Stalls) -> f64 {
    (stalls.count as f64 * 100.0 / stalls.minutes() as f64).round() / 100.0
}

pub fn certificates_of(member: &Member) -> Subject {
    Subject::MemberCertificates(member.name.clone())
}

pub fn subject(member: &Member) -> Subject {
    Subject::Member(member.name.clone())
}

pub fn operator() -> Subject {
    Subject::Operator("etcd".to_owned())
}

/// Whether the text names this node or one of its pods, so that `m1` is not found in `m10`.
pub fn mentions(text: &str, node: &str) -> bool {
    let words = text.split(|c: char| !c.is_alphanumeric() && !"-.".contains(c));
    let mut starts = words.filter_map(|word| word.trim_end_matches('.').strip_suffix(node));
    starts.any(|start| start.is_empty() || start.ends_with('-'))
}

/// `110 MiB`, `7.5 GiB`.
pub fn bytes(bytes: u64) -> String {
    match bytes {
        0..0x10_0000 => format!("{} KiB", bytes >> 10),
        0x10_0000..0x4000_0000 => format!("{} MiB", bytes >> 20),
        _ => format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30)).replace(".0", ""),
    }
}

/// What comes before "certificate".
pub fn purpose(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Member(role) => role.name(),
        Purpose::Client(Client::ApiServer) => "apiserver-etcd-client",
        Purpose::Client(Client::HealthCheck) => "healthcheck-client",
        Purpose::Client(Client::Other) => "client",
    }
}

/// What follows "the certificate".
pub fn flaw(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::Expiring => "is expired or expires within 30 days",
        Flaw::Untrusted => "is from a CA that is not trusted",
        Flaw::Usage => "has the wrong key usage",
    }
}

pub fn elsewhere(why: Elsewhere) -> &'static str {
    match why {
        Elsewhere::Hosted => "the control plane is hosted, so etcd runs on the management cluster",
        Elsewhere::Managed => {
            "the control plane runs outside this cluster's Nodes, as on a managed cluster. If you \
             run its etcd, use --endpoints"
        }
    }
}

pub fn names(members: &[Member], which: impl IntoIterator<Item = usize>) -> String {
    some_of(&which.into_iter().map(|at| &members[at].name).collect::<Vec<_>>(), 7)
}

pub fn some_members(members: &[&Member]) -> String {
    some_of(&Vec::from_iter(members.iter().map(|member| &member.name)), 5)
}

/// The voters whose restart loses quorum: `m0 or m1`.
pub fn fatal(members: &[Member], quorum: &Quorum) -> String {
    quorum.fatal.iter().map(|&at| &*members[at].name).collect::<Vec<_>>().join(" or ")
}

/// `secret/etcd-peer-m0 has DNS localhost; IP 10.0.0.1`.
pub fn sans(cert: &MemberCertificate) -> String {
    let verb = if cert.location == Location::Served { "serves" } else { "has" };
    format!("{} {verb} {}", cert.origin, cert.chain.leaf.names())
}

pub fn member_source(source: MemberSource) -> &'static str {
    match source {
        MemberSource::MemberList => "the member list",
        MemberSource::EndpointsConfigMap => "the IPs in the etcd-endpoints ConfigMap",
        MemberSource::PodArguments => "the etcd pods' flags",
    }
}

pub fn down(down: &Down) -> String {
    match down {
        Down::NeverStarted => "it has never started".to_owned(),
        Down::PodNotReady(pod) => format!("pod {pod} is not ready"),
        Down::ReportedUnhealthy => "the etcd operator reports it as unhealthy".to_owned(),
        Down::NodeNotReady => "its node is not ready".to_owned(),
        Down::Exited => "its log ends with a fatal error".to_owned(),
        Down::NodeGone => "the cluster has no Node for it".to_owned(),
        Down::FailedCheck(error) if error.is_empty() => "it fails etcd's health check".to_owned(),
        Down::FailedCheck(error) => format!("it fails etcd's health check ({})", one_line(error)),
        Down::NoLeader => "it runs, but has no leader".to_owned(),
        Down::NoStatus => "it did not answer `etcdctl endpoint status`".to_owned(),
        Down::Unreachable(at, error) => {
            format!("its peers cannot connect to it ({}, at {})", one_line(error), time(*at))
        }
        Down::NoPod => "it has no pod".to_owned(),
    }
}

/// What follows "the certificate".
pub fn out_of_date(fault: OutOfDate) -> String {
    match fault {
        OutOfDate::Expired(at) => format!("expired at {}", time(at)),
        OutOfDate::NotYetValid(at) => format!("is not valid before {}", time(at)),
        OutOfDate::CaExpired(at) => format!("is from a CA that expired at {}", time(at)),
    }
}

pub fn doubt(members: &[Member], doubt: &Doubt) -> String {
    let (owner, checker) = (&members[doubt.owner].name, &members[doubt.checker].name);
    let cert = format!("{owner}'s peer certificate");
    let lacks_source = |ip| {
        format!(
            "{owner} connects from {ip}, but its peer certificate does \
             not cover that address"
        )
    };
    match &doubt.cause {
        Cause::Moved(host) => format!("{owner}'s node no longer has the address {host}"),
        Cause::NoCertificate => format!("{cert} was not found"),
        Cause::RevisionUnknown => {
            format!("{owner} may run a faulty certificate from an earlier revision")
        }
        Cause::Obfuscated => format!("{owner}'s peer URL is obfuscated"),
        Cause::OtherClientCertificate => {
            format!("{owner} uses --peer-client-cert-file, and that file was not read")
        }
        Cause::OutOfDate(fault) => format!("{cert} {}", out_of_date(*fault)),
        Cause::UntrustedCa => format!("{cert} is from a CA that {checker} does not trust"),
        Cause::OtherIssuer => {
            format!(
                "{owner} and {checker} have different issuers, and the CAs that {checker} \
                 trusts are unknown"
            )
        }
        Cause::NoServerUsage => format!("{cert} does not allow server authentication"),
        Cause::NoClientUsage => format!("{cert} does not allow client authentication"),
        Cause::NotAllowed => {
            format!("{cert} is rejected by {checker}'s --peer-cert-allowed-* flags")
        }
        Cause::LacksHost(host) => format!("{cert} does not cover {host}"),
        Cause::SourceUnknown { .. } => format!("the source address of {owner} is unknown"),
        Cause::LacksSource(ip) => lacks_source(ip),
        Cause::SourceNeedsDns(ip, names) => format!(
            "{}. It is accepted only if DNS maps that address to {}",
            lacks_source(ip),
            some_of(names, 3)
        ),
    }
}

//! The words for the model's types, which findings, reports and plans share.

use triage::text::{some_of, time};

use crate::model::dates::OutOfDate;
use crate::model::links::{Cause, Doubt};
use crate::model::quorum::Quorum;
use crate::model::{Down, Location, Member, MemberCertificate, MemberSource};

/// What a finding is about, as `--ignore` names it.
pub fn object(member: &Member) -> String {
    format!("member/{}", member.name)
}

pub fn names(members: &[Member], which: impl IntoIterator<Item = usize>) -> String {
    some_of(&which.into_iter().map(|at| &members[at].name).collect::<Vec<_>>(), 7)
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

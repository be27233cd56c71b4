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

/// `secret/etcd-peer-m0 holds DNS localhost; IP 10.0.0.1`.
pub fn sans(cert: &MemberCertificate) -> String {
    let verb = if cert.location == Location::Served { "serves" } else { "holds" };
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
    let lacks_source = |ip| format!("{owner} dials from {ip}, which its peer certificate lacks");
    match &doubt.cause {
        Cause::Moved(host) => format!("{owner}'s node no longer has the address {host}"),
        Cause::NoCertificate => format!("{cert} is not known"),
        Cause::OtherClientCertificate => {
            format!("{owner} dials with --peer-client-cert-file, which was not read")
        }
        Cause::OutOfDate(fault) => format!("{cert} {}", out_of_date(*fault)),
        Cause::UntrustedCa => format!("{cert} is from a CA that {checker} does not trust"),
        Cause::OtherIssuer => {
            format!("{cert} has another issuer than {checker}'s, whose trusted CAs are not known")
        }
        Cause::NoServerUsage => format!("{cert} does not allow server authentication"),
        Cause::NoClientUsage => format!("{cert} does not allow client authentication"),
        Cause::NotAllowed => {
            format!("{cert} is not one that {checker}'s --peer-cert-allowed-* flags admit")
        }
        Cause::LacksHost(host) => format!("{cert} lacks {host}"),
        Cause::SourceUnknown { .. } => format!("the address that {owner} dials from is not known"),
        Cause::LacksSource(ip) => lacks_source(ip),
        Cause::SourceNeedsDns(ip, names) => format!(
            "{}; it passes only if DNS ties that address to {}",
            lacks_source(ip),
            some_of(names, 3)
        ),
    }
}

//! Whether a certificate and its CA are within their dates.

use jiff::{SignedDuration, Timestamp};
use triage_client::Clock;
use triage_health::certificate::{Certificate, Chain, Trust};
use triage_plugin::Context;

use super::certificate::{Client, Role};

const WARNING_PERIOD: SignedDuration = SignedDuration::from_hours(30 * 24);

/// The time that dates are compared with.
#[derive(Debug, Clone, Copy)]
pub struct AsOf {
    pub now: Timestamp,
    /// The true time may be later, so a certificate that seems not yet valid may well be.
    is_lower_bound: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum OutOfDate {
    Expired(Timestamp),
    NotYetValid(Timestamp),
    CaExpired(Timestamp),
}

/// What a certificate is for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Purpose {
    Member(Role),
    Client(Client),
}

impl Purpose {
    /// As `kubeadm certs renew` and `kubeadm init phase certs` take it.
    pub fn kubeadm_name(self) -> Option<&'static str> {
        match self {
            Self::Member(Role::Peer) => Some("etcd-peer"),
            Self::Member(Role::Serving) => Some("etcd-server"),
            Self::Client(Client::ApiServer) => Some("apiserver-etcd-client"),
            Self::Client(Client::HealthCheck) => Some("etcd-healthcheck-client"),
            Self::Member(Role::Metrics) | Self::Client(Client::Other) => None,
        }
    }
}

/// Any certificate whose dates are checked.
#[derive(Debug, Clone, Copy)]
pub struct Dated<'a> {
    pub purpose: Purpose,
    pub origin: &'a str,
    pub chain: &'a Chain,
    pub roots: &'a [Certificate],
}

impl AsOf {
    pub fn new(context: &Context) -> Self {
        Self { now: context.as_of, is_lower_bound: context.clock == Clock::NewestInFiles }
    }

    pub fn out_of_date(self, chain: &Chain, roots: &[Certificate]) -> Option<OutOfDate> {
        let leaf = &chain.leaf;
        if leaf.not_after < self.now {
            Some(OutOfDate::Expired(leaf.not_after))
        } else if leaf.not_before > self.now && !self.is_lower_bound {
            Some(OutOfDate::NotYetValid(leaf.not_before))
        } else {
            ca_expiry(chain, roots).filter(|end| *end < self.now).map(OutOfDate::CaExpired)
        }
    }

    pub fn is_soon(self, end: Timestamp) -> bool {
        end.duration_since(self.now) < WARNING_PERIOD
    }
}

/// When its CA expires, if that is before the certificate itself does.
pub fn ca_expiry(chain: &Chain, roots: &[Certificate]) -> Option<Timestamp> {
    match chain.trust(roots) {
        Trust::Until(end) if end < chain.leaf.not_after => Some(end),
        _ => None,
    }
}

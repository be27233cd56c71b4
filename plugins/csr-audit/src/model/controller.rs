//! Whether kube-controller-manager, which signs the CSRs, is running.

use jiff::{SignedDuration, Timestamp};

use crate::catalogue::CsrState;
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;
use triage_health::node::STALE_AFTER;

/// Approvers and the signer act within seconds.
pub const OVERDUE_AFTER: SignedDuration = SignedDuration::from_mins(5);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Controller {
    Up,
    /// It last renewed its Lease at this time.
    Down(Timestamp),
    /// An approved CSR is overdue, and none was signed since.
    NotSigning,
    Unknown,
}

impl Controller {
    pub fn of(evidence: &Evidence, collected: Timestamp, read_at: Timestamp) -> Self {
        let own =
            || evidence.csrs.known().iter().filter(|it| it.signer.starts_with("kubernetes.io/"));
        let issued = own().filter(|csr| csr.state == CsrState::Issued);
        let signed = issued.filter_map(Csr::approved_at).max();
        let is_fresh = |at: Timestamp| collected.duration_since(at) <= STALE_AFTER;
        let renewed = evidence.signer_lease.first().and_then(|lease| lease.spec.renew_time);
        // Without leader election, it signs beside a Lease that nothing renews.
        let is_last_sign = |at: &Timestamp| {
            signed.is_none_or(|it| it.duration_since(*at) < STALE_AFTER && !is_fresh(it))
        };
        if let Some(at) = renewed.filter(|at| !is_fresh(*at)).filter(is_last_sign) {
            Self::Down(at)
        } else if own().any(|csr| {
            is_unsigned(csr, read_at) && csr.kubelet_cert().is_some() && csr.approved_at() > signed
        }) {
            Self::NotSigning
        } else if renewed.max(signed).is_some_and(is_fresh) {
            Self::Up
        } else {
            Self::Unknown
        }
    }

    pub fn is_failing(self) -> bool {
        matches!(self, Self::Down(_) | Self::NotSigning)
    }
}

/// It is approved, and its certificate is overdue.
pub fn is_unsigned(csr: &Csr, now: Timestamp) -> bool {
    csr.state == CsrState::Approved
        && csr.approved_at().is_some_and(|at| now.duration_since(at) >= OVERDUE_AFTER)
}

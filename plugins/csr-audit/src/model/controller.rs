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
            || evidence.csrs.known().iter().filter(|csr| csr.signer.starts_with("kubernetes.io/"));
        let issued = own().filter(|csr| csr.state == CsrState::Issued);
        let signed = issued.filter_map(Csr::approved_at).max();
        let is_fresh = |at: Timestamp| collected.duration_since(at) <= STALE_AFTER;
        let renewed = evidence.signer_lease.first().and_then(|lease| lease.spec.renew_time);
        if let Some(renewed) = renewed
            && !is_fresh(renewed)
        {
            // Without leader election, it signs beside a Lease that nothing renews.
            let is_later_sign = |at| is_fresh(at) || at.duration_since(renewed) >= STALE_AFTER;
            if !signed.is_some_and(is_later_sign) {
                return Self::Down(renewed);
            }
        }
        let mut unsigned =
            own().filter(|csr| csr.kubelet_cert().is_some() && is_unsigned(csr, read_at));
        if unsigned.any(|csr| csr.approved_at() > signed) {
            return Self::NotSigning;
        }
        if renewed.max(signed).is_some_and(is_fresh) { Self::Up } else { Self::Unknown }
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::catalogue::CsrState::{Approved, Issued, Pending};
    use crate::evidence::for_tests::{Cluster, at_minute};

    #[test]
    fn a_signed_csr_outweighs_a_stale_lease() {
        // The minute of the Lease, a CSR's state and minute; then the signer's state.
        let cases = [
            (Some(-1), Pending, -9, Controller::Up),
            (Some(-20), Pending, -9, Controller::Down(at_minute(-20))),
            (Some(-20), Issued, -19, Controller::Down(at_minute(-20))),
            (Some(-20), Issued, -9, Controller::Unknown),
            (Some(-6), Issued, -4, Controller::Up),
            (Some(-1), Approved, -9, Controller::NotSigning),
            (None, Approved, -1, Controller::Unknown),
        ];
        for (row, (renewed, state, minute, expected)) in cases.into_iter().enumerate() {
            let lease = json!({"spec": {"renewTime": renewed.map(at_minute)}});
            let cluster = Cluster::new()
                .bootstrap("a", "w0", state, minute)
                .with(|all| &mut all.signer_lease, lease);
            assert_eq!(
                Controller::of(&cluster.0, at_minute(0), at_minute(0)),
                expected,
                "row {row}"
            );
        }
    }
}

//! The nodes whose newest CSR was denied.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::succession::KUBELET_TIMEOUT;
use super::{Audit, Case};
use crate::catalogue::{CsrState, Verdict};
use crate::evidence::csr::Csr;

pub const DENIED_HERE: &str = "CSRAuditDeny";

pub struct Denial<'c, 'a> {
    pub newest: &'c Case<'a>,
    /// How many CSRs in a row were denied.
    pub count: usize,
    /// A running kubelet would have asked again by now.
    pub has_stopped_asking: bool,
}

/// kubectl and oc write the second reason.
pub fn is_by_hand(csr: &Csr) -> bool {
    csr.condition("Denied")
        .is_some_and(|denied| [DENIED_HERE, "KubectlDeny"].contains(&&*denied.reason))
}

pub fn denials<'c, 'a>(audit: &'c Audit<'a>) -> Vec<Denial<'c, 'a>> {
    if audit.cases.iter().all(|case| case.csr.state != CsrState::Denied) {
        return Vec::new();
    }
    let mut series: BTreeMap<_, Vec<&Case>> = BTreeMap::new();
    for case in audit.cases.iter().filter(|case| is_from_the_node(case)) {
        series.entry((case.node(), case.csr.kubelet_cert())).or_default().push(case);
    }
    series.into_values().filter_map(|cases| denial(cases, audit)).collect()
}

/// `cases` are one node's CSRs for one signer.
fn denial<'c, 'a>(mut cases: Vec<&'c Case<'a>>, audit: &Audit) -> Option<Denial<'c, 'a>> {
    let is_denied = |case: &Case| case.csr.state == CsrState::Denied;
    cases.sort_by_key(|case| (Reverse(case.csr.created()), is_denied(case)));
    let (newest, count) = (cases[0], cases.iter().take_while(|case| is_denied(case)).count());
    // An admin who denies a CSR that nothing supports means to keep its requester waiting.
    if count == 0 || (is_by_hand(newest.csr) && newest.verdict() > Verdict::Plausible) {
        return None;
    }
    let is_old = |case: &Case| case.csr.age(audit.read_at) > Some(KUBELET_TIMEOUT);
    // Denying one side of a contest leaves the other.
    let is_in_use =
        |case: &&Case| case.is_current() || (case.csr.is_granted_at(audit.now) && !is_old(case));
    if newest.csr.is_bootstrap() && cases.iter().any(is_in_use) {
        return None;
    }
    Some(Denial { newest, count, has_stopped_asking: is_old(newest) })
}

/// An impostor's CSR says nothing about the node whose name it uses.
fn is_from_the_node(case: &Case) -> bool {
    let csr = case.csr;
    csr.kubelet_cert().is_some()
        && (csr.requester == csr.common_name() || case.verdict().is_approvable())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::CsrState::{Denied, Issued, Pending};
    use crate::evidence::for_tests::Cluster;

    #[test]
    fn a_node_is_denied_until_another_key_is_in_use() {
        // Each CSR's state and minute; then the count, and whether it stopped asking.
        let cases: [(&[_], _); 6] = [
            (&[(Denied, -2), (Denied, -1)], Some((2, false))),
            (&[(Denied, -20)], Some((1, true))),
            (&[(Denied, -2), (Pending, -1)], None),
            (&[(Pending, -2), (Denied, -1)], None),
            (&[(Issued, -2), (Denied, -1)], None),
            (&[(Issued, -20), (Denied, -1)], Some((1, false))),
        ];
        for (row, (csrs, expected)) in cases.into_iter().enumerate() {
            let mut cluster = Cluster::new();
            for &(state, minute) in csrs {
                cluster = cluster.bootstrap(&format!("csr{minute}"), "w0", state, minute);
            }
            let audit = Audit::of_test(&cluster);
            let found =
                denials(&audit).pop().map(|denial| (denial.count, denial.has_stopped_asking));
            assert_eq!(found, expected, "row {row}");
        }
    }
}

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
    csr.condition("Denied").is_some_and(|it| [DENIED_HERE, "KubectlDeny"].contains(&&*it.reason))
}

pub fn denials<'c, 'a>(audit: &'c Audit<'a>) -> Vec<Denial<'c, 'a>> {
    if audit.cases.iter().all(|case| case.csr.state != CsrState::Denied) {
        return Vec::new();
    }
    let mut series: BTreeMap<_, Vec<&Case>> = BTreeMap::new();
    for case in audit.cases.iter().filter(|case| is_from_the_node(case)) {
        series.entry((case.node(), case.csr.kubelet_cert())).or_default().push(case);
    }
    let denial = |mut cases: Vec<&'c Case<'a>>| {
        let is_denied = |case: &Case| case.csr.state == CsrState::Denied;
        cases.sort_by_key(|case| (Reverse(case.csr.created()), is_denied(case)));
        let (newest, count) = (cases[0], cases.iter().take_while(|case| is_denied(case)).count());
        let is_old =
            |case: &Case| case.csr.age(audit.read_at).is_some_and(|age| age > KUBELET_TIMEOUT);
        // Denying one side of a contest leaves the other.
        let has_other_key = newest.csr.is_bootstrap()
            && cases
                .iter()
                .any(|it| it.is_current() || (it.csr.is_granted_at(audit.now) && !is_old(it)));
        // An admin who denies a CSR that nothing supports means to keep its requester waiting.
        let is_meant = is_by_hand(newest.csr) && newest.verdict() > Verdict::Plausible;
        let denial = Denial { newest, count, has_stopped_asking: is_old(newest) };
        (count > 0 && !has_other_key && !is_meant).then_some(denial)
    };
    series.into_values().filter_map(denial).collect()
}

/// An impostor's CSR says nothing about the node whose name it uses.
fn is_from_the_node(case: &Case) -> bool {
    let csr = case.csr;
    csr.kubelet_cert().is_some()
        && (csr.requester == csr.common_name() || case.verdict().is_approvable())
}

//! The checks, and the wording of their findings. A finding holds no time relative to now, so that
//! it reads the same from a cluster and from its dump.

pub mod advice;
mod approver;
mod components;
pub mod expiry;
mod gauge;
mod machines;
mod nodes;
mod requests;
pub mod rules;
pub mod scope;
mod signer;
mod trust;
mod waiting;
pub mod words;

use scope::Scope;
use triage_health::Code;
use triage_plugin::{CheckList, Checked, Checks, Context};

use crate::catalogue;

/// In the order of `skipped`. `explain` lists each name where it first stands.
pub static CHECKS: Checks<Scope> = Checks(&[
    &requests::CHECK,
    &nodes::CHECK,
    &machines::CHECK,
    &nodes::LEASES,
    &trust::CHECK,
    &signer::CHECK,
    &trust::RESERVED_NAMES_KNOWN,
    &approver::CHECK,
    &requests::NONE_CUT_SHORT,
    &nodes::COMPARABLE,
    &gauge::CHECK,
]);

/// Causes before their symptoms. Other findings follow in the order of their checks.
const LEADING_CODES: &[&Code] = &[
    &catalogue::SIGNER_DOWN,
    &catalogue::APPROVER_HALTED,
    &catalogue::CSR_SUSPICIOUS,
    &catalogue::CSR_CONTESTED,
    &catalogue::CSR_UNISSUED,
    &catalogue::CSR_DENIED,
    &catalogue::CSR_WAITING,
    &catalogue::APPROVER_DOWN,
    &catalogue::CSR_ISSUED_SUSPICIOUS,
    &catalogue::CSR_INVALID,
];

pub fn run(scope: &Scope, context: &Context) -> Checked {
    let mut checked = CHECKS.run(scope, context);
    checked.order_by(LEADING_CODES);
    // The report then has no answer at all, and says why.
    let evidence = scope.audit.evidence;
    if evidence.csrs.missing().is_some() && evidence.nodes.missing().is_some() {
        checked.skipped.clear();
    }
    checked
}

/// The catalogue's codes, and those that only their check declares.
pub fn codes() -> Vec<&'static Code> {
    let declared = CHECKS.outlines().into_iter().flat_map(|check| check.codes);
    Code::distinct(catalogue::CODES.iter().copied().chain(declared))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::args::Filter;
    use crate::catalogue::CsrState::{Approved, Denied, Failed, Issued, Pending};
    use crate::evidence::for_tests::{Cluster, at_minute};
    use crate::model::Audit;

    #[test]
    fn a_nodes_csr_explains_its_silence() {
        let new = || Cluster::new().machine("w0").node("up", "True");
        let silent = || new().node("w0", "Unknown");
        let asking = |state, minute| silent().bootstrap("a", "w0", state, minute);
        let claiming = |state| new().serving("a", "up", "kubernetes", state, -1);
        let cases = [
            (silent(), "node-silent Warning"),
            (asking(Pending, -1), "csr-waiting Warning"),
            (asking(Pending, -6), "csr-waiting Error"),
            (asking(Approved, -1), "node-silent Info"),
            (asking(Approved, -6), "csr-unissued Error"),
            (asking(Denied, -1), "csr-denied Error"),
            (asking(Denied, -16), "csr-denied Warning"),
            (asking(Failed, -1), "csr-invalid Warning, node-silent Warning"),
            (
                asking(Pending, -6).bootstrap("b", "w0", Pending, -1),
                "csr-contested Error, csr-waiting Error",
            ),
            (new().bootstrap("a", "w0", Pending, -1), ""),
            (new(), "node-missing Warning"),
            (claiming(Pending), "csr-suspicious Error, node-missing Warning"),
            (claiming(Issued), "csr-issued-suspicious Warning, node-missing Warning"),
        ];
        let (filter, context) = (Filter::default(), Context::at(at_minute(0), ""));
        for (row, (cluster, expected)) in cases.into_iter().enumerate() {
            let audit = Audit::of_test(&cluster);
            let findings = run(&Scope::new(&audit, &filter, &context), &context).findings;
            let found = findings.iter().map(|found| format!("{} {:?}", found.code, found.severity));
            assert_eq!(Vec::from_iter(found).join(", "), expected, "row {row}");
        }
    }
}

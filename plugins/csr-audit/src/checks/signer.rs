//! Whether kube-controller-manager signs the CSRs.

use triage_health::{Finding, Subject};
use triage_plugin::{Check, Context, Needed};
use triage_text::time;

use super::scope::{DUMPS_WITHOUT_LEASES, Scope, about_csr};
use super::words;
use crate::catalogue::{CSR_UNISSUED, SIGNER_DOWN};
use crate::model::Case;
use crate::model::controller::{self, Controller};
use crate::needs;

const SIGNER: &str = "kube-controller-manager";

pub static CHECK: Check<Scope> = Check {
    name: "signer",
    summary: "kube-controller-manager, which signs the CSRs, is running",
    codes: &[&SIGNER_DOWN, &CSR_UNISSUED],
    blind_spots: Some(&[&SIGNER_DOWN]),
    needs: &[Needed::<Scope>::When(&[&needs::SIGNER_LEASE], is_unknown)],
    never_in: DUMPS_WITHOUT_LEASES,
    findings,
};

/// A hosted cluster's signer runs in the management cluster.
fn is_unknown(Scope { audit, .. }: &Scope, _: &Context) -> bool {
    audit.controller == Controller::Unknown && !audit.evidence.is_hosted()
}

fn findings(scope: &Scope, _: &Context) -> Vec<Finding> {
    let unissued = scope.shown.iter().filter_map(|case| unissued(case, scope));
    down(scope).into_iter().chain(unissued).collect()
}

fn down(Scope { audit, suggest, .. }: &Scope) -> Option<Finding> {
    let Controller::Down(at) = audit.controller else { return None };
    let message =
        format!("{SIGNER} is down, so no CSR gets a certificate. Approving does not help.");
    let finding = Finding::new(&SIGNER_DOWN, SIGNER, message)
        .evidence([format!("its Lease in kube-system was last renewed at {}", time(at))])
        .suggest(suggest.signer_pods())
        .about(Subject::NodeCertificates, format!("{SIGNER} is down, and signs no CSR"))
        .caused_by([Subject::Operator(SIGNER.to_owned())]);
    Some(finding)
}

fn unissued(case: &Case, Scope { audit, suggest, .. }: &Scope) -> Option<Finding> {
    if !controller::is_unsigned(case.csr, audit.read_at) {
        return None;
    }
    let csr = format!("{} CSR for {}", case.csr.kubelet_cert()?.name(), words::node(case));
    let at = time(case.csr.approved_at()?);
    let message = format!("The {csr} was approved at {at}. {SIGNER} has not signed it.");
    let finding = Finding::new(&CSR_UNISSUED, case.csr.object(), message)
        .suggest(suggest.signer_pods())
        .caused_by(audit.controller.is_failing().then_some(Subject::NodeCertificates));
    Some(about_csr(finding, case, format!("{SIGNER} has not signed the {csr}")))
}

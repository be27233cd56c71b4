//! The write to one CSR.

use serde_json::{Value, json};
use triage_client::kind;
use triage_plugin::write::{Change, Step, Target};

use crate::checks::words;
use crate::evidence::csr::Csr;
use crate::model::Case;
use crate::model::denial::DENIED_HERE;

const APPROVED_HERE: &str = "CSRAuditApprove";
pub const BY_ANOTHER: &str = "someone else approved it";

/// Whether an approved CSR got its approval from a write of this run that `may_have_landed`.
pub fn is_own_approval(csr: &Csr, may_have_landed: bool) -> bool {
    may_have_landed
        && csr.condition("Approved").is_some_and(|approved| approved.reason == APPROVED_HERE)
}

pub fn target(csr: &Csr) -> Target {
    Target::new(&kind::CSR, &csr.meta)
}

pub fn approval(case: &Case) -> Option<Step> {
    let message = format!("Approved with csr-audit as {}", words::verdict(case));
    add_condition(case, "Approved", APPROVED_HERE, &message)
}

pub fn denial(case: &Case, message: Option<&str>) -> Option<Step> {
    let default = format!("Denied with csr-audit. The verdict was {}", words::verdict(case));
    add_condition(case, "Denied", DENIED_HERE, message.unwrap_or(&default))
}

/// `None` unless the CSR is pending. The server sets the condition's times.
fn add_condition(case: &Case, kind: &str, reason: &str, message: &str) -> Option<Step> {
    let mut object: serde_json::Map<String, Value> =
        serde_json::from_str(case.csr.json.as_ref()?.get()).ok()?;
    // The items of a list carry no kind.
    object.insert("apiVersion".to_owned(), json!("certificates.k8s.io/v1"));
    object.insert("kind".to_owned(), json!(kind::CSR.name));
    object.get_mut("metadata")?.as_object_mut()?.shift_remove("managedFields");
    let earlier = object.get("status").and_then(|status| status["conditions"].as_array());
    let mut conditions = earlier.cloned().unwrap_or_default();
    conditions.push(json!({"type": kind, "status": "True", "reason": reason, "message": message}));
    object.insert("status".to_owned(), json!({"conditions": conditions}));
    Some(Step {
        summary: format!("{}, {}", describe(case.csr), words::verdict(case)),
        target: target(case.csr),
        change: Change::Put { subresource: "approval", object: object.into() },
    })
}

/// `serving certificate for w0`.
pub fn describe(csr: &Csr) -> String {
    match (csr.kubelet_cert(), csr.node()) {
        (Some(cert), Some(node)) => format!("{} certificate for {node}", cert.name()),
        _ => format!("certificate from {} for {}", csr.signer, csr.requester),
    }
}

//! Findings about the whole cluster: the signer, the machine approver and its gauge.

use triage_health::{Finding, Next, Subject};
use triage_plugin::Context;
use triage_text::time;

use super::advice::Suggestions;
use super::rules;
use crate::args::Allow;
use crate::catalogue::{APPROVER_DOWN, APPROVER_HALTED, PENDING_METRIC_STALE, SIGNER_DOWN};
use crate::evidence::metrics::{CURRENT, Gauge};
use crate::model::Audit;
use crate::model::controller::Controller;
use crate::model::fix::Fix;
use crate::model::prune::Prunable;

const APPROVER: &str = "machine-approver";
const SIGNER: &str = "kube-controller-manager";

pub fn signer_down(audit: &Audit, suggest: &Suggestions) -> Option<Finding> {
    let Controller::Down(at) = audit.controller else { return None };
    let message =
        format!("{SIGNER} is down, so no CSR gets a certificate. Approving does not help.");
    Some(
        Finding::new(&SIGNER_DOWN, SIGNER, message)
            .evidence([format!("its Lease in kube-system was last renewed at {}", time(at))])
            .suggest(suggest.signer_pods())
            .about(Subject::NodeCertificates, format!("{SIGNER} is down, and signs no CSR"))
            .caused_by([Subject::Operator(SIGNER.to_owned())]),
    )
}

/// By its Deployment, or else by its Lease, which no dump has.
pub fn approver_down(audit: &Audit, suggest: &Suggestions, context: &Context) -> Option<Finding> {
    let down = |it| {
        Finding::operator_down(
            it,
            Subject::NodeCertificates,
            "It approves no CSR.",
            context.now(),
            &context.commands,
        )
    };
    if let Some(finding) = audit.evidence.approver_deployment.first().and_then(down) {
        return Some(Finding { code: APPROVER_DOWN.name, object: APPROVER.to_owned(), ..finding });
    }
    let at = audit.approver_down_since?;
    let pods = suggest.commands.client(["get", "pods", "-n", "openshift-cluster-machine-approver"]);
    Some(
        Finding::new(
            &APPROVER_DOWN,
            APPROVER,
            "The machine approver is down, and approves no CSR.",
        )
        .evidence([format!("its Lease was last renewed at {}", time(at))])
        .suggest(Next::command(pods))
        .about(Subject::NodeCertificates, "The machine approver is down"),
    )
}

/// The approval that lowers the count most. Unproven CSRs come last.
fn widest_approval(audit: &Audit, suggest: &Suggestions) -> Next {
    let fixes = audit.pending().filter(|case| case.is_current()).filter_map(Fix::of);
    let approvals = Vec::from_iter(fixes.filter(|fix| matches!(fix, Fix::Approve { .. })));
    let is_supported = |fix: &&Fix| !matches!(fix, Fix::Approve { allow: Allow::Unproven, .. });
    match approvals.iter().filter(is_supported).max().or(approvals.first()) {
        Some(fix) => suggest.fix(*fix, &[], false),
        None => {
            Next::advice("Find out what creates these CSRs, and stop it. None may be approved.")
        }
    }
}

pub fn halt(audit: &Audit, suggest: &Suggestions) -> Option<Finding> {
    let (backlog, limit) = (audit.backlog, audit.exceeded_limit()?);
    let counted = audit.cases.iter().filter(|case| audit.is_counted(case));
    let prunable = counted.filter_map(|case| Prunable::of(case, audit)).count();
    let left = backlog.counted - prunable;
    let (outlook, next) = match left <= limit {
        true => (
            "The machine approver then works again. Run approve next, because it does not retry \
             skipped CSRs",
            suggest.prune(&[]),
        ),
        false => (
            "That is still too many, so approve the nodes' CSRs first",
            widest_approval(audit, suggest),
        ),
    };
    let message = format!(
        "The machine approver has stopped approving. It counts {} CSRs, and its limit is \
         {limit}.",
        backlog.counted
    );
    let evidence = [
        format!("it counts {}", rules::counting(backlog.counting)),
        format!("prune would delete {prunable} and leave {left}. {outlook}"),
    ];
    Some(
        Finding::new(&APPROVER_HALTED, APPROVER, message)
            .evidence(evidence)
            .about(Subject::NodeCertificates, "The machine approver has stopped approving CSRs")
            .suggest(next),
    )
}

pub fn stale_gauge(audit: &Audit) -> Option<Finding> {
    let Gauge::Read { reading, origin } = &audit.evidence.gauge else { return None };
    let expected = audit.backlog.expected.filter(|_| audit.backlog.is_gauge_stale == Some(true))?;
    let pending = audit.cases.iter().filter(|case| case.csr.is_pending()).count();
    let message = format!(
        "The gauge reads {}, but should read {expected}. Pending CSRs in all: {pending}.",
        reading.current
    );
    let cause = match reading.limit {
        Some(0) => "its limit reads 0, so the machine approver has not counted since it started",
        _ => "the machine approver updates the gauge only when it handles a CSR",
    };
    let evidence = [
        format!("read from {origin}"),
        format!("it should count {}", rules::counting(audit.backlog.counting)),
        cause.to_owned(),
    ];
    let next = match pending {
        0 => {
            "There is nothing to approve. The next CSR corrects the gauge. So does a restart of \
             the machine approver."
        }
        _ => {
            "Trust the list of CSRs. The next CSR corrects the gauge. So does a restart of the \
            machine approver."
        }
    };
    Some(
        Finding::new(&PENDING_METRIC_STALE, CURRENT, message)
            .evidence(evidence)
            .suggest(Next::advice(next))
            .about(Subject::Operator(APPROVER.to_owned()), "The machine approver's gauge is stale"),
    )
}

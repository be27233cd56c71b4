//! Whether the machine approver's gauge matches the CSRs.

use triage_health::{Finding, Next, Subject};
use triage_plugin::{Check, Context, Gap, Needed};

use super::approver::APPROVER;
use super::rules;
use super::scope::Scope;
use crate::catalogue::PENDING_METRIC_STALE;
use crate::evidence::metrics::{CURRENT, Gauge};
use crate::needs;

pub static CHECK: Check<Scope> = Check {
    name: "gauge",
    summary: "The machine approver's gauge is compared with the CSRs",
    codes: &[&PENDING_METRIC_STALE],
    needs: &[Needed::<Scope>::Judged(
        &[&needs::GAUGE_PAGES, &needs::GAUGE_RESULTS, &needs::MONITORING_ROUTE, &needs::INGRESS_CA],
        gaps,
    )],
    findings: |scope, _| Vec::from_iter(stale(scope)),
    ..Check::EMPTY
};

/// Monitoring only adds detail, so each gap is expected.
fn gaps(Scope { audit, .. }: &Scope, _: &Context) -> Vec<Gap> {
    let why = match &audit.evidence.gauge {
        Gauge::Unreadable(why) => why.as_str(),
        Gauge::NotGiven if audit.platform.may_have_approver() => "no metrics were given",
        Gauge::Read { .. } if !audit.evidence.csrs.is_complete() => {
            "the gauge can be compared only with the complete list of CSRs"
        }
        Gauge::NotGiven | Gauge::Read { .. } => return Vec::new(),
    };
    vec![Gap::expected(why)]
}

fn stale(Scope { audit, .. }: &Scope) -> Option<Finding> {
    let Gauge::Read { reading, origin } = &audit.evidence.gauge else { return None };
    if !audit.backlog.is_gauge_stale {
        return None;
    }
    let (expected, pending) = (audit.backlog.expected?, audit.count_pending());
    let message = format!(
        "The gauge reads {}, but should read {expected}. Pending CSRs in all: {pending}.",
        reading.current
    );
    let cause = match reading.limit {
        Some(0) => "its limit reads 0, so the machine approver has not counted since it started",
        _ => "the machine approver updates the gauge only when it handles a CSR",
    };
    let lead =
        if pending == 0 { "There is nothing to approve." } else { "Trust the list of CSRs." };
    let next = format!(
        "{lead} The next CSR corrects the gauge. So does a restart of the machine approver."
    );
    let finding = Finding::new(&PENDING_METRIC_STALE, CURRENT, message)
        .evidence([format!("read from {origin}")])
        .evidence([format!("it should count {}", rules::counting(audit.backlog.counting))])
        .evidence([cause])
        .suggest(Next::advice(next))
        .about(Subject::Operator(APPROVER.to_owned()), "The machine approver's gauge is stale");
    Some(finding)
}

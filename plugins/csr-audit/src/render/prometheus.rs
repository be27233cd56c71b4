//! Gauges for node_exporter's textfile collector. An unknown value is left out, and is never 0.

use std::collections::{BTreeMap, BTreeSet};

use triage_plugin::{Exposition, Report};

use crate::catalogue::Verdict;
use crate::checks;
use crate::report::{Inspection, RequestReport};

pub fn metrics(report: &Report<Inspection>) -> String {
    let metric = &report.body.pending_metric;
    let is_complete = report.errors.is_empty() && metric.pending.is_some();
    let mut out = Exposition::new("csr_audit");
    out.single(
        "complete",
        "1 if all CSRs were read, and no read failed.",
        Some(u8::from(is_complete)),
    );
    out.single(
        "as_of_timestamp_seconds",
        "The time that the report describes.",
        Some(report.as_of.as_second()),
    );
    out.single("approver_gauge_reported", "What mapi_current_pending_csr reads.", metric.reported);
    if is_complete && let Some(requests) = &report.body.requests {
        approver(&mut out, report);
        csrs(&mut out, report, requests);
        findings(&mut out, report);
    }
    out.into_text()
}

fn approver(out: &mut Exposition, report: &Report<Inspection>) {
    let metric = &report.body.pending_metric;
    out.single(
        "approver_gauge_expected",
        "What mapi_current_pending_csr should read.",
        metric.expected,
    );
    out.single(
        "approver_limit",
        "The machine approver stops when its count is above this.",
        metric.limit,
    );
    out.single(
        "approver_halted",
        "1 if the machine approver has stopped because too many CSRs are pending.",
        metric.halted.map(u8::from),
    );
}

fn csrs(out: &mut Exposition, report: &Report<Inspection>, requests: &[RequestReport]) {
    out.single("pending", "Pending CSRs.", report.body.pending_metric.pending);
    let pending =
        || requests.iter().filter_map(|request| Some((request, request.pending.as_ref()?)));
    let oldest = pending().filter_map(|(request, _)| request.created_at).min();
    let age = oldest.map_or(0, |at| report.as_of.duration_since(at).as_secs().max(0));
    out.single("oldest_pending_seconds", "The age of the oldest pending CSR.", Some(age));
    for verdict in Verdict::ALL {
        let current =
            pending().filter(|(_, csr)| csr.verdict == verdict && csr.superseded_by.is_none());
        let help = "Pending CSRs that are not superseded, by verdict.";
        out.sample("current", help, &[("verdict", verdict.name())], current.count());
    }

    let mut by_state: BTreeMap<_, usize> = BTreeMap::new();
    for request in requests {
        *by_state.entry((request.signer.as_str(), request.state.name())).or_default() += 1;
    }
    for ((signer, state), count) in by_state {
        out.sample(
            "requests",
            "CSRs, by signer and state.",
            &[("signer", signer), ("state", state)],
            count,
        );
    }
}

fn findings(out: &mut Exposition, report: &Report<Inspection>) {
    for code in checks::codes() {
        let found =
            report.findings.iter().filter(|finding| finding.code == code.name && !finding.ignored);
        let count = found.count();
        if count > 0 || report.was_checked_for(code) {
            out.sample("findings", "Findings, by code.", &[("code", code.name)], count);
        }
    }
    for check in BTreeSet::from_iter(report.skipped.iter().map(|skipped| &skipped.check)) {
        out.sample("skipped", "1 for each check that lacked evidence.", &[("check", check)], 1);
    }
}

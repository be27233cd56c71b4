//! Gauges for node_exporter's textfile collector. An unknown value is left out, and is never 0.

use std::collections::BTreeMap;
use std::fmt::Write;

use triage_plugin::Report;
use triage_text::metric_labels;

use crate::catalogue::{CODES, Verdict};
use crate::report::Inspection;

pub fn metrics(report: &Report<Inspection>) -> String {
    let metric = &report.body.pending_metric;
    let is_complete = report.errors.is_empty() && metric.pending.is_some();
    let mut out = Exposition::default();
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
    let Some(requests) = report.body.requests.as_ref().filter(|_| is_complete) else {
        return out.0;
    };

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
    out.single("pending", "Pending CSRs.", metric.pending);

    let pending =
        || requests.iter().filter_map(|request| Some((request, request.pending.as_ref()?)));
    let oldest = pending().filter_map(|(request, _)| request.created_at).min();
    let age = oldest.map_or(0, |at| report.as_of.duration_since(at).as_secs().max(0));
    out.single("oldest_pending_seconds", "The age of the oldest pending CSR.", Some(age));
    let with_verdict = |verdict: Verdict| {
        let current =
            pending().filter(|(_, it)| it.verdict == verdict && it.superseded_by.is_none());
        (metric_labels(&[("verdict", verdict.name())]), current.count())
    };
    out.family(
        "current",
        "Pending CSRs that are not superseded, by verdict.",
        Verdict::ALL.map(with_verdict),
    );

    let mut by_state: BTreeMap<_, usize> = BTreeMap::new();
    for request in requests {
        *by_state.entry((request.signer.as_str(), request.state.name())).or_default() += 1;
    }
    let by_state = by_state
        .into_iter()
        .map(|((signer, state), n)| (metric_labels(&[("signer", signer), ("state", state)]), n));
    out.family("requests", "CSRs, by signer and state.", by_state);

    let findings = CODES.iter().filter_map(|code| {
        let found =
            report.findings.iter().filter(|finding| finding.code == code.name && !finding.ignored);
        let count = found.count();
        let is_known = count > 0 || report.was_checked_for(code);
        is_known.then(|| (metric_labels(&[("code", code.name)]), count))
    });
    out.family("findings", "Findings, by code.", findings);
    let mut skipped: Vec<_> =
        report.skipped.iter().map(|it| (metric_labels(&[("check", &it.check)]), 1)).collect();
    skipped.sort();
    skipped.dedup();
    out.family("skipped", "1 for each check that lacked evidence.", skipped);
    out.0
}

#[derive(Default)]
struct Exposition(String);

impl Exposition {
    fn single(&mut self, name: &str, help: &str, value: Option<impl std::fmt::Display>) {
        self.family(name, help, value.map(|value| (String::new(), value)));
    }

    fn family<V: std::fmt::Display>(
        &mut self,
        name: &str,
        help: &str,
        series: impl IntoIterator<Item = (String, V)>,
    ) {
        for (at, (labels, value)) in series.into_iter().enumerate() {
            if at == 0 {
                let _ = writeln!(
                    self.0,
                    "# HELP csr_audit_{name} {help}\n# TYPE csr_audit_{name} gauge"
                );
            }
            let _ = writeln!(self.0, "csr_audit_{name}{labels} {value}");
        }
    }
}

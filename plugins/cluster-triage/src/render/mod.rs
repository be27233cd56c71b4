//! The report as a page, as a reply to a case, and as a row of a fleet.

mod document;
mod problems;

use triage_health::alert::CRITICAL_ALERT;
use triage_health::{Code, Finding};
use triage_plugin::{Body, Cell, Metrics, Page, Report, Spec, Tone};
use upgrade_history::Forced;

use crate::catalogue::{ALERTS_CHECK, Part};
use crate::model::Health;
use crate::report::Triage;

impl Body for Triage {
    const KIND: &'static str = "ClusterTriage";
    const JOINS_REPORTS: bool = true;

    fn render(report: &Report<Self>, page: &mut Page) {
        problems::draw(report, page);
        if page.is_wide() {
            document::draw_parts(report, page);
        }
    }

    fn render_as(report: &Report<Self>, format: &str) -> Option<String> {
        match format {
            "markdown" => Some(document::markdown(report)),
            "html" => Some(document::html(report)),
            _ => None,
        }
    }

    fn add_metrics(report: &Report<Self>, _: &Spec, metrics: &mut Metrics) {
        let (parts, reports) = (&report.body.parts, &report.body.parts.reports);
        reports.csr_audit.add_gauges(Part::CsrAudit.spec(), metrics);
        if parts.counts_expiry {
            parts.expiry.add_gauges(Part::CsrAudit.spec(), metrics);
        }
        reports.etcd_sans.add_gauges(Part::EtcdSans.spec(), metrics);
        reports.fallback.add_gauges(Part::Fallback.spec(), metrics);
        Body::add_metrics(&reports.cert_audit, Part::CertAudit.spec(), metrics);
        reports.workload_trace.add_gauges(Part::WorkloadTrace.spec(), metrics);
        reports.upgrade_history.add_gauges(Part::UpgradeHistory.spec(), metrics);
        let is_alert = |finding: &&Finding| finding.code == CRITICAL_ALERT.name && !finding.ignored;
        let firing = report.findings.iter().filter(is_alert).count();
        let is_whole = report.skipped.iter().all(|skipped| skipped.check != ALERTS_CHECK);
        if firing > 0 || (is_whole && report.body.alerts.is_some()) {
            let Code { name, severity, .. } = CRITICAL_ALERT;
            metrics.add_findings(Part::ClusterTriage.name(), name, severity, firing as i64);
        }
    }

    fn fleet_columns(report: &Report<Self>) -> Vec<(&'static str, Cell)> {
        let Triage { state, parts, .. } = &report.body;
        let tone = match state {
            Health::Healthy => Tone::Good,
            Health::Attention | Health::Incomplete => Tone::Warning,
            Health::Broken => Tone::Bad,
        };
        let history = &parts.reports.upgrade_history;
        let forced = if history.not_applicable.is_some() { "-" } else { forced(&history.body) };
        let expiry = parts.expiry.body.first_expiry.map(|at| at.strftime("%F").to_string());
        vec![
            ("STATE", Cell::new(state.name(), tone)),
            ("FORCED", forced.into()),
            ("FIRST EXPIRY", expiry.as_deref().unwrap_or("unknown").into()),
        ]
    }
}

/// Whether any recorded update was forced.
fn forced(history: &upgrade_history::Inspection) -> &'static str {
    let has = |forced| history.updates.iter().any(|update| update.forced == forced);
    if has(Forced::Yes) {
        "yes"
    } else if has(Forced::Unknown) || history.updates.is_empty() {
        "unknown"
    } else {
        "no"
    }
}

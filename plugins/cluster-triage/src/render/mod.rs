//! The report as a page, as a reply to a case, and as a row of a fleet.

mod case_page;
mod changes;
mod gaps;
mod overview;
mod parts;
mod problems;
pub mod roles;
mod ticket;
pub mod watch;

use triage_health::alert::CRITICAL_ALERT;
use triage_health::{Code, Finding};
use triage_plugin::{Body, Cause, Cell, Metrics, Page, Report, Spec};
use upgrade_history::Forced;

use crate::catalogue::{ALERTS_CHECK, Part};
use crate::report::{Problem, Triage};

impl Body for Triage {
    const KIND: &'static str = "ClusterTriage";
    const JOINS_REPORTS: bool = true;

    fn render_under_summary(report: &Report<Self>, page: &mut Page) {
        overview::draw(report, page);
    }

    fn render(report: &Report<Self>, page: &mut Page) {
        problems::draw_all(report, page);
        changes::draw(report, page);
        gaps::draw_what_does_not_count(report, page);
        gaps::draw_checks(report, page);
        if page.is_wide() {
            parts::draw(report, page);
        }
    }

    fn render_as(report: &Report<Self>, format: &str) -> Option<String> {
        match format {
            "markdown" => Some(ticket::markdown(report)),
            "html" => Some(case_page::html(report)),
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

    fn causes(report: &Report<Self>) -> Vec<Cause> {
        let cause = |problem: &Problem| Cause {
            next: problem.fixes().into_iter().next(),
            ..Cause::of(&problem.findings[0].finding, problem.severity, &problem.summary)
        };
        report.body.problems.iter().map(cause).collect()
    }

    fn fleet_columns(report: &Report<Self>) -> Vec<(&'static str, Cell)> {
        let Triage { state, parts, .. } = &report.body;
        let history = &parts.reports.upgrade_history;
        let forced = if history.not_applicable.is_some() { "-" } else { forced(&history.body) };
        let expiry = parts.expiry.body.first_expiry.map(|at| at.strftime("%F").to_string());
        vec![
            ("STATE", Cell::new(state.name(), overview::tone(*state))),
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

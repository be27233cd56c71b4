//! The report as a page, as names, and as Prometheus metrics.

mod cells;
mod detail;
mod expiry;
mod prometheus;
mod tables;

use triage_plugin::{Body, Page, Report};
use triage_text::shell_word;

use crate::report::{Inspection, RequestReport};

impl Body for Inspection {
    const KIND: &'static str = "CsrAudit";

    fn looks_for(code: &triage_health::Code) -> bool {
        !crate::checks::expiry::reports(code)
    }

    fn render(report: &Report<Self>, page: &mut Page) {
        inspection(report, page);
    }

    fn render_as(report: &Report<Self>, format: &str) -> Option<String> {
        match format {
            "name" => Some(names(&report.body)),
            "prometheus" => Some(prometheus::metrics(report)),
            _ => None,
        }
    }
}

fn inspection(report: &Report<Inspection>, page: &mut Page) {
    let requests = report.body.requests.as_deref().unwrap_or_default();
    if requests.iter().any(|request| request.detail.is_some()) {
        return requests.iter().for_each(|request| detail::draw(request, report.as_of, page));
    }
    tables::pending(report, requests, page);
    page.gap();
    for (at, (verdict, command)) in report.body.approvals.iter().enumerate() {
        let too = if at > 0 { " too" } else { "" };
        page.next(&format!("To approve the {} CSRs{too}: ", verdict.name()), command);
    }
    if !report.body.approvals.is_empty() && report.commands.is_from_files() {
        page.line(["Approve while you are logged in to the cluster that the files are from."]);
    }
    tables::not_pending(report, requests, page);

    let metric = &report.body.pending_metric;
    if let Some(reported) = metric.reported {
        let number =
            |count: Option<usize>| count.map_or("unknown".to_owned(), |count| count.to_string());
        let (expected, pending) = (number(metric.expected), number(metric.pending));
        page.gap();
        page.paragraph(
            "Gauge: ",
            format!("reads {reported}, should read {expected}. Pending CSRs: {pending}"),
        );
    }
}

/// As `kubectl get -o name`. The requester chooses a CSR's name, so an odd name is quoted. `xargs`
/// must not read it as several words.
fn names(audit: &Inspection) -> String {
    let line = |request: &RequestReport| {
        let name = triage_text::redact::text(&request.name);
        let object = format!("certificatesigningrequest.certificates.k8s.io/{name}");
        format!("{}\n", shell_word(&object))
    };
    audit.requests.iter().flatten().map(line).collect()
}

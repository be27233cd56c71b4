//! The reply to a support case: the problems, then each plugin's own report.

use triage_plugin::{Body, Cell, Markup, Page, Report, Tone, markup};

use super::problems;
use crate::catalogue::Part;
use crate::report::Triage;

pub fn markdown(report: &Report<Triage>) -> String {
    document(report, Markup::Markdown).as_str().to_owned()
}

/// The timeline is a page of its own, so it stands in a frame.
pub fn html(report: &Report<Triage>) -> String {
    let mut body = document(report, Markup::Html).as_str().to_owned();
    let timeline = report.body.parts.timeline.as_ref().filter(|it| it.errors.is_empty());
    if let Some(page) = timeline.and_then(|it| Body::render_as(it, "html")) {
        body += &format!(
            "<h2>Timeline</h2>\n<iframe title=\"Timeline\" sandbox=\"allow-scripts\" srcdoc=\"{}\"></iframe>\n",
            markup::html(&page)
        );
    }
    markup::html_document(&report.summary, &body)
}

fn document(report: &Report<Triage>, markup: Markup) -> Page {
    let mut page = Page::in_markup(markup);
    page.title(1, [Cell::new(&report.summary, Tone::Strong)]);
    let cluster = &report.cluster;
    let facts = [("Cluster", &cluster.name), ("ID", &cluster.id), ("Version", &cluster.version)];
    for (label, fact) in facts {
        fact.iter().for_each(|fact| page.paragraph("- ", format!("{label}: {fact}")));
    }
    report.draw_source(&mut page);
    problems::draw(report, &mut page);
    draw_parts(report, &mut page);
    page
}

pub fn draw_parts(report: &Report<Triage>, page: &mut Page) {
    let (parts, reports) = (&report.body.parts, &report.body.parts.reports);
    draw_part(Part::CsrAudit.name(), &reports.csr_audit, page);
    if parts.counts_expiry {
        draw_part("csr-audit expiry", &parts.expiry, page);
    }
    draw_part(Part::EtcdSans.name(), &reports.etcd_sans, page);
    draw_part(Part::Fallback.name(), &reports.fallback, page);
    draw_part(Part::CertAudit.name(), &reports.cert_audit, page);
    draw_part(Part::WorkloadTrace.name(), &reports.workload_trace, page);
    draw_part(Part::UpgradeHistory.name(), &reports.upgrade_history, page);
}

fn draw_part<B: Body>(name: &str, report: &Report<B>, page: &mut Page) {
    if report.not_applicable.is_none() {
        let title = if page.is_markup() { name.to_owned() } else { format!("== {name} ==") };
        page.title(2, [Cell::new(title, Tone::Strong)]);
        report.draw_answer(page);
    }
}

//! Each plugin's own report.

use triage_plugin::{Body, Cell, Look, Markup, Page, Report, Tone};

use crate::catalogue::Part;
use crate::report::Triage;

pub fn draw(report: &Report<Triage>, page: &mut Page) {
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
    if report.not_applicable.is_some() {
        return;
    }
    let title = match page.markup() {
        Some(Markup::Html) => {
            let look = Look::Folded(Cell::new(name, Tone::Strong));
            return page.section(name.replace(' ', "-"), look, |page| report.draw_answer(page));
        }
        Some(Markup::Markdown) => name.to_owned(),
        None => format!("== {name} =="),
    };
    page.title(2, [Cell::new(title, Tone::Strong)]);
    report.draw_answer(page);
}

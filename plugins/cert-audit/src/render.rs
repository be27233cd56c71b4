//! The findings, then the next certificates that need a person.

use jiff::Timestamp;
use triage_plugin::{Body, Cell, Metrics, Page, Report, Spec, Table, Tone};
use triage_text as text;

use crate::model::dates::Renewal;
use crate::report::{Audit, Certificate};

const ROWS_SHOWN: usize = 5;

impl Body for Audit {
    const KIND: &'static str = "CertAudit";
    const DRAWS_FINDINGS: bool = true;

    fn render(report: &Report<Self>, page: &mut Page) {
        report.draw_findings(page);
        let all = &report.body.certificates;
        if page.is_wide() {
            return page.table(whole_table(all, report.as_of));
        }
        let is_next = |own: &&Certificate| own.needs_a_person && own.not_after >= report.as_of;
        let next = Vec::from_iter(all.iter().filter(is_next).take(ROWS_SHOWN));
        if !next.is_empty() {
            page.heading("The next that may need a person:");
            page.table(short_table(&next, report.as_of));
        }
        if all.len() > next.len() {
            page.gap();
            page.paragraph("", page.folded(&counts(all)) + ".");
        }
    }

    fn add_metrics(report: &Report<Self>, spec: &Spec, metrics: &mut Metrics) {
        report.add_gauges(spec, metrics);
        for own in &report.body.certificates {
            let labels = vec![
                ("location", own.location.clone()),
                ("subject", own.subject.clone()),
                ("renewal", own.renewal.name().to_owned()),
                ("judged", own.judged.to_string()),
            ];
            metrics.add_expiry(labels, own.not_after);
        }
    }

    fn fleet_columns(report: &Report<Self>) -> Vec<(&'static str, Cell)> {
        let day = report.body.first_manual_expiry.map(|at| at.strftime("%F").to_string());
        vec![("FIRST MANUAL EXPIRY", day.as_deref().unwrap_or("none known").into())]
    }

    fn deadline(report: &Report<Self>) -> Option<Timestamp> {
        report.body.first_manual_expiry
    }
}

/// `133 certificates (120 automatic, 8 manual, 5 unknown)`.
fn counts(all: &[Certificate]) -> String {
    let mut parts = Vec::new();
    for renewal in [Renewal::Automatic, Renewal::Overdue, Renewal::Manual, Renewal::Unknown] {
        match all.iter().filter(|own| own.renewal == renewal).count() {
            0 => {}
            count => parts.push(format!("{count} {}", renewal.name())),
        }
    }
    format!("{} ({})", text::count(all.len(), "certificate"), parts.join(", "))
}

fn left(own: &Certificate, now: Timestamp) -> Cell {
    if own.not_after < now {
        return Cell::new("expired", if own.judged { Tone::Bad } else { Tone::Faint });
    }
    let left = own.not_after.duration_since(now);
    match left.as_hours() / 24 {
        ..3 => text::duration(left).into(),
        days => format!("{days}d").into(),
    }
}

fn short_table(next: &[&Certificate], now: Timestamp) -> Table {
    let mut table = Table::new(["EXPIRES", "LEFT", "LOCATION", "USED BY"]);
    for own in next {
        let day = own.not_after.strftime("%F").to_string();
        table.row([day.into(), left(own, now), (&own.location).into(), (&own.used_by).into()]);
    }
    table
}

fn whole_table(all: &[Certificate], now: Timestamp) -> Table {
    let mut table =
        Table::new(["EXPIRES", "LEFT", "RENEWAL", "RENEWED BY", "LOCATION", "USED BY", "SUBJECT"]);
    for own in all {
        let tone = if own.renewal == Renewal::Overdue { Tone::Warning } else { Tone::Plain };
        let used_by =
            if own.judged { own.used_by.clone() } else { format!("{} (not judged)", own.used_by) };
        table.row([
            text::time(own.not_after).into(),
            left(own, now),
            Cell::new(own.renewal.name(), tone),
            (&own.renewed_by).into(),
            (&own.location).into(),
            used_by.into(),
            (&own.subject).into(),
        ]);
    }
    table
}

//! A report as Markdown, for a ticket. Cluster text is escaped, so that it stays text.

use triage::{Body, NextKind, Report, text};

pub struct Markdown(String);

fn escape(raw: &str) -> String {
    let printable = text::printable(raw);
    let mut out = String::with_capacity(printable.len());
    // At the start of a block these would begin a list or a rule.
    if printable.trim_start().starts_with(['-', '+', '=']) {
        out.push('\\');
    }
    for c in printable.trim_start().chars() {
        if "\\`*_[]<>#|!&~$@".contains(c) {
            out.push('\\');
        }
        out.push(c);
    }
    out
}

impl Markdown {
    /// The summary, what `body` writes, the findings, and what was skipped.
    pub fn of<B: Body>(report: &Report<B>, title: &str, body: impl FnOnce(&mut Self)) -> String {
        let mut page = Self(format!("## {title}\n\n**{}**\n", escape(&report.summary)));
        body(&mut page);
        for finding in &report.findings {
            let (severity, object) = (finding.severity.name(), escape(&finding.object));
            page.0 += &format!("\n### {severity} `{}`: {object}\n", finding.code);
            page.paragraph(&finding.message);
            page.list(&finding.evidence);
            match finding.suggestion() {
                Some(next) if next.kind == NextKind::Advice => page.paragraph(&next.text),
                Some(next) => {
                    page.paragraph("Next:");
                    page.verbatim([next.text]);
                }
                None => {}
            }
        }
        if !report.skipped.is_empty() {
            page.0 += "\n### Skipped\n";
            page.list(report.skipped.iter().map(|it| format!("{}: {}", it.check, it.reason)));
        }
        page.paragraph(&format!("Source: {}, as of {}", report.source, text::time(report.as_of)));
        page.0
    }

    pub fn paragraph(&mut self, text: &str) {
        self.0 += &format!("\n{}\n", escape(text));
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = impl AsRef<str>>) {
        self.block(items.into_iter().map(|item| format!("- {}\n", escape(item.as_ref()))));
    }

    /// Indented, since no text can end such a block as it could end a fence.
    pub fn verbatim(&mut self, lines: impl IntoIterator<Item = impl AsRef<str>>) {
        let indented = |line: &str| format!("    {}\n", text::printable(line.trim_end()));
        self.block(lines.into_iter().map(|line| indented(line.as_ref())));
    }

    pub fn table(&mut self, grid: &Grid) {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        if !grid.rows.is_empty() {
            let headers = line(grid.headers.iter().map(|header| escape(header)).collect());
            let rule = line(vec!["---".to_owned(); grid.headers.len()]);
            let rows =
                grid.rows.iter().map(|row| line(row.iter().map(|it| escape(&it.0)).collect()));
            self.block([headers, rule].into_iter().chain(rows));
        }
    }

    fn block(&mut self, lines: impl Iterator<Item = String>) {
        let block: String = lines.collect();
        if !block.is_empty() {
            self.0.push('\n');
            self.0 += &block;
        }
    }
}

/// A table's words, for the terminal and for Markdown alike.
pub struct Grid {
    pub headers: &'static [&'static str],
    pub rows: Vec<Vec<(String, triage::Tone)>>,
}

impl Grid {
    pub fn draw(&self, page: &mut triage::Page) {
        let mut table = triage::Table::new(self.headers);
        for row in &self.rows {
            table.row(row.iter().map(|(text, tone)| triage::Cell::new(text, *tone)));
        }
        page.table(table);
    }
}

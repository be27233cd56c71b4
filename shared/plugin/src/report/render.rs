//! A report as a page, as JSON and as YAML.

use triage_client::Denial;
use triage_health::{Commands, Finding, Next, NextKind, Severity, Step};
use triage_text as text;

use super::markup::Markup;
use super::{Body, Cell, Page, Report, Tone};
use crate::check::Skipped;
use crate::missing_rights::MissingRights;

/// A table shows this many findings of one code; the others are counted.
const FINDINGS_PER_CODE: usize = 5;
/// The characters that a table shows of a message, or of a line of evidence.
const TEXT_SHOWN: usize = 420;

impl<B: Body> Report<B> {
    pub fn page(&self, is_wide: bool) -> Page {
        self.draw(Page::new(is_wide))
    }

    /// The whole report on this page.
    pub fn draw(&self, mut page: Page) -> Page {
        self.draw_answer(&mut page);
        self.draw_source(&mut page);
        page
    }

    /// The whole report as a file to send.
    pub(crate) fn markdown(&self) -> String {
        self.draw(Page::in_markup(Markup::Markdown, &self.commands)).into_document(&self.summary)
    }

    /// All but the source.
    pub fn draw_answer(&self, page: &mut Page) {
        let worst = self.findings.iter().map(|finding| finding.severity).max();
        let is_bad = worst == Some(Severity::Error) || !self.errors.is_empty();
        page.paragraph("", Cell::new(&self.summary, if is_bad { Tone::Bad } else { Tone::Strong }));
        B::render_under_summary(self, page);
        page.gap();
        B::render(self, page);
        if !B::DRAWS_FINDINGS {
            self.draw_findings(page);
        }
        if !B::JOINS_REPORTS {
            self.render_skipped(page);
        }
    }

    pub fn draw_source(&self, page: &mut Page) {
        page.gap();
        let origin = Cell::new(self.origin(), Tone::Faint);
        page.paragraph(Cell::new("Source: ", Tone::Faint), origin);
    }

    /// What was read, and when.
    pub fn origin(&self) -> String {
        format!("{}, as of {} ({})", self.source, text::time(self.as_of), self.clock.describe())
    }

    pub fn draw_findings(&self, page: &mut Page) {
        let mut groups: Vec<Vec<&Finding>> = Vec::new();
        for finding in &self.findings {
            let key = (finding.code, finding.severity);
            match groups.iter_mut().find(|group| (group[0].code, group[0].severity) == key) {
                Some(group) => group.push(finding),
                None => groups.push(vec![finding]),
            }
        }
        for group in groups {
            let folds = !page.is_wide() && group.len() > FINDINGS_PER_CODE + 1;
            let (shown, folded) =
                group.split_at(if folds { FINDINGS_PER_CODE } else { group.len() });
            shown.iter().for_each(|finding| render_finding(finding, &self.commands, page));
            if let Some(first) = folded.first() {
                let objects: Vec<&str> = folded.iter().map(|finding| &*finding.object).collect();
                let more = page.folded(&format!("{} more", folded.len()));
                page.gap();
                page.paragraph(label(first), format!("{more}: {}", text::some_of(&objects, 8)));
            }
        }
    }

    /// Each reason with its checks. Many missing rights are one reason.
    pub fn skipped_by_reason(&self) -> Vec<(&str, Vec<&str>)> {
        let lacks_many = MissingRights::among(&self.errors).is_some_and(|rights| rights.are_many());
        let mut by_reason: Vec<(&str, Vec<&str>)> = Vec::new();
        for Skipped { check, reason, .. } in &self.skipped {
            let is_of_rights = lacks_many && reason.contains(Denial::LEAD);
            let reason = if is_of_rights { MissingRights::IN_SHORT } else { reason };
            match by_reason.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, checks)) if checks.contains(&check.as_str()) => {}
                Some((_, checks)) => checks.push(check),
                None => by_reason.push((reason, vec![check])),
            }
        }
        by_reason
    }

    fn render_skipped(&self, page: &mut Page) {
        page.gap();
        for (reason, checks) in self.skipped_by_reason() {
            page.paragraph(
                Cell::new("skipped ", Tone::Warning),
                format!("{}: {reason}", checks.join(", ")),
            );
        }
    }

    pub fn json(&self) -> serde_json::Result<String> {
        Ok(text::safe_json(serde_json::to_string_pretty(self)? + "\n"))
    }

    pub(crate) fn yaml(&self) -> anyhow::Result<String> {
        let json = self.json()?;
        let yaml = serde_saphyr::to_string(&serde_json::from_str::<serde_json::Value>(&json)?)?;
        // The YAML writer leaves invisible characters raw. JSON, which is YAML too, escapes them.
        Ok(if text::printable_json(&yaml) == yaml { yaml } else { json })
    }
}

fn label(finding: &Finding) -> Cell {
    let ignored = if finding.ignored { " (ignored)" } else { "" };
    Cell::new(
        format!("{} {}{ignored}: ", finding.severity.name(), finding.code),
        finding.severity.into(),
    )
}

fn render_finding(finding: &Finding, commands: &Commands, page: &mut Page) {
    page.finding_title(finding);
    page.paragraph("  ", page.clip(&finding.message, TEXT_SHOWN));
    page.evidence_and_next(finding, commands);
}

impl Page {
    /// `error CODE: OBJECT`.
    pub fn finding_title(&mut self, finding: &Finding) {
        self.title(4, [label(finding), Cell::new(&finding.object, Tone::Strong)]);
    }

    /// What follows a finding's message.
    pub fn evidence_and_next(&mut self, finding: &Finding, commands: &Commands) {
        for line in &finding.evidence {
            self.paragraph("  - ", self.clip(line, TEXT_SHOWN));
        }
        if let Some(next) = finding.suggestion() {
            self.suggestion("  ", &next, commands);
        }
        self.later_steps("  ", finding);
    }

    /// The steps after `next`. None is folded away, as the fix needs them all.
    pub fn later_steps(&mut self, indent: &str, finding: &Finding) {
        for Step { text, is_command } in &finding.then {
            let step = if *is_command { Next::template(text) } else { Next::advice(text) };
            self.next(&format!("{indent}then: "), &step);
        }
    }

    /// The step, and for a write that is suggested from files, where to run it.
    pub fn suggestion(&mut self, indent: &str, next: &Next, commands: &Commands) {
        self.next(&format!("{indent}next: "), next);
        if next.kind == NextKind::Write && commands.is_from_files() {
            let where_to =
                "Run this while you are logged in to the cluster that the files are from.";
            self.paragraph(format!("{indent}      "), where_to);
        }
    }
}

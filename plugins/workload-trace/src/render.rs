//! Each finding, with its chains as trees.

use triage_health::{Finding, Next};
use triage_plugin::{Body, Cell, Page, Report, Tone};

use crate::report::{Chain, Trace};

const FINDINGS_SHOWN: usize = 10;
const CHAINS_SHOWN: usize = 3;
/// The states stand in one column, unless a name is longer than this.
const NAME_COLUMNS: usize = 60;

impl Body for Trace {
    const KIND: &'static str = "WorkloadTrace";
    const DRAWS_FINDINGS: bool = true;

    fn render(report: &Report<Self>, page: &mut Page) {
        let (shown, folded) = page.fold(&report.findings, FINDINGS_SHOWN);
        for finding in shown {
            page.finding_title(finding);
            if !report.summary.contains(&finding.message) {
                page.paragraph("  ", &finding.message);
            }
            draw_chains(&report.body, finding, "  ", page);
            page.evidence_and_next(finding, &report.commands);
        }
        page.gap();
        page.more("", folded.len());
        draw_not_traced(report, page);
    }
}

/// Users' own workloads change no state, but the reader may have come for one of them.
pub fn draw_not_traced(report: &Report<Trace>, page: &mut Page) {
    if report.body.not_traced > 0 {
        let workloads = triage_text::count(report.body.not_traced, "workload");
        let lack = if report.body.not_traced == 1 { "lacks" } else { "lack" };
        page.paragraph(
            "Not traced: ",
            format!("{workloads} outside the platform {lack} ready pods."),
        );
        page.next("  next: ", &Next::command(report.commands.again(["-A"])));
    }
}

/// The chains that lead to a finding of this report. One of a single link shows nothing new.
pub fn draw_chains(trace: &Trace, finding: &Finding, indent: &str, page: &mut Page) {
    let is_own = |chain: &&Chain| chain.cause == finding.object && chain.links.len() > 1;
    let chains = Vec::from_iter(trace.chains.iter().filter(is_own));
    let (shown, folded) = page.fold(&chains, CHAINS_SHOWN);
    let rows = Vec::from_iter(shown.iter().flat_map(|chain| rows(chain)));
    let widths = rows.iter().map(|(name, _)| name.chars().count());
    let width = widths.filter(|width| *width <= NAME_COLUMNS).max().unwrap_or(0);
    for (name, state) in rows {
        page.line([Cell::from(format!("{indent}{name:width$}  ")), Cell::new(state, Tone::Strong)]);
    }
    page.more(indent, folded.len());
}

/// Each link's branch and name, and its state.
fn rows(chain: &Chain) -> Vec<(String, String)> {
    let mut rows = Vec::new();
    for (depth, link) in chain.links.iter().enumerate() {
        let branch =
            if depth == 0 { String::new() } else { format!("{}└─ ", "   ".repeat(depth - 1)) };
        // The cause itself may lie further down.
        let guess = if link.inferred { " (likely related)" } else { "" };
        rows.push((format!("{branch}{}", link.short_name), format!("{}{guess}", link.state)));
    }
    rows
}

//! The tables of CSRs: one row per node and kind of CSR, not per CSR.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use triage_plugin::{Cell, Page, Report, Table, Tone};
use triage_text as text;

use super::cells::{age, alternative_names, verdict_cell};
use crate::catalogue::{CsrState, Verdict};
use crate::checks::rules;
use crate::model::approver::Rule;
use crate::report::{Inspection, Pending, RequestReport};

/// Past this many rows, the rest are counted.
const ROWS_SHOWN: usize = 60;

struct Row<'a> {
    request: &'a RequestReport,
    pending: &'a Pending,
    /// How many more CSRs the row stands for.
    folded: usize,
}

fn purpose(request: &RequestReport) -> &'static str {
    request.cert.map_or("other", |cert| cert.name())
}

fn node(request: &RequestReport) -> &str {
    request.node.as_deref().unwrap_or("-")
}

/// Folds each CSR into the one that superseded it, and alike ones into the newest.
fn fold<'a>(all: Vec<Row<'a>>) -> Vec<Row<'a>> {
    let by_name: HashMap<&str, &Row> = all.iter().map(|row| (&*row.request.name, row)).collect();
    let mut rows: BTreeMap<_, Row> = BTreeMap::new();
    for row in &all {
        let newer = row.pending.superseded_by.as_deref().and_then(|name| by_name.get(name));
        let &Row { request, pending, .. } = newer.copied().unwrap_or(row);
        let key = (
            &request.node,
            &request.signer,
            &request.requester,
            pending.verdict,
            pending.basis,
            pending.contested,
        );
        let Some(row) = rows.get_mut(&key) else {
            rows.insert(key, Row { request, pending, folded: 0 });
            continue;
        };
        row.folded += 1;
        if request.created_at > row.request.created_at {
            (row.request, row.pending) = (request, pending);
        }
    }
    rows.into_values().collect()
}

pub fn pending(report: &Report<Inspection>, requests: &[RequestReport], page: &mut Page) {
    let all = requests
        .iter()
        .filter_map(|request| Some(Row { request, pending: request.pending.as_ref()?, folded: 0 }));
    let mut rows = if page.is_wide() { all.collect() } else { fold(all.collect()) };
    rows.sort_by_key(|Row { request, pending, .. }| {
        let urgency =
            (pending.verdict == Verdict::Other, Reverse(pending.verdict), !pending.contested);
        (urgency, node(request), request.cert, Reverse(request.created_at))
    });
    let (rows, hidden) = page.fold(&rows, ROWS_SHOWN);
    let notes = draw_rows(report, rows, page);
    count_hidden(hidden, page);
    page.gap();
    for (at, rule) in notes.iter().enumerate() {
        let note = format!("The machine approver {}.", rules::rule(*rule));
        page.paragraph(format!("[{}] ", at + 1), note);
    }
}

/// Gives the machine approver's rules that the rows refer to by number.
fn draw_rows(report: &Report<Inspection>, rows: &[Row], page: &mut Page) -> Vec<Rule> {
    let (has_approver, folds) = (report.body.has_approver, rows.iter().any(|row| row.folded > 0));
    let mut headers = vec!["NODE", "CSR", "TYPE", "AGE", "VERDICT", "REASON"];
    if has_approver {
        headers.push("APPROVER");
    }
    if folds {
        headers.push("MORE");
    }
    if page.is_wide() {
        headers.extend(["SUPERSEDED BY", "REQUESTER", "NAMES"]);
    }
    let mut table = Table::new(headers);
    let mut notes: Vec<Rule> = Vec::new();
    for Row { request, pending, folded } in rows {
        let mut cells = vec![node(request).into(), (&request.name).into(), purpose(request).into()];
        cells.extend([age(request, report.as_of).into(), verdict_cell(pending.verdict)]);
        cells.push(reason(pending, page));
        if has_approver {
            let rule = pending.machine_approver_rule;
            if !notes.contains(&rule) {
                notes.push(rule);
            }
            let number = notes.iter().position(|noted| *noted == rule).unwrap_or_default() + 1;
            cells.push(format!("{} [{number}]", pending.machine_approver.name()).into());
        }
        if folds {
            cells.push(if *folded > 0 { format!("+{folded}").into() } else { Cell::default() });
        }
        if page.is_wide() {
            let newer = pending.superseded_by.as_deref().unwrap_or("-");
            let names = alternative_names(request).join(",");
            cells.extend([newer.into(), (&request.requester).into(), names.into()]);
        }
        table.row(cells);
    }
    page.table(table);
    notes
}

fn reason(pending: &Pending, page: &Page) -> Cell {
    if pending.contested && pending.verdict.is_approvable() {
        Cell::new("contested", Tone::Bad)
    } else if pending.superseded_by.is_some() && !page.is_wide() {
        Cell::new("superseded", Tone::Faint)
    } else {
        pending.basis.into()
    }
}

fn count_hidden(hidden: &[Row], page: &mut Page) {
    let mut counts = Vec::new();
    for verdict in Verdict::ALL {
        let count = hidden.iter().filter(|row| row.pending.verdict == verdict).count();
        if count > 0 {
            counts.push(format!("{count} {}", verdict.name()));
        }
    }
    if !hidden.is_empty() {
        let more = page.folded(&format!("and {} more rows", hidden.len()));
        page.paragraph("", format!("{more}: {}", counts.join(", ")));
    }
}

/// Issued CSRs are healthy, so they are only counted unless they were asked for.
pub fn not_pending(report: &Report<Inspection>, requests: &[RequestReport], page: &mut Page) {
    let is_asked = page.is_wide() || report.body.is_filtered || requests.len() == 1;
    let is_shown = |request: &&RequestReport| {
        request.state != CsrState::Pending && (is_asked || request.state != CsrState::Issued)
    };
    let mut rows: Vec<&RequestReport> = requests.iter().filter(is_shown).collect();
    rows.sort_by_key(|request| (request.state, node(request), Reverse(request.created_at)));
    let (shown, folded) = page.fold(&rows, ROWS_SHOWN / 3);

    let mut table = Table::new(["NODE", "CSR", "TYPE", "AGE", "STATE", "NAMES"]);
    for request in shown {
        let mut names = alternative_names(request);
        // The node's own name is long, and in the row already.
        let own = names
            .iter_mut()
            .filter(|name| !page.is_wide() && Some(&**name) == request.node.as_ref());
        own.for_each(|name| *name = "node name".to_owned());
        let (age, names) = (age(request, report.as_of), names.join(", "));
        table.row([
            node(request),
            &request.name,
            purpose(request),
            &age,
            request.state.name(),
            &names,
        ]);
    }
    page.table(table);
    if !folded.is_empty() {
        page.line([page.folded(&format!("and {}", text::count(folded.len(), "more CSR")))]);
    }
}

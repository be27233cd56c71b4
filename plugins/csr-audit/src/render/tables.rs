//! The tables of CSRs: one row per node and kind of CSR, not per CSR.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use triage_plugin::{Cell, Page, Report, Table, Tone};
use triage_text as text;

use super::{age, alternative_names, verdict_cell};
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
        (rows.entry(key))
            .and_modify(|row| {
                row.folded += 1;
                if request.created_at > row.request.created_at {
                    (row.request, row.pending) = (request, pending);
                }
            })
            .or_insert(Row { request, pending, folded: 0 });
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

    let has_approver = report.body.has_approver;
    let folds = rows.iter().any(|row| row.folded > 0);
    let mut headers = vec!["NODE", "CSR", "TYPE", "AGE", "VERDICT", "REASON"];
    headers.extend(has_approver.then_some("APPROVER"));
    headers.extend(folds.then_some("MORE"));
    headers.extend(if page.is_wide() { &["SUPERSEDED BY", "REQUESTER", "NAMES"][..] } else { &[] });
    let mut table = Table::new(headers);
    let mut notes: Vec<Rule> = Vec::new();
    for Row { request, pending, folded } in rows {
        let basis = match pending.superseded_by {
            _ if pending.contested && pending.verdict.is_approvable() => {
                Cell::new("contested", Tone::Bad)
            }
            Some(_) if !page.is_wide() => Cell::new("superseded", Tone::Faint),
            _ => pending.basis.into(),
        };
        let mut cells = vec![node(request).into(), (&request.name).into(), purpose(request).into()];
        cells.extend([age(request, report.as_of).into(), verdict_cell(pending.verdict), basis]);
        if has_approver {
            let rule = pending.machine_approver_rule;
            notes.extend((!notes.contains(&rule)).then_some(rule));
            let number = notes.iter().position(|noted| *noted == rule).unwrap_or_default() + 1;
            cells.push(format!("{} [{number}]", pending.machine_approver.name()).into());
        }
        cells.extend(
            folds.then(|| if *folded > 0 { format!("+{folded}").into() } else { Cell::default() }),
        );
        if page.is_wide() {
            let newer = pending.superseded_by.as_deref().unwrap_or("-");
            cells.extend([
                newer.into(),
                (&request.requester).into(),
                alternative_names(request).join(",").into(),
            ]);
        }
        table.row(cells);
    }
    page.table(table);
    if !hidden.is_empty() {
        let count = |verdict| hidden.iter().filter(|row| row.pending.verdict == verdict).count();
        let counts = Verdict::ALL.into_iter().filter(|verdict| count(*verdict) > 0);
        let counts: Vec<String> =
            counts.map(|verdict| format!("{} {}", count(verdict), verdict.name())).collect();
        let more = Page::folded(&format!("and {} more rows", hidden.len()));
        page.paragraph("", format!("{more}: {}", counts.join(", ")));
    }
    page.gap();
    for (at, rule) in notes.iter().enumerate() {
        page.paragraph(
            format!("[{}] ", at + 1),
            format!("The machine approver {}.", rules::rule(*rule)),
        );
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
        page.line([Page::folded(&format!("and {}", text::count(folded.len(), "more CSR")))]);
    }
}

//! `revisions` as a page.

use triage_plugin::{Body, Cell, Page, Report, Table, Tone};
use triage_text as text;

use crate::report::revisions::{RevisionList, RevisionReport};

impl Body for RevisionList {
    const KIND: &'static str = "RevisionList";

    fn looks_for(_: &triage_health::Code) -> bool {
        false
    }

    fn render(report: &Report<Self>, page: &mut Page) {
        for operand in report.body.operands.iter().filter(|operand| !operand.revisions.is_empty()) {
            let mut table = Table::new([operand.name.name(), "CREATED", "NODES", "REASON"]);
            let mut newer: Option<u32> = None;
            for revision in &operand.revisions {
                let number = revision.revision;
                if let Some(newer) = newer.replace(number).filter(|newer| newer - number > 1) {
                    table.row(between(number, newer, revision.pruned.is_some()));
                }
                table.row(row(revision, page.is_wide()));
            }
            page.table(table);
        }
    }
}

fn between(older: u32, newer: u32, is_known: bool) -> [Cell; 4] {
    let range = match newer - older {
        2 => (older + 1).to_string(),
        _ => format!("{}-{}", older + 1, newer - 1),
    };
    let reason = if is_known { "pruned" } else { "unknown" };
    [&*range, "", "", reason].map(|text| Cell::new(text, Tone::Faint))
}

fn row(revision: &RevisionReport, is_wide: bool) -> [String; 4] {
    let roles = [
        ("runs on", &revision.running_on),
        ("target of", &revision.target_of),
        ("failed on", &revision.failed_on),
    ];
    let mut nodes = Vec::new();
    for (role, names) in roles {
        if names.len() > 1 && !is_wide {
            nodes.push(format!("{role} {} nodes", names.len()));
        } else if !names.is_empty() {
            nodes.push(format!("{role} {}", names.join(", ")));
        }
    }
    let reason = match (&revision.reason, revision.pruned) {
        (Some(reason), _) => reason.replace(',', ", "),
        (None, Some(true)) => "pruned".to_owned(),
        (None, _) => "unknown".to_owned(),
    };
    [
        revision.revision.to_string(),
        revision.created.map(text::time).unwrap_or_default(),
        nodes.join("; "),
        if revision.incomplete { format!("incomplete; {reason}") } else { reason },
    ]
}

//! A fleet as a table, and as a linked page.

use triage_health::Commands;
use triage_text as text;

use super::row::Row;
use super::shared::Shared;
use crate::{Cell, Look, Page, Table, Tone};

/// The characters that a table shows of a cluster's first line.
const SUMMARY_SHOWN: usize = 230;
/// A nightly build has a very long version.
const VERSION_SHOWN: usize = 17;
const SHARED_SHOWN: usize = 5;
const NAMES_SHOWN: usize = 5;
/// One cluster can have a finding for each of thousands of CSRs.
const CAUSES_SHOWN: usize = 20;

fn place_of(row: usize) -> String {
    format!("cluster-{}", row + 1)
}

pub fn table(rows: &[Row], page: &mut Page) {
    let extra = rows.iter().map(|row| &row.columns).max_by_key(|it| it.len());
    let extra: Vec<&str> = extra.into_iter().flatten().map(|(header, _)| *header).collect();
    let mut table =
        Table::new(["NAME", "VERSION", "EXIT"].iter().chain(&extra).chain(&["SUMMARY"]))
            .with_notes();
    for (at, row) in rows.iter().enumerate() {
        let name = match row.also_named.len() {
            0 => row.name.clone(),
            _ if page.is_wide() => format!("{} (also {})", row.name, row.also_named.join(", ")),
            others => format!("{} (+{others})", row.name),
        };
        let version = row.version.as_deref().unwrap_or("unknown");
        let version =
            text::shorten(version, if page.is_wide() { usize::MAX } else { VERSION_SHOWN });
        let exit = Cell::new(row.exit.to_string(), row.tone());
        let lead = [Cell::link(name, place_of(at)), version.into(), exit];
        let columns = (0..extra.len())
            .map(|at| row.columns.get(at).map_or("unknown".into(), |it| it.1.clone()));
        let summary = page.clip(&row.summary, SUMMARY_SHOWN).into();
        table.row(lead.into_iter().chain(columns).chain([summary]));
    }
    page.table(table);
}

/// `node-not-ready in 3 clusters`.
fn title(shared: &Shared) -> String {
    let object = shared.object.as_ref().map_or(String::new(), |object| format!(" of {object}"));
    format!("{}{object} in {} clusters", shared.code, shared.clusters.len())
}

pub fn shared(all: &[Shared], page: &mut Page) {
    if !all.is_empty() {
        page.heading("Problems that several share:");
    }
    let (shown, folded) = page.fold(all, SHARED_SHOWN);
    for shared in shown {
        let names =
            text::some_of(&shared.clusters, if page.is_wide() { usize::MAX } else { NAMES_SHOWN });
        page.paragraph("  - ", format!("{}: {names}", title(shared)));
    }
    page.more("  - ", folded.len());
}

pub fn linked(rows: &[Row], shared: &[Shared], commands: &Commands, page: &mut Page) {
    let parts = [("Clusters", "clusters"), ("Shared problems", "shared"), ("Details", "details")];
    page.contents(parts.map(|(name, place)| Cell::link(name, place)));
    page.section("clusters", Look::Plain, |page| {
        page.title(2, ["Clusters, worst first".into()]);
        table(rows, page);
    });
    page.section("shared", Look::Plain, |page| {
        page.title(2, ["Shared problems".into()]);
        if shared.is_empty() {
            page.paragraph("", "No two clusters have the same problem.");
        }
        shared.iter().for_each(|own| linked_shared(own, page));
    });
    page.section("details", Look::Plain, |page| {
        page.title(2, ["Details".into()]);
        for (at, row) in rows.iter().enumerate() {
            page.section(place_of(at), Look::Card(row.tone()), |page| details(row, commands, page));
        }
    });
}

fn linked_shared(shared: &Shared, page: &mut Page) {
    page.title(3, [Cell::new(title(shared), shared.severity.into())]);
    page.paragraph("", format!("{}.", shared.summary));
    for (at, name) in shared.rows.iter().zip(&shared.clusters) {
        page.paragraph("- ", Cell::link(name, place_of(*at)));
    }
}

fn details(row: &Row, commands: &Commands, page: &mut Page) {
    page.title(3, [row.name.as_str().into()]);
    page.paragraph("", Cell::new(&row.summary, row.tone()));
    for cause in row.causes.iter().take(CAUSES_SHOWN) {
        if row.causes.len() > 1 || !row.summary.contains(&cause.summary) {
            let lead =
                Cell::new(format!("{} {}: ", cause.severity.name(), cause.code), Tone::Strong);
            page.item("", lead, &cause.summary);
        }
        cause.next.iter().for_each(|next| page.suggestion("", next, commands));
    }
    page.more("", row.causes.len().saturating_sub(CAUSES_SHOWN));
}

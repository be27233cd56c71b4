//! The update history, for a terminal and for a ticket.

use triage_plugin::{Body, Cell, Page, Report, Table, Tone};
use triage_text as text;

use super::health::{self, MESSAGE};
use crate::checks::words;
use crate::model::force::Forced;
use crate::model::requests::Request;
use crate::model::updates::{Hop, Outcome};
use crate::report::health::PoolStatus;
use crate::report::{Inspection, UpdateReport};

/// Older entries that completed with no sign of force are folded into a count.
const NEWEST_SHOWN: usize = 8;
/// The same, while an update is not over. Nothing older is shown then.
const NEWEST_SHOWN_IN_UPDATE: usize = 3;
const WRITES_SHOWN: usize = 5;

impl Body for Inspection {
    const KIND: &'static str = "UpgradeHistory";

    fn looks_for(code: &triage_health::Code) -> bool {
        !code.is_among(&crate::catalogue::TIMELINE_CODES)
    }

    fn render(report: &Report<Self>, page: &mut Page) {
        let history = &report.body;
        let are_pools_done = history.pools.iter().all(|pool| pool.state == PoolStatus::Updated);
        progress(history, page).iter().for_each(|line| page.paragraph("", line));
        health::operators(history, page);
        if history.progress.is_some()
            || history.hosted.is_some()
            || !are_pools_done
            || page.is_wide()
        {
            health::pools(history, page);
        }
        health::nodes(history, page);
        updates(history, page);
        page.gap();
        let lead = if page.is_markup() { "-" } else { "" };
        notes(history, page).iter().for_each(|note| page.paragraph(lead, note));
        blockers(history, page);
    }
}

fn plain(text: impl AsRef<str>) -> Cell {
    text.into()
}

fn clipped(message: &str, page: &Page) -> String {
    page.clip(&text::one_line(message), MESSAGE)
}

fn progress(history: &Inspection, page: &Page) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(progress) = &history.progress {
        let mut parts = Vec::new();
        if let Some(so_far) = progress.seconds
            && so_far > 0.0
        {
            parts.push(format!("Time so far: {}.", words::length(so_far)));
        }
        if let Some(usual) = progress.usual_seconds.map(words::length) {
            parts.push(format!("Earlier updates of this control plane took about {usual}."));
        }
        if !parts.is_empty() {
            lines.push(parts.join(" "));
        }
    }
    let Some(running) = &history.running else { return lines };
    lines.extend(
        running.message.iter().filter(|text| !text.is_empty()).map(|text| clipped(text, page)),
    );
    if let Some((done, rest)) = running.done.as_ref().zip(running.not_done.as_ref()) {
        let most = if page.is_wide() { usize::MAX } else { 6 };
        let total = text::count(done.len() + rest.len(), "operator");
        let mut line = format!("Updated: {} of {total}", done.len());
        if !done.is_empty() && (page.is_wide() || done.len() <= rest.len()) {
            line += &format!(" ({})", text::some_of(done, most));
        }
        if !rest.is_empty() {
            line += &format!(". Not updated: {}", text::some_of(rest, most));
        }
        lines.push(line + ".");
    }
    lines
}

fn updates(history: &Inspection, page: &mut Page) {
    let shows_all = page.is_wide() || page.is_markup();
    let is_plain = |update: &UpdateReport| {
        update.outcome == Outcome::Completed
            && update.forced != Forced::Yes
            && !matches!(update.hop, Hop::Rollback | Hop::Install)
    };
    let is_shown = |(index, update): &(usize, &UpdateReport)| match history.progress {
        Some(_) => *index < NEWEST_SHOWN_IN_UPDATE,
        None => *index < NEWEST_SHOWN || !is_plain(update),
    };
    let mut table =
        Table::new(["VERSION", "KIND", "STARTED", "TOOK", "STATE", "SIGNED", "FORCED", "BYPASSED"]);
    let shown: Vec<_> =
        history.updates.iter().enumerate().filter(|entry| shows_all || is_shown(entry)).collect();
    let is_nodes_only = history.progress.as_ref().is_some_and(|progress| progress.nodes_only);
    shown.iter().for_each(|(index, update)| table.row(row(update, is_nodes_only && *index == 0)));
    page.table(table);
    let folded = history.updates.len() - shown.len();
    let what = match history.progress {
        Some(_) => text::count(folded, "older update"),
        None => format!("{} with no sign of force", text::count(folded, "older completed update")),
    };
    if folded > 0 {
        page.line([Cell::new(page.folded(&what), Tone::Faint)]);
    }
}

fn row(update: &UpdateReport, are_nodes_behind: bool) -> Vec<Cell> {
    let hop = match update.hop {
        Hop::Install => "install",
        Hop::Patch => "patch",
        Hop::Minor => "minor",
        Hop::Major => "major",
        Hop::Rollback => "rollback",
        Hop::Return => "return",
        Hop::MultiArch => "multi-arch",
        Hop::SameRelease => "same release",
        Hop::Unknown => "unknown",
    };
    let state = match update.outcome {
        Outcome::Completed if are_nodes_behind => ("nodes behind", Tone::Strong),
        Outcome::Completed => ("completed", Tone::Plain),
        Outcome::Running => ("running", Tone::Strong),
        Outcome::Superseded => ("superseded", Tone::Warning),
        Outcome::Refused => ("refused", Tone::Bad),
        Outcome::Cancelled => ("cancelled", Tone::Warning),
    };
    let signed = match update.signature_verified {
        Some(true) => "verified",
        Some(false) | None if update.install => "-",
        Some(false) => "unverified",
        None => "unknown",
    };
    let forced = match update.forced {
        Forced::Yes if update.forced_inferred => ("yes (inferred)", Tone::Warning),
        Forced::Yes => ("yes", Tone::Warning),
        Forced::No => ("no", Tone::Plain),
        Forced::Unknown => ("unknown", Tone::Faint),
    };
    let mut waived = update.waived_names();
    if update.waived.is_empty() && !update.waived_complete {
        waived.push(if waived.is_empty() { "unknown" } else { "others unknown" }.to_owned());
    }
    vec![
        plain(update.label()),
        plain(if update.retarget { format!("{hop}, retarget") } else { hop.to_owned() }),
        plain(words::time_or_unknown(update.started_at)),
        plain(update.duration_seconds.map_or("-".to_owned(), words::length)),
        Cell::new(state.0, state.1),
        plain(signed),
        Cell::new(forced.0, forced.1),
        Cell::new(
            if waived.is_empty() { "nothing".to_owned() } else { waived.join(", ") },
            forced.1,
        ),
    ]
}

fn notes_on_update(update: &UpdateReport, index: usize, page: &Page) -> Vec<String> {
    let (name, mut notes) = (update.label(), Vec::new());
    let needs_note = update.signature_verified != Some(true) && index < NEWEST_SHOWN;
    if update.forced == Forced::Unknown && (page.is_wide() || needs_note) {
        notes.push(format!("Cannot tell if {name} was forced: {}.", update.forced_because));
    }
    for warning in &update.warnings {
        let (from, reason, message) =
            (&warning.name, &warning.reason, clipped(&warning.message, page));
        notes.push(format!(
            "The update to {name} started with a warning from {from} ({reason}): {message}"
        ));
    }
    if !update.accepted_risks.is_empty() {
        let risks = update.accepted_risks.join(", ");
        notes.push(format!("These risks were accepted for {name}: {risks}."));
    }
    if let Some(request) = &update.requested_by
        && update.forced != Forced::Yes
    {
        notes.push(format!("{name} was requested by {}.", words::request(request)));
    }
    notes
}

/// The writes to the spec that no update in the history was requested by.
fn notes_on_writes(history: &Inspection, page: &Page) -> Vec<String> {
    let requests = history.updates.iter().filter_map(|update| update.requested_by.as_ref());
    let told = Vec::from_iter(requests.map(|request| request.at));
    let others =
        Vec::from_iter(history.spec_writes.iter().rev().filter(|write| !told.contains(&write.at)));
    let (shown, folded) = page.fold(&others, WRITES_SHOWN);
    let mut notes = Vec::new();
    for &write in shown {
        let what = match &write.release {
            Some(release) if write.force == Some(true) => {
                format!("{release} was requested with force")
            }
            Some(release) => format!("{release} was requested"),
            None if write.cleared == Some(true) => "The request was cleared".to_owned(),
            None => "The ClusterVersion spec was changed".to_owned(),
        };
        let write = Request { inferred: false, ..write.clone() };
        notes.push(format!("{what} by {}.", words::request(&write)));
    }
    if !folded.is_empty() {
        notes.push(page.folded(&text::count(folded.len(), "earlier spec change")));
    }
    notes
}

fn notes(history: &Inspection, page: &Page) -> Vec<String> {
    let mut notes = Vec::new();
    // While an update is not over, older ones matter little.
    let is_brief = history.progress.is_some() && !page.is_wide() && !page.is_markup();
    let most = if is_brief { 1 } else { usize::MAX };
    for (index, update) in history.updates.iter().enumerate().take(most) {
        notes.extend(notes_on_update(update, index, page));
    }
    for refusal in history.refused.iter().filter(|refusal| !refusal.standing) {
        notes.push(format!(
            "The update to {} was refused at {}: {}. {}. Message: {}",
            refusal.label(),
            words::time_or_unknown(refusal.at),
            words::stage(refusal.stage),
            if refusal.started_later { "It was accepted later" } else { "It never started" },
            clipped(&refusal.message, page),
        ));
    }
    notes.extend(notes_on_writes(history, page));
    if history.pruned == Some(true) {
        notes
            .push("The cluster has pruned its history, so some updates may be missing.".to_owned());
    }
    if history.force_in_spec == Some(true) {
        let by =
            history.force_set_by.as_ref().map(|program| format!(" It was set with {program}."));
        notes.push(format!("spec.desiredUpdate.force is still true.{}", by.unwrap_or_default()));
    }
    if !history.other_hosted.is_empty() {
        let names = text::some_of(&history.other_hosted, 5);
        notes.push(format!(
            "The input also has hosted clusters, which --hosted reports on: {names}."
        ));
    }
    notes
}

fn blockers(history: &Inspection, page: &mut Page) {
    let mut table = Table::new(["BLOCKER", "BLOCKS", "SINCE", "REASON"]);
    // These only repeat that the update is not over.
    let is_brief = history.progress.is_some() && history.target.is_none() && !page.is_wide();
    let is_repeat =
        |reason: &str| ["DegradedPool", "PoolUpdating", "UpdateInProgress"].contains(&reason);
    for blocker in
        history.blockers.iter().filter(|blocker| !(is_brief && is_repeat(&blocker.reason)))
    {
        let stops = match blocker.minor_only {
            Some(true) => "minor updates",
            Some(false) => "all updates",
            None => "minor, maybe all",
        };
        // A long reason would leave the message no room in a column of its own.
        let why = format!("{}: {}", blocker.reason, clipped(&blocker.message, page));
        table.row([
            Cell::new(&blocker.operator, Tone::Warning),
            plain(stops),
            plain(words::time_or_unknown(blocker.since)),
            plain(why),
        ]);
    }
    page.table(table);
}

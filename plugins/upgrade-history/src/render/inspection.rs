//! The update history, for a terminal and for a ticket.

use triage::{Body, Cell, Page, Report, Tone, text};

use super::markdown::{Grid, Markdown};
use crate::checks::words::{self, one_line};
use crate::model::force::Forced;
use crate::model::requests::Request;
use crate::model::updates::{Hop, Outcome};
use crate::report::{Inspection, UpdateReport};

/// Older entries that completed with no sign of force are folded into a count.
const NEWEST_SHOWN: usize = 8;
const WRITES_SHOWN: usize = 5;
const MESSAGE: usize = 200;

impl Body for Inspection {
    const KIND: &'static str = "UpgradeHistory";

    fn render(report: &Report<Self>, page: &mut Page) {
        let history = &report.body;
        let (updates, folded) = updates(history, page.is_wide());
        updates.draw(page);
        if let Some(folded) = folded {
            page.line([Cell::new(folded, Tone::Faint)]);
        }
        page.gap();
        notes(history, page).iter().for_each(|note| page.paragraph("", note));
        waits(history).draw(page);
        blockers(history).draw(page);
    }

    fn render_as(report: &Report<Self>, format: &str) -> Option<String> {
        let history = &report.body;
        (format == "markdown").then(|| {
            Markdown::of(report, "Update history", |page| {
                page.table(&updates(history, true).0);
                page.list(notes(history, &Page::default()));
                page.table(&waits(history));
                page.table(&blockers(history));
            })
        })
    }
}

fn plain(text: impl Into<String>) -> (String, Tone) {
    (text.into(), Tone::Plain)
}

fn updates(history: &Inspection, shows_all: bool) -> (Grid, Option<String>) {
    let is_shown = |(index, update): &(usize, &UpdateReport)| {
        let is_plain = update.outcome == Outcome::Completed
            && update.forced != Forced::Yes
            && !matches!(update.hop, Hop::Rollback | Hop::Install);
        shows_all || *index < NEWEST_SHOWN || !is_plain
    };
    let shown = history.updates.iter().enumerate().filter(is_shown);
    let rows: Vec<_> = shown.map(|(_, update)| row(update)).collect();
    let folded = history.updates.len() - rows.len();
    let note = Page::folded(&format!(
        "{} with no sign of force",
        text::count(folded, "older completed update")
    ));
    let headers = &["VERSION", "KIND", "STARTED", "TOOK", "STATE", "SIGNED", "FORCED", "BYPASSED"];
    (Grid { headers, rows }, (folded > 0).then_some(note))
}

fn row(update: &UpdateReport) -> Vec<(String, Tone)> {
    let hop = match update.hop {
        Hop::Install => "install",
        Hop::Patch => "patch",
        Hop::Minor => "minor",
        Hop::Rollback => "rollback",
        Hop::Return => "return",
        Hop::MultiArch => "multi-arch",
        Hop::SameRelease => "same release",
        Hop::Unknown => "unknown",
    };
    let state = match update.outcome {
        Outcome::Completed => ("completed", Tone::Plain),
        Outcome::Running => ("running", Tone::Strong),
        Outcome::Superseded => ("superseded", Tone::Warning),
        Outcome::Refused => ("refused", Tone::Bad),
        Outcome::Cancelled => ("cancelled", Tone::Warning),
    };
    let signed = match update.signature_verified {
        Some(true) => "verified",
        _ if update.install => "-",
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
    let tone = if update.forced == Forced::Yes { Tone::Warning } else { forced.1 };
    vec![
        plain(update.label()),
        plain(if update.retarget { format!("{hop}, retarget") } else { hop.to_owned() }),
        plain(words::time_or_unknown(update.started_at)),
        plain(update.duration_seconds.map_or("-".to_owned(), words::length)),
        (state.0.to_owned(), state.1),
        plain(signed),
        (forced.0.to_owned(), forced.1),
        (if waived.is_empty() { "nothing".to_owned() } else { waived.join(", ") }, tone),
    ]
}

fn notes(history: &Inspection, page: &Page) -> Vec<String> {
    let (mut notes, is_wide) = (Vec::new(), page.is_wide());
    for (index, update) in history.updates.iter().enumerate() {
        let name = update.label();
        let needs_note = update.signature_verified != Some(true) && index < NEWEST_SHOWN;
        if update.forced == Forced::Unknown && (is_wide || needs_note) {
            notes.push(format!("Cannot tell if {name} was forced: {}.", update.forced_because));
        }
        notes.extend(update.warnings.iter().map(|it| {
            let message = one_line(&it.message, MESSAGE);
            format!(
                "The update to {name} started with a warning from {} ({}): {message}",
                it.name, it.reason
            )
        }));
        if !update.accepted_risks.is_empty() {
            notes.push(format!(
                "These risks were accepted for {name}: {}.",
                update.accepted_risks.join(", ")
            ));
        }
        let request = update.requested_by.iter().filter(|_| update.forced != Forced::Yes);
        notes.extend(request.map(|it| format!("{name} was requested by {}.", words::request(it))));
    }
    notes.extend(history.refused.iter().filter(|refusal| !refusal.standing).map(|it| {
        format!(
            "The update to {} was refused at {}: {}. {}. Message: {}",
            it.label(),
            words::time_or_unknown(it.at),
            words::stage(it.stage),
            if it.started_later { "It was accepted later" } else { "It never started" },
            one_line(&it.message, MESSAGE),
        )
    }));
    let is_shown = |at| {
        history.updates.iter().any(|it| it.requested_by.as_ref().is_some_and(|it| it.at == at))
    };
    let others: Vec<_> = history.spec_writes.iter().rev().filter(|it| !is_shown(it.at)).collect();
    let (shown, folded) = page.fold(&others, WRITES_SHOWN);
    notes.extend(shown.iter().map(|&write| {
        let what = match (&write.release, write.cleared) {
            (Some(release), _) if write.force == Some(true) => {
                format!("{release} was requested with force")
            }
            (Some(release), _) => format!("{release} was requested"),
            (None, Some(true)) => "The request was cleared".to_owned(),
            _ => "The ClusterVersion spec was changed".to_owned(),
        };
        let write = Request { inferred: false, ..write.clone() };
        format!("{what} by {}.", words::request(&write))
    }));
    if !folded.is_empty() {
        notes.push(Page::folded(&text::count(folded.len(), "earlier spec change")));
    }
    if history.pruned == Some(true) {
        notes
            .push("The cluster has pruned its history, so some updates may be missing.".to_owned());
    }
    if history.force_in_spec == Some(true) {
        let by =
            history.force_set_by.as_ref().map(|program| format!(" It was set with {program}."));
        notes.push(format!("spec.desiredUpdate.force is still true.{}", by.unwrap_or_default()));
    }
    if let Some(running) = &history.running {
        notes.extend(running.message.iter().map(|message| one_line(message, MESSAGE)));
        if let Some((done, rest)) = running.done.as_ref().zip(running.not_done.as_ref()) {
            let most = if is_wide { usize::MAX } else { 6 };
            let total = text::count(done.len() + rest.len(), "operator");
            let mut line = format!("Updated: {} of {total}", done.len());
            if !done.is_empty() && (is_wide || done.len() <= rest.len()) {
                line += &format!(" ({})", text::some_of(done, most));
            }
            if !rest.is_empty() {
                line += &format!(". Not updated: {}", text::some_of(rest, most));
            }
            notes.push(line + ".");
        }
    }
    notes
}

fn waits(history: &Inspection) -> Grid {
    let waits = history.running.iter().flat_map(|running| &running.waiting_on);
    let rows = waits.map(|wait| {
        vec![
            plain(&wait.operator),
            plain(wait.state.map_or("-", words::operator_state)),
            plain(wait.seconds.map_or("unknown".to_owned(), words::length)),
            plain(one_line(wait.message.as_deref().unwrap_or_default(), MESSAGE)),
        ]
    });
    Grid { headers: &["WAITING ON", "STATE", "FOR", "MESSAGE"], rows: rows.collect() }
}

fn blockers(history: &Inspection) -> Grid {
    let rows = history.blockers.iter().map(|blocker| {
        let stops = match blocker.minor_only {
            Some(true) => "minor updates",
            Some(false) => "all updates",
            None => "minor, maybe all",
        };
        // A long reason would leave the message no room in a column of its own.
        let why = format!("{}: {}", blocker.reason, one_line(&blocker.message, MESSAGE));
        vec![
            (blocker.operator.clone(), Tone::Warning),
            plain(stops),
            plain(words::time_or_unknown(blocker.since)),
            plain(why),
        ]
    });
    Grid { headers: &["BLOCKER", "BLOCKS", "SINCE", "REASON"], rows: rows.collect() }
}

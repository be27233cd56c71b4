//! The post-mortem, which `-o markdown` begins with.

use triage_plugin::{Page, Table};
use triage_text as text;

use super::cells::clock;
use crate::checks::timeline::words::{quote, state};
use crate::checks::words::length;
use crate::evidence::time;
use crate::model::timeline::machines::MachineSpan;
use crate::model::timeline::operator::Span;
use crate::model::timeline::spans::SpanKind;
use crate::model::timeline::window::Period;
use crate::report::timeline::TimelineReport;
use crate::report::timeline::story::{Actor, Entry, Happening, TimeAccount, Work};

/// Of the operators, and of the nodes, this many of the slowest are listed.
const SLOWEST_SHOWN: usize = 5;
/// With more entries than this, those of a normal rollout are left out.
const ENTRIES_SHOWN: usize = 150;

pub fn draw(timeline: &TimelineReport, page: &mut Page) {
    // With only some operators or nodes, the rest of the time would look idle.
    if !timeline.is_detailed {
        timeline.accounts().iter().for_each(|account| draw_account(timeline, account, page));
    }
    let mut entries = timeline.entries();
    let all = entries.len();
    let Some(day) = timeline.from else { return };
    if entries.is_empty() {
        return;
    }
    if all > ENTRIES_SHOWN {
        entries.retain(|entry| !is_routine(entry));
    }
    page.heading("What happened");
    let day = day.strftime("%F");
    page.paragraph("", format!("Times are UTC, on {day} unless they have a date."));
    let mut table = Table::new(["TIME", "WHO", "WHAT", "MESSAGE"]);
    for entry in &entries {
        let (what, message) = describe(&entry.what);
        table.row([clock(timeline, entry.at), name(entry.actor), what, quote(message)]);
    }
    page.table(table);
    if entries.len() < all {
        let left_out = text::count(all - entries.len(), "step");
        let note = "of normal rollouts and start-ups. -o html shows all.";
        page.paragraph("", format!("This leaves out {left_out} {note}"));
    }
}

fn is_routine(entry: &Entry) -> bool {
    match entry.what {
        Happening::Span(span) => {
            !span.ongoing && (span.kind == SpanKind::Progressing || span.during.is_excused())
        }
        Happening::Machine(span) => {
            matches!(entry.actor, Actor::Node(_)) && !span.fault && !span.ongoing
        }
        Happening::Counts(_) => true,
        _ => false,
    }
}

fn name(actor: Actor) -> String {
    match actor {
        Actor::Cluster => "cluster".to_owned(),
        Actor::Ledger => "ledger".to_owned(),
        Actor::Operator(name) => name.to_owned(),
        Actor::Pool(name) => format!("pool {name}"),
        Actor::Node(name) => format!("node {name}"),
    }
}

fn title(period: &Period) -> String {
    format!("{} {}", if period.install { "install of" } else { "update to" }, period.version)
}

/// The words for it, and the cluster's message.
fn describe<'a>(what: &Happening<'a>) -> (String, &'a str) {
    match *what {
        Happening::Started(period) => (format!("the {} started", title(period)), ""),
        Happening::Ended(period) => (format!("the {} ended", title(period)), ""),
        Happening::Gap(gap) => {
            let seconds = gap.to.map(|to| time::seconds(gap.from, to));
            (lasting("not recording", seconds, false), &gap.reason)
        }
        Happening::Span(span) => (of_operator(span), &span.message),
        Happening::Version(new) => {
            let had = if new.reported_at.is_some() { "" } else { "had " };
            let early = if new.is_fault { " early" } else { "" };
            (format!("{had}reported version {}{early}", new.version), "")
        }
        Happening::Machine(span) => {
            (of_machine(span), span.messages.last().map_or("", |last| &last.message))
        }
        Happening::Counts(counts) => {
            (format!("{} of {} nodes updated", number(counts.updated), number(counts.total)), "")
        }
        Happening::Deleted => ("deleted".to_owned(), ""),
    }
}

fn number(count: Option<usize>) -> String {
    count.map_or("?".to_owned(), |count| count.to_string())
}

fn lasting(state: &str, seconds: Option<f64>, ongoing: bool) -> String {
    let Some(seconds) = seconds else { return format!("{state}, with no end recorded") };
    format!("{state} for {}{}", length(seconds), if ongoing { " so far" } else { "" })
}

fn of_operator(span: &Span) -> String {
    let state = match span.kind {
        SpanKind::Progressing => "Progressing",
        SpanKind::Degraded => "Degraded",
        SpanKind::Unavailable => "not Available",
    };
    match span.from {
        None => format!("{state} ended, with no start recorded"),
        Some(_) => lasting(state, span.seconds, span.ongoing),
    }
}

fn of_machine(span: &MachineSpan) -> String {
    if span.from.is_none() {
        return format!("{}, with no start recorded", state(span.kind));
    }
    lasting(state(span.kind), span.is_whole().then(|| span.seconds()), span.ongoing)
}

fn draw_account(timeline: &TimelineReport, account: &TimeAccount, page: &mut Page) {
    let TimeAccount { period, range: (from, to), .. } = *account;
    let (total, what) = (time::seconds(from, to), title(period));
    page.heading(&format!("Where the time of the {what} went"));
    let mut took = match period.to {
        Some(end) => format!("It took {}.", length(time::seconds(from, end))),
        None => format!("It has run for {}.", length(total)),
    };
    if let Some(end) = period.to.filter(|end| *end < to) {
        took += &format!(" The pools went on for {} more.", length(time::seconds(end, to).round()));
    }
    page.paragraph(
        "",
        took + " Operators, pools and nodes work at the same time, so the shares do not add up.",
    );
    let share = |seconds: f64| format!("{:.0}%", 100.0 * seconds / total.max(0.001));
    let mut table = Table::new(["WHO", "FROM", "TO", "TOOK", "SHARE", "DOING"]);
    let operators = account.operators.iter().take(SLOWEST_SHOWN);
    let nodes = account.nodes.iter().take(SLOWEST_SHOWN);
    for work in operators.chain(&account.pools).chain(nodes) {
        let from = clock(timeline, work.times[0].0);
        let to = clock(timeline, work.times[work.times.len() - 1].1);
        let took = length(work.seconds().round()) + if work.is_partial { " or more" } else { "" };
        table.row([name(work.actor), from, to, took, share(work.seconds()), doing(work)]);
    }
    if account.unaccounted >= 1.0 {
        let (took, share) = (length(account.unaccounted.round()), share(account.unaccounted));
        table.row(["-", "-", "-", &took, &share, "no work is recorded"]);
    }
    page.table(table);
    let mut faster = Vec::new();
    for (all, noun) in [(&account.operators, "faster operator"), (&account.nodes, "faster node")] {
        if all.len() > SLOWEST_SHOWN {
            faster.push(text::count(all.len() - SLOWEST_SHOWN, noun));
        }
    }
    if !faster.is_empty() {
        page.paragraph("", format!("This leaves out {}.", faster.join(" and ")));
    }
}

fn doing(work: &Work) -> String {
    let phase =
        |&(phase, seconds): &(_, f64)| format!("{} {}", state(phase), length(seconds.round()));
    match work.actor {
        Actor::Node(_) => Vec::from_iter(work.phases.iter().map(phase)).join(", "),
        Actor::Pool(_) => "updating".to_owned(),
        _ => "Progressing".to_owned(),
    }
}

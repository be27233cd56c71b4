//! The post-mortem, which `-o markdown` begins with.

use triage_plugin::{Page, Tone};
use triage_text as text;

use super::{clock, grid, plain};
use crate::checks::timeline::words::{quote, state};
use crate::checks::words::length;
use crate::evidence::time;
use crate::model::timeline::machines::MachineSpan;
use crate::model::timeline::operator::Span;
use crate::model::timeline::spans::SpanKind;
use crate::model::timeline::window::Period;
use crate::report::timeline::TimelineReport;
use crate::report::timeline::story::{Account, Actor, Entry, Happening, Work};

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
    let Some(day) = timeline.from.filter(|_| all > 0) else { return };
    if all > ENTRIES_SHOWN {
        entries.retain(|entry| !is_routine(entry));
    }
    page.heading("What happened");
    page.paragraph(
        "",
        format!("Times are UTC, on {} unless they have a date.", day.strftime("%F")),
    );
    let row = |entry: &Entry| {
        let (what, message) = describe(&entry.what);
        [clock(timeline, entry.at), name(entry.actor), what, quote(message)].map(plain).to_vec()
    };
    page.table(grid(&["TIME", "WHO", "WHAT", "MESSAGE"], entries.iter().map(row)));
    if entries.len() < all {
        let left_out = text::count(all - entries.len(), "step");
        page.paragraph(
            "",
            format!(
                "This leaves out {left_out} of normal rollouts and start-ups. -o html shows all."
            ),
        );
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
            (lasting("not recording", true, seconds, false), &gap.reason)
        }
        Happening::Span(span) => (of_operator(span), &span.message),
        Happening::Version(it) => {
            let (had, early) = (
                if it.reported_at.is_some() { "" } else { "had " },
                if it.is_fault { " early" } else { "" },
            );
            (format!("{had}reported version {}{early}", it.version), "")
        }
        Happening::Machine(span) => {
            (of_machine(span), span.messages.last().map_or("", |it| &it.message))
        }
        Happening::Counts(counts) => {
            let [updated, total] = [counts.updated, counts.total]
                .map(|it| it.map_or("?".to_owned(), |it| it.to_string()));
            (format!("{updated} of {total} nodes updated"), "")
        }
        Happening::Deleted => ("deleted".to_owned(), ""),
    }
}

fn lasting(state: &str, has_start: bool, seconds: Option<f64>, ongoing: bool) -> String {
    match (has_start, seconds.map(length)) {
        (false, _) => format!("{state}, with no start recorded"),
        (true, Some(length)) => {
            format!("{state} for {length}{}", if ongoing { " so far" } else { "" })
        }
        (true, None) => format!("{state}, with no end recorded"),
    }
}

fn of_operator(span: &Span) -> String {
    let state = match span.kind {
        SpanKind::Progressing => "Progressing",
        SpanKind::Degraded => "Degraded",
        SpanKind::Unavailable => "not Available",
    };
    match span.from {
        None => format!("{state} ended, with no start recorded"),
        Some(_) => lasting(state, true, span.seconds, span.ongoing),
    }
}

fn of_machine(span: &MachineSpan) -> String {
    let seconds = (span.to.is_some() || span.ongoing).then(|| span.seconds());
    lasting(state(span.kind), span.from.is_some(), seconds, span.ongoing)
}

fn draw_account(timeline: &TimelineReport, account: &Account, page: &mut Page) {
    let Account { period, range: (from, to), .. } = *account;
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
    let row = |work: &Work| {
        let ends = [work.times[0].0, work.times[work.times.len() - 1].1];
        let [from, to] = ends.map(|at| clock(timeline, at));
        let took = length(work.seconds().round()) + if work.is_partial { " or more" } else { "" };
        let phases = work
            .phases
            .iter()
            .map(|(phase, seconds)| format!("{} {}", state(*phase), length(seconds.round())));
        let doing = match work.actor {
            Actor::Node(_) => Vec::from_iter(phases).join(", "),
            Actor::Pool(_) => "updating".to_owned(),
            _ => "Progressing".to_owned(),
        };
        [name(work.actor), from, to, took, share(work.seconds()), doing].map(plain).to_vec()
    };
    let (operators, nodes) =
        (account.operators.iter().take(SLOWEST_SHOWN), account.nodes.iter().take(SLOWEST_SHOWN));
    let mut rows: Vec<Vec<(String, Tone)>> =
        operators.chain(&account.pools).chain(nodes).map(row).collect();
    if account.unaccounted >= 1.0 {
        let (took, share) = (length(account.unaccounted.round()), share(account.unaccounted));
        rows.push(["-", "-", "-", &took, &share, "no work is recorded"].map(plain).to_vec());
    }
    page.table(grid(&["WHO", "FROM", "TO", "TOOK", "SHARE", "DOING"], rows));
    let faster =
        [(account.operators.len(), "faster operator"), (account.nodes.len(), "faster node")];
    let faster = faster.iter().filter(|(count, _)| *count > SLOWEST_SHOWN);
    let faster: Vec<_> =
        faster.map(|(count, noun)| text::count(count - SLOWEST_SHOWN, noun)).collect();
    if !faster.is_empty() {
        page.paragraph("", format!("This leaves out {}.", faster.join(" and ")));
    }
}

//! The picture for a terminal: one lane of characters per operator, pool and node.

use jiff::Timestamp;
use triage_plugin::{Cell, Page, Tone};
use triage_text as text;

use crate::evidence::time;
use crate::model::timeline::machines::MachineState;
use crate::model::timeline::spans::SpanKind;
use crate::report::timeline::{MachineReport, OperatorReport, TimeRange, TimelineReport};

const NAME_COLUMNS: usize = 40;
const REST: char = '.';
const UNKNOWN: char = '?';
const VERSION: char = 'V';
const DELETED: char = 'X';
const GAP: char = '~';

/// The characters, with their meaning.
const LEGEND: [(char, &str); 17] = [
    (REST, "normal"),
    (UNKNOWN, "unknown"),
    ('=', "Progressing or updating"),
    ('U', "not Available"),
    ('D', "Degraded"),
    (VERSION, "version reported"),
    ('*', "version and U or D"),
    ('u', "not Available at start-up or install"),
    ('d', "Degraded at install"),
    ('c', "cordoned"),
    ('p', "paused"),
    ('>', "draining"),
    ('r', "rebooting"),
    ('N', "NotReady"),
    ('n', "NotReady as expected"),
    (DELETED, "deleted"),
    (GAP, "gap in the ledger"),
];

fn tone(symbol: char) -> Tone {
    match symbol {
        'U' | 'N' | '*' => Tone::Bad,
        'D' => Tone::Warning,
        VERSION | DELETED => Tone::Strong,
        REST | UNKNOWN | 'u' | 'd' | 'n' | GAP => Tone::Faint,
        _ => Tone::Plain,
    }
}

struct Axis {
    from: Timestamp,
    to: Timestamp,
    columns: usize,
}

impl Axis {
    fn column(&self, at: Timestamp) -> usize {
        let length = self.to.duration_since(self.from).as_secs_f64().max(0.001);
        let share = at.duration_since(self.from).as_secs_f64() / length;
        ((share * self.columns as f64) as usize).min(self.columns - 1)
    }

    /// The cells of a time. Even the shortest has one.
    fn cells<'a>(&self, lane: &'a mut [char], from: Timestamp, to: Timestamp) -> &'a mut [char] {
        if to < from || to < self.from || from.as_second() > self.to.as_second() {
            return &mut [];
        }
        &mut lane[self.column(from)..=self.column(to)]
    }

    fn blank(&self) -> Vec<char> {
        vec![' '; self.columns]
    }

    /// A lane that is unknown in `covered`, except when it is known to be at rest.
    fn lane(&self, covered: Option<(Timestamp, Timestamp)>, at_rest: &[TimeRange]) -> Vec<char> {
        let mut lane = self.blank();
        if let Some((from, to)) = covered {
            self.cells(&mut lane, from, to).fill(UNKNOWN);
        }
        for rest in at_rest {
            self.cells(&mut lane, rest.from, rest.to).fill(REST);
        }
        lane
    }

    /// Adds the ledger's gaps, and the end of a deleted object.
    fn finish(
        &self,
        mut lane: Vec<char>,
        timeline: &TimelineReport,
        deleted_at: Option<Timestamp>,
    ) -> String {
        for gap in &timeline.gaps {
            for cell in self.cells(&mut lane, gap.from, gap.to.unwrap_or(self.to)) {
                if matches!(*cell, REST | UNKNOWN) {
                    *cell = GAP;
                }
            }
        }
        if let Some(at) = deleted_at {
            self.cells(&mut lane, at, at).fill(DELETED);
        }
        lane.into_iter().collect()
    }

    fn ticks(&self) -> String {
        let length = self.to.duration_since(self.from);
        let format = if length.as_hours() >= 24 { "|%m-%d %H:%M" } else { "|%H:%M:%S" };
        let count = (self.columns / 14).clamp(1, 5);
        let step = self.columns / count;
        let tick = |nth: usize| {
            let offset = length.mul_f64((nth * step) as f64 / self.columns as f64);
            format!("{:step$}", time::shifted(self.from, offset).strftime(format).to_string())
        };
        (0..count).map(tick).collect()
    }
}

pub fn draw(
    timeline: &TimelineReport,
    operators: &[&OperatorReport],
    nodes: &[&MachineReport],
    page: &mut Page,
) {
    let Some((from, to)) = timeline.from.zip(timeline.to).filter(|(from, to)| from < to) else {
        return;
    };
    let mut names: Vec<String> = operators.iter().map(|operator| operator.name.clone()).collect();
    names.extend(timeline.pools.iter().map(|pool| format!("pool/{}", pool.name)));
    names.extend(nodes.iter().map(|node| format!("node/{}", short_name(node, nodes))));
    for name in &mut names {
        *name = text::cut_middle(&text::printable(name), NAME_COLUMNS.min(page.width() / 3));
    }
    let Some(widest) = names.iter().map(|name| name.chars().count()).max() else { return };
    let width = widest.max("2000-01-01 UTC".len()) + 2;
    let axis = Axis { from, to, columns: page.width() - width };

    page.gap();
    page.line([format!("{:width$}", format!("{} UTC", from.strftime("%F"))), axis.ticks()]);
    if !timeline.periods.is_empty() {
        page.line([format!("{:width$}", "cluster"), periods(timeline, &axis)]);
    }
    let machines = timeline.pools.iter().chain(nodes.iter().copied());
    let mut lanes = Vec::new();
    lanes.extend(operators.iter().map(|operator| operator_lane(operator, timeline, &axis)));
    lanes.extend(machines.map(|machine| machine_lane(machine, timeline, &axis)));
    for (name, lane) in names.iter().zip(&lanes) {
        let symbols: Vec<char> = lane.trim_end().chars().collect();
        let runs = symbols
            .chunk_by(|a, b| a == b)
            .map(|run| Cell::new(String::from_iter(run), tone(run[0])));
        page.line(std::iter::once(format!("{name:width$}").into()).chain(runs));
    }
    draw_legend(&lanes, page);
}

/// Nodes often differ only at the end of the first part of their names.
fn short_name<'a>(node: &'a MachineReport, all: &[&MachineReport]) -> &'a str {
    let host = node.name.split('.').next().unwrap_or_default();
    let namesakes = all.iter().filter(|other| other.name.split('.').next() == Some(host));
    if namesakes.count() == 1 { host } else { &node.name }
}

fn draw_legend(lanes: &[String], page: &mut Page) {
    let is_used = |symbol: char| lanes.iter().any(|lane| lane.contains(symbol));
    let used = LEGEND.iter().filter(|(symbol, _)| is_used(*symbol));
    let mut entries: Vec<_> = used.map(|(symbol, meaning)| format!("{symbol} {meaning}")).collect();
    if is_used(' ') {
        entries.push("blank: no data".to_owned());
    }
    let mut lines: Vec<String> = Vec::new();
    for entry in entries {
        match lines.last_mut().filter(|line| line.len() + 3 + entry.len() <= page.width()) {
            Some(line) => *line += &format!("   {entry}"),
            None => lines.push(entry),
        }
    }
    lines.iter().for_each(|line| page.line([Cell::new(line, Tone::Faint)]));
}

fn periods(timeline: &TimelineReport, axis: &Axis) -> String {
    let mut lane = axis.blank();
    for period in &timeline.periods {
        let cells = axis.cells(&mut lane, period.from, period.to.unwrap_or(axis.to));
        cells.fill('-');
        let version = text::printable(&period.version);
        let label =
            if period.install { " install ".to_owned() } else { format!(" update to {version} ") };
        if let [first, inner @ .., last] = cells {
            *first = if period.from < axis.from { '<' } else { '[' };
            *last = if period.to.is_some_and(|to| to <= axis.to) { ']' } else { '>' };
            let label = text::shorten(&label, inner.len());
            for (cell, letter) in inner.iter_mut().zip(label.chars()) {
                *cell = letter;
            }
        }
    }
    lane.into_iter().collect()
}

fn operator_lane(operator: &OperatorReport, timeline: &TimelineReport, axis: &Axis) -> String {
    let mut lane = axis.lane(operator.covered_from.zip(operator.covered_to), &operator.at_rest);
    // The worse is drawn later, over the rest.
    let mut spans: Vec<_> = operator.spans.iter().collect();
    spans.sort_by_key(|span| {
        (span.kind != SpanKind::Progressing, !span.during.is_excused(), span.kind)
    });
    for span in spans {
        let symbol = match span.kind {
            SpanKind::Progressing => '=',
            SpanKind::Degraded if span.during.is_excused() => 'd',
            SpanKind::Degraded => 'D',
            SpanKind::Unavailable if span.during.is_excused() => 'u',
            SpanKind::Unavailable => 'U',
        };
        let Some(from) = span.first_seen() else { continue };
        let to = span.to.unwrap_or(if span.ongoing { axis.to } else { from });
        axis.cells(&mut lane, from, to).fill(symbol);
    }
    for at in operator.versions.iter().filter_map(|new| new.reported_at.or(new.reported_by)) {
        for cell in axis.cells(&mut lane, at, at) {
            *cell = if matches!(cell, 'U' | 'D') { '*' } else { VERSION };
        }
    }
    axis.finish(lane, timeline, operator.deleted_at)
}

fn machine_lane(machine: &MachineReport, timeline: &TimelineReport, axis: &Axis) -> String {
    let span_starts = machine.spans.iter().map(|span| span.first_seen);
    let starts = span_starts.chain(machine.at_rest.iter().map(|rest| rest.from));
    let covered = starts.min().map(|from| (from, machine.deleted_at.unwrap_or(axis.to)));
    let mut lane = axis.lane(covered, &machine.at_rest);
    // A finding is drawn over a phase, and a phase over what is expected in it.
    let mut spans: Vec<_> = machine.spans.iter().collect();
    spans.sort_by_key(|span| (span.fault, span.kind.is_phase(), span.kind));
    for span in spans {
        let symbol = match span.kind {
            MachineState::Paused => 'p',
            MachineState::Cordoned => 'c',
            MachineState::Draining => '>',
            MachineState::Updating => '=',
            MachineState::Rebooting => 'r',
            MachineState::NotReady if span.fault => 'N',
            MachineState::NotReady => 'n',
            MachineState::Degraded if span.fault => 'D',
            MachineState::Degraded => 'd',
        };
        axis.cells(&mut lane, span.first_seen, span.last_seen).fill(symbol);
    }
    axis.finish(lane, timeline, machine.deleted_at)
}

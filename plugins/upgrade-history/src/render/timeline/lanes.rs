//! The picture for a terminal: one lane of characters per operator.

use jiff::Timestamp;
use triage::{Page, Tone, text};

use crate::evidence::time;
use crate::model::timeline::spans::SpanKind;
use crate::report::timeline::{OperatorReport, TimelineReport};

const NAME_COLUMNS: usize = 40;
const VERSION: char = 'V';
const GAP: char = '~';

/// The characters, with their meaning.
const LEGEND: [(char, &str); 9] = [
    ('.', "normal"),
    ('=', "Progressing"),
    ('U', "not Available"),
    ('D', "Degraded"),
    (VERSION, "version reported"),
    ('*', "version and U or D"),
    ('u', "not Available at start-up or install"),
    ('d', "Degraded at install"),
    (GAP, "gap in the ledger"),
];

pub struct Picture {
    /// Each line's label, already padded, and its lane.
    pub lines: Vec<(String, String)>,
    pub legend: Vec<String>,
}

pub fn tone(symbol: char) -> Tone {
    match symbol {
        'U' | '*' => Tone::Bad,
        'D' => Tone::Warning,
        VERSION => Tone::Strong,
        '.' | 'u' | 'd' | GAP => Tone::Faint,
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
        match from <= to && self.from <= to && from.as_second() <= self.to.as_second() {
            true => &mut lane[self.column(from)..=self.column(to)],
            false => &mut [],
        }
    }

    fn blank(&self) -> Vec<char> {
        vec![' '; self.columns]
    }

    fn ticks(&self) -> String {
        let length = self.to.duration_since(self.from);
        let format = if length.as_hours() >= 24 { "|%m-%d %H:%M" } else { "|%H:%M:%S" };
        let step = self.columns / 5;
        let tick = |nth: usize| {
            let offset = length.mul_f64((nth * step) as f64 / self.columns as f64);
            format!("{:step$}", time::shifted(self.from, offset).strftime(format).to_string())
        };
        (0..5).map(tick).collect()
    }
}

pub fn draw(timeline: &TimelineReport, operators: &[&OperatorReport]) -> Option<Picture> {
    let (from, to) = timeline.from.zip(timeline.to).filter(|(from, to)| from < to)?;
    let name =
        |operator: &OperatorReport| text::shorten(&text::printable(&operator.name), NAME_COLUMNS);
    let widest = operators.iter().map(|it| name(it).chars().count()).max()?;
    let width = widest.max("2000-01-01 UTC".len()) + 2;
    let axis = Axis { from, to, columns: Page::WIDTH - width };

    let mut lines = vec![(format!("{} UTC", from.strftime("%F")), axis.ticks())];
    if !timeline.periods.is_empty() {
        lines.push(("cluster".to_owned(), periods(timeline, &axis)));
    }
    let lanes: Vec<_> = operators.iter().map(|it| (name(it), lane(it, timeline, &axis))).collect();
    let is_used = |symbol: char| lanes.iter().any(|(_, lane)| lane.contains(symbol));
    let mut legend: Vec<String> = (LEGEND.iter().filter(|(symbol, _)| is_used(*symbol)))
        .map(|(symbol, meaning)| format!("{symbol} {meaning}"))
        .collect();
    legend.extend(is_used(' ').then(|| "blank: no data".to_owned()));
    lines.extend(lanes);
    let padded = lines.into_iter().map(|(label, lane)| (format!("{label:width$}"), lane));
    Some(Picture {
        lines: padded.collect(),
        legend: legend.chunks(5).map(|entries| entries.join("   ")).collect(),
    })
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
            inner.iter_mut().zip(label.chars()).for_each(|(cell, c)| *cell = c);
        }
    }
    lane.into_iter().collect()
}

fn lane(operator: &OperatorReport, timeline: &TimelineReport, axis: &Axis) -> String {
    let mut lane = axis.blank();
    if let Some((from, to)) = operator.covered_from.zip(operator.covered_to) {
        axis.cells(&mut lane, from, to).fill('.');
    }
    // The worse is drawn later, over the rest.
    let mut spans: Vec<_> = operator.spans.iter().collect();
    spans.sort_by_key(|it| (it.kind != SpanKind::Progressing, !it.during.is_excused(), it.kind));
    for span in spans {
        let symbol = match (span.kind, span.during.is_excused()) {
            (SpanKind::Progressing, _) => '=',
            (SpanKind::Degraded, true) => 'd',
            (SpanKind::Degraded, false) => 'D',
            (SpanKind::Unavailable, true) => 'u',
            (SpanKind::Unavailable, false) => 'U',
        };
        let Some(from) = span.from.or(span.to) else { continue };
        let to = span.to.unwrap_or(if span.ongoing { axis.to } else { from });
        axis.cells(&mut lane, from, to).fill(symbol);
    }
    for gap in &timeline.gaps {
        let cells = axis.cells(&mut lane, gap.from, gap.to.unwrap_or(axis.to));
        cells.iter_mut().filter(|cell| **cell == '.').for_each(|cell| *cell = GAP);
    }
    for at in operator.versions.iter().filter_map(|it| it.reported_at.or(it.reported_by)) {
        for cell in axis.cells(&mut lane, at, at) {
            *cell = if matches!(cell, 'U' | 'D') { '*' } else { VERSION };
        }
    }
    lane.into_iter().collect()
}

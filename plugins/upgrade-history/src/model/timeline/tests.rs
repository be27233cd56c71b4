//! Hand-built changes, and the tables that need several files. A time is in seconds.

use jiff::Timestamp;
use triage_client::Missing;
use triage_health::object::Status::{False, True, Unknown};

use super::change::Effect::{self, Became, Changed, Held, Message, Set};
use super::change::Timing::{self, Announced, By, WhileProgressing, Written};
use super::change::{ConditionChange, InputKind, StatusHistory, VersionChange};
use super::machines::{MachineSpan, MachineState};
use super::ranges::Range;
use super::spans::{self, SpanKind};
use super::window::{Period, Window};
use super::{InputRanges, Operator, Timeline, merge, rollout};
use crate::args::TimelineArgs;
use crate::evidence::time::Moment;
use crate::evidence::{AVAILABLE, DEGRADED, PROGRESSING};

pub const ON: Effect = Changed { from: False, to: True };
pub const OFF: Effect = Changed { from: True, to: False };

pub fn at(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap()
}

/// The install runs from 0 to 100, and an update from 1000 to 2000. Now is 10,000.
pub fn window() -> Window {
    let period = |install, from, to| Period {
        version: "2".into(),
        install,
        from: at(from),
        to: Some(at(to)),
    };
    let periods = vec![period(true, 0, 100), period(false, 1000, 2000)];
    Window { periods, since: None, until: None, now: at(10_000), grace: Default::default() }
}

pub fn machine_span(kind: MachineState, from: i64, to: i64) -> MachineSpan {
    let (first_seen, last_seen) = (at(from), at(to));
    let (from, to) = (Some(first_seen), Some(last_seen));
    let (during, update) = window().during(from, to);
    MachineSpan {
        kind,
        from,
        to,
        first_seen,
        last_seen,
        ongoing: false,
        fault: true,
        messages: Vec::new(),
        during,
        update,
        is_unresolved: false,
    }
}

pub fn seconds(ranges: &[Range]) -> Vec<(i64, i64)> {
    ranges.iter().map(|(from, to)| (from.as_second(), to.as_second())).collect()
}

pub fn change(condition: &str, effect: Effect, seconds: &[i64], untimed: u32) -> ConditionChange {
    let times = seconds.iter().map(|second| Moment::rough(at(*second))).collect();
    let (condition, message) = (condition.into(), "".into());
    ConditionChange { condition, effect, message, times, untimed, source: InputKind::Event }
}

/// A change of Degraded: its effect, its times, and how many occurrences have no time.
pub type Row<'a> = (Effect, &'a [i64], u32);

pub fn degraded(rows: &[Row]) -> Vec<ConditionChange> {
    rows.iter().map(|&(effect, times, untimed)| change(DEGRADED, effect, times, untimed)).collect()
}

/// An operator with only these changes of Degraded.
pub fn operator(rows: &[Row]) -> Operator {
    judged(StatusHistory { changes: degraded(rows), ..Default::default() })
}

fn judged(history: StatusHistory) -> Operator {
    let ranges = InputRanges { oldest_event: None, messages_end: at(0), ledger: None, gaps: &[] };
    super::operator::judge("dns", history, &ranges, &window())
}

#[test]
fn a_change_that_two_sources_have_counts_once() {
    let became = Became(True);
    let cases: [(&str, Row, &[Row], &[Row]); 8] = [
        ("the same write", (ON, &[9], 0), &[(became, &[11], 0)], &[(ON, &[9], 0)]),
        ("a later write", (ON, &[9], 0), &[(ON, &[12], 0)], &[(ON, &[9], 0), (ON, &[12], 0)]),
        ("another status", (ON, &[9], 0), &[(OFF, &[9], 0)], &[(ON, &[9], 0), (OFF, &[9], 0)]),
        (
            "one match only",
            (ON, &[9], 0),
            &[(ON, &[9], 0), (ON, &[10], 0)],
            &[(ON, &[9], 0), (ON, &[10], 0)],
        ),
        ("a repeat gets its time", (ON, &[9, 90], 2), &[(ON, &[50], 0)], &[(ON, &[9, 50, 90], 1)]),
        (
            "after the repeats",
            (ON, &[9, 20], 2),
            &[(ON, &[50], 0)],
            &[(ON, &[9, 20], 2), (ON, &[50], 0)],
        ),
        (
            "held starts it",
            (Held(True), &[9, 20], 1),
            &[],
            &[(became, &[9], 0), (Message, &[20], 1)],
        ),
        (
            "held is known",
            (Held(True), &[9], 0),
            &[(ON, &[10], 0)],
            &[(ON, &[10], 0), (Message, &[9], 0)],
        ),
    ];
    for (name, known, new, expected) in cases {
        let mut changes = degraded(&[known]);
        merge::join(&mut changes, degraded(new));
        merge::resolve_held(&mut changes);
        assert_eq!(format!("{changes:?}"), format!("{:?}", degraded(expected)), "{name}");
    }
}

#[test]
fn transitions_in_one_second_follow_each_other() {
    let (lost, found) = (Changed { from: False, to: Unknown }, Changed { from: Unknown, to: True });
    let cases: [(&[Effect], &[Effect]); 5] = [
        (&[ON, OFF], &[ON, OFF]),
        (&[OFF, ON], &[ON, OFF]),
        (&[OFF, found, lost], &[lost, found, OFF]),
        (&[OFF, Set(True)], &[Set(True), OFF]),
        (&[Set(True), Set(True), OFF], &[Set(True), Set(True), OFF]),
    ];
    for (given, expected) in cases {
        let mut changes: Vec<_> = given.iter().map(|it| change(DEGRADED, *it, &[9], 0)).collect();
        merge::order(&mut changes, SpanKind::Degraded);
        let steps = spans::steps(&changes, DEGRADED);
        assert_eq!(Vec::from_iter(steps.iter().map(|step| step.change.effect)), expected);
    }
}

#[test]
fn a_version_is_early_if_its_rollout_ends_after_the_grace_period() {
    let version = |name: &str, second, timing: Timing| {
        let (name, from, to) = (name.into(), Some("1".into()), "2".into());
        VersionChange { name, from, to, at: at(second), timing, available: None }
    };
    let (on, off) = (|at| (PROGRESSING, ON, at), |at| (PROGRESSING, OFF, at));
    let (early, in_time) = (|end| (Some(true), end), |end| (Some(false), Some(end)));
    let in_snapshot = WhileProgressing { is_dated: true };
    // The operator reports at 100. Then come an operand's time, `early`, and the rollout's end.
    let cases = [
        ("within the grace", Written, vec![on(0), off(105)], None, in_time(105)),
        ("past the grace", Announced, vec![on(0), off(106)], None, early(Some(106))),
        ("Progressing follows", Written, vec![on(102), off(200)], None, early(Some(200))),
        ("it had just ended", Written, vec![off(99), on(102), off(200)], None, in_time(100)),
        ("a later reboot", Written, vec![off(50), on(400), off(500)], None, in_time(100)),
        ("not Available", Written, vec![off(99), (AVAILABLE, ON, 160)], None, early(Some(160))),
        ("a late operand", Written, vec![off(99)], Some(170), early(Some(170))),
        ("an operand hours later", Written, vec![off(99)], Some(9000), in_time(100)),
        ("no end", Written, vec![on(0), (DEGRADED, ON, 300)], None, early(None)),
        ("the evidence ends", Written, vec![on(0)], None, (None, None)),
        ("no conditions", Written, vec![], None, (None, None)),
        ("a snapshot in the rollout", in_snapshot, vec![on(0), off(200)], None, early(Some(200))),
        ("only a bound", By, vec![on(0), off(200)], None, (None, None)),
    ];
    let no_version = Err(Missing::NotInInput(String::new()));
    let window = Window::new(&no_version, &TimelineArgs::default(), at(10_000)).unwrap();
    for (name, timing, steps, operand, expected) in cases {
        let mut history = StatusHistory::default();
        history.changes.extend(steps.iter().map(|&(of, effect, at)| change(of, effect, &[at], 0)));
        history.versions.push(version("operator", 100, timing));
        history.versions.extend(operand.map(|second| version("web", second, Written)));
        let found = &rollout::new_versions(&history, false, &window)[0];
        assert_eq!((found.early, found.rolled_out_at.map(|at| at.as_second())), expected, "{name}");
    }
}

#[test]
fn the_axis_is_widened_to_the_update_that_the_evidence_touches() {
    // When an operator's data begins, the axis, and how many parts are uncovered.
    let cases = [
        (None, (1000, 2000), 1),
        (Some(500), (500, 2000), 0),
        (Some(1500), (1000, 2000), 0),
        (Some(1950), (1000, 2000), 1),
    ];
    for (begins, axis, uncovered) in cases {
        let history = StatusHistory {
            compared: begins.map(|from| (at(from), at(2000))),
            ..Default::default()
        };
        let operator = Operator { unknown: Vec::new(), ..judged(history) };
        let mut timeline = Timeline { operators: vec![operator], ..Default::default() };
        timeline.set_axis(&window(), None);
        assert_eq!(seconds(timeline.axis.as_slice()), [axis], "{begins:?}");
        assert_eq!(timeline.uncovered().len(), uncovered, "{begins:?}");
    }
}

//! Whether a time of being NotReady or Degraded is a finding, or was to be expected.

use jiff::Timestamp;

use super::history::History;
use super::observe::{Onset, Track};
use super::span::{MachineSpan, MachineState};
use crate::evidence::time;
use crate::model::timeline::change::InputKind;
use crate::model::timeline::window::During;

/// A node that is NotReady for longer is not just starting. Bare metal needs many minutes.
const BOOT_SECONDS: i64 = 30 * 60;
/// How far a node's times may be from those of the controllers that describe it.
const NEAR_SECONDS: i64 = 120;

/// `all` are the spans of the same object. `tells_phases` says that the events would show a reboot.
pub fn is_fault(
    span: &MachineSpan,
    all: &[MachineSpan],
    history: &History,
    created: Option<Timestamp>,
    tells_phases: bool,
) -> bool {
    if !span.kind.is_bad() || span.during.is_excused() {
        return false;
    }
    if span.kind == MachineState::Degraded || span.seconds() > BOOT_SECONDS as f64 {
        return true;
    }
    let is_reboot = all.iter().any(|phase| takes_node_down(phase, span.first_seen));
    // Every node reboots in an update, and without phases nothing tells which time that was.
    let would_show_reboot = tells_phases || history.sources.contains(&InputKind::Ledger);
    let may_be_reboot = span.during == During::Update && !span.ongoing && !would_show_reboot;
    // The events of its update's first steps may have expired.
    let has_phases = all.iter().any(|other| other.kind.is_phase());
    let ends_update = !has_phases && is_updated_soon_after(history, span.last_seen);
    let joins = created.is_some_and(|at| is_near(at, at, span.first_seen));
    let leaves = history.removed_at.is_some_and(|at| is_near(at, at, span.last_seen));
    !(is_reboot || may_be_reboot || ends_update || joins || leaves)
}

fn takes_node_down(phase: &MachineSpan, at: Timestamp) -> bool {
    // A drain does not take a node down.
    if !matches!(phase.kind, MachineState::Updating | MachineState::Rebooting) {
        return false;
    }
    let end = phase.to.unwrap_or(time::plus(phase.last_seen, BOOT_SECONDS));
    is_near(phase.first_seen, end, at)
}

fn is_updated_soon_after(history: &History, at: Timestamp) -> bool {
    let soon = at..=time::plus(at, BOOT_SECONDS / 2);
    history
        .observations
        .iter()
        .any(|seen| seen.is_normal(Track::Phase, Onset::Began) && soon.contains(&seen.at))
}

fn is_near(from: Timestamp, to: Timestamp, at: Timestamp) -> bool {
    (time::plus(from, -NEAR_SECONDS)..=time::plus(to, NEAR_SECONDS)).contains(&at)
}

#[cfg(test)]
mod tests {
    use MachineState::{Degraded, Draining, NotReady, Rebooting};

    use super::*;
    use crate::model::timeline::tests::{at, machine_span as span};

    #[test]
    fn a_node_that_is_down_is_a_fault_unless_something_explains_it() {
        // The span, its phase, when the node was created, whether events tell phases, the verdict.
        let cases = [
            ("no reason", span(NotReady, 1100, 1200), None, None, true, true),
            ("at install", span(NotReady, 10, 20), None, None, true, false),
            ("a reboot", span(NotReady, 1100, 1200), Some(Rebooting), None, true, false),
            ("a drain", span(NotReady, 1100, 1200), Some(Draining), None, true, true),
            ("a long reboot", span(NotReady, 1100, 3000), Some(Rebooting), None, true, true),
            ("Degraded", span(Degraded, 1100, 1200), Some(Rebooting), None, true, true),
            ("it joins", span(NotReady, 1100, 1200), None, Some(1000), true, false),
            ("no phases", span(NotReady, 1100, 1200), None, None, false, false),
            ("no update", span(NotReady, 3000, 3100), None, None, false, true),
        ];
        for (name, down, phase, created, tells_phases, expected) in cases {
            let all = phase.map(|phase| span(phase, 1050, 1250));
            let found =
                is_fault(&down, all.as_slice(), &History::default(), created.map(at), tells_phases);
            assert_eq!(found, expected, "{name}");
        }
    }
}

//! Polling for a condition.

use std::thread::sleep;
use std::time::{Duration, Instant};

/// How long anything may take. Only a failing test waits this long, so it suits a loaded machine.
pub const PATIENCE: Duration = Duration::from_secs(240);

/// Polls until `condition` holds, and panics with `what` if it does not within [`PATIENCE`].
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    eventually_some(what, || condition().then_some(()));
}

/// Like [`eventually`], and returns what `probe` found.
#[track_caller]
pub fn eventually_some<T>(what: &str, probe: impl FnMut() -> Option<T>) -> T {
    match poll(PATIENCE, probe) {
        Some(found) => found,
        None => panic!("waited {PATIENCE:?} in vain until {what}"),
    }
}

pub(crate) fn poll<T>(limit: Duration, mut probe: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        if let Some(found) = probe() {
            return Some(found);
        }
        if start.elapsed() > limit {
            return None;
        }
        sleep((start.elapsed() / 8).clamp(Duration::from_millis(2), Duration::from_millis(200)));
    }
}

//! `-v`: each request and its time, on standard error. It is never given a header or a body.

use tokio::time::Instant;

use crate::Progress;

#[derive(Clone, Copy, Default)]
pub(super) struct Log {
    pub is_on: bool,
}

impl Log {
    pub fn say(self, what: &str, outcome: &str, started: Instant) {
        if self.is_on {
            Progress::say(&format!("{what}: {outcome} ({} ms)", started.elapsed().as_millis()));
        }
    }
}

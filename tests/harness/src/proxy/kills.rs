//! `kill -9` at each step of a write.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Fault, FaultyProxy, Request};
use crate::{Output, Plugin, eventually};

/// Where a run is killed. Writes are counted from 0.
#[derive(Debug, Clone, Copy)]
enum Step {
    Reading,
    /// Its backup is made, and the write never reaches the server.
    BeforeWrite(usize),
    /// The write lands, and the reply does not come.
    InWrite(usize),
    /// At the first read after this write.
    AfterWrite(usize),
}

impl FaultyProxy {
    /// For each step of a command that makes this many writes: calls `reset`, kills the command at
    /// that step, runs it again, and gives that second run to `check`.
    #[track_caller]
    pub fn kill_at_each_step(
        &self,
        command: &Plugin,
        writes: usize,
        mut reset: impl FnMut(),
        mut check: impl FnMut(&Output),
    ) {
        let command = command.kubeconfig(self.kubeconfig());
        let of_write = |at| [Step::BeforeWrite(at), Step::InWrite(at), Step::AfterWrite(at)];
        for step in [Step::Reading].into_iter().chain((0..writes).flat_map(of_write)) {
            reset();
            let stalls = || self.injected().values().sum::<usize>();
            let before = stalls();
            self.hold_at(step);
            let mut running = command.spawn();
            eventually("it reaches the step", || stalls() > before || !running.is_running());
            let killed = running.kill();
            self.calm();
            // A command that reads nothing after its last write has ended by now.
            let has_ended = matches!(step, Step::AfterWrite(_)) && killed.code == 0;
            assert!(killed.code == 137 || has_ended, "it was not killed at {step:?}:\n{killed}");
            let mut again = command.run();
            again.command += &format!(" (after a kill at {step:?})");
            check(&again);
        }
    }

    fn hold_at(&self, step: Step) {
        let writes_seen = AtomicUsize::new(0);
        let is_step = move |request: &Request| {
            let before = writes_seen.fetch_add(request.is_write().into(), Ordering::SeqCst);
            match step {
                Step::Reading => true,
                Step::BeforeWrite(at) | Step::InWrite(at) => request.is_write() && before == at,
                Step::AfterWrite(at) => !request.is_write() && !request.is_stream() && before > at,
            }
        };
        let fault = if let Step::InWrite(_) = step { Fault::StallMidBody } else { Fault::Stall };
        self.once(fault, is_step);
    }
}

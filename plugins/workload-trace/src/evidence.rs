//! What was read. The shapes of the objects are those of `triage_health::graph::kinds`.

use triage_client::{Fold, Line, Origin};
use triage_health::graph::LogId;
use triage_health::graph::messages::LogTail;

/// The end of a container's log.
#[derive(Default)]
pub struct Tail(pub LogTail);

impl Fold for Tail {
    /// A Go program that ends can write this much of stack traces after its last words.
    const TAIL_BYTES: Option<usize> = Some(64 << 10);

    fn line(&mut self, line: &str) -> Line {
        self.0.push(line);
        Line::Kept
    }
}

impl Tail {
    pub fn to_save(lines: &str) -> String {
        let mut tail = LogTail::default();
        lines.lines().for_each(|line| tail.push(line));
        tail.essence()
    }
}

pub fn log_id(origin: &Origin) -> Option<LogId> {
    let log = origin.pod.clone()?;
    Some(LogId {
        namespace: log.namespace,
        pod: log.pod,
        container: log.container,
        previous: log.previous,
    })
}

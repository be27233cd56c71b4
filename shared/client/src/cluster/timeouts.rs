//! Time limits. A server that has stalled costs about one timeout, however often it is asked.
//!
//! kube's timeouts are for a connection, and not for one request among those that share it.

use std::time::Duration;

use tokio::time::Instant;

use super::Failure;

/// How long a request may take.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Timeouts {
    /// With no byte arriving.
    pub silence: Option<Duration>,
    /// From start to end.
    pub total: Option<Duration>,
    pub deadline: Option<Deadline>,
}

/// The end of the time that all requests to a cluster share. Later ones fail at once.
#[derive(Debug, Clone, Copy)]
pub struct Deadline {
    started: Instant,
    length: Duration,
}

impl Deadline {
    pub fn after(length: Duration) -> Self {
        Self { started: Instant::now(), length }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Timer {
    timeouts: Timeouts,
    pub started: Instant,
}

impl Timer {
    pub fn start(timeouts: Timeouts) -> Self {
        Self { timeouts, started: Instant::now() }
    }

    pub async fn run<T>(
        self,
        step: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let Some(Wait { left, limit }) = self.shortest_wait() else { return step.await };
        tokio::time::timeout(left, step).await.map_err(|_| Failure::Silent(limit))?
    }

    fn shortest_wait(self) -> Option<Wait> {
        let Timeouts { silence, total, deadline } = self.timeouts;
        let waits = [
            silence.map(|limit| Wait { left: limit, limit }),
            total.map(|limit| Wait::since(self.started, limit)),
            deadline.map(|deadline| Wait::since(deadline.started, deadline.length)),
        ];
        waits.into_iter().flatten().min_by_key(|wait| wait.left)
    }
}

/// What is left of a limit.
struct Wait {
    left: Duration,
    limit: Duration,
}

impl Wait {
    fn since(started: Instant, limit: Duration) -> Self {
        Self { left: limit.saturating_sub(started.elapsed()), limit }
    }
}

/// How well the server has answered so far.
#[derive(Default)]
pub(super) struct Responsiveness {
    /// The end of the latest whole reply.
    answered: Option<Instant>,
    /// The longest wait for the start of such a reply.
    slowest: Duration,
    /// When a whole timeout passed with no whole reply to any request.
    stalled: Option<Instant>,
}

impl Responsiveness {
    pub fn note_reply(&mut self, waited: Duration) {
        *self = Self {
            answered: Some(Instant::now()),
            slowest: self.slowest.max(waited),
            stalled: None,
        };
    }

    /// A request that was sent at `sent` met silence for the whole timeout.
    pub fn note_silence(&mut self, sent: Instant) {
        if self.answered.is_none_or(|answered| answered < sent) {
            self.stalled = Some(Instant::now());
        }
    }

    pub fn is_stalled(&self) -> bool {
        self.stalled.is_some()
    }

    pub fn has_answered(&self) -> bool {
        self.answered.is_some()
    }

    /// The limits for a read whose earlier tries have `lost` this much time. The tries share one
    /// timeout, but each gets a short wait, enough for a server that is back. So does every read
    /// for one timeout after a stall. Then they wait in full again, in case it is only slow.
    pub fn limits(&self, full: Timeouts, lost: Duration) -> Timeouts {
        let shorten = |timeout: Duration| {
            let is_stalled = self.stalled.is_some_and(|since| since.elapsed() < timeout);
            let left = if is_stalled { Duration::ZERO } else { timeout.saturating_sub(lost) };
            let short = (timeout / 5).max(self.slowest * 2).max(Duration::from_secs(1));
            left.max(short).min(timeout)
        };
        Timeouts { silence: full.silence.map(shorten), ..full }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wait(responsiveness: &Responsiveness, lost: u64) -> u64 {
        let full = Timeouts { silence: Some(Duration::from_secs(30)), ..Timeouts::default() };
        responsiveness.limits(full, Duration::from_secs(lost)).silence.unwrap().as_secs()
    }

    #[test]
    fn the_tries_of_a_read_share_one_timeout() {
        let mut responsiveness = Responsiveness::default();
        assert_eq!([0, 10, 30, 90].map(|lost| wait(&responsiveness, lost)), [30, 20, 6, 6]);
        responsiveness.note_reply(Duration::from_secs(7));
        assert_eq!(wait(&responsiveness, 30), 14);
        responsiveness.note_reply(Duration::from_secs(25));
        assert_eq!(wait(&responsiveness, 30), 30);
        assert_eq!(responsiveness.limits(Timeouts::default(), Duration::MAX).silence, None);
    }

    #[test]
    fn a_stall_shortens_later_reads_until_a_reply_comes_or_a_timeout_passes() {
        let (mut responsiveness, before) = (Responsiveness::default(), Instant::now());
        responsiveness.note_silence(before);
        assert_eq!(wait(&responsiveness, 0), 6);
        responsiveness.note_reply(Duration::ZERO);
        assert_eq!(wait(&responsiveness, 0), 30);
        responsiveness.note_silence(before);
        assert_eq!(wait(&responsiveness, 0), 30, "another request was answered meanwhile");
        responsiveness.stalled = Instant::now().checked_sub(Duration::from_secs(31));
        assert_eq!(wait(&responsiveness, 0), 30);
    }
}

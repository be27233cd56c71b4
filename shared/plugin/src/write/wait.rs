//! The one way to wait for a write's effect. The API server may restart meanwhile, so a failed
//! read is only a reason to look again.

use std::time::Duration;

use tokio::time::{Instant, sleep_until, timeout_at};
use triage_client::Progress;

const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// However short the limit, the first look gets this long.
const FIRST_LOOK: Duration = Duration::from_secs(10);

/// What one look at the cluster showed.
#[derive(Debug, Clone, PartialEq)]
pub enum Look<T> {
    /// The wait is over, for better or worse.
    Over(T),
    /// A sentence that says what it is waiting for.
    Waiting(String),
    /// Why the cluster cannot be read.
    Unreadable(String),
}

/// The limit passed. Each variant holds the words of the last look.
#[derive(Debug, Clone, PartialEq)]
pub enum TimedOut {
    Waiting(String),
    Unreadable(String),
    /// Not even the first look ended.
    NoAnswer,
}

#[derive(Debug, Clone, Copy)]
pub struct Wait {
    started: Instant,
    limit: Duration,
    quiet: Duration,
    least_pause: Duration,
}

impl Wait {
    /// Starts the clock. A limit of 0 looks once.
    pub fn up_to(limit: Duration) -> Self {
        Self { started: Instant::now(), limit, quiet: Duration::ZERO, least_pause: Duration::ZERO }
    }

    /// Does not say what it is waiting for until this long has passed.
    pub fn quiet_for(self, quiet: Duration) -> Self {
        Self { quiet, ..self }
    }

    /// Looks no more often than this.
    pub fn every(self, least_pause: Duration) -> Self {
        Self { least_pause, ..self }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// One line on standard error, after the time so far.
    pub fn say(&self, line: &str) {
        let seconds = self.elapsed().as_secs();
        Progress::say(&format!("{:3}:{:02}  {line}", seconds / 60, seconds % 60));
    }

    /// Looks until the wait is over. It says what it waits for, and when contact goes or is back.
    pub async fn until<T>(&self, mut look: impl AsyncFnMut() -> Look<T>) -> Result<T, TimedOut> {
        let deadline = self.started + self.limit;
        let (mut last, mut said) = (TimedOut::NoAnswer, None);
        let (mut cut_off, mut pause) = (deadline.max(self.started + FIRST_LOOK), FIRST_PAUSE);
        loop {
            let began = Instant::now();
            let now = match timeout_at(cut_off, look()).await {
                Ok(Look::Over(end)) => return Ok(end),
                Ok(Look::Waiting(what)) => TimedOut::Waiting(what),
                Ok(Look::Unreadable(why)) => TimedOut::Unreadable(why),
                Err(_) => return Err(last),
            };
            match (&last, &now) {
                (TimedOut::Unreadable(_), TimedOut::Unreadable(_)) => {}
                (TimedOut::Unreadable(_), _) => self.say("The API server answers again."),
                (_, TimedOut::Unreadable(why)) => self.say(&format!("Still trying: {why}")),
                _ => {}
            }
            if let TimedOut::Waiting(what) = &now
                && self.elapsed() >= self.quiet
                && said.replace(what.clone()).as_ref() != Some(what)
            {
                self.say(what);
            }
            pause = if now == last { LONGEST_PAUSE.min(pause * 2) } else { FIRST_PAUSE };
            (last, cut_off) = (now, deadline);
            // A slow server is asked less often.
            let slowness = began.elapsed().min(LONGEST_PAUSE * 5);
            sleep_until(deadline.min(Instant::now() + pause.max(slowness).max(self.least_pause)))
                .await;
            if Instant::now() >= deadline {
                return Err(last);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_wait_outlasts_an_outage_and_always_looks_once() {
        let waiting = || Look::Waiting("a pod".to_owned());
        let mut looks = [waiting(), Look::Unreadable("down".to_owned()), Look::Over(7)].into_iter();
        let wait = Wait::up_to(Duration::from_secs(600));
        assert_eq!(wait.until(async || looks.next().unwrap()).await, Ok(7));

        let once = Wait::up_to(Duration::ZERO);
        assert_eq!(once.until(async || Look::Over(7)).await, Ok(7));
        assert_eq!(
            once.until(async || waiting()).await,
            Err(TimedOut::Waiting("a pod".to_owned()))
        );
    }
}

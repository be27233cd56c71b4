//! For a command that reads a cluster again and again: each list is read once, and then watched.
//!
//! The readers do not know of it. They ask as always, and are answered from what is held.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use jiff::Timestamp;
use serde::de::IgnoredAny;
use tokio::time::Instant;
use triage_text as text;

use super::follow::Follower;
use super::held::{Copy, Held, Known, POLL, lock};
use super::{Cluster, Failure};
use crate::evidence::ObjectNeed;
use crate::{Missing, PodLog, Query, kind};

/// Even a watched list is read again after this long, in case its watch has missed something.
const LIFE: Duration = Duration::from_hours(1);

pub struct Mirror {
    cluster: Cluster,
    held: Arc<Held>,
}

impl Mirror {
    /// Waits until a watched object has changed since the last call, or a watch has ended.
    pub async fn changed(&self) {
        self.held.drop_unused();
        self.held.changed.notified().await;
    }

    /// A server that is starting refuses reads, or says that it lacks a type. So it must be ready
    /// before it is believed. This also gets the server's time.
    pub async fn check_server(&self) -> Result<(), Missing> {
        match self.cluster.http().get("/readyz").await {
            Ok(_) | Err(Failure::Status { code: 403 | 404, .. }) => Ok(()),
            Err(Failure::Status { code: 500.., .. }) => {
                Err(Missing::Unreadable(format!("{} is not ready", self.cluster.server())))
            }
            Err(failure) => Err(self.cluster.missing("get", "/readyz", failure)),
        }
    }

    /// The next reading asks again for all that no watch keeps current.
    pub fn expire_polled(&self) {
        self.held.expire_polled();
    }

    /// The next reading asks again for everything.
    pub fn clear(&self) {
        self.held.clear();
    }

    /// The first watch that this user may not make. Its list is read each minute instead.
    pub fn unwatched(&self) -> Option<&Missing> {
        self.held.unwatched.get()
    }
}

impl Cluster {
    /// From now on, this connection answers from a mirror.
    pub fn mirror(&self) -> Mirror {
        Mirror { cluster: self.clone(), held: self.0.held.get_or_init(Arc::default).clone() }
    }

    /// For a read that cannot be watched. A mirror makes it only every few minutes. `key` names it.
    pub async fn polled<T: Clone + Send + 'static>(
        &self,
        key: String,
        read: impl Future<Output = T>,
    ) -> T {
        let Some(held) = self.0.held.get() else { return read.await };
        if let Known::Fresh(value) = held.reply(&key) {
            return value;
        }
        let value = read.await;
        held.keep_reply(key, value.clone());
        value
    }

    /// The JSON of each object at the query's URL.
    pub(super) async fn mirrored(
        &self,
        held: &Arc<Held>,
        query: &Query,
    ) -> Result<Vec<Arc<str>>, Failure> {
        let url = format!("{query}{}", query.selectors);
        if let Some(known) = held.list(&url) {
            return known;
        }
        let need = ObjectNeed::new::<IgnoredAny>(query.unfiltered());
        let (version, objects) = match self.fetch(&[&need], true).await.map(|mut all| all.remove(0))
        {
            Ok(listing) => (listing.resource_version.clone(), Ok(listing.into_jsons()?)),
            Err(refusal @ Failure::Status { code: 403 | 404, .. }) => (String::new(), Err(refusal)),
            Err(failure) => return Err(failure),
        };
        // A Lease changes every few seconds, so its watch would cost far more than its list.
        let is_worth_a_watch = objects.is_ok() && *query.kind != kind::LEASE;
        let lane = if is_worth_a_watch { held.free_lane() } else { None };
        let expires = Instant::now() + if lane.is_some() { LIFE } else { POLL };
        let copy = Arc::new(Mutex::new(Copy { objects, expires, lane }));
        let jsons = lock(&copy).jsons();
        let follower = lane.map(|lane| {
            let follower = Follower::new(self.clone(), held.clone(), need, copy.clone(), version);
            tokio::spawn(follower.run(lane)).abort_handle()
        });
        held.keep_list(url, copy, follower);
        jsons
    }

    /// The end of a log. Once it is held, only the new lines are asked for.
    pub(super) async fn mirrored_log(
        &self,
        held: &Held,
        log: &PodLog,
        url: String,
        tail: u32,
    ) -> Result<Arc<str>, Failure> {
        let earlier = match held.reply::<Result<Arc<str>, Failure>>(&url) {
            Known::Fresh(outcome) => return outcome,
            Known::Expired(Ok(lines)) if !log.previous => lines,
            Known::Expired(_) | Known::Nothing => Arc::default(),
        };
        let since = earlier.lines().next_back().and_then(time_of);
        let newer = since.map_or(String::new(), |at| format!("&sinceTime={}", text::time(at)));
        let reply = self.http().get(&format!("{url}{newer}")).await;
        let earlier = if since.is_some() { &earlier } else { "" };
        let outcome =
            reply.map(|body| joined(earlier, &text::from_bytes(&body), tail as usize).into());
        held.keep_reply(url, outcome.clone());
        outcome
    }
}

/// The kubelet puts the time before each line.
fn time_of(line: &str) -> Option<Timestamp> {
    line.split_once(' ')?.0.parse().ok()
}

/// The last `tail` lines of both. `sinceTime` has whole seconds, so the two overlap.
fn joined(earlier: &str, later: &str, tail: usize) -> String {
    let end = earlier.lines().next_back().and_then(time_of);
    let new = later.lines().skip_while(|line| end.is_some() && time_of(line) <= end);
    let lines = Vec::from_iter(earlier.lines().chain(new));
    lines[lines.len().saturating_sub(tail)..].iter().flat_map(|line| [*line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_gains_each_new_line_once_and_keeps_its_length() {
        let lines = |numbers: std::ops::Range<u8>| {
            String::from_iter(numbers.map(|n| format!("2025-06-01T12:00:00.{n}Z line {n}\n")))
        };
        assert_eq!(joined(&lines(1..4), &lines(2..6), 4), lines(2..6));
        assert_eq!(joined(&lines(1..4), &lines(3..4), 4), lines(1..4));
        assert_eq!(joined("", "no time\n", 4), "no time\n");
    }
}

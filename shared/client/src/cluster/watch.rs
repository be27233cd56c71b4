//! A watch that outlives dropped connections, outages and expired resource versions.
//!
//! kube's watcher does not notice a restore of etcd.

use std::collections::HashMap;
use std::time::Duration;

use serde::de::DeserializeOwned;
use tokio::sync::mpsc;

use super::list::parse;
use super::notice::{Notice, NoticeType, Notices};
use super::pool::Protocol;
use super::request::get_request;
use super::{Cluster, Failure};
use crate::evidence::ObjectNeed;
use crate::evidence::collected::{Entry, Header};
use crate::{Missing, Query};

const WATCH_SECONDS: u64 = 30;
/// The first watch after an outage. If it is quiet, only its end shows that the server took it.
const TRIAL_SECONDS: u64 = 1;
const PAUSE: Duration = Duration::from_millis(500);

#[derive(Debug)]
pub enum WatchEvent<T> {
    /// Everything that exists. It comes first, and again whenever changes may have been missed.
    Listed(Vec<T>),
    /// Added or changed.
    Applied(T),
    Deleted(T),
    /// Contact was lost, or never made. It comes once per outage, and trying goes on, even when
    /// forbidden or not served: a server that is starting says so too.
    Lost(Missing),
    /// Contact is back with the same data, and the server replays the changes since.
    /// If it cannot, `Listed` comes instead.
    Resumed,
}

/// The changes to one query's objects. Needs the verbs `list` and `watch`.
pub struct Watcher<T> {
    events: mpsc::Receiver<WatchEvent<T>>,
    task: tokio::task::JoinHandle<()>,
}

impl<T> Watcher<T> {
    /// The next event. No event is lost if this is dropped in a `select!`.
    pub async fn next(&mut self) -> WatchEvent<T> {
        let ended = || WatchEvent::Lost(Missing::Unreadable("the watch ended".to_owned()));
        self.events.recv().await.unwrap_or_else(ended)
    }
}

impl<T> Drop for Watcher<T> {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Cluster {
    pub fn watch<T: DeserializeOwned + Send + 'static>(&self, query: Query) -> Watcher<T> {
        let (sender, events) = mpsc::channel(256);
        let watch = Watch {
            cluster: self.clone(),
            need: ObjectNeed::new::<T>(query),
            sender,
            version: None,
            known: HashMap::new(),
            lost: None,
        };
        Watcher { events, task: tokio::spawn(watch.run()) }
    }
}

struct Watch<T> {
    cluster: Cluster,
    need: ObjectNeed,
    sender: mpsc::Sender<WatchEvent<T>>,
    /// Where to resume, or `None` to list again.
    version: Option<String>,
    /// The resourceVersion of each object, by its namespace and name, as of that version.
    known: HashMap<(Option<String>, String), Option<u64>>,
    lost: Option<std::mem::Discriminant<Missing>>,
}

impl<T: Send + 'static> Watch<T> {
    async fn run(mut self) {
        loop {
            match self.version.clone() {
                Some(version) => {
                    let outcome = self.resume(&version).await;
                    self.note_end("watch", outcome).await;
                }
                None => self.list_and_follow().await,
            }
            tokio::time::sleep(if self.lost.is_some() { PAUSE } else { PAUSE / 10 }).await;
        }
    }

    async fn list_and_follow(&mut self) {
        match self.list().await {
            Ok(version) => {
                let outcome = self.follow(&version).await;
                self.note_end("watch", outcome).await;
            }
            Err(failure) => self.note_end("list", Err(failure)).await,
        }
    }

    /// An outage is told once, unless its cause changes.
    async fn note_end(&mut self, verb: &str, outcome: Result<(), Failure>) {
        let Err(failure) = outcome else { return };
        if failure.code() == Some(410) {
            self.version = None;
            return;
        }
        let missing = self.cluster.missing(verb, &self.need.query.to_string(), failure);
        let cause = Some(std::mem::discriminant(&missing));
        if self.lost != cause {
            self.lost = cause;
            self.send(WatchEvent::Lost(missing)).await;
        }
    }

    async fn send(&self, event: WatchEvent<T>) {
        // The receiver aborts this task when it goes.
        let _ = self.sender.send(event).await;
    }

    /// Gives the version to watch from.
    async fn list(&mut self) -> Result<String, Failure> {
        let listing = self.cluster.list(&[&self.need], false).await?.remove(0);
        if let Some(cause) = listing.malformed {
            return Err(Failure::Unusable(cause));
        }
        self.version = Some(listing.resource_version.clone());
        self.lost = None;
        self.known =
            listing.entries.iter().map(|entry| (key(entry), entry.resource_version)).collect();
        let objects = listing.entries.into_iter().map(Entry::into_value).collect();
        self.send(WatchEvent::Listed(objects)).await;
        Ok(listing.resource_version)
    }

    /// After a restore of etcd, the server takes a watch from a version that it has not reached, or
    /// has reached with other writes. It reports no error, and the changes never come.
    async fn resume(&mut self, version: &str) -> Result<(), Failure> {
        if self.has_same_history(version).await? {
            return self.follow(version).await;
        }
        self.version = None;
        let reason = format!("{} went back in time, as after a restore of etcd", self.need.query);
        let missing = Missing::Unreadable(reason);
        self.lost = Some(std::mem::discriminant(&missing));
        self.send(WatchEvent::Lost(missing)).await;
        Ok(())
    }

    async fn has_same_history(&self, version: &str) -> Result<bool, Failure> {
        let Ok(ours) = version.parse::<u64>() else { return Ok(true) };
        let is_behind = |theirs: &str| theirs.parse::<u64>().is_ok_and(|theirs| theirs < ours);
        if self.lost.is_none() {
            return Ok(!is_behind(&self.cluster.current_version(&self.need.query).await?));
        }
        // What has not been written since must be what this watch last saw.
        let listing = self.cluster.list(&[&self.need], false).await?.remove(0);
        for entry in &listing.entries {
            let is_older = entry.resource_version <= Some(ours);
            if is_older && self.known.get(&key(entry)) != Some(&entry.resource_version) {
                return Ok(false);
            }
        }
        Ok(!is_behind(&listing.resource_version))
    }

    async fn follow(&mut self, version: &str) -> Result<(), Failure> {
        let seconds = if self.lost.is_some() { TRIAL_SECONDS } else { WATCH_SECONDS };
        let request =
            get_request(&self.cluster.watch_url(&self.need.query, version, seconds).await?)?;
        let mut notices =
            Notices::open(self.cluster.http(), request, Protocol::Http1, WATCH_SECONDS).await?;
        while let Some(line) = notices.next_line().await? {
            if let Err(failure) = self.take(&line).await {
                // After a notice that cannot be used, only a new list is sure to be whole.
                self.version = None;
                return Err(failure);
            }
        }
        self.end_outage().await;
        Ok(())
    }

    /// A 200 is not enough for this. A server that cannot replay, as after a restart, answers 200
    /// too, and then sends a 410 as its first notice.
    async fn end_outage(&mut self) {
        if self.lost.take().is_some() {
            self.send(WatchEvent::Resumed).await;
        }
    }

    async fn take(&mut self, line: &[u8]) -> Result<(), Failure> {
        let notice = Notice::parse(line)?;
        let json = notice.object.get();
        self.end_outage().await;
        let header: Header = parse(json.as_bytes())?;
        self.version = header.metadata.resource_version.map(Into::into);
        if notice.r#type == NoticeType::Bookmark {
            return Ok(());
        }
        let entry = self.need.served_entry(json, false).map_err(Failure::Unusable)?;
        let Some(entry) = entry else { return Ok(()) };
        if notice.r#type == NoticeType::Deleted {
            self.known.remove(&key(&entry));
            self.send(WatchEvent::Deleted(entry.into_value())).await;
        } else {
            self.known.insert(key(&entry), entry.resource_version);
            self.send(WatchEvent::Applied(entry.into_value())).await;
        }
        Ok(())
    }
}

fn key(entry: &Entry) -> (Option<String>, String) {
    (entry.namespace.clone(), entry.name.clone())
}

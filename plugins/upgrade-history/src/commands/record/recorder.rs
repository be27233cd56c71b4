//! Turns what the cluster's lists and watches give into records.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use triage_client::cluster::{Cluster, WatchEvent};
use triage_client::{Answer, Missing, Progress};
use triage_health::object::{ClusterOperator, ClusterVersion};
use triage_plugin::StopSignal;
use triage_text as text;

use super::file::LedgerFile;
use super::streams::{Feed, Recorded};
use crate::evidence::event::WireEvent;
use crate::evidence::ledger::RecordBody;
use crate::evidence::nodes::{Node, Pool};
use crate::evidence::time;

/// After a kill, the gap begins at the last line, so at most this much too early.
const HEARTBEAT: Duration = Duration::from_secs(30);
/// How soon a ledger that was removed is noticed, if nothing is written.
const FILE_CHECK: Duration = Duration::from_secs(1);
/// A watch that expired worked until its last connection, which lasts no longer than this.
const CONNECTION_SECONDS: i64 = 45;

pub struct Recorder {
    file: LedgerFile,
    name: String,
    skew: SignedDuration,
    /// When each stream last gave objects.
    last_received: BTreeMap<Feed, Timestamp>,
    lost: BTreeSet<Feed>,
}

impl Recorder {
    pub fn new(file: LedgerFile, name: String, skew: SignedDuration) -> Self {
        Self { file, name, skew, last_received: BTreeMap::new(), lost: BTreeSet::new() }
    }

    pub async fn run(
        &mut self,
        cluster: &Cluster,
        cluster_id: Option<String>,
        once: bool,
    ) -> io::Result<()> {
        self.append(RecordBody::Start { cluster_id, once })?;
        if once {
            self.list_once(cluster).await?;
        } else {
            self.watch(cluster).await?;
        }
        self.append(RecordBody::Stop)?;
        self.file.sync()?;
        let changes = text::count(self.file.changes, "change");
        Progress::say(&format!("Recorded {changes} in {}", self.name));
        Ok(())
    }

    pub fn has_lost_stream(&self) -> bool {
        !self.lost.is_empty()
    }

    fn now(&self) -> Timestamp {
        time::millis(time::shifted(Timestamp::now(), self.skew))
    }

    fn append(&mut self, body: RecordBody) -> io::Result<()> {
        self.file.append(self.now(), body)
    }

    async fn list_once(&mut self, cluster: &Cluster) -> io::Result<()> {
        let (versions, operators, events, nodes, pools) = tokio::join!(
            cluster.read::<ClusterVersion>(ClusterVersion::query()),
            cluster.read::<ClusterOperator>(ClusterOperator::query()),
            cluster.read::<WireEvent>(WireEvent::query()),
            cluster.read::<Node>(Node::query()),
            cluster.read::<Pool>(Pool::query()),
        );
        self.take(as_watch_event(versions))?;
        self.take(as_watch_event(operators))?;
        self.take(as_watch_event(events))?;
        self.take(as_watch_event(nodes))?;
        self.take_pools(as_watch_event(pools)).map(drop)
    }

    async fn watch(&mut self, cluster: &Cluster) -> io::Result<()> {
        let mut versions = cluster.watch::<ClusterVersion>(ClusterVersion::query());
        let mut operators = cluster.watch::<ClusterOperator>(ClusterOperator::query());
        let mut events = cluster.watch::<WireEvent>(WireEvent::query());
        let mut nodes = cluster.watch::<Node>(Node::query());
        let mut pools = Some(cluster.watch::<Pool>(Pool::query()));
        let mut file_check = tokio::time::interval(FILE_CHECK);
        file_check.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        let mut heartbeat = tokio::time::interval(HEARTBEAT);
        heartbeat.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        heartbeat.reset();
        let mut stop = StopSignal::listen()?;
        let mut has_announced = false;
        loop {
            tokio::select! {
                biased;
                () = stop.requested() => return Ok(()),
                event = operators.next() => self.take(event)?,
                event = versions.next() => self.take(event)?,
                event = events.next() => self.take(event)?,
                event = nodes.next() => self.take(event)?,
                Some(event) = async { Some(pools.as_mut()?.next().await) } => {
                    if !self.take_pools(event)? {
                        pools = None;
                    }
                }
                _ = file_check.tick() => self.file.check()?,
                _ = heartbeat.tick() => {
                    self.append(RecordBody::Alive)?;
                    self.file.sync()?;
                }
            }
            if !has_announced && self.is_under_way() {
                has_announced = true;
                let count = |feed, noun| text::count(self.file.names(feed).len(), noun);
                Progress::say(&format!(
                    "Recording {}, {} and {} in {}. Press Ctrl-C to stop.",
                    count(Feed::OPERATORS, "operator"),
                    count(Node::FEED, "node"),
                    count(Pool::FEED, "pool"),
                    self.name
                ));
            }
        }
    }

    fn is_under_way(&self) -> bool {
        let is_listed = |feed: &Feed| self.last_received.contains_key(feed);
        let has_answer = |feed: &Feed| is_listed(feed) || self.lost.contains(feed);
        [ClusterVersion::FEED, Feed::OPERATORS].iter().all(is_listed)
            && [WireEvent::FEED, Node::FEED, Pool::FEED].iter().all(has_answer)
    }

    /// Gives false for a cluster that has no pools, such as a hosted one. If the ledger has pools,
    /// the server is only starting.
    fn take_pools(&mut self, event: WatchEvent<Pool>) -> io::Result<bool> {
        let has_none = matches!(event, WatchEvent::Lost(Missing::NotServed(_)))
            && !self.last_received.contains_key(&Pool::FEED)
            && self.file.names(Pool::FEED).is_empty();
        self.take(if has_none { WatchEvent::Listed(Vec::new()) } else { event })?;
        Ok(!has_none)
    }

    fn take<T: Recorded>(&mut self, event: WatchEvent<T>) -> io::Result<()> {
        let (feed, now) = (T::FEED, self.now());
        match event {
            WatchEvent::Listed(objects) => self.take_list(objects, now),
            WatchEvent::Applied(object) => {
                self.last_received.insert(feed, now);
                object.record(false).map_or(Ok(()), |body| self.append(body))
            }
            WatchEvent::Deleted(object) => match object.removable() {
                Some(name) => self.append(feed.deleted(name.to_owned())),
                None => Ok(()),
            },
            WatchEvent::Lost(missing) => {
                Progress::say(&format!("Not recording {}: {missing}", T::query()));
                self.append(feed.lost(now, missing.to_string()))?;
                self.lost.insert(feed);
                Ok(())
            }
            WatchEvent::Resumed => self.synced::<T>(true, None),
        }
    }

    fn take_list<T: Recorded>(&mut self, objects: Vec<T>, now: Timestamp) -> io::Result<()> {
        let feed = T::FEED;
        if let Some(last_received) = self.last_received.insert(feed, now)
            && !self.lost.contains(&feed)
        {
            let since = last_received.max(time::plus(now, -CONNECTION_SECONDS));
            self.append(feed.lost(since, "the watch expired".into()))?;
        }
        let present: BTreeSet<&str> = objects.iter().filter_map(T::removable).collect();
        for name in self.file.names(feed) {
            if !present.contains(name.as_str()) {
                self.append(feed.deleted(name))?;
            }
        }
        let count = (feed != WireEvent::FEED).then_some(objects.len());
        for body in objects.into_iter().filter_map(|object| object.record(true)) {
            self.append(body)?;
        }
        self.synced::<T>(false, count)
    }

    fn synced<T: Recorded>(&mut self, replayed: bool, count: Option<usize>) -> io::Result<()> {
        self.append(T::FEED.synced(replayed, count))?;
        if self.lost.remove(&T::FEED) {
            Progress::say(&format!("Resumed recording {}", T::query()));
        }
        Ok(())
    }
}

fn as_watch_event<T>(answer: Answer<T>) -> WatchEvent<T> {
    match answer {
        Answer::Complete(objects) => WatchEvent::Listed(objects),
        Answer::Partial(_, reason) => WatchEvent::Lost(Missing::Unreadable(reason)),
        Answer::Missing(missing) => WatchEvent::Lost(missing),
    }
}

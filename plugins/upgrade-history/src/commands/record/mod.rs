//! `record`: watches the cluster and appends each change to a ledger.

mod file;
mod streams;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::Duration;

use file::LedgerFile;
use jiff::{SignedDuration, Timestamp};
use streams::{Feed, Recorded};
use triage_client::cluster::{Cluster, WatchEvent};
use triage_client::{Answer, Error, Missing, Progress};
use triage_health::object::{ClusterOperator, ClusterVersion};
use triage_plugin::{Exit, Session, StopSignal};
use triage_text as text;

use crate::args::RecordArgs;
use crate::evidence::event::WireEvent;
use crate::evidence::ledger::{RecordBody, Stream};
use crate::evidence::nodes::{Node, Pool};
use crate::evidence::time;

/// After a kill, the gap begins at the last line, so at most this much too early.
const HEARTBEAT: Duration = Duration::from_secs(30);
/// How soon a ledger that was removed is noticed, if nothing is written.
const FILE_CHECK: Duration = Duration::from_secs(1);
/// A watch that expired worked until its last connection, which lasts no longer than this.
const CONNECTION_SECONDS: i64 = 45;
/// The server's `Date` is cut to the second and takes time to arrive, so a smaller difference is not skew.
const LEAST_SKEW: SignedDuration = SignedDuration::from_secs(3);

pub async fn run(args: &RecordArgs, session: &Session) -> anyhow::Result<Exit> {
    if session.output().format() != "table" {
        return Err(
            Error::Usage("record does not take -o; it writes only the ledger file".into()).into()
        );
    }
    session.refuse_evidence_flags()?;
    let cluster = session.source().cluster().await?;
    let failed = |error: io::Error| Error::file(&args.file, error);
    let open = || LedgerFile::open(&args.file).map_err(failed);
    // A server that cannot be used leaves no empty file behind.
    let existing = args.file.exists().then(open).transpose()?;
    let waits_for_cluster = !args.once && existing.as_ref().is_some_and(|file| file.is_resumed);
    let (cluster_id, skew) = first_contact(&cluster, waits_for_cluster).await?;
    let file = existing.map_or_else(open, Ok)?;
    if let Some((old, new)) = file.cluster_id.as_ref().zip(cluster_id.as_ref())
        && old != new
    {
        let cause =
            format!("this is the ledger of cluster {old}, not of cluster {new}; choose a new file");
        return Err(Error::file(&args.file, cause).into());
    }

    let name = args.file.display().to_string();
    let mut recorder =
        Recorder { file, name, skew, last_received: BTreeMap::new(), lost: BTreeSet::new() };
    recorder.append(RecordBody::Start { cluster_id, once: args.once }).map_err(failed)?;
    match args.once {
        true => recorder.list_once(&cluster).await.map_err(failed)?,
        false => recorder.watch(&cluster).await.map_err(failed)?,
    }
    recorder.append(RecordBody::Stop).and_then(|()| recorder.file.sync()).map_err(failed)?;
    let changes = text::count(recorder.file.changes, "change");
    Progress::say(&format!("Recorded {changes} in {}", recorder.name));
    if args.once && !recorder.lost.is_empty() {
        return Err(Error::Failed(
            "some objects could not be read, so the ledger is incomplete".to_owned(),
        )
        .into());
    }
    Ok(Exit::Ok)
}

/// The cluster's ID, and how far its clock is ahead of this machine's. A recorder that is restarted
/// during an outage waits for its end.
async fn first_contact(
    cluster: &Cluster,
    waits_for_cluster: bool,
) -> Result<(Option<String>, SignedDuration), Error> {
    let mut has_announced = false;
    loop {
        let answer = cluster.read::<ClusterVersion>(ClusterVersion::query()).await;
        match answer.missing() {
            None => {
                let skew = cluster.time().map(|time| time.duration_since(Timestamp::now()));
                let skew = skew.filter(|skew| skew.abs() > LEAST_SKEW).unwrap_or_default();
                return Ok((answer.into_known().pop().and_then(|it| it.spec.cluster_id), skew));
            }
            // A server that is starting may also answer Forbidden or NotFound.
            Some(missing)
                if waits_for_cluster
                    && (has_announced || matches!(missing, Missing::Unreadable(_))) =>
            {
                if !std::mem::replace(&mut has_announced, true) {
                    Progress::say(&format!("Waiting for the cluster: {missing}"));
                }
                tokio::time::sleep(Duration::from_secs(1)).await;
            }
            Some(missing) => return Err(Error::Failed(missing.to_string())),
        }
    }
}

struct Recorder {
    file: LedgerFile,
    name: String,
    skew: SignedDuration,
    /// When each stream last gave objects.
    last_received: BTreeMap<Feed, Timestamp>,
    lost: BTreeSet<Feed>,
}

impl Recorder {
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
            WatchEvent::Listed(objects) => {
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
                let count = (feed != Feed::Main(Stream::Events)).then_some(objects.len());
                for body in objects.into_iter().filter_map(|object| object.record(true)) {
                    self.append(body)?;
                }
                self.synced::<T>(false, count)
            }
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

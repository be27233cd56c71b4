//! `record`: watches the cluster and appends each change to a ledger.

mod file;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::Duration;

use file::LedgerFile;
use jiff::{SignedDuration, Timestamp};
use triage::live::{Cluster, WatchEvent};
use triage::object::{ClusterOperator, ClusterVersion};
use triage::{Answer, Error, Exit, Missing, Progress, Query, Session, kind, text};

use crate::args::RecordArgs;
use crate::evidence::event::{self, Content, Event, WireEvent};
use crate::evidence::ledger::{RecordBody, Stream};
use crate::evidence::time;
use crate::gather;

/// After a kill, the gap begins at the last line, so at most this much too early.
const HEARTBEAT: Duration = Duration::from_secs(30);
/// A watch that expired worked until its last connection, which lasts no longer than this.
const CONNECTION_SECONDS: i64 = 45;
/// The server's `Date` is cut to the second and takes time to arrive, so a smaller difference is not skew.
const LEAST_SKEW: SignedDuration = SignedDuration::from_secs(3);

/// An object that is recorded.
trait Recorded: serde::de::DeserializeOwned + Send + 'static {
    const STREAM: Stream;
    fn query() -> Query;
    fn record(self, listed: bool) -> Option<RecordBody>;

    /// Its name, if its removal is recorded.
    fn removable(&self) -> Option<&str> {
        None
    }
}

impl Recorded for ClusterVersion {
    const STREAM: Stream = Stream::ClusterVersions;

    fn query() -> Query {
        gather::version_query()
    }

    fn record(self, listed: bool) -> Option<RecordBody> {
        Some(RecordBody::ClusterVersion { listed, object: self.into() })
    }
}

impl Recorded for ClusterOperator {
    const STREAM: Stream = Stream::ClusterOperators;

    fn query() -> Query {
        gather::operators_query()
    }

    fn record(self, listed: bool) -> Option<RecordBody> {
        Some(RecordBody::ClusterOperator { listed, object: self.into() })
    }

    fn removable(&self) -> Option<&str> {
        Some(&self.metadata.name)
    }
}

impl Recorded for WireEvent {
    const STREAM: Stream = Stream::Events;

    fn query() -> Query {
        Query::list(&kind::EVENT).reasons(event::is_wanted)
    }

    fn record(self, _: bool) -> Option<RecordBody> {
        let says_nothing = matches!(Event::from(self.clone()).content, Content::Nothing);
        (!says_nothing).then(|| RecordBody::Event { object: self.into() })
    }
}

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
    last_received: BTreeMap<Stream, Timestamp>,
    lost: BTreeSet<Stream>,
}

impl Recorder {
    fn now(&self) -> Timestamp {
        time::millis(time::shifted(Timestamp::now(), self.skew))
    }

    fn append(&mut self, body: RecordBody) -> io::Result<()> {
        self.file.append(self.now(), body)
    }

    async fn list_once(&mut self, cluster: &Cluster) -> io::Result<()> {
        let (versions, operators, events) = tokio::join!(
            cluster.read::<ClusterVersion>(ClusterVersion::query()),
            cluster.read::<ClusterOperator>(ClusterOperator::query()),
            cluster.read::<WireEvent>(WireEvent::query()),
        );
        self.take(as_watch_event(versions))?;
        self.take(as_watch_event(operators))?;
        self.take(as_watch_event(events))
    }

    async fn watch(&mut self, cluster: &Cluster) -> io::Result<()> {
        let mut versions = cluster.watch::<ClusterVersion>(ClusterVersion::query());
        let mut operators = cluster.watch::<ClusterOperator>(ClusterOperator::query());
        let mut events = cluster.watch::<WireEvent>(WireEvent::query());
        let mut heartbeat = tokio::time::interval(HEARTBEAT);
        heartbeat.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        heartbeat.reset();
        let mut stop = std::pin::pin!(asked_to_stop());
        let mut has_announced = false;
        loop {
            tokio::select! {
                biased;
                outcome = &mut stop => return outcome,
                event = operators.next() => self.take(event)?,
                event = versions.next() => self.take(event)?,
                event = events.next() => self.take(event)?,
                _ = heartbeat.tick() => {
                    self.append(RecordBody::Alive)?;
                    self.file.sync()?;
                }
            }
            let is_listed = |stream| self.last_received.contains_key(&stream);
            if !has_announced
                && is_listed(Stream::ClusterVersions)
                && is_listed(Stream::ClusterOperators)
                && (is_listed(Stream::Events) || self.lost.contains(&Stream::Events))
            {
                has_announced = true;
                let operators = text::count(self.file.operators().len(), "operator");
                Progress::say(&format!(
                    "Recording {operators} in {}. Press Ctrl-C to stop.",
                    self.name
                ));
            }
        }
    }

    fn take<T: Recorded>(&mut self, event: WatchEvent<T>) -> io::Result<()> {
        let (stream, now) = (T::STREAM, self.now());
        match event {
            WatchEvent::Listed(objects) => {
                if let Some(last_received) = self.last_received.insert(stream, now)
                    && !self.lost.contains(&stream)
                {
                    let since = last_received.max(time::plus(now, -CONNECTION_SECONDS));
                    self.append(RecordBody::Lost {
                        stream,
                        since,
                        reason: "the watch expired".into(),
                    })?;
                }
                if stream == Stream::ClusterOperators {
                    let present: BTreeSet<&str> = objects.iter().filter_map(T::removable).collect();
                    for name in self.file.operators() {
                        if !present.contains(name.as_str()) {
                            self.append(RecordBody::OperatorDeleted { name })?;
                        }
                    }
                }
                for body in objects.into_iter().filter_map(|object| object.record(true)) {
                    self.append(body)?;
                }
                self.synced::<T>(false)
            }
            WatchEvent::Applied(object) => {
                self.last_received.insert(stream, now);
                object.record(false).map_or(Ok(()), |body| self.append(body))
            }
            WatchEvent::Deleted(object) => match object.removable() {
                Some(name) => self.append(RecordBody::OperatorDeleted { name: name.to_owned() }),
                None => Ok(()),
            },
            WatchEvent::Lost(missing) => {
                self.lost.insert(stream);
                Progress::say(&format!("Not recording {}: {missing}", T::query()));
                self.append(RecordBody::Lost { stream, since: now, reason: missing.to_string() })
            }
            WatchEvent::Resumed => self.synced::<T>(true),
        }
    }

    fn synced<T: Recorded>(&mut self, replayed: bool) -> io::Result<()> {
        self.append(RecordBody::Synced { stream: T::STREAM, replayed })?;
        if self.lost.remove(&T::STREAM) {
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

#[cfg(unix)]
async fn asked_to_stop() -> io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::select! {
        outcome = tokio::signal::ctrl_c() => outcome,
        _ = terminate.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn asked_to_stop() -> io::Result<()> {
    tokio::signal::ctrl_c().await
}

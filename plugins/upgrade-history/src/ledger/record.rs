//! `record`: watches the cluster and appends each change to a ledger.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use triage::live::{Cluster, WatchEvent};
use triage::{Answer, Error, Exit, Missing, Progress, Query, Session, kind, text};

use super::file::LedgerFile;
use super::{News, Stream};
use crate::args::RecordArgs;
use crate::event::{self, Event, Says, WireEvent};
use crate::objects::{ClusterOperator, ClusterVersion, VERSION_NAME};
use crate::when;

/// After a kill, the gap begins at the last line, so at most this much too early.
const HEARTBEAT: Duration = Duration::from_secs(30);
/// A watch that expired was in order until its last connection, which lasts no longer than this.
const CONNECTION_SECONDS: i64 = 45;
/// The server's `Date` is cut to the second and takes time to arrive, so less is no skew.
const LEAST_SKEW: SignedDuration = SignedDuration::from_secs(3);

/// An object that is recorded.
trait Recorded: serde::de::DeserializeOwned + Send + 'static {
    const STREAM: Stream;
    fn query() -> Query;
    fn news(self, listed: bool) -> Option<News>;

    /// Its name, if its removal is recorded.
    fn removable(&self) -> Option<&str> {
        None
    }
}

impl Recorded for ClusterVersion {
    const STREAM: Stream = Stream::ClusterVersions;

    fn query() -> Query {
        Query::get(&kind::CLUSTER_VERSION, VERSION_NAME)
    }

    fn news(self, listed: bool) -> Option<News> {
        Some(News::ClusterVersion { listed, object: self.into() })
    }
}

impl Recorded for ClusterOperator {
    const STREAM: Stream = Stream::ClusterOperators;

    fn query() -> Query {
        Query::list(&kind::CLUSTER_OPERATOR)
    }

    fn news(self, listed: bool) -> Option<News> {
        Some(News::ClusterOperator { listed, object: self.into() })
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

    fn news(self, _: bool) -> Option<News> {
        let says_nothing = matches!(Event::from(self.clone()).says, Says::Nothing);
        (!says_nothing).then(|| News::Event { object: self.into() })
    }
}

pub async fn record(args: &RecordArgs, session: &Session) -> anyhow::Result<Exit> {
    if session.format() != "table" {
        return Err(Error::Usage("record writes only its ledger, and takes no -o".into()).into());
    }
    session.refuse_evidence_flags()?;
    let cluster = session.cluster().await?;
    let failed = |error: io::Error| Error::file(&args.file, error);
    let open = || LedgerFile::open(&args.file).map_err(failed);
    // A server that cannot be used leaves no empty file behind.
    let existing = args.file.exists().then(open).transpose()?;
    let is_patient = !args.once && existing.as_ref().is_some_and(|file| file.is_resumed);
    let (cluster_id, skew) = first_contact(&cluster, is_patient).await?;
    let file = existing.map_or_else(open, Ok)?;
    if let Some((old, new)) = file.cluster_id.as_ref().zip(cluster_id.as_ref())
        && old != new
    {
        let cause =
            format!("it is the ledger of cluster {old}, and this is {new}; name a new file");
        return Err(Error::file(&args.file, cause).into());
    }

    let name = args.file.display().to_string();
    let mut recorder = Recorder { file, name, skew, heard: BTreeMap::new(), lost: BTreeSet::new() };
    recorder.append(News::Start { cluster_id, once: args.once }).map_err(failed)?;
    match args.once {
        true => recorder.look(&cluster).await.map_err(failed)?,
        false => recorder.follow(&cluster).await.map_err(failed)?,
    }
    recorder.append(News::Stop).and_then(|()| recorder.file.sync()).map_err(failed)?;
    let changes = text::count(recorder.file.changes, "change");
    Progress::say(&format!("Recorded {changes} in {}", recorder.name));
    if args.once && !recorder.lost.is_empty() {
        return Err(Error::Failed("the record is incomplete".to_owned()).into());
    }
    Ok(Exit::Ok)
}

/// The cluster's ID, and how far its clock is ahead of this machine's. A recorder that is restarted
/// during an outage waits for its end.
async fn first_contact(
    cluster: &Cluster,
    is_patient: bool,
) -> Result<(Option<String>, SignedDuration), Error> {
    let mut has_said = false;
    loop {
        let answer = cluster.read::<ClusterVersion>(ClusterVersion::query()).await;
        match answer.missing() {
            None => {
                let skew = cluster.time().map(|time| time.duration_since(Timestamp::now()));
                let skew = skew.filter(|skew| skew.abs() > LEAST_SKEW).unwrap_or_default();
                return Ok((answer.into_known().pop().and_then(|it| it.spec.cluster_id), skew));
            }
            // A server that is starting also forbids, and denies its types.
            Some(missing)
                if is_patient && (has_said || matches!(missing, Missing::Unreadable(_))) =>
            {
                if !std::mem::replace(&mut has_said, true) {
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
    heard: BTreeMap<Stream, Timestamp>,
    lost: BTreeSet<Stream>,
}

impl Recorder {
    fn now(&self) -> Timestamp {
        when::millis(when::shifted(Timestamp::now(), self.skew))
    }

    fn append(&mut self, news: News) -> io::Result<()> {
        self.file.append(self.now(), news)
    }

    async fn look(&mut self, cluster: &Cluster) -> io::Result<()> {
        let (versions, operators, events) = tokio::join!(
            cluster.read::<ClusterVersion>(ClusterVersion::query()),
            cluster.read::<ClusterOperator>(ClusterOperator::query()),
            cluster.read::<WireEvent>(WireEvent::query()),
        );
        self.take(as_notice(versions))?;
        self.take(as_notice(operators))?;
        self.take(as_notice(events))
    }

    async fn follow(&mut self, cluster: &Cluster) -> io::Result<()> {
        let mut versions = cluster.watch::<ClusterVersion>(ClusterVersion::query());
        let mut operators = cluster.watch::<ClusterOperator>(ClusterOperator::query());
        let mut events = cluster.watch::<WireEvent>(WireEvent::query());
        let mut heartbeat = tokio::time::interval(HEARTBEAT);
        heartbeat.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
        heartbeat.reset();
        let mut stop = std::pin::pin!(asked_to_stop());
        let mut has_said = false;
        loop {
            tokio::select! {
                biased;
                outcome = &mut stop => return outcome,
                notice = operators.next() => self.take(notice)?,
                notice = versions.next() => self.take(notice)?,
                notice = events.next() => self.take(notice)?,
                _ = heartbeat.tick() => {
                    self.append(News::Alive)?;
                    self.file.sync()?;
                }
            }
            let is_settled = |stream| self.heard.contains_key(&stream);
            if !has_said
                && is_settled(Stream::ClusterVersions)
                && is_settled(Stream::ClusterOperators)
                && (is_settled(Stream::Events) || self.lost.contains(&Stream::Events))
            {
                has_said = true;
                let operators = text::count(self.file.operators().len(), "operator");
                Progress::say(&format!("Recording {operators} in {}; Ctrl-C ends it", self.name));
            }
        }
    }

    fn take<T: Recorded>(&mut self, notice: WatchEvent<T>) -> io::Result<()> {
        let (stream, now) = (T::STREAM, self.now());
        match notice {
            WatchEvent::Listed(objects) => {
                if let Some(heard) = self.heard.insert(stream, now)
                    && !self.lost.contains(&stream)
                {
                    let since = heard.max(when::plus(now, -CONNECTION_SECONDS));
                    self.append(News::Lost { stream, since, reason: "the watch expired".into() })?;
                }
                if stream == Stream::ClusterOperators {
                    let present: BTreeSet<&str> = objects.iter().filter_map(T::removable).collect();
                    for name in self.file.operators() {
                        if !present.contains(name.as_str()) {
                            self.append(News::OperatorDeleted { name })?;
                        }
                    }
                }
                for news in objects.into_iter().filter_map(|object| object.news(true)) {
                    self.append(news)?;
                }
                self.synced::<T>(false)
            }
            WatchEvent::Applied(object) => {
                self.heard.insert(stream, now);
                object.news(false).map_or(Ok(()), |news| self.append(news))
            }
            WatchEvent::Deleted(object) => match object.removable() {
                Some(name) => self.append(News::OperatorDeleted { name: name.to_owned() }),
                None => Ok(()),
            },
            WatchEvent::Lost(missing) => {
                self.lost.insert(stream);
                Progress::say(&format!("No contact for {}: {missing}", T::query()));
                self.append(News::Lost { stream, since: now, reason: missing.to_string() })
            }
            WatchEvent::Resumed => self.synced::<T>(true),
        }
    }

    fn synced<T: Recorded>(&mut self, replayed: bool) -> io::Result<()> {
        self.append(News::Synced { stream: T::STREAM, replayed })?;
        if self.lost.remove(&T::STREAM) {
            Progress::say(&format!("Contact is back for {}", T::query()));
        }
        Ok(())
    }
}

fn as_notice<T>(answer: Answer<T>) -> WatchEvent<T> {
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

//! Folds a ledger into the states, events and gaps that it holds.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use triage_client::{Fold, Line, TextKind, Weight};
use triage_health::object::{ClusterOperator, ClusterVersion};

use super::{
    FORMAT_VERSION, MachineRecords, MachineStream, Record, RecordBody, Stream, format_version,
};
use crate::evidence::event::Event;
use crate::evidence::nodes::{Node, Pool};
use crate::evidence::snapshots::VersionSnapshots;

pub static LEDGER: TextKind = TextKind {
    name: "ledger",
    what: "a ledger from `record`",
    needles: &[],
    pod_logs: |_| false,
    recognises: Some(|sample| sample.head.contains("\"cluster-triage/ledger\"")),
    weight: Weight::Needed,
    to_save: str::to_owned,
};

#[derive(Debug, Default)]
pub struct Ledger {
    /// The times of its first and last record.
    pub span: Option<(Timestamp, Timestamp)>,
    pub cluster_ids: BTreeSet<String>,
    /// The newest.
    pub version: Option<ClusterVersion>,
    pub snapshots: VersionSnapshots,
    /// The states of each operator, oldest first.
    pub operators: BTreeMap<String, Vec<RecordedOperator>>,
    /// The operators that are gone at its end.
    pub deleted: BTreeSet<String>,
    /// When each operator was deleted. It may have been created again.
    pub deletions: Vec<(String, Timestamp)>,
    pub nodes: MachineRecords<Node>,
    pub pools: MachineRecords<Pool>,
    pub events: Vec<Event>,
    /// Whether the recorder could read events.
    pub has_events: bool,
    /// Whether it holds more than one reading of the operators.
    pub has_history: bool,
    pub gaps: Vec<Gap>,
    /// The streams that the last gap waits for.
    down: BTreeSet<Stream>,
    /// It holds every operator of one list.
    has_operator_list: bool,
    /// Its first record starts a recorder, and no list of operators has followed yet.
    awaits_first_list: bool,
    has_stopped: bool,
    is_once: bool,
    lines: usize,
    damaged: Vec<usize>,
    newer_format: Option<u32>,
}

/// One state of an operator.
#[derive(Debug, Clone)]
pub struct RecordedOperator {
    pub at: Timestamp,
    /// It came from a watch, so no state lies between it and the one before.
    pub is_watched: bool,
    pub operator: ClusterOperator,
}

/// A time during which the recorder saw nothing.
#[derive(Debug, Clone)]
pub struct Gap {
    pub from: Timestamp,
    /// `None` if the ledger ends in it.
    pub to: Option<Timestamp>,
    pub cause: GapCause,
    /// The server gave every change afterwards, so none is lost.
    pub replayed: bool,
}

impl Gap {
    /// `gaps` are in order of time.
    pub fn last_begun_by(gaps: &[Self], at: Timestamp) -> Option<&Self> {
        gaps[..gaps.partition_point(|gap| gap.from <= at)].last()
    }
}

#[derive(Debug, Clone)]
pub enum GapCause {
    BetweenLedgers,
    BetweenRuns,
    Stopped,
    Killed,
    /// The reason that the recorder wrote.
    WatchLost(String),
}

impl Ledger {
    /// Why nothing in it can be used.
    pub fn fault(&self) -> Option<String> {
        if let Some(version) = self.newer_format {
            return Some(format!(
                "the ledger has format version {version}, but this release reads {FORMAT_VERSION}; \
                 upgrade the plugin"
            ));
        }
        let empty =
            "the file has no complete record; each line of a ledger must be one JSON record";
        self.span.is_none().then(|| empty.to_owned())
    }

    /// A last line that was cut short is not damage: the recorder may be writing it.
    pub fn damaged_lines(&self) -> Vec<usize> {
        self.damaged.iter().copied().filter(|line| *line != self.lines).collect()
    }

    /// Whether an operator that it lacks does not exist. The recorder writes only what changed, so
    /// a part of a ledger lacks the operators that stayed as they were.
    pub fn has_every_operator(&self) -> bool {
        self.has_operator_list
    }

    /// Adds a ledger that begins no earlier.
    pub fn append(&mut self, mut later: Self) {
        if let (Some((_, end)), Some((start, _))) = (self.span, later.span) {
            for gap in &mut self.gaps {
                gap.to.get_or_insert(start.max(end));
            }
            if end < start {
                self.has_history = true;
                let cause = GapCause::BetweenLedgers;
                self.gaps.push(Gap { from: end, to: Some(start), cause, replayed: false });
            }
        }
        if let Some((start, end)) = later.span {
            self.cover(start);
            self.cover(end);
        }
        // The first run always records the ClusterVersion. Without it, this is a later part.
        self.has_operator_list |= later.has_operator_list && later.version.is_some();
        let revision = |version: &ClusterVersion| version.metadata.revision();
        if later.version.as_ref().map(revision) >= self.version.as_ref().map(revision) {
            self.version = later.version;
        }
        self.snapshots.merge(later.snapshots);
        for (name, states) in later.operators {
            self.deleted.remove(&name);
            self.operators.entry(name).or_default().extend(states);
        }
        self.deleted.append(&mut later.deleted);
        self.deletions.append(&mut later.deletions);
        self.nodes.append(later.nodes);
        self.pools.append(later.pools);
        self.events.append(&mut later.events);
        self.has_events |= later.has_events;
        self.has_history |= later.has_history;
        self.gaps.append(&mut later.gaps);
        self.gaps.sort_by_key(|gap| gap.from);
        self.gaps.dedup_by_key(|gap| (gap.from, gap.to));
    }

    fn cover(&mut self, at: Timestamp) {
        self.span = Some(self.span.map_or((at, at), |(from, to)| (from.min(at), to.max(at))));
    }

    fn open_gap(&mut self, from: Timestamp, cause: GapCause) {
        match self.gaps.last_mut() {
            Some(gap) if gap.to.is_none_or(|to| from < to) => gap.to = None,
            _ => self.gaps.push(Gap { from, to: None, cause, replayed: true }),
        }
    }

    /// Older recorders wrote no `count`. Then only an undamaged first list is sure to be whole.
    fn take_operator_list(&mut self, count: Option<usize>) {
        let known = self.operators.keys().filter(|name| !self.deleted.contains(*name)).count();
        let is_first = std::mem::take(&mut self.awaits_first_list) && self.damaged.is_empty();
        self.has_operator_list |= count.map_or(is_first && known > 0, |count| known >= count);
    }

    fn take_start(&mut self, cluster_id: Option<String>, once: bool) {
        self.awaits_first_list |= self.span.is_none();
        self.cluster_ids.extend(cluster_id);
        if let Some((_, last)) = self.span {
            let cause = if !self.has_stopped {
                GapCause::Killed
            } else if self.is_once {
                GapCause::BetweenRuns
            } else {
                GapCause::Stopped
            };
            self.open_gap(last, cause);
            self.down = [Stream::ClusterVersions, Stream::ClusterOperators].into();
        }
        self.has_history |= !once || self.span.is_some();
        self.is_once = once;
        self.has_stopped = false;
    }

    fn take(&mut self, Record { at, body, .. }: Record) {
        if matches!(body, RecordBody::Start { .. }) {
            self.nodes.interrupt();
            self.pools.interrupt();
        }
        self.nodes.tick(at);
        self.pools.tick(at);
        match body {
            RecordBody::Start { cluster_id, once } => self.take_start(cluster_id, once),
            RecordBody::ClusterVersion { listed, object } => {
                self.cluster_ids.extend(object.spec.cluster_id.clone());
                self.snapshots.add(&object);
                if !listed && let Some(before) = &self.version {
                    self.snapshots.add_watched(before, &object);
                }
                self.version = Some(*object);
            }
            RecordBody::ClusterOperator { listed, object } => {
                let name = object.metadata.name.clone();
                self.deleted.remove(&name);
                self.has_history |= !listed;
                let state = RecordedOperator { at, is_watched: !listed, operator: *object };
                self.operators.entry(name).or_default().push(state);
            }
            RecordBody::OperatorDeleted { name } => {
                self.deletions.push((name.clone(), at));
                self.deleted.insert(name);
            }
            RecordBody::Node { listed, object } => {
                self.nodes.add(at, object.name().to_owned(), listed, Some(*object));
            }
            RecordBody::Pool { listed, object } => {
                self.pools.add(at, object.name().to_owned(), listed, Some(*object));
            }
            RecordBody::MachineDeleted { stream, name } => match stream {
                MachineStream::Nodes => self.nodes.add(at, name, false, None),
                MachineStream::MachineConfigPools => self.pools.add(at, name, false, None),
            },
            RecordBody::MachinesSynced { stream, replayed, count } => match stream {
                MachineStream::Nodes => self.nodes.sync(at, replayed, count),
                MachineStream::MachineConfigPools => self.pools.sync(at, replayed, count),
            },
            RecordBody::MachinesLost { stream, since, reason } => match stream {
                MachineStream::Nodes => self.nodes.lose(since, reason),
                MachineStream::MachineConfigPools => self.pools.lose(since, reason),
            },
            RecordBody::Event { object } => self.events.push((*object).into()),
            // Events outlive a gap on the server, and are listed again after it.
            RecordBody::Synced { stream: Stream::Events, .. } => self.has_events = true,
            RecordBody::Lost { stream: Stream::Events, .. } => {}
            RecordBody::Synced { stream, replayed, count } => {
                if stream == Stream::ClusterOperators && !replayed {
                    self.take_operator_list(count);
                }
                if self.down.remove(&stream)
                    && let Some(gap) = self.gaps.last_mut()
                {
                    gap.replayed &= replayed;
                    gap.to = self.down.is_empty().then_some(at);
                }
            }
            RecordBody::Lost { stream, since, reason } => {
                self.open_gap(since, GapCause::WatchLost(reason));
                self.down.insert(stream);
            }
            RecordBody::Stop => self.has_stopped = true,
            RecordBody::Alive | RecordBody::Other => {}
        }
        self.cover(at);
    }
}

impl Fold for Ledger {
    fn line(&mut self, line: &str) -> Line {
        if line.trim().is_empty() {
            return Line::Dropped;
        }
        self.lines += 1;
        match serde_json::from_str::<Record>(line) {
            Ok(record) if record.format_version == FORMAT_VERSION => self.take(record),
            _ => match format_version(line).filter(|version| *version != FORMAT_VERSION) {
                Some(version) => self.newer_format = Some(version),
                None => self.damaged.push(self.lines),
            },
        }
        Line::Kept
    }

    fn newest(&self) -> Option<Timestamp> {
        self.span.map(|(_, last)| last)
    }
}

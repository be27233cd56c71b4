//! What a line of etcd's log says about its speed, its leader, its start or its end.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use triage_text::{after, between, has_any};

use super::exit::{self, Quote};
use super::record::{Format, Record};
use crate::evidence::member_id::MemberId;

/// `--save` stores an entry as this and its JSON, and not its line, which may name keys and users.
const SAVED: &str = "etcd-entry ";
/// One of these is in every line that [`Entry::parse`] takes.
pub(super) const NEEDLES: [&str; 29] = [
    SAVED,
    "took too long",
    "fdatasync",
    "sync duration of",
    "heartbeat on time",
    "linearized reading",
    "keys from ",
    "waiting for read index",
    "election lost",
    "raft.node: ",
    "MsgTimeoutNow",
    "transfer leadership",
    "clock d",
    "defragment",
    "Running: ",
    "an etcd server",
    "etcd Version: ",
    "name = ",
    "local member",
    "starting member ",
    "quota-size-bytes",
    "ready to serve client",
    "fatal",
    "panic",
    " C | ",
    "SIGBUS",
    "permanently removed",
    "ID mismatch",
    "listener failed",
];
/// etcd logs a request from 100 ms, which busy clusters pass all day. OpenShift sets this too.
const SLOW_REQUEST: SignedDuration = SignedDuration::from_millis(200);
/// etcd asks the leader again after this long.
const READ_INDEX_RETRY: SignedDuration = SignedDuration::from_millis(500);

/// Archives hold these names, so they never change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Sign {
    Sync,
    Write,
    Heartbeat,
    Read,
    /// A read that spent most of its time on the agreement with the leader.
    RaftWait,
    /// A read that spent most of its time on its keys.
    LargeRead,
    /// Another part of k3s lost its leader election.
    LostElection,
}

impl Sign {
    pub const ALL: [Self; 7] = [
        Self::Sync,
        Self::Write,
        Self::Heartbeat,
        Self::Read,
        Self::RaftWait,
        Self::LargeRead,
        Self::LostElection,
    ];
}

/// Archives hold these names and fields, so they never change.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Slow(Sign, SignedDuration),
    Elected {
        own: MemberId,
        leader: MemberId,
        term: u64,
    },
    /// The leader of this term hands over, as it does before it stops.
    Handover {
        term: u64,
    },
    /// The peer's clock is behind by this much.
    Drift(MemberId, SignedDuration),
    DefragStarted,
    DefragEnded,
    Started {
        name: Option<String>,
    },
    Id(MemberId),
    Quota(u64),
    Ready,
    Exit(Quote),
    /// A peer is in another cluster. Both sides log this.
    Mismatch(Option<MemberId>, Quote),
    /// The line only shows that etcd ran.
    Running,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub host: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_k3s: bool,
    pub at: Option<Timestamp>,
    pub event: Event,
}

impl Entry {
    pub fn parse(line: &str) -> Option<Self> {
        if let Some(json) = line.strip_prefix(SAVED) {
            return serde_json::from_str(json).ok();
        }
        let record = Record::new(line);
        // A fatal line may quote any other.
        let fatal = if record.is_fatal { exit::parse(&record) } else { None };
        let event = (fatal.map(Event::Exit))
            .or_else(|| slow(&record).map(|(sign, took)| Event::Slow(sign, took)))
            .or_else(|| of_peers(&record))
            .or_else(|| of_own_life(&record))
            .or_else(|| exit::parse(&record).map(Event::Exit))?;
        Some(Self::new(&record, event))
    }

    /// For any line that is surely etcd's, and has a time.
    pub(super) fn running(line: &str) -> Option<Self> {
        let record = Record::new(line);
        let entry = Self::new(&record, Event::Running);
        (record.format != Format::Bare && entry.at.is_some()).then_some(entry)
    }

    fn new(record: &Record, event: Event) -> Self {
        let is_k3s = record.unit == Some("k3s");
        Self { host: record.host.map(str::to_owned), is_k3s, at: record.time(), event }
    }

    /// Whether the earlier one only shows that the same writer ran.
    pub(super) fn says_all_of(&self, earlier: &Self) -> bool {
        (&earlier.event, &self.event) == (&Event::Running, &Event::Running)
            && (&earlier.host, earlier.is_k3s) == (&self.host, self.is_k3s)
            && earlier.at <= self.at
    }

    pub(super) fn saved(&self) -> String {
        format!("{SAVED}{}", serde_json::to_string(self).unwrap_or_default())
    }
}

/// Go writes a duration as `1m2.5s` or `408.02ms`.
fn duration(text: &str) -> Option<SignedDuration> {
    text.parse().ok().filter(|took: &SignedDuration| !took.is_negative())
}

fn slow(record: &Record) -> Option<(Sign, SignedDuration)> {
    let (sign, took) = match record.format {
        Format::Json => slow_in_json(record)?,
        Format::Text | Format::Bare => slow_in_text(record)?,
    };
    let is_request = !matches!(sign, Sign::Sync | Sign::Heartbeat | Sign::LostElection);
    (!is_request || took >= SLOW_REQUEST).then_some((sign, took))
}

fn slow_in_json(record: &Record) -> Option<(Sign, SignedDuration)> {
    let took = |key| duration(record.field(key)?);
    match record.message {
        "apply request took too long" => {
            let is_read = record.field(r#""prefix":"#)?.starts_with("read-only");
            Some((if is_read { Sign::Read } else { Sign::Write }, took(r#""took":"#)?))
        }
        "slow fdatasync" => Some((Sign::Sync, took(r#""took":"#)?)),
        message if message.starts_with("trace[") => traced_read(record, took(r#""duration":"#)?),
        message if message.starts_with("leader failed to send out heartbeat") => {
            Some((Sign::Heartbeat, took(r#""exceeded-duration":"#).unwrap_or_default()))
        }
        message => read_index(message),
    }
}

fn traced_read(record: &Record, took: SignedDuration) -> Option<(Sign, SignedDuration)> {
    let time_in = |step: &str| {
        let steps = record.body().split(step).skip(1);
        let times = steps.filter_map(|rest| duration(between(rest, "(duration: ", ")")?));
        times.fold(SignedDuration::ZERO, SignedDuration::saturating_add)
    };
    if time_in("before linearized reading'") >= took / 2 {
        return Some((Sign::RaftWait, took));
    }
    (time_in("'range keys from ") >= took / 2).then_some((Sign::LargeRead, took))
}

fn read_index(message: &str) -> Option<(Sign, SignedDuration)> {
    let starts = ["waiting for ReadIndex response took", "timed out waiting for read index"];
    let is_one = starts.iter().any(|start| message.starts_with(start));
    is_one.then_some((Sign::RaftWait, READ_INDEX_RETRY))
}

fn slow_in_text(record: &Record) -> Option<(Sign, SignedDuration)> {
    let message = record.message;
    if let Some(start) = message.strip_suffix(") to execute") {
        let sign = if message.starts_with("read-only") { Sign::Read } else { Sign::Write };
        return Some((sign, duration(start.rsplit_once("took too long (")?.1)?));
    }
    if let Some(rest) = message.strip_prefix("sync duration of ") {
        return Some((Sign::Sync, duration(rest.split(',').next()?)?));
    }
    if message.starts_with("failed to send out heartbeat on time") {
        let late = after(message, "timeout for ").and_then(|rest| rest.split([',', ')']).next());
        return Some((Sign::Heartbeat, late.and_then(duration).unwrap_or_default()));
    }
    if record.unit == Some("k3s") && message.contains("election lost") {
        return Some((Sign::LostElection, SignedDuration::ZERO));
    }
    read_index(message)
}

fn of_peers(record: &Record) -> Option<Event> {
    let message = record.message;
    let peer = || MemberId::from_hex(record.field(r#""remote-peer-id":"#)?);
    if let Some(rest) = after(message, "raft.node: ") {
        let (own, rest) = rest.split_once(' ')?;
        let (change, term) = rest.split_once(" at term ")?;
        let leader = after(change, "elected leader ").or(after(change, " to "))?;
        let (own, leader) = (MemberId::from_hex(own)?, MemberId::from_hex(leader)?);
        return Some(Event::Elected { own, leader, term: term.parse().ok()? });
    }
    if has_any(message, &["received MsgTimeoutNow", "starts to transfer leadership"]) {
        return Some(Event::Handover { term: between(message, "[term ", "]")?.parse().ok()? });
    }
    if message == "prober found high clock drift" {
        return Some(Event::Drift(peer()?, duration(record.field(r#""clock-drift":"#)?)?));
    }
    if let Some(rest) = message.strip_prefix("the clock difference against peer ") {
        let peer = MemberId::from_hex(rest.split(' ').next()?)?;
        return Some(Event::Drift(peer, duration(between(rest, "[", " >")?)?));
    }
    if message.starts_with("request ") && message.contains("cluster ID mismatch") {
        let in_text = || MemberId::from_hex(between(message, "peer[", "]")?);
        return Some(Event::Mismatch(peer().or_else(in_text), Quote::of(record)));
    }
    None
}

fn of_own_life(record: &Record) -> Option<Event> {
    let message = record.message;
    let started = |name: Option<&str>| Some(Event::Started { name: name.map(str::to_owned) });
    match message {
        "Running: " => started(between(record.body(), "\"--name=", "\"")),
        "starting an etcd server" => started(record.field(r#""name":"#)),
        "starting local member" | "restarting local member" => {
            MemberId::from_hex(record.field(r#""local-member-id":"#)?).map(Event::Id)
        }
        // The JSON log of 3.4 has only the second.
        "ready to serve client requests" | "published local member to cluster through raft" => {
            Some(Event::Ready)
        }
        "defragmenting" | "starting to defragment the storage backend..." => {
            Some(Event::DefragStarted)
        }
        "defragmented" => Some(Event::DefragEnded),
        _ if message.starts_with("finished defragment") => Some(Event::DefragEnded),
        _ if message.starts_with("enabled backend quota") => {
            record.field(r#""quota-size-bytes":"#)?.parse().ok().map(Event::Quota)
        }
        _ if message.starts_with("etcd Version: ") => started(None),
        _ if message.starts_with("name = ") => started(after(message, "name = ")),
        _ if record.format == Format::Text => {
            MemberId::from_hex(between(message, "starting member ", " in cluster")?).map(Event::Id)
        }
        _ => None,
    }
}

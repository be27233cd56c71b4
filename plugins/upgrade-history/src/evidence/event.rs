//! Events of both APIs, as they are on the wire and as what they say.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use triage_health::object::or_default;

use super::parse::machine::{self, MachineNews};
use super::parse::{PayloadNews, Statement, fingerprint, payload, statement};
use super::time::Moment;

/// The default recorder folds many messages into one event, which shows only the latest.
const COMBINED: &str = "(combined from similar events): ";

pub fn is_wanted(reason: &str) -> bool {
    statement::is_reason(reason) || payload::is_reason(reason) || machine::is_reason(reason)
}

/// A `v1` Event. The aliases are the names of `events.k8s.io/v1`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct WireEvent {
    metadata: EventMeta,
    #[serde(alias = "regarding", deserialize_with = "or_default")]
    #[serde(skip_serializing_if = "Involved::is_not_needed")]
    involved_object: Involved,
    #[serde(deserialize_with = "or_default")]
    reason: String,
    #[serde(alias = "note", deserialize_with = "or_default")]
    message: String,
    #[serde(alias = "deprecatedCount")]
    count: Option<u32>,
    #[serde(alias = "deprecatedFirstTimestamp")]
    first_timestamp: Option<Timestamp>,
    #[serde(alias = "deprecatedLastTimestamp")]
    last_timestamp: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    event_time: Option<Timestamp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    series: Option<Series>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct EventMeta {
    name: String,
    namespace: Option<String>,
    creation_timestamp: Option<Timestamp>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Involved {
    #[serde(deserialize_with = "or_default")]
    kind: String,
    #[serde(deserialize_with = "or_default")]
    name: String,
}

impl Involved {
    /// Any other event has its subject in its message.
    fn is_not_needed(&self) -> bool {
        !matches!(&*self.kind, "Node" | "MachineConfigPool")
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Series {
    count: Option<u32>,
    last_observed_time: Option<Timestamp>,
}

impl WireEvent {
    /// The same in both APIs, and in every copy of the event.
    pub fn id(&self) -> u64 {
        match self.metadata.name.as_str() {
            "" => fingerprint((&self.message, self.first_timestamp, self.event_time)),
            name => fingerprint((&self.metadata.namespace, name)),
        }
    }

    fn first(&self) -> Option<Moment> {
        let Some(first) = self.first_timestamp else {
            let rough = self.metadata.creation_timestamp.or(self.last_timestamp);
            return self.event_time.map(Moment::exact).or(rough.map(Moment::rough));
        };
        // client-go puts the first occurrence in the name, as hexadecimal nanoseconds.
        for part in self.metadata.name.rsplit('.').take(2) {
            if let Ok(nanoseconds) = u64::from_str_radix(part, 16)
                && let Ok(at) = Timestamp::from_nanosecond(nanoseconds.into())
                && at.as_second() == first.as_second()
            {
                return Some(Moment::exact(at));
            }
        }
        Some(Moment::rough(first))
    }

    fn times(&self) -> Option<Times> {
        let first = self.first()?;
        let series = self.series.clone().unwrap_or_default();
        let last =
            series.last_observed_time.or(self.last_timestamp).unwrap_or(first.at).max(first.at);
        // Its count and first time belong to other messages.
        if self.message.starts_with(COMBINED) {
            return Some(Times { first: Moment::rough(last), last, count: 1 });
        }
        Some(Times { first, last, count: series.count.or(self.count).unwrap_or(1).max(1) })
    }
}

/// An event, parsed as it is decoded so that its text need not be kept.
#[derive(Debug, Clone, Deserialize)]
#[serde(from = "WireEvent")]
pub struct Event {
    pub id: u64,
    /// `None` if it has no time at all.
    pub times: Option<Times>,
    pub content: Content,
}

#[derive(Debug, Clone, Copy)]
pub struct Times {
    pub first: Moment,
    pub last: Timestamp,
    pub count: u32,
}

#[derive(Debug, Clone)]
pub enum Content {
    Operator(Statement),
    Payload(Box<PayloadNews>),
    Machine(Box<MachineNews>),
    Nothing,
}

impl Content {
    pub fn parse(reason: &str, message: &str) -> Self {
        if let Some(statement) = statement(reason, message) {
            return Self::Operator(statement);
        }
        payload(reason, message).map_or(Self::Nothing, |news| Self::Payload(news.into()))
    }
}

impl From<WireEvent> for Event {
    fn from(wire: WireEvent) -> Self {
        let mut id = wire.id();
        let mut message = wire.message.as_str();
        if let Some(latest) = message.strip_prefix(COMBINED) {
            message = latest;
            // Each state of a combined event has another message.
            id = fingerprint((id, wire.count, triage_text::redact::text(message)));
        }
        let Involved { kind, name } = &wire.involved_object;
        let content = match machine::news(kind, name, &wire.reason, message) {
            Some(news) => Content::Machine(news.into()),
            None => Content::parse(&wire.reason, message),
        };
        Self { id, times: wire.times(), content }
    }
}

/// Keeps the latest copy of each event, oldest event first.
pub fn distinct(events: &mut Vec<Event>) {
    let age = |event: &Event| event.times.map(|times| (times.count, times.last));
    events.sort_unstable_by_key(|event| (event.id, std::cmp::Reverse(age(event))));
    events.dedup_by_key(|event| event.id);
    events.sort_unstable_by_key(|event| (event.times.map(|times| times.first), event.id));
}

//! The replies as `-w json` prints them. Zero values are left out.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use triage_health::object::or_default;

use super::replies::{
    Alarm, AlarmKind, EndpointHealth, EndpointStatus, Replies, StatusDetail, endpoint,
};
use super::text;
use crate::evidence::member_id::MemberId;

/// A log line is JSON too, and a prompt may start with `[`.
fn opens_a_reply(line: &str) -> bool {
    let Some(rest) = line.trim().strip_prefix(['[', '{']) else { return false };
    let rest = rest.trim_start();
    (rest.is_empty() || rest.starts_with(['{', '"', '}'])) && !rest.starts_with("\"level\"")
}

pub fn shows(text: &str, lines: usize) -> bool {
    const KEYS: [[&str; 2]; 3] = [
        ["\"endpoint\"", "\"took\""],
        ["\"Endpoint\"", "\"raftTerm\""],
        ["\"alarms\"", "\"memberID\""],
    ];
    text.lines().take(lines).any(opens_a_reply)
        && KEYS.iter().any(|keys| keys.iter().all(|key| text.contains(key)))
}

/// The replies, and the text with blank lines in their place.
pub fn take(mut text: &str) -> Result<(Replies, String), String> {
    let (mut replies, mut rest) = (Replies::default(), String::new());
    let damaged = |error| format!("its JSON is damaged: {error}");
    while let Some(line) = text.split_inclusive('\n').next() {
        if !opens_a_reply(line) {
            rest.push_str(line);
            text = &text[line.len()..];
            continue;
        }
        text = text.trim_start();
        let mut reader = serde_json::Deserializer::from_str(text);
        let value = <&RawValue>::deserialize(&mut reader).map_err(damaged)?.get();
        if value.contains("\"peerURLs\"") {
            // A member list.
        } else if value.starts_with('[') {
            let rows: Vec<Row> = serde_json::from_str(value).map_err(damaged)?;
            rows.into_iter().try_for_each(|row| row.add_to(&mut replies))?;
        } else if value.contains("\"alarms\"") || serde_json::from_str::<NoAlarm>(value).is_ok() {
            let list: AlarmList = serde_json::from_str(value).map_err(damaged)?;
            let alarms = list.alarms.into_iter().filter_map(RawAlarm::read);
            replies.alarms.get_or_insert_default().extend(alarms);
        }
        rest.extend(value.matches('\n'));
        text = &text[value.len()..];
    }
    Ok((replies, rest))
}

/// etcd's HTTP gateway and `--hex` quote their numbers.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a number is not a 64-bit integer")]
enum Number {
    Plain(u64),
    Quoted(String),
}

impl Number {
    fn id(&self) -> Option<MemberId> {
        let id = match self {
            Self::Plain(id) => Some(MemberId(*id)),
            Self::Quoted(id) if id.len() > 16 => id.parse().ok().map(MemberId),
            Self::Quoted(id) => MemberId::from_hex(id),
        };
        id.filter(|id| id.0 != 0)
    }
}

#[derive(Deserialize)]
struct Row {
    #[serde(alias = "Endpoint")]
    endpoint: String,
    health: Option<bool>,
    #[serde(default, deserialize_with = "or_default")]
    took: String,
    #[serde(default, deserialize_with = "or_default")]
    error: String,
    #[serde(rename = "Status")]
    status: Option<Status>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    header: Header,
    leader: Option<Number>,
    db_size: u64,
    db_size_in_use: Option<u64>,
    db_size_quota: Option<u64>,
    raft_index: Option<u64>,
    raft_applied_index: Option<u64>,
    #[serde(default, deserialize_with = "or_default")]
    errors: Vec<String>,
}

#[derive(Deserialize)]
struct Header {
    cluster_id: Option<Number>,
    member_id: Number,
}

impl Row {
    fn add_to(self, replies: &mut Replies) -> Result<(), String> {
        // A member that has not started has no client URL.
        if self.endpoint.trim().is_empty() {
            return Ok(());
        }
        let endpoint = endpoint(&self.endpoint)?;
        match (self.health, self.status) {
            (Some(is_healthy), _) => {
                let error = (!is_healthy).then_some(self.error);
                replies.health.push(EndpointHealth::new(endpoint, error, &self.took));
            }
            (None, Some(status)) => {
                let member =
                    status.header.member_id.id().ok_or(format!("{endpoint} has no member ID"))?;
                let leader = status.leader.and_then(|leader| leader.id());
                let is_about_leader = |error: &String| error.contains("no leader");
                let others = (status.errors.iter())
                    .filter(|error| !error.contains("alarm:") && !is_about_leader(error));
                let detail = StatusDetail {
                    cluster_id: status.header.cluster_id.and_then(|id| Some(id.id()?.0)),
                    index: status.raft_index,
                    applied: status.raft_applied_index.filter(|applied| *applied > 0),
                    errors: others.cloned().collect(),
                };
                replies.status.push(EndpointStatus {
                    endpoint,
                    member,
                    is_leader: leader == Some(member),
                    has_leader: leader.is_some() && !status.errors.iter().any(is_about_leader),
                    size: status.db_size,
                    size_in_use: status.db_size_in_use,
                    quota: status.db_size_quota.filter(|quota| *quota > 0),
                    alarms: text::alarms(&status.errors.join(" "))?,
                    detail,
                });
            }
            (None, None) => return Err(format!("{endpoint} has no health and no status")),
        }
        Ok(())
    }
}

/// Any other reply of etcd has a header too, and more.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NoAlarm {
    #[serde(rename = "header")]
    _header: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct AlarmList {
    #[serde(default, deserialize_with = "or_default")]
    alarms: Vec<RawAlarm>,
}

#[derive(Deserialize)]
struct RawAlarm {
    #[serde(rename = "memberID")]
    member: Option<Number>,
    alarm: Option<Number>,
}

impl RawAlarm {
    fn read(self) -> Option<Alarm> {
        let kind = match self.alarm? {
            Number::Plain(number) => AlarmKind::new(&number.to_string()),
            Number::Quoted(name) => AlarmKind::new(&name),
        };
        Some(Alarm { member: self.member.and_then(|id| id.id()), kind: kind? })
    }
}

//! What `etcdctl endpoint health`, `endpoint status` and `alarm list` print, as JSON, as a table
//! or as plain lines. One text may hold several of them.

mod json;
mod text;

use std::fmt;

use triage_client::Sample;

use super::member_list::MemberId;
use super::url::Url;

/// Each call's rows. A call that is not in the text has none.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Replies {
    pub health: Vec<EndpointHealth>,
    pub status: Vec<EndpointStatus>,
    /// `None` unless the text has the alarm list.
    pub alarms: Option<Vec<Alarm>>,
    /// etcdctl spoke plain text to a member that serves only TLS. Its rows are left out.
    pub lacked_tls: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct EndpointHealth {
    pub endpoint: Url,
    /// `None` if it is healthy.
    pub error: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct EndpointStatus {
    pub endpoint: Url,
    pub member: MemberId,
    pub is_leader: bool,
    pub has_leader: bool,
    /// In bytes, like the two below.
    pub size: u64,
    pub size_in_use: Option<u64>,
    /// etcd reports it from 3.6.
    pub quota: Option<u64>,
    pub alarms: Vec<Alarm>,
    pub detail: StatusDetail,
}

/// What is read only from the JSON form.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct StatusDetail {
    pub cluster_id: Option<u64>,
    /// The last raft entry that is committed, and the last that is applied.
    pub index: Option<u64>,
    pub applied: Option<u64>,
    /// Those that are neither an alarm nor the lack of a leader.
    pub errors: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Alarm {
    /// `endpoint health` does not say which member raised it.
    pub member: Option<MemberId>,
    pub kind: AlarmKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AlarmKind {
    NoSpace,
    Corrupt,
    /// One that is newer than this program.
    Other,
}

impl AlarmKind {
    /// From its name or its number. `None` is etcd's "no alarm".
    fn new(word: &str) -> Option<Self> {
        match word.to_ascii_uppercase().as_str() {
            "NONE" | "0" => None,
            "NOSPACE" | "1" => Some(Self::NoSpace),
            "CORRUPT" | "2" => Some(Self::Corrupt),
            _ => Some(Self::Other),
        }
    }
}

impl fmt::Display for AlarmKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NoSpace => "NOSPACE",
            Self::Corrupt => "CORRUPT",
            Self::Other => "UNKNOWN",
        })
    }
}

impl EndpointHealth {
    /// From 3.5 any alarm fails every endpoint, after the endpoint has passed its own check.
    pub(crate) fn alarms(&self) -> Vec<Alarm> {
        let names = self.error.as_ref().and_then(|error| error.split_once("Active Alarm(s):"));
        let kinds = names.into_iter().flat_map(|(_, names)| names.split_whitespace());
        kinds.filter_map(AlarmKind::new).map(|kind| Alarm { member: None, kind }).collect()
    }

    /// Its error, unless the member has answered. etcdctl asks for the alarms only after a read has
    /// passed. A learner serves no such read.
    pub fn failure(&self) -> Option<&String> {
        const ANSWERS: [&str; 3] =
            ["Active Alarm(s):", "Unable to fetch the alarm list", "for learner"];
        self.error.as_ref().filter(|error| !ANSWERS.iter().any(|answer| error.contains(answer)))
    }
}

impl Replies {
    pub(crate) fn add(&mut self, more: Self) {
        self.health.extend(more.health);
        self.status.extend(more.status);
        self.lacked_tls |= more.lacked_tls;
        if let Some(alarms) = more.alarms {
            self.alarms.get_or_insert_default().extend(alarms);
        }
    }

    fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// The names that a must-gather gives the three outputs.
const FILES: [&str; 3] = ["endpoint_health.json", "endpoint_status.json", "alarm_list.json"];

pub(crate) fn is_one(file: &Sample) -> bool {
    FILES.iter().any(|name| file.path.ends_with(name))
        || shows(file.head, if file.is_explicit { usize::MAX } else { 20 })
}

/// Whether one of the first lines is from one of the three commands.
pub(crate) fn shows(text: &str, lines: usize) -> bool {
    let is_reply = |line: &str| line.len() < 5000 && plain(line).lines().any(text::shows);
    json::shows(text, lines) || text.lines().take(lines).any(is_reply)
}

/// A terminal adds colours and carriage returns, and a web page no-break spaces. etcdctl 3.7 draws
/// its tables with box characters.
pub(super) fn plain(text: &str) -> String {
    let text = anstream::adapter::strip_str(text).to_string();
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ").replace('│', "|")
}

/// Every reply in the text. Prompts, warnings and a member list are passed over.
pub fn parse(text: &str) -> Result<Replies, String> {
    let text = plain(text);
    let (mut replies, rest) = json::take(&text)?;
    replies.add(text::parse(&rest)?);
    drop_calls_without_tls(&mut replies, &text);
    match replies.is_empty() {
        true if is_empty(&text) => Err("it is empty".to_owned()),
        true => Err("it is not the output of `etcdctl endpoint health`, `endpoint status` or \
             `alarm list`"
            .to_owned()),
        false => Ok(replies),
    }
}

/// Whether the text has no reply at all, as after a call that failed.
pub fn is_empty(text: &str) -> bool {
    matches!(text.trim(), "" | "null" | "[]")
}

/// With no flags, etcdctl dials a bare `host:port` in plain text, and a healthy member hangs up.
/// Its warning then tells of a closed connection. A member that is down refuses it.
fn drop_calls_without_tls(replies: &mut Replies, text: &str) {
    const HUNG_UP: [&str; 3] = ["connection closed", "server preface", "connection reset by peer"];
    let is_hang_up = |line: &str| {
        line.contains("retrying of unary invoker failed")
            && !line.contains("handshake")
            && HUNG_UP.iter().any(|sign| line.contains(sign))
    };
    if !text.lines().any(is_hang_up) {
        return;
    }
    let before = replies.health.len();
    replies
        .health
        .retain(|row| row.failure().is_none() || text.contains(&row.endpoint.to_string()));
    replies.lacked_tls = replies.health.len() < before;
}

/// etcdctl prints an endpoint as it was given, which may be a bare `host:port`.
fn endpoint(text: &str) -> Result<Url, String> {
    match text.trim() {
        url if url.contains("://") => url.parse(),
        address => format!("https://{address}").parse(),
    }
}

#[cfg(test)]
mod tests;

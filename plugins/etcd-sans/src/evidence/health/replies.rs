//! What etcd's replies say, in whichever form they came.

use std::fmt;

use jiff::SignedDuration;

use crate::evidence::member_id::MemberId;
use crate::evidence::url::Url;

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
    /// Of a check that passed.
    pub took: Option<SignedDuration>,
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
    pub(super) fn new(word: &str) -> Option<Self> {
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
    pub(super) fn new(endpoint: Url, error: Option<String>, took: &str) -> Self {
        let took = if error.is_none() { took.trim().parse().ok() } else { None };
        Self { endpoint, error, took }
    }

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

    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}

/// etcdctl prints an endpoint as it was given, which may be a bare `host:port`.
pub fn endpoint(text: &str) -> Result<Url, String> {
    match text.trim() {
        url if url.contains("://") => url.parse(),
        address => format!("https://{address}").parse(),
    }
}

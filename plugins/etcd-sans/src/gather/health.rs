//! `--endpoints`: the calls of `etcdctl endpoint health`, `endpoint status` and `alarm list`, made
//! at each member's client URLs. The replies are written out as `etcdctl -w json` writes them.

use std::io::{self, ErrorKind};
use std::time::{Duration, Instant};

use futures::future::join_all;
use prost::Message;
use serde::Serialize;
use triage_client::{Missing, Origin};

use super::endpoints::{Endpoints, GrpcStatus};
use crate::evidence::member_list::Listed;
use crate::evidence::url::{Scheme, Url};

/// A member without quorum never answers a read.
const LONGEST_CALL: Duration = Duration::from_secs(10);
const SLOW_CALL: Duration = Duration::from_millis(250);

enum Failure {
    /// The connection was refused, or etcd could not serve the call.
    Refused(String),
    /// The member may be down, or this machine may have no way to it.
    Silent(String),
    /// Such as a TLS error, which says nothing of the member's health.
    Other(String),
}

impl Failure {
    fn cause(&self) -> &str {
        let (Self::Refused(cause) | Self::Silent(cause) | Self::Other(cause)) = self;
        cause
    }
}

struct EndpointReplies<'a> {
    url: &'a Url,
    read: Result<(), Failure>,
    took: Duration,
    status: Option<Status>,
    alarms: Option<AlarmList>,
}

impl EndpointReplies<'_> {
    fn member_id(&self) -> Option<u64> {
        Some(self.status.as_ref()?.header.member_id)
    }

    fn status_row(&self) -> Option<StatusRow<'_>> {
        Some(StatusRow { endpoint: self.url.to_string(), status: self.status.as_ref()? })
    }
}

pub struct Asked {
    pub replies: Vec<(Origin, Result<String, Missing>)>,
    /// One URL of each member that gave its status.
    pub reached: Vec<Url>,
    /// Some member that runs was slow to pass its check, or failed it.
    pub is_slow: bool,
}

pub async fn ask(endpoints: &Endpoints, members: &[Listed]) -> Asked {
    let named = endpoints.urls();
    // A member's loopback URL is this machine's only if the endpoint's is.
    let is_local = named.iter().any(|url| url.host.is_loopback());
    let mut listed = Vec::from_iter(members.iter().flat_map(|member| member.client_urls.clone()));
    listed.retain(|url| url.scheme != Scheme::Unix && (is_local || !url.host.is_loopback()));
    let is_peer_url = |url: &Url| members.iter().any(|member| is_in(&member.peer_urls, url));
    let others = named.iter().filter(|url| !is_in(&listed, url) && !is_peer_url(url));
    let mut asked = join_all(listed.iter().chain(others).map(|url| ask_one(endpoints, url))).await;
    asked.retain(|one| one.status.is_some() || is_in(&listed, one.url));

    let is_reachable = asked.iter().any(|one| one.status.is_some() && is_in(&listed, one.url));
    let is_hidden = is_behind_firewall(&asked, members);
    let (mut health, mut replies) = (Vec::new(), Vec::new());
    for EndpointReplies { url, read, took, .. } in &asked {
        let is_about_member = match read {
            Ok(()) => true,
            Err(Failure::Other(_)) => false,
            Err(Failure::Refused(_)) => is_in(named, url) || !is_hidden,
            Err(Failure::Silent(_)) => is_in(named, url) || (!is_hidden && is_reachable),
        };
        let (endpoint, error) = (url.to_string(), read.as_ref().err().map(Failure::cause));
        if is_about_member {
            health.push(HealthRow {
                endpoint,
                health: error.is_none(),
                took: format!("{took:?}"),
                error,
            });
        } else {
            let why = format!("cannot ask {url} from this machine: {}", error.unwrap_or_default());
            replies.push((Origin::named(endpoint), Err(Missing::Unreadable(why))));
        }
    }
    let status = Vec::from_iter(asked.iter().filter_map(EndpointReplies::status_row));
    if !health.is_empty() {
        replies.extend(as_json("health", &health));
    }
    if !status.is_empty() {
        replies.extend(as_json("status", &status));
    }
    if let Some(alarms) = asked.iter().find_map(|one| one.alarms.as_ref()) {
        replies.extend(as_json("alarms", alarms));
    }
    let mut running = Vec::from_iter(asked.iter().filter(|one| one.status.is_some()));
    running.sort_by_key(|one| one.member_id());
    running.dedup_by_key(|one| one.member_id());
    let is_slow = running.iter().any(|one| one.took >= SLOW_CALL);
    Asked { replies, reached: running.iter().map(|one| one.url.clone()).collect(), is_slow }
}

fn is_in(urls: &[Url], url: &Url) -> bool {
    urls.iter().any(|known| known.has_same_address(url))
}

/// A read needs quorum. So if one worked, most members are up, though half of them seem down.
fn is_behind_firewall(asked: &[EndpointReplies], members: &[Listed]) -> bool {
    let answered = Vec::from_iter(asked.iter().filter(|one| one.read.is_ok()).map(|one| one.url));
    let has_answered = |member: &Listed| answered.iter().any(|url| is_in(&member.client_urls, url));
    let voters = Vec::from_iter(members.iter().filter(|member| !member.is_learner));
    let failed = voters.iter().filter(|member| !has_answered(member)).count();
    !answered.is_empty() && failed * 2 >= voters.len()
}

fn as_json(what: &str, reply: &impl Serialize) -> Option<(Origin, Result<String, Missing>)> {
    let json = serde_json::to_string(reply).ok()?;
    Some((Origin::named(format!("{what} from --endpoints")), Ok(json)))
}

async fn ask_one<'a>(endpoints: &Endpoints, url: &'a Url) -> EndpointReplies<'a> {
    let limit = endpoints.limit.min(LONGEST_CALL);
    let read = || async {
        let request = Range { key: b"health".to_vec() };
        match endpoints.call::<()>(url, "KV/Range", request).await {
            // As for etcdctl, a denied read has passed through raft.
            Err(error)
                if error.downcast_ref().is_some_and(|status: &GrpcStatus| status.code == "7") =>
            {
                Ok(())
            }
            outcome => outcome,
        }
    };
    // An election fails the reads that are under way.
    let read_twice = async { if read().await.is_ok() { Ok(()) } else { read().await } };
    let started = Instant::now();
    let ((read, took), status, alarms) = tokio::join!(
        async { (within(limit, read_twice).await, started.elapsed()) },
        within(limit, endpoints.call(url, "Maintenance/Status", ())),
        within(limit, endpoints.call(url, "Maintenance/Alarm", ())),
    );
    EndpointReplies { url, read, took, status: status.ok(), alarms: alarms.ok() }
}

async fn within<T>(
    limit: Duration,
    call: impl Future<Output = anyhow::Result<T>>,
) -> Result<T, Failure> {
    let silent = |_| Failure::Silent(format!("no answer within {}s", limit.as_secs_f32()));
    tokio::time::timeout(limit, call).await.map_err(silent)?.map_err(|error| {
        let cause = error.root_cause().to_string();
        // 4 is DEADLINE_EXCEEDED, and 14 UNAVAILABLE.
        if error
            .downcast_ref()
            .is_some_and(|status: &GrpcStatus| matches!(&*status.code, "4" | "14"))
        {
            return Failure::Refused(cause);
        }
        match error.downcast_ref().map(io::Error::kind) {
            Some(ErrorKind::ConnectionRefused) => Failure::Refused(cause),
            Some(ErrorKind::HostUnreachable | ErrorKind::TimedOut) => Failure::Silent(cause),
            _ => Failure::Other(cause),
        }
    })
}

#[derive(Serialize)]
struct HealthRow<'a> {
    endpoint: String,
    health: bool,
    took: String,
    error: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct StatusRow<'a> {
    endpoint: String,
    status: &'a Status,
}

/// This and those below are from etcd's `rpc.proto`.
#[derive(Message)]
struct Range {
    #[prost(bytes = "vec", tag = "1")]
    key: Vec<u8>,
}

#[derive(Message, Serialize)]
#[serde(rename_all = "camelCase")]
struct Status {
    #[prost(message, required, tag = "1")]
    header: Header,
    #[prost(int64, tag = "3")]
    db_size: i64,
    #[prost(uint64, tag = "4")]
    leader: u64,
    #[prost(uint64, tag = "5")]
    raft_index: u64,
    #[prost(uint64, tag = "7")]
    raft_applied_index: u64,
    #[prost(string, repeated, tag = "8")]
    errors: Vec<String>,
    #[prost(int64, optional, tag = "9")]
    db_size_in_use: Option<i64>,
    #[prost(uint64, optional, tag = "12")]
    db_size_quota: Option<u64>,
}

#[derive(Message, Serialize)]
struct Header {
    #[prost(uint64, tag = "1")]
    cluster_id: u64,
    #[prost(uint64, tag = "2")]
    member_id: u64,
}

#[derive(Message, Serialize)]
struct AlarmList {
    #[prost(message, repeated, tag = "2")]
    alarms: Vec<Alarm>,
}

#[derive(Message, Serialize)]
struct Alarm {
    #[prost(uint64, tag = "1")]
    #[serde(rename = "memberID")]
    member_id: u64,
    #[prost(int32, tag = "2")]
    alarm: i32,
}

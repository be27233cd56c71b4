//! `--endpoints`: the calls of `etcdctl endpoint health`, `endpoint status` and `alarm list`, made
//! at each member's client URLs. The replies are written out as `etcdctl -w json` writes them.

use std::io::{self, ErrorKind};
use std::time::Duration;

use futures::future::join_all;
use prost::Message;
use serde::Serialize;
use triage_client::{Missing, Origin};

use super::endpoints::{Endpoints, GrpcStatus};
use crate::evidence::member_list::Listed;
use crate::evidence::url::{Scheme, Url};

/// A member without quorum never answers a read.
const LONGEST_CALL: Duration = Duration::from_secs(10);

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

struct Asked<'a> {
    url: &'a Url,
    read: Result<(), Failure>,
    status: Option<Status>,
    alarms: Option<AlarmList>,
}

pub async fn ask(
    endpoints: &Endpoints,
    members: &[Listed],
) -> Vec<(Origin, Result<String, Missing>)> {
    let named = endpoints.urls();
    let is_in = |urls: &[Url], url: &Url| urls.iter().any(|it| it.has_same_address(url));
    // A member's loopback URL is this machine's only if the endpoint's is.
    let is_local = named.iter().any(|url| url.host.is_loopback());
    let mut listed: Vec<Url> = members.iter().flat_map(|it| it.client_urls.clone()).collect();
    listed.retain(|url| url.scheme != Scheme::Unix && (is_local || !url.host.is_loopback()));
    let is_peer_url = |url: &Url| members.iter().any(|member| is_in(&member.peer_urls, url));
    let others = named.iter().filter(|url| !is_in(&listed, url) && !is_peer_url(url));
    let mut asked = join_all(listed.iter().chain(others).map(|url| ask_one(endpoints, url))).await;
    asked.retain(|it| it.status.is_some() || is_in(&listed, it.url));

    let is_reachable = asked.iter().any(|it| it.status.is_some() && is_in(&listed, it.url));
    let voters = members.iter().filter(|member| !member.is_learner);
    let has_failed = |member: &&Listed| {
        let mut own = asked.iter().filter(|it| is_in(&member.client_urls, it.url));
        own.all(|it| it.read.is_err())
    };
    // A read needs quorum. If one worked, most members are up, and a firewall hides them.
    let is_hidden = asked.iter().any(|it| it.read.is_ok())
        && voters.clone().filter(has_failed).count() * 2 >= voters.count();
    let (mut health, mut replies) = (Vec::new(), Vec::new());
    for Asked { url, read, .. } in &asked {
        let shows_down = |failure: &Failure| match failure {
            Failure::Other(_) => false,
            _ if is_in(named, url) => true,
            Failure::Refused(_) => !is_hidden,
            Failure::Silent(_) => !is_hidden && is_reachable,
        };
        let endpoint = url.to_string();
        match read {
            Err(failure) if !shows_down(failure) => {
                let why = format!("cannot ask {url} from this machine: {}", failure.cause());
                replies.push((Origin::named(endpoint), Err(Missing::Unreadable(why))));
            }
            _ => {
                let error = read.as_ref().err().map(Failure::cause);
                health.push(HealthRow { endpoint, health: error.is_none(), error });
            }
        }
    }
    let status = asked.iter().filter_map(|it| {
        Some(StatusRow { endpoint: it.url.to_string(), status: it.status.as_ref()? })
    });
    let status: Vec<StatusRow> = status.collect();
    let texts = [
        ("health", (!health.is_empty()).then(|| serde_json::to_string(&health))),
        ("status", (!status.is_empty()).then(|| serde_json::to_string(&status))),
        ("alarms", asked.iter().find_map(|it| it.alarms.as_ref()).map(serde_json::to_string)),
    ];
    replies.extend(texts.into_iter().filter_map(|(what, text)| {
        Some((Origin::named(format!("{what} from --endpoints")), Ok(text?.ok()?)))
    }));
    replies
}

async fn ask_one<'a>(endpoints: &Endpoints, url: &'a Url) -> Asked<'a> {
    let limit = endpoints.limit.min(LONGEST_CALL);
    let read = || async {
        let request = Range { key: b"health".to_vec() };
        match endpoints.call::<()>(url, "KV/Range", request).await {
            // As for etcdctl, a denied read has passed through raft.
            Err(error) if error.downcast_ref().is_some_and(|it: &GrpcStatus| it.code == "7") => {
                Ok(())
            }
            outcome => outcome,
        }
    };
    // An election fails the reads that are under way.
    let read_twice = async { if read().await.is_ok() { Ok(()) } else { read().await } };
    let (read, status, alarms) = tokio::join!(
        within(limit, read_twice),
        within(limit, endpoints.call(url, "Maintenance/Status", ())),
        within(limit, endpoints.call(url, "Maintenance/Alarm", ())),
    );
    Asked { url, read, status: status.ok(), alarms: alarms.ok() }
}

async fn within<T>(
    limit: Duration,
    call: impl Future<Output = anyhow::Result<T>>,
) -> Result<T, Failure> {
    let silent = |_| Failure::Silent(format!("no answer within {}s", limit.as_secs_f32()));
    tokio::time::timeout(limit, call).await.map_err(silent)?.map_err(|error| {
        let cause = error.root_cause().to_string();
        // 4 is DEADLINE_EXCEEDED, and 14 UNAVAILABLE.
        if error.downcast_ref().is_some_and(|it: &GrpcStatus| matches!(&*it.code, "4" | "14")) {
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

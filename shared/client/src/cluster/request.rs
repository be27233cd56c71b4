//! One request, and its retries.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use bytes::Bytes;
use http::{Method, header};
use http_body_util::BodyExt;
use jiff::Timestamp;
use kube::config::AuthInfo;
use tokio::time::Instant;

use super::Failure;
use super::log::Log;
use super::login::Login;
use super::patience::{Pace, Timeouts, Timer};
use super::pool::{Body, Sharing};
use super::server::{Server, trusting};
use super::transport::{self, Role, Transport};
use crate::Error;
use crate::limits::{self, Limit};

/// Tries of a read that breaks or gets a 5xx.
const READ_TRIES: u32 = 4;
/// Tries of any request that gets a 429, which says that it was not carried out.
const THROTTLED_TRIES: u32 = 10;
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

impl Failure {
    /// How long to pause before another try, if one is due.
    fn pause(&self, tries: u32, is_read: bool) -> Option<Duration> {
        let backoff = Duration::from_millis(25 << tries);
        let pause = match self {
            Self::Status { code: 429, retry_after, .. } if tries < THROTTLED_TRIES => {
                retry_after.unwrap_or(backoff)
            }
            Self::Status { code: 500.., retry_after, .. } if is_read && tries < READ_TRIES => {
                retry_after.unwrap_or(backoff)
            }
            Self::Broken(_) if is_read && tries < READ_TRIES => backoff,
            _ => return None,
        };
        Some(pause.min(LONGEST_PAUSE))
    }
}

/// What the server's replies have told.
#[derive(Default)]
pub(super) struct Heard {
    /// The `Date` of the latest.
    pub date: Option<Timestamp>,
    pub anything: bool,
    warnings: BTreeSet<String>,
    pace: Pace,
    /// A read broke or stalled, which may be the fault of the shared connection.
    has_lost_a_read: bool,
}

impl Heard {
    /// Each of the server's warnings is shown once, as kubectl shows it.
    fn note<'a>(&mut self, date: Option<Timestamp>, warnings: impl Iterator<Item = &'a str>) {
        (self.date, self.anything) = (date.or(self.date), true);
        for warning in warnings.filter_map(|warning| warning.strip_prefix("299 - ")) {
            if self.warnings.insert(warning.to_owned()) {
                crate::Progress::say(&format!("Warning: {}", warning.trim_matches('"')));
            }
        }
    }
}

/// An HTTP client for one server.
#[derive(Clone)]
pub struct Http {
    pub(super) transport: Arc<Transport>,
    pub(super) server: String,
    pub(super) timeouts: Timeouts,
    pub(super) log: Log,
    heard: Arc<Mutex<Heard>>,
}

/// A reply's body, read under the request's time limits.
pub(crate) struct Reply {
    body: Body,
    timer: Timer,
    /// For the start of the reply.
    waited: Duration,
    what: String,
    log: Log,
}

impl Reply {
    pub async fn chunk(&mut self) -> Result<Option<impl AsRef<[u8]> + use<>>, Failure> {
        loop {
            let frame = self.timer.run(async { self.body.frame().await.transpose() }).await;
            let frame = frame.inspect_err(|failure| {
                self.log.say(
                    &self.what,
                    &format!("the reply broke off: {failure}"),
                    self.timer.started,
                );
            });
            match frame?.map(|frame| frame.into_data()) {
                Some(Err(_trailers)) => {}
                data => return Ok(data.and_then(Result::ok)),
            }
        }
    }

    async fn whole(mut self) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        while let Some(chunk) = self.chunk().await? {
            bytes.extend_from_slice(chunk.as_ref());
            if bytes.len() as u64 > limits::OBJECT_FILE_BYTES {
                return Err(Failure::Unusable(format!("the reply is {}", Limit::ObjectFile)));
            }
        }
        Ok(bytes)
    }
}

impl Http {
    /// A client that sends no credentials to `origin` (`https://host:port`), and trusts `ca_pem`
    /// or else the system's roots. `patience` is [`triage_plugin::Source::request_timeout`].
    pub async fn anonymous(
        origin: &str,
        ca_pem: Option<&str>,
        patience: Option<Duration>,
    ) -> Result<Self, Error> {
        let server = trusting(ca_pem).and_then(|trust| Server::at(origin, trust));
        let headers = transport::headers("cluster-triage", &AuthInfo::default());
        let (server, headers) = (server.map_err(Error::Failed)?, headers.map_err(Error::Failed)?);
        let transport = Transport::new(server, Role::Other, Arc::new(Login::anonymous()), headers);
        Ok(Self::new(
            transport.await,
            Timeouts { silence: patience, ..Timeouts::default() },
            Log::default(),
        ))
    }

    /// The same client, which logs its requests if [`triage_plugin::Source::is_verbose`].
    pub fn verbose(self, is_on: bool) -> Self {
        Self { log: Log { is_on }, ..self }
    }

    pub(super) fn new(transport: Transport, timeouts: Timeouts, log: Log) -> Self {
        let server = transport.label();
        Self { transport: Arc::new(transport), server, timeouts, log, heard: Arc::default() }
    }

    pub(super) fn heard(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// The body of a GET, tried again if it breaks or the server sheds load.
    pub async fn get(&self, path: &str) -> Result<Vec<u8>, Failure> {
        self.retried(Method::GET, path, "", Vec::new(), true).await
    }

    /// A request that is not a read is tried again only after a 429.
    pub async fn retried(
        &self,
        method: Method,
        path: &str,
        content_type: &str,
        body: Vec<u8>,
        is_read: bool,
    ) -> Result<Vec<u8>, Failure> {
        let (mut tries, mut lost, mut stall) = (0, Duration::ZERO, None);
        loop {
            let limits = if is_read { self.read_limits(lost) } else { self.timeouts };
            let sharing = if is_read { self.read_sharing() } else { Sharing::Alone };
            let sent = Instant::now();
            let once = async {
                let reply = self
                    .open(method.clone(), path, content_type, body.clone(), sharing, limits)
                    .await?;
                let waited = reply.waited;
                reply.whole().await.inspect(|_| self.heard().pace.note_reply(waited))
            };
            let failure = match once.await {
                Ok(bytes) => return Ok(bytes),
                Err(failure) => failure,
            };
            tries += 1;
            self.note_failure(&failure);
            let pause = match failure {
                // The second wait was short, so the first says more.
                Failure::Silent(_) if stall.is_some() => return Err(stall.unwrap_or(failure)),
                Failure::Silent(_) => {
                    stall = Some(failure.clone());
                    (self.note_silence(sent, limits) && is_read).then_some(Duration::ZERO)
                }
                _ => failure.pause(tries, is_read),
            };
            // A server that throttles is alive, and its queue may need the whole timeout.
            if failure.code() != Some(429) {
                lost += sent.elapsed();
            }
            tokio::time::sleep(pause.ok_or(failure)?).await;
        }
    }

    fn read_limits(&self, lost: Duration) -> Timeouts {
        self.heard().pace.limits(self.timeouts, lost)
    }

    fn read_sharing(&self) -> Sharing {
        if self.heard().has_lost_a_read { Sharing::Alone } else { Sharing::Shared }
    }

    fn note_failure(&self, failure: &Failure) {
        self.heard().has_lost_a_read |= matches!(failure, Failure::Silent(_) | Failure::Broken(_));
    }

    /// Whether it may be one stalled reply among good ones, which is worth one more try.
    fn note_silence(&self, sent: Instant, limits: Timeouts) -> bool {
        let pace = &mut self.heard().pace;
        let was_in_full = limits.silence == self.timeouts.silence;
        if was_in_full {
            pace.note_silence(sent);
        }
        pace.has_answered() && (was_in_full || !pace.is_stalled())
    }

    /// Gives the body of a GET to `take` as it arrives. So it cannot be tried again.
    pub(super) async fn stream(
        &self,
        path: &str,
        mut take: impl FnMut(&[u8]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let (sent, limits) = (Instant::now(), self.read_limits(Duration::ZERO));
        let read = async {
            let mut reply =
                self.open(Method::GET, path, "", Vec::new(), self.read_sharing(), limits).await?;
            while let Some(chunk) = reply.chunk().await? {
                take(chunk.as_ref())?;
            }
            Ok(reply.waited)
        };
        let outcome = read.await.map(|waited| self.heard().pace.note_reply(waited));
        if let Err(Failure::Silent(_)) = outcome {
            self.note_silence(sent, limits);
        }
        outcome.inspect_err(|failure| self.note_failure(failure))
    }

    /// Sends one request, and gives its body if the status is a success.
    pub(super) async fn open(
        &self,
        method: Method,
        path: &str,
        content_type: &str,
        body: Vec<u8>,
        sharing: Sharing,
        timeouts: Timeouts,
    ) -> Result<Reply, Failure> {
        let mut request = http::Request::builder()
            .method(method)
            .uri(path)
            .header(header::ACCEPT, "application/json, */*");
        if !content_type.is_empty() {
            request = request.header(header::CONTENT_TYPE, content_type);
        }
        let request = request
            .body(Bytes::from(body))
            .map_err(|error| Failure::Unusable(error.to_string()))?;
        let what = self.transport.describe(&request);
        let (response, timer) = self.transport.send(request, sharing, timeouts, self.log).await?;
        let (head, body) = response.into_parts();

        let value = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
        let date = value(header::DATE)
            .and_then(|date| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok());
        let warnings =
            head.headers.get_all(header::WARNING).iter().filter_map(|value| value.to_str().ok());
        self.heard().note(date, warnings);

        let waited = timer.started.elapsed();
        let reply = Reply { body, timer, waited, what, log: self.log };
        if head.status.is_success() {
            return Ok(reply);
        }
        let retry_after = value(header::RETRY_AFTER)
            .and_then(|seconds| seconds.parse().ok())
            .map(Duration::from_secs);
        let body = reply.whole().await?;
        self.heard().pace.note_reply(waited);
        Err(Failure::status(head.status.as_u16(), &body, retry_after))
    }
}

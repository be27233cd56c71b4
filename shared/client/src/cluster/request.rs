//! One request, and its retries.
//!
//! kube's retry layer knows only statuses: it does not repeat a read that breaks or stalls.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use bytes::Bytes;
use http::{HeaderMap, HeaderName, Method, Request, header};
use http_body_util::BodyExt;
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use kube::config::AuthInfo;
use tokio::time::Instant;

use super::Failure;
use super::log::Log;
use super::login::Login;
use super::pool::{Body, Protocol};
use super::server::Server;
use super::text_file::Pem;
use super::timeouts::{Responsiveness, Timeouts, Timer};
use super::tls::Trust;
use super::transport::{self, ServerKind, Transport};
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
pub(super) struct History {
    /// The `Date` of the latest.
    pub date: Option<Timestamp>,
    pub has_reply: bool,
    /// A reply was 401.
    pub has_refusal: bool,
    warnings: BTreeSet<String>,
    responsiveness: Responsiveness,
    /// A read broke or stalled, which may be the fault of the shared connection.
    has_lost_a_read: bool,
}

impl History {
    /// Each of the server's warnings is shown once, as kubectl shows it.
    fn note_headers(&mut self, headers: &HeaderMap) {
        self.has_reply = true;
        if let Some(date) = header_text(headers, header::DATE)
            && let Ok(date) = DateTimeParser::new().parse_timestamp(date)
        {
            self.date = Some(date);
        }
        for value in headers.get_all(header::WARNING) {
            if let Some(warning) = value.to_str().unwrap_or_default().strip_prefix("299 - ")
                && self.warnings.insert(warning.to_owned())
            {
                crate::Progress::say(&format!("Warning: {}", warning.trim_matches('"')));
            }
        }
    }
}

fn header_text(headers: &HeaderMap, name: HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}

fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let seconds = header_text(headers, header::RETRY_AFTER)?.parse().ok()?;
    Some(Duration::from_secs(seconds))
}

pub(super) fn get_request(path: &str) -> Result<Request<Bytes>, Failure> {
    request(Method::GET, path, "", Vec::new())
}

fn request(
    method: Method,
    path: &str,
    content_type: &str,
    body: Vec<u8>,
) -> Result<Request<Bytes>, Failure> {
    let mut request =
        Request::builder().method(method).uri(path).header(header::ACCEPT, "application/json, */*");
    if !content_type.is_empty() {
        request = request.header(header::CONTENT_TYPE, content_type);
    }
    request.body(Bytes::from(body)).map_err(|error| Failure::Unusable(error.to_string()))
}

/// An HTTP client for one server.
#[derive(Clone)]
pub struct Http {
    pub(super) transport: Arc<Transport>,
    pub(super) server: String,
    pub(super) timeouts: Timeouts,
    pub(super) log: Log,
    history: Arc<Mutex<History>>,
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
    /// From now on, only a silence of this length is a failure.
    pub(super) fn allow_silence(&mut self, length: Duration) {
        self.timer = Timer::start(Timeouts { silence: Some(length), ..Timeouts::default() });
    }

    pub async fn chunk(&mut self) -> Result<Option<Bytes>, Failure> {
        loop {
            let frame = self.timer.run(async { self.body.frame().await.transpose() }).await;
            if let Err(failure) = &frame {
                let outcome = format!("the reply broke off: {failure}");
                self.log.say(&self.what, &outcome, self.timer.started);
            }
            let Some(frame) = frame? else { return Ok(None) };
            // Any other frame holds trailers.
            if let Ok(data) = frame.into_data() {
                return Ok(Some(data));
            }
        }
    }

    async fn whole(mut self) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        while let Some(chunk) = self.chunk().await? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() as u64 > limits::OBJECT_FILE_BYTES {
                return Err(Failure::Unusable(format!("the reply is {}", Limit::ObjectFile)));
            }
        }
        Ok(bytes)
    }
}

impl Http {
    /// A client that sends no credentials to `origin` (`https://host:port`), and trusts `ca`
    /// or else the system's roots. A request fails after `timeout` with no byte.
    pub async fn anonymous(
        origin: &str,
        ca: Option<&Pem>,
        timeout: Option<Duration>,
    ) -> Result<Self, Error> {
        let trust = Trust::in_pem_or_system(ca).map_err(Error::Failed)?;
        let server = Server::at(origin, trust).map_err(Error::Failed)?;
        let headers =
            transport::headers("cluster-triage", &AuthInfo::default()).map_err(Error::Failed)?;
        let login = Arc::new(Login::anonymous());
        let transport = Transport::new(server, ServerKind::Other, login, headers).await;
        let timeouts = Timeouts { silence: timeout, ..Timeouts::default() };
        Ok(Self::new(transport, timeouts, Log::default()))
    }

    /// The same client, which logs its requests if `is_on`.
    pub fn verbose(self, is_on: bool) -> Self {
        Self { log: Log { is_on }, ..self }
    }

    pub(super) fn new(transport: Transport, timeouts: Timeouts, log: Log) -> Self {
        let server = transport.label();
        Self { transport: Arc::new(transport), server, timeouts, log, history: Arc::default() }
    }

    pub(super) fn history(&self) -> MutexGuard<'_, History> {
        self.history.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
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
        let request = request(method, path, content_type, body)?;
        let mut tries = 0;
        let mut lost = Duration::ZERO;
        let mut first_silence = None;
        loop {
            let (protocol, limits) = if is_read {
                (self.read_protocol(), self.read_limits(lost))
            } else {
                (Protocol::Http1, self.timeouts)
            };
            let sent = Instant::now();
            let failure = match self.whole_reply(request.clone(), protocol, limits).await {
                Ok(bytes) => return Ok(bytes),
                Err(failure) => failure,
            };
            tries += 1;
            self.note_failure(&failure);
            // A server that throttles is alive, and its queue may need the whole timeout.
            if failure.code() != Some(429) {
                lost += sent.elapsed();
            }
            if !matches!(failure, Failure::Silent(_)) {
                let Some(pause) = failure.pause(tries, is_read) else { return Err(failure) };
                tokio::time::sleep(pause).await;
                continue;
            }
            // The second wait was short, so the first says more.
            if let Some(first) = first_silence {
                return Err(first);
            }
            self.note_silence(sent, limits);
            if !is_read || !self.may_be_one_stalled_reply(limits) {
                return Err(failure);
            }
            first_silence = Some(failure);
        }
    }

    async fn whole_reply(
        &self,
        request: Request<Bytes>,
        protocol: Protocol,
        limits: Timeouts,
    ) -> Result<Vec<u8>, Failure> {
        let reply = self.open(request, protocol, limits).await?;
        self.read_to_end(reply).await
    }

    async fn read_to_end(&self, reply: Reply) -> Result<Vec<u8>, Failure> {
        let waited = reply.waited;
        let bytes = reply.whole().await?;
        self.history().responsiveness.note_reply(waited);
        Ok(bytes)
    }

    fn read_limits(&self, lost: Duration) -> Timeouts {
        self.history().responsiveness.limits(self.timeouts, lost)
    }

    fn read_protocol(&self) -> Protocol {
        if self.history().has_lost_a_read { Protocol::Http1 } else { Protocol::Http2IfOffered }
    }

    fn note_failure(&self, failure: &Failure) {
        self.history().has_refusal |= failure.code() == Some(401);
        self.history().has_lost_a_read |=
            matches!(failure, Failure::Silent(_) | Failure::Broken(_));
    }

    /// Silence for a shortened wait says nothing new about the server.
    fn note_silence(&self, sent: Instant, limits: Timeouts) {
        if limits.silence == self.timeouts.silence {
            self.history().responsiveness.note_silence(sent);
        }
    }

    /// One stalled reply among good ones is worth one more try.
    fn may_be_one_stalled_reply(&self, limits: Timeouts) -> bool {
        let responsiveness = &self.history().responsiveness;
        let waited_in_full = limits.silence == self.timeouts.silence;
        responsiveness.has_answered() && (waited_in_full || !responsiveness.is_stalled())
    }

    /// Gives the body of a GET to `take` as it arrives. So it cannot be tried again.
    pub(super) async fn stream(
        &self,
        path: &str,
        mut take: impl FnMut(&[u8]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let sent = Instant::now();
        let limits = self.read_limits(Duration::ZERO);
        let read = async {
            let mut reply = self.open(get_request(path)?, self.read_protocol(), limits).await?;
            while let Some(chunk) = reply.chunk().await? {
                take(&chunk)?;
            }
            self.history().responsiveness.note_reply(reply.waited);
            Ok(())
        };
        let Err(failure) = read.await else { return Ok(()) };
        if matches!(failure, Failure::Silent(_)) {
            self.note_silence(sent, limits);
        }
        self.note_failure(&failure);
        Err(failure)
    }

    /// Sends one request, and gives its body if the status is a success.
    pub(super) async fn open(
        &self,
        request: Request<Bytes>,
        protocol: Protocol,
        timeouts: Timeouts,
    ) -> Result<Reply, Failure> {
        let what = self.transport.describe(&request);
        let (response, timer) = self.transport.send(request, protocol, timeouts, self.log).await?;
        let (head, body) = response.into_parts();
        self.history().note_headers(&head.headers);
        let reply = Reply { body, timer, waited: timer.started.elapsed(), what, log: self.log };
        if head.status.is_success() {
            return Ok(reply);
        }
        let body = self.read_to_end(reply).await?;
        Err(Failure::status(head.status.as_u16(), &body, retry_after(&head.headers)))
    }
}

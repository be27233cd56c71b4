//! One request: its time limits, its retries, and its failure in words that hold no credential.

use std::error::Error as _;
use std::sync::MutexGuard;
use std::time::Duration;

use http::{Method, header};
use http_body_util::BodyExt;
use kube::client::{AuthError, Body};
use serde::Deserialize;
use tokio::time::Instant;

use super::{Heard, SharedHeard, Timeouts, config};
use crate::limits::{self, Limit};
use crate::{Error, text};

/// Tries of a read that breaks or gets a 5xx.
const READ_TRIES: u32 = 4;
/// Tries of any request that gets a 429, which says that it was not carried out.
const THROTTLED_TRIES: u32 = 10;
const LONGEST_PAUSE: Duration = Duration::from_secs(10);

/// Why a request failed.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Failure {
    #[error("{message} (HTTP {code})")]
    Status {
        code: u16,
        message: String,
        /// The reply names an object, so a 404 is about that object and not its type.
        is_about_object: bool,
        retry_after: Option<Duration>,
    },
    #[error("no answer within {}s", .0.as_secs_f32())]
    Silent(Duration),
    /// The connection failed or broke. The request may have been carried out.
    #[error("{0}")]
    Broken(String),
    /// Trying again cannot help.
    #[error("{0}")]
    Unusable(String),
}

impl Failure {
    pub fn code(&self) -> Option<u16> {
        match self {
            Self::Status { code, .. } => Some(*code),
            _ => None,
        }
    }

    fn status(code: u16, body: &[u8], retry_after: Option<Duration>) -> Self {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Status {
            message: Option<String>,
            details: Details,
        }
        #[derive(Default, Deserialize)]
        struct Details {
            name: Option<String>,
        }
        let status: Status = serde_json::from_slice(body).unwrap_or_default();
        let standard =
            http::StatusCode::from_u16(code).ok().and_then(|code| code.canonical_reason());
        let message = status.message.unwrap_or_else(|| standard.unwrap_or("failed").to_owned());
        Self::Status { code, message, is_about_object: status.details.name.is_some(), retry_after }
    }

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

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => Self::Status {
                code: status.code,
                message: status.message.clone(),
                is_about_object: status.details.is_some(),
                retry_after: None,
            },
            kube::Error::Auth(error) => Self::Unusable(describe_auth(&error)),
            kube::Error::ProxyProtocolUnsupported { .. }
            | kube::Error::ProxyProtocolDisabled { .. } => {
                Self::Unusable("the proxy's scheme is not http, https or socks5".to_owned())
            }
            error => {
                let mut cause: &dyn std::error::Error = &error;
                while let Some(deeper) = cause.source() {
                    if let Some(auth) = deeper.downcast_ref() {
                        return Self::Unusable(describe_auth(auth));
                    }
                    cause = deeper;
                }
                Self::Broken(match cause.downcast_ref().map(std::io::Error::kind) {
                    Some(std::io::ErrorKind::UnexpectedEof) => {
                        "the connection was closed".to_owned()
                    }
                    _ => crate::redact::text(&cause.to_string()).into_owned(),
                })
            }
        }
    }
}

/// kube's own words would quote a credential helper's output.
fn describe_auth(error: &AuthError) -> String {
    match error {
        AuthError::AuthExecRun { cmd, out, .. } => {
            format!("the credential helper {cmd} failed ({})", out.status)
        }
        AuthError::AuthExecParse(_) => {
            "the credential helper printed no valid ExecCredential".to_owned()
        }
        AuthError::AuthExecStart(_) | AuthError::ReadTokenFile(..) => error.to_string(),
        _ if error.source().is_none() => error.to_string(),
        _ => "the kubeconfig's credentials could not be obtained".to_owned(),
    }
}

/// An HTTP client for one server.
#[derive(Clone)]
pub struct Http {
    pub(super) client: kube::Client,
    pub(super) server: String,
    pub(super) timeouts: Timeouts,
    heard: SharedHeard,
}

/// A reply's body, read under the request's time limits.
pub(crate) struct Reply {
    body: Body,
    timer: Timer,
}

#[derive(Clone, Copy)]
struct Timer {
    timeouts: Timeouts,
    started: Instant,
}

impl Timer {
    async fn run<T>(self, step: impl Future<Output = kube::Result<T>>) -> Result<T, Failure> {
        let (deadline, limit) = match (self.timeouts.total, self.timeouts.silence) {
            (Some(total), _) => (self.started + total, total),
            (None, Some(silence)) => (Instant::now() + silence, silence),
            (None, None) => return Ok(step.await?),
        };
        Ok(tokio::time::timeout_at(deadline, step).await.map_err(|_| Failure::Silent(limit))??)
    }
}

impl Reply {
    pub async fn chunk(&mut self) -> Result<Option<impl AsRef<[u8]> + use<>>, Failure> {
        while let Some(frame) =
            self.timer.run(async { self.body.frame().await.transpose() }).await?
        {
            if let Ok(data) = frame.into_data() {
                return Ok(Some(data));
            }
        }
        Ok(None)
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
    /// or else the system's roots. `patience` is [`crate::Source::request_timeout`].
    pub async fn anonymous(
        origin: &str,
        ca_pem: Option<&str>,
        patience: Option<Duration>,
    ) -> Result<Self, Error> {
        let config = config::for_url(origin, ca_pem).map_err(Error::Failed)?;
        Self::from_config(config, Timeouts { silence: patience, total: None })
            .await
            .map_err(Error::Failed)
    }

    pub(super) async fn from_config(
        config: kube::Config,
        timeouts: Timeouts,
    ) -> Result<Self, String> {
        let url = config.cluster_url.to_string();
        let server = text::printable(url.trim_end_matches('/')).into_owned();
        // Building runs the credential helper, which blocks.
        let built =
            tokio::task::spawn_blocking(|| kube::Client::try_from(config).map_err(Failure::from))
                .await;
        let client = (built.map_err(|error| error.to_string())?)
            .map_err(|failure| format!("cannot connect to {server}: {failure}"))?;
        Ok(Self { client, server, timeouts, heard: SharedHeard::default() })
    }

    pub(super) fn heard(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    /// The body of a GET, tried again if it breaks or the server sheds load.
    pub async fn get(&self, path: &str) -> Result<Vec<u8>, Failure> {
        self.retried(Method::GET, path, "", Vec::new(), true).await
    }

    /// A request that is not a read is tried again only after a 429.
    pub(crate) async fn retried(
        &self,
        method: Method,
        path: &str,
        content_type: &str,
        body: Vec<u8>,
        is_read: bool,
    ) -> Result<Vec<u8>, Failure> {
        let mut tries = 0;
        loop {
            let once = async {
                self.open(method.clone(), path, content_type, body.clone(), self.timeouts)
                    .await?
                    .whole()
                    .await
            };
            let failure = match once.await {
                Ok(bytes) => return Ok(bytes),
                Err(failure) => failure,
            };
            tries += 1;
            tokio::time::sleep(failure.pause(tries, is_read).ok_or(failure)?).await;
        }
    }

    /// Sends one request, and gives its body if the status is a success.
    pub(super) async fn open(
        &self,
        method: Method,
        path: &str,
        content_type: &str,
        body: Vec<u8>,
        timeouts: Timeouts,
    ) -> Result<Reply, Failure> {
        let mut request = http::Request::builder()
            .method(method)
            .uri(path)
            .header(header::ACCEPT, "application/json, */*");
        if !content_type.is_empty() {
            request = request.header(header::CONTENT_TYPE, content_type);
        }
        let request =
            request.body(Body::from(body)).map_err(|error| Failure::Unusable(error.to_string()))?;
        let timer = Timer { timeouts, started: Instant::now() };
        let (head, body) = timer.run(self.client.send(request)).await?.into_parts();

        let value = |name| head.headers.get(name).and_then(|value| value.to_str().ok());
        let date = value(header::DATE)
            .and_then(|date| jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(date).ok());
        let warnings =
            head.headers.get_all(header::WARNING).iter().filter_map(|value| value.to_str().ok());
        self.heard().note(date, warnings);

        let reply = Reply { body, timer };
        if head.status.is_success() {
            return Ok(reply);
        }
        let retry_after = value(header::RETRY_AFTER)
            .and_then(|seconds| seconds.parse().ok())
            .map(Duration::from_secs);
        Err(Failure::status(head.status.as_u16(), &reply.whole().await?, retry_after))
    }
}

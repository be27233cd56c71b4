//! A cluster as a source: connecting as kubectl does, and reading with retries and time limits.

mod config;
pub mod contexts;
mod failure;
mod flags;
mod follow;
mod handshake;
mod heartbeat;
mod held;
mod helper;
mod identity;
mod kubeconfig;
mod list;
mod log;
mod login;
mod mirror;
mod monitoring;
mod notice;
mod pool;
mod proxy;
mod request;
mod server;
mod text_file;
mod thanos;
mod timeouts;
mod tls;
mod transport;
mod watch;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use failure::Failure;
pub use flags::ConnectionFlags;
pub use handshake::Handshake;
pub use identity::Permission;
use jiff::Timestamp;
/// The client library, for exec and port-forward.
pub use kube;
pub use kubeconfig::kubeconfig_names;
pub use mirror::Mirror;
pub use request::Http;
pub use text_file::Pem;
pub use thanos::MonitoringError;
pub use watch::{WatchEvent, Watcher};

use self::helper::Prompts;
use self::log::Log;
use self::login::Login;
use self::pool::Protocol;
use self::server::Server;
pub use self::timeouts::Deadline;
use self::timeouts::{Timeouts, Timer};
use self::tls::{Authorities, Trust};
use self::transport::{ServerKind, Transport};
use crate::Error;

/// A connection to an API server. Clones share it.
#[derive(Clone)]
pub struct Cluster(Arc<Connection>);

struct Connection {
    http: Http,
    /// The kubeconfig's name for the user.
    user: Option<String>,
    impersonates: Option<String>,
    plugin: String,
    thanos: thanos::KnownRoute,
    /// Set once there is a mirror.
    held: OnceLock<Arc<held::Held>>,
}

impl Cluster {
    /// Reads the kubeconfig and runs the credential helper. Nothing is sent yet.
    pub async fn connect(flags: &ConnectionFlags, plugin: &str) -> Result<Self, Error> {
        let owned = flags.clone();
        let resolved = tokio::task::spawn_blocking(move || config::resolve(&owned)).await;
        let config::Resolved { server, user, user_name } =
            resolved.map_err(|error| error.to_string()).flatten().map_err(Error::Failed)?;
        let failed =
            |cause| Error::Failed(format!("cannot connect to {}: {cause}", server.label()));
        let timeout = flags.request_timeout_or_default();
        let log = Log { is_on: flags.is_verbose() };
        let prompts = if flags.never_prompts {
            Prompts::Forbidden { limit: timeout }
        } else {
            Prompts::Allowed
        };
        let headers = transport::headers(plugin, &user).map_err(failed)?;
        let impersonates = user.impersonate.clone();
        let login = Login::new(user, prompts, timeout, log).await.map_err(failed)?;
        let transport =
            Transport::new(server, ServerKind::ApiServer, Arc::new(login), headers).await;
        let total = flags.request_timeout.filter(|limit| !limit.is_zero());
        let timeouts = Timeouts { silence: timeout, total, deadline: flags.deadline };
        let http = Http::new(transport, timeouts, log);
        Ok(Self(Arc::new(Connection {
            http,
            user: user_name,
            impersonates,
            plugin: plugin.into(),
            thanos: Default::default(),
            held: OnceLock::new(),
        })))
    }

    /// Its URL, without a password.
    pub fn server(&self) -> &str {
        &self.0.http.server
    }

    /// The server's clock at its latest reply.
    pub fn time(&self) -> Option<Timestamp> {
        self.0.http.history().date
    }

    pub(crate) fn has_answered(&self) -> bool {
        self.0.http.history().has_reply
    }

    /// Requests by path, such as through the API server's proxy.
    pub fn http(&self) -> &Http {
        &self.0.http
    }

    /// Gives one use of [`Self::client`] the time of one request: `--request-timeout`, or else `usual`.
    pub async fn in_time<T>(
        &self,
        usual: Duration,
        step: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        let mut timeouts = self.0.http.timeouts;
        // `--request-timeout 0` sets no limit here either.
        if timeouts.silence.is_some() {
            timeouts.silence = Some(timeouts.total.unwrap_or(usual));
        }
        Timer::start(timeouts).run(step).await
    }

    /// For exec and port-forward. It has no retries, and no time limit but [`Self::in_time`]. Pass its errors through
    /// [`Failure::from`].
    pub fn client(&self) -> kube::Client {
        let http = self.0.http.clone();
        let send = move |request: http::Request<kube::client::Body>| {
            let (transport, log) = (http.transport.clone(), http.log);
            async move {
                let (head, body) = request.into_parts();
                let request = http::Request::from_parts(head, body.collect_bytes().await?);
                let sent = transport.send(request, Protocol::Http1, Timeouts::default(), log);
                let (response, _timer) = sent.await?;
                Ok::<_, Failure>(response)
            }
        };
        kube::Client::new(tower::service_fn(send), "default")
    }

    /// A client for another server of this cluster, such as Prometheus, that sends this
    /// user's bearer token and trusts `ca` (or else the system's roots). `None` if the user
    /// has no token, as with a client certificate, or impersonates another.
    pub async fn http_with_token(
        &self,
        url: &str,
        ca: Option<&Pem>,
    ) -> Result<Option<Http>, Error> {
        self.other_server(url, Trust::in_pem_or_system(ca).map_err(Error::Failed)?).await
    }

    /// The same for one of the cluster's routes. It trusts the system's roots as well as
    /// `ingress_ca`, since a route may have a public certificate.
    pub async fn http_to_route(
        &self,
        url: &str,
        ingress_ca: Option<&Pem>,
    ) -> Result<Option<Http>, Error> {
        let own = ingress_ca.and_then(|pem| Authorities::from_pem(pem).ok());
        self.other_server(url, own.map_or(Trust::System, Trust::SystemAnd)).await
    }

    async fn other_server(&self, url: &str, trust: Trust) -> Result<Option<Http>, Error> {
        let Http { transport, timeouts, log, .. } = &self.0.http;
        let credential = transport.login.current().await;
        let credential = credential.map_err(|failure| Error::Failed(failure.to_string()))?;
        if !credential.has_token() || self.0.impersonates.is_some() {
            return Ok(None);
        }
        let server = Server::at(url, trust).map_err(Error::Failed)?;
        if server.is_plain() {
            return Err(Error::Failed(format!(
                "{} is not https, so it gets no token",
                server.label()
            )));
        }
        let headers =
            transport::headers(&self.0.plugin, &Default::default()).map_err(Error::Failed)?;
        let transport =
            Transport::new(server, ServerKind::Other, transport.login.clone(), headers).await;
        Ok(Some(Http::new(transport, *timeouts, *log)))
    }
}

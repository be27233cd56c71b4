//! Sending a request to one server with the user's current credentials.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Once, PoisonError};

use bytes::Bytes;
use http::header::{AUTHORIZATION, USER_AGENT};
use http::{Request, Response, StatusCode, Uri};
use kube::client::ConfigExt;
use kube::client::middleware::ExtraHeadersLayer;
use kube::config::AuthInfo;

use super::Failure;
use super::log::Log;
use super::login::{Credential, Login};
use super::pool::{Body, Lane, Pool, Protocol};
use super::server::Server;
use super::timeouts::{Timeouts, Timer};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ServerKind {
    ApiServer,
    /// It gets no client certificate, and its queries are not logged, as they may hold a credential.
    Other,
}

pub(super) struct Transport {
    pub server: Server,
    kind: ServerKind,
    pub login: Arc<Login>,
    headers: ExtraHeadersLayer,
    /// One for each lane of watches, and one for all other requests.
    pools: Mutex<HashMap<Option<Lane>, Arc<Pool>>>,
}

/// The headers of every request: who we are, and whom `user` impersonates.
pub(super) fn headers(plugin: &str, user: &AuthInfo) -> Result<ExtraHeadersLayer, String> {
    use std::env::consts::{ARCH, OS};
    let agent = format!("kubectl-{plugin}/{} ({OS}/{ARCH})", env!("CARGO_PKG_VERSION"));
    let mut config = kube::Config::new(Uri::default());
    config.auth_info = user.clone();
    config.headers.extend(agent.parse().map(|agent| (USER_AGENT, agent)));
    config
        .extra_headers_layer()
        .map_err(|_| "a name to impersonate holds a control character".into())
}

/// Over HTTP/1.1 each read has a connection of its own, and macOS allows 256 files by default. Go programs raise
/// their soft limit too.
fn allow_many_sockets() {
    static RAISED: Once = Once::new();
    RAISED.call_once(|| drop(rlimit::increase_nofile_limit(1 << 16)));
}

impl Transport {
    pub async fn new(
        server: Server,
        kind: ServerKind,
        login: Arc<Login>,
        headers: ExtraHeadersLayer,
    ) -> Self {
        allow_many_sockets();
        if !server.is_plain() {
            server.witness.trust.prepare().await;
        }
        Self { server, kind, login, headers, pools: Mutex::default() }
    }

    pub fn label(&self) -> String {
        self.server.label()
    }

    /// After a 401 it is sent again, once, if there are new credentials. That is safe for a write
    /// too, as a 401 says that nothing was done. The time that a login takes does not count.
    pub async fn send(
        &self,
        request: Request<Bytes>,
        protocol: Protocol,
        timeouts: Timeouts,
        log: Log,
    ) -> Result<(Response<Body>, Timer), Failure> {
        let credential = self.login.current().await?;
        let (response, timer) =
            self.send_as(&credential, request.clone(), protocol, timeouts, log).await?;
        if response.status() == StatusCode::UNAUTHORIZED
            && let Some(other) = self.login.instead_of(&credential).await?
        {
            return self.send_as(&other, request, protocol, timeouts, log).await;
        }
        Ok((response, timer))
    }

    async fn send_as(
        &self,
        credential: &Credential,
        mut request: Request<Bytes>,
        protocol: Protocol,
        timeouts: Timeouts,
        log: Log,
    ) -> Result<(Response<Body>, Timer), Failure> {
        let what = self.describe(&request);
        if let Some(value) = &credential.authorization {
            request.headers_mut().insert(AUTHORIZATION, value.clone());
        }
        let pool = self.pool_for(credential, protocol.lane());
        let timer = Timer::start(timeouts);
        let sent = timer.run(pool.send(request, protocol)).await;
        let outcome = match &sent {
            Ok(response) => response.status().to_string(),
            Err(failure) => failure.to_string(),
        };
        log.say(&what, &outcome, timer.started);
        let response = sent?;
        if response.status() != StatusCode::UNAUTHORIZED {
            credential.note_accepted();
        }
        Ok((response, timer))
    }

    /// A request's method and URL, for the log.
    pub fn describe(&self, request: &Request<Bytes>) -> String {
        let line = format!("{} {}{}", request.method(), self.label(), request.uri().path());
        match (self.kind, request.uri().query()) {
            (ServerKind::ApiServer, Some(query)) => format!("{line}?{query}"),
            _ => line,
        }
    }

    /// A new client certificate needs new connections.
    fn pool_for(&self, credential: &Credential, lane: Option<Lane>) -> Arc<Pool> {
        let certificate = match self.kind {
            ServerKind::ApiServer => credential.certificate.as_ref(),
            ServerKind::Other => None,
        };
        let mut kept = self.pools.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(pool) = kept.get(&lane)
            && pool.is_made_with(certificate)
        {
            return pool.clone();
        }
        let pool = Arc::new(Pool::new(&self.server, &self.headers, certificate, lane));
        kept.insert(lane, pool.clone());
        pool
    }
}

//! Connections to one server, and sending a request with the user's current credentials.

use std::sync::{Arc, Mutex, Once, PoisonError};
use std::time::Duration;

use bytes::Bytes;
use http::header::{AUTHORIZATION, USER_AGENT};
use http::{Request, Response, StatusCode, Uri};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper_rustls::{FixedServerNameResolver, HttpsConnectorBuilder, MaybeHttpsStream};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use kube::client::ConfigExt;
use kube::client::middleware::{BaseUriLayer, ExtraHeadersLayer};
use kube::config::AuthInfo;
use rustls::sign::CertifiedKey;
use tokio::net::TcpStream;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, ServiceBuilder, ServiceExt};
use tower_http::decompression::DecompressionLayer;

use super::log::Log;
use super::login::{Credential, Login};
use super::patience::{Timeouts, Timer};
use super::server::Server;
use super::{Failure, tls};

/// As in client-go. It keeps a firewall from forgetting a quiet watch.
const KEEPALIVE: Duration = Duration::from_secs(30);

pub(super) type Body = UnsyncBoxBody<Bytes, Failure>;
pub(super) type Dialer = BoxCloneSyncService<Uri, MaybeHttpsStream<TokioIo<TcpStream>>, BoxError>;
type Pool = BoxCloneSyncService<Request<Full<Bytes>>, Response<Body>, Failure>;

/// What a server is to the user.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    ApiServer,
    /// It gets no client certificate, and its queries are not logged, as they may hold a credential.
    Other,
}

pub(super) struct Transport {
    server: Server,
    role: Role,
    pub login: Arc<Login>,
    headers: ExtraHeadersLayer,
    /// The connections, and the client certificate that they were made with.
    pool: Mutex<Option<(Option<Arc<CertifiedKey>>, Pool)>>,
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

/// Each read has a connection of its own, and macOS allows 256 files by default. Go programs raise
/// their soft limit too.
fn allow_many_sockets() {
    static RAISED: Once = Once::new();
    RAISED.call_once(|| drop(rlimit::increase_nofile_limit(1 << 16)));
}

impl Transport {
    pub async fn new(
        server: Server,
        role: Role,
        login: Arc<Login>,
        headers: ExtraHeadersLayer,
    ) -> Self {
        allow_many_sockets();
        if !server.is_plain() {
            server.trust.prepare().await;
        }
        Self { server, role, login, headers, pool: Mutex::default() }
    }

    pub fn label(&self) -> String {
        self.server.label()
    }

    /// After a 401 it is sent again, once, if there are new credentials. That is safe for a write
    /// too, as a 401 says that nothing was done. The time that a login takes does not count.
    pub async fn send(
        &self,
        request: Request<Bytes>,
        timeouts: Timeouts,
        log: Log,
    ) -> Result<(Response<Body>, Timer), Failure> {
        let credential = self.login.current().await?;
        let reply = self.send_as(&credential, request.clone(), timeouts, log).await?;
        if reply.0.status() == StatusCode::UNAUTHORIZED
            && let Some(other) = self.login.instead_of(&credential).await?
        {
            return self.send_as(&other, request, timeouts, log).await;
        }
        Ok(reply)
    }

    async fn send_as(
        &self,
        credential: &Credential,
        mut request: Request<Bytes>,
        timeouts: Timeouts,
        log: Log,
    ) -> Result<(Response<Body>, Timer), Failure> {
        let what = self.describe(&request);
        if let Some(value) = &credential.authorization {
            request.headers_mut().insert(AUTHORIZATION, value.clone());
        }
        let pool =
            self.pool(credential.certificate.as_ref().filter(|_| self.role == Role::ApiServer));
        let timer = Timer::start(timeouts);
        let sent = timer.run(pool.oneshot(request.map(Full::new))).await;
        let outcome = sent.as_ref().map_or_else(Failure::to_string, |it| it.status().to_string());
        log.say(&what, &outcome, timer.started);
        let response = sent?;
        if response.status() != StatusCode::UNAUTHORIZED {
            credential.note_accepted();
        }
        Ok((response, timer))
    }

    /// A request's method and URL, for the log.
    pub fn describe(&self, request: &Request<Bytes>) -> String {
        let query = request.uri().query().filter(|_| self.role == Role::ApiServer);
        let query = query.map(|query| format!("?{query}")).unwrap_or_default();
        format!("{} {}{}{query}", request.method(), self.label(), request.uri().path())
    }

    /// A new client certificate needs new connections.
    fn pool(&self, own: Option<&Arc<CertifiedKey>>) -> Pool {
        let mut kept = self.pool.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|(used, _)| used.as_ref().map(|it| &it.cert) != own.map(|it| &it.cert));
        kept.get_or_insert_with(|| (own.cloned(), self.new_pool(own))).1.clone()
    }

    fn new_pool(&self, own: Option<&Arc<CertifiedKey>>) -> Pool {
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_keepalive(Some(KEEPALIVE));
        let with_tls = || {
            let config = tls::client_config(&self.server.trust, own);
            let builder = HttpsConnectorBuilder::new().with_tls_config(config).https_or_http();
            match self.server.name.clone() {
                Some(name) => builder.with_server_name_resolver(FixedServerNameResolver::new(name)),
                None => builder,
            }
            .enable_http1()
        };
        let dialer = match &self.server.proxy {
            // Go, too, checks an https proxy by the server's settings.
            Some(proxy) => proxy.dialer(tcp.clone(), with_tls().wrap_connector(tcp)),
            None => Dialer::new(tcp.map_response(MaybeHttpsStream::Http).map_err(BoxError::from)),
        };
        let client = Client::builder(TokioExecutor::new())
            .pool_timer(TokioTimer::new())
            .build::<_, Full<Bytes>>(with_tls().wrap_connector(dialer));
        let gzip =
            DecompressionLayer::new().no_br().no_deflate().no_zstd().gzip(self.server.compresses);
        let stack = ServiceBuilder::new()
            .layer(BaseUriLayer::new(self.server.url.clone()))
            .layer(self.headers.clone())
            .layer(gzip)
            .service(client)
            .map_err(|error| Failure::broken(&error))
            .map_response(|response| {
                response.map(|body| {
                    body.map_err(|error: BoxError| Failure::broken(&*error)).boxed_unsync()
                })
            });
        Pool::new(stack)
    }
}

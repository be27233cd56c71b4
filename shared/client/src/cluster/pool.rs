//! The connections to one server.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http::{Request, Response, Uri};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper_rustls::{FixedServerNameResolver, HttpsConnectorBuilder, MaybeHttpsStream};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::{HttpConnector, capture_connection};
use hyper_util::rt::{TokioExecutor, TokioIo, TokioTimer};
use kube::client::middleware::{BaseUriLayer, ExtraHeadersLayer};
use rustls::sign::CertifiedKey;
use tokio::net::TcpStream;
use tokio::sync::Mutex;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, ServiceBuilder, ServiceExt};
use tower_http::decompression::DecompressionLayer;

use super::server::Server;
use super::{Failure, tls};

/// As in client-go. It keeps a firewall from forgetting a quiet watch.
const KEEPALIVE: Duration = Duration::from_secs(30);
/// As in Go. A reply that nobody reads yet must not hold up the others.
const STREAM_WINDOW: u32 = 4 << 20;
const CONNECTION_WINDOW: u32 = 1 << 30;
/// Behind a load balancer, the first connection may reach an API server that hangs.
const FIRST_CONNECTION: Duration = Duration::from_secs(2);

pub(super) type Body = UnsyncBoxBody<Bytes, Failure>;
pub(super) type Dialer = BoxCloneSyncService<Uri, MaybeHttpsStream<TokioIo<TcpStream>>, BoxError>;
type Service = BoxCloneSyncService<Request<Full<Bytes>>, Response<Body>, Failure>;

/// Whether a request may use a connection together with others.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sharing {
    /// Over HTTP/2, if the server has it. Forty lists then cost one TLS handshake.
    Shared,
    /// Over HTTP/1.1, so that nothing else breaks or stalls with it.
    Alone,
}

pub(super) struct Pool {
    shared: Service,
    alone: Service,
    /// Locked while the first shared connection is made, and true after that.
    has_dialed: Mutex<bool>,
    /// The client certificate that the connections are made with.
    pub certificate: Option<Arc<CertifiedKey>>,
}

impl Pool {
    pub fn new(
        server: &Server,
        headers: &ExtraHeadersLayer,
        certificate: Option<&Arc<CertifiedKey>>,
    ) -> Self {
        let service = |sharing| service(server, headers, certificate, sharing);
        Self {
            shared: service(Sharing::Shared),
            alone: service(Sharing::Alone),
            has_dialed: Mutex::new(false),
            certificate: certificate.cloned(),
        }
    }

    pub async fn send(
        &self,
        request: Request<Bytes>,
        sharing: Sharing,
    ) -> Result<Response<Body>, Failure> {
        let mut request = request.map(Full::new);
        if sharing == Sharing::Alone {
            return self.alone.clone().oneshot(request).await;
        }
        let mut connection = capture_connection(&mut request);
        let mut reply = std::pin::pin!(self.shared.clone().oneshot(request));
        // Only a handshake tells that a connection can be shared. Until then each request would
        // make its own.
        let mut has_dialed = self.has_dialed.lock().await;
        if !std::mem::replace(&mut *has_dialed, true) {
            let connected = async { drop(connection.wait_for_connection_metadata().await) };
            tokio::select! {
                reply = &mut reply => return reply,
                _ = tokio::time::timeout(FIRST_CONNECTION, connected) => {}
            }
        }
        drop(has_dialed);
        reply.await
    }
}

fn service(
    server: &Server,
    headers: &ExtraHeadersLayer,
    certificate: Option<&Arc<CertifiedKey>>,
    sharing: Sharing,
) -> Service {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_keepalive(Some(KEEPALIVE));
    let with_tls = || {
        let config = tls::client_config(&server.trust, certificate);
        let builder = HttpsConnectorBuilder::new().with_tls_config(config).https_or_http();
        match server.name.clone() {
            Some(name) => builder.with_server_name_resolver(FixedServerNameResolver::new(name)),
            None => builder,
        }
        .enable_http1()
    };
    let dialer = match &server.proxy {
        // Go, too, checks an https proxy by the server's settings.
        Some(proxy) => proxy.dialer(tcp.clone(), with_tls().wrap_connector(tcp)),
        None => Dialer::new(tcp.map_response(MaybeHttpsStream::Http).map_err(BoxError::from)),
    };
    let connector = match sharing {
        Sharing::Shared => with_tls().enable_http2().wrap_connector(dialer),
        Sharing::Alone => with_tls().wrap_connector(dialer),
    };
    let client = Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .http2_initial_stream_window_size(STREAM_WINDOW)
        .http2_initial_connection_window_size(CONNECTION_WINDOW)
        .build::<_, Full<Bytes>>(connector);
    let gzip = DecompressionLayer::new().no_br().no_deflate().no_zstd().gzip(server.compresses);
    let stack = ServiceBuilder::new()
        .layer(BaseUriLayer::new(server.url.clone()))
        .layer(headers.clone())
        .layer(gzip)
        .service(client)
        .map_err(|error| Failure::broken(&error))
        .map_response(|response| {
            response
                .map(|body| body.map_err(|error: BoxError| Failure::broken(&*error)).boxed_unsync())
        });
    Service::new(stack)
}

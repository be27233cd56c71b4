//! The connections to one server, under kube's layers.
//!
//! kube's `ClientBuilder` lacks HTTP/2, and takes no connector with other TLS or proxy rules.

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http::{Request, Response};
use http_body_util::combinators::UnsyncBoxBody;
use http_body_util::{BodyExt, Full};
use hyper_rustls::{
    FixedServerNameResolver, HttpsConnector, HttpsConnectorBuilder, MaybeHttpsStream,
};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::{HttpConnector, capture_connection};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use kube::client::middleware::{BaseUriLayer, ExtraHeadersLayer};
use rustls::sign::CertifiedKey;
use tokio::sync::Mutex;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, ServiceBuilder, ServiceExt};
use tower_http::decompression::DecompressionLayer;

use super::proxy::Dialer;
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
type Service = BoxCloneSyncService<Request<Full<Bytes>>, Response<Body>, Failure>;

/// The number of a connection that watches share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Lane(pub usize);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Protocol {
    /// Requests share a connection, so forty lists cost one TLS handshake.
    Http2IfOffered,
    /// The same, but only among the watches of this lane. So no read waits behind them.
    Watches(Lane),
    /// A request has a connection to itself, so that nothing else breaks or stalls with it.
    Http1,
}

impl Protocol {
    pub fn lane(self) -> Option<Lane> {
        match self {
            Self::Watches(lane) => Some(lane),
            Self::Http2IfOffered | Self::Http1 => None,
        }
    }
}

pub(super) struct Pool {
    http2: Service,
    http1: Service,
    /// Locked while the first shared connection is made, and true after that.
    has_dialed: Mutex<bool>,
    /// The client certificate that the connections are made with.
    certificate: Option<Arc<CertifiedKey>>,
}

impl Pool {
    pub fn new(
        server: &Server,
        headers: &ExtraHeadersLayer,
        certificate: Option<&Arc<CertifiedKey>>,
        lane: Option<Lane>,
    ) -> Self {
        let service = |protocol| service(server, headers, certificate, protocol);
        Self {
            http2: service(lane.map_or(Protocol::Http2IfOffered, Protocol::Watches)),
            http1: service(Protocol::Http1),
            has_dialed: Mutex::new(false),
            certificate: certificate.cloned(),
        }
    }

    pub fn is_made_with(&self, certificate: Option<&Arc<CertifiedKey>>) -> bool {
        self.certificate.as_ref().map(|own| &own.cert) == certificate.map(|other| &other.cert)
    }

    pub async fn send(
        &self,
        request: Request<Bytes>,
        protocol: Protocol,
    ) -> Result<Response<Body>, Failure> {
        let mut request = request.map(Full::new);
        if protocol == Protocol::Http1 {
            return self.http1.clone().oneshot(request).await;
        }
        let mut connection = capture_connection(&mut request);
        let mut reply = std::pin::pin!(self.http2.clone().oneshot(request));
        // Only a handshake tells that a connection can be shared. Until then each request would
        // make its own.
        let mut has_dialed = self.has_dialed.lock().await;
        if !*has_dialed {
            *has_dialed = true;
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
    protocol: Protocol,
) -> Service {
    // A watch may be quiet for long, so only a ping shows that its connection is dead.
    let pings = protocol.lane().map(|_| KEEPALIVE);
    let client = Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .timer(TokioTimer::new())
        .http2_keep_alive_interval(pings)
        .http2_initial_stream_window_size(STREAM_WINDOW)
        .http2_initial_connection_window_size(CONNECTION_WINDOW)
        .build::<_, Full<Bytes>>(connector(server, certificate, protocol));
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

fn connector(
    server: &Server,
    certificate: Option<&Arc<CertifiedKey>>,
    protocol: Protocol,
) -> HttpsConnector<Dialer> {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_keepalive(Some(KEEPALIVE));
    let with_tls = || {
        let config = tls::client_config(&server.witness, certificate);
        let mut builder = HttpsConnectorBuilder::new().with_tls_config(config).https_or_http();
        if let Some(name) = server.name.clone() {
            builder = builder.with_server_name_resolver(FixedServerNameResolver::new(name));
        }
        builder.enable_http1()
    };
    let dialer = match &server.proxy {
        // Go, too, checks an https proxy by the server's settings.
        Some(proxy) => proxy.dialer(tcp.clone(), with_tls().wrap_connector(tcp)),
        None => Dialer::new(tcp.map_response(MaybeHttpsStream::Http).map_err(BoxError::from)),
    };
    match protocol {
        Protocol::Http2IfOffered | Protocol::Watches(_) => {
            with_tls().enable_http2().wrap_connector(dialer)
        }
        Protocol::Http1 => with_tls().wrap_connector(dialer),
    }
}

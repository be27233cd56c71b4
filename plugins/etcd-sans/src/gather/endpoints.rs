//! `--endpoints`: calls to etcd itself. Those for the member list need no quorum.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, anyhow, bail};
use bytes::Bytes;
use futures::future::join_all;
use futures::stream::{FuturesUnordered, StreamExt};
use http::{HeaderMap, Request};
use http_body_util::{BodyExt, Empty, Limited};
use prost::Message;
use rustls::ClientConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use serde::Serialize;
use triage_client::{Error, Missing, Origin};
use triage_health::certificate;

use super::{pki_dir, tls};
use crate::args::EvidenceFlags;
use crate::evidence::member_list;
use crate::evidence::url::{Scheme, Url};

const LARGEST_REPLY: usize = 4 << 20;

#[derive(Clone)]
pub struct Endpoints {
    urls: Vec<Url>,
    config: ClientConfig,
    pub(super) limit: Duration,
    /// No flag named them, so they may be left over from work on another etcd.
    pub is_from_variable: bool,
}

impl Endpoints {
    /// `None` if no endpoint is named. With `-f` the variable is ignored, so that reading a
    /// dump opens no connection unless a flag asks for one.
    pub fn new(flags: &EvidenceFlags, is_live: bool) -> Result<Option<Self>, Error> {
        let variable = std::env::var("ETCDCTL_ENDPOINTS").unwrap_or_default();
        let named: Vec<&str> = match &flags.endpoints[..] {
            [] if is_live && !variable.is_empty() => variable.split(',').collect(),
            [] => return Ok(None),
            given => given.iter().map(String::as_str).collect(),
        };
        // As for etcdctl, a bare `host:port` takes TLS if there are files for it.
        let scheme = if flags.cacert.is_some() || flags.cert.is_some() { "https" } else { "http" };
        let endpoints = named.iter().map(|endpoint| match endpoint.trim() {
            url if url.contains("://") => url.parse(),
            address => format!("{scheme}://{address}").parse(),
        });
        let usage = |cause: &str| Error::Usage(format!("--endpoints: {cause}"));
        let endpoints: Vec<Url> =
            endpoints.collect::<Result<_, _>>().map_err(|cause: String| usage(&cause))?;
        if endpoints.iter().any(|url| url.scheme == Scheme::Unix) {
            return Err(usage("only http and https URLs are supported"));
        }
        let roots = match &flags.cacert {
            Some(path) => certificate::parse(&pki_dir::read(path)?)
                .map_err(|cause| Error::file(path, cause))?,
            None if endpoints.iter().any(Url::is_tls) => return Err(usage("https needs --cacert")),
            None => Vec::new(),
        };
        let builder = tls::trusting(roots).map_err(Error::Failed)?;
        let config = match (&flags.cert, &flags.key) {
            (None, None) => builder.with_no_client_auth(),
            (Some(cert), Some(key)) => {
                builder.with_client_auth_cert(read_chain(cert)?, read_key(key)?).map_err(
                    |error| Error::file(key, format!("it cannot be used with --cert: {error}")),
                )?
            }
            _ => return Err(usage("--cert and --key must be used together")),
        };
        let is_from_variable = flags.endpoints.is_empty();
        Ok(Some(Self { urls: endpoints, config, limit: flags.dial_timeout, is_from_variable }))
    }

    pub fn urls(&self) -> &[Url] {
        &self.urls
    }

    /// The list of the first endpoint to answer, as JSON.
    pub async fn member_list(&self) -> Result<(Origin, String), Missing> {
        let ask = |url| async move { (url, self.ask(url).await) };
        let mut attempts: FuturesUnordered<_> = self.urls.iter().map(ask).collect();
        let mut failures = Vec::new();
        while let Some((url, outcome)) = attempts.next().await {
            match outcome {
                Ok(list) => return Ok((Origin::named(url.to_string()), list)),
                Err(cause) => failures.push(format!("{url}: {cause}")),
            }
        }
        failures.sort();
        Err(Missing::Unreadable(format!(
            "no endpoint returned the member list ({}). A member that started without quorum \
             answers only at its peer URL. Use that URL, with a peer certificate as --cert",
            failures.join("; ")
        )))
    }

    /// A URL does not say which kind of port it is, so both calls are made at once.
    async fn ask(&self, url: &Url) -> Result<String, String> {
        let client = std::pin::pin!(tls::within(self.limit, self.ask_client_port(url)));
        let peer = std::pin::pin!(tls::within(self.limit, self.ask_peer_port(url)));
        match futures::future::select(client, peer).await {
            futures::future::Either::Left((Err(cause), peer)) => peer.await.map_err(|_| cause),
            futures::future::Either::Right((Err(_), client)) => client.await,
            first => first.factor_first().0,
        }
    }

    async fn connect(&self, url: &Url, protocol: &str) -> anyhow::Result<Box<dyn tls::Stream>> {
        let mut config = self.config.clone();
        config.alpn_protocols = vec![protocol.into()];
        tls::connect(url, config).await
    }

    /// gRPC, since the JSON gateway can be off. An empty request asks for no linearizable read.
    async fn ask_client_port(&self, url: &Url) -> anyhow::Result<String> {
        let reply: MemberListResponse = self.call(url, "Cluster/MemberList", ()).await?;
        checked(serde_json::to_string(&reply)?)
    }

    pub(super) async fn call<R: Message + Default>(
        &self,
        url: &Url,
        method: &str,
        message: impl Message,
    ) -> anyhow::Result<R> {
        // A byte for "not compressed", and four for the length.
        let frame = [&[0][..], &u32::try_from(message.encoded_len())?.to_be_bytes()].concat();
        let (sender, connection) = h2::client::handshake(self.connect(url, "h2").await?).await?;
        tokio::spawn(connection);
        let scheme = if url.is_tls() { "https" } else { "http" };
        let uri = format!("{scheme}://{}/etcdserverpb.{method}", url.authority());
        let request = Request::post(uri).header("content-type", "application/grpc");
        let request = request.header("te", "trailers").body(())?;
        let (response, mut stream) = sender.ready().await?.send_request(request, false)?;
        stream.send_data(Bytes::from([&frame[..], &message.encode_to_vec()].concat()), true)?;

        let (head, mut body) = response.await?.into_parts();
        let mut framed = Vec::new();
        while let Some(chunk) = body.data().await.transpose()? {
            body.flow_control().release_capacity(chunk.len())?;
            framed.extend_from_slice(&chunk);
            if framed.len() > LARGEST_REPLY {
                bail!("the reply is too large");
            }
        }
        grpc_status(&body.trailers().await?.unwrap_or(head.headers))?;
        let message = framed.get(frame.len()..).context("the reply is empty")?;
        Ok(R::decode(message)?)
    }

    /// The peer port offers HTTP/2, but serves this only over HTTP/1.1.
    async fn ask_peer_port(&self, url: &Url) -> anyhow::Result<String> {
        checked(self.get(url, "/members").await?)
    }

    /// The list of each of these client URLs that answers.
    pub async fn lists_of<'a>(&self, urls: &'a [Url]) -> Vec<(&'a Url, String)> {
        let ask =
            async |url| Some((url, tls::within(self.limit, self.ask_client_port(url)).await.ok()?));
        join_all(urls.iter().map(ask)).await.into_iter().flatten().collect()
    }

    pub(super) async fn get(&self, url: &Url, path: &str) -> anyhow::Result<String> {
        let stream = hyper_util::rt::TokioIo::new(self.connect(url, "http/1.1").await?);
        let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await?;
        tokio::spawn(connection);
        let request = Request::get(path).header("host", url.authority());
        let response = sender.send_request(request.body(Empty::<Bytes>::new())?).await?;
        let body = Limited::new(response.into_body(), LARGEST_REPLY).collect().await;
        Ok(String::from_utf8(body.map_err(|error| anyhow!(error))?.to_bytes().into())?)
    }
}

fn checked(list: String) -> anyhow::Result<String> {
    member_list::parse(&list).map_err(|cause| anyhow!("cannot read its reply: {cause}"))?;
    Ok(list)
}

/// etcd got the call, and failed it.
#[derive(Debug)]
pub(super) struct GrpcStatus {
    pub code: String,
    pub message: String,
}

impl std::fmt::Display for GrpcStatus {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} (gRPC status {})", self.message, self.code)
    }
}

impl std::error::Error for GrpcStatus {}

fn grpc_status(fields: &HeaderMap) -> anyhow::Result<()> {
    let field = |name| fields.get(name).and_then(|value| value.to_str().ok());
    match field("grpc-status") {
        Some("0") => Ok(()),
        Some(code) => {
            let message = field("grpc-message").unwrap_or("refused").to_owned();
            Err(GrpcStatus { code: code.to_owned(), message }.into())
        }
        None => bail!("it is not etcd's client port"),
    }
}

fn read_chain(path: &Path) -> Result<Vec<CertificateDer<'static>>, Error> {
    let pem = pki_dir::read(path)?;
    let chain: Result<_, _> = CertificateDer::pem_slice_iter(pem.as_bytes()).collect();
    chain.map_err(|error| Error::file(path, error))
}

/// The parser's own errors may quote a line of the key.
fn read_key(path: &Path) -> Result<PrivateKeyDer<'static>, Error> {
    PrivateKeyDer::from_pem_slice(triage_client::read_text(path)?.as_bytes())
        .map_err(|_| Error::file(path, "it has no unencrypted PEM private key"))
}

/// From etcd's `rpc.proto`, and written out as `etcdctl -w json` writes it.
#[derive(Message, Serialize)]
struct MemberListResponse {
    #[prost(message, repeated, tag = "2")]
    members: Vec<Member>,
}

#[derive(Message, Serialize)]
struct Member {
    #[prost(uint64, tag = "1")]
    #[serde(rename = "ID")]
    id: u64,
    #[prost(string, tag = "2")]
    name: String,
    #[prost(string, repeated, tag = "3")]
    #[serde(rename = "peerURLs")]
    peer_urls: Vec<String>,
    #[prost(string, repeated, tag = "4")]
    #[serde(rename = "clientURLs")]
    client_urls: Vec<String>,
    #[prost(bool, tag = "5")]
    #[serde(rename = "isLearner")]
    is_learner: bool,
}

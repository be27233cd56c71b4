//! TLS connections to etcd's own ports.

use std::sync::Arc;
use std::time::Duration;

use rustls::client::WantsClientCert;
use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ConfigBuilder};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use triage_client::probe;
use triage_health::certificate::{Certificate, Chain, Host, Trust};

use crate::evidence::url::Url;

pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}
impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

pub async fn within<T>(
    limit: Duration,
    job: impl Future<Output = anyhow::Result<T>>,
) -> Result<T, String> {
    match tokio::time::timeout(limit, job).await {
        Ok(outcome) => outcome.map_err(|error| error.root_cause().to_string()),
        Err(_) => Err(format!("no answer within {}s", limit.as_secs_f32())),
    }
}

/// Without TLS for an `http` URL.
pub async fn connect(url: &Url, config: ClientConfig) -> anyhow::Result<Box<dyn Stream>> {
    let stream = TcpStream::connect(url.authority()).await?;
    if !url.is_tls() {
        return Ok(Box::new(stream));
    }
    let name = match &url.host {
        Host::Ip(ip) => ServerName::from(*ip),
        Host::Name(name) => ServerName::try_from(name.clone())?,
    };
    Ok(Box::new(tokio_rustls::TlsConnector::from(Arc::new(config)).connect(name, stream).await?))
}

/// A client that takes a server whose certificate one of these CAs signed. Its names and dates are
/// not checked, since they are the faults that are to be found.
pub fn trusting(
    roots: Vec<Certificate>,
) -> Result<ConfigBuilder<ClientConfig, WantsClientCert>, String> {
    probe::config_that_checks(move |served| {
        let parsed: Option<Vec<_>> = served.iter().map(|der| Certificate::from_der(der)).collect();
        let chain = parsed.and_then(Chain::new).ok_or("its certificate cannot be parsed")?;
        if !matches!(chain.trust(&roots), Trust::Until(_)) || !chain.leaf.may_serve {
            return Err("its certificate is not a server certificate signed by --cacert".to_owned());
        }
        Ok(())
    })
}

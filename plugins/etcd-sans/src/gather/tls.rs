//! TLS connections to etcd's own ports.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::client::WantsClientCert;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{
    CertificateError, ClientConfig, ConfigBuilder, DigitallySignedStruct, SignatureScheme,
};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;

use crate::evidence::url::{Host, Url};
use triage_health::certificate::{Certificate, Chain, Trust};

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

/// The chain that a port serves, as PEM.
///
/// etcd sends it before it ends the handshake because there is no client certificate. Refusing the
/// chain instead would make etcd log `bad certificate`, which reads as a fault of its own.
pub async fn served_certificates(url: &Url) -> anyhow::Result<String> {
    let recorded = Arc::new(Mutex::new(String::new()));
    let outcome =
        connect(url, builder(ServerCheck::Record(recorded.clone()))?.with_no_client_auth()).await;
    let pem = recorded.lock().unwrap_or_else(PoisonError::into_inner).clone();
    match outcome {
        Err(error) if pem.is_empty() => Err(error),
        _ => Ok(pem),
    }
}

/// What is done with the server's certificate.
#[derive(Debug)]
pub enum ServerCheck {
    /// Any is taken, and written down. Nothing is sent on such a connection.
    Record(Arc<Mutex<String>>),
    /// One of these CAs must have signed it. Its names and dates are not checked, since
    /// they are the faults that are to be found.
    SignedBy(Vec<Certificate>),
}

pub fn builder(
    check: ServerCheck,
) -> Result<ConfigBuilder<ClientConfig, WantsClientCert>, rustls::Error> {
    #[allow(deprecated, reason = "kube uses ring, and a second provider would make it panic")]
    let provider = Arc::new(crypto::ring::default_provider());
    let verifier = Arc::new(Verifier { check, provider: provider.clone() });
    let builder =
        ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    Ok(builder.dangerous().with_custom_certificate_verifier(verifier))
}

#[derive(Debug)]
struct Verifier {
    check: ServerCheck,
    provider: Arc<CryptoProvider>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer,
        rest: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let served = std::iter::once(leaf).chain(rest);
        match &self.check {
            ServerCheck::Record(recorded) => {
                *recorded.lock().unwrap_or_else(PoisonError::into_inner) =
                    served.map(pem).collect();
            }
            ServerCheck::SignedBy(roots) => {
                let parsed: Option<Vec<_>> = served.map(|der| Certificate::from_der(der)).collect();
                let chain = parsed.and_then(Chain::new).ok_or(CertificateError::BadEncoding)?;
                if !matches!(chain.trust(roots), Trust::Until(_)) || !chain.leaf.may_serve {
                    let why = "its certificate is not a server certificate signed by --cacert";
                    return Err(rustls::Error::General(why.to_owned()));
                }
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls12_signature(message, certificate, signed, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, certificate, signed, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}

fn pem(der: &CertificateDer) -> String {
    let lines: String = der.chunks(48).map(|line| BASE64_STANDARD.encode(line) + "\n").collect();
    format!("-----BEGIN CERTIFICATE-----\n{lines}-----END CERTIFICATE-----\n")
}

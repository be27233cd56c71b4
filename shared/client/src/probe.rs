//! TLS connections to a component's own port, such as a kubelet's or etcd's.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use rustls::client::WantsClientCert;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, ConfigBuilder, DigitallySignedStruct, SignatureScheme};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use crate::pem;

/// What a port served.
#[derive(Debug)]
pub struct Served {
    /// The chain, leaf first.
    pub pem: String,
    /// Why the handshake then failed. Until it ends well, the server has not shown that it holds
    /// the key. etcd ends it when the client has no certificate.
    pub failure: Option<String>,
}

/// Reads the certificates from a handshake, and sends nothing else. Any chain is taken: an expired
/// one is what is to be read, and etcd would log a refusal as `bad certificate`.
pub async fn served(host: &str, port: u16, limit: Duration) -> Result<Served, String> {
    served_as(host, host, port, limit).await
}

/// The same, and asks for the certificate of `name`.
pub async fn served_as(
    name: &str,
    host: &str,
    port: u16,
    limit: Duration,
) -> Result<Served, String> {
    let recorded = Arc::new(OnceLock::new());
    let record = recorded.clone();
    let builder = config_that_checks(move |chain| {
        record.get_or_init(|| chain.iter().map(|der| pem::encode(der)).collect::<String>());
        Ok(())
    })?;
    let handshake = handshake(name, host, port, builder.with_no_client_auth());
    let Ok(outcome) = tokio::time::timeout(limit, handshake).await else {
        return Err(format!("no answer within {}s", limit.as_secs_f32()));
    };
    match recorded.get() {
        Some(pem) => Ok(Served { pem: pem.clone(), failure: outcome.err() }),
        None => Err(outcome.err().unwrap_or_else(|| "it sent no certificate".to_owned())),
    }
}

async fn handshake(name: &str, host: &str, port: u16, config: ClientConfig) -> Result<(), String> {
    let name = ServerName::try_from(name.to_owned()).map_err(|error| error.to_string())?;
    let socket = TcpStream::connect((host, port)).await.map_err(|error| error.to_string())?;
    let stream = TlsConnector::from(Arc::new(config)).connect(name, socket).await;
    stream.map(drop).map_err(|error| error.to_string())
}

/// A client for which `check` alone judges the server's chain. It gets each certificate's DER,
/// leaf first. The server must still hold the leaf's key.
pub fn config_that_checks(
    check: impl Fn(&[&[u8]]) -> Result<(), String> + Send + Sync + 'static,
) -> Result<ConfigBuilder<ClientConfig, WantsClientCert>, String> {
    #[allow(deprecated, reason = "kube uses ring, and a second provider would make it panic")]
    let provider = Arc::new(crypto::ring::default_provider());
    let verifier = Verifier { check, algorithms: provider.signature_verification_algorithms };
    let builder = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| error.to_string())?;
    Ok(builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier)))
}

struct Verifier<F> {
    check: F,
    algorithms: WebPkiSupportedAlgorithms,
}

impl<F> std::fmt::Debug for Verifier<F> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Verifier")
    }
}

impl<F: Fn(&[&[u8]]) -> Result<(), String> + Send + Sync> ServerCertVerifier for Verifier<F> {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer,
        rest: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let chain = Vec::from_iter(std::iter::once(leaf).chain(rest).map(|der| der.as_ref()));
        (self.check)(&chain).map_err(rustls::Error::General)?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signed, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signed, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

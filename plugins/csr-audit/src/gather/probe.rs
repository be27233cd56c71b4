//! Reads a kubelet's serving certificate from a TLS handshake. Nothing else is sent.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use base64::prelude::{BASE64_STANDARD, Engine};
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, SignatureScheme};
use tokio::net::TcpStream;
use triage_health::object::AddressKind;

use crate::evidence::expiry::{Certificate, Kubelet};

/// The certificate as PEM, from the first address that answers, or why the first one did not.
pub async fn served(node: &Kubelet, limit: Duration) -> Result<String, String> {
    let of_kind = |kind| node.status.addresses.iter().find(|it| it.kind == kind);
    let ips = [AddressKind::InternalIp, AddressKind::ExternalIp].into_iter().filter_map(of_kind);
    let mut addresses: Vec<_> = ips.collect();
    if addresses.is_empty() {
        addresses.extend(node.status.addresses.first());
    }
    let (port, mut failure) = (node.port(), None);
    for host in addresses.into_iter().map(|it| &it.address) {
        let why = match tokio::time::timeout(limit, handshake(host, port)).await {
            Ok(Ok(pem)) => match Certificate::first(pem.as_bytes()).as_ref().map(Certificate::node)
            {
                None => "its certificate cannot be decoded".to_owned(),
                Some(Some(other)) if other != node.metadata.name => format!("node {other} answers"),
                Some(_) => return Ok(pem),
            },
            Ok(Err(error)) => error.root_cause().to_string(),
            Err(_) => format!("no answer within {}s", limit.as_secs_f32()),
        };
        failure.get_or_insert(format!("{host} port {port}: {why}"));
    }
    Err(failure.unwrap_or_else(|| "its Node has no address".to_owned()))
}

async fn handshake(host: &str, port: u16) -> anyhow::Result<String> {
    #[allow(deprecated, reason = "kube uses ring, and a second provider would make it panic")]
    let provider = Arc::new(crypto::ring::default_provider());
    let verifier = Arc::new(AnyCertificate(provider.signature_verification_algorithms));
    let config = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .dangerous()
        .with_custom_certificate_verifier(verifier)
        .with_no_client_auth();
    let (name, socket) = (ServerName::try_from(host.to_owned())?, TcpStream::connect((host, port)));
    let stream =
        tokio_rustls::TlsConnector::from(Arc::new(config)).connect(name, socket.await?).await?;
    let chain = stream.get_ref().1.peer_certificates();
    let leaf = chain.and_then(<[_]>::first).context("it sent no certificate")?;
    let lines: String = leaf.chunks(48).map(|line| BASE64_STANDARD.encode(line) + "\n").collect();
    Ok(format!("-----BEGIN CERTIFICATE-----\n{lines}-----END CERTIFICATE-----\n"))
}

/// An expired or self-signed certificate is what is to be read. The server must hold its key.
#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signed, &self.0)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signed, &self.0)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}

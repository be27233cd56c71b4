//! The algorithms and the certificate parser that both ends of a handshake use.

use std::sync::{Arc, LazyLock};

use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

use super::p521;

#[allow(deprecated, reason = "kube uses ring, and a second provider would make it panic")]
pub(super) static PROVIDER: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| {
    let mut provider = rustls::crypto::ring::default_provider();
    p521::add_to(&mut provider.signature_verification_algorithms);
    Arc::new(provider)
});

/// As in Go, a block that is no certificate is passed over.
pub(super) fn certificates(pem: &str) -> Vec<CertificateDer<'static>> {
    let blocks = CertificateDer::pem_slice_iter(pem.as_bytes()).flatten();
    blocks.filter(|der| x509_parser::parse_x509_certificate(der).is_ok()).collect()
}

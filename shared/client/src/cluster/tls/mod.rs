//! TLS that takes the certificates that kubectl takes, and refuses those that it refuses.

mod p521;
mod trust;

use std::sync::{Arc, LazyLock};

use rustls::ClientConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
pub(super) use trust::{Authorities, Trust, describe};

#[allow(deprecated, reason = "kube uses ring, and a second provider would make it panic")]
static PROVIDER: LazyLock<Arc<CryptoProvider>> = LazyLock::new(|| {
    let mut provider = rustls::crypto::ring::default_provider();
    p521::add_to(&mut provider.signature_verification_algorithms);
    Arc::new(provider)
});

pub(super) fn client_config(trust: &Arc<Trust>, own: Option<&Arc<CertifiedKey>>) -> ClientConfig {
    let builder = ClientConfig::builder_with_provider(PROVIDER.clone())
        .with_safe_default_protocol_versions()
        .expect("ring supports the default versions")
        .dangerous()
        .with_custom_certificate_verifier(trust.clone());
    match own {
        Some(own) => {
            builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(own.clone())))
        }
        None => builder.with_no_client_auth(),
    }
}

/// As in Go, a block that is no certificate is passed over.
fn certificates(pem: &str) -> Vec<CertificateDer<'static>> {
    let blocks = CertificateDer::pem_slice_iter(pem.as_bytes()).flatten();
    blocks.filter(|der| x509_parser::parse_x509_certificate(der).is_ok()).collect()
}

/// rustls' own check of the pair refuses an X.509 v1 certificate, which `openssl x509 -req` makes.
pub(super) fn client_certificate(chain: &str, key: &str) -> Result<Arc<CertifiedKey>, String> {
    let chain = certificates(chain);
    let leaf = chain.first().and_then(|der| x509_parser::parse_x509_certificate(der).ok());
    let (_, leaf) = leaf.ok_or("the client certificate is not a PEM certificate")?;
    let key = PrivateKeyDer::from_pem_slice(key.as_bytes())
        .map_err(|_| "the client key is not a PEM private key, or it has a passphrase")?;
    let key = (PROVIDER.key_provider.load_private_key(key.clone_key()).ok())
        .or_else(|| p521::signing_key(&key))
        .ok_or("the client key is not RSA (2048 to 4096 bits), P-256, P-384, P-521 or Ed25519")?;
    if key.public_key().is_some_and(|public| public.as_ref() != leaf.public_key().raw) {
        return Err("the client key does not belong to the client certificate".to_owned());
    }
    Ok(Arc::new(CertifiedKey::new(chain, key)))
}

//! TLS that takes the certificates that kubectl takes, and refuses those that it refuses.
//!
//! kube's TLS lacks P-521, v1 client certificates, a server certificate that is its own authority,
//! and a check of an authority's dates. Its client takes no other verifier.

mod crypto;
mod p521;
mod trust;

use std::sync::Arc;

use rustls::ClientConfig;
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::PemObject;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
pub(super) use trust::{Authorities, Trust, Witness, describe};

use self::crypto::{PROVIDER, certificates};
use super::text_file::Pem;

pub(super) fn client_config(trust: &Arc<Witness>, own: Option<&Arc<CertifiedKey>>) -> ClientConfig {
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

/// rustls' own check of the pair refuses an X.509 v1 certificate, which `openssl x509 -req` makes.
pub(super) fn client_certificate(chain: &Pem, key: &Pem) -> Result<Arc<CertifiedKey>, String> {
    let (chain_origin, key_origin) = (&chain.origin, &key.origin);
    let chain = certificates(&chain.text);
    let leaf = chain.first().and_then(|der| x509_parser::parse_x509_certificate(der).ok());
    let (_, leaf) = leaf.ok_or_else(|| format!("{chain_origin} is not a PEM certificate"))?;
    let key = PrivateKeyDer::from_pem_slice(key.text.as_bytes())
        .map_err(|_| format!("{key_origin} is not a PEM private key, or it has a passphrase"))?;
    let by_ring = PROVIDER.key_provider.load_private_key(key.clone_key()).ok();
    let Some(key) = by_ring.or_else(|| p521::signing_key(&key)) else {
        let kinds = "RSA (2048 to 4096 bits), P-256, P-384, P-521 or Ed25519";
        return Err(format!("{key_origin} is not {kinds}"));
    };
    if key.public_key().is_some_and(|public| public.as_ref() != leaf.public_key().raw) {
        return Err(format!("{key_origin} does not belong to {chain_origin}"));
    }
    Ok(Arc::new(CertifiedKey::new(chain, key)))
}

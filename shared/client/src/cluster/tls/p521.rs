//! The curve P-521, which Go has and ring lacks.

use std::sync::Arc;

use p521::ecdsa::signature::hazmat::PrehashVerifier;
use p521::ecdsa::{self, DerSignature};
use rustls::crypto::WebPkiSupportedAlgorithms;
use rustls::pki_types::{
    AlgorithmIdentifier, InvalidSignature, PrivateKeyDer, SignatureVerificationAlgorithm,
    SubjectPublicKeyInfoDer, alg_id,
};
use rustls::sign::{Signer, SigningKey, public_key_to_spki};
use rustls::{SignatureAlgorithm, SignatureScheme};
use sha2::{Digest, Sha256, Sha384, Sha512};

const SCHEME: SignatureScheme = SignatureScheme::ECDSA_NISTP521_SHA512;

/// A signature by a P-521 key. An authority may sign with any of these hashes.
#[derive(Debug)]
enum Signed {
    Sha256,
    Sha384,
    Sha512,
}

/// rustls wants static tables, so this is called once.
pub(super) fn add_to(algorithms: &mut WebPkiSupportedAlgorithms) {
    type Table = &'static [&'static dyn SignatureVerificationAlgorithm];
    const IN_CERTIFICATES: Table = &[&Signed::Sha256, &Signed::Sha384, &Signed::Sha512];
    const IN_HANDSHAKES: Table = &[&Signed::Sha512];
    algorithms.all = [algorithms.all, IN_CERTIFICATES].concat().leak();
    algorithms.mapping = [algorithms.mapping, &[(SCHEME, IN_HANDSHAKES)]].concat().leak();
}

impl SignatureVerificationAlgorithm for Signed {
    fn verify_signature(
        &self,
        public_key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let hash = match self {
            Self::Sha256 => Sha256::digest(message).to_vec(),
            Self::Sha384 => Sha384::digest(message).to_vec(),
            Self::Sha512 => Sha512::digest(message).to_vec(),
        };
        ecdsa::VerifyingKey::from_sec1_bytes(public_key)
            .and_then(|key| key.verify_prehash(&hash, &DerSignature::from_bytes(signature)?))
            .map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        alg_id::ECDSA_P521
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        match self {
            Self::Sha256 => alg_id::ECDSA_SHA256,
            Self::Sha384 => alg_id::ECDSA_SHA384,
            Self::Sha512 => alg_id::ECDSA_SHA512,
        }
    }
}

#[derive(Debug, Clone)]
struct Key(ecdsa::SigningKey);

pub(super) fn signing_key(der: &PrivateKeyDer) -> Option<Arc<dyn SigningKey>> {
    Some(Arc::new(Key(p521::SecretKey::from_der(der.secret_der()).ok()?.into())))
}

impl SigningKey for Key {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered.contains(&SCHEME).then(|| Box::new(self.clone()) as _)
    }

    fn public_key(&self) -> Option<SubjectPublicKeyInfoDer<'_>> {
        Some(public_key_to_spki(&alg_id::ECDSA_P521, self.0.verifying_key().to_sec1_point(false)))
    }

    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::ECDSA
    }
}

impl Signer for Key {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rustls::Error> {
        let signature: DerSignature = ecdsa::signature::Signer::try_sign(&self.0, message)
            .map_err(|error| rustls::Error::General(error.to_string()))?;
        Ok(signature.as_bytes().to_vec())
    }

    fn scheme(&self) -> SignatureScheme {
        SCHEME
    }
}

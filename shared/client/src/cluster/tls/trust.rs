//! Which servers are trusted, by the rules of Go's `x509.Certificate.Verify`.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};

use jiff::Timestamp;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use rustls_platform_verifier::Verifier;
use triage_text as text;
use x509_parser::prelude::{X509Certificate, X509Version};

use super::crypto::{PROVIDER, certificates};
use crate::cluster::text_file::{self, Pem};
use crate::pem;

/// The system's roots are loaded once, however many clusters are read.
static SYSTEM: LazyLock<Option<Verifier>> = LazyLock::new(|| Verifier::new(PROVIDER.clone()).ok());

#[derive(Debug)]
pub(in crate::cluster) enum Trust {
    /// `insecure-skip-tls-verify`.
    Anyone,
    System,
    Only(Authorities),
    /// A route may have a public certificate, or one of the cluster's own.
    SystemAnd(Authorities),
    /// A pod's `ca.crt`, which the kubelet rewrites when the authority changes.
    File(PathBuf),
}

/// The certificates of a CA bundle. The server's own may be one of them.
#[derive(Debug)]
pub(in crate::cluster) struct Authorities(Vec<CertificateDer<'static>>);

impl Trust {
    /// These authorities alone, or else the system's.
    pub fn in_pem_or_system(ca: Option<&Pem>) -> Result<Self, String> {
        match ca {
            Some(pem) => Ok(Self::Only(Authorities::from_pem(pem)?)),
            None => Ok(Self::System),
        }
    }

    /// The authorities that it trusts, if they are not the system's.
    pub fn authorities(&self) -> Option<String> {
        match self {
            Self::Only(Authorities(all)) => Some(all.iter().map(|der| pem::encode(der)).collect()),
            Self::File(path) => Some(text::redact::certificates(&text_file::read(path).ok()?)),
            Self::Anyone | Self::System | Self::SystemAnd(_) => None,
        }
    }

    /// Loads what a handshake will need, so that it does not block the runtime.
    pub async fn prepare(&self) {
        if matches!(self, Self::System | Self::SystemAnd(_)) {
            let _ = tokio::task::spawn_blocking(|| LazyLock::force(&SYSTEM).is_some()).await;
        }
    }
}

impl Authorities {
    pub fn from_pem(pem: &Pem) -> Result<Self, String> {
        let found = certificates(&pem.text);
        if found.is_empty() {
            return Err(format!("{} holds no PEM certificate", pem.origin));
        }
        Ok(Self(found))
    }

    fn verify(
        &self,
        leaf: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let parsed = ParsedCertificate::try_from(leaf)?;
        if self.0.iter().any(|trusted| trusted == leaf) {
            // It needs no signer, and it may call itself a CA, as `openssl req -x509` has it.
            let leaf = parse(leaf)?;
            check_dates(&leaf, now)?;
            check_purpose(&leaf)?;
        } else {
            self.check_signer(&parsed, intermediates, now)?;
        }
        verify_server_name(&parsed, name)?;
        Ok(ServerCertVerified::assertion())
    }

    /// rustls looks at neither the dates of a root nor its right to sign.
    fn check_signer(
        &self,
        leaf: &ParsedCertificate,
        intermediates: &[CertificateDer],
        now: UnixTime,
    ) -> Result<(), Error> {
        let algorithms = PROVIDER.signature_verification_algorithms.all;
        let verify = |roots: RootCertStore| {
            verify_server_cert_signed_by_trust_anchor(leaf, &roots, intermediates, now, algorithms)
        };
        let current = self.roots(|root| may_sign(root) && check_dates(root, now).is_ok());
        let Err(error) = verify(current) else { return Ok(()) };
        if verify(self.roots(may_sign)).is_ok() {
            let cause = "its certificate authority has expired, or is not valid yet";
            return Err(Error::General(cause.to_owned()));
        }
        Err(error)
    }

    fn roots(&self, is_wanted: impl Fn(&X509Certificate) -> bool) -> RootCertStore {
        let wanted = self.0.iter().filter(|der| parse(der).is_ok_and(|root| is_wanted(&root)));
        let mut store = RootCertStore::empty();
        store.add_parsable_certificates(wanted.cloned());
        store
    }
}

fn may_sign(root: &X509Certificate) -> bool {
    let is_authority = root.is_ca() || root.version() == X509Version::V1;
    match root.key_usage() {
        Ok(Some(usage)) => is_authority && usage.value.key_cert_sign(),
        Ok(None) => is_authority,
        Err(_) => false,
    }
}

fn parse<'a>(der: &'a CertificateDer) -> Result<X509Certificate<'a>, CertificateError> {
    let parsed = x509_parser::parse_x509_certificate(der);
    parsed.map(|(_, certificate)| certificate).map_err(|_| CertificateError::BadEncoding)
}

fn check_dates(certificate: &X509Certificate, time: UnixTime) -> Result<(), CertificateError> {
    let validity = certificate.validity();
    let [not_before, not_after] = [validity.not_before, validity.not_after].map(|date| {
        let seconds = u64::try_from(date.timestamp()).unwrap_or_default();
        UnixTime::since_unix_epoch(std::time::Duration::from_secs(seconds))
    });
    if time < not_before {
        Err(CertificateError::NotValidYetContext { time, not_before })
    } else if time > not_after {
        Err(CertificateError::ExpiredContext { time, not_after })
    } else {
        Ok(())
    }
}

fn check_purpose(leaf: &X509Certificate) -> Result<(), CertificateError> {
    match leaf.extended_key_usage() {
        Ok(None) => Ok(()),
        Ok(Some(usage)) if usage.value.server_auth || usage.value.any => Ok(()),
        _ => Err(CertificateError::InvalidPurpose),
    }
}

impl Trust {
    fn verify(
        &self,
        leaf: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let by = |authorities: &Authorities| authorities.verify(leaf, intermediates, name, now);
        let by_system = || {
            let system = SYSTEM.as_ref().ok_or(CertificateError::UnknownIssuer)?;
            system.verify_server_cert(leaf, intermediates, name, ocsp, now)
        };
        match self {
            Self::Anyone => Ok(ServerCertVerified::assertion()),
            Self::System => by_system(),
            Self::Only(authorities) => by(authorities),
            Self::SystemAnd(authorities) => match by(authorities) {
                Err(Error::InvalidCertificate(CertificateError::UnknownIssuer)) => by_system(),
                Err(error) => by_system().or(Err(error)),
                verified => verified,
            },
            Self::File(path) => {
                let pem = Pem::from_file("the CA file", path).map_err(Error::General)?;
                by(&Authorities::from_pem(&pem).map_err(Error::General)?)
            }
        }
    }
}

/// Checks a server, and keeps what it showed.
#[derive(Debug)]
pub(in crate::cluster) struct Witness {
    pub trust: Trust,
    /// By the name that was asked for: an https proxy is checked here too.
    shown: Mutex<HashMap<String, Shown>>,
}

#[derive(Debug, Clone)]
pub(in crate::cluster) struct Shown {
    pub pem: String,
    pub is_refused: bool,
}

impl Witness {
    pub fn new(trust: Trust) -> Self {
        Self { trust, shown: Mutex::default() }
    }

    /// Behind a load balancer the servers may differ. One that was refused is the one that is kept.
    pub fn shown_by(&self, name: &ServerName) -> Option<Shown> {
        self.shown.lock().unwrap_or_else(PoisonError::into_inner).get(&*name.to_str()).cloned()
    }
}

impl ServerCertVerifier for Witness {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer,
        intermediates: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let outcome = self.trust.verify(leaf, intermediates, name, ocsp, now);
        if self.shown_by(name).is_none_or(|earlier| !earlier.is_refused) {
            let pem = [leaf].into_iter().chain(intermediates).map(|der| pem::encode(der)).collect();
            let mut shown = self.shown.lock().unwrap_or_else(PoisonError::into_inner);
            shown.insert(name.to_str().into_owned(), Shown { pem, is_refused: outcome.is_err() });
        }
        outcome
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &PROVIDER.signature_verification_algorithms;
        match self.trust {
            Trust::Anyone => Ok(HandshakeSignatureValid::assertion()),
            _ => rustls::crypto::verify_tls12_signature(message, leaf, signed, algorithms),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        leaf: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let algorithms = &PROVIDER.signature_verification_algorithms;
        match self.trust {
            Trust::Anyone => Ok(HandshakeSignatureValid::assertion()),
            _ => rustls::crypto::verify_tls13_signature(message, leaf, signed, algorithms),
        }
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        PROVIDER.signature_verification_algorithms.supported_schemes()
    }
}

/// Why a handshake failed, in plain words.
pub(in crate::cluster) fn describe(error: &Error) -> String {
    let date = |time: &UnixTime| {
        let seconds = i64::try_from(time.as_secs()).unwrap_or(i64::MAX);
        text::time(Timestamp::from_second(seconds).unwrap_or(Timestamp::MAX))
    };
    let fault = match error {
        Error::InvalidCertificate(fault) => fault,
        Error::General(cause) => return format!("the server's certificate is refused: {cause}"),
        Error::InvalidMessage(_) => return "the server does not speak TLS".to_owned(),
        error => return error.to_string(),
    };
    let fault = match fault {
        CertificateError::UnknownIssuer | CertificateError::BadSignature => {
            "is signed by an unknown authority".to_owned()
        }
        CertificateError::ExpiredContext { not_after, .. } => {
            format!("expired at {}", date(not_after))
        }
        CertificateError::NotValidYetContext { not_before, .. } => {
            format!("is not valid before {}", date(not_before))
        }
        CertificateError::NotValidForNameContext { expected, .. } => {
            format!("is not valid for the name {}", expected.to_str())
        }
        CertificateError::InvalidPurpose | CertificateError::InvalidPurposeContext { .. } => {
            "is not meant for a server".to_owned()
        }
        // rustls has no variant for it.
        fault if fault.to_string().contains("CaUsedAsEndEntity") => {
            "is a CA certificate, and is not in the certificate authority's file".to_owned()
        }
        fault => format!("is refused: {fault}"),
    };
    format!("the server's certificate {fault}")
}

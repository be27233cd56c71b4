//! Throwaway certificate authorities, certificates and requests, all with P-256 keys.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use rcgen::{
    BasicConstraints, CertificateParams, DistinguishedName, DnType, ExtendedKeyUsagePurpose, IsCa,
    Issuer, KeyPair, KeyUsagePurpose,
};

/// A certificate and its private key.
#[derive(Clone)]
pub struct Identity {
    pub cert_pem: String,
    pub key_pem: String,
    pub cert_der: Vec<u8>,
    /// PKCS #8.
    pub key_der: Vec<u8>,
}

impl Identity {
    fn new(certificate: &rcgen::Certificate, key: &KeyPair) -> Self {
        Self {
            cert_pem: certificate.pem(),
            key_pem: key.serialize_pem(),
            cert_der: certificate.der().to_vec(),
            key_der: key.serialize_der(),
        }
    }

    /// Writes `NAME.crt` and `NAME.key` in `folder`, and returns their paths in that order.
    pub fn write(&self, folder: impl AsRef<Path>, name: &str) -> (PathBuf, PathBuf) {
        let write = |extension, pem| {
            let path = folder.as_ref().join(format!("{name}.{extension}"));
            fs::write(&path, pem).expect("write a PEM file");
            path
        };
        (write("crt", &self.cert_pem), write("key", &self.key_pem))
    }
}

/// A certificate authority, valid from 1975 to 4096.
pub struct Pki {
    ca: Identity,
    issuer: Issuer<'static, KeyPair>,
}

impl Pki {
    pub fn new(common_name: &str) -> Self {
        let mut params = Leaf::new(common_name).params;
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign, KeyUsagePurpose::DigitalSignature];
        let key = new_key();
        let certificate = params.self_signed(&key).expect("sign the CA");
        Self { ca: Identity::new(&certificate, &key), issuer: Issuer::new(params, key) }
    }

    /// The authority's own certificate and key.
    pub fn ca(&self) -> &Identity {
        &self.ca
    }

    /// Signs a certificate for a new key. Unless the leaf says otherwise, it is valid from an hour
    /// ago for three years.
    pub fn issue(&self, leaf: &Leaf) -> Identity {
        let now = Timestamp::now();
        let hours = SignedDuration::from_hours;
        let (from, until) = leaf.validity.unwrap_or((now - hours(1), now + hours(3 * 365 * 24)));
        let date = |time: Timestamp| {
            let seconds = u64::try_from(time.as_second()).expect("a time after 1970");
            rcgen::date_time_ymd(1970, 1, 1) + Duration::from_secs(seconds)
        };
        let mut params = leaf.params.clone();
        (params.not_before, params.not_after) = (date(from), date(until));
        params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        let key = new_key();
        let certificate = params.signed_by(&key, &self.issuer).expect("sign a leaf");
        Identity::new(&certificate, &key)
    }
}

/// What a certificate or a request is to say.
#[derive(Clone)]
pub struct Leaf {
    params: CertificateParams,
    validity: Option<(Timestamp, Timestamp)>,
}

impl Leaf {
    pub fn new(common_name: &str) -> Self {
        let mut params = CertificateParams::default();
        params.distinguished_name = DistinguishedName::new();
        params.distinguished_name.push(DnType::CommonName, common_name);
        Self { params, validity: None }
    }

    /// Sets the subject's one organization, which Kubernetes reads as a group.
    pub fn organization(mut self, name: &str) -> Self {
        let subject = &mut self.params.distinguished_name;
        subject.push(DnType::OrganizationName, name);
        self
    }

    /// Adds subject alternative names: an IP SAN for each address, a DNS SAN for anything else.
    pub fn sans(mut self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names: Vec<String> = names.into_iter().map(|n| n.as_ref().into()).collect();
        let parsed = CertificateParams::new(names).expect("ASCII names");
        let sans = &mut self.params.subject_alt_names;
        sans.extend(parsed.subject_alt_names);
        self
    }

    /// Adds a DNS SAN, even if `name` reads as an address.
    pub fn dns_san(mut self, name: &str) -> Self {
        let san = rcgen::SanType::DnsName(name.try_into().expect("an ASCII name"));
        self.params.subject_alt_names.push(san);
        self
    }

    /// Adds the server authentication usage.
    pub fn server(self) -> Self {
        self.usage(ExtendedKeyUsagePurpose::ServerAuth)
    }

    /// Adds the client authentication usage.
    pub fn client(self) -> Self {
        self.usage(ExtendedKeyUsagePurpose::ClientAuth)
    }

    fn usage(mut self, usage: ExtendedKeyUsagePurpose) -> Self {
        self.params.extended_key_usages.push(usage);
        self
    }

    pub fn valid(mut self, from: Timestamp, until: Timestamp) -> Self {
        self.validity = Some((from, until));
        self
    }

    /// A PEM certificate request, signed by a new key that is then forgotten.
    pub fn request(&self) -> String {
        let request = self.params.serialize_request(&new_key());
        request.and_then(|request| request.pem()).expect("sign a request")
    }
}

/// P-256, because a TLS handshake with a larger curve costs etcd many times as much.
fn new_key() -> KeyPair {
    KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).expect("generate a key")
}

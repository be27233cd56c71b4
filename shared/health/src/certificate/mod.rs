//! Certificates, and Go's rules for their names, usages and chains.

mod host;
mod pool;

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};

pub use host::{Host, authority, is_obfuscated, parse_ip};
use jiff::Timestamp;
pub use pool::{ListedSigner, Pool};
use sha2::{Digest, Sha256};
use x509_parser::error::X509Error;
use x509_parser::extensions::{GeneralName, ParsedExtension};
use x509_parser::pem::Pem;
use x509_parser::prelude::{FromDer, X509Certificate};

/// Go follows longer chains, but no cluster has one.
const LONGEST_CHAIN: usize = 5;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Certificate {
    /// Empty for one that is only forecast.
    der: Vec<u8>,
    subject: Vec<u8>,
    issuer: Vec<u8>,
    issuer_key_id: Option<Vec<u8>>,
    /// `O=a, CN=b`.
    pub subject_name: String,
    pub common_name: String,
    pub organizations: Vec<String>,
    pub issuer_name: String,
    pub dns_names: Vec<String>,
    pub ip_addresses: Vec<IpAddr>,
    pub not_before: Timestamp,
    pub not_after: Timestamp,
    pub is_ca: bool,
    pub may_serve: bool,
    pub may_dial: bool,
    checked: CheckedSigners,
}

/// Each signer's DER, and whether it signed. Every link and every date asks for the same few.
#[derive(Debug, Clone, Default)]
struct CheckedSigners(Arc<Mutex<HashMap<Vec<u8>, Option<bool>>>>);

/// It is no part of the certificate.
impl PartialEq for CheckedSigners {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for CheckedSigners {}

/// Every certificate of a PEM text, in order. Other blocks are passed over unread.
pub fn parse(pem: &str) -> Result<Vec<Certificate>, String> {
    let blocks = triage_text::redact::certificates(pem);
    let certificates = Pem::iter_from_buffer(blocks.as_bytes())
        .map(|block| Certificate::from_der(&block.ok()?.contents))
        .collect::<Option<Vec<_>>>()
        .ok_or("a certificate in it is damaged")?;
    match pem.matches("-----BEGIN CERTIFICATE-----").count() {
        0 => Err("it has no PEM certificate".to_owned()),
        begun if begun > certificates.len() => Err("a certificate in it is truncated".to_owned()),
        _ => Ok(certificates),
    }
}

/// The certificates of a bundle that can be read. Go, too, passes over the others.
pub fn parse_leniently(pem: &str) -> Vec<Certificate> {
    let blocks = triage_text::redact::certificates(pem);
    let ders = Pem::iter_from_buffer(blocks.as_bytes()).flatten();
    ders.filter_map(|block| Certificate::from_der(&block.contents)).collect()
}

impl Certificate {
    pub fn from_der(der: &[u8]) -> Option<Self> {
        let (_, parsed) = X509Certificate::from_der(der).ok()?;
        let time = |time: x509_parser::time::ASN1Time| {
            // RFC 5280's "no expiry", the last second of 9999, is just past what a Timestamp holds.
            Timestamp::from_second(time.timestamp().min(Timestamp::MAX.as_second())).ok()
        };
        let common_name = |name: &x509_parser::x509::X509Name| {
            name.iter_common_name().last().and_then(|cn| cn.as_str().ok()).map(str::to_owned)
        };
        let organizations =
            parsed.subject().iter_organization().filter_map(|name| name.as_str().ok());
        let mut certificate = Self {
            der: der.to_vec(),
            subject: parsed.subject().as_raw().to_vec(),
            issuer: parsed.issuer().as_raw().to_vec(),
            subject_name: parsed.subject().to_string(),
            common_name: common_name(parsed.subject()).unwrap_or_default(),
            organizations: organizations.map(str::to_owned).collect(),
            issuer_name: common_name(parsed.issuer())
                .unwrap_or_else(|| parsed.issuer().to_string()),
            not_before: time(parsed.validity().not_before)?,
            not_after: time(parsed.validity().not_after)?,
            // A version 1 certificate has no way to say so, and Go lets it sign.
            is_ca: parsed.version().0 == 0 && parsed.subject() == parsed.issuer(),
            // Without the extension, any usage is allowed.
            may_serve: true,
            may_dial: true,
            ..Self::default()
        };
        for extension in parsed.extensions() {
            match extension.parsed_extension() {
                ParsedExtension::SubjectAlternativeName(san) => {
                    san.general_names.iter().for_each(|name| certificate.add_name(name));
                }
                ParsedExtension::ExtendedKeyUsage(usage) => {
                    certificate.may_serve = usage.any || usage.server_auth;
                    certificate.may_dial = usage.any || usage.client_auth;
                }
                ParsedExtension::BasicConstraints(basic) => certificate.is_ca = basic.ca,
                ParsedExtension::AuthorityKeyIdentifier(authority) => {
                    certificate.issuer_key_id =
                        authority.key_identifier.as_ref().map(|id| id.0.to_vec());
                }
                _ => {}
            }
        }
        Some(certificate)
    }

    fn add_name(&mut self, name: &GeneralName) {
        match name {
            GeneralName::DNSName(name) => self.dns_names.push((*name).to_owned()),
            GeneralName::IPAddress(bytes) => {
                let v4 = <[u8; 4]>::try_from(*bytes).map(IpAddr::from);
                let ip = v4.or_else(|_| <[u8; 16]>::try_from(*bytes).map(IpAddr::from));
                self.ip_addresses.extend(ip.ok().map(|ip| ip.to_canonical()));
            }
            _ => {}
        }
    }

    /// One that a trusted signer is about to issue, with these names, for both usages.
    pub fn forecast(dns_names: Vec<String>, ip_addresses: Vec<IpAddr>) -> Self {
        let (not_before, not_after) = (Timestamp::MIN, Timestamp::MAX);
        let any_usage = Self { may_serve: true, may_dial: true, ..Self::default() };
        Self { dns_names, ip_addresses, not_before, not_after, ..any_usage }
    }

    /// Go's `VerifyHostname`: an IP matches IP SANs only, a name DNS SANs only, and the common
    /// name nothing.
    pub fn covers(&self, host: &Host) -> bool {
        match host {
            Host::Ip(ip) => self.covers_ip(*ip),
            Host::Name(name) => self.covers_name(name),
        }
    }

    pub fn covers_name(&self, name: &str) -> bool {
        self.dns_names.iter().any(|san| name_matches(san, name))
    }

    pub fn covers_ip(&self, ip: IpAddr) -> bool {
        self.ip_addresses.contains(&ip.to_canonical())
    }

    /// `DNS localhost, m0; IP 10.0.0.10`.
    pub fn names(&self) -> String {
        let ips: Vec<String> = self.ip_addresses.iter().map(IpAddr::to_string).collect();
        let kinds = [("DNS", &self.dns_names), ("IP", &ips)];
        let kinds = kinds.iter().filter(|(_, names)| !names.is_empty());
        let kinds: Vec<String> = kinds
            .map(|(kind, names)| format!("{kind} {}", triage_text::some_of(names, 12)))
            .collect();
        if kinds.is_empty() { "no SAN".to_owned() } else { kinds.join("; ") }
    }

    /// Whether the two surely come from different signers.
    pub fn has_other_issuer_than(&self, other: &Self) -> bool {
        let key_ids = self.issuer_key_id.as_ref().zip(other.issuer_key_id.as_ref());
        !self.der.is_empty()
            && !other.der.is_empty()
            && (self.issuer != other.issuer || key_ids.is_some_and(|(own, other)| own != other))
    }

    /// SHA-256, in hex.
    pub fn fingerprint(&self) -> String {
        Sha256::digest(&self.der).iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn is_self_issued(&self) -> bool {
        self.subject == self.issuer
    }

    /// Whether it is a later certificate for the same subject and names.
    pub fn is_renewal_of(&self, old: &Self) -> bool {
        let has_old_names = old.dns_names.iter().all(|name| self.dns_names.contains(name))
            && old.ip_addresses.iter().all(|ip| self.ip_addresses.contains(ip));
        self.subject == old.subject && has_old_names && self.not_after > old.not_after
    }

    /// `None` if the signature's algorithm cannot be checked here.
    pub fn is_signed_by(&self, signer: &Self) -> Option<bool> {
        if self.issuer != signer.subject || !signer.is_ca {
            return Some(false);
        }
        let mut checked = self.checked.0.lock().unwrap_or_else(PoisonError::into_inner);
        *checked.entry(signer.der.clone()).or_insert_with(|| self.check_signature(signer))
    }

    fn check_signature(&self, signer: &Self) -> Option<bool> {
        let (_, own) = X509Certificate::from_der(&self.der).ok()?;
        let (_, signer) = X509Certificate::from_der(&signer.der).ok()?;
        match own.verify_signature(Some(signer.public_key())) {
            Ok(()) => Some(true),
            Err(X509Error::SignatureUnsupportedAlgorithm) => None,
            Err(_) => Some(false),
        }
    }
}

/// A `*` must be the whole first label, and stands for exactly one.
fn name_matches(san: &str, name: &str) -> bool {
    match (san.strip_prefix("*."), name.split_once('.')) {
        (Some(suffix), Some((first, rest))) => {
            !first.is_empty() && suffix.eq_ignore_ascii_case(rest)
        }
        _ => san.eq_ignore_ascii_case(name),
    }
}

/// A leaf, and the certificates that its file or its server offers with it.
#[derive(Debug, Clone)]
pub struct Chain {
    pub leaf: Certificate,
    pub rest: Vec<Certificate>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    Refused,
    Unknown,
    /// It chains to a trusted CA, by a path whose CAs are in date until then.
    Until(Timestamp),
}

/// What a chain shows by itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flaw {
    /// A CA stands before the leaf. A server then finds that its key does not match.
    LeafNotFirst,
    /// A signer does not follow the certificate that it signed.
    OutOfOrder,
    /// It has other certificates, and none of them signed the leaf.
    NoSigner,
}

impl Chain {
    pub fn new(certificates: Vec<Certificate>) -> Option<Self> {
        let mut certificates = certificates.into_iter();
        Some(Self { leaf: certificates.next()?, rest: certificates.collect() })
    }

    /// How a peer that trusts `roots` sees it. No roots means that they are not known.
    pub fn trust(&self, roots: &[Certificate]) -> Trust {
        if self.leaf.der.is_empty() {
            Trust::Until(Timestamp::MAX)
        } else if roots.is_empty() {
            Trust::Unknown
        } else {
            let offered: Vec<&Certificate> = self.rest.iter().take(LONGEST_CHAIN).collect();
            best_path(&self.leaf, &offered, roots)
        }
    }

    /// Of the CAs that it depends on, the one that expires first. Without a path to `roots`, only
    /// the leaf's own signer is sure to be one.
    pub fn first_signer_to_expire<'a>(
        &'a self,
        roots: &'a [Certificate],
    ) -> Option<&'a Certificate> {
        if let Trust::Until(end) = self.trust(roots) {
            return self.rest.iter().chain(roots).find(|ca| ca.is_ca && ca.not_after == end);
        }
        let signers = self.rest.iter().filter(|ca| self.leaf.is_signed_by(ca) == Some(true));
        signers.max_by_key(|ca| ca.not_after)
    }

    /// What is wrong with the order of its certificates, or missing between them.
    pub fn flaw(&self) -> Option<Flaw> {
        let all =
            Vec::from_iter([&self.leaf].into_iter().chain(&self.rest).take(2 * LONGEST_CHAIN));
        if self.leaf.is_ca && self.rest.iter().any(|own| !own.is_ca) {
            return Some(Flaw::LeafNotFirst);
        }
        let may_sign = |signer: &Certificate, own: &Certificate| {
            signer != own && own.is_signed_by(signer) != Some(false)
        };
        for pair in all.windows(2) {
            let (own, next) = (pair[0], pair[1]);
            if own == next || own.is_self_issued() || may_sign(next, own) {
                continue;
            }
            if all.iter().any(|signer| may_sign(signer, own)) {
                return Some(Flaw::OutOfOrder);
            }
            if *own == self.leaf {
                return Some(Flaw::NoSigner);
            }
        }
        None
    }
}

fn best_path(certificate: &Certificate, offered: &[&Certificate], roots: &[Certificate]) -> Trust {
    if roots.contains(certificate) {
        return Trust::Until(Timestamp::MAX);
    }
    let through = |signer: &Certificate, above: &dyn Fn() -> Trust| {
        let ceiling = match certificate.is_signed_by(signer) {
            Some(true) => Trust::Until(signer.not_after),
            Some(false) => return Trust::Refused,
            None => Trust::Unknown,
        };
        ceiling.min(above())
    };
    let direct = roots.iter().map(|root| through(root, &|| Trust::Until(Timestamp::MAX)));
    let indirect = offered.iter().map(|&signer| {
        let others: Vec<_> = offered.iter().copied().filter(|&other| other != signer).collect();
        through(signer, &|| best_path(signer, &others, roots))
    });
    direct.chain(indirect).max().unwrap_or(Trust::Refused)
}

#[cfg(test)]
mod tests {
    use harness::{Leaf, Pki};
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn trust_follows_signatures_and_not_names() {
        let (pki, namesake) = (Pki::new("signer"), Pki::new("signer"));
        let leaf = pki.issue(&Leaf::new("peer").sans(["10.0.0.1"]).server());
        // The CA that a file offers beside its leaf earns no trust by that.
        let file = format!("{}{}{}", leaf.key_pem, leaf.cert_pem, pki.ca().cert_pem);
        let chain = Chain::new(parse(&file).unwrap()).unwrap();
        let roots = |pki: &Pki| parse(&pki.ca().cert_pem).unwrap();
        assert_eq!(chain.trust(&roots(&pki)), Trust::Until(roots(&pki)[0].not_after));
        assert_eq!(chain.trust(&roots(&namesake)), Trust::Refused);
        assert_eq!(chain.trust(&[]), Trust::Unknown);
        assert_eq!((chain.leaf.may_serve, chain.leaf.may_dial), (true, false));
    }

    proptest! {
        #![proptest_config(harness::seeded(256))]

        #[test]
        fn a_cut_file_is_refused_and_a_changed_byte_never_panics(at in 0..300usize, byte: u8) {
            let mut leaf = Pki::new("ca").issue(&Leaf::new("peer").sans(["a.example", "::1"]));
            prop_assert!(parse(&leaf.cert_pem[..at]).is_err());
            let at = at % leaf.cert_der.len();
            leaf.cert_der[at] = byte;
            Certificate::from_der(&leaf.cert_der);
        }
    }
}

//! The PKCS #10 request inside a CertificateSigningRequest, read as Go's `crypto/x509` reads it.

use std::net::IpAddr;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use schemars::JsonSchema;
use serde::Serialize;
use x509_parser::cri_attributes::ParsedCriAttribute;
use x509_parser::der_parser::asn1_rs::Tag;
use x509_parser::oid_registry::{
    OID_PKCS9_EXTENSION_REQUEST, OID_SIG_ED25519, OID_X509_EXT_SUBJECT_ALT_NAME,
};
use x509_parser::prelude::{
    AttributeTypeAndValue, FromDer, GeneralName, ParsedExtension, X509CertificationRequest,
    X509Error,
};
use x509_parser::public_key::PublicKey;

use super::host::Host;

const BEGIN: &str = "-----BEGIN ";
const LABEL: &str = "CERTIFICATE REQUEST-----";
const END: &str = "-----END CERTIFICATE REQUEST-----";

/// What a request asks to have certified.
#[derive(Debug, Clone, Default)]
pub struct Pkcs10 {
    pub common_name: String,
    pub organizations: Vec<String>,
    pub dns_names: Vec<String>,
    pub ip_addresses: Vec<IpAddr>,
    pub emails: Vec<String>,
    pub uris: Vec<String>,
    pub(crate) public_key: Box<[u8]>,
    der: Box<[u8]>,
}

/// Whether the CSR is signed by its own key.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Signature {
    Valid,
    Wrong,
    /// Not checked here. The API server checks it when the CSR is created.
    #[default]
    Unchecked,
}

/// From a CSR's `spec.request`.
pub fn decode_request(base64: &str) -> Result<Pkcs10, String> {
    let pem = BASE64_STANDARD.decode(base64.trim()).map_err(|_| "spec.request is not base64")?;
    parse_request(&String::from_utf8_lossy(&pem))
}

/// Decodes the first PEM block, which is the only one that the signer reads.
pub fn parse_request(pem: &str) -> Result<Pkcs10, String> {
    let der = first_block(pem)?;
    let (rest, parsed) = X509CertificationRequest::from_der(&der)
        .map_err(|error| format!("it is not a PKCS #10 request ({error})"))?;
    if !rest.is_empty() {
        return Err("data follows the request".to_owned());
    }
    let info = &parsed.certification_request_info;
    let mut request = Pkcs10 {
        // Of several common names, Go keeps the last.
        common_name: info.subject.iter_common_name().last().map_or(Ok(String::new()), string)?,
        organizations: info.subject.iter_organization().map(string).collect::<Result<_, _>>()?,
        public_key: info.subject_pki.subject_public_key.data.as_ref().into(),
        ..Pkcs10::default()
    };
    // The signer reads every extension request, so a name must not hide in a second one.
    for attribute in info.iter_attributes().filter(|found| found.oid == OID_PKCS9_EXTENSION_REQUEST)
    {
        let ParsedCriAttribute::ExtensionRequest(requested) = attribute.parsed_attribute() else {
            return Err("its extensions are malformed".to_owned());
        };
        for extension in
            requested.extensions.iter().filter(|found| found.oid == OID_X509_EXT_SUBJECT_ALT_NAME)
        {
            let ParsedExtension::SubjectAlternativeName(names) = extension.parsed_extension()
            else {
                return Err("its alternative names are malformed".to_owned());
            };
            names.general_names.iter().try_for_each(|name| request.add(name))?;
        }
    }
    // Tens of thousands are held at once, and each list has room for four.
    request.organizations.shrink_to_fit();
    request.dns_names.shrink_to_fit();
    request.ip_addresses.shrink_to_fit();
    request.der = der.into();
    Ok(request)
}

/// Stricter than Go, which passes over a malformed block: anything that could make the two read
/// different blocks is an error here.
fn first_block(pem: &str) -> Result<Vec<u8>, String> {
    let (before, block) = pem.split_once(BEGIN).ok_or("it has no PEM block")?;
    let block = block.strip_prefix(LABEL).ok_or("its PEM block is not a CERTIFICATE REQUEST")?;
    let (body, after) = block.split_once(END).ok_or("its PEM block has no end")?;
    let ends_line = |text: &str| {
        let text = text.trim_start_matches([' ', '\t']);
        text.is_empty() || text.starts_with('\n') || text.starts_with("\r\n")
    };
    let starts_line = before.is_empty() || before.ends_with('\n');
    if !(starts_line && ends_line(body) && body.ends_with('\n') && ends_line(after)) {
        return Err("its PEM markers are not on lines of their own".to_owned());
    }
    let mut body = body.as_bytes().to_vec();
    body.retain(|byte| !matches!(byte, b' ' | b'\t' | b'\r' | b'\n'));
    BASE64_STANDARD.decode(body).map_err(|_| "its PEM block is not base64".to_owned())
}

fn string(attribute: &AttributeTypeAndValue) -> Result<String, String> {
    let value = attribute.attr_value();
    match value.tag() {
        Tag::T61String => Ok(value.data.iter().copied().map(char::from).collect()),
        Tag::BmpString => {
            let units = value.data.as_chunks().0.iter().copied().map(u16::from_be_bytes);
            Ok(String::from_utf16_lossy(&units.collect::<Vec<_>>()))
        }
        _ => {
            attribute.as_str().map(str::to_owned).map_err(|_| "its subject is not text".to_owned())
        }
    }
}

impl Pkcs10 {
    fn add(&mut self, name: &GeneralName) -> Result<(), String> {
        match *name {
            GeneralName::DNSName(name) => self.dns_names.push(name.to_owned()),
            GeneralName::RFC822Name(email) => self.emails.push(email.to_owned()),
            GeneralName::URI(uri) => self.uris.push(uri.to_owned()),
            GeneralName::IPAddress(bytes) => {
                let address = (<[u8; 4]>::try_from(bytes).map(IpAddr::from))
                    .or_else(|_| <[u8; 16]>::try_from(bytes).map(IpAddr::from))
                    .map_err(|_| format!("it has an IP address of {} bytes", bytes.len()))?;
                self.ip_addresses.push(address.to_canonical());
            }
            GeneralName::Invalid(..) => return Err("an alternative name is malformed".to_owned()),
            // The signer copies no other kind of name into the certificate.
            _ => {}
        }
        Ok(())
    }

    /// The DNS names and IP addresses.
    pub(crate) fn hosts(&self) -> impl Iterator<Item = Host> {
        let names = self.dns_names.iter().map(|name| Host::new(name));
        names.chain(self.ip_addresses.iter().copied().map(Host::Ip))
    }

    fn parsed(&self) -> Option<X509CertificationRequest<'_>> {
        X509CertificationRequest::from_der(&self.der).ok().map(|(_, parsed)| parsed)
    }

    pub(crate) fn verify(&self) -> Signature {
        let Some(parsed) = self.parsed() else { return Signature::Wrong };
        // ring reports an RSA key of a size that it does not support as a wrong signature.
        if let Ok(PublicKey::RSA(key)) = parsed.certification_request_info.subject_pki.parsed()
            && !(2048..=8192).contains(&key.key_size())
        {
            return Signature::Unchecked;
        }
        match parsed.verify_signature() {
            Ok(()) => Signature::Valid,
            Err(X509Error::SignatureUnsupportedAlgorithm) => Signature::Unchecked,
            Err(_) => Signature::Wrong,
        }
    }

    /// The whole subject, such as `O=system:nodes, CN=system:node:w0`.
    pub(crate) fn subject(&self) -> Option<String> {
        Some(self.parsed()?.certification_request_info.subject.to_string())
    }

    /// The key's type, and its last bytes as `openssl pkey -text` shows them.
    pub(crate) fn describe_key(&self) -> Option<String> {
        let parsed = self.parsed()?;
        let info = &parsed.certification_request_info.subject_pki;
        let (kind, bytes) = match info.parsed() {
            Ok(PublicKey::RSA(key)) => (format!("RSA {}", key.key_size()), key.modulus),
            Ok(PublicKey::EC(point)) => (format!("ECDSA {}", point.key_size()), &*self.public_key),
            _ if info.algorithm.algorithm == OID_SIG_ED25519 => {
                ("Ed25519".to_owned(), &*self.public_key)
            }
            _ => (info.algorithm.algorithm.to_id_string(), &*self.public_key),
        };
        let tail = bytes[bytes.len().saturating_sub(8)..].iter().map(|byte| format!("{byte:02x}"));
        Some(format!("{kind}, ending in {}", tail.collect::<Vec<_>>().join(":")))
    }
}

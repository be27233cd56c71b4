//! The certificates that a connection to the API server was made with, or failed on.

use jiff::Timestamp;
use rustls::pki_types::ServerName;
use serde::{Deserialize, Serialize};

use super::Cluster;
use crate::pem;

/// Each text is PEM, with certificates only.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Handshake {
    /// `https://HOST:PORT`.
    pub server: String,
    /// The name that the server's certificate must have.
    pub name: String,
    pub served: Option<String>,
    /// The kubeconfig's CA.
    pub authorities: Option<String>,
    /// The kubeconfig's client certificate.
    pub client: Option<String>,
    /// We refused the server's certificate, and so sent it nothing.
    pub is_server_refused: bool,
    pub has_reply: bool,
    /// The server answered 401.
    pub is_login_refused: bool,
}

impl Cluster {
    /// As of the requests so far. Nothing is sent for it. `None` for a server without TLS.
    pub fn handshake(&self) -> Option<Handshake> {
        let transport = &self.http().transport;
        let server = &transport.server;
        if server.is_plain() {
            return None;
        }
        let host = server.url.host()?.trim_matches(['[', ']']).to_owned();
        let name = server.name.clone().or(ServerName::try_from(host).ok())?;
        let shown = server.witness.shown_by(&name);
        let client = transport.login.certificate.as_ref();
        Some(Handshake {
            server: server.label(),
            name: name.to_str().into_owned(),
            is_server_refused: shown.as_ref().is_some_and(|shown| shown.is_refused),
            served: shown.map(|shown| shown.pem),
            authorities: server.witness.trust.authorities(),
            client: client.map(|own| own.cert.iter().map(|der| pem::encode(der)).collect()),
            has_reply: self.has_answered(),
            is_login_refused: self.was_unauthorized(),
        })
    }

    fn was_unauthorized(&self) -> bool {
        self.http().history().has_refusal
    }

    /// What to say after a 401.
    pub(super) fn why_unauthorized(&self) -> String {
        match self.client_expiry() {
            Some(end) if self.time().is_some_and(|now| now > end) => {
                format!("the client certificate expired at {}", triage_text::time(end))
            }
            _ => "log in again".to_owned(),
        }
    }

    fn client_expiry(&self) -> Option<Timestamp> {
        let der = self.http().transport.login.certificate.as_ref()?.cert.first()?;
        let (_, certificate) = x509_parser::parse_x509_certificate(der).ok()?;
        Timestamp::from_second(certificate.validity().not_after.timestamp()).ok()
    }
}

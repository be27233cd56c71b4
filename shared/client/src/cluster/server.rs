//! Where a server is, and how it is reached and trusted.

use std::sync::Arc;

use http::Uri;
use kube::config::Cluster;
use rustls::pki_types::ServerName;
use triage_text as text;

use super::proxy::Proxy;
use super::text_file::data_or_file;
use super::tls::{Trust, Witness};

pub(super) struct Server {
    /// Without a user or password.
    pub url: Uri,
    pub witness: Arc<Witness>,
    /// `tls-server-name`.
    pub name: Option<ServerName<'static>>,
    pub proxy: Option<Proxy>,
    pub compresses: bool,
}

impl Server {
    /// With the environment's proxy.
    pub fn at(url: &str, trust: Trust) -> Result<Self, String> {
        let direct = Self::direct(url, trust)?;
        Ok(Self { proxy: Proxy::from_environment(&direct.url)?, ..direct })
    }

    pub fn direct(url: &str, trust: Trust) -> Result<Self, String> {
        let url = parse_url(url)?;
        Ok(Self {
            url,
            witness: Arc::new(Witness::new(trust)),
            name: None,
            proxy: None,
            compresses: true,
        })
    }

    /// A kubeconfig's cluster.
    pub fn of(url: &str, cluster: &Cluster) -> Result<Self, String> {
        let mut server = Self::direct(url, trust_of(url, cluster)?)?;
        server.proxy = match &cluster.proxy_url {
            Some(proxy) => Some(Proxy::at(proxy)?),
            None => Proxy::from_environment(&server.url)?,
        };
        if let Some(name) = &cluster.tls_server_name {
            let parsed = ServerName::try_from(name.trim_matches(['[', ']']).to_owned());
            server.name =
                Some(parsed.map_err(|_| format!("tls-server-name {name:?} is not a name"))?);
        }
        server.compresses = cluster.disable_compression != Some(true);
        Ok(server)
    }

    pub fn is_plain(&self) -> bool {
        self.url.scheme_str() == Some("http")
    }

    /// Its URL, for messages.
    pub fn label(&self) -> String {
        text::printable(self.url.to_string().trim_end_matches('/')).into_owned()
    }
}

/// A user and password are dropped, so that no message holds them.
fn parse_url(url: &str) -> Result<Uri, String> {
    let (scheme, rest) = url.split_once("://").unwrap_or(("https", url));
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let host = authority.rsplit('@').next().unwrap_or_default();
    let url = format!("{}://{host}{path}", scheme.to_lowercase());
    match url.parse::<Uri>() {
        Ok(parsed) if matches!(parsed.scheme_str(), Some("http" | "https")) => Ok(parsed),
        _ => Err(format!("{} is not an http or https URL", text::printable(&url))),
    }
}

fn trust_of(url: &str, cluster: &Cluster) -> Result<Trust, String> {
    let data = cluster.certificate_authority_data.as_deref();
    let ca = data_or_file("certificate-authority", data, cluster.certificate_authority.as_deref())?;
    if cluster.insecure_skip_tls_verify != Some(true) {
        return Trust::in_pem_or_system(ca.as_ref());
    }
    if ca.is_some() && !url.starts_with("http://") {
        let conflict = "a certificate authority and insecure-skip-tls-verify are both set";
        return Err(format!("{conflict}. Keep one"));
    }
    Ok(Trust::Anyone)
}

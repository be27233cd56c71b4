//! Where a server is, and how it is reached and trusted.

use std::sync::Arc;

use http::Uri;
use kube::config::Cluster;
use rustls::pki_types::ServerName;
use triage_text as text;

use super::config::data_or_file;
use super::proxy::{self, Proxy};
use super::tls::{Authorities, Trust};

pub(super) struct Server {
    /// Without a user or password.
    pub url: Uri,
    pub trust: Arc<Trust>,
    /// `tls-server-name`.
    pub name: Option<ServerName<'static>>,
    pub proxy: Option<Proxy>,
    pub compresses: bool,
}

impl Server {
    /// With the environment's proxy.
    pub fn at(url: &str, trust: Trust) -> Result<Self, String> {
        let direct = Self::direct(url, trust)?;
        let proxy = proxy::from_environment(&direct.url, |name| std::env::var(name).ok())?;
        Ok(Self { proxy: proxy.map(Proxy::new).transpose()?, ..direct })
    }

    pub fn direct(url: &str, trust: Trust) -> Result<Self, String> {
        let (scheme, rest) = url.split_once("://").unwrap_or(("https", url));
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        let host = authority.rsplit('@').next().unwrap_or_default();
        let parsed = format!("{}://{host}{path}", scheme.to_lowercase()).parse::<Uri>().ok();
        let parsed = parsed.filter(|url| matches!(url.scheme_str(), Some("http" | "https")));
        let url = parsed
            .ok_or_else(|| format!("{} is not an http or https URL", text::printable(url)))?;
        Ok(Self { url, trust: Arc::new(trust), name: None, proxy: None, compresses: true })
    }

    /// A kubeconfig's cluster.
    pub fn of(url: &str, cluster: &Cluster) -> Result<Self, String> {
        let data = cluster.certificate_authority_data.as_deref();
        let ca = data_or_file("certificate-authority", data, &cluster.certificate_authority)?;
        let trust = match (ca, cluster.insecure_skip_tls_verify.unwrap_or(false)) {
            (None, true) => Trust::Anyone,
            (Some(_), true) if !url.starts_with("http://") => {
                return Err("a certificate authority and insecure-skip-tls-verify are both set. \
                            Keep one"
                    .to_owned());
            }
            (ca, _) => trusting(ca.as_deref())?,
        };
        let mut server = match &cluster.proxy_url {
            Some(proxy) => {
                Self { proxy: Some(Proxy::new(proxy::parse(proxy)?)?), ..Self::direct(url, trust)? }
            }
            None => Self::at(url, trust)?,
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

/// These authorities alone, or else the system's.
pub(super) fn trusting(ca_pem: Option<&str>) -> Result<Trust, String> {
    Ok(ca_pem.map(Authorities::from_pem).transpose()?.map_or(Trust::System, Trust::Only))
}

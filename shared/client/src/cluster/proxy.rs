//! Proxies, chosen by Go's rules, so that we go where kubectl goes.
//!
//! kube lacks `HTTP_PROXY` and a SOCKS password, and reads `NO_PROXY` by other rules.

use std::net::IpAddr;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use http::{HeaderValue, Uri};
use hyper_rustls::{HttpsConnector, MaybeHttpsStream};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::client::legacy::connect::proxy::{SocksV5, Tunnel};
use hyper_util::rt::TokioIo;
use ipnet::IpNet;
use percent_encoding::percent_decode_str;
use tokio::net::TcpStream;
use tower::util::BoxCloneSyncService;
use tower::{BoxError, ServiceExt};

use super::Failure;

/// Opens a connection, directly or through a proxy.
pub(super) type Dialer = BoxCloneSyncService<Uri, MaybeHttpsStream<TokioIo<TcpStream>>, BoxError>;

pub(super) struct Proxy {
    /// Without the user and password.
    url: Uri,
    is_socks: bool,
    login: Option<(String, String)>,
}

impl Proxy {
    pub fn at(url: &str) -> Result<Self, String> {
        Self::new(parse(url)?)
    }

    /// By `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`.
    pub fn from_environment(server: &Uri) -> Result<Option<Self>, String> {
        choose(server, |name| std::env::var(name).ok())?.map(Self::new).transpose()
    }

    fn new(url: Uri) -> Result<Self, String> {
        let scheme = url.scheme_str().unwrap_or_default();
        let usual_port = match scheme {
            "http" => 80,
            "https" => 443,
            // In Go both leave it to the proxy to look up the server's name.
            "socks5" | "socks5h" => 1080,
            _ => return Err("the proxy's scheme is not http, https or socks5".to_owned()),
        };
        let host = url.host().unwrap_or_default();
        let port = url.port_u16().unwrap_or(usual_port);
        Ok(Self {
            url: parse(&format!("{scheme}://{host}:{port}"))?,
            is_socks: scheme.starts_with("socks"),
            login: user_and_password(&url),
        })
    }

    pub fn dialer(&self, plain: HttpConnector, either: HttpsConnector<HttpConnector>) -> Dialer {
        let dialer = if self.is_socks {
            let mut socks = SocksV5::new(self.url.clone(), plain);
            if let Some((user, password)) = self.login.clone() {
                socks = socks.with_auth(user, password);
            }
            Dialer::new(socks.map_response(MaybeHttpsStream::Http).map_err(BoxError::from))
        } else {
            let mut tunnel = Tunnel::new(self.url.clone(), either);
            if let Some((user, password)) = &self.login {
                let basic =
                    format!("Basic {}", BASE64_STANDARD.encode(format!("{user}:{password}")));
                tunnel = tunnel.with_auth(HeaderValue::try_from(basic).expect("base64 is ASCII"));
            }
            Dialer::new(tunnel.map_err(BoxError::from))
        };
        let address = self.url.authority().map(ToString::to_string).unwrap_or_default();
        // Without its name, "Connection refused" would blame the server.
        Dialer::new(dialer.map_err(move |error: BoxError| {
            let cause = Failure::broken(&*error);
            BoxError::from(Failure::Broken(format!("proxy {address}: {cause}")))
        }))
    }
}

fn user_and_password(url: &Uri) -> Option<(String, String)> {
    let (login, _host) = url.authority()?.as_str().rsplit_once('@')?;
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let decode = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
    Some((decode(user), decode(password)))
}

/// The error does not repeat the URL, which may hold a password.
fn parse(url: &str) -> Result<Uri, String> {
    const INVALID: &str =
        "the proxy's address is not a URL. In a password, write / as %2F and \\ as %5C";
    let with_scheme = if url.contains("://") { url.to_owned() } else { format!("http://{url}") };
    let parsed: Uri = with_scheme.parse().map_err(|_| INVALID)?;
    let authority = parsed.authority().ok_or(INVALID)?;
    // An `@` past the host means that part of a password was taken for the host.
    if authority.as_str().matches('@').count() != url.matches('@').count() {
        return Err(INVALID.to_owned());
    }
    Ok(parsed)
}

fn choose(server: &Uri, variable: impl Fn(&str) -> Option<String>) -> Result<Option<Uri>, String> {
    let setting = |name: &str| {
        let spellings = [variable(name), variable(&name.to_lowercase())];
        spellings.into_iter().flatten().find(|value| !value.is_empty())
    };
    let (name, usual_port) = match server.scheme_str() {
        Some("http") => ("HTTP_PROXY", 80),
        _ => ("HTTPS_PROXY", 443),
    };
    let host = server.host().unwrap_or_default().trim_matches(['[', ']']).to_lowercase();
    let port = server.port_u16().unwrap_or(usual_port);
    let is_loopback = host == "localhost" || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback());
    let exceptions = setting("NO_PROXY").unwrap_or_default().to_lowercase();
    if is_loopback || exceptions.split(',').any(|entry| covers(entry.trim(), &host, port)) {
        return Ok(None);
    }
    setting(name).as_deref().map(parse).transpose()
}

/// Whether one entry of `NO_PROXY` is for this server.
fn covers(entry: &str, host: &str, port: u16) -> bool {
    if entry == "*" {
        return true;
    }
    if let Ok(network) = entry.parse::<IpNet>() {
        return host.parse().is_ok_and(|ip: IpAddr| network.contains(&ip));
    }
    // The colons of an IPv6 address start no port.
    let is_address = entry.parse::<IpAddr>().is_ok();
    if !is_address && let Some((name, listed_port)) = entry.rsplit_once(':') {
        return listed_port.parse() == Ok(port) && covers_host(name.trim_matches(['[', ']']), host);
    }
    covers_host(entry, host)
}

fn covers_host(name: &str, host: &str) -> bool {
    if let Ok(ip) = host.parse::<IpAddr>() {
        return name.parse() == Ok(ip);
    }
    if name.is_empty() {
        return false;
    }
    match name.strip_prefix("*.").or(name.strip_prefix('.')) {
        Some(domain) => host.ends_with(&format!(".{domain}")),
        None => host == name || host.ends_with(&format!(".{name}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn proxies_are_chosen_as_go_chooses_them() {
        let cases = [
            ("https://api.example.test:6443", "", Some("secure")),
            ("http://api.example.test", "", Some("plain")),
            ("https://127.0.0.9:6443", "", None),
            ("https://localhost:6443", "", None),
            ("https://api.example.test:6443", "example.test,", None),
            ("https://example.test", ".example.test", Some("secure")),
            ("https://badexample.test", "example.test", Some("secure")),
            ("https://api.example.test:6443", "*.Example.test:6443", None),
            ("https://api.example.test:6443", "example.test:443", Some("secure")),
            ("https://192.0.2.7:6443", "a, 192.0.2.0/24", None),
            ("https://[2001:db8::1]:6443", "2001:db8:0::1", None),
            ("https://api.example.test", "*", None),
        ];
        for (server, no_proxy, expected) in cases {
            let variable = |name: &str| match name {
                "HTTPS_PROXY" => Some("secure:3128".to_owned()),
                "http_proxy" => Some("http://plain".to_owned()),
                "no_proxy" => Some(no_proxy.to_owned()),
                _ => None,
            };
            let chosen = choose(&server.parse().unwrap(), variable).unwrap();
            assert_eq!(chosen.as_ref().and_then(Uri::host), expected, "{server} with {no_proxy}");
        }
    }
}

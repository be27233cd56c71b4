//! The URLs of a member list.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use triage_health::certificate::Host;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scheme {
    Https,
    Http,
    /// A socket on the member's own host, which no other host dials.
    Unix,
}

/// A peer or client URL.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Url {
    text: String,
    pub(crate) scheme: Scheme,
    pub host: Host,
    pub port: u16,
}

impl Url {
    pub(crate) fn https(ip: IpAddr, port: u16) -> Self {
        let text = format!("https://{}", std::net::SocketAddr::new(ip, port));
        Self { text, scheme: Scheme::Https, host: Host::Ip(ip), port }
    }

    pub(crate) fn is_tls(&self) -> bool {
        self.scheme == Scheme::Https
    }

    pub(crate) fn has_same_address(&self, other: &Self) -> bool {
        (&self.host, self.port) == (&other.host, other.port)
    }

    /// `host:port`, for a request's authority.
    pub(crate) fn authority(&self) -> String {
        match &self.host {
            Host::Ip(ip) => std::net::SocketAddr::new(*ip, self.port).to_string(),
            Host::Name(name) => format!("{name}:{}", self.port),
        }
    }
}

impl FromStr for Url {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bad = |why: &str| format!("the URL {} {why}", triage_text::shorten(text, 80));
        let (scheme, rest) = text.split_once("://").ok_or_else(|| bad("has no scheme"))?;
        let scheme = match scheme.to_ascii_lowercase().as_str() {
            "https" => Scheme::Https,
            "http" => Scheme::Http,
            "unix" | "unixs" => {
                let host = Host::Name(rest.to_owned());
                return Ok(Self { text: text.to_owned(), scheme: Scheme::Unix, host, port: 0 });
            }
            _ => return Err(bad("is not http, https, unix or unixs")),
        };
        let authority = rest.split(['/', '?', '#']).next().unwrap_or(rest);
        let authority = authority.rsplit('@').next().unwrap_or(authority);
        // etcd accepts no URL without a port, so one that lacks it was cut short.
        let (host, port) = authority.rsplit_once(':').ok_or_else(|| bad("has no port"))?;
        let port = port.parse().map_err(|_| bad("has no port"))?;
        if host.is_empty() || host == "." || (host.contains(':') && !host.starts_with('[')) {
            return Err(bad("has no valid host"));
        }
        Ok(Self { text: text.to_owned(), scheme, host: Host::new(host), port })
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use triage_health::certificate::Certificate;

    use super::*;

    fn host(url: &str) -> String {
        url.parse::<Url>().map_or_else(|error| error, |url| format!("{:?}", url.host))
    }

    #[test]
    fn names_match_by_gos_rules() {
        let names =
            ["*.etcd.example", "Plain.example", "dotted.example.", "10.0.0.2", "e*.example"];
        let ips = ["10.0.0.1", "fd00::1"].map(|ip| ip.parse().unwrap());
        let certificate = Certificate::forecast(names.map(String::from).into(), ips.into());
        let covers = |host| certificate.covers(&Host::new(host));
        for host in ["a.etcd.example", "PLAIN.example.", "::ffff:10.0.0.1", "[fd00:0:0::1]"] {
            assert!(covers(host), "{host}");
        }
        for host in ["a.b.etcd.example", "etcd.example", "dotted.example", "10.0.0.2", "e1.example"]
        {
            assert!(!covers(host), "{host}");
        }
    }

    #[test]
    fn hosts_are_read_as_go_reads_them() {
        assert_eq!(host("https://Etcd-0.Example.:2380/"), r#"Name("etcd-0.example")"#);
        assert_eq!(host("https://[FD00:0::1]:2380"), "Ip(fd00::1)");
        assert_eq!(host("https://[::ffff:10.0.0.1]:2380"), "Ip(10.0.0.1)");
        assert_eq!(host("https://10.0.0.1"), "the URL https://10.0.0.1 has no port");
        assert_eq!(host("https://fd00::1:2380"), "the URL https://fd00::1:2380 has no valid host");
        assert!(!"unixs://10.0.0.1:0".parse::<Url>().unwrap().is_tls());
    }

    proptest! {
        #![proptest_config(harness::seeded(256))]

        #[test]
        fn any_address_round_trips(ip: IpAddr, port: u16) {
            let url = Url::https(ip.to_canonical(), port);
            prop_assert_eq!(url.to_string().parse(), Ok(url));
        }

        #[test]
        fn what_parses_prints_unchanged(text in "(https?|unix)://[\\[\\]:@/.é0-9a-f]{0,20}") {
            if let Ok(url) = text.parse::<Url>() {
                prop_assert_eq!(url.to_string(), text);
            }
        }
    }
}

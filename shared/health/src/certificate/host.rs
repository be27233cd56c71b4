//! A host, as Go's TLS client tells one from another.

use std::fmt;
use std::net::IpAddr;

/// What a dialler looks for in a certificate.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Host {
    Ip(IpAddr),
    /// In lower case, without a trailing dot.
    Name(String),
}

impl Host {
    pub fn new(text: &str) -> Self {
        match parse_ip(text) {
            Some(ip) => Self::Ip(ip),
            None => Self::Name(text.strip_suffix('.').unwrap_or(text).to_ascii_lowercase()),
        }
    }

    /// The host of a URL, which may lack its scheme and its port.
    pub fn of_url(url: &str) -> Option<Self> {
        let host = match authority(url) {
            bracketed if bracketed.starts_with('[') => bracketed.split_inclusive(']').next()?,
            plain => plain.split(':').next()?,
        };
        (!host.is_empty()).then(|| Self::new(host))
    }

    /// It is not a name, and nothing can be said of it.
    pub fn is_obfuscated(&self) -> bool {
        matches!(self, Self::Name(name) if is_obfuscated(name))
    }

    pub fn is_loopback(&self) -> bool {
        match self {
            Self::Ip(ip) => ip.is_loopback() || ip.is_unspecified(),
            Self::Name(name) => name == "localhost",
        }
    }

    pub fn ip(&self) -> Option<IpAddr> {
        match self {
            Self::Ip(ip) => Some(*ip),
            Self::Name(_) => None,
        }
    }
}

/// `HOST[:PORT]` of a URL, without a user or a password.
pub fn authority(url: &str) -> &str {
    let rest = url.split_once("://").map_or(url, |(_, rest)| rest);
    let rest = rest.rsplit('@').next().unwrap_or(rest);
    rest.split(['/', '?', '#']).next().unwrap_or(rest)
}

/// Whether a tool that cleans dumps has put something else in place of an address in this text.
pub fn is_obfuscated(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let marks = ["x-ipv4-", "x-ipv6-", "***hidden***", "xxx.xxx.xxx.xxx", "xxxx:xxxx:"];
    let domain_marks = [".xxxxxxxx", "obfuscated0"];
    marks.iter().chain(&domain_marks).any(|mark| text.contains(mark))
}

/// As in Go, `::ffff:10.0.0.1` is `10.0.0.1`.
pub fn parse_ip(text: &str) -> Option<IpAddr> {
    let bare = text.strip_prefix('[').and_then(|text| text.strip_suffix(']')).unwrap_or(text);
    bare.parse().ok().map(|ip: IpAddr| ip.to_canonical())
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Ip(ip) => ip.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_gives_its_host_alone() {
        for (url, host) in [
            ("https://API.example.test.:6443/a", "api.example.test"),
            ("https://jo:pass@[fd00::1]:6443", "fd00::1"),
            ("192.0.2.1", "192.0.2.1"),
        ] {
            assert_eq!(Host::of_url(url).unwrap().to_string(), host);
        }
        assert_eq!(Host::of_url("https://"), None);
    }
}

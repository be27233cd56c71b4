//! A DNS name or an IP address, in the one spelling that comparisons use.

use std::net::IpAddr;

use triage_health::object::{Address, AddressKind};

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Host {
    /// In lower case, without a final dot.
    Name(String),
    Ip(IpAddr),
}

impl Host {
    /// A name that reads as an address is that address: some TLS clients take it so.
    pub fn new(text: &str) -> Self {
        let text = text.strip_suffix('.').unwrap_or(text);
        text.parse().map_or_else(|_| Self::Name(text.to_ascii_lowercase()), Self::ip)
    }

    pub fn ip(address: IpAddr) -> Self {
        Self::Ip(address.to_canonical())
    }
}

impl std::fmt::Display for Host {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Ip(address) => address.fmt(f),
        }
    }
}

pub fn is_name(address: &Address) -> bool {
    matches!(
        address.kind,
        AddressKind::Hostname | AddressKind::InternalDns | AddressKind::ExternalDns
    )
}

pub fn is_ip(address: &Address) -> bool {
    matches!(address.kind, AddressKind::InternalIp | AddressKind::ExternalIp)
}

/// Whether a tool that cleans dumps replaced this name or address, or a part of it.
pub fn is_obfuscated(text: &str) -> bool {
    let marks = ["x-ipv4-", "x-ipv6-", "obfuscated0", "***", "xxx.xxx.", "xxxx:xxxx", "XXXXXX"];
    marks.iter().any(|mark| text.contains(mark))
}

/// Whether a Node could have this name, case aside.
pub fn is_host_name(text: &str) -> bool {
    let is_label = |label: &str| {
        !label.is_empty()
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
            && !label.starts_with('-')
            && !label.ends_with('-')
    };
    text.len() <= 253 && text.split('.').all(is_label)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_host_are_equal() {
        assert_eq!(Host::new("W0.Example."), Host::new("w0.example"));
        assert_eq!(Host::new("FD00:0:0::01"), Host::new("fd00::1"));
        assert_eq!(Host::new("::ffff:10.0.0.1"), Host::new("10.0.0.1"));
    }
}

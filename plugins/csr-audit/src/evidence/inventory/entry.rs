//! One node of an inventory, and how its columns and cells are read.

use triage_text as text;

use crate::evidence::host::{Host, is_host_name};

/// One node as a file has it.
pub struct Entry {
    /// `line 3`, for messages.
    pub place: String,
    pub name: String,
    /// Each may hold several.
    pub addresses: Vec<String>,
}

/// What a column or key holds. Any other, such as a BMC's address, is left alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Field {
    /// The lowest rank names the node.
    Name(usize),
    Addresses,
    /// Names of the node. An IP address here is its resolver.
    Dns,
    /// Addresses of the network around the node, such as its gateway.
    Network,
}

impl Field {
    pub fn of(heading: &str) -> Option<Self> {
        const NAMES: [&str; 8] =
            ["nodename", "node", "name", "hostname", "host", "fqdn", "nodes", "hosts"];
        const NETWORK: [&str; 7] =
            ["gateway", "router", "resolver", "nameserver", "dnsserver", "mask", "subnet"];
        const ADDRESSES: [&str; 16] = [
            "address",
            "addresses",
            "ip",
            "ips",
            "ipv",
            "ipaddress",
            "ipaddresses",
            "ipvaddress",
            "internalip",
            "externalip",
            "nodeip",
            "dnsname",
            "dnsnames",
            "names",
            "alias",
            "aliases",
        ];
        let letters: String = heading.chars().filter(char::is_ascii_alphabetic).collect();
        let letters = letters.to_ascii_lowercase();
        // `node1` is a node, but `ip2` is a heading.
        let digits = heading.matches(|c: char| c.is_ascii_digit()).count();
        if digits == 0
            && let Some(rank) = NAMES.iter().position(|name| *name == letters)
        {
            return Some(Self::Name(rank));
        }
        let is_host = heading.contains('.') || digits > 1;
        if is_host {
            return None;
        }
        match letters.as_str() {
            "dns" => Some(Self::Dns),
            "gw" | "dnsip" => Some(Self::Network),
            word if ADDRESSES.contains(&word) => Some(Self::Addresses),
            _ => NETWORK.iter().any(|word| letters.contains(word)).then_some(Self::Network),
        }
    }

    /// The part of a cell that belongs to the node.
    pub fn own(self, cell: &str) -> String {
        let is_own = |word: &&str| match self {
            Self::Network => false,
            Self::Dns => !matches!(address(word), Ok(Host::Ip(_))),
            Self::Name(_) | Self::Addresses => true,
        };
        words(cell).filter(is_own).collect::<Vec<_>>().join(" ")
    }
}

impl Entry {
    /// From labelled values. A host name or FQDN beside the node's name is one of its names.
    pub fn from_fields(place: String, mut fields: Vec<(Field, String)>) -> Result<Self, String> {
        fields.sort_by_key(|(field, _)| *field);
        let mut fields = fields.into_iter();
        match fields.next() {
            Some((Field::Name(_), name)) if words(&name).next().is_some() => {
                let is_address = |(field, _): &(Field, String)| *field > Field::Name(2);
                Ok(Self {
                    place,
                    name,
                    addresses: fields
                        .filter(is_address)
                        .map(|(field, cell)| field.own(&cell))
                        .collect(),
                })
            }
            _ => Err(format!("{place}: the node has no name")),
        }
    }
}

pub fn words(cell: &str) -> impl Iterator<Item = &str> {
    const EMPTY: [&str; 11] =
        ["", "-", "--", "–", "—", "n/a", "#n/a", "<none>", "none", "null", "tbd"];
    cell.split(|c: char| c.is_whitespace() || ",;|".contains(c))
        .filter(|word| !EMPTY.iter().any(|empty| word.eq_ignore_ascii_case(empty)))
}

pub fn address(word: &str) -> Result<Host, String> {
    // An interface's address is often written with its prefix length.
    if let Ok(network) = word.parse::<ipnet::IpNet>() {
        if network.addr() == network.network()
            && network.prefix_len() < network.max_prefix_len() - 1
        {
            return Err(format!("{word} is a network: list each address"));
        }
        return Ok(Host::ip(network.addr()));
    }
    match Host::new(word) {
        Host::Name(name)
            if !is_host_name(&name) || name.bytes().all(|byte| b"0123456789.".contains(&byte)) =>
        {
            Err(format!("{:?} is neither an IP address nor a DNS name", text::shorten(word, 80)))
        }
        host => Ok(host),
    }
}

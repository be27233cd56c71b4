//! The `--expect` inventory: the admin's list of nodes and their addresses.

mod document;
mod sheet;

use std::collections::{BTreeMap, BTreeSet};

use triage_client::{TextKind, Weight};
use triage_text as text;

use super::host::{Host, is_host_name};

/// Only `--expect` gives one: a file that lies in a dump must not become proof.
pub const INVENTORY: TextKind = TextKind {
    name: "inventory",
    what: "inventory (only for `csr-audit --expect`)",
    needles: &[],
    pod_logs: |_| false,
    recognises: |_| false,
    weight: Weight::Needed,
    to_save,
};

/// Only the names and addresses. Other columns often have a BMC's password.
fn to_save(text: &str) -> String {
    let inventory = parse_inventory(text).unwrap_or_default();
    let node = |name| serde_json::json!({"name": name, "addresses": inventory.addresses(name)});
    format!("{}\n", serde_json::Value::from_iter(inventory.names().map(node)))
}

/// Node names, each with its other names and its addresses.
#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Inventory {
    nodes: BTreeMap<String, BTreeSet<Host>>,
    owners: BTreeMap<Host, String>,
}

/// Reads YAML, JSON or CSV, which are told apart by their content.
pub fn parse_inventory(text: &str) -> Result<Inventory, String> {
    let mut inventory = Inventory::default();
    inventory.read(text)?;
    Ok(inventory)
}

impl Inventory {
    /// Adds one file's nodes.
    pub(crate) fn read(&mut self, text: &str) -> Result<(), String> {
        if text.contains('\0') {
            return Err("it is not text: save a workbook as CSV".to_owned());
        }
        if text.trim_start().starts_with("```") {
            return Err(
                "it is wrapped in a Markdown fence: remove the lines of backticks".to_owned()
            );
        }
        if text.trim_start().starts_with("//") {
            return Err("it starts with a // comment, which JSON does not allow".to_owned());
        }
        let entries =
            if document::is_one(text) { document::entries(text)? } else { sheet::entries(text)? };
        if entries.is_empty() {
            return Err("it lists no node".to_owned());
        }
        entries
            .iter()
            .try_for_each(|entry| self.add(entry).map_err(|why| format!("{}: {why}", entry.place)))
    }

    fn add(&mut self, entry: &Entry) -> Result<(), String> {
        let written = entry.name.trim();
        let name = written.strip_suffix('.').unwrap_or(written).to_ascii_lowercase();
        if !is_host_name(&name) {
            return Err(format!("{:?} is not a valid node name", text::shorten(written, 80)));
        }
        let words = entry.addresses.iter().flat_map(|cell| words(cell));
        for host in std::iter::once(Ok(Host::new(&name))).chain(words.map(address)) {
            let host = host?;
            let owner = self.owners.entry(host.clone()).or_insert_with(|| name.clone());
            if *owner != name {
                return Err(format!("{host} is listed for both {owner} and {name}"));
            }
            self.nodes.entry(name.clone()).or_default().insert(host);
        }
        Ok(())
    }

    /// The nodes' names, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.nodes.keys().map(String::as_str)
    }

    /// A node's own name, other names and addresses, sorted. It is empty if the node is not listed.
    pub fn addresses(&self, node: &str) -> Vec<String> {
        self.nodes.get(node).into_iter().flatten().map(Host::to_string).collect()
    }

    pub(crate) fn has(&self, node: &str) -> bool {
        self.nodes.contains_key(node)
    }

    /// A listed node whose name is this one with a domain added, or without its domain.
    pub(crate) fn near_match(&self, node: &str) -> Option<&str> {
        let node = node.to_ascii_lowercase();
        let shorter =
            node.match_indices('.').find_map(|(at, _)| self.nodes.get_key_value(&node[..at]));
        let start = format!("{node}.");
        let longer =
            || self.nodes.range(start.clone()..).next().filter(|(it, _)| it.starts_with(&start));
        shorter.or_else(longer).map(|(name, _)| name.as_str())
    }

    pub(crate) fn owner(&self, host: &Host) -> Option<&str> {
        self.owners.get(host).map(String::as_str)
    }
}

/// One node as a file has it.
struct Entry {
    /// `line 3`, for messages.
    place: String,
    name: String,
    /// Each may hold several.
    addresses: Vec<String>,
}

/// What a column or key holds. Any other, such as a BMC's address, is left alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Field {
    /// The lowest rank names the node.
    Name(usize),
    Addresses,
    /// Names of the node. An IP address here is its resolver.
    Dns,
    /// Addresses of the network around the node, such as its gateway.
    Network,
}

impl Field {
    fn of(heading: &str) -> Option<Self> {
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
        let rank = NAMES.iter().position(|name| *name == letters);
        let rank = rank.filter(|_| !heading.contains(|c: char| c.is_ascii_digit()));
        let is_host =
            heading.contains('.') || heading.matches(|c: char| c.is_ascii_digit()).count() > 1;
        rank.map(Self::Name).or(match letters.as_str() {
            _ if is_host => None,
            "dns" => Some(Self::Dns),
            "gw" | "dnsip" => Some(Self::Network),
            it if ADDRESSES.contains(&it) => Some(Self::Addresses),
            it => NETWORK.iter().any(|word| it.contains(word)).then_some(Self::Network),
        })
    }

    /// The part of a cell that belongs to the node.
    fn own(self, cell: &str) -> String {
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
    fn from_fields(place: String, mut fields: Vec<(Field, String)>) -> Result<Self, String> {
        fields.sort_by_key(|(field, _)| *field);
        let mut fields = fields.into_iter();
        match fields.next() {
            Some((Field::Name(_), name)) if words(&name).next().is_some() => {
                let is_address = |(field, _): &(Field, String)| *field > Field::Name(2);
                Ok(Self {
                    place,
                    name,
                    addresses: fields.filter(is_address).map(|(it, cell)| it.own(&cell)).collect(),
                })
            }
            _ => Err(format!("{place}: the node has no name")),
        }
    }
}

fn words(cell: &str) -> impl Iterator<Item = &str> {
    const EMPTY: [&str; 11] =
        ["", "-", "--", "–", "—", "n/a", "#n/a", "<none>", "none", "null", "tbd"];
    cell.split(|c: char| c.is_whitespace() || ",;|".contains(c))
        .filter(|word| !EMPTY.iter().any(|empty| word.eq_ignore_ascii_case(empty)))
}

fn address(word: &str) -> Result<Host, String> {
    // An interface's address is often written with its prefix length.
    if let Ok(network) = word.parse::<ipnet::IpNet>() {
        return match network.addr() == network.network()
            && network.prefix_len() < network.max_prefix_len() - 1
        {
            true => Err(format!("{word} is a network: list each address")),
            false => Ok(Host::ip(network.addr())),
        };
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

//! The `--expect` inventory: the admin's list of nodes and their addresses.

mod document;
mod entry;
mod sheet;

use std::collections::{BTreeMap, BTreeSet};

use entry::{Entry, address, words};
use triage_client::{TextKind, Weight};
use triage_text as text;

use super::host::{Host, is_host_name};

/// Only `--expect` gives one: a file that lies in a dump must not become proof.
pub const INVENTORY: TextKind = TextKind {
    name: "inventory",
    what: "inventory (only for `csr-audit --expect`)",
    needles: &[],
    pod_logs: |_| false,
    // So the error for a file that `-f` does not take names `--expect`.
    recognises: Some(|_| false),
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
        for entry in &entries {
            self.add(entry).map_err(|why| format!("{}: {why}", entry.place))?;
        }
        Ok(())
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
        for (at, _) in node.match_indices('.') {
            if let Some((shorter, _)) = self.nodes.get_key_value(&node[..at]) {
                return Some(shorter);
            }
        }
        let start = format!("{node}.");
        let (longer, _) = self.nodes.range(start.clone()..).next()?;
        longer.starts_with(&start).then_some(longer.as_str())
    }

    pub(crate) fn owner(&self, host: &Host) -> Option<&str> {
        self.owners.get(host).map(String::as_str)
    }
}

//! A request for a serving certificate, whose holder can answer for each of its names.

use std::collections::BTreeMap;

use triage::text;

use super::fleet::{Backing, Fleet};
use super::{Cause, Judgement};
use crate::evidence::pkcs10::Pkcs10;

/// A reason names this many of its names.
const NAMES_SHOWN: usize = 6;

pub fn judge(judgement: &mut Judgement, request: &Pkcs10, node: &str, fleet: &Fleet) {
    let mut names: BTreeMap<Backing, Vec<String>> = BTreeMap::new();
    for host in request.hosts() {
        names.entry(fleet.backing(node, &host)).or_default().push(host.to_string());
    }
    for (backing, names) in names {
        let names = text::some_of(&names, NAMES_SHOWN);
        let (cause, text) = match backing {
            Backing::Machine(machine) => {
                (Cause::Machine, format!("Machine {machine} lists {names}"))
            }
            Backing::Inventory => (Cause::Inventory, format!("the inventory lists {names}")),
            Backing::Node => {
                (Cause::NodeOnly, format!("only the Node, which its kubelet writes, lists {names}"))
            }
            Backing::Nothing => (
                Cause::NothingBacks,
                format!("no Node, Machine or inventory is known to list {names}"),
            ),
            Backing::Unlisted => (
                Cause::Unlisted,
                format!("a kubelet asks only for its Node's addresses, and {node} lacks {names}"),
            ),
            Backing::Reserved(what) => (Cause::Reserved, format!("it asks for {names}: {what}")),
            Backing::Another(owner) => {
                (Cause::AnothersName, format!("it asks for {names}, held by {owner}"))
            }
        };
        judgement.add(cause, text);
    }
}

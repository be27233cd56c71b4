//! Names for tab completion.

use triage_plugin::{Slot, Source};

use crate::gather::{Depth, Gather};
use crate::model::compare::path::leaf_names;

pub async fn names(slot: Slot<'_>, source: &Source) -> Vec<String> {
    let depth = match slot.arg {
        "path" => Depth::None,
        "older" | "newer" | "after_revision" => Depth::Settings,
        _ => return Vec::new(),
    };
    let Ok((evidence, _)) = source.read(&Gather::new(None, depth)).await else {
        return Vec::new();
    };
    let mut names = Vec::new();
    for evidence in &evidence {
        if slot.arg != "path" {
            names.extend(evidence.revisions.kept.keys().map(u32::to_string));
        } else if let Some(operator) = evidence.operator.first() {
            names.extend(leaf_names(&operator.spec.overrides));
        }
    }
    names.sort();
    names.dedup();
    names
}

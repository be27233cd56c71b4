//! Names for tab completion.

use triage_plugin::{Slot, Source};

use crate::gather::{Depth, Gather};
use crate::model::compare::path::leaves;

pub async fn names(slot: Slot<'_>, source: &Source) -> Vec<String> {
    let depth = match slot.arg {
        "path" => Depth::None,
        "older" | "newer" | "after_revision" => Depth::Settings,
        _ => return Vec::new(),
    };
    let Ok((evidence, _)) = source.read(&Gather::new(None, depth)).await else {
        return Vec::new();
    };
    let mut names: Vec<String> = match depth {
        Depth::None => (evidence.iter().flat_map(|evidence| evidence.operator.known()))
            .flat_map(|operator| leaves(&operator.spec.overrides))
            .map(|(path, _)| path.to_string())
            .collect(),
        _ => (evidence.iter().flat_map(|evidence| evidence.revisions.kept.keys()))
            .map(u32::to_string)
            .collect(),
    };
    names.sort();
    names.dedup();
    names
}

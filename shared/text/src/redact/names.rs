//! Names that the user chose, and that only look like secrets: `kube:admin@api.example:6443`.
//!
//! They are kept for the whole process, because they stand in errors and progress lines too.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{PoisonError, RwLock};

static NAMES: RwLock<BTreeSet<String>> = RwLock::new(BTreeSet::new());

pub(super) fn add(name: &str) {
    NAMES.write().unwrap_or_else(PoisonError::into_inner).insert(name.to_owned());
}

/// Whether this place in the text is all inside one of the names.
pub(super) fn cover(text: &str, place: &Range<usize>) -> bool {
    let names = NAMES.read().unwrap_or_else(PoisonError::into_inner);
    names.iter().any(|name| {
        let mut starts = place.end.saturating_sub(name.len())..=place.start;
        starts.any(|start| text.as_bytes()[start..].starts_with(name.as_bytes()))
    })
}

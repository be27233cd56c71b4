//! Finds secrets in text that is not JSON. It may hold pieces of JSON, with their escapes.

mod labelled;
pub(super) mod shapes;
pub(super) mod url;

use std::ops::Range;

use super::keys::Destination;

/// A quick test, which most text fails.
pub(super) fn may_have_secret(text: &str, destination: Destination) -> bool {
    text.contains('@')
        || shapes::has_shape(text)
        || shapes::has_login(text)
        || destination.may_have_key(text)
}

/// The places of the secrets, in any order. They may overlap.
pub(super) fn secrets(text: &str, destination: Destination, is_proxy: bool) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    url::find_passwords(text, is_proxy, &mut found);
    if shapes::has_shape(text) {
        shapes::find_shapes(text, &mut found);
    }
    if shapes::has_login(text) {
        shapes::find_logins(text, &mut found);
    }
    if destination.may_have_key(text) {
        labelled::find(text, destination, &mut found);
    }
    found
}

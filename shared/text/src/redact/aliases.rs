//! Masks that keep different secrets different, for an archive: `xxxxx-3fa9c1d2`.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use regex::Regex;

use super::pattern::compile;

const START: &str = "xxxxx-";
static ALIAS: LazyLock<Regex> = LazyLock::new(|| compile(&format!("{START}[0-9a-f]{{8}}")));

/// Each secret gets a random number, which is not made from the secret. So a guess cannot be tested.
#[derive(Default)]
pub struct Aliases {
    random: RandomState,
    by_secret: RefCell<BTreeMap<String, String>>,
}

impl Aliases {
    pub(super) fn of(&self, secret: &str) -> String {
        let mut by_secret = self.by_secret.borrow_mut();
        let number = self.random.hash_one(by_secret.len()) as u32;
        by_secret.entry(secret.to_owned()).or_insert_with(|| format!("{START}{number:08x}")).clone()
    }

    /// Each secret so far with its alias, the longest first.
    pub(super) fn all(&self) -> Vec<(String, String)> {
        let mut all = Vec::from_iter(self.by_secret.borrow().clone());
        all.sort_by_key(|(secret, _)| std::cmp::Reverse(secret.len()));
        all
    }
}

/// The text with this in place of each alias.
pub(super) fn replace<'a>(text: &'a str, with: &str) -> Cow<'a, str> {
    if text.contains(START) { ALIAS.replace_all(text, with) } else { Cow::Borrowed(text) }
}

//! Puts masks in place of the secrets of a text, and of the JSON inside it.

use std::borrow::Cow;
use std::ops::Range;

use super::aliases::{self, Aliases};
use super::json::{self, Change, Level};
use super::keys::Destination;
use super::{names, plain};

/// What stands in place of a secret.
pub const MASK: &str = "xxxxx";
/// JSON that is nested deeper in strings is masked as plain text.
const JSON_DEPTH: u8 = 8;

#[derive(Clone, Copy)]
pub(super) struct Masker<'a> {
    pub destination: Destination,
    /// How many JSON strings the text is in.
    pub depth: u8,
    /// The text is the value of a key that names a proxy.
    pub is_proxy: bool,
    pub aliases: Option<&'a Aliases>,
}

impl Masker<'_> {
    pub fn new(destination: Destination) -> Self {
        Self { destination, depth: 0, is_proxy: false, aliases: None }
    }

    fn mask_for(self, secret: &str) -> String {
        match self.aliases {
            Some(aliases) if secret != MASK => aliases.of(secret),
            _ => MASK.to_owned(),
        }
    }

    /// Borrows the text if nothing in it changes.
    pub fn mask(self, text: &str) -> Cow<'_, str> {
        if !plain::may_have_secret(text, self.destination) {
            return Cow::Borrowed(text);
        }
        let (mut changes, mut done) = (Vec::new(), 0);
        while done < text.len() {
            let json = if self.depth < JSON_DEPTH { json::find(text, done) } else { None };
            let json = json.unwrap_or(text.len()..text.len());
            self.mask_plain(text, done..json.start, &mut changes);
            done = json.end;
            Self { depth: self.depth + 1, ..self }.mask_json(text, json, &mut changes);
        }
        changes.retain(|(place, new)| text[place.clone()] != *new);
        changed(text, changes)
    }

    fn mask_plain(self, text: &str, part: Range<usize>, changes: &mut Vec<Change>) {
        for place in plain::secrets(&text[part.clone()], self.destination, self.is_proxy) {
            let place = part.start + place.start..part.start + place.end;
            if !names::cover(text, &place) {
                changes.push((place.clone(), self.mask_for(&text[place])));
            }
        }
    }

    fn mask_json(self, text: &str, part: Range<usize>, changes: &mut Vec<Change>) {
        let mask = |literal: &str, level: Option<&Level>| self.mask_string(literal, level);
        for (place, new) in json::change_strings(&text[part.clone()], self.destination, mask) {
            changes.push((part.start + place.start..part.start + place.end, new));
        }
    }

    /// What takes the place of a JSON string, if it is to change. Both have their quotes.
    fn mask_string(self, literal: &str, level: Option<&Level>) -> Option<String> {
        let raw = &literal[1..literal.len() - 1];
        if level.is_some_and(|level| level.takes_secret(raw, self.destination)) {
            let secret = serde_json::from_str(literal).unwrap_or_else(|_| raw.to_owned());
            return Some(format!("\"{}\"", self.mask_for(&secret)));
        }
        let inner = Self { is_proxy: level.is_some_and(Level::is_proxy), ..self };
        let text = if !raw.contains('\\') {
            Cow::Borrowed(raw)
        } else if let Ok(text) = serde_json::from_str(literal) {
            Cow::Owned(text)
        } else {
            // It has half of a surrogate pair.
            return (inner.mask(raw) != raw).then(|| format!("\"{MASK}\""));
        };
        match inner.mask(&text) {
            Cow::Borrowed(_) => None,
            Cow::Owned(masked) => json::escaped_like(raw, &masked),
        }
    }

    /// A report from an archive shows the same masks as the first report did.
    pub fn print(self, text: &str) -> Cow<'_, str> {
        match aliases::replace(text, MASK) {
            Cow::Borrowed(text) => self.mask(text),
            Cow::Owned(text) => Cow::Owned(self.mask(&text).into_owned()),
        }
    }
}

pub(super) fn changed(text: &str, mut changes: Vec<Change>) -> Cow<'_, str> {
    if changes.is_empty() {
        return Cow::Borrowed(text);
    }
    changes.sort_by_key(|(place, _)| place.start);
    let (mut masked, mut done) = (String::with_capacity(text.len()), 0);
    for (place, new) in changes {
        if place.start >= done {
            masked.extend([&text[done..place.start], &new]);
        }
        done = done.max(place.end);
    }
    Cow::Owned(masked + &text[done..])
}

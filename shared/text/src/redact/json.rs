//! Masks JSON string by string, so that it stays valid however often it is nested in other strings.

use std::fmt::Write;
use std::ops::Range;

use serde::de::IgnoredAny;

use super::keys::{Destination, is_flag};
use super::plain::shapes::is_credential;
use super::plain::url::ends_in_proxy;

/// A place in a text, and what is to stand there.
pub(super) type Change = (Range<usize>, String);

/// The next JSON from `from` on: an object anywhere, or an array or a string that is all the text.
pub(super) fn find(text: &str, mut from: usize) -> Option<Range<usize>> {
    let is_whole = || serde_json::from_str::<IgnoredAny>(text).is_ok();
    if from == 0 && text.trim_ascii_start().starts_with(['[', '"']) && is_whole() {
        return Some(0..text.len());
    }
    loop {
        let start = from + memchr::memchr(b'{', &text.as_bytes()[from..])?;
        let rest = &text[start..];
        from = start + 1;
        if !rest[1..].trim_ascii_start().starts_with('"') {
            continue;
        }
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        match values.next()? {
            Ok(_) => return Some(start..start + values.byte_offset()),
            // Going on from the error keeps the search linear.
            Err(error) => {
                let lines = rest.split_inclusive('\n').take(error.line().saturating_sub(1));
                let offset = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
                from = (start + offset).clamp(from, text.len());
            }
        }
    }
}

/// What the strings so far say about the next, in one object or array.
#[derive(Default)]
pub(super) struct Level<'a> {
    is_array: bool,
    /// Of the value that comes next. An array has the key that it stands under.
    key: &'a str,
    /// An environment variable has its name in a field beside its value.
    name: &'a str,
    follows_flag: bool,
}

/// The changes to each message that has one of these secrets, each given with its mask.
pub(super) fn repeats(json: &str, secrets: &[(String, String)]) -> Vec<Change> {
    change_strings(json, Destination::Stored, |literal, level| {
        let key = level?.key;
        if !key.ends_with("message") && !key.ends_with("Errors") {
            return None;
        }
        let mut message: String = serde_json::from_str(literal).ok()?;
        for (secret, mask) in secrets {
            message = message.replace(secret, mask);
        }
        serde_json::to_string(&message).ok()
    })
}

/// `change` gets each string with its quotes, and for a value also what stands before it. The
/// text is valid JSON.
pub(super) fn change_strings(
    json: &str,
    destination: Destination,
    change: impl Fn(&str, Option<&Level>) -> Option<String>,
) -> Vec<Change> {
    let (bytes, mut at, mut changes) = (json.as_bytes(), 0, Vec::new());
    let (mut level, mut outer) = (Level::default(), Vec::new());
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'{' | b'[' => {
                let inner = Level { is_array: byte == b'[', key: level.key, ..Level::default() };
                outer.push(std::mem::replace(&mut level, inner));
            }
            b'}' | b']' => level = outer.pop().unwrap_or_default(),
            b'"' => {
                let place = at - 1..string_end(bytes, at);
                at = place.end;
                let (literal, raw) = (&json[place.clone()], &json[place.start + 1..at - 1]);
                let is_key = json[at..].trim_ascii_start().starts_with(':');
                if let Some(new) = change(literal, if is_key { None } else { Some(&level) }) {
                    changes.push((place, new));
                }
                level.follows_flag = level.is_array && is_flag(raw) && destination.is_secret(raw);
                if is_key {
                    level.key = raw;
                } else if level.key == "name" {
                    level.name = raw;
                }
            }
            _ => {}
        }
    }
    changes
}

impl Level<'_> {
    fn label(&self) -> &str {
        if self.key == "value" { self.name } else { self.key }
    }

    pub fn takes_secret(&self, value: &str, destination: Destination) -> bool {
        let label = self.label();
        let is_labelled = destination.is_secret(label)
            || (self.follows_flag && !value.starts_with("--"))
            || (label == "auth" && is_credential(value));
        is_labelled && !matches!(value, "" | "true" | "false")
    }

    pub fn is_proxy(&self) -> bool {
        ends_in_proxy(self.label())
    }
}

/// The place after the quote that ends a string.
fn string_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if bytes[at + found] == b'"' {
            return at + found + 1;
        }
        at += found + 2;
    }
    bytes.len()
}

/// The text as a JSON string. What `raw` had escaped for a terminal or a web page stays so.
pub(super) fn escaped_like(raw: &str, text: &str) -> Option<String> {
    let mut out = String::new();
    let escaped: Vec<char> = "<>&'".chars().filter(|c| !raw.contains(*c)).collect();
    let escapes_more = raw.contains("\\u");
    for c in serde_json::to_string(text).ok()?.chars() {
        if escaped.contains(&c) || (escapes_more && c >= '\u{7f}') {
            c.encode_utf16(&mut [0; 2]).iter().for_each(|unit| _ = write!(out, "\\u{unit:04x}"));
        } else {
            out.push(c);
        }
    }
    Some(out)
}

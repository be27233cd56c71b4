//! YAML under our limits, and an item's header without a parse.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde_saphyr::budget::BudgetBreach;

use crate::evidence::collected::Header;
use crate::limits::{self, Limit};

/// The documents of a YAML text, which may be JSON. The error gives a line, and quotes nothing.
pub fn parse_yaml<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, String> {
    parse(text).map_err(|fault| fault.describe(|line| line))
}

pub(crate) fn parse<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, Fault> {
    let expanded = (text.len() + 64).saturating_mul(limits::ALIAS_EXPANSION);
    // Each node of an expanded document takes tens of bytes of memory.
    let events = expanded / 32;
    let options = serde_saphyr::options! {
        with_snippet: false,
        strict_booleans: true,
        non_finite_float_policy: serde_saphyr::options::NonFiniteFloatPolicy::AsString,
        budget: serde_saphyr::budget! {
            max_depth: limits::NESTING,
            max_events: events,
            max_nodes: events,
            max_total_scalar_bytes: expanded,
            max_documents: usize::MAX,
            max_anchors: usize::MAX,
            max_aliases: usize::MAX,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_multiple_with_options(text, options).map_err(|error| Fault::of(&error))
}

#[derive(Debug)]
pub(crate) enum Fault {
    Limit(Limit),
    /// An alias, at this line, whose anchor is not in the text.
    Alias(Option<usize>),
    Invalid(String, Option<usize>),
}

impl Fault {
    fn of(error: &serde_saphyr::Error) -> Self {
        use serde_saphyr::Error;
        let line = error.location().and_then(|at| usize::try_from(at.line()).ok());
        let message = error.to_string();
        match error {
            Error::AliasError { error, .. } => Self::of(error),
            Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => Self::Limit(Limit::Nesting),
            Error::Budget { .. }
            | Error::AliasReplayLimitExceeded { .. }
            | Error::AliasExpansionLimitExceeded { .. }
            | Error::AliasReplayStackDepthExceeded { .. } => Self::Limit(Limit::AliasExpansion),
            Error::UnknownAnchor { .. } => Self::Alias(line),
            Error::DuplicateMappingKey { .. } => Self::Invalid("a key appears twice".into(), line),
            _ if message.contains("recursion limit") => Self::Limit(Limit::Nesting),
            // These tell of the text. The library's other messages advise a programmer.
            Error::ExternalMessage { .. }
            | Error::Eof { .. }
            | Error::Unexpected { .. }
            | Error::SerdeMissingField { .. } => {
                let cause = message.split(" at line ").next().unwrap_or_default();
                Self::Invalid(triage_text::shorten(cause, 200), line)
            }
            _ => Self::Invalid("a value has the wrong type or tag".into(), line),
        }
    }

    /// `in_file` gives the file's line for a line of the text that was parsed.
    pub fn describe(&self, in_file: impl Fn(usize) -> usize) -> String {
        let (cause, line) = match self {
            Self::Limit(limit) => return limit.to_string(),
            Self::Alias(line) => ("a value begins with `*`, and no anchor has its name", line),
            Self::Invalid(cause, line) => (&**cause, line),
        };
        let place = line.map(|line| format!(" at line {}", in_file(line))).unwrap_or_default();
        format!("not valid YAML{place}: {cause}")
    }
}

/// The first line, and the text below it. `str::lines` takes twice as long on short lines.
fn first_line(text: &str) -> (&str, &str) {
    memchr::memchr(b'\n', text.as_bytes())
        .map_or((text, ""), |end| (&text[..end], &text[end + 1..]))
}

/// Whether a field's value is sure to end before the next line that is not `deeper`. A quoted
/// string may go on at its key's own indent, and that line would pass for a field.
fn stays_deeper(value: &str, below: &str, deeper: &str) -> bool {
    let quote = match value.trim_ascii().as_bytes() {
        b"{}" | b"[]" => return true,
        [b'"', inner @ .., b'"'] if inner.last().is_none_or(|last| *last != b'\\') => return true,
        [quote @ (b'\'' | b'"'), ..] => char::from(*quote),
        [b'!' | b'&' | b'#' | b'{' | b'[' | b'-', ..] => return false,
        [] => {
            let next = below.bytes().find(|byte| !byte.is_ascii_whitespace());
            return next.is_none_or(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        }
        _ => return true,
    };
    let below = below.lines().take_while(|line| line.starts_with(deeper) || line.is_empty());
    let mut chars = std::iter::once(value).chain(below).flat_map(|it| it.chars().chain(['\n']));
    let mut is_open = false;
    while let Some(char) = chars.next() {
        match char {
            '\\' if quote == '"' => _ = chars.next(),
            '\n' if !is_open => return true,
            _ => is_open ^= char == quote,
        }
    }
    false
}

/// An item's header, read off its lines. `None` unless the item is laid out as kubectl does it, and
/// each field is a plain word on its key's line.
pub(crate) fn peek(item: &str) -> Option<Header<'_>> {
    let mut header = Header::default();
    let mut in_metadata = false;
    let mut below = item;
    while !below.is_empty() {
        let is_first = below.len() == item.len();
        let line;
        (line, below) = first_line(below);
        let line = match line.as_bytes() {
            [b'-', b' ', ..] if is_first => &line[2..],
            _ if is_first => return None,
            [b' ', b' ', ..] => &line[2..],
            _ if line.trim_ascii().is_empty() => continue,
            // Such as a field that is commented out.
            _ => return None,
        };
        let (line, is_top) = match line.as_bytes() {
            [] | [b' ', b' ', b' ', ..] => continue,
            [b' ', b' ', ..] if in_metadata => (&line[2..], false),
            [b' ', ..] if !is_first => continue,
            _ => (line, true),
        };
        let (key, value) = match line.strip_prefix("- ") {
            Some(_) if is_first => return None,
            Some(element) => ("-", element),
            None => memchr::memchr(b':', line.as_bytes())
                .map_or((line, ""), |colon| (&line[..colon], &line[colon + 1..])),
        };
        let deeper = if is_top { "   " } else { "     " };
        let word = || {
            let word = value.strip_prefix(' ')?;
            let is_plain =
                word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-./_".contains(&byte));
            let indent = below.bytes().take_while(|byte| *byte == b' ').count();
            let goes_on = indent >= deeper.len()
                || below[indent..].starts_with(|c: char| c.is_ascii_whitespace());
            (is_plain && !goes_on && !word.is_empty() && !word.eq_ignore_ascii_case("null"))
                .then_some(Cow::Borrowed(word))
        };
        match (is_top, key) {
            (true, "apiVersion") => header.api_version = word()?,
            (true, "kind") => header.kind = word()?,
            (true, "reason") => header.reason = word()?,
            (false, "name") => header.metadata.name = word()?,
            (false, "namespace") => header.metadata.namespace = Some(word()?),
            // With another indent, a label called `name` would pass for the object's name.
            (true, "metadata") => {
                let first = below.strip_prefix("    ")?;
                if !value.is_empty() || !first.starts_with(|c: char| c.is_ascii_alphabetic()) {
                    return None;
                }
            }
            // A quoted key, a merge or a key with a gap after it could stand for any of those.
            _ if !key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '-') => return None,
            _ if key.ends_with([' ', '\t']) => return None,
            _ if !stays_deeper(value, below, deeper) => return None,
            _ => {}
        }
        if is_top {
            in_metadata = key == "metadata";
        }
    }
    (!header.metadata.name.is_empty()).then_some(header)
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn an_error_gives_its_line_and_no_advice_for_a_programmer() {
        let error = |text| parse_yaml::<Value>(text).unwrap_err();
        assert_eq!(error("a: 1\nb: 2\nb: 3\n"), "not valid YAML at line 3: a key appears twice");
        assert_eq!(
            error("a: !!binary /w==\n"),
            "not valid YAML at line 1: a value has the wrong type or tag"
        );
        assert!(error("a: 1\nb: [\n").starts_with("not valid YAML at line "));
    }

    #[test]
    fn an_item_in_another_layout_is_left_to_the_parser() {
        let item = |rest| format!("- kind: Pod\n  metadata:{rest}\n");
        assert_eq!(peek(&item("\n    name: a")).unwrap().metadata.name, "a");
        let wrapped = item("\n    name: a\n  message: 'it''s\n\n    long'\n  reason: R");
        assert_eq!(peek(&wrapped).unwrap().reason, "R");
        for rest in [
            "\n   name: a\n   labels:\n    name: b",
            " {name: a, labels: {\n    name: b\n    }}",
            "\n    name: a\n    namespace : n",
            "\n    name: a\n    namespace: Null",
            "\n    name: a\n    uid: 'it''\n    namespace: n\n    u: s'",
            "\n    name: a\n  message: \"a\\\"\n   b\n  reason: R\n  c: d\"",
            "\n    name: a\n  message:\n    'a\n  reason: R\n  c: d'",
            "\n    name: a\n  args:\n  - 'a\n  reason: R\n  c: d'",
            "\n    name: a\n \n      b",
            "\n    name: a\n#   name: old",
            "\n    name: a\n# kind: Old",
        ] {
            assert!(parse_yaml::<Value>(&item(rest)).is_ok(), "{rest:?}");
            assert!(peek(&item(rest)).is_none(), "{rest:?}");
        }
    }

    #[test]
    fn the_limits_are_named() {
        let bomb: String = (1..12)
            .map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)))
            .collect();
        let error = parse_yaml::<Value>(&format!("a0: &a0 x\n{bomb}")).unwrap_err();
        assert_eq!(error, Limit::AliasExpansion.to_string());
        let check = || {
            assert_eq!(
                parse_yaml::<Value>(&"[".repeat(100_000)).unwrap_err(),
                Limit::Nesting.to_string()
            )
        };
        std::thread::Builder::new().stack_size(16 << 20).spawn(check).unwrap().join().unwrap();
    }
}

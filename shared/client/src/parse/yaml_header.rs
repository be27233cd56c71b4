//! A YAML list item's header, read off its lines, so that an unwanted item needs no parse.

use std::borrow::Cow;

use crate::evidence::collected::Header;

/// `None` unless the item is laid out as kubectl does it, and each field is a plain word on its
/// key's line.
pub(super) fn peek(item: &str) -> Option<Header<'_>> {
    if !item.starts_with("- ") || item.starts_with("- - ") {
        return None;
    }
    let mut header = Header::default();
    let mut in_metadata = false;
    let mut below = item;
    while !below.is_empty() {
        let is_first = below.len() == item.len();
        let line;
        (line, below) = first_line(below);
        if !is_first && !line.starts_with("  ") {
            if line.trim_ascii().is_empty() {
                continue;
            }
            // Such as a field that is commented out.
            return None;
        }
        let field = match line.as_bytes()[2..] {
            [] | [b' ', b' ', b' ', ..] => continue,
            [b' ', b' ', ..] if in_metadata => Field::new(&line[4..], below, false),
            [b' ', ..] if !is_first => continue,
            _ => Field::new(&line[2..], below, true),
        };
        match (field.is_top, field.key) {
            (true, "apiVersion") => header.api_version = field.word()?,
            (true, "kind") => header.kind = field.word()?,
            (true, "reason") => header.reason = field.word()?,
            (false, "name") => header.metadata.name = field.word()?,
            (false, "namespace") => header.metadata.namespace = Some(field.word()?),
            _ if field.hides_nothing() => {}
            _ => return None,
        }
        if field.is_top {
            in_metadata = field.key == "metadata";
        }
    }
    (!header.metadata.name.is_empty()).then_some(header)
}

/// The first line, and the text below it. `str::lines` takes twice as long on short lines.
fn first_line(text: &str) -> (&str, &str) {
    memchr::memchr(b'\n', text.as_bytes())
        .map_or((text, ""), |end| (&text[..end], &text[end + 1..]))
}

/// A line of the object itself, or of its metadata.
struct Field<'a> {
    key: &'a str,
    value: &'a str,
    /// The rest of the item.
    below: &'a str,
    is_top: bool,
}

impl<'a> Field<'a> {
    fn new(line: &'a str, below: &'a str, is_top: bool) -> Self {
        let (key, value) = if let Some(element) = line.strip_prefix("- ") {
            ("-", element)
        } else if let Some(colon) = memchr::memchr(b':', line.as_bytes()) {
            (&line[..colon], &line[colon + 1..])
        } else {
            (line, "")
        };
        Self { key, value, below, is_top }
    }

    /// How a line begins that continues its value.
    fn deeper(&self) -> &'static str {
        if self.is_top { "   " } else { "     " }
    }

    fn word(&self) -> Option<Cow<'a, str>> {
        let word = self.value.strip_prefix(' ')?;
        let is_plain =
            word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-./_".contains(&byte));
        let indent = self.below.bytes().take_while(|byte| *byte == b' ').count();
        let goes_on = indent >= self.deeper().len()
            || self.below[indent..].starts_with(|c: char| c.is_ascii_whitespace());
        let is_null = word.is_empty() || word.eq_ignore_ascii_case("null");
        (is_plain && !goes_on && !is_null).then_some(Cow::Borrowed(word))
    }

    /// Whether it is sure that the lines after it are read for what they are.
    fn hides_nothing(&self) -> bool {
        if self.is_top && self.key == "metadata" {
            // With another indent, a label called `name` would pass for the object's name.
            let first = self.below.strip_prefix("    ").unwrap_or_default();
            return self.value.is_empty() && first.starts_with(|c: char| c.is_ascii_alphabetic());
        }
        // A quoted key, a merge or a key with a gap after it could stand for one of the header's.
        self.key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '-')
            && !self.key.ends_with([' ', '\t'])
            && self.stays_deeper()
    }

    /// Whether its value is sure to end before the next line that is not deeper. A quoted string
    /// may go on at its key's own indent, and that line would pass for a field.
    fn stays_deeper(&self) -> bool {
        match self.value.trim_ascii().as_bytes() {
            b"{}" | b"[]" => true,
            [b'"', inner @ .., b'"'] if !inner.ends_with(b"\\") => true,
            [quote @ (b'\'' | b'"'), ..] => self.closes(char::from(*quote)),
            [b'!' | b'&' | b'#' | b'{' | b'[' | b'-', ..] => false,
            [] => {
                let next = self.below.bytes().find(|byte| !byte.is_ascii_whitespace());
                next.is_none_or(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
            }
            _ => true,
        }
    }

    fn closes(&self, quote: char) -> bool {
        let deeper = self.deeper();
        let below =
            self.below.lines().take_while(|line| line.starts_with(deeper) || line.is_empty());
        let lines = std::iter::once(self.value).chain(below);
        let mut chars = lines.flat_map(|line| line.chars().chain(['\n']));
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
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::parse_yaml;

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
}

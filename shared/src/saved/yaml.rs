//! YAML under our limits, and the cutting of a list as kubectl writes it, so that unwanted items
//! are never parsed.

use std::borrow::Cow;

use serde::de::DeserializeOwned;
use serde_saphyr::budget::BudgetBreach;

use crate::evidence::collected::Header;
use crate::limits::{self, Limit};

/// The documents of a YAML text, which may be JSON. The error gives a line, and quotes nothing.
pub fn parse_yaml<T: DeserializeOwned>(text: &str) -> Result<Vec<T>, String> {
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
    serde_saphyr::from_multiple_with_options(text, options).map_err(|error| describe(&error))
}

fn describe(error: &serde_saphyr::Error) -> String {
    use serde_saphyr::Error;
    match error {
        Error::AliasError { error, .. } => describe(error),
        Error::Budget { breach: BudgetBreach::Depth { .. }, .. } => Limit::Nesting.to_string(),
        Error::Budget { .. }
        | Error::AliasReplayLimitExceeded { .. }
        | Error::AliasExpansionLimitExceeded { .. }
        | Error::AliasReplayStackDepthExceeded { .. } => Limit::AliasExpansion.to_string(),
        error if error.to_string().contains("recursion limit") => Limit::Nesting.to_string(),
        error => format!("not valid YAML: {}", crate::text::shorten(&error.to_string(), 200)),
    }
}

/// A single document whose `items` are a block sequence in the first column.
pub(super) struct List<'a> {
    /// Each is a sequence of one item.
    pub items: Vec<&'a str>,
    /// The document without them.
    pub rest: String,
}

pub(super) fn split(text: &str) -> Option<List<'_>> {
    let mut starts = Vec::new();
    let (mut key, mut end, mut has_content) = (None, None, false);
    let line_starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1);
    for start in std::iter::once(0).chain(line_starts) {
        match &text.as_bytes()[start..] {
            [] | [b' ' | b'\n' | b'\r' | b'#', ..] => continue,
            [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] if has_content => return None,
            [b'-', b'-', b'-', ..] => continue,
            [b'-', b' ', ..] if key.is_some() && end.is_none() => starts.push(start),
            line if line.starts_with(b"items:\n") || line.starts_with(b"items:\r\n") => {
                key = key.or(Some(start))
            }
            _ if key.is_some() => end = end.or(Some(start)),
            _ => {}
        }
        has_content = true;
    }
    let (first, end) = (*starts.first()?, end.unwrap_or(text.len()));
    starts.push(end);
    let items = starts.windows(2).map(|pair| &text[pair[0]..pair[1]]).collect();
    Some(List { items, rest: format!("{}{}", &text[..first], &text[end..]) })
}

/// An item's header, read off its lines. `None` unless each field is a plain word on its key's line.
pub(super) fn peek(item: &str) -> Option<Header<'_>> {
    let mut header = Header::default();
    let mut in_metadata = false;
    let mut lines = item.lines().enumerate().peekable();
    while let Some((at, line)) = lines.next() {
        let line = if at == 0 { line.get(2..)? } else { line.get(2..).unwrap_or_default() };
        let (line, is_top) = match line.as_bytes() {
            [] | [b' ', b' ', b' ', ..] => continue,
            [b' ', b' ', ..] if in_metadata => (&line[2..], false),
            [b' ' | b'-', ..] if at > 0 => continue,
            _ => (line, true),
        };
        let (key, value) = line.split_once(':').unwrap_or((line, ""));
        let deeper = if is_top { "   " } else { "     " };
        let word = |next: Option<&(usize, &str)>| {
            let word = value.strip_prefix(' ')?;
            let is_plain =
                word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-./_".contains(&byte));
            let goes_on = next.is_some_and(|(_, line)| line.is_empty() || line.starts_with(deeper));
            (is_plain && !goes_on && !word.is_empty() && word != "null")
                .then_some(Cow::Borrowed(word))
        };
        match (is_top, key) {
            (true, "apiVersion") => header.api_version = word(lines.peek())?,
            (true, "kind") => header.kind = word(lines.peek())?,
            (true, "reason") => header.reason = word(lines.peek())?,
            (false, "name") => header.metadata.name = word(lines.peek())?,
            (false, "namespace") => header.metadata.namespace = Some(word(lines.peek())?),
            // A quoted key or a merge could stand for any of those.
            _ if !key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '-') => return None,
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

    const LIST: &str = "---\napiVersion: v1\nitems:\n\
        - apiVersion: v1\n  involvedObject:\n    kind: Pod\n    name: p\n  kind: Event\n  message: |\n    reason: no\n\n    - b\n  \
          metadata:\n    labels:\n      name: l\n    name: a.1\n    namespace: n\n    ownerReferences:\n    - kind: X\n      name: o\n  reason: Yes\n\
        - kind: Event\n  metadata:\n    name: b\n  reason: Long\n    word\n\
        - {kind: Event, metadata: {name: c}}\n\
        - kind: Event\n  metadata:\n    name: \"d\"\n\
        kind: List\n";

    #[test]
    fn cutting_and_peeking_agree_with_a_whole_parse() {
        for text in [LIST.to_owned(), LIST.replace('\n', "\r\n")] {
            let whole = &parse_yaml::<Value>(&text).unwrap()[0];
            let list = split(&text).unwrap();
            let items: Vec<Value> = list
                .items
                .iter()
                .map(|item| parse_yaml::<Value>(item).unwrap()[0][0].clone())
                .collect();
            assert_eq!(Value::from(items), whole["items"]);
            assert_eq!(parse_yaml::<Value>(&list.rest).unwrap()[0]["kind"], "List");

            let first = whole["items"][0].to_string();
            let peeked: Vec<_> = list.items.iter().map(|item| peek(item)).collect();
            assert_eq!(peeked, [Some(serde_json::from_str(&first).unwrap()), None, None, None]);
        }
        assert!(split(&format!("{LIST}{LIST}")).is_none());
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

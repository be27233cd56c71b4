//! Checks of the list splitters against a plain parse. Each takes any text, and panics if the two
//! disagree.

use std::io::{self, Read};
use std::sync::LazyLock;

use serde_json::Value;

use super::lookahead::Lookahead;
use super::piece::{Piece, PieceSink};
use super::whitespace::PlainWhitespace;
use super::yaml::{parse_yaml, parser_pool};
use super::yaml_list;
use crate::evidence::collected::Header;

pub(crate) static POOL: LazyLock<rayon::ThreadPool> =
    LazyLock::new(|| parser_pool(1).expect("a thread can be started"));

/// Gives at most so many bytes at a time.
pub(crate) struct Trickle<'a>(pub &'a [u8], pub usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = self.1.min(buffer.len());
        self.0.read(&mut buffer[..most])
    }
}

pub(crate) fn trickle(text: &str) -> Trickle<'_> {
    Trickle(text.as_bytes(), 1 + text.len() % 23)
}

#[derive(Default)]
pub(crate) struct Split {
    pub items: Vec<Value>,
    pub documents: Vec<Value>,
    /// The headers that were read without a parse.
    pub peeked: Vec<String>,
}

fn words(header: &Header) -> String {
    let Header { api_version, kind, metadata, reason } = header;
    let namespace = metadata.namespace.as_deref().unwrap_or_default();
    format!("{api_version} {kind} {namespace} {} {reason}", metadata.name)
}

impl PieceSink for Split {
    fn take(&mut self, piece: Piece) -> Result<(), String> {
        let parse = |json| serde_json::from_str(json).map_err(|error| error.to_string());
        match piece {
            Piece::Opening(_) => {}
            Piece::Item(json) => self.items.push(parse(json)?),
            Piece::Document(json) => self.documents.push(parse(json)?),
        }
        Ok(())
    }

    fn wants(&mut self, header: &Header) -> bool {
        self.peeked.push(words(header));
        true
    }
}

/// Fails unless the text is one document.
pub(crate) fn split_yaml(text: &str) -> io::Result<Split> {
    let (mut input, mut split) = (Lookahead::new(trickle(text), u64::MAX), Split::default());
    yaml_list::document(&mut input, &POOL, &mut split)?;
    if input.chunk()?.is_empty() { Ok(split) } else { Err(io::Error::other("more follows")) }
}

fn items_of(document: &Value) -> &[Value] {
    let items = if document.is_array() { document } else { &document["items"] };
    items.as_array().map_or(&[], Vec::as_slice)
}

/// A YAML list gives the same items whether it is cut or parsed whole.
pub fn yaml(text: &str) {
    // As every file is, before it is cut.
    let text = io::read_to_string(PlainWhitespace::new(text.as_bytes())).expect("it stays UTF-8");
    // In a block scalar, the library counts a last line of spaces as ended even if it is not.
    let text = text.trim_end_matches(' ');
    let Ok(split) = split_yaml(text) else { return };
    let whole = POOL.install(|| parse_yaml::<Value>(text)).unwrap_or_default();
    let [whole] = &whole[..] else { return };
    // The split items went through JSON text, which may change the last digit of a float.
    let Ok(whole) = serde_json::from_str(&whole.to_string()) else { return };
    assert_eq!(split.items, items_of(&whole));
    let words_of =
        |item: &Value| serde_json::from_str(&item.to_string()).ok().map(|header| words(&header));
    if let Some(parsed) = split.items.iter().map(words_of).collect::<Option<Vec<_>>>() {
        assert!(split.peeked.iter().all(|peeked| parsed.contains(peeked)), "{:?}", split.peeked);
    }
}

/// So does a JSON list.
pub fn json(text: &str) {
    let (mut input, mut split) = (Lookahead::new(trickle(text), u64::MAX), Split::default());
    let outcome = super::json::document(&mut input, &mut split);
    let Ok(whole @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(text) else {
        return;
    };
    outcome.expect("valid JSON can be split");
    // A key that is escaped or comes twice leaves items in the document, which the reader refuses.
    let left = items_of(&split.documents[0]);
    if left.len() == split.items.len() && left.iter().all(|item| *item == 0) {
        let objects = items_of(&whole).iter().filter(|item| item.is_object());
        assert!(objects.count() < left.len() || split.items == items_of(&whole));
    }
}

//! Cuts a JSON document into list items, so that a list of any length needs the memory
//! of one item, and an unwanted item is never parsed whole.

use std::io::{self, Read};

use triage_text::from_bytes;

use super::lookahead::Lookahead;
use super::piece::{Piece, PieceSink};
use crate::limits::{self, Limit};

#[derive(Default)]
struct Splitter {
    document: Vec<u8>,
    item: Vec<u8>,
    depth: usize,
    /// The depth at which the open list's items start.
    items_depth: Option<usize>,
    in_item: bool,
    in_string: bool,
    after_backslash: bool,
}

/// Reads one document, which begins with a bracket, and nothing after it.
pub(crate) fn document(
    input: &mut Lookahead<impl Read>,
    sink: &mut dyn PieceSink,
) -> io::Result<()> {
    let mut splitter = Splitter::default();
    loop {
        let chunk = input.chunk()?;
        if chunk.is_empty() {
            return Err(io::Error::other("the JSON ends early: the file is truncated"));
        }
        let (length, end) = (chunk.len(), splitter.push(chunk, sink)?);
        input.take_chunk(end.unwrap_or(length));
        if end.is_some() {
            return Ok(());
        }
    }
}

impl Splitter {
    /// Gives the place where the document ends, if that is in this chunk.
    fn push(&mut self, chunk: &[u8], sink: &mut dyn PieceSink) -> io::Result<Option<usize>> {
        // Bytes from `start` on are not yet copied to the document or the item.
        let (mut at, mut start) = (0, 0);
        while at < chunk.len() {
            if self.in_string {
                at += self.skip_in_string(&chunk[at..]);
                continue;
            }
            match chunk[at] {
                b' ' | b'\n' | b'\r' | b'\t' => {}
                byte @ (b'{' | b'[') => {
                    if !self.in_item {
                        self.open_outside_item(&chunk[start..at], byte, sink)?;
                        start = at;
                    }
                    self.depth += 1;
                    if self.depth > limits::NESTING {
                        return Err(Limit::Nesting.into());
                    }
                }
                _ if self.depth == 0 => return Err(io::Error::other("it is not JSON")),
                b'"' => self.in_string = true,
                b'}' | b']' => {
                    self.depth -= 1;
                    if self.in_item && self.items_depth == Some(self.depth) {
                        self.close_item(&chunk[start..=at], sink)?;
                        start = at + 1;
                    } else if !self.in_item {
                        self.items_depth.take_if(|depth| self.depth < *depth);
                        if self.depth == 0 {
                            self.close_document(&chunk[start..=at], sink)?;
                            return Ok(Some(at + 1));
                        }
                    }
                }
                _ => {}
            }
            at += 1;
        }
        let buffer = if self.in_item { &mut self.item } else { &mut self.document };
        buffer.try_reserve(chunk.len())?;
        buffer.extend_from_slice(&chunk[start..]);
        Ok(None)
    }

    /// The bracket may open an item, or a list's items.
    fn open_outside_item(
        &mut self,
        before: &[u8],
        bracket: u8,
        sink: &mut dyn PieceSink,
    ) -> io::Result<()> {
        self.document.extend_from_slice(before);
        if bracket == b'{' {
            self.in_item = self.items_depth == Some(self.depth);
        } else if self.depth == 0 || (self.depth == 1 && self.follows_items_key()) {
            self.items_depth = Some(self.depth + 1);
            let opening = format!("{}[]}}", from_bytes(&self.document));
            sink.take(Piece::Opening(&opening)).map_err(io::Error::other)?;
        }
        Ok(())
    }

    fn follows_items_key(&self) -> bool {
        let key = self.document.trim_ascii_end().strip_suffix(b":");
        key.is_some_and(|key| key.trim_ascii_end().ends_with(b"\"items\""))
    }

    fn close_item(&mut self, end: &[u8], sink: &mut dyn PieceSink) -> io::Result<()> {
        self.item.extend_from_slice(end);
        sink.take(Piece::Item(&from_bytes(&self.item))).map_err(io::Error::other)?;
        self.item.clear();
        self.in_item = false;
        self.document.truncate(self.document.trim_ascii_end().len());
        self.document.push(b'0');
        Ok(())
    }

    fn close_document(&mut self, end: &[u8], sink: &mut dyn PieceSink) -> io::Result<()> {
        self.document.extend_from_slice(end);
        let json = from_bytes(&self.document);
        sink.take(Piece::Document(json.trim_start())).map_err(io::Error::other)
    }

    /// Moves past the next quote or escape, and gives the bytes passed.
    fn skip_in_string(&mut self, rest: &[u8]) -> usize {
        if std::mem::take(&mut self.after_backslash) {
            return 1;
        }
        let Some(found) = memchr::memchr2(b'"', b'\\', rest) else { return rest.len() };
        self.after_backslash = rest[found] == b'\\';
        self.in_string = self.after_backslash;
        found + 1
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::*;
    use crate::parse::cross_check::Trickle;

    impl PieceSink for Vec<Value> {
        fn take(&mut self, piece: Piece) -> Result<(), String> {
            if let Piece::Item(json) | Piece::Document(json) = piece {
                self.push(serde_json::from_str(json).unwrap());
            }
            Ok(())
        }
    }

    proptest! {
        #![proptest_config(harness::seeded(256))]

        #[test]
        fn the_pieces_equal_a_whole_parse(texts in prop::collection::vec(r#"[\]\[{}"\\:,aé ]{0,12}"#, 0..5), size in 1..30usize) {
            let items: Vec<Value> = texts.iter().map(|text| json!({text: [text], "items": [{"a": 1}]})).collect();
            let given = format!("{:#}\n{}", json!({"a": texts, "items": items, "kind": "List"}), json!(items));

            let mut pieces: Vec<Value> = Vec::new();
            let mut input = Lookahead::new(Trickle(given.as_bytes(), size), u64::MAX);
            (0..2).for_each(|_| document(&mut input, &mut pieces).unwrap());

            let zeros = vec![0; items.len()];
            let documents = [json!({"a": texts, "items": zeros, "kind": "List"}), json!(zeros)];
            let expected: Vec<Value> = documents.into_iter().flat_map(|document| items.iter().cloned().chain([document])).collect();
            prop_assert_eq!(pieces, expected);
        }
    }
}

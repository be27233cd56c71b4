//! What a JSON or YAML document is cut into. Each piece is JSON.

use serde_json::Value;

use crate::evidence::collected::Header;

pub(crate) enum Piece<'a> {
    /// A document with only the fields that come before its items.
    Opening(&'a str),
    /// One object of a document's `items`, or of a top-level array.
    Item(&'a str),
    /// A document, after its items, each of which is `0` here.
    Document(&'a str),
}

/// Takes a document's pieces.
pub(crate) trait PieceSink {
    fn take(&mut self, piece: Piece) -> Result<(), String>;

    /// Whether a YAML item is to be parsed. If not, [`Self::skip`] stands for it.
    fn wants(&mut self, _header: &Header) -> bool {
        true
    }

    /// Whether it may use the `fieldsV1` of an item that it wants.
    fn wants_field_sets(&self, _header: &Header) -> bool {
        true
    }

    fn skip(&mut self) {}

    /// Sees the YAML object that the input ends in, with its last line, before it is taken.
    fn check_last(&mut self, _object: &Value, _line: &str) -> Result<(), String> {
        Ok(())
    }
}

//! Cuts a YAML document into list items as it is read, so that a list of any length needs the
//! memory of a few items, and an unwanted item is never parsed.

use std::io::{self, Read};

use rayon::prelude::*;
use serde_json::{Map, Value};

use super::lookahead::Lookahead;
use super::piece::{Piece, PieceSink};
use super::yaml::{self, Fault};
use super::yaml_lines::{Item, Lines};
use super::{cut, field_sets, yaml_header};

/// Items are parsed in parallel, in batches of about this size.
const BATCH_BYTES: usize = 512 << 10;
/// So much of the items that may hold an anchor is kept, in case a later item has its alias.
const ANCHORED_BYTES: usize = 8 << 20;

/// Reads one document, and nothing after it. Its lines end in LF. `pool` has the stack for deep YAML.
pub(crate) fn document(
    input: &mut Lookahead<impl Read>,
    pool: &rayon::ThreadPool,
    sink: &mut dyn PieceSink,
) -> io::Result<()> {
    let mut lines = Lines::starting_at(input.line_number());
    let mut items =
        Items { pool, sink, count: 0, anchored: Vec::new(), room: ANCHORED_BYTES, held: None };
    let ends_input = loop {
        let (number, line) = (input.line_number(), input.line(usize::MAX)?);
        if line.is_empty() {
            break true;
        }
        if !lines.push(line, number)? {
            break false;
        }
        let length = line.len();
        input.take_line(length);
        if lines.batch_bytes > BATCH_BYTES {
            items.take_batch(&mut lines).map_err(io::Error::other)?;
        }
    };
    items.finish(lines, ends_input).map_err(io::Error::other)
}

struct Items<'a> {
    pool: &'a rayon::ThreadPool,
    sink: &'a mut dyn PieceSink,
    count: usize,
    /// The items that may hold an anchor, and how many more bytes of them are kept.
    anchored: Vec<String>,
    room: usize,
    /// The items from the first that has an alias of another. They are parsed together at the end.
    held: Option<Item>,
}

/// How much of an item is parsed.
#[derive(Clone, Copy, PartialEq)]
enum Wish {
    Nothing,
    NoFieldSets,
    Whole,
}

fn parse_text(item: &str) -> Result<Value, Fault> {
    Ok(yaml::parse::<[Value; 1]>(item)?.pop().map(|[value]| value).unwrap_or_default())
}

fn parse_item(item: &Item) -> Result<Value, Fault> {
    parse_text(&item.text)
}

/// An error is that of the whole item, so that its line is right.
fn parse_without_field_sets(item: &Item) -> Result<Value, Fault> {
    let shorter = field_sets::without(&item.text).and_then(|text| parse_text(&text).ok());
    shorter.map_or_else(|| parse_item(item), Ok)
}

fn last_line(text: &str) -> &str {
    text.split_inclusive('\n').next_back().unwrap_or_default()
}

impl Items<'_> {
    fn parse(&self, text: &str) -> Result<Value, Fault> {
        Ok(self.pool.install(|| yaml::parse(text))?.pop().unwrap_or_default())
    }

    fn take_batch(&mut self, lines: &mut Lines) -> Result<(), String> {
        if self.count == 0 {
            let opening = self.parse(&lines.head()).unwrap_or_default();
            self.sink.take(Piece::Opening(&opening.to_string()))?;
        }
        lines.batch_bytes = 0;
        let batch = std::mem::take(&mut lines.batch);
        let parsed = self.parse_wanted(&batch);
        for (item, json) in batch.into_iter().zip(parsed) {
            self.take_item(item, json)?;
        }
        Ok(())
    }

    /// The JSON of each item, or `None` if it is not to be parsed now.
    fn parse_wanted(&mut self, batch: &[Item]) -> Vec<Option<Result<String, Fault>>> {
        let wishes: Vec<Wish> = batch.iter().map(|item| self.wish(item)).collect();
        if wishes.iter().all(|wish| *wish == Wish::Nothing) {
            return batch.iter().map(|_| None).collect();
        }
        let to_json = |(item, wish): (&Item, Wish)| {
            let value = match wish {
                Wish::Nothing => return None,
                Wish::Whole => parse_item(item),
                Wish::NoFieldSets => parse_without_field_sets(item),
            };
            Some(value.map(|value| value.to_string()))
        };
        self.pool.install(|| batch.par_iter().zip(wishes).map(to_json).collect())
    }

    fn wish(&mut self, item: &Item) -> Wish {
        if self.held.is_some() {
            return Wish::Nothing;
        }
        match yaml_header::peek(&item.text) {
            Some(header) if !self.sink.wants(&header) => Wish::Nothing,
            Some(header) if !self.sink.wants_field_sets(&header) => Wish::NoFieldSets,
            _ => Wish::Whole,
        }
    }

    fn take_item(&mut self, item: Item, json: Option<Result<String, Fault>>) -> Result<(), String> {
        self.count += 1;
        if let Some(held) = &mut self.held {
            held.text += &item.text;
            return Ok(());
        }
        match json {
            None => self.sink.skip(),
            Some(Ok(json)) => self.sink.take(Piece::Item(&json))?,
            Some(Err(Fault::Alias(_))) => {
                self.held = Some(item);
                return Ok(());
            }
            Some(Err(fault)) => return Err(fault.describe(|line| item.line + line - 1)),
        }
        if item.text.len() <= self.room && has_anchor(&item.text) {
            self.room -= item.text.len();
            self.anchored.push(item.text);
        }
        Ok(())
    }

    fn finish(mut self, mut lines: Lines, ends_input: bool) -> Result<(), String> {
        let Some(last) = lines.close() else { return self.take_unsplit(&lines, ends_input) };
        let cut = self.why_cut(&lines, &last, ends_input);
        if cut.is_none() {
            lines.batch.push(last);
        }
        self.take_batch(&mut lines)?;
        let mut rest = self.parse_rest(&lines).map_err(|fault| cut.clone().unwrap_or(fault))?;
        self.check_opening(&lines)?;
        if lines.is_bare && rest.is_null() {
            rest = Value::Array(Vec::new());
        }
        if let Some(cause) = cut {
            self.take_items(&mut rest, self.anchored.len())?;
            return Err(cause);
        }
        self.take_whole(rest, self.anchored.len())
    }

    /// A document from which no item was cut out.
    fn take_unsplit(&mut self, lines: &Lines, ends_input: bool) -> Result<(), String> {
        let text = lines.head();
        let document = self.parse_head(&text, lines)?;
        if ends_input && document.is_object() && document.get("items").is_none() {
            self.sink.check_last(&document, last_line(&text))?;
        }
        self.sink.take(Piece::Opening("{}"))?;
        self.take_whole(document, 0)
    }

    fn parse_head(&self, head: &str, lines: &Lines) -> Result<Value, String> {
        self.parse(head).map_err(|fault| fault.describe(|line| lines.in_file(line)))
    }

    /// Parses what is left as one document, with the items whose anchors it may need.
    fn parse_rest(&mut self, lines: &Lines) -> Result<Value, String> {
        let (tail, held) = (lines.tail(), self.held.take().unwrap_or_default());
        if held.text.is_empty() && !tail.contains('*') {
            self.anchored.clear();
        }
        let before = lines.head().into_owned() + &self.anchored.concat();
        let (before_lines, held_lines) = (before.lines().count(), held.text.lines().count());
        let in_file = |line: usize| match line.saturating_sub(before_lines) {
            0 => lines.in_file(line),
            line if line <= held_lines || tail.is_empty() => held.line.max(1) + line - 1,
            line => lines.tail_line + line - held_lines - 1,
        };
        self.parse(&format!("{before}{}{tail}", held.text)).map_err(|fault| fault.describe(in_file))
    }

    /// Fails unless the first item that was cut out is the first of a list. A quote that is still
    /// open above it makes the items part of a string.
    fn check_opening(&self, lines: &Lines) -> Result<(), String> {
        let head = self.parse_head(&lines.head(), lines)?;
        let list = if lines.is_bare { Some(&head) } else { head.get("items") };
        if list == Some(&Value::Null) {
            return Ok(());
        }
        let cause = "the lines above the items do not open a list";
        Err(Fault::Invalid(cause.into(), Some(1)).describe(|line| lines.in_file(line)))
    }

    /// Why the item that a document ends in cannot be trusted to be whole.
    fn why_cut(&mut self, lines: &Lines, last: &Item, ends_input: bool) -> Option<String> {
        if !lines.tail().is_empty() {
            return None;
        }
        let head = lines.head();
        if has_key(&head, "apiVersion:") && !has_key(&head, "kind:") {
            return Some(cut::NO_KIND.to_owned());
        }
        if !ends_input {
            return None;
        }
        let object = self.pool.install(|| parse_item(last)).ok()?;
        self.sink.check_last(&object, last_line(&last.text)).err()
    }

    /// Takes the items of a parsed document from the one at `first` on, and gives their number.
    fn take_items(&mut self, document: &mut Value, first: usize) -> Result<usize, String> {
        let items = if document.is_array() { Some(document) } else { document.get_mut("items") };
        let items = items.and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default();
        for item in items.iter().skip(first) {
            self.sink.take(Piece::Item(&item.to_string()))?;
        }
        Ok(items.len())
    }

    fn take_whole(&mut self, mut document: Value, first: usize) -> Result<(), String> {
        let parsed = self.take_items(&mut document, first)?;
        let count = if self.count == 0 { parsed } else { self.count };
        let zeros = format!("[{}]", "0,".repeat(count).trim_end_matches(','));
        let json = match document {
            Value::Null => return Ok(()),
            Value::Array(_) => zeros,
            Value::Object(fields) if count > 0 => with_items(fields, &zeros),
            other => other.to_string(),
        };
        self.sink.take(Piece::Document(&json))
    }
}

/// As text, since a `Value` for each item would take much memory.
fn with_items(mut fields: Map<String, Value>, items: &str) -> String {
    fields.shift_remove("items");
    let comma = if fields.is_empty() { "" } else { "," };
    format!("{{\"items\":{items}{comma}{}", &Value::from(fields).to_string()[1..])
}

fn has_key(head: &str, key: &str) -> bool {
    head.lines().any(|line| line.starts_with(key))
}

fn has_anchor(item: &str) -> bool {
    let follows_gap = |at: usize| item[..at].ends_with([' ', '\t', '\n', '[', '{', ',']);
    memchr::memchr_iter(b'&', item.as_bytes()).any(follows_gap)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::parse::cross_check::{self, split_yaml};

    const LIST: &str = "---\napiVersion: v1\nitems:\n\
        - apiVersion: v1\n  involvedObject:\n    kind: Pod\n    name: p\n  kind: Event\n  message: |\n    reason: no\n\n    - b\n  \
          metadata:\n    labels:\n      name: l\n    name: a.1\n    namespace: n\n    ownerReferences:\n    - kind: X\n      name: o\n  reason: Yes\n\
        - kind: Event\n  metadata:\n    name: b\n  reason: Long\n    word\n\
        - {kind: Event, metadata: {name: c}}\n\
        - kind: Event\n  metadata:\n    name: \"d\"\n\
        kind: List\n";

    #[test]
    fn cutting_and_peeking_agree_with_a_whole_parse() {
        let (items, _) = LIST.split_once("items:\n").unwrap().1.split_once("kind: List").unwrap();
        let indented: String = items.lines().map(|line| format!("  {line}\n")).collect();
        let like_yq = format!("apiVersion: v1\nitems:\n{indented}kind: List\n");
        for text in [LIST.to_owned(), like_yq] {
            let split = split_yaml(&text).unwrap();
            assert_eq!(Value::from(split.items), yaml::parse::<Value>(&text).unwrap()[0]["items"]);
            assert_eq!(
                split.documents,
                [json!({"apiVersion": "v1", "items": [0, 0, 0, 0], "kind": "List"})]
            );
            assert_eq!(split.peeked, ["v1 Event n a.1 Yes"]);
        }
    }

    #[test]
    fn an_item_may_have_an_alias_of_another() {
        let text = "items:\n- a: &x [1]\n- b: 2\n- c: *x\n- d: 4\nkind: List\nlast: *x\n";
        let split = split_yaml(text).unwrap();
        assert_eq!(Value::from(split.items), json!([{"a": [1]}, {"b": 2}, {"c": [1]}, {"d": 4}]));
        assert_eq!(split.documents, [json!({"items": [0, 0, 0, 0], "kind": "List", "last": [1]})]);
    }

    #[test]
    fn an_error_has_the_line_of_the_file() {
        for (text, line) in [
            ("kind: List\nitems:\n- a: 1\n- b: 1\n  b: 2\n", 5),
            ("items:\n  - a: 1\n  - b: 1\nkind: A\nkind: B\n", 5),
            ("items:\n  - a: 1\n- b: 1\nkind: List\n", 3),
            ("items:\n- a: 1\n!tag items:\n- b: 1\nkind: List\n", 3),
            ("a: '\nitems:\n- b: 1\nc'\n", 1),
            ("items:\n- a: &x 1\n- b: 1\n- c: *x\n- d: *y\nkind: List\n", 5),
        ] {
            let error = split_yaml(text).err().unwrap().to_string();
            assert!(error.starts_with(&format!("not valid YAML at line {line}:")), "{error}");
        }
    }

    proptest! {
        #![proptest_config(harness::seeded(256))]

        #[test]
        fn any_lines_that_are_yaml_are_split_as_they_parse(
            lines in prop::collection::vec(r"( {0,2}- | {2,4})(a: 1|b:|c: \||d: &x 2|e: \*x|# f|)", 0..8),
        ) {
            cross_check::yaml(&format!("items:\n{}\nkind: List\n", lines.join("\n")));
        }
    }
}

//! Cuts a YAML document into list items as it is read, so that a list of any length needs the
//! memory of a few items, and an unwanted item is never parsed.

use std::io::{self, Read};

use rayon::prelude::*;
use serde_json::{Map, Value};

use super::json::Piece;
use super::lookahead::Lookahead;
use super::parts;
use super::yaml::{self, Fault};
use crate::evidence::collected::Header;

/// Items are parsed in parallel, in batches of about this size.
const BATCH_BYTES: usize = 512 << 10;
/// So much of the items that may hold an anchor is kept, in case a later item has its alias.
const ANCHORED_BYTES: usize = 8 << 20;

/// Takes a document's pieces as JSON.
pub(crate) trait Taker {
    fn take(&mut self, piece: Piece) -> Result<(), String>;
    /// Whether an item is to be parsed. If not, [`Self::skip`] stands for it.
    fn wants(&mut self, header: &Header) -> bool;
    fn skip(&mut self);
    /// Sees the object that the input ends in, with its last line, before it is taken.
    fn check_last(&mut self, object: &Value, line: &str) -> Result<(), String>;
}

/// Reads one document, and nothing after it. Its lines end in LF. `pool` has the stack for deep YAML.
pub(crate) fn document(
    input: &mut Lookahead<impl Read>,
    pool: &rayon::ThreadPool,
    taker: &mut dyn Taker,
) -> io::Result<()> {
    let mut lines = Lines { first_line: input.line_number(), ..Lines::default() };
    let mut items =
        Items { pool, taker, count: 0, anchored: Vec::new(), room: ANCHORED_BYTES, held: None };
    let is_last = loop {
        let (number, line) = (input.line_number(), input.line(usize::MAX)?);
        if line.is_empty() || !lines.push(line, number)? {
            break line.is_empty();
        }
        let length = line.len();
        input.take_line(length);
        if lines.batch_bytes > BATCH_BYTES {
            items.take_batch(&mut lines).map_err(io::Error::other)?;
        }
    };
    items.finish(lines, is_last).map_err(io::Error::other)
}

#[derive(Default, Clone, Copy, PartialEq)]
enum Place {
    #[default]
    Head,
    /// After the line `items:`.
    Opening,
    /// Among items whose dashes have this indent.
    Items(usize),
    Tail,
}

/// A sequence of one item, in the first column.
#[derive(Default)]
struct Item {
    text: String,
    line: usize,
}

/// A document's lines, sorted into its items and the rest.
#[derive(Default)]
struct Lines {
    place: Place,
    first_line: usize,
    has_content: bool,
    /// A second output that `>>` added begins with this key again.
    first_key: Option<Vec<u8>>,
    /// What comes before the items, or all of a document that has none.
    head: Vec<u8>,
    tail: Vec<u8>,
    tail_line: usize,
    open_item: Vec<u8>,
    open_line: usize,
    batch: Vec<Item>,
    batch_bytes: usize,
    /// The document is a sequence, and has no keys around it.
    is_bare: bool,
}

fn is_word(line: &[u8], word: &[u8]) -> bool {
    line.strip_prefix(word).is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
}

fn is_blank(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [] | [b'#', ..])
}

fn text(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into())
}

fn append(buffer: &mut Vec<u8>, line: &[u8]) -> io::Result<bool> {
    buffer.try_reserve(line.len())?;
    buffer.extend_from_slice(line);
    Ok(true)
}

fn invalid(cause: &str, number: usize) -> io::Error {
    io::Error::other(Fault::Invalid(cause.into(), Some(number)).describe(|line| line))
}

impl Lines {
    /// Tells whether the line belongs to this document.
    fn push(&mut self, line: &[u8], number: usize) -> io::Result<bool> {
        if let Place::Items(own) = self.place
            && line.get(..=own).is_some_and(|start| start.iter().all(|byte| *byte == b' '))
        {
            return append(&mut self.open_item, &line[own..]);
        }
        let indent = line.iter().take_while(|byte| **byte == b' ').count();
        let is_dash = is_word(&line[indent..], b"-");
        match self.place {
            Place::Items(_) if is_blank(line) => {
                return append(&mut self.open_item, &line[indent..]);
            }
            _ if is_blank(line) => {}
            Place::Items(own) if is_dash && indent == own => {
                return self.open(line, indent, number);
            }
            Place::Items(_) if is_dash || line[0].is_ascii_whitespace() => {
                return Err(invalid("the line is indented less than the items above it", number));
            }
            Place::Opening if is_dash => return self.open(line, indent, number),
            Place::Head if is_dash && !self.has_content => {
                (self.is_bare, self.has_content) = (true, true);
                return self.open(line, indent, number);
            }
            _ if indent == 0 && !self.head.is_empty() && self.is_ended_by(line) => {
                return Ok(false);
            }
            _ if self.is_bare => return Ok(false),
            // The parser would not see that such a key is `items` again.
            Place::Items(_) | Place::Tail if b"!&*?".contains(&line[0]) => {
                return Err(invalid("a key below the items is not a plain word", number));
            }
            Place::Items(_) => (self.place, self.tail_line) = (Place::Tail, number),
            Place::Tail => {}
            Place::Head | Place::Opening => self.note_head(line),
        }
        append(if self.place == Place::Tail { &mut self.tail } else { &mut self.head }, line)
    }

    fn is_ended_by(&self, line: &[u8]) -> bool {
        let is_next = |key: &Vec<u8>| is_word(line, key) || matches!(line[0], b'{' | b'[');
        (self.has_content && is_word(line, b"---"))
            || line.trim_ascii_end() == b"..."
            || self.first_key.as_ref().is_some_and(is_next)
            || parts::interrupts(line)
    }

    fn note_head(&mut self, line: &[u8]) {
        if !self.has_content && line[0].is_ascii_alphabetic() {
            self.first_key = memchr::memchr(b':', line).map(|colon| line[..=colon].to_vec());
        }
        let is_mark = line[0] == b'%' || (is_word(line, b"---") && is_blank(&line[3..]));
        self.has_content |= !is_mark;
        let opens = self.first_key.is_some() && is_word(line, b"items:") && is_blank(&line[6..]);
        self.place = if opens { Place::Opening } else { Place::Head };
    }

    fn open(&mut self, line: &[u8], indent: usize, number: usize) -> io::Result<bool> {
        if let Some(item) = self.close() {
            self.batch_bytes += item.text.len();
            self.batch.push(item);
        }
        (self.place, self.open_line) = (Place::Items(indent), number);
        append(&mut self.open_item, &line[indent..])
    }

    fn close(&mut self) -> Option<Item> {
        let item = Item { text: text(self.open_item.clone()), line: self.open_line };
        self.open_item.clear();
        Some(item).filter(|item| !item.text.is_empty())
    }

    fn head(&self) -> String {
        text(self.head.clone())
    }
}

struct Items<'a> {
    pool: &'a rayon::ThreadPool,
    taker: &'a mut dyn Taker,
    count: usize,
    anchored: Vec<String>,
    room: usize,
    /// The items from the first that has an alias of another. They are parsed together at the end.
    held: Option<Item>,
}

fn parse_item(item: &Item) -> Result<Value, Fault> {
    Ok(yaml::parse::<[Value; 1]>(&item.text)?.pop().map(|[value]| value).unwrap_or_default())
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
            self.taker.take(Piece::Opening(&opening.to_string()))?;
        }
        lines.batch_bytes = 0;
        let batch = std::mem::take(&mut lines.batch);
        let is_wanted = |item: &Item| {
            self.held.is_none() && yaml::peek(&item.text).is_none_or(|it| self.taker.wants(&it))
        };
        let wanted: Vec<bool> = batch.iter().map(is_wanted).collect();
        let to_json = |(item, is_wanted): (&Item, &bool)| {
            is_wanted.then(|| parse_item(item).map(|value| value.to_string()))
        };
        let parsed: Vec<_> = match wanted.contains(&true) {
            true => self.pool.install(|| batch.par_iter().zip(&wanted).map(to_json).collect()),
            false => batch.iter().zip(&wanted).map(to_json).collect(),
        };
        for (item, json) in batch.into_iter().zip(parsed) {
            self.count += 1;
            if matches!(json, Some(Err(Fault::Alias(_)))) || self.held.is_some() {
                let held = self.held.get_or_insert(Item { line: item.line, ..Item::default() });
                held.text += &item.text;
                continue;
            }
            match json {
                None => self.taker.skip(),
                Some(Ok(json)) => self.taker.take(Piece::Item(&json))?,
                Some(Err(fault)) => return Err(fault.describe(|line| item.line + line - 1)),
            }
            if item.text.len() <= self.room && has_anchor(&item.text) {
                self.room -= item.text.len();
                self.anchored.push(item.text);
            }
        }
        Ok(())
    }

    fn finish(mut self, mut lines: Lines, is_last: bool) -> Result<(), String> {
        let head = lines.head();
        let Some(last) = lines.close() else {
            let document = self.parse(&head);
            let document =
                document.map_err(|it| it.describe(|line| lines.first_line + line - 1))?;
            if is_last && document.is_object() && document.get("items").is_none() {
                self.taker.check_last(&document, last_line(&head))?;
            }
            self.taker.take(Piece::Opening("{}"))?;
            return self.take_whole(document, 0);
        };
        let cut = if lines.tail.is_empty() { self.cut(&head, &last, is_last) } else { None };
        lines.batch.extend(cut.is_none().then_some(last));
        self.take_batch(&mut lines)?;
        let opening = self.check_opening(&head, &lines);

        // What is left is parsed as one document, with the items whose anchors it may need.
        let (tail, held) = (text(lines.tail), self.held.take().unwrap_or_default());
        if held.text.is_empty() && !tail.contains('*') {
            self.anchored.clear();
        }
        let before = head + &self.anchored.concat();
        let (before_lines, held_lines) = (before.lines().count(), held.text.lines().count());
        let in_file = |line: usize| match line.saturating_sub(before_lines) {
            0 => lines.first_line + line - 1,
            line if line <= held_lines || tail.is_empty() => held.line.max(1) + line - 1,
            line => lines.tail_line + line - held_lines - 1,
        };
        let rest = self.parse(&format!("{before}{}{tail}", held.text));
        let mut rest = rest.map_err(|fault| cut.clone().unwrap_or(fault.describe(in_file)))?;
        opening?;
        if lines.is_bare && rest.is_null() {
            rest = Value::Array(Vec::new());
        }
        match cut {
            Some(cause) => self.take_items(&mut rest, self.anchored.len()).and(Err(cause)),
            None => self.take_whole(rest, self.anchored.len()),
        }
    }

    /// Fails unless the first item that was cut out is the first of a list. A quote that is still
    /// open above it makes the items part of a string.
    fn check_opening(&self, head: &str, lines: &Lines) -> Result<(), String> {
        let in_file = |line| lines.first_line + line - 1;
        let head = self.parse(head).map_err(|fault| fault.describe(in_file))?;
        let list = if lines.is_bare { Some(&head) } else { head.get("items") };
        let cause = "the lines above the items do not open a list";
        match list {
            Some(Value::Null) => Ok(()),
            _ => Err(Fault::Invalid(cause.into(), Some(1)).describe(in_file)),
        }
    }

    /// Why the item that a document ends in cannot be trusted to be whole.
    fn cut(&mut self, head: &str, last: &Item, is_last: bool) -> Option<String> {
        let has_key = |key| head.lines().any(|line| line.starts_with(key));
        if has_key("apiVersion:") && !has_key("kind:") {
            return Some(super::cut::NO_KIND.to_owned());
        }
        let object = self.pool.install(|| parse_item(last)).ok().filter(|_| is_last)?;
        self.taker.check_last(&object, last_line(&last.text)).err()
    }

    /// Takes the items of a parsed document from the one at `first` on, and gives their number.
    fn take_items(&mut self, document: &mut Value, first: usize) -> Result<usize, String> {
        let items = if document.is_array() { Some(document) } else { document.get_mut("items") };
        let items = items.and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default();
        let mut each = items.iter().skip(first);
        each.try_for_each(|item| self.taker.take(Piece::Item(&item.to_string())))?;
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
        self.taker.take(Piece::Document(&json))
    }
}

/// As text, since a `Value` for each item would take much memory.
fn with_items(mut fields: Map<String, Value>, items: &str) -> String {
    fields.shift_remove("items");
    let comma = if fields.is_empty() { "" } else { "," };
    format!("{{\"items\":{items}{comma}{}", &Value::from(fields).to_string()[1..])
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
    use crate::dump::cross_check::{self, split_yaml};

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

//! Sorts the lines of a YAML document into its list items and the rest, without a parse.

use std::borrow::Cow;
use std::io;

use triage_text::from_bytes;

use super::parts;
use super::yaml::Fault;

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
pub(super) struct Item {
    pub text: String,
    pub line: usize,
}

/// A document's lines, sorted into its items and the rest.
#[derive(Default)]
pub(super) struct Lines {
    place: Place,
    first_line: usize,
    has_content: bool,
    /// A second output that `>>` added begins with this key again.
    first_key: Option<Vec<u8>>,
    /// What comes before the items, or all of a document that has none.
    head: Vec<u8>,
    tail: Vec<u8>,
    pub tail_line: usize,
    open_item: Vec<u8>,
    open_line: usize,
    pub batch: Vec<Item>,
    pub batch_bytes: usize,
    /// The document is a sequence, and has no keys around it.
    pub is_bare: bool,
}

fn is_word(line: &[u8], word: &[u8]) -> bool {
    line.strip_prefix(word).is_some_and(|rest| rest.first().is_none_or(u8::is_ascii_whitespace))
}

fn is_blank(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [] | [b'#', ..])
}

fn indent_of(line: &[u8]) -> usize {
    line.iter().take_while(|byte| **byte == b' ').count()
}

fn append(buffer: &mut Vec<u8>, line: &[u8]) -> io::Result<()> {
    buffer.try_reserve(line.len())?;
    buffer.extend_from_slice(line);
    Ok(())
}

fn invalid(cause: &str, number: usize) -> io::Error {
    io::Error::other(Fault::Invalid(cause.into(), Some(number)).describe(|line| line))
}

impl Lines {
    pub fn starting_at(first_line: usize) -> Self {
        Self { first_line, ..Self::default() }
    }

    /// The file's line for a line of the head.
    pub fn in_file(&self, line: usize) -> usize {
        self.first_line + line - 1
    }

    /// Tells whether the line belongs to this document.
    pub fn push(&mut self, line: &[u8], number: usize) -> io::Result<bool> {
        if let Place::Items(own_indent) = self.place
            && self.push_among_items(line, own_indent, number)?
        {
            return Ok(true);
        }
        let indent = indent_of(line);
        let is_at_start = self.place == Place::Head && !self.has_content;
        if is_word(&line[indent..], b"-") && (is_at_start || self.place == Place::Opening) {
            (self.is_bare, self.has_content) = (is_at_start, true);
            self.open(line, indent, number)?;
            return Ok(true);
        }
        if !is_blank(line) {
            if self.is_bare || (indent == 0 && !self.head.is_empty() && self.is_ended_by(line)) {
                return Ok(false);
            }
            match self.place {
                Place::Head | Place::Opening => self.note_head(line),
                Place::Items(_) | Place::Tail => self.note_tail(line, number)?,
            }
        }
        append(if self.place == Place::Tail { &mut self.tail } else { &mut self.head }, line)?;
        Ok(true)
    }

    /// Tells whether the line belongs to an item.
    fn push_among_items(&mut self, line: &[u8], own: usize, number: usize) -> io::Result<bool> {
        // Most lines are deeper than their item's dash, so this looks no further than that.
        let indent = indent_of(&line[..line.len().min(own + 1)]);
        if indent > own || is_blank(line) {
            append(&mut self.open_item, &line[indent.min(own)..])?;
            return Ok(true);
        }
        let is_dash = is_word(&line[indent..], b"-");
        if is_dash && indent == own {
            self.open(line, indent, number)?;
            return Ok(true);
        }
        if is_dash || line[0].is_ascii_whitespace() {
            return Err(invalid("the line is indented less than the items above it", number));
        }
        Ok(false)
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

    fn note_tail(&mut self, line: &[u8], number: usize) -> io::Result<()> {
        // The parser would not see that such a key is `items` again.
        if b"!&*?".contains(&line[0]) {
            return Err(invalid("a key below the items is not a plain word", number));
        }
        if self.place != Place::Tail {
            (self.place, self.tail_line) = (Place::Tail, number);
        }
        Ok(())
    }

    fn open(&mut self, line: &[u8], indent: usize, number: usize) -> io::Result<()> {
        if let Some(item) = self.close() {
            self.batch_bytes += item.text.len();
            self.batch.push(item);
        }
        (self.place, self.open_line) = (Place::Items(indent), number);
        append(&mut self.open_item, &line[indent..])
    }

    pub fn close(&mut self) -> Option<Item> {
        if self.open_item.is_empty() {
            return None;
        }
        let text = from_bytes(&self.open_item).into_owned();
        self.open_item.clear();
        Some(Item { text, line: self.open_line })
    }

    pub fn head(&self) -> Cow<'_, str> {
        from_bytes(&self.head)
    }

    pub fn tail(&self) -> Cow<'_, str> {
        from_bytes(&self.tail)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_goes_to_the_head_an_item_the_tail_or_the_next_document() {
        for (text, expected) in [
            (
                "a: 1\nitems:\n  - b\n\n    c\n  - d\ne: 2\n",
                "a: 1\nitems:\n|- b\n\n  c\n|- d\n|e: 2\n",
            ),
            ("# a\n- b\nc: 1\n", "# a\n|- b\n|"),
            ("a:\n- b\na: 2\n", "a:\n- b\n|"),
            ("a: 1\n---\nb: 2\n", "a: 1\n|"),
            ("items:\n- b\n$ oc get\n", "items:\n|- b\n|"),
        ] {
            let mut lines = Lines::starting_at(1);
            for line in text.split_inclusive('\n') {
                if !lines.push(line.as_bytes(), 1).unwrap() {
                    break;
                }
            }
            let last = lines.close();
            let items = lines.batch.iter().chain(&last).map(|item| format!("{}|", item.text));
            let sorted = format!("{}|{}{}", lines.head(), String::from_iter(items), lines.tail());
            assert_eq!(sorted, expected);
        }
    }
}

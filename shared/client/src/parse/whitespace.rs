//! Line endings and spaces as every parser expects them.

use std::io::{self, BufRead, BufReader, Read};

/// The two bytes of a no-break space.
const LEAD: u8 = 0xc2;
const NO_BREAK: u8 = 0xa0;

/// UTF-8 in which every line ends in `\n`, and a no-break space is a space. Text that was copied
/// from a web page has those.
pub(crate) struct PlainWhitespace<R> {
    reader: BufReader<R>,
    is_after_return: bool,
}

impl<R: Read> PlainWhitespace<R> {
    pub fn new(reader: R) -> Self {
        // It only looks one byte ahead. Larger reads pass it by.
        Self { reader: BufReader::with_capacity(1, reader), is_after_return: false }
    }

    /// Rewrites the bytes in place, and gives their new length.
    fn rewrite(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let (mut from, mut to) = (0, 0);
        while let Some(&byte) = bytes.get(from) {
            let is_repeat = self.is_after_return && matches!(byte, b'\r' | b'\n');
            self.is_after_return = byte == b'\r';
            if is_repeat {
                from += 1;
                continue;
            }
            let (taken, replacement) = match bytes[from..] {
                [b'\r', ..] => (1, b'\n'),
                [LEAD, NO_BREAK, ..] => (2, b' '),
                [LEAD] if self.reader.fill_buf()? == [NO_BREAK] => {
                    self.reader.consume(1);
                    (1, b' ')
                }
                _ => {
                    let next = memchr::memchr2(b'\r', LEAD, &bytes[from + 1..]);
                    let end = next.map_or(bytes.len(), |at| from + 1 + at);
                    if to < from {
                        bytes.copy_within(from..end, to);
                    }
                    (from, to) = (end, to + end - from);
                    continue;
                }
            };
            bytes[to] = replacement;
            (from, to) = (from + taken, to + 1);
        }
        Ok(to)
    }
}

impl<R: Read> Read for PlainWhitespace<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.reader.read(buffer)?;
            let kept = self.rewrite(&mut buffer[..read])?;
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(harness::seeded(256))]

        #[test]
        fn the_size_of_a_read_changes_nothing(text in "[a\r\n\u{a0}\u{b5}à]{0,20}", size in 1..8usize) {
            let (mut reader, mut buffer) = (PlainWhitespace::new(text.as_bytes()), vec![0; size]);
            let mut plain = Vec::new();
            while let read @ 1.. = reader.read(&mut buffer).unwrap() {
                plain.extend_from_slice(&buffer[..read]);
            }
            let endings = regex::Regex::new("\r+\n?").unwrap();
            let expected = endings.replace_all(&text, "\n").replace('\u{a0}', " ");
            prop_assert_eq!(String::from_utf8(plain).unwrap(), expected);
        }
    }
}

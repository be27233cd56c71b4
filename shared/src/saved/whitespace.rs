//! Line endings and spaces as every parser expects them.

use std::io::{self, BufRead, BufReader, Read};

const NO_BREAK_SPACE: [u8; 2] = [0xc2, 0xa0];

/// UTF-8 in which every line ends in `\n`, and a no-break space is a space. Text that was copied
/// from a web page has those.
pub(super) struct PlainWhitespace<R> {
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
            from += 1;
            let is_repeat = self.is_after_return && matches!(byte, b'\r' | b'\n');
            self.is_after_return = byte == b'\r';
            bytes[to] = match byte {
                _ if is_repeat => continue,
                b'\r' => b'\n',
                _ if byte != NO_BREAK_SPACE[0] => byte,
                _ if bytes.get(from) == Some(&NO_BREAK_SPACE[1]) => {
                    from += 1;
                    b' '
                }
                _ if from == bytes.len() && self.reader.fill_buf()? == &NO_BREAK_SPACE[1..] => {
                    self.reader.consume(1);
                    b' '
                }
                _ => byte,
            };
            to += 1;
        }
        Ok(to)
    }
}

impl<R: Read> Read for PlainWhitespace<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.reader.read(buffer)?;
            let is_plain = memchr::memchr2(b'\r', NO_BREAK_SPACE[0], &buffer[..read]).is_none();
            if read == 0 || (is_plain && !self.is_after_return) {
                return Ok(read);
            }
            if let kept @ 1.. = self.rewrite(&mut buffer[..read])? {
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

//! A log as the container runtime writes it on a node: `TIME stderr F text`, with a long line split
//! into `P` parts. It is turned into what `kubectl logs --timestamps` prints.

use std::io::{self, Cursor, Read};

use super::lookahead::Lookahead;
use crate::archive::stream::peek;
use crate::limits::{self, Limit};

const PREFIX_BYTES: usize = 64;

struct Part<'a> {
    /// With the space after it.
    time: &'a [u8],
    is_stderr: bool,
    is_last: bool,
    text: &'a [u8],
}

fn part(line: &[u8]) -> Option<Part<'_>> {
    let space = memchr::memchr(b' ', &line[..line.len().min(PREFIX_BYTES)])?;
    let (time, rest) = line.split_at(space + 1);
    let (stream, rest) = rest.split_at_checked(7)?;
    let (tag, text) = match rest {
        [tag] | [tag, b'\n'] => (tag, &rest[1..]),
        [tag, b' ', text @ ..] => (tag, text),
        _ => return None,
    };
    let is_time = time[0].is_ascii_digit() && time.get(10) == Some(&b'T');
    let is_stderr = stream == b"stderr ";
    let is_part = is_time && (is_stderr || stream == b"stdout ") && matches!(tag, b'F' | b'P');
    is_part.then_some(Part { time, is_stderr, is_last: *tag == b'F', text })
}

/// The log without the runtime's marks. Any other text stays as it is.
pub(crate) fn plain<'a>(reader: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    // A log that was cut to its last megabytes begins in the middle of a line.
    let (head, reader) = peek(reader, 4096)?;
    if !head.split_inclusive(|byte| *byte == b'\n').take(2).any(|line| part(line).is_some()) {
        return Ok(Box::new(reader));
    }
    let input = Lookahead::new(reader, u64::MAX);
    Ok(Box::new(Joined { input, open: Default::default(), ready: Cursor::default() }))
}

struct Joined<R> {
    input: Lookahead<R>,
    /// The unfinished line of standard output, and that of standard error.
    open: [Vec<u8>; 2],
    ready: Cursor<Vec<u8>>,
}

impl<R: Read> Joined<R> {
    /// Tells whether there was a line.
    fn take_line(&mut self) -> io::Result<bool> {
        let (line, ready) = (self.input.line(limits::LINE_BYTES + 1)?, self.ready.get_mut());
        let mut longest = line.len();
        match part(line) {
            Some(Part { time, is_stderr, is_last, text }) => {
                let open = &mut self.open[usize::from(is_stderr)];
                if open.is_empty() {
                    open.extend_from_slice(time);
                }
                open.extend_from_slice(text.strip_suffix(b"\n").unwrap_or(text));
                longest = longest.max(open.len());
                if is_last {
                    ready.append(open);
                    ready.push(b'\n');
                }
            }
            None if line.is_empty() => {
                for open in self.open.iter_mut().filter(|open| !open.is_empty()) {
                    ready.append(open);
                    ready.push(b'\n');
                }
            }
            None => {
                ready.extend_from_slice(line.strip_suffix(b"\n").unwrap_or(line));
                ready.push(b'\n');
            }
        }
        let length = line.len();
        self.input.take_line(length);
        if longest > limits::LINE_BYTES { Err(Limit::Line.into()) } else { Ok(length > 0) }
    }
}

impl<R: Read> Read for Joined<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.position() == self.ready.get_ref().len() as u64 {
            self.ready.get_mut().clear();
            self.ready.set_position(0);
            while self.take_line()? && self.ready.get_ref().is_empty() {}
        }
        self.ready.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_joined_within_their_stream() {
        let given = "cut\n2025-01-01T00:00:01Z stderr P one \n2025-01-01T00:00:02Z stdout F other\n\
            2025-01-01T00:00:03Z stderr F line\n2025-01-01T00:00:04Z stdout F\n2025-01-01T00:00:05Z stdout P end";
        let read = |text: &str| io::read_to_string(plain(text.as_bytes()).unwrap()).unwrap();
        let joined = "cut\n2025-01-01T00:00:02Z other\n2025-01-01T00:00:01Z one line\n\
            2025-01-01T00:00:04Z \n2025-01-01T00:00:05Z end\n";
        assert_eq!(read(given), joined);
        assert_eq!(read(joined), joined);
    }
}

//! A stream whose next line can be looked at before it is taken.

use std::io::{self, Read};

use crate::limits::Limit;

const BLOCK_BYTES: usize = 64 << 10;

pub(crate) struct Lookahead<R> {
    reader: R,
    buffer: Vec<u8>,
    /// What is read and not yet taken is `buffer[start..end]`.
    start: usize,
    end: usize,
    bytes_left: u64,
    lines_taken: usize,
}

impl<R: Read> Lookahead<R> {
    /// Reading past `most` bytes fails with the object file limit.
    pub fn new(reader: R, most: u64) -> Self {
        Self { reader, buffer: Vec::new(), start: 0, end: 0, bytes_left: most, lines_taken: 0 }
    }

    /// Tells whether there was more to read.
    fn read_more(&mut self) -> io::Result<bool> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
        }
        if self.end == self.buffer.len() {
            self.buffer.try_reserve(BLOCK_BYTES)?;
            self.buffer.resize(self.end + BLOCK_BYTES, 0);
        }
        let read = self.reader.read(&mut self.buffer[self.end..])?;
        self.bytes_left = self.bytes_left.checked_sub(read as u64).ok_or(Limit::ObjectFile)?;
        self.end += read;
        Ok(read > 0)
    }

    /// Some of the next bytes. None means the end.
    pub fn chunk(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end {
            self.read_more()?;
        }
        Ok(&self.buffer[self.start..self.end])
    }

    /// The next line with its ending, or its first `most` bytes. Empty at the end.
    pub fn line(&mut self, most: usize) -> io::Result<&[u8]> {
        let mut searched = 0;
        let length = loop {
            let known = (self.end - self.start).min(most);
            let new = &self.buffer[self.start + searched..self.start + known];
            match memchr::memchr(b'\n', new) {
                Some(at) => break searched + at + 1,
                None if known == most || !self.read_more()? => break known,
                None => searched = known,
            }
        };
        Ok(&self.buffer[self.start..self.start + length])
    }

    /// Takes what [`Self::line`] gave, or the first `length` bytes of it.
    pub fn take_line(&mut self, length: usize) {
        self.start += length;
        self.lines_taken += usize::from(length > 0 && self.buffer[self.start - 1] == b'\n');
    }

    /// Takes the first `length` bytes of what [`Self::chunk`] gave.
    pub fn take_chunk(&mut self, length: usize) {
        let taken = &self.buffer[self.start..self.start + length];
        self.lines_taken += memchr::memchr_iter(b'\n', taken).count();
        self.start += length;
    }

    pub fn skip_line(&mut self) -> io::Result<()> {
        loop {
            let line = self.line(BLOCK_BYTES)?;
            let (length, is_last) = (line.len(), line.is_empty() || line.ends_with(b"\n"));
            self.take_line(length);
            if is_last {
                return Ok(());
            }
        }
    }

    /// Of the next line, from 1.
    pub fn line_number(&self) -> usize {
        self.lines_taken + 1
    }
}

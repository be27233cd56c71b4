//! The parts of a file of objects: JSON and YAML documents, what a terminal put between them, and
//! the container logs that `kubectl cluster-info dump` prints among them.

use std::io::{self, Read};

use triage_text as text;

use super::lookahead::Lookahead;
use super::pasted;
use crate::PodLog;

pub(crate) const LOG_START: &str = "==== START logs for container ";
const LOG_END: &[u8] = b"==== END logs for container ";
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// Enough of a line to tell what it begins.
const TOLD_BYTES: usize = 1024;

pub(crate) enum Part {
    Json,
    Yaml,
    Log(PodLog),
}

/// Moves to the start of the next document, or past the first line of the next log.
pub(crate) fn next(input: &mut Lookahead<impl Read>) -> io::Result<Option<Part>> {
    loop {
        let (number, line) = (input.line_number(), input.line(TOLD_BYTES)?);
        let (length, filled) = (line.len(), line.trim_ascii());
        match filled {
            [] if line.is_empty() => return Ok(None),
            [] | b"..." => input.take_line(length),
            [b'{', ..] => return Ok(Some(Part::Json)),
            _ if line.starts_with(BYTE_ORDER_MARK) => input.take_line(BYTE_ORDER_MARK.len()),
            _ if pasted::is_noise(line) => input.skip_line()?,
            [b'[', ..] => return Ok(Some(Part::Json)),
            _ => {
                let line = String::from_utf8_lossy(filled);
                if let Some(log) = log_start(&line) {
                    return input.skip_line().map(|()| Some(Part::Log(log)));
                }
                return yaml_or_error(&line, number).map(Some);
            }
        }
    }
}

fn yaml_or_error(line: &str, number: usize) -> io::Result<Part> {
    if pasted::is_kubectl_error(line) {
        let error = text::shorten(line, 200);
        return Err(io::Error::other(format!("line {number} is kubectl's error: {error}")));
    }
    if line.starts_with(['-', '#', '%', '!', '&']) || line.contains(':') {
        return Ok(Part::Yaml);
    }
    Err(io::Error::other(format!("line {number} is not JSON, YAML or a shell prompt")))
}

/// Whether a line in the first column ends a YAML document, since it is none of its own.
pub(crate) fn interrupts(line: &[u8]) -> bool {
    line.starts_with(LOG_START.as_bytes())
        || line.starts_with(BYTE_ORDER_MARK)
        || pasted::is_noise(line)
        || pasted::is_kubectl_error(&String::from_utf8_lossy(&line[..line.len().min(40)]))
}

pub(crate) fn has_log(file: &[u8]) -> bool {
    memchr::memmem::find(file, LOG_START.as_bytes()).is_some()
}

fn log_start(line: &str) -> Option<PodLog> {
    let names = line.strip_prefix(LOG_START)?.strip_suffix(" ====")?;
    let (container, pod) = names.split_once(" of pod ")?;
    let (namespace, pod) = pod.split_once('/')?;
    let (namespace, pod, container) = (namespace.into(), pod.into(), container.into());
    Some(PodLog { namespace, pod, container, previous: false })
}

/// One container's log, up to the mark that ends it.
pub(crate) struct Log<'a, R> {
    input: &'a mut Lookahead<R>,
    has_ended: bool,
}

impl<'a, R: Read> Log<'a, R> {
    pub fn new(input: &'a mut Lookahead<R>) -> Self {
        Self { input, has_ended: false }
    }
}

impl<R: Read> Read for Log<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended || buffer.is_empty() {
            return Ok(0);
        }
        // A log with no last newline has the mark in the middle of a line.
        let line = self.input.line(buffer.len() + LOG_END.len())?;
        if line.is_empty() {
            return Err(io::Error::other("a log has no END line: the file is truncated"));
        }
        let length = memchr::memmem::find(line, LOG_END).unwrap_or(line.len()).min(buffer.len());
        if length == 0 {
            self.has_ended = true;
            return self.input.skip_line().map(|()| 0);
        }
        buffer[..length].copy_from_slice(&line[..length]);
        self.input.take_line(length);
        Ok(length)
    }
}

//! The line of a log that says why its program ended. That is seldom the last one.

use std::borrow::Cow;
use std::collections::VecDeque;

use jiff::Timestamp;
use serde::Deserialize;
use triage_text::klog;

use super::words::{after, has_any};

/// The lines that are looked at, not counting stack traces.
const LINES: usize = 25;
/// The kubelet cuts a termination message to 2,048 bytes, so its first line may be a part of one.
const CUT_MESSAGE_BYTES: usize = 2000;

/// Words in lower case that name a cause by themselves.
const CAUSES: [&str; 13] = [
    "no such file",
    "permission denied",
    "not permitted",
    "no space left",
    "read-only file system",
    "already in use",
    "exec format error",
    "too many open files",
    "connection refused",
    "i/o timeout",
    "no such host",
    "no route to host",
    "x509: ",
];
const TROUBLE: [&str; 12] = [
    "error",
    "fail",
    "cannot",
    "can't",
    "could not",
    "unable",
    "denied",
    "invalid",
    "not found",
    "unknown",
    "missing",
    "timed out",
];
/// These only tell that something went wrong before.
const VAGUE: [&str; 7] = [
    "exit status",
    "exit code",
    "leaderelection lost",
    "leader election lost",
    "previous errors",
    "timed out waiting for the condition",
    "timed out waiting for cache",
];

/// The end of a log.
#[derive(Debug, Clone, Default)]
pub struct LogTail {
    lines: VecDeque<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Plain,
    Trouble,
    Error,
    Fatal,
}

#[derive(Debug, Clone, PartialEq)]
pub struct LastWords {
    /// Without its time and header.
    pub text: String,
    pub level: Level,
    /// Nothing but a stack trace follows it.
    pub is_last: bool,
}

impl LogTail {
    pub fn of_termination_message(message: &str) -> Self {
        let mut tail = Self::default();
        let is_cut = message.len() >= CUT_MESSAGE_BYTES && message.trim_end().contains('\n');
        message.lines().skip(usize::from(is_cut)).for_each(|line| tail.push(line));
        tail
    }

    pub fn push(&mut self, line: &str) {
        let line = &*without_colours(line);
        if is_noise(without_time(line)) {
            return;
        }
        let mut kept = String::new();
        if self.lines.len() == LINES {
            kept = self.lines.pop_front().unwrap_or_default();
        }
        line.clone_into(&mut kept);
        self.lines.push_back(kept);
    }

    pub fn last_words(&self) -> Option<LastWords> {
        let at = self.worst()?;
        let (level, mut text) = read(&self.lines[at]);
        if let Some(next) = self.continuation(at) {
            text = format!("{text} {}", read(&self.lines[next]).1);
        }
        Some(LastWords { text, level, is_last: at + 1 == self.lines.len() })
    }

    /// The time of the last line, if the runtime noted it.
    pub fn ends_at(&self) -> Option<Timestamp> {
        self.lines.back()?.split(' ').next()?.parse().ok()
    }

    /// The few lines that give the same last words and the same time.
    pub fn essence(&self) -> String {
        let Some(at) = self.worst() else { return String::new() };
        let mut places = Vec::from_iter([at].into_iter().chain(self.continuation(at)));
        places.push(self.lines.len() - 1);
        places.dedup();
        places.into_iter().map(|at| format!("{}\n", self.lines[at])).collect()
    }

    /// Of the worst lines, the last.
    fn worst(&self) -> Option<usize> {
        (0..self.lines.len()).max_by_key(|&at| read(&self.lines[at]).0)
    }

    fn continuation(&self, at: usize) -> Option<usize> {
        let goes_on = self.lines[at].trim_end().ends_with(':') && at + 1 < self.lines.len();
        goes_on.then_some(at + 1)
    }
}

/// Without the time that the runtime puts first. This runs on many lines, so it parses nothing.
fn without_time(line: &str) -> &str {
    let bytes = line.as_bytes();
    if bytes.len() < 20 || !bytes[0].is_ascii_digit() || bytes[4] != b'-' || bytes[10] != b'T' {
        return line;
    }
    line.split_once(' ').map_or("", |(_, rest)| rest)
}

/// A colour code hides the word of the level. Other escapes stay, and are printed as text.
fn without_colours(line: &str) -> Cow<'_, str> {
    if !line.contains('\x1b') {
        return Cow::Borrowed(line);
    }
    let mut pieces = line.split("\x1b[");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_numbers = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        match after_numbers.strip_prefix('m') {
            Some(text) => plain += text,
            None => plain += &format!("\x1b[{piece}"),
        }
    }
    Cow::Owned(plain)
}

/// Stack traces of Go, Java, Node and Python, and lines of base64, which may be parts of a key.
fn is_noise(line: &str) -> bool {
    const STARTS: [&str; 7] = [
        "goroutine ",
        "created by ",
        "[signal ",
        "Traceback (",
        "-----BEGIN",
        "-----END",
        // A kubelet sends this in place of a log.
        "unable to retrieve container logs for ",
    ];
    let inner = line.trim();
    if inner.len() < line.trim_end().len() {
        return !inner.starts_with(['*', '-']) && !inner.starts_with("panic: ");
    }
    let first = inner.split(' ').next().unwrap_or_default();
    let is_go_frame = inner.ends_with(')') && first.contains('(') && !first.contains(':');
    let is_base64 =
        inner.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
    is_go_frame || is_base64 || STARTS.iter().any(|start| inner.starts_with(start))
}

/// How bad a line is, and its text.
fn read(line: &str) -> (Level, String) {
    let line = without_time(line).trim();
    let (stated, text) = from_klog(line)
        .or_else(|| from_json(line))
        .or_else(|| from_logfmt(line))
        .unwrap_or_else(|| from_plain(line));
    let lower = text.to_lowercase();
    let level = match stated {
        Some(Level::Error) if lower.starts_with("\"command failed\"") => Level::Fatal,
        Some(level) => level,
        None if has_any(&lower, &CAUSES) => Level::Error,
        None if has_any(&lower, &TROUBLE) => Level::Trouble,
        None => Level::Plain,
    };
    let is_vague = has_any(&lower, &VAGUE) && !has_any(&lower, &CAUSES);
    (if is_vague { level.min(Level::Trouble) } else { level }, text.replace("\\\"", "\""))
}

fn named_level(word: &str) -> Option<Level> {
    match &*word.to_lowercase() {
        "fatal" | "panic" | "dpanic" | "crit" | "critical" | "emerg" | "alert" => {
            Some(Level::Fatal)
        }
        "error" | "err" | "severe" => Some(Level::Error),
        "warn" | "warning" => Some(Level::Trouble),
        "info" | "debug" | "notice" | "trace" => Some(Level::Plain),
        _ => None,
    }
}

fn from_klog(line: &str) -> Option<(Option<Level>, String)> {
    let record = klog::parse(line)?;
    let level = match record.level {
        klog::Level::Info => Level::Plain,
        klog::Level::Warning => Level::Trouble,
        klog::Level::Error => Level::Error,
        klog::Level::Fatal => Level::Fatal,
    };
    Some((Some(level), record.text.to_owned()))
}

fn from_json(line: &str) -> Option<(Option<Level>, String)> {
    #[derive(Deserialize)]
    struct Record {
        #[serde(alias = "severity", default)]
        level: String,
        #[serde(alias = "message")]
        msg: String,
        #[serde(alias = "err")]
        error: Option<String>,
    }
    let Record { level, msg, error } = serde_json::from_str(line).ok()?;
    Some((named_level(&level), with_error(&msg, error.as_deref())))
}

fn from_logfmt(line: &str) -> Option<(Option<Level>, String)> {
    let level = named_level(field(line, "level")?)?;
    let error = field(line, " error").or(field(line, " err"));
    let text = match field(line, "msg") {
        Some(message) => with_error(message, error),
        None => error?.to_owned(),
    };
    Some((Some(level), text))
}

/// The value of `key=value` or `key="a value"`.
fn field<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    let value = after(line, &format!("{key}="))?;
    let Some(quoted) = value.strip_prefix('"') else { return value.split(' ').next() };
    let end = quoted.match_indices('"').find(|(at, _)| !quoted[..*at].ends_with('\\'));
    Some(&quoted[..end.map_or(quoted.len(), |(at, _)| at)])
}

fn with_error(message: &str, error: Option<&str>) -> String {
    error.map_or(message.to_owned(), |error| format!("{message}: {error}"))
}

/// The level is among the first words, after the program's own date and time.
fn from_plain(line: &str) -> (Option<Level>, String) {
    let is_time = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_digit()) && word.contains([':', '/', '-'])
    };
    let words = Vec::from_iter(line.split_whitespace().skip_while(is_time));
    let text = words.join(" ");
    let first = words.first().map_or("", |word| word.trim_end_matches(':'));
    let is_exception =
        ["Error", "Exception"].iter().any(|end| first.ends_with(end) && first != *end);
    if is_exception || text.starts_with("Caused by: ") || text.starts_with("Exception in thread") {
        return (Some(Level::Fatal), text);
    }
    for (at, word) in words.iter().take(4).enumerate() {
        let bare = word.trim_matches(['[', ']', '(', ')', ':']);
        let is_marked = at == 0 || word.starts_with('[') || !bare.contains(char::is_lowercase);
        if is_marked && let Some(level) = named_level(bare) {
            return (Some(level), text);
        }
    }
    (None, text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_that_says_why_is_found_in_every_format() {
        let cases = [
            ("INFO up\nFATAL no database\nINFO shutting down", "FATAL no database"),
            (
                "tar: /a: No such file or directory\ntar: error exit delayed from previous errors",
                "tar: /a: No such file or directory",
            ),
            (
                "panic: bad region\n\ngoroutine 1 [running]:\nmain.main()\n\t/a/main.go:9 +0x1",
                "panic: bad region",
            ),
            (
                "E0101 00:00:00.000000 1 a.go:1] cannot renew\nF0101 00:00:01.000000 1 a.go:2] leaderelection lost",
                "cannot renew",
            ),
            (
                "E0101 00:00:00.000000 1 a.go:1] \"command failed\" err=\"a \\\"b\\\"\"",
                "\"command failed\" err=\"a \"b\"\"",
            ),
            (
                "{\"level\":\"fatal\",\"msg\":\"open\",\"error\":\"gone\"}\n{\"level\":\"info\",\"msg\":\"failed\"}",
                "open: gone",
            ),
            ("time=\"x\" level=error msg=\"no \\\"a\\\"\" err=gone", "no \"a\": gone"),
            (
                "Traceback (most recent call last):\n  File \"a\", line 1\n    f()\nKeyError: 'A'",
                "KeyError: 'A'",
            ),
            (
                "Exception in thread \"main\" a.B\n\tat a.C(C.java:1)\nCaused by: a.D: gone\n\tat a.E",
                "Caused by: a.D: gone",
            ),
            ("2026/01/01 00:00:00 [emerg] 1#1: bind() failed", "[emerg] 1#1: bind() failed"),
            (
                "Error: 1 error occurred:\n\t* the port is taken",
                "Error: 1 error occurred: * the port is taken",
            ),
            (
                "the key is\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\nAb==\n-----END PRIVATE KEY-----",
                "the key is",
            ),
        ];
        for (log, expected) in cases {
            let with_times = log.lines().map(|line| format!("2026-01-01T00:00:00Z {line}\n"));
            for log in [log.to_owned(), with_times.collect()] {
                let tail = LogTail::of_termination_message(&log);
                assert_eq!(tail.last_words().unwrap().text, expected);
                let saved = LogTail::of_termination_message(&tail.essence());
                assert_eq!(
                    (saved.last_words(), saved.ends_at()),
                    (tail.last_words(), tail.ends_at())
                );
            }
        }
    }
}

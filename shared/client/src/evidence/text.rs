//! Logs and tool outputs: how a plugin recognises them, and the scan that feeds it their lines.

use std::any::Any;

use aho_corasick::{AhoCorasick, MatchKind};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Missing, NeedId};
use crate::limits::{self, Limit};

/// A kind of log or tool output that a plugin knows.
pub struct TextKind {
    /// Names it in `--save` archives, so it never changes.
    pub name: &'static str,
    /// For messages: `etcd member list`.
    pub what: &'static str,
    /// Only lines that hold one of these reach the fold. None means every line.
    pub needles: &'static [&'static str],
    /// Which of a dump's container logs are of this kind.
    pub pod_logs: fn(&PodLog) -> bool,
    /// Whether any other file is of this kind. Kubernetes objects are never offered. Each plugin
    /// gets a file as the first of its kinds that takes it. With none, no file is.
    pub recognises: Option<fn(&Sample) -> bool>,
    pub weight: Weight,
    /// What `--save` stores of the lines that mattered. It must read the same, and hold no field
    /// that is not used. [`str::to_owned`] is for lines that are used whole.
    pub to_save: fn(&str) -> String,
}

impl TextKind {
    /// A text that the plugin fetches itself. No file is taken for one.
    pub const fn supplied(name: &'static str, what: &'static str, weight: Weight) -> Self {
        Self {
            name,
            what,
            needles: &[],
            pod_logs: |_| false,
            recognises: None,
            weight,
            to_save: str::to_owned,
        }
    }

    pub fn takes(&self, file: &Sample) -> bool {
        self.recognises.is_some_and(|recognises| recognises(file))
    }
}

/// What it means when a kind of text cannot be fetched. It is listed as not checked in any case.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Weight {
    /// The run fails.
    Needed,
    /// A container's log. The run fails if it is forbidden, and not if its kubelet does not serve it.
    Log,
    /// The same, but a dump has many and few are used. So one that is lost there is not listed.
    AnyLog,
    /// The output of an exec, which few accounts may run. The run goes on.
    Exec,
    /// Alerts, metrics and a node's own logs. The run goes on without them, also if a dump's copy is
    /// damaged.
    Monitoring,
}

impl Weight {
    pub(crate) fn fails_on(self, missing: &Missing) -> bool {
        match self {
            Self::Needed => missing.is_failed_read(),
            Self::Log | Self::AnyLog => matches!(missing, Missing::Forbidden(_)),
            Self::Exec | Self::Monitoring => false,
        }
    }
}

/// The start of a file, decoded, and without a shell prompt above it.
pub struct Sample<'a> {
    /// With `/` between its parts.
    pub path: &'a str,
    /// Up to 64 KiB, so its last line may be cut.
    pub head: &'a str,
    /// The user named this very file with `-f`.
    pub is_explicit: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PodLog {
    pub namespace: String,
    pub pod: String,
    pub container: String,
    pub previous: bool,
}

/// Where a text came from. It survives `--save`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Origin {
    /// A path, or whatever the plugin called it when supplying it.
    pub name: String,
    pub pod: Option<PodLog>,
}

impl Origin {
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), pod: None }
    }
}

impl From<PodLog> for Origin {
    fn from(log: PodLog) -> Self {
        let which = if log.previous { "previous log" } else { "log" };
        let name = format!("{which} of {}/{}", log.namespace, log.pod);
        Self { name, pod: Some(log) }
    }
}

/// One log or tool output, folded.
#[derive(Debug, Clone)]
pub struct Text<F> {
    pub origin: Origin,
    pub content: F,
}

/// Folds one file's lines into what the report needs, so that a log of any size fits in memory.
/// Fed only the lines that it kept, it must end in the same state: `--save` stores no others.
pub trait Fold: Default + Send + 'static {
    const BYTE_LIMIT: u64 = u64::MAX;
    /// It gets only the whole lines among this many bytes at the end.
    const TAIL_BYTES: Option<usize> = None;

    /// Takes one line, without its ending.
    fn line(&mut self, line: &str) -> Line;

    /// Takes the last line that is not blank, if it had no needle. It can tell when a log ends.
    fn last_line(&mut self, _line: &str) -> Line {
        Line::Dropped
    }

    /// The newest time seen, which may become the moment that loose files are judged at.
    fn newest(&self) -> Option<Timestamp> {
        None
    }
}

/// Whether a line mattered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Line {
    Dropped,
    Kept,
    /// Kept, and the next line is wanted too, with or without a needle.
    KeptWithNext,
}

/// A tool output held whole, with `\n` line endings.
#[derive(Debug, Clone, Default)]
pub struct Document(pub String);

impl Fold for Document {
    const BYTE_LIMIT: u64 = limits::DOCUMENT_BYTES;

    fn line(&mut self, line: &str) -> Line {
        self.0.push_str(line);
        self.0.push('\n');
        Line::Kept
    }
}

pub(crate) trait AnyFold: Any + Send {
    fn feed(&mut self, line: &str) -> Line;
    fn feed_last(&mut self, line: &str) -> Line;
    fn newest_time(&self) -> Option<Timestamp>;
}

impl<F: Fold> AnyFold for F {
    fn feed(&mut self, line: &str) -> Line {
        self.line(line)
    }

    fn feed_last(&mut self, line: &str) -> Line {
        self.last_line(line)
    }

    fn newest_time(&self) -> Option<Timestamp> {
        self.newest()
    }
}

pub(crate) struct TextNeed {
    pub id: NeedId,
    pub kind: &'static TextKind,
    pub start: fn() -> Box<dyn AnyFold>,
    pub byte_limit: u64,
    pub tail_bytes: Option<usize>,
}

pub(crate) struct Folded {
    pub origin: Origin,
    pub fold: Box<dyn AnyFold>,
    /// The lines that mattered, when they are to be saved.
    pub kept: Option<String>,
}

/// Feeds a fold from chunks of bytes, looking at no line that lacks a needle.
pub(crate) struct Scanner {
    folded: Folded,
    /// `None` if every line is wanted.
    needles: Option<AhoCorasick>,
    unfinished_line: Vec<u8>,
    /// The last line so far, if the fold did not get it.
    last_unfed: Vec<u8>,
    wants_next: bool,
    bytes_left: u64,
    longest_line: usize,
    tail: Option<Tail>,
}

/// The end of a text that comes in chunks.
struct Tail {
    most: usize,
    /// One byte more than `most` tells whether the first line is whole.
    bytes: Vec<u8>,
}

impl Tail {
    fn push(&mut self, chunk: &[u8]) {
        let kept = self.most + 1;
        let chunk = &chunk[chunk.len().saturating_sub(kept)..];
        self.bytes.drain(..(self.bytes.len() + chunk.len()).saturating_sub(kept));
        self.bytes.extend_from_slice(chunk);
    }

    fn whole_lines(&self) -> &[u8] {
        if self.bytes.len() <= self.most {
            return &self.bytes;
        }
        memchr::memchr(b'\n', &self.bytes).map_or(&[], |at| &self.bytes[at + 1..])
    }
}

fn searcher(needles: &[&str]) -> Option<AhoCorasick> {
    if needles.is_empty() {
        return None;
    }
    // Only a leftmost search uses SIMD.
    let built = AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(needles);
    Some(built.expect("a few short needles fit an automaton"))
}

impl Scanner {
    pub fn new(need: &TextNeed, origin: Origin, keep_lines: bool) -> Self {
        Self {
            folded: Folded { origin, fold: (need.start)(), kept: keep_lines.then(String::new) },
            needles: searcher(need.kind.needles),
            unfinished_line: Vec::new(),
            last_unfed: Vec::new(),
            wants_next: false,
            bytes_left: need.byte_limit,
            // A tool's JSON output is often one line, and has its own limit.
            longest_line: if need.byte_limit == u64::MAX { limits::LINE_BYTES } else { usize::MAX },
            tail: need.tail_bytes.map(|most| Tail { most, bytes: Vec::new() }),
        }
    }

    pub fn push(&mut self, chunk: &[u8]) -> Result<(), Limit> {
        self.bytes_left = self.bytes_left.checked_sub(chunk.len() as u64).ok_or(Limit::Document)?;
        if let Some(tail) = &mut self.tail {
            tail.push(chunk);
            return Ok(());
        }
        let mut rest = chunk;
        if let (Some(first), Some(last)) =
            (memchr::memchr(b'\n', chunk), memchr::memrchr(b'\n', chunk))
        {
            let mut line = std::mem::take(&mut self.unfinished_line);
            line.extend_from_slice(&chunk[..=first]);
            self.lines(&line);
            self.lines(&chunk[first + 1..=last]);
            rest = &chunk[last + 1..];
        }
        self.unfinished_line.extend_from_slice(rest);
        if self.unfinished_line.len() > self.longest_line { Err(Limit::Line) } else { Ok(()) }
    }

    pub fn finish(mut self) -> Folded {
        if let Some(tail) = self.tail.take() {
            self.lines(tail.whole_lines());
        }
        let last = std::mem::take(&mut self.unfinished_line);
        self.lines(&last);
        let unfed = triage_text::from_bytes(&self.last_unfed);
        if !unfed.is_empty()
            && self.folded.fold.feed_last(&unfed) != Line::Dropped
            && let Some(kept) = &mut self.folded.kept
        {
            kept.push_str(&unfed);
            kept.push('\n');
        }
        self.folded
    }

    fn lines(&mut self, block: &[u8]) {
        let mut start = 0;
        while start < block.len() {
            if !self.wants_next
                && let Some(needles) = &self.needles
            {
                let rest = &block[start..];
                let Some(hit) = needles.find(rest) else { return self.pass_over(rest) };
                start += memchr::memrchr(b'\n', &rest[..hit.start()]).map_or(0, |at| at + 1);
            }
            let end = memchr::memchr(b'\n', &block[start..]).map_or(block.len(), |at| start + at);
            self.last_unfed.clear();
            self.line(&block[start..end]);
            start = end + 1;
        }
    }

    fn pass_over(&mut self, lines: &[u8]) {
        let lines = lines.trim_ascii_end();
        if !lines.is_empty() {
            let start = memchr::memrchr(b'\n', lines).map_or(0, |at| at + 1);
            lines[start..].clone_into(&mut self.last_unfed);
        }
    }

    fn line(&mut self, bytes: &[u8]) {
        let mut line = triage_text::from_bytes(bytes);
        // `grep --color` and a terminal's scrollback put colours into a log.
        if self.needles.is_some() && line.contains('\u{1b}') {
            line = anstream::adapter::strip_str(&line).to_string().into();
        }
        let line = line.trim_end_matches('\r');
        let outcome = self.folded.fold.feed(line);
        // A dropped line that ends a run of continuation lines is saved too, to end it again.
        if let Some(kept) = &mut self.folded.kept
            && (outcome != Line::Dropped || self.wants_next)
        {
            kept.push_str(line);
            kept.push('\n');
        }
        self.wants_next = outcome == Line::KeptWithNext;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::Needs;

    #[derive(Default)]
    struct Seen(Vec<String>, Option<String>);

    impl Fold for Seen {
        fn line(&mut self, line: &str) -> Line {
            self.0.push(line.to_owned());
            if line.ends_with('+') { Line::KeptWithNext } else { Line::Kept }
        }

        fn last_line(&mut self, line: &str) -> Line {
            self.1 = Some(line.to_owned());
            Line::Kept
        }
    }

    static KIND: TextKind = TextKind {
        name: "t",
        what: "t",
        needles: &["ab", "ca"],
        pod_logs: |_| false,
        recognises: Some(|_| true),
        weight: Weight::Log,
        to_save: str::to_owned,
    };

    proptest! {
        #![proptest_config(harness::seeded(256))]

        #[test]
        fn skipping_by_needle_equals_reading_every_line(log in "[abc+\n]{0,80}", size in 1..20usize) {
            let mut needs = Needs::default();
            needs.add(&crate::Texts::<Seen>::new(&KIND));
            let mut scanner = Scanner::new(&needs.texts[0], Origin::named("log"), false);
            log.as_bytes().chunks(size).for_each(|chunk| scanner.push(chunk).unwrap());
            let fold: Box<dyn Any> = scanner.finish().fold;

            let mut follows = false;
            let expected: Vec<&str> = log.lines().filter(|line| {
                let wanted = follows || line.contains("ab") || line.contains("ca");
                follows = wanted && line.ends_with('+');
                wanted
            }).collect();
            let Seen(lines, last) = *fold.downcast().unwrap();
            prop_assert_eq!(&lines, &expected);
            let fed_last = expected.into_iter().rfind(|line| !line.is_empty());
            prop_assert_eq!(last.as_deref().or(fed_last), log.lines().rfind(|line| !line.is_empty()));
        }

        #[test]
        fn a_tail_has_the_last_lines_that_fit(log in "[ab\n]{0,40}", size in 1..20usize) {
            let mut tail = Tail { most: 9, bytes: Vec::new() };
            log.as_bytes().chunks(size).for_each(|chunk| tail.push(chunk));
            let starts_line = |at: &usize| *at == 0 || log.as_bytes()[at - 1] == b'\n';
            let start = (log.len().saturating_sub(9)..=log.len()).find(starts_line);
            prop_assert_eq!(tail.whole_lines(), &log.as_bytes()[start.unwrap_or(log.len())..]);
        }
    }
}

//! Folds a journal of any size into the last run of lines on each topic.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use triage_text::journal::{self, Entry};
use triage_text::klog::{self, Stamp};
use triage_text::{self as text, has_any};

use super::message::Topic;

/// The names under which a kubelet logs.
const PROGRAMS: [&str; 5] = ["kubelet", "kubenswrapper", "hyperkube", "k3s", "rke2"];
/// Stands for the program in a line of [`Said::excerpt`].
const EXCERPT: &str = "kubelet-excerpt";
/// After a pause this long, a line begins a new run.
const PAUSE: SignedDuration = SignedDuration::from_hours(1);
/// A longer line prints a whole object.
const LINE_BYTES: usize = 8 << 10;
/// These bound the memory. A real file has a few hosts, and a host a few static pods.
const MOST_HOSTS: usize = 1000;
const MOST_TOPICS: usize = 32;
/// The characters of a message that a report quotes.
const QUOTED: usize = 400;

/// Whether a file is a kubelet's journal. A dump's is told by its path, as it may be damaged.
pub fn is_journal(path: &str, head: &str) -> bool {
    const NAMES: [&str; 4] =
        ["kubelet_service.log", "_logs_kubelet", "config/node/logs/", "--unit_kubelet"];
    let is_of_kubelet = |entry: Entry| {
        PROGRAMS.contains(&entry.program)
            || (entry.program == "systemd" && entry.message.contains("ubelet"))
    };
    has_any(path, &NAMES) || head.lines().filter_map(journal::parse).any(is_of_kubelet)
}

/// Whether [`Said::excerpt`] wrote this line.
pub fn is_excerpt(line: &str) -> bool {
    line.contains(EXCERPT)
}

/// One file, which may have the lines of several hosts. Each host's are in the order of time.
#[derive(Debug, Default)]
pub struct Journal {
    pub(super) hosts: BTreeMap<String, Runs>,
}

pub(super) type Runs = BTreeMap<Topic, Run>;

/// Lines on one topic, with no long pause between them.
#[derive(Debug)]
pub(super) struct Run {
    first: Stamp,
    pub last: Stamp,
    count: usize,
    /// That of the last line.
    message: String,
}

/// A run of one node's lines, with their year.
#[derive(Debug, Clone, PartialEq)]
pub struct Said {
    pub node: String,
    pub first: Timestamp,
    pub last: Timestamp,
    pub count: usize,
    pub message: String,
}

impl Journal {
    pub fn push(&mut self, line: &str) {
        if line.len() > LINE_BYTES {
            return;
        }
        let Some(entry) = journal::parse(line) else { return };
        let Some(new) = Run::of(entry) else { return };
        let Some(topic) = Topic::of(&new.message) else { return };
        if self.hosts.len() >= MOST_HOSTS && !self.hosts.contains_key(entry.host) {
            return;
        }
        let runs = self.hosts.entry(entry.host.to_owned()).or_default();
        runs.retain(|earlier, _| !topic.ends(earlier));
        if let Some(run) = runs.get_mut(&topic) {
            run.add(new);
        } else if runs.len() < MOST_TOPICS {
            runs.insert(topic, new);
        }
    }
}

impl Run {
    fn of(entry: Entry) -> Option<Self> {
        if entry.program == EXCERPT {
            return Self::of_excerpt(entry);
        }
        if !PROGRAMS.contains(&entry.program) {
            return None;
        }
        let message = klog::parse(entry.message).map_or(entry.message, |record| record.text);
        let message = message.trim().to_owned();
        Some(Self { first: entry.stamp, last: entry.stamp, count: 1, message })
    }

    fn of_excerpt(entry: Entry) -> Option<Self> {
        let (count, rest) = entry.message.split_once(" since ")?;
        let (first, message) = rest.split_once(": ")?;
        Some(Self {
            first: Stamp::Dated(first.parse().ok()?),
            last: entry.stamp,
            count: count.parse().ok()?,
            message: message.to_owned(),
        })
    }

    fn add(&mut self, new: Self) {
        // Any year will do to measure a pause.
        let last = self.last.near(Timestamp::UNIX_EPOCH);
        if new.first.near(last).duration_since(last).abs() >= PAUSE {
            *self = new;
        } else {
            *self = Self { first: self.first, count: self.count.saturating_add(new.count), ..new };
        }
    }

    pub fn said(&self, node: &str, near: Timestamp) -> Said {
        let last = self.last.near(near);
        let (node, message) = (node.to_owned(), self.message.clone());
        Said { node, first: self.first.near(last), last, count: self.count, message }
    }
}

impl Said {
    /// A line of evidence.
    pub fn quote(&self) -> String {
        let (first, last) = (text::time(self.first), text::time(self.last));
        let when = match self.count {
            1 => format!("at {last}"),
            count => format!("{count} such lines since {first}, last at {last}"),
        };
        let message = text::cut_middle(&text::one_line(&self.message), QUOTED);
        format!("kubelet's journal, {when}: {message}")
    }

    /// One line that a [`Journal`] reads as this whole run. `--save` stores it.
    pub fn excerpt(&self) -> String {
        let Self { node, first, last, count, message } = self;
        format!("{last} {node} {EXCERPT}: {count} since {first}: {message}\n")
    }
}

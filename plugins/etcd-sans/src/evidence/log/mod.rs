//! etcd's log: its TLS errors, and the activity of each member that wrote to it.

mod activity;
mod entry;
mod exit;
mod record;

use std::collections::BTreeMap;

pub use activity::{Activity, Exit, Repeated, SLOT_SECONDS, Slot};
use entry::Entry;
pub use entry::Sign;
pub use exit::{Cause, Quote};
use jiff::Timestamp;
use triage_client::{Fold, Line};

use super::tls_log::{self, TlsLog};

/// One file may join the logs of several nodes.
const MOST_WRITERS: usize = 16;

pub(crate) const NEEDLES: [&str; entry::NEEDLES.len() + tls_log::NEEDLES.len()] = {
    let mut all = [""; entry::NEEDLES.len() + tls_log::NEEDLES.len()];
    let (first, second) = all.split_at_mut(entry::NEEDLES.len());
    first.copy_from_slice(&entry::NEEDLES);
    second.copy_from_slice(tls_log::NEEDLES);
    all
};

#[derive(Debug, Clone, Default)]
pub struct Log {
    pub(crate) tls: TlsLog,
    /// By the host that each line's prefix names.
    pub writers: BTreeMap<Option<String>, Activity>,
}

impl Log {
    pub fn of(text: &str) -> Self {
        let mut log = Self::default();
        for line in text.lines() {
            log.line(line);
        }
        log
    }

    pub(crate) fn slow_lines(&self) -> usize {
        let slots = self.writers.values().flat_map(|writer| writer.slots.values());
        slots.flat_map(|slot| Sign::ALL.map(|sign| slot.of(sign).count as usize)).sum()
    }

    fn writer(&mut self, host: Option<String>) -> Option<&mut Activity> {
        if self.writers.len() >= MOST_WRITERS && !self.writers.contains_key(&host) {
            return None;
        }
        Some(self.writers.entry(host).or_default())
    }

    fn add(&mut self, mut entry: Entry) -> Line {
        let Some(writer) = self.writer(entry.host.take()) else { return Line::Dropped };
        writer.add(entry);
        Line::Kept
    }
}

impl Fold for Log {
    fn line(&mut self, line: &str) -> Line {
        if let Some(entry) = Entry::parse(line) {
            return self.add(entry);
        }
        // The log may end with this line.
        if self.tls.line(line) == Line::Dropped {
            return self.last_line(line);
        }
        if let Some(Entry { host, at, .. }) = Entry::running(line)
            && let Some(writer) = self.writer(host)
        {
            writer.end = writer.end.max(at);
        }
        Line::Kept
    }

    fn last_line(&mut self, line: &str) -> Line {
        Entry::running(line).map_or(Line::Dropped, |entry| self.add(entry))
    }

    fn newest(&self) -> Option<Timestamp> {
        self.writers.values().map(|writer| writer.end).fold(self.tls.newest(), Option::max)
    }
}

/// The lines about TLS and peers as they are, and only the meaning of the others.
pub fn to_save(lines: &str) -> String {
    let mut saved: Vec<String> = Vec::new();
    let mut last_entry = None;
    for line in lines.lines() {
        let entry = Entry::parse(line);
        if entry.is_none() && TlsLog::default().line(line) == Line::Kept {
            saved.push(line.to_owned());
            last_entry = None;
        } else if let Some(entry) = entry.or_else(|| Entry::running(line)) {
            if last_entry.is_some_and(|last| entry.says_all_of(&last)) {
                saved.pop();
            }
            saved.push(entry.saved());
            last_entry = Some(entry);
        }
    }
    saved.into_iter().map(|line| line + "\n").collect()
}

#[cfg(test)]
mod tests;

//! When each dump that gave a plugin evidence was collected: which is newer, and which dates the
//! report.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::folders::Folders;
use super::input_file::DumpId;

/// What one dump gave one plugin.
#[derive(Default)]
pub(super) struct Share {
    pub has_main: bool,
    size: usize,
    newest: Option<Timestamp>,
}

impl Share {
    pub fn add(&mut self, newest: Option<Timestamp>, size: usize) {
        self.newest = self.newest.max(newest);
        self.size += size;
    }
}

struct Span {
    start: Timestamp,
    end: Timestamp,
    /// If not, both are the newest time in its evidence: it was collected then, or later.
    is_stated: bool,
    share: Share,
}

pub(super) struct Spans<'a> {
    folders: &'a Folders,
    by_dump: BTreeMap<DumpId, Span>,
}

impl<'a> Spans<'a> {
    pub fn new(folders: &'a Folders, shares: BTreeMap<DumpId, Share>) -> Self {
        let mut by_dump = BTreeMap::new();
        for (dump, share) in shares {
            let stated = folders.stated(dump, share.newest);
            if let Some((start, end)) = stated.or(share.newest.map(|time| (time, time))) {
                by_dump.insert(dump, Span { start, end, is_stated: stated.is_some(), share });
            }
        }
        Self { folders, by_dump }
    }

    pub fn are_of_one_time(&self) -> bool {
        self.by_dump.len() < 2
    }

    pub fn end(&self, dump: DumpId) -> Option<Timestamp> {
        self.by_dump.get(&dump).map(|span| span.end)
    }

    /// The images of one must-gather run at the same time, and each takes other objects.
    fn are_one_gather(&self, one: DumpId, other: DumpId) -> bool {
        let (first, second) = (&self.by_dump[&one], &self.by_dump[&other]);
        first.start <= second.end
            && second.start <= first.end
            && self.folders.lie_together(one, other)
    }

    /// Whether it is certain that one dump was collected after the other.
    pub fn is_newer(&self, newer: DumpId, older: DumpId) -> bool {
        let (Some(new), Some(old)) = (self.by_dump.get(&newer), self.by_dump.get(&older)) else {
            return false;
        };
        old.is_stated && new.end > old.end && !self.are_one_gather(newer, older)
    }

    /// The name of a whole must-gather that is newer than all these dumps.
    pub fn must_gather_after(&self, older: &BTreeSet<DumpId>) -> Option<&str> {
        for &dump in self.by_dump.keys() {
            if self.folders.is_must_gather(dump)
                && older.iter().all(|&old| self.is_newer(dump, old))
            {
                return Some(self.folders.name(dump).trim_end_matches('/'));
            }
        }
        None
    }

    /// The newest dump. Of one must-gather's images, the one with the main evidence, or the most.
    pub fn leader(&self) -> Option<DumpId> {
        let (&newest, _) =
            self.by_dump.iter().max_by_key(|(_, span)| (span.end, span.is_stated))?;
        let images = self
            .by_dump
            .iter()
            .filter(|(dump, _)| **dump == newest || self.are_one_gather(**dump, newest));
        let weight = |span: &Span| (span.share.has_main, span.is_stated, span.share.size);
        images.max_by_key(|(_, span)| weight(span)).map(|(dump, _)| *dump)
    }

    /// The capture time to judge at. `newest` is the newest time in all that was used.
    pub fn captured(&self, newest: Option<Timestamp>) -> Option<Timestamp> {
        let is_gather = |dump: &DumpId| !self.folders.is_saved(*dump);
        let end = |dump| self.folders.stated(dump, newest).map(|(_, end)| end);
        match self.leader() {
            Some(leader) => Some(leader).filter(is_gather).and_then(end),
            None => self.folders.dumps().filter(is_gather).filter_map(end).max(),
        }
    }
}

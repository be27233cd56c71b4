//! When each dump that gave a plugin evidence was collected: which is newer, and which dates the
//! report.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::folders::{Folders, Home};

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
    by_home: BTreeMap<Home, Span>,
}

impl<'a> Spans<'a> {
    pub fn new(folders: &'a Folders, shares: BTreeMap<Home, Share>) -> Self {
        let span = |(home, share): (Home, Share)| {
            let stated = folders.stated(home, share.newest);
            let (start, end) = stated.or(share.newest.map(|time| (time, time)))?;
            Some((home, Span { start, end, is_stated: stated.is_some(), share }))
        };
        Self { folders, by_home: shares.into_iter().filter_map(span).collect() }
    }

    pub fn are_of_one_time(&self) -> bool {
        self.by_home.len() < 2
    }

    pub fn end(&self, home: Home) -> Option<Timestamp> {
        self.by_home.get(&home).map(|span| span.end)
    }

    /// The images of one must-gather run at the same time, and each takes other objects.
    fn are_one_gather(&self, one: Home, other: Home) -> bool {
        let (first, second) = (&self.by_home[&one], &self.by_home[&other]);
        first.start <= second.end
            && second.start <= first.end
            && self.folders.lie_together(one, other)
    }

    /// Whether it is certain that one dump was collected after the other.
    pub fn is_newer(&self, newer: Home, older: Home) -> bool {
        let (Some(new), Some(old)) = (self.by_home.get(&newer), self.by_home.get(&older)) else {
            return false;
        };
        old.is_stated && new.end > old.end && !self.are_one_gather(newer, older)
    }

    /// The name of a whole must-gather that is newer than all these dumps.
    pub fn must_gather_after(&self, older: &BTreeSet<Home>) -> Option<&str> {
        let mut whole = self.by_home.keys().filter(|home| self.folders.is_must_gather(**home));
        let newer = whole.find(|home| older.iter().all(|old| self.is_newer(**home, *old)))?;
        Some(self.folders.name(*newer).trim_end_matches('/'))
    }

    /// The newest dump. Of one must-gather's images, the one with the main evidence, or the most.
    pub fn leader(&self) -> Option<Home> {
        let (&newest, _) =
            self.by_home.iter().max_by_key(|(_, span)| (span.end, span.is_stated))?;
        let images = self
            .by_home
            .iter()
            .filter(|(home, _)| **home == newest || self.are_one_gather(**home, newest));
        let weight = |span: &Span| (span.share.has_main, span.is_stated, span.share.size);
        images.max_by_key(|(_, span)| weight(span)).map(|(home, _)| *home)
    }

    /// The capture time to judge at. `newest` is the newest time in all that was used.
    pub fn captured(&self, newest: Option<Timestamp>) -> Option<Timestamp> {
        let is_gather = |home: &Home| !self.folders.is_saved(*home);
        let end = |home| self.folders.stated(home, newest).map(|(_, end)| end);
        match self.leader() {
            Some(leader) => Some(leader).filter(is_gather).and_then(end),
            None => self.folders.dumps().filter(is_gather).filter_map(end).max(),
        }
    }
}

//! What one file of objects held, for all plugins together.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use jiff::Timestamp;

use crate::evidence::collected::Entry;

/// Needs are named by their index.
#[derive(Default)]
pub(super) struct Contents {
    pub entries: Vec<(usize, Entry)>,
    /// The needs that a whole list answered.
    pub listed: BTreeSet<usize>,
    /// The needs that met single objects, or one page of a longer list.
    pub sampled: BTreeSet<usize>,
    pub malformed: Vec<(usize, String)>,
    pub has_empty_list: bool,
    pub has_objects: bool,
    /// A list in it is one page of a longer one.
    pub has_page: bool,
    /// The newest time in the objects of each need.
    pub newest: BTreeMap<usize, Timestamp>,
    pub cluster_ids: BTreeSet<String>,
    /// Why reading stopped early.
    pub damage: Option<String>,
}

impl Contents {
    /// Takes out what belongs to one plugin's needs, numbered from 0.
    pub fn take_share(&mut self, range: &Range<usize>) -> Self {
        let newest = self.newest.range(range.clone());
        Self {
            entries: take_numbered(&mut self.entries, range),
            malformed: take_numbered(&mut self.malformed, range),
            listed: share_of(&self.listed, range).collect(),
            sampled: share_of(&self.sampled, range).collect(),
            newest: newest.map(|(at, time)| (at - range.start, *time)).collect(),
            cluster_ids: BTreeSet::new(),
            damage: self.damage.clone(),
            ..*self
        }
    }

    pub fn meets_a_need(&self) -> bool {
        self.has_empty_list || !self.listed.is_empty() || !self.sampled.is_empty()
    }
}

/// The needs in one plugin's range, numbered from 0.
pub(super) fn share_of(all: &BTreeSet<usize>, range: &Range<usize>) -> impl Iterator<Item = usize> {
    all.range(range.clone()).map(|at| at - range.start)
}

fn take_numbered<T>(all: &mut Vec<(usize, T)>, range: &Range<usize>) -> Vec<(usize, T)> {
    // The share is most often everything, so it keeps the buffer.
    let others = all.extract_if(.., |(at, _)| !range.contains(at)).collect();
    let mut share = std::mem::replace(all, others);
    share.iter_mut().for_each(|(at, _)| *at -= range.start);
    share
}

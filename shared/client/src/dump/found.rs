//! What the files hold for one query, which becomes its answer.

use std::collections::BTreeSet;

use jiff::Timestamp;

use super::input_file::{DumpId, InputFile, Role};
use super::spans::Spans;
use crate::evidence::collected::Entry;
use crate::{Answer, Missing, Query, kind};

/// Which of a query's objects a list covers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    All,
    Namespace(Option<String>),
}

impl Scope {
    fn covers(&self, entry: &Entry) -> bool {
        match self {
            Self::All => true,
            Self::Namespace(namespace) => *namespace == entry.namespace,
        }
    }
}

/// What counts only if nothing else is found.
#[derive(Default)]
struct LastResort {
    entries: Vec<Entry>,
    /// Why it is not the whole answer. `None` until a file gives a last resort.
    caveat: Option<String>,
    newest: Option<Timestamp>,
}

pub(super) struct Found<'a> {
    pub query: &'a Query,
    entries: Vec<(Option<DumpId>, Entry)>,
    /// Some file or folder lists them all.
    pub is_whole: bool,
    /// The whole lists that dumps hold.
    lists: BTreeSet<(DumpId, Scope)>,
    /// Why what was found may not be all.
    caveat: Option<String>,
    /// The first file that may hold some of them and could not be read.
    damage: Option<String>,
    /// The dumps with such a file. `None` is any of them.
    damaged_dumps: BTreeSet<Option<DumpId>>,
    /// Why nothing was found, if a `--save` archive or a newer dump tells.
    pub missing: Option<Missing>,
    last_resort: LastResort,
}

impl<'a> Found<'a> {
    pub fn new(query: &'a Query) -> Self {
        Self {
            query,
            entries: Vec::new(),
            is_whole: false,
            lists: BTreeSet::new(),
            caveat: None,
            damage: None,
            damaged_dumps: BTreeSet::new(),
            missing: None,
            last_resort: LastResort::default(),
        }
    }

    pub fn add(&mut self, mut entry: Entry, file: &InputFile) {
        match &file.role {
            Role::Saved(list) => entry.gone_by = list.gone_by(&entry),
            Role::Insights { caveat: Some(_) } => {}
            // The query asks for this one object.
            _ if self.query.name.is_some() => self.is_whole = true,
            Role::Loose if self.caveat.is_none() => {
                self.doubt(&format!("the input has only some {}, not the full list", self.query));
            }
            _ => {}
        }
        self.entries.push((file.dump, entry));
    }

    pub fn add_last_resort(&mut self, entries: impl IntoIterator<Item = Entry>, caveat: &str) {
        self.last_resort.caveat.get_or_insert_with(|| caveat.to_owned());
        self.last_resort.entries.extend(entries);
    }

    pub fn date_last_resort(&mut self, time: Timestamp) {
        self.last_resort.newest = self.last_resort.newest.max(Some(time));
    }

    /// If it is needed, this gives the newest time in its objects.
    pub fn use_last_resort(&mut self) -> Option<Timestamp> {
        if !self.is_nothing() || self.caveat.is_some() {
            return None;
        }
        let LastResort { entries, caveat, newest } = std::mem::take(&mut self.last_resort);
        self.caveat = Some(caveat?);
        self.entries.extend(entries.into_iter().map(|entry| (None, entry)));
        newest
    }

    pub fn listed(&mut self, dump: Option<DumpId>, scope: Scope) {
        self.is_whole = true;
        if let Some(dump) = dump {
            self.lists.insert((dump, scope));
        }
    }

    /// Adds the dumps whose objects stand for the present.
    pub fn add_dumps_to(&self, in_use: &mut BTreeSet<DumpId>) {
        if !self.query.every_snapshot && !self.query.is_identity {
            in_use.extend(self.entries.iter().filter_map(|(dump, _)| *dump));
        }
    }

    /// A newer dump's whole list replaces what an older dump holds. A query for every snapshot
    /// keeps both, and learns which objects are gone.
    pub fn prefer_newer(&mut self, spans: &Spans) {
        if spans.are_of_one_time() || self.query.is_identity {
            return;
        }
        let sound = Vec::from_iter(self.lists.iter().filter(|(dump, _)| !self.is_damaged(*dump)));
        if self.query.every_snapshot {
            for (dump, entry) in &mut self.entries {
                entry.gone_by = entry.gone_by.or(replaced_at(entry, *dump, &sound, spans));
            }
            return;
        }
        self.entries.retain(|(dump, entry)| replaced_at(entry, *dump, &sound, spans).is_none());
        self.doubt_if_only_older(spans);
    }

    fn is_damaged(&self, dump: DumpId) -> bool {
        self.damaged_dumps.contains(&None) || self.damaged_dumps.contains(&Some(dump))
    }

    /// A must-gather makes no folder for a kind without objects, so the older's may all be gone.
    fn doubt_if_only_older(&mut self, spans: &Spans) {
        if self.entries.is_empty() {
            return;
        }
        let mut dumps = BTreeSet::from_iter(self.lists.iter().map(|(dump, _)| *dump));
        for (dump, _) in &self.entries {
            // A file outside any dump may be of any time.
            let Some(dump) = dump else { return };
            dumps.insert(*dump);
        }
        let Some(newer) = spans.must_gather_after(&dumps) else { return };
        let reason = format!("{newer} has no {}, and the other dump is older", self.query);
        self.is_whole = false;
        // The cluster deletes a request within a day, and most within an hour or two.
        if *self.query.kind == kind::CSR {
            self.entries.clear();
            (self.caveat, self.missing) = (None, Some(Missing::NotInInput(reason)));
        } else {
            self.caveat = Some(reason);
        }
    }

    pub fn doubt(&mut self, caveat: &str) {
        self.caveat.get_or_insert_with(|| caveat.to_owned());
    }

    pub fn damaged(&mut self, cause: &str, dump: Option<DumpId>) {
        self.damaged_dumps.insert(dump);
        self.damage.get_or_insert_with(|| cause.to_owned());
    }

    pub fn is_nothing(&self) -> bool {
        self.entries.is_empty() && !self.is_whole && self.damage.is_none()
    }

    /// Damage that leaves the answer in doubt. A named object is whole once any copy is read.
    pub fn damage(&self) -> Option<&String> {
        let has_named_object = self.query.name.is_some() && !self.entries.is_empty();
        if has_named_object { None } else { self.damage.as_ref() }
    }

    /// `unused` tells of files that could not be used, which may be why main evidence is missing.
    pub fn answer(self, unused: &str) -> Answer<Entry> {
        let (query, is_empty, damage) =
            (self.query, self.entries.is_empty(), self.damage().cloned());
        let mut entries = self.entries.into_iter().map(|(_, entry)| entry).collect();
        Entry::merge(&mut entries, query.every_snapshot);
        if let Some(damage) = damage {
            if is_empty {
                return Answer::Missing(Missing::Unreadable(damage));
            }
            return Answer::Partial(entries, damage);
        }
        if self.is_whole {
            return Answer::Complete(entries);
        }
        let lacks_named_object = is_empty && query.name.is_some();
        if let Some(caveat) = self.caveat
            && !lacks_named_object
        {
            return Answer::Partial(entries, caveat);
        }
        if !is_empty {
            return Answer::Partial(entries, format!("the input may not have all {query}"));
        }
        let unused = if query.is_main { unused } else { "" };
        let absent = || Missing::NotInInput(format!("the input has no {query}{unused}"));
        Answer::Missing(self.missing.unwrap_or_else(absent))
    }
}

/// When the first newer dump was collected that has a whole list which this entry belongs in.
fn replaced_at(
    entry: &Entry,
    dump: Option<DumpId>,
    lists: &[&(DumpId, Scope)],
    spans: &Spans,
) -> Option<Timestamp> {
    let dump = dump?;
    let newer = lists.iter().filter(|(of, scope)| spans.is_newer(*of, dump) && scope.covers(entry));
    newer.filter_map(|(of, _)| spans.end(*of)).min()
}

//! What the files hold for one query, which becomes its answer.

use std::collections::BTreeSet;

use super::folders::Home;
use super::input_file::{InputFile, Role};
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

pub(super) struct Found<'a> {
    pub query: &'a Query,
    entries: Vec<(Option<Home>, Entry)>,
    /// Some file or folder lists them all.
    pub is_whole: bool,
    /// The whole lists that dumps hold.
    lists: BTreeSet<(Home, Scope)>,
    /// Why what was found may not be all.
    caveat: Option<String>,
    /// The first file that may hold some of them and could not be read.
    damage: Option<String>,
    /// The dumps with such a file. `None` is any of them.
    damaged_homes: BTreeSet<Option<Home>>,
    /// Why nothing was found, if a `--save` archive or a newer dump tells.
    pub missing: Option<Missing>,
    /// What counts only if nothing else is found, and why it is not the whole answer.
    last_resort: Option<(Vec<Entry>, String)>,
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
            damaged_homes: BTreeSet::new(),
            missing: None,
            last_resort: None,
        }
    }

    pub fn add(&mut self, mut entry: Entry, file: &InputFile) {
        match (&file.role, &self.query.name) {
            (Role::Saved(list), _) => entry.gone_by = list.gone_by(&entry),
            (Role::Insights { caveat: Some(_) }, _) => {}
            // The query asks for this one object.
            (_, Some(_)) => self.is_whole = true,
            (Role::Loose, None) if self.caveat.is_none() => {
                self.doubt(&format!("the input has only some {}, not the full list", self.query));
            }
            (_, None) => {}
        }
        self.entries.push((file.home, entry));
    }

    pub fn add_last_resort(&mut self, entries: impl IntoIterator<Item = Entry>, caveat: &str) {
        self.last_resort.get_or_insert_with(|| (Vec::new(), caveat.to_owned())).0.extend(entries);
    }

    /// Tells whether it was needed.
    pub fn use_last_resort(&mut self) -> bool {
        if !self.is_nothing() || self.caveat.is_some() {
            return false;
        }
        let Some((entries, caveat)) = self.last_resort.take() else { return false };
        self.entries.extend(entries.into_iter().map(|entry| (None, entry)));
        self.caveat = Some(caveat);
        true
    }

    pub fn listed(&mut self, home: Option<Home>, scope: Scope) {
        self.is_whole = true;
        self.lists.extend(home.map(|home| (home, scope)));
    }

    /// The dumps whose objects stand for the present.
    pub fn homes(&self) -> impl Iterator<Item = Home> {
        let is_present = !self.query.every_snapshot && !self.query.is_identity;
        self.entries.iter().filter_map(move |(home, _)| home.filter(|_| is_present))
    }

    /// A newer dump's whole list replaces what an older dump holds. A query for every snapshot
    /// keeps both, and learns which objects are gone.
    pub fn prefer_newer(&mut self, spans: &Spans) {
        if spans.are_of_one_time() || self.query.is_identity {
            return;
        }
        let is_sound =
            |home: Home| ![None, Some(home)].iter().any(|it| self.damaged_homes.contains(it));
        let lists: Vec<_> = self.lists.iter().filter(|(home, _)| is_sound(*home)).collect();
        let replaced_by = |home: Option<Home>, entry: &Entry| {
            let is_newer = |list: Home| home.is_some_and(|home| spans.is_newer(list, home));
            let newer = lists.iter().filter(|(list, scope)| is_newer(*list) && scope.covers(entry));
            newer.filter_map(|(list, _)| spans.end(*list)).min()
        };
        if self.query.every_snapshot {
            for (home, entry) in &mut self.entries {
                entry.gone_by = entry.gone_by.or(replaced_by(*home, entry));
            }
            return;
        }
        self.entries.retain(|(home, entry)| replaced_by(*home, entry).is_none());
        self.doubt_if_only_older(spans);
    }

    /// A must-gather makes no folder for a kind without objects, so the older's may all be gone.
    fn doubt_if_only_older(&mut self, spans: &Spans) {
        let homes = self.entries.iter().map(|(home, _)| *home);
        let Some(homes) = homes
            .chain(self.lists.iter().map(|(home, _)| Some(*home)))
            .collect::<Option<BTreeSet<_>>>()
        else {
            return;
        };
        let Some(newer) = spans.must_gather_after(&homes).filter(|_| !self.entries.is_empty())
        else {
            return;
        };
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

    pub fn damaged(&mut self, cause: &str, home: Option<Home>) {
        self.damaged_homes.insert(home);
        self.damage.get_or_insert_with(|| cause.to_owned());
    }

    pub fn is_nothing(&self) -> bool {
        self.entries.is_empty() && !self.is_whole && self.damage.is_none()
    }

    /// Damage that leaves the answer in doubt. A named object is whole once any copy is read.
    pub fn damage(&self) -> Option<&String> {
        self.damage.as_ref().filter(|_| self.query.name.is_none() || self.entries.is_empty())
    }

    /// `unused` tells of files that could not be used, which may be why main evidence is missing.
    pub fn answer(self, unused: &str) -> Answer<Entry> {
        let (query, is_empty, damage) =
            (self.query, self.entries.is_empty(), self.damage().cloned());
        let mut entries = self.entries.into_iter().map(|(_, entry)| entry).collect();
        Entry::merge(&mut entries, query.every_snapshot);
        if let Some(damage) = damage {
            return match is_empty {
                true => Answer::Missing(Missing::Unreadable(damage)),
                false => Answer::Partial(entries, damage),
            };
        }
        if self.is_whole {
            return Answer::Complete(entries);
        }
        if let Some(caveat) = self.caveat.filter(|_| !is_empty || query.name.is_none()) {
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

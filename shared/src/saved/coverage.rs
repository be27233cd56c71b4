//! How much of each query the files answered.

use crate::evidence::collected::Entry;
use crate::{Answer, Missing, Query};

#[derive(Default)]
pub(super) struct Coverage {
    pub entries: Vec<Entry>,
    /// Some file or folder lists them all.
    pub is_whole: bool,
    /// Why what was found may not be all.
    pub caveat: Option<String>,
    /// The first file that may hold some of them and could not be read.
    pub damage: Option<String>,
    /// Why a `--save` archive has none.
    pub recorded: Option<Missing>,
}

impl Coverage {
    pub fn doubt(&mut self, caveat: impl Into<String>) {
        self.caveat.get_or_insert_with(|| caveat.into());
    }

    pub fn damaged(&mut self, cause: &str) {
        self.damage.get_or_insert_with(|| cause.to_owned());
    }

    /// Whether damage leaves the answer in doubt. A named object is whole once any copy is read.
    pub fn is_damaged(&self, query: &Query) -> bool {
        self.damage.is_some() && (query.name.is_none() || self.entries.is_empty())
    }

    /// `unused` tells of files that nothing could read, which may be why something is missing.
    pub fn answer(mut self, query: &Query, unused: &str) -> Answer<Entry> {
        Entry::merge(&mut self.entries, query.every_snapshot);
        let damage = self.is_damaged(query).then_some(self.damage).flatten();
        let is_empty = self.entries.is_empty();
        match (damage, self.caveat, self.recorded) {
            (Some(damage), ..) if is_empty => Answer::Missing(Missing::Unreadable(damage)),
            (Some(damage), ..) => Answer::Partial(self.entries, damage),
            _ if self.is_whole => Answer::Complete(self.entries),
            (_, Some(caveat), _) if !is_empty || query.name.is_none() => {
                Answer::Partial(self.entries, caveat)
            }
            (.., Some(recorded)) if is_empty => Answer::Missing(recorded),
            _ if is_empty => {
                Answer::Missing(Missing::NotInInput(format!("the input has no {query}{unused}")))
            }
            _ => Answer::Partial(self.entries, format!("the input may not have all {query}")),
        }
    }
}

//! What an analysis knows beside its model.

use std::rc::Rc;

use jiff::Timestamp;
use triage_client::{
    Answer, Clock, ClusterIdentity, Extents, Need, Objects, Provenance, SourceKind, Unusable,
};
use triage_health::{Commands, Moment};

use crate::lent::Lent;

/// What an analysis knows about its evidence as a whole.
#[derive(Debug, Clone)]
pub struct Context {
    /// The server, or the inputs.
    pub source: String,
    pub cluster: ClusterIdentity,
    /// The moment to judge at.
    pub as_of: Timestamp,
    pub clock: Clock,
    /// When collecting a dump began: an object in it may have been read as early as this.
    pub collected_from: Option<Timestamp>,
    /// Of several inputs, the fullest.
    pub source_kind: SourceKind,
    pub commands: Commands,
    pub(crate) unusable: Vec<Unusable>,
    /// Caveats that belong in the first line.
    pub(crate) notes: Vec<String>,
    /// Why no answer from this evidence can count as whole, such as a truncated archive.
    pub(crate) failures: Vec<String>,
    pub(crate) extents: Extents,
    /// Why each read that counts was forbidden, timed out or met damage.
    pub(crate) failed_reads: Vec<String>,
    lent: Rc<Lent>,
}

impl Context {
    pub(crate) fn new(read: Provenance, commands: Commands, lent: Lent) -> Self {
        Self {
            source: read.source,
            cluster: read.cluster,
            as_of: read.as_of,
            clock: read.clock,
            collected_from: read.collected_from,
            source_kind: read.source_kind,
            commands,
            unusable: read.unusable,
            notes: read.notes,
            failures: read.failures,
            extents: read.extents,
            failed_reads: read.failed_reads,
            lent: Rc::new(lent),
        }
    }

    /// A context with no source behind it, for tests of an analysis.
    pub fn at(as_of: Timestamp, plugin: &str) -> Self {
        Self {
            source: String::new(),
            cluster: ClusterIdentity::default(),
            as_of,
            clock: Clock::Flag,
            collected_from: None,
            source_kind: SourceKind::Files,
            commands: Commands::plain(plugin),
            unusable: Vec::new(),
            notes: Vec::new(),
            failures: Vec::new(),
            extents: Extents::default(),
            lent: Rc::default(),
            failed_reads: Vec::new(),
        }
    }

    pub fn now(&self) -> Moment {
        Moment { at: self.as_of, is_lower_bound: self.clock == Clock::NewestInFiles }
    }

    /// The answer to a check's own need, which the plugin's model does not hold.
    pub fn objects<T: 'static>(&self, need: &Objects<T>) -> &Answer<T> {
        self.lent.answer(&need.id())
    }

    /// How much is known of a need that was claimed: one answer for each of its queries.
    pub fn extent_of(&self, need: &dyn Need) -> Vec<&Answer<()>> {
        self.extents.of(need)
    }

    /// Why the first read that failed did so.
    pub fn failed_read(&self) -> Option<&str> {
        self.failed_reads.first().map(String::as_str)
    }

    /// Whether the input is a kind of dump that holds few of the cluster's objects.
    pub fn is_small_dump(&self) -> bool {
        SourceKind::SMALL_DUMPS.contains(&self.source_kind)
    }

    /// The context of a report that joins others: the same source, at their newest time, and
    /// without the gaps that they report themselves.
    pub fn joining<'a>(&self, parts: impl IntoIterator<Item = &'a Self>) -> Self {
        let dated = parts.into_iter().filter(|part| part.clock != Clock::Wall);
        let newest = dated.max_by_key(|part| part.as_of).unwrap_or(self);
        Self {
            source: self.source.clone(),
            cluster: self.cluster.clone(),
            commands: self.commands.clone(),
            clock: newest.clock,
            ..Self::at(newest.as_of, "")
        }
    }

    /// Why an answer that was complete in an earlier reading is not complete in this one.
    pub(crate) fn lost_since(&self, earlier: &Self) -> Option<String> {
        self.extents.lost_since(&earlier.extents)
    }
}

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Commands, Skipped};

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
    /// Files that could not be used.
    pub(crate) skipped: Vec<Skipped>,
    /// Caveats that belong in the first line.
    pub(crate) notes: Vec<String>,
    /// Why no answer from this evidence can count as whole, such as a truncated archive.
    pub(crate) failures: Vec<String>,
    /// For each need that was claimed, why its answer is not complete.
    pub(crate) gaps: BTreeMap<String, Option<String>>,
    /// Why each read that counts was forbidden, timed out or met damage.
    pub(crate) failed_reads: Vec<String>,
}

/// What a source is, which decides what it can hold. The fullest comes last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SourceKind {
    /// Anything may be in them.
    #[default]
    Files,
    /// From `talosctl support`. Of the cluster's objects, it has the Nodes and the pods of `kube-system`.
    Talos,
    Insights,
    MustGather,
    Cluster,
}

/// Which cluster a report is about. What is unknown is null.
#[derive(Debug, Clone, Default, PartialEq, Serialize, schemars::JsonSchema)]
pub struct ClusterIdentity {
    /// OpenShift's cluster ID.
    pub id: Option<String>,
    /// OpenShift's cluster domain.
    pub name: Option<String>,
    /// The kubeconfig context that was used.
    pub context: Option<String>,
    /// OpenShift's newest release, for a fleet's table.
    #[serde(skip)]
    pub version: Option<String>,
    /// Its control plane runs in another cluster.
    #[serde(skip)]
    pub(crate) is_hosted: bool,
}

/// Where [`Context::as_of`] comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Clock {
    Flag,
    Server,
    Capture,
    /// The newest time in loose files: they were written then or later, maybe much later.
    NewestInFiles,
    Wall,
}

impl Context {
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
            skipped: Vec::new(),
            notes: Vec::new(),
            failures: Vec::new(),
            gaps: BTreeMap::new(),
            failed_reads: Vec::new(),
        }
    }

    /// Why the first read that failed did so.
    pub fn failed_read(&self) -> Option<&str> {
        self.failed_reads.first().map(String::as_str)
    }

    /// Whether the input is a kind of dump that holds few of the cluster's objects.
    pub fn is_small_dump(&self) -> bool {
        matches!(self.source_kind, SourceKind::Talos | SourceKind::Insights)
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
    pub(crate) fn lost_since(&self, earlier: &Self) -> Option<&str> {
        let was_complete = |need: &String| earlier.gaps.get(need).is_some_and(Option::is_none);
        self.gaps.iter().filter(|(need, _)| was_complete(need)).find_map(|(_, gap)| gap.as_deref())
    }
}

impl Clock {
    pub(crate) fn describe(self) -> &'static str {
        match self {
            Self::Flag => "--now",
            Self::Server => "the server's clock",
            Self::Capture => "capture time",
            Self::NewestInFiles => "the newest time in the input",
            Self::Wall => "this machine's clock",
        }
    }
}

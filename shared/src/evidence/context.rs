use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::{Commands, Missing, Skipped};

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
    pub commands: Commands,
    /// Files that could not be used.
    pub(crate) skipped: Vec<Skipped>,
    /// Caveats that belong in the first line.
    pub(crate) notes: Vec<String>,
    /// Why no answer from this evidence can count as whole, such as a truncated archive.
    pub(crate) failures: Vec<String>,
    /// For each need that was claimed, why its answer is not complete.
    pub(crate) gaps: BTreeMap<String, Option<String>>,
    pub(crate) failed_reads: Vec<Missing>,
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
            commands: Commands::plain(plugin),
            skipped: Vec::new(),
            notes: Vec::new(),
            failures: Vec::new(),
            gaps: BTreeMap::new(),
            failed_reads: Vec::new(),
        }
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

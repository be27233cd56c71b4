//! Where evidence is from, and when it was read.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::answer::Answer;
use super::{Need, NeedId, Needs};

/// What is known about one plugin's evidence as a whole.
#[derive(Debug, Clone)]
pub struct Provenance {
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
    pub unusable: Vec<Unusable>,
    /// Caveats that belong in the first line.
    pub notes: Vec<String>,
    /// Why no answer from this evidence can count as whole, such as a truncated archive.
    pub failures: Vec<String>,
    pub extents: Extents,
    /// Why each read that counts was forbidden, timed out or met damage.
    pub failed_reads: Vec<String>,
}

/// How much is known of each need that was claimed.
#[derive(Debug, Clone, Default)]
pub struct Extents(pub(crate) BTreeMap<NeedId, Answer<()>>);

impl Extents {
    /// One for each query or kind of text of this need. What was left out has none.
    pub fn of(&self, need: &dyn Need) -> Vec<&Answer<()>> {
        Needs::ids_of(need).iter().filter_map(|id| self.0.get(id)).collect()
    }

    /// Why an answer that was complete in an earlier reading is not complete in this one.
    pub fn lost_since(&self, earlier: &Self) -> Option<String> {
        let was_complete = |id: &NeedId| earlier.0.get(id).is_some_and(Answer::is_complete);
        self.0.iter().filter(|(id, _)| was_complete(id)).find_map(|(_, extent)| extent.gap())
    }
}

/// A file or an object that could not be used.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unusable {
    pub reason: String,
    /// It would only have added detail, so the run goes on.
    pub is_detail: bool,
}

impl Unusable {
    pub(crate) fn needed(reason: impl ToString) -> Self {
        Self { reason: reason.to_string(), is_detail: false }
    }
}

/// What a source is, which decides what it can hold. The fullest comes last.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SourceKind {
    /// Anything may be in them.
    #[default]
    Files,
    /// A `--save` archive of several plugins, from a release that did not have this one.
    EarlierArchive,
    /// From `talosctl support`. Of the cluster's objects, it has the Nodes and the pods of `kube-system`.
    Talos,
    Insights,
    MustGather,
    Cluster,
}

impl SourceKind {
    /// These hold few of the cluster's objects.
    pub const SMALL_DUMPS: &[Self] = &[Self::EarlierArchive, Self::Talos, Self::Insights];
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
    pub is_hosted: bool,
}

/// Where [`Provenance::as_of`] comes from.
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

impl Clock {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Flag => "--now",
            Self::Server => "the server's clock",
            Self::Capture => "capture time",
            Self::NewestInFiles => "the newest time in the input",
            Self::Wall => "this machine's clock",
        }
    }
}

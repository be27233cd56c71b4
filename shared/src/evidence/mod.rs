//! What a plugin asks for, and what it gets, whichever source fills it.

mod answer;
pub(crate) mod collected;
mod context;
mod needs;
pub(crate) mod text;

pub use answer::{Answer, Gone, Missing};
pub use context::{Clock, ClusterIdentity, Context, SourceKind};
pub use needs::{Needs, ObjectsKey, Query, TextKey};
pub(crate) use needs::{ObjectNeed, TextNeed};
pub use text::{Document, Fold, Line, Origin, PodLog, Sample, Text, TextKind, Weight};

//! What a plugin asks for, and what it gets, whichever source fills it.

mod answer;
pub(crate) mod collected;
mod denial;
mod need_id;
mod needs;
mod provenance;
mod query;
mod right;
pub(crate) mod text;
mod whole;

pub use answer::{Answer, Gone, Missing};
pub use denial::Denial;
pub use need_id::NeedId;
pub(crate) use needs::ObjectNeed;
pub use needs::{Need, Needs, Objects, Texts};
pub use provenance::{Clock, ClusterIdentity, Extents, Provenance, SourceKind, Unusable};
pub use query::{Query, Selection};
pub use right::{Grant, Right};
pub use text::{Document, Fold, Line, Origin, PodLog, Sample, Text, TextKind, Weight};
pub use whole::Whole;

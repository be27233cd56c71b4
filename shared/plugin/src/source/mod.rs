//! A cluster or a set of files, and how inspections read it.

mod batch;
pub(crate) mod identity;
mod inspection;
mod inspector;
mod origin;

pub use batch::Batch;
pub use inspection::{Gather, Inspection};
pub use inspector::Inspector;
pub use origin::Source;
pub(crate) use origin::SourceFlags;

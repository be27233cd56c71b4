//! The JSON shape, and the first line.

pub mod compare;
mod parts;
mod problem;
mod since;
mod summary;
mod triage;

pub use parts::{Parts, Reports};
pub use problem::{PluginFinding, Problem, Rest};
pub use since::{Comparison, Earlier};
pub use triage::{Triage, build};

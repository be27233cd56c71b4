//! `kubectl fallback`: which static-pod revision runs on each control-plane node, why a new one
//! failed, and how to undo the cause. `docs/architecture.md` says what each module holds.

mod args;
mod catalogue;
mod checks;
mod commands;
mod evidence;
mod gather;
mod model;
mod needs;
mod plan;
mod render;
mod report;

pub use commands::{Fallback, Inspect};
pub use evidence::{message, startup};
pub use report::Inspection;

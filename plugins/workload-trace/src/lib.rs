//! `kubectl workload-trace`: why an operator or workload does not run. The graph and its rules are
//! in `triage_health::graph`. `docs/architecture.md` says what each module holds.

mod args;
mod catalogue;
mod checks;
mod commands;
mod evidence;
mod gather;
mod model;
mod needs;
mod render;
mod report;

pub use commands::{Inspect, WorkloadTrace};
pub use render::{draw_chains, draw_not_traced};
pub use report::Trace;

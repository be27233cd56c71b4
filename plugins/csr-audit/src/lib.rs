//! `kubectl csr-audit`: why each CSR is pending, and which ones are safe to approve.
//! `docs/architecture.md` says what each module holds.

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

pub use commands::{CsrAudit, Inspect, InspectExpiry};
pub use evidence::parse;
pub use model::expiry::Restart;
pub use report::Inspection;
pub use report::expiry::Expiry;

//! `kubectl cert-audit`: which certificate is broken or will expire, and who renews it.
//! `docs/architecture.md` says what each module holds.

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

pub use commands::{CertAudit, Inspect};
pub use report::Audit;

//! `approve`, `deny` and `prune`: from the model to a plan or a refusal, and to the result's words.

mod approve;
mod change;
pub mod contest;
mod deny;
mod intent;
mod outcome;
mod prune;
mod watch;

pub use approve::Approval;
pub use intent::{Intent, Request, propose};
pub use watch::Watch;

//! The one way that a plugin writes. A plugin implements [`Remedy`], and one driver does the rest:
//! it checks rights, asks, backs up, sends pinned writes, and judges again after a conflict.

mod apply;
mod backup;
mod driver;
mod journal;
mod plan;
mod remedy;
mod result;
mod rights;
mod rounds;
mod wait;
mod writer;

pub use apply::{Applied, Confirmed};
pub use driver::Run;
pub(crate) use driver::run;
pub use plan::{Change, Patch, PatchOp, Plan, Step, Target, Undo};
pub use remedy::{Attempt, Conclusion, Proposal, Recheck, Refusal, Remedy};
pub use result::{Outcome, State, WriteResult};
pub use rights::Right;
pub use triage_client::trim::pointer;
pub use wait::{Look, TimedOut, Wait};
pub use writer::{Decision, WriteFlags, Writer};

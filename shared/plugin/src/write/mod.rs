//! The one way that a plugin writes. A plugin implements [`Remedy`], and one driver does the rest:
//! it checks rights, asks, backs up, sends pinned writes, and judges again after a conflict.

mod apply;
mod attempt;
mod backup;
mod conclusion;
mod driver;
mod journal;
mod plan;
mod remedy;
mod result;
mod rights;
mod rounds;
mod run;
mod step;
mod wait;
mod writer;

pub use apply::Confirmed;
pub use attempt::{Applied, Attempt, Recheck};
pub use conclusion::{Conclusion, Refusal};
pub(crate) use driver::drive;
pub use plan::{Plan, Undo};
pub use remedy::{Proposal, Remedy};
pub use result::{Outcome, State, WriteResult};
pub use rights::Right;
pub use run::Run;
pub use step::{Change, Patch, PatchOp, Step, Target};
pub use triage_client::trim::pointer;
pub use wait::{Look, TimedOut, Wait};
pub use writer::{Decision, WriteFlags, Writer};

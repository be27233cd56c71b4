//! What Kubernetes' and OpenShift's objects mean, and findings. Nothing here does I/O or reads a
//! clock. Two plugins that see one fact report it through the same function, so that it is joined.

mod code;
mod commands;
mod finding;
mod moment;
mod no_ready_worker;
pub mod object;
mod operator_down;
mod unexplained;

pub use code::{Code, Severity};
pub use commands::{Commands, Next, NextKind};
pub use finding::{Finding, Links, Objection, Subject};
pub use moment::Moment;
pub use no_ready_worker::{NO_READY_WORKER, NodeHealth};
pub use operator_down::OPERATOR_DOWN;
pub use unexplained::UNEXPLAINED_CONDITION;

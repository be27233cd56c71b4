//! What Kubernetes' and OpenShift's objects mean, and findings. Nothing here does I/O or reads a
//! clock. Two plugins that see one fact report it through the same function, so that it is joined.

pub mod alert;
pub mod certificate;
mod code;
mod commands;
pub mod etcd;
mod finding;
pub mod graph;
pub mod hosted;
mod moment;
pub mod node;
pub mod object;
pub mod operator;
mod operator_down;
mod unexplained;

pub use code::{Code, Severity};
pub use commands::{Commands, Next, NextKind};
pub use finding::{Finding, Links, Objection, Step, Subject};
pub use moment::Moment;
pub use node::NO_READY_WORKER;
pub use operator_down::OPERATOR_DOWN;
pub use unexplained::UNEXPLAINED_CONDITION;

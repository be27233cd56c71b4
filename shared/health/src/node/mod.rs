//! Whether a node is down, since when, and why. Every plugin asks here.

mod conditions;
mod down;
pub mod journal;
mod liveness;
mod workers;

pub use conditions::{named_not_ready, unexplained};
pub use down::{Down, Excuse, NODE_NOT_READY, RESTART, is_drain_open};
pub use liveness::{Lease, Liveness, STALE_AFTER, Silence};
pub use workers::{NO_READY_WORKER, no_ready_worker};

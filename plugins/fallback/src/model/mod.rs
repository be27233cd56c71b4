//! What the evidence means: each node's state, what blocks a rollout, the suspects, and the fix.

mod blame;
pub mod blocker;
pub mod compare;
pub mod conditions;
pub mod diff;
pub mod failure;
pub mod fix;
pub mod goal;
mod health;
mod installers;
mod naming;
pub mod node;
pub mod origin;
pub mod pod;
pub mod redeploy;
mod rejection;
pub mod revert;
mod rollout;
mod stall;
pub mod strays;
pub mod suspects;
#[cfg(test)]
pub mod tests;
mod trace;

pub use rollout::{Rollout, Rollouts};

//! `kubectl fallback`: which static-pod revision runs on each control-plane node, why a new one
//! failed, and how to take the cause back.

mod cli;
mod codes;
mod compare;
mod diagnosis;
mod diff;
mod gather;
pub mod message;
mod objects;
mod operand;
mod remedy;
mod revision;
mod revisions;
mod wait;

pub use cli::Fallback;

//! What the plugins' reports say together, and what changed between two such moments.

pub mod access;
pub mod comparison;
pub mod differences;
pub mod flapping;
pub mod overview;
pub mod problems;
pub mod snapshot;
mod state;
pub mod watchlist;

pub use state::{Gate, Health, Outline, missing_answers};

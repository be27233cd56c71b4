//! What the user asks for, and what comes of it.

use super::change::SpecChange;
use crate::args::{RedeployArgs, RevertArgs};
use crate::catalogue::Operand;

/// The write that the user asked for.
pub enum Request {
    Revert(RevertArgs),
    Redeploy(RedeployArgs),
}

pub enum Action {
    Write(Box<SpecChange>),
    /// Nothing is left to write. If a failure still shows, `past` is the revision to get beyond.
    Nothing {
        why: String,
        past: Option<(Operand, u32)>,
    },
}

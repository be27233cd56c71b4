//! What depends on what in a cluster, and the one walk from a symptom down to its cause.
//!
//! [`Graph`] holds the objects. The rule of each kind, in `rules`, says whether one object is
//! unwell, why as far as it shows, and what it may suffer from. [`walk`] follows those links.
//!
//! The graph notes each thing that a rule asks for as a [`Want`]. So a reader can walk, fetch what
//! was wanted, and walk again, and never reads what is well.

mod chain;
mod index;
pub mod kinds;
pub mod messages;
mod reference;
mod rules;
mod selector;
mod walk;
mod want;

pub use chain::{Cause, Chain, Fault, Link, Look, Standing};
pub use index::{Graph, Log, Objects};
pub use reference::{Kind, Ref};
pub use walk::walk;
pub use want::{List, LogId, Want, Wanted};

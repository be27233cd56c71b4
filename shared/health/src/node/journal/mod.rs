//! What a kubelet's journal says of its node, and of the node's static pods.
//!
//! A healthy start logs most of these errors for a while. So a journal only explains a fault that
//! the objects show, and only by the lines that still hold.

mod cause;
mod message;
mod read;
mod select;
mod static_pod;
#[cfg(test)]
mod tests;

pub use cause::{Sign, signs};
pub use message::{KubeletFault, NODE_NEEDLES, STATIC_POD_NEEDLES};
pub use read::{Journal, Said, is_excerpt, is_journal};
pub use select::{JournalFile, NodeJournal};
pub use static_pod::{Complaint, Obstacle, complaint};

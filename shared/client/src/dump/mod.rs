//! Dumps, archives and files as a source: where each keeps a kind, and the answers that they give.
//! Each input is read once, forwards, and never unpacked to disk.

mod answers;
pub mod cross_check;
mod folders;
mod found;
mod input_file;
mod inputs;
pub(crate) mod layout;
mod objects;
mod reader;
pub(crate) mod save;
pub mod save_path;
mod spans;

pub(crate) use reader::read;

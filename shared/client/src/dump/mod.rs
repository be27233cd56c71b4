//! Dumps, archives and files as a source: where each keeps a kind, and the answers that they give.
//! Each input is read once, forwards, and never unpacked to disk.

mod answers;
mod contents;
pub mod cross_check;
mod dialect;
mod folders;
mod found;
mod input_file;
mod inputs;
mod layout;
mod manifest;
mod objects;
mod reader;
pub(crate) mod save;
pub mod save_path;
mod spans;
mod texts;

pub(crate) use reader::read;

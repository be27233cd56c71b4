//! Dumps, archives and files as a source. Each is read once, forwards, and never unpacked.

mod answers;
mod file;
mod folders;
mod found;
mod input_file;
mod inputs;
mod json;
mod layout;
mod objects;
mod reader;
pub(crate) mod save;
mod sniff;
mod times;
mod walk;
mod yaml;

pub use file::{create_private, read_text};
pub(crate) use reader::read;
pub use yaml::parse_yaml;

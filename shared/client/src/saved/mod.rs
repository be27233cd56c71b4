//! Dumps, archives and files as a source. Each is read once, forwards, and never unpacked.

mod answers;
pub mod backup_name;
mod compression;
#[doc(hidden)]
pub mod cross_check;
mod cut;
mod file;
mod folders;
mod found;
mod input_file;
mod inputs;
mod json;
mod layout;
mod lookahead;
mod objects;
mod parts;
mod pasted;
mod reader;
mod runtime_log;
pub(crate) mod save;
pub mod save_path;
mod sniff;
mod spans;
mod times;
mod walk;
mod whitespace;
mod yaml;
mod yaml_list;

pub use file::{append_line, create_private, read_text};
pub(crate) use reader::read;
pub use yaml::parse_yaml;

//! How one file is parsed. It does not matter here where the file lies.

pub(crate) mod cross_check;
pub(crate) mod cut;
mod field_sets;
pub(crate) mod json;
pub(crate) mod lookahead;
pub(crate) mod parts;
pub(crate) mod pasted;
pub(crate) mod piece;
pub(crate) mod runtime_log;
pub(crate) mod sniff;
pub(crate) mod text;
pub(crate) mod times;
mod whitespace;
pub(crate) mod yaml;
mod yaml_header;
mod yaml_lines;
pub(crate) mod yaml_list;

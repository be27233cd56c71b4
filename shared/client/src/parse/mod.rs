//! How one file is parsed. It does not matter here where the file lies.

pub(crate) mod cut;
pub(crate) mod json;
pub(crate) mod lookahead;
pub(crate) mod parts;
pub(crate) mod pasted;
pub(crate) mod runtime_log;
pub(crate) mod sniff;
pub(crate) mod times;
pub(crate) mod whitespace;
pub(crate) mod yaml;
pub(crate) mod yaml_list;

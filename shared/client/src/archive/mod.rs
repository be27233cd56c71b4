//! How a stream is unpacked and walked, and how our own files are written.

pub mod backup_name;
pub(crate) mod compression;
pub(crate) mod file;
pub(crate) mod walk;

//! How a stream is unpacked and walked, and how our own files are written.

pub mod backup_name;
pub(crate) mod compression;
pub(crate) mod stream;
pub(crate) mod walk;
pub(crate) mod write;

//! Each report as a page, and in the plugin's own formats.

mod health;
mod inspection;
pub mod timeline;

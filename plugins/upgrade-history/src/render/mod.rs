//! Each report as a page, and in the plugin's own formats.

mod inspection;
mod markdown;
mod timeline;

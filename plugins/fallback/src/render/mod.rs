//! Each report as a page.

mod diff;
mod inspection;
mod revisions;
mod wait;

//! The one check that is this plugin's own.

pub mod alerts;

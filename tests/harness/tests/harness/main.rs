//! The harness's own tests: a plugin's test proves nothing if these fail.

mod control_plane;
mod proxy;
mod runner;

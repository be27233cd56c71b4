//! The harness's own tests: a plugin's test proves nothing if these fail.

mod control_plane;
mod kubelet;
mod proxy;
mod runner;

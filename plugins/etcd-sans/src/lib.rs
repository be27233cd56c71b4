//! `kubectl etcd-sans`: do etcd's certificates cover the hosts that its members dial?
//! `docs/architecture.md` says what each module holds.

mod args;
mod catalogue;
mod checks;
mod commands;
mod evidence;
mod gather;
mod model;
mod needs;
mod plan;
mod render;
mod report;

pub use commands::{EtcdSans, Inspect};
pub use evidence::{health, log, member_list, metrics, object_count, peer_log, tls_log, url};
pub use report::Inspection;

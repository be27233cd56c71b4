//! `kubectl etcd-sans`: do etcd's certificates hold the names that its members dial?
//!
//! `gather` reads the evidence, `model` ties members to their nodes and certificates and predicts
//! each link, `findings` words what is wrong, and `reissue` is the one write.

mod analyse;
mod catalogue;
pub mod certificate;
mod cli;
mod evidence;
mod findings;
mod gather;
pub mod member_list;
mod model;
mod objects;
mod reissue;
mod render;
mod report;
pub mod tls_log;
pub mod url;

pub use cli::EtcdSans;

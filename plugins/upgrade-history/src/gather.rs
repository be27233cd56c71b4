//! What each report reads, from a cluster or from files.

mod both;
mod drains;
mod history;
mod logs;
mod operator_logs;

pub use history::GatherHistory;
pub use operator_logs::TimelineGather;

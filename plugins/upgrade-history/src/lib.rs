//! `kubectl upgrade-history`: the record of each OpenShift update, and a timeline of its operators.
//! `docs/architecture.md` says what each module holds.

mod args;
mod catalogue;
mod checks;
mod commands;
mod evidence;
mod gather;
mod model;
mod needs;
mod render;
mod report;

pub use args::Target;
pub use commands::{Inspect, InspectTimeline, UpgradeHistory};
pub use evidence::parse;
pub use model::course::Pace;
pub use model::force::Forced;
pub use render::timeline::{Case, draw_timeline};
pub use report::Inspection;
pub use report::health::NodeReport;
pub use report::timeline::TimelineReport;

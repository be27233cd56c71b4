//! What the components' messages and logs say. Each parser knows one component.

mod create;
mod image;
mod last_words;
mod names;
mod route;
mod schedule;
mod words;

pub(super) use create::Refusal;
pub(super) use image::{Pull, PullError};
pub use last_words::{LastWords, Level, LogTail};
pub(super) use names::{Missing, mentions, services_in, webhook_in};
pub(super) use route::{RouteError, is_about_routes};
pub(super) use schedule::{Obstacle, obstacles, scheduler_message};
pub use words::brief;
pub(super) use words::{after, after_last_quote, between, has_any, innermost};

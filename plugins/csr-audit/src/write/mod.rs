//! The subcommands that write: each plans, confirms, applies and checks.

mod approve;
mod issuance;
mod permission;
mod remove;
mod settle;
mod watch;

pub use approve::approve;
pub use remove::{deny, prune};
use triage::Session;
use triage::write::{Outcome, State};

/// A table lists this many of the requests that were left alone. The summary counts them all.
const LEFT_SHOWN: usize = 20;

fn left_shown(session: &Session) -> usize {
    if session.format() == "table" { LEFT_SHOWN } else { usize::MAX }
}

fn count_done(outcomes: &[Outcome]) -> usize {
    outcomes.iter().filter(|outcome| outcome.state == State::Done).count()
}

/// Why the run failed, if any of these was not done.
fn shortfall(outcomes: &[Outcome], done: &str) -> Option<String> {
    let failed = outcomes.len() - count_done(outcomes);
    let is_certain = outcomes.iter().all(|outcome| outcome.state != State::Unknown);
    let not = if is_certain { "not" } else { "not known to be" };
    (failed > 0).then(|| format!("{} {not} {done}", triage::text::count(failed, "request")))
}

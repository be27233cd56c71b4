//! The command line.

use std::time::Duration;

use upgrade_history::Target;

#[derive(clap::Args)]
pub struct Args {
    /// Also check that an update to this version is safe to start. Exits 1 if a plugin cannot tell
    #[arg(long, value_name = "VERSION", value_parser = Target::parse)]
    pub to: Option<Target>,
    /// Also check that the nodes come back by themselves after a shutdown this long, such as 21d
    #[arg(long, value_name = "DURATION", value_parser = triage_text::parse_period)]
    pub off_for: Option<Duration>,
}

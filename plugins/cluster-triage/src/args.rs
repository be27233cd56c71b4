//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use triage_text as text;
use upgrade_history::Target;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// Also check that an update to this version is safe to start. Exits 1 if a plugin cannot tell
    #[arg(long, value_name = "VERSION", value_parser = Target::parse)]
    pub to: Option<Target>,
    /// Also check that the nodes come back by themselves after a shutdown this long, such as 21d
    #[arg(long, value_name = "DURATION", value_parser = text::parse_period)]
    pub off_for: Option<Duration>,
    /// Say what changed since this JSON report, --save archive or dump of the same cluster
    #[arg(long, value_name = "EARLIER", conflicts_with = "watch")]
    pub since: Option<PathBuf>,
    #[command(flatten)]
    pub watch: WatchFlags,
}

#[derive(Clone, Copy, clap::Args)]
pub struct WatchFlags {
    /// Keep running, and print one line for each change
    #[arg(short, long)]
    pub watch: bool,
    /// With --watch, exit 0 as soon as the cluster has this state
    #[arg(long, value_name = "STATE", requires = "watch")]
    pub until: Option<Until>,
    /// With --watch, stop after this long [default: never]
    #[arg(long, value_name = "DURATION", requires = "watch", value_parser = text::parse_duration)]
    pub timeout: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Until {
    Healthy,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the roles and bindings that a reader needs, for `kubectl apply -f -`
    Roles(RolesArgs),
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct RolesArgs {
    /// The user who gets the rights
    #[arg(long, value_name = "NAME", value_parser = subject_name)]
    pub user: Option<String>,
    /// The group that gets the rights
    #[arg(long, value_name = "NAME", value_parser = subject_name)]
    pub group: Option<String>,
    /// The service account that gets the rights, as NAMESPACE:NAME, or as NAME with -n
    #[arg(long, value_name = "NAME", value_parser = subject_name)]
    pub service_account: Option<String>,
}

fn subject_name(name: &str) -> Result<String, String> {
    if name.trim().is_empty() || name.contains(char::is_control) {
        return Err("expected a name on one line".to_owned());
    }
    Ok(name.to_owned())
}

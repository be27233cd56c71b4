//! The plugin's own flags and subcommands.

use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;
use semver::Version;
use triage_text as text;

const GRACE: &str = "5s";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Check whether the cluster can update to this version, such as 4.18.5 or 4.18
    #[arg(long, value_name = "VERSION", value_parser = Target::parse)]
    pub to: Option<Target>,

    /// Report on this hosted cluster, from its management cluster
    #[arg(long, value_name = "NAMESPACE/NAME", value_parser = HostedName::parse)]
    pub hosted: Option<HostedName>,

    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Show what each operator, pool and node did over time
    Timeline(TimelineArgs),
    /// Save each change of the update status in a ledger file, which -f can read
    Record(RecordArgs),
}

#[derive(Debug, clap::Args)]
pub struct TimelineArgs {
    /// Show only the newest update to this version
    #[arg(long, value_name = "VERSION")]
    pub update: Option<String>,

    /// Show only this operator, and list each of its changes. Repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub operator: Vec<String>,

    /// Show only this node, and list each of its changes. Repeatable
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub node: Vec<String>,

    /// Do not read the operators' logs from the cluster
    #[arg(long)]
    pub no_logs: bool,

    /// Start at this time: 2024-10-24T14:00:00Z, or 90m for 90 minutes ago
    #[arg(long, value_name = "TIME", value_parser = Bound::parse)]
    pub since: Option<Bound>,

    /// End at this time, in the same format as --since
    #[arg(long, value_name = "TIME", value_parser = Bound::parse)]
    pub until: Option<Bound>,

    /// How long a rollout may continue after the operator reports its new version
    #[arg(long, value_name = "DURATION", default_value = GRACE, value_parser = text::parse_duration)]
    pub grace: Duration,
}

/// As with no flags.
impl Default for TimelineArgs {
    fn default() -> Self {
        let grace = text::parse_duration(GRACE).expect("the default is a duration");
        let (operator, node) = (Vec::new(), Vec::new());
        Self { update: None, operator, node, no_logs: false, since: None, until: None, grace }
    }
}

#[derive(Debug, clap::Args)]
pub struct RecordArgs {
    /// The ledger file. If it exists, new records are appended
    #[arg(value_name = "FILE.jsonl")]
    pub file: PathBuf,

    /// Record what has changed since the last run, then exit. Use this from cron
    #[arg(long)]
    pub once: bool,
}

/// One end of a window.
#[derive(Debug, Clone, Copy)]
pub enum Bound {
    At(Timestamp),
    Ago(Duration),
}

impl Bound {
    fn parse(word: &str) -> Result<Self, String> {
        text::parse_time(word).map(Self::At).or_else(|expected| {
            let ago = text::parse_duration(word).map(Self::Ago);
            ago.map_err(|_| format!("{expected}, or a duration such as 90m"))
        })
    }

    pub fn resolve(self, now: Timestamp) -> Timestamp {
        match self {
            Self::At(at) => at,
            Self::Ago(ago) => now.checked_sub(ago).unwrap_or(Timestamp::MIN),
        }
    }
}

/// The version given with `--to`.
#[derive(Debug, Clone)]
pub struct Target {
    pub name: String,
    pub version: Version,
    /// Only a minor was named, as in `4.18`.
    pub is_series: bool,
}

impl Target {
    pub fn parse(word: &str) -> Result<Self, String> {
        let name = word.strip_prefix('v').unwrap_or(word).to_owned();
        let exact = Version::parse(&name).ok();
        let is_series = exact.is_none();
        let version = exact.or_else(|| Version::parse(&format!("{name}.0")).ok());
        let version = version.ok_or("expected a version such as 4.18.5 or 4.18")?;
        Ok(Self { name, version, is_series })
    }
}

/// The HostedCluster given with `--hosted`.
#[derive(Debug, Clone)]
pub struct HostedName {
    pub namespace: String,
    pub name: String,
}

impl HostedName {
    pub fn parse(word: &str) -> Result<Self, String> {
        match word.split('/').collect::<Vec<_>>()[..] {
            [namespace, name] if !namespace.is_empty() && !name.is_empty() => {
                Ok(Self { namespace: namespace.to_owned(), name: name.to_owned() })
            }
            _ => Err("expected NAMESPACE/NAME, such as clusters/prod".to_owned()),
        }
    }
}

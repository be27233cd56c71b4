use std::path::PathBuf;

use clap::{Args, ValueEnum};
use jiff::Timestamp;
use triage_client::cluster::ConnectionFlags;
use triage_health::Severity;
use triage_text as text;

use crate::fleet::FleetFlags;
use crate::gate::Ignore;

#[derive(Debug, Args)]
pub(crate) struct Flags {
    /// Read this instead of a cluster: a dump's folder or archive, a JSON or YAML file, a log, or -
    /// for standard input. Repeatable
    #[arg(
        short = 'f',
        long,
        value_name = "PATH",
        global = true,
        help_heading = "Input and output"
    )]
    pub from: Vec<PathBuf>,

    /// Output format
    #[arg(
        short,
        long,
        value_name = "FORMAT",
        default_value = "table",
        global = true,
        help_heading = "Input and output"
    )]
    pub output: String,

    /// Check the state as of this time [default: the server's clock, or the dump's capture time]
    #[arg(long, value_name = "TIME", value_parser = text::parse_time, global = true, help_heading = "Input and output")]
    pub now: Option<Timestamp>,

    /// Also write the evidence read, so that -f FILE gives the same report
    #[arg(long, value_name = "FILE.tar.gz", global = true, help_heading = "Input and output")]
    pub save: Option<PathBuf>,

    /// When to use colour. NO_COLOR is honoured
    #[arg(
        long,
        value_name = "WHEN",
        default_value = "auto",
        global = true,
        help_heading = "Input and output"
    )]
    pub color: clap::ColorChoice,

    /// Exit 3 on a finding of this severity or worse
    #[arg(
        long,
        value_name = "SEVERITY",
        default_value = "error",
        global = true,
        help_heading = "Exit code"
    )]
    pub fail_on: FailOn,

    /// Do not count this finding for the exit code. Repeatable
    #[arg(long, value_name = "CODE[:OBJECT]", global = true, help_heading = "Exit code")]
    pub ignore: Vec<Ignore>,

    /// Exit 1 if this check, or with `all` any check, was skipped. Repeatable
    #[arg(
        long,
        value_name = "CHECK",
        value_delimiter = ',',
        global = true,
        help_heading = "Exit code"
    )]
    pub require: Vec<String>,

    #[command(flatten)]
    pub fleet: FleetFlags,

    #[command(flatten)]
    pub connection: ConnectionFlags,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
pub(crate) enum FailOn {
    Error,
    Warning,
    Never,
}

impl FailOn {
    pub fn severity(self) -> Option<Severity> {
        match self {
            Self::Error => Some(Severity::Error),
            Self::Warning => Some(Severity::Warning),
            Self::Never => None,
        }
    }
}

//! The command line.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use triage::text;
use triage::write::WriteFlags;

use crate::catalogue::Operand;

#[derive(clap::Args)]
pub struct Args {
    /// Look only at this operand [default: all four]
    #[arg(long, value_name = "NAME", global = true)]
    pub operand: Option<Operand>,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show what differs between two revisions' config and pod manifest
    ///
    /// Without --operand, this takes the operand that is failing or rolling out, or else
    /// kube-apiserver.
    Diff {
        /// The revision to start from [default: the last good one, or the one before the latest]
        #[arg(value_name = "A")]
        older: Option<u32>,
        /// The revision to compare it with [default: the failed one, or the latest]
        #[arg(value_name = "B")]
        newer: Option<u32>,
    },
    /// List the revisions, each with its reason and where it runs
    Revisions,
    /// Take back the override that broke the failed revision, and keep the others
    Revert {
        #[command(flatten)]
        args: RevertArgs,
        #[command(flatten)]
        flags: RemedyFlags,
    },
    /// Force a new revision of the same config, after a failure that was not the config's
    Redeploy {
        #[command(flatten)]
        args: RedeployArgs,
        #[command(flatten)]
        flags: RemedyFlags,
    },
    /// Wait until the rollout has settled or has fallen back, through restarts of the API server
    Wait(WaitArgs),
}

/// The flags that both writes have.
#[derive(Debug, clap::Args)]
pub struct RemedyFlags {
    /// Then wait until a newer revision has settled on every node
    #[arg(long, conflicts_with = "dry_run")]
    pub wait: bool,
    #[command(flatten)]
    pub timeout: Timeout,
    #[command(flatten)]
    pub write: WriteFlags,
}

#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
pub struct RevertArgs {
    /// Take back this suspect, as the report names it, or every suspect under it. Repeatable
    #[arg(long, value_name = "PATH")]
    pub path: Vec<String>,
    /// Pin the last good revision's value as an override. Without this, the default returns
    #[arg(long)]
    pub restore: bool,
}

#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
pub struct RedeployArgs {
    /// Redeploy even though a suspect is still in place, or a node that is down holds up the rollout
    #[arg(long)]
    pub force: bool,
}

#[derive(Debug, clap::Args)]
pub struct Timeout {
    /// Give up waiting after this long. 0 looks once
    #[arg(long, value_name = "DURATION", default_value = "30m", value_parser = text::parse_duration)]
    pub timeout: Duration,
}

/// What to wait for.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Until {
    /// Every node runs the latest revision
    Settled,
    /// A node has fallen back from the latest revision
    Fallback,
}

#[derive(Debug, clap::Args)]
pub struct WaitArgs {
    /// The state to wait for
    #[arg(long = "for", value_name = "STATE", default_value = "settled")]
    pub until: Until,
    /// Count only a revision newer than this one, as after a change of your own
    #[arg(long, value_name = "REVISION", requires = "operand")]
    pub after_revision: Option<u32>,
    #[command(flatten)]
    pub timeout: Timeout,
}

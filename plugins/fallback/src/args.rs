//! The command line.

use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;
use triage_plugin::write::WriteFlags;
use triage_text as text;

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
    /// Remove the override that broke the new revision, or one that you name, and keep the others
    Revert {
        #[command(flatten)]
        args: RevertArgs,
        #[command(flatten)]
        flags: RemedyFlags,
    },
    /// Force a new revision with the same config. Use it when the config did not cause the failure
    Redeploy {
        #[command(flatten)]
        args: RedeployArgs,
        #[command(flatten)]
        flags: RemedyFlags,
    },
    /// Wait until the rollout finishes or falls back. The API server may restart meanwhile
    Wait(WaitArgs),
}

/// The flags that both writes have.
#[derive(Debug, clap::Args)]
pub struct RemedyFlags {
    /// Then wait until every node runs a newer revision
    #[arg(long, conflicts_with = "dry_run")]
    pub wait: bool,
    #[command(flatten)]
    pub timeout: Timeout,
    #[command(flatten)]
    pub write: WriteFlags,
}

#[derive(Debug, Clone, Default, clap::Args)]
#[group(skip)]
pub struct RevertArgs {
    /// Remove this override in any state of the rollout, or every suspect under this path. Repeatable
    #[arg(long, value_name = "PATH")]
    pub path: Vec<String>,
    /// Set the override to the last good revision's value. Without this flag, the default value applies
    #[arg(long)]
    pub restore: bool,
}

#[derive(Debug, Clone, clap::Args)]
#[group(skip)]
pub struct RedeployArgs {
    /// Redeploy even if a suspect is still set, or a node that is not ready blocks the rollout
    #[arg(long)]
    pub force: bool,
}

#[derive(Debug, clap::Args)]
pub struct Timeout {
    /// Stop waiting after this long. 0 checks once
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
    /// Wait for a revision newer than this one, such as after your own change
    #[arg(long, value_name = "REVISION", requires = "operand")]
    pub after_revision: Option<u32>,
    #[command(flatten)]
    pub timeout: Timeout,
}

//! The command line.

use triage::write::WriteResult;
use triage::{Exit, Plugin, Session, Slot, Spec, schema};

use crate::codes;
use crate::compare::path::leaves;
use crate::diagnosis::{self, Inspection};
use crate::diff::{self, RevisionDiff};
use crate::gather::{Depth, gather};
use crate::operand::Operand;
use crate::remedy::{Redeploy, Remedy, RemedyFlags, Revert};
use crate::revisions::{self, RevisionList};
use crate::wait::{Wait, WaitResult};

/// The plugin, for [`triage::main`].
pub struct Fallback;

#[derive(clap::Args)]
pub struct Args {
    /// Look only at this operand [default: all four]
    #[arg(long, value_name = "NAME", global = true)]
    operand: Option<Operand>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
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
        revert: Revert,
        #[command(flatten)]
        flags: RemedyFlags,
    },
    /// Force a new revision of the same config, after a failure that was not the config's
    Redeploy {
        #[command(flatten)]
        redeploy: Redeploy,
        #[command(flatten)]
        flags: RemedyFlags,
    },
    /// Wait until the rollout has settled or has fallen back, through restarts of the API server
    Wait(Wait),
}

impl Plugin for Fallback {
    const SPEC: &'static Spec = &Spec {
        name: "fallback",
        about: "Did a control-plane node fall back to an older revision, and why?",
        examples: &[
            ("Which revision runs on each node, and what broke the latest", ""),
            ("The same from a must-gather", "-f must-gather.tar.gz"),
            ("What differs between two revisions of etcd", "diff 7 8 --operand etcd"),
            ("Remove the override that broke it, and wait until all is well", "revert --wait"),
            ("Get that as a kubectl command, from a dump", "revert --dry-run -f must-gather/"),
            ("Wait for a rollout to finish", "wait --timeout 20m"),
        ],
        formats: &[],
        codes: codes::ALL,
        checks: codes::CHECKS,
    };

    type Args = Args;

    async fn run(args: Args, session: &Session) -> anyhow::Result<Exit> {
        let operands = args.operand.as_ref().map_or(&Operand::ALL[..], std::slice::from_ref);
        match args.command {
            None => {
                let (evidence, context) = gather(session, operands, Depth::Settings).await?;
                session.finish(diagnosis::analyse(&evidence, &context))
            }
            Some(Command::Diff { older, newer }) => {
                let (evidence, context) = gather(session, operands, Depth::All).await?;
                session.finish(diff::analyse(&evidence, (older, newer), &context))
            }
            Some(Command::Revisions) => {
                let (evidence, context) = gather(session, operands, Depth::Settings).await?;
                session.finish(revisions::analyse(&evidence, &context))
            }
            Some(Command::Revert { revert, flags }) => {
                Remedy::Revert(revert).run(&flags, operands, session).await
            }
            Some(Command::Redeploy { redeploy, flags }) => {
                Remedy::Redeploy(redeploy).run(&flags, operands, session).await
            }
            Some(Command::Wait(wait)) => wait.run(operands, session).await,
        }
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![
            schema::<Inspection>(),
            schema::<RevisionDiff>(),
            schema::<RevisionList>(),
            schema::<WaitResult>(),
            schema::<WriteResult>(),
        ]
    }

    async fn complete(slot: Slot<'_>, session: &Session) -> Vec<String> {
        let depth = match slot.arg {
            "path" => Depth::None,
            "older" | "newer" | "after_revision" => Depth::Settings,
            _ => return Vec::new(),
        };
        let Ok((evidence, _)) = gather(session, &Operand::ALL, depth).await else {
            return Vec::new();
        };
        let mut names: Vec<String> = match depth {
            Depth::None => (evidence.iter().flat_map(|evidence| evidence.operator.known()))
                .flat_map(|operator| leaves(&operator.spec.overrides))
                .map(|(path, _)| path.to_string())
                .collect(),
            _ => (evidence.iter().flat_map(|evidence| evidence.revisions.kept.keys()))
                .map(u32::to_string)
                .collect(),
        };
        names.sort();
        names.dedup();
        names
    }
}

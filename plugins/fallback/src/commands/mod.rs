//! The subcommands. Each only wires the other modules together.

mod complete;
mod inspect;
mod remedy;
mod spec;
mod wait;

pub use inspect::Inspect;
use triage_plugin::{Exit, Plugin, Session, Slot, Spec, schema};

use crate::args::{Args, Command};
use crate::plan::Request;
use crate::report;

/// The plugin, for [`triage_plugin::main`].
pub struct Fallback;

impl Plugin for Fallback {
    const SPEC: &'static Spec = &spec::SPEC;

    type Args = Args;

    async fn run(Args { operand, command }: Args, session: &Session) -> anyhow::Result<Exit> {
        match command {
            None => session.inspect(&inspect::rollouts(operand)).await,
            Some(Command::Diff { older, newer }) => {
                session.inspect(&inspect::diff(operand, (older, newer))).await
            }
            Some(Command::Revisions) => session.inspect(&inspect::revisions(operand)).await,
            Some(Command::Revert { args, flags }) => {
                let remedy = remedy::Remedy { request: Request::Revert(args), operand, flags };
                session.remedy(&remedy, &remedy.flags.write).await
            }
            Some(Command::Redeploy { args, flags }) => {
                let remedy = remedy::Remedy { request: Request::Redeploy(args), operand, flags };
                session.remedy(&remedy, &remedy.flags.write).await
            }
            Some(Command::Wait(args)) => wait::run(&args, operand, session).await,
        }
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![
            schema::<report::Inspection>(),
            schema::<report::diff::RevisionDiff>(),
            schema::<report::revisions::RevisionList>(),
            schema::<report::wait::WaitResult>(),
            schema::<triage_plugin::write::WriteResult>(),
        ]
    }

    async fn complete(slot: Slot<'_>, session: &Session) -> Vec<String> {
        complete::names(slot, session.source()).await
    }
}

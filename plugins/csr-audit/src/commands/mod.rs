//! The subcommands. Each only wires the other modules together.

mod complete;
mod contest;
mod expiry;
mod inspect;
mod remedy;
mod spec;
mod wait;
mod watch;

pub use expiry::InspectExpiry;
pub use inspect::Inspect;
use triage_plugin::{Exit, Plugin, Session, Slot, Spec, schema};

use crate::args::{Args, Command};
use crate::plan::Request;
use crate::report;

/// The plugin, for [`triage_plugin::main`].
pub struct CsrAudit;

impl Plugin for CsrAudit {
    const SPEC: &'static Spec = &spec::SPEC;

    type Args = Args;

    async fn run(args: Args, session: &Session) -> anyhow::Result<Exit> {
        match args.command {
            None => {
                session.inspect(&Inspect::new(args.filter, &args.inventory, &args.metrics)?).await
            }
            Some(Command::Approve(args)) => remedy::run(Request::Approve(args), session).await,
            Some(Command::Deny(args)) => remedy::run(Request::Deny(args), session).await,
            Some(Command::Prune(args)) => remedy::run(Request::Prune(args), session).await,
            Some(Command::Expiry(args)) => session.inspect(&InspectExpiry::from_args(&args)).await,
        }
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![
            schema::<report::Inspection>(),
            schema::<report::expiry::Expiry>(),
            schema::<triage_plugin::write::WriteResult>(),
        ]
    }

    async fn complete(slot: Slot<'_>, session: &Session) -> Vec<String> {
        complete::names(slot, session.source()).await
    }
}

//! The subcommands. Each only wires the other modules together.

mod complete;
mod inspect;
mod record;
mod timeline;

pub use inspect::Inspect;
pub use timeline::InspectTimeline;
use triage_plugin::{Exit, Plugin, Session, Slot, Spec, schema};

use crate::args::{Args, Command};
use crate::{catalogue, report};

/// The plugin, for [`triage_plugin::main`].
pub struct UpgradeHistory;

impl Plugin for UpgradeHistory {
    const SPEC: &'static Spec = &catalogue::SPEC;

    type Args = Args;

    async fn run(Args { to, hosted, command }: Args, session: &Session) -> anyhow::Result<Exit> {
        match command {
            None => session.inspect(&Inspect::new(to).hosted(hosted)).await,
            Some(Command::Timeline(args)) => session.inspect(&InspectTimeline::new(args)).await,
            Some(Command::Record(args)) => record::run(&args, session).await,
        }
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![schema::<report::Inspection>(), schema::<report::timeline::TimelineReport>()]
    }

    async fn complete(slot: Slot<'_>, session: &Session) -> Vec<String> {
        complete::names(slot, session.source()).await
    }
}

//! The subcommands. Each only wires the other modules together.

mod complete;
mod inspect;
mod reissue;

pub use inspect::Inspect;
use triage_plugin::{Exit, Plugin, Session, Slot, Spec, schema};

use crate::args::{Args, Command};
use crate::{catalogue, report};

/// The plugin, for [`triage_plugin::main`].
pub struct EtcdSans;

impl Plugin for EtcdSans {
    const SPEC: &'static Spec = &catalogue::SPEC;

    type Args = Args;

    async fn run(Args { evidence, command }: Args, session: &Session) -> anyhow::Result<Exit> {
        match command {
            None => session.inspect(&Inspect::new(&evidence, session.source())?).await,
            Some(Command::Reissue(args)) => {
                session.remedy(&reissue::Remedy::new(&args, session.source())?, &args.write).await
            }
        }
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![schema::<report::Inspection>(), schema::<triage_plugin::write::WriteResult>()]
    }

    async fn complete(slot: Slot<'_>, session: &Session) -> Vec<String> {
        complete::names(slot, session.source()).await
    }
}

//! The commands. They only wire the other modules together.

mod inspect;
mod roles;
mod since;
mod watch;

use triage_plugin::{Exit, Plugin, Session, Slot, Spec, schema};

use crate::args::{Args, Command};
use crate::{catalogue, render, report};

/// The plugin, for [`triage_plugin::main`].
pub struct ClusterTriage;

impl Plugin for ClusterTriage {
    const SPEC: &'static Spec = &catalogue::SPEC;

    type Args = Args;

    fn spec() -> &'static Spec {
        &catalogue::JOINED_SPEC
    }

    async fn run(args: Args, session: &Session) -> anyhow::Result<Exit> {
        let Args { command, to, off_for, since, watch } = args;
        let inspect = inspect::Inspect::new(to, off_for, session.output());
        match (command, since) {
            (Some(Command::Roles(args)), _) => roles::run(args, session).await,
            (None, _) if watch.watch => watch::run(&inspect, watch, session).await,
            (None, Some(earlier)) => {
                session.inspect(&since::InspectSince { inspect, earlier }).await
            }
            (None, None) => session.inspect(&inspect).await,
        }
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![schema::<report::Triage>(), render::watch::schema()]
    }

    async fn complete(slot: Slot<'_>, session: &Session) -> Vec<String> {
        upgrade_history::UpgradeHistory::complete(slot, session).await
    }
}

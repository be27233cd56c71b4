//! The one command. It only wires the other modules together.

mod inspect;

use triage_plugin::{Exit, Plugin, Session, Slot, Spec, schema};

use crate::args::Args;
use crate::{catalogue, report};

/// The plugin, for [`triage_plugin::main`].
pub struct ClusterTriage;

impl Plugin for ClusterTriage {
    const SPEC: &'static Spec = &catalogue::SPEC;

    type Args = Args;

    fn spec() -> &'static Spec {
        &catalogue::JOINED_SPEC
    }

    async fn run(args: Args, session: &Session) -> anyhow::Result<Exit> {
        session.inspect(&inspect::Inspect::new(args, session.output())).await
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![schema::<report::Triage>()]
    }

    async fn complete(slot: Slot<'_>, session: &Session) -> Vec<String> {
        upgrade_history::UpgradeHistory::complete(slot, session).await
    }
}

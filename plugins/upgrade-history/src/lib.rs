//! `kubectl upgrade-history`: the record of each OpenShift update, and a timeline of its operators.

mod args;
mod catalogue;
mod event;
mod gather;
mod history;
mod ledger;
mod markdown;
mod objects;
pub mod parse;
mod release;
mod remembered;
mod timeline;
mod when;

use args::{Args, Command};
use objects::{ClusterOperator, ClusterVersion};
use triage::{Exit, Plugin, Query, Session, Slot, Spec, kind};

/// The plugin, for [`triage::main`].
pub struct UpgradeHistory;

impl Plugin for UpgradeHistory {
    const SPEC: &'static Spec = &catalogue::SPEC;
    type Args = Args;

    async fn run(args: Args, session: &Session) -> anyhow::Result<Exit> {
        match args.command {
            None => {
                let (evidence, context) = gather::history(session).await?;
                session.finish(history::analyse(&evidence, args.to.as_ref(), &context))
            }
            Some(Command::Timeline(options)) => {
                let (evidence, context) = gather::timeline(session).await?;
                session.finish(timeline::analyse(evidence, &options, &context)?)
            }
            Some(Command::Record(options)) => ledger::record(&options, session).await,
        }
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![triage::schema::<history::History>(), triage::schema::<timeline::Timeline>()]
    }

    async fn complete(slot: Slot<'_>, session: &Session) -> Vec<String> {
        let Ok(cluster) = session.cluster().await else { return Vec::new() };
        let status = async || {
            let query = Query::get(&kind::CLUSTER_VERSION, objects::VERSION_NAME);
            let version = cluster.read::<ClusterVersion>(query).await.into_known().pop();
            version.unwrap_or_default().status
        };
        match slot.arg {
            "operator" => {
                let operators = cluster.read(Query::list(&kind::CLUSTER_OPERATOR)).await;
                operators.map(|operator: ClusterOperator| operator.metadata.name).into_known()
            }
            "update" => status().await.history.into_iter().map(|entry| entry.version).collect(),
            "to" => {
                let status = status().await;
                let conditional = status.conditional_updates.into_iter().map(|it| it.release);
                let offered = status.available_updates.into_iter().chain(conditional);
                offered.map(|release| release.version).collect()
            }
            _ => Vec::new(),
        }
    }
}

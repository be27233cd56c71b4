//! Names for tab completion.

use triage_client::{Query, kind};
use triage_health::object::{ClusterOperator, ClusterVersion, Node};
use triage_plugin::{Slot, Source};

use crate::needs::{operators_query, version_query};

pub async fn names(slot: Slot<'_>, source: &Source) -> Vec<String> {
    let Ok(cluster) = source.cluster().await else { return Vec::new() };
    let status = async || {
        let version = cluster.read::<ClusterVersion>(version_query()).await.into_known().pop();
        version.unwrap_or_default().status
    };
    match slot.arg {
        "operator" => {
            let operators = cluster.read(operators_query()).await;
            operators.map(|operator: ClusterOperator| operator.metadata.name).into_known()
        }
        "node" => {
            let nodes = cluster.read(Query::list(&kind::NODE)).await;
            nodes.map(|node: Node| node.metadata.name).into_known()
        }
        "update" => status().await.history.into_iter().map(|entry| entry.version).collect(),
        "to" => {
            let status = status().await;
            let conditional = status.conditional_updates.into_iter().map(|update| update.release);
            let offered = status.available_updates.into_iter().chain(conditional);
            offered.map(|release| release.version).collect()
        }
        _ => Vec::new(),
    }
}

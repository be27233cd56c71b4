//! The evidence about drains. From a cluster, only the pods of the nodes that drain are read.

use futures::{StreamExt, stream};
use serde::Deserialize;
use triage_client::cluster::{Cluster, Failure};
use triage_client::{Answer, Document, Gathered, Missing, Origin, Text, kind};
use triage_health::object::{Pod, or_default};
use triage_text as text;

use super::logs;
use crate::evidence::drain::{DrainEvidence, NodePods};
use crate::evidence::nodes::Node;
use crate::evidence::parse::alerts::{BudgetAlert, budget_alerts};
use crate::evidence::parse::drain::{CONTROLLER, MACHINE_CONFIG_NAMESPACE};
use crate::model::phase::may_be_draining;
use crate::needs;

/// The pods of this many nodes are read, those that have failed or drained longest first.
const MOST_NODES: usize = 50;
const AT_ONCE: usize = 8;

pub async fn take(gathered: &mut Gathered, nodes: &[Node], is_dump: bool) -> DrainEvidence {
    let mut draining: Vec<&Node> = nodes.iter().filter(|node| may_be_draining(node)).collect();
    draining.sort_by_key(|node| (!node.daemon().is_degraded(), node.cordoned_at()));
    draining.truncate(MOST_NODES);
    if let Some(cluster) = gathered.cluster()
        && !draining.is_empty()
    {
        let reads =
            stream::iter(0..draining.len()).map(|at| pods_on(&cluster, draining[at].name()));
        let (lists, log) = futures::join!(
            reads.buffered(AT_ONCE).collect::<Vec<_>>(),
            logs::of_container(gathered, &cluster, MACHINE_CONFIG_NAMESPACE, CONTROLLER),
        );
        for (node, list) in draining.iter().zip(lists) {
            let origin = Origin::named(format!("pods on {}", node.name()));
            gathered.supply(&needs::PODS, origin, list.as_deref().map_err(Missing::clone));
        }
        // It names what the eviction rules cannot, such as an admission webhook that refuses.
        gathered.read_pod_logs(&needs::DRAIN_LOGS, log, logs::TAIL).await;
    }
    let budgets = match gathered.objects(&needs::BUDGETS) {
        Answer::Complete(budgets) if is_dump => Answer::Partial(
            budgets,
            "a dump has only the disruption budgets of the namespaces that it gathered".into(),
        ),
        budgets => budgets,
    };
    let alerts = alerts(gathered.texts(&needs::ALERTS));
    DrainEvidence {
        budgets,
        pods: gathered.texts(&needs::PODS).map(|text| text.content),
        logs: gathered.texts(&needs::DRAIN_LOGS).map(|text| text.content),
        events: [&needs::DRAIN_EVENTS, &needs::OLD_DRAIN_EVENTS]
            .into_iter()
            .flat_map(|key| gathered.objects(key).into_known())
            .collect(),
        alerts,
    }
}

fn alerts(files: Answer<Text<Document>>) -> Answer<BudgetAlert> {
    let (mut alerts, mut damaged) = (Vec::new(), None);
    for file in files.known() {
        match budget_alerts(&file.content.0) {
            Some(more) => alerts.extend(more),
            None => damaged = Some(format!("{} is not a valid list of alerts", file.origin.name)),
        }
    }
    match damaged {
        Some(why) => Answer::Partial(alerts, why),
        None => files.map_all(|_| alerts),
    }
}

#[derive(Deserialize)]
struct PodPage {
    metadata: PageMeta,
    #[serde(deserialize_with = "or_default")]
    items: Vec<Pod>,
}

#[derive(Deserialize)]
struct PageMeta {
    #[serde(default, rename = "continue")]
    token: String,
}

/// The node's [`NodePods`], as a line of JSON.
async fn pods_on(cluster: &Cluster, node: &str) -> Result<String, Missing> {
    let selector = text::url_component(&format!("spec.nodeName={node}"));
    let read = async {
        let mut list = NodePods { node: node.to_owned(), pods: Vec::new() };
        // Version 0 is served from the server's index of pods by node, and spares etcd a full scan.
        let mut position = "resourceVersion=0".to_owned();
        loop {
            let path =
                format!("{}?fieldSelector={selector}&{position}", kind::POD.path(None, None));
            let page: PodPage = serde_json::from_slice(&cluster.http().get(&path).await?)
                .map_err(|_| Failure::Unusable("the reply is not a list of pods".to_owned()))?;
            list.pods.extend(page.items);
            if page.metadata.token.is_empty() {
                return Ok(list.to_line());
            }
            position = format!("continue={}", text::url_component(&page.metadata.token));
        }
    };
    let outcome = cluster.polled(format!("pods on {node}"), read).await;
    outcome.map_err(|failure: Failure| cluster.missing("list", "pods", failure))
}

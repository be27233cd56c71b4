//! The only evidence that this plugin reads for itself.

pub mod earlier;
pub mod namespaces;

use triage_client::{
    Document, Error, Gathered, Missing, Needs, Objects, Origin, Query, Texts, kind,
};
use triage_plugin::Source;

use crate::evidence::cluster::{Infrastructure, Namespace, Node, SERVER_VERSION, Traits};
use crate::evidence::{ALERTS, Evidence, Operator};

/// Unlike the list of alerts, this tells how long each was pending before it fired.
const RULES_PATH: &str = "/api/v1/rules?type=alert";

static ALERT_FILES: Texts<Document> = Texts::new(&ALERTS);
static OPERATORS: Objects<Operator> = Objects::new(|| Query::list(&kind::CLUSTER_OPERATOR));
static INFRASTRUCTURE: Objects<Infrastructure> =
    Objects::new(|| Query::get(&kind::INFRASTRUCTURE, "cluster"));
static NODES: Objects<Node> = Objects::new(|| Query::list(&kind::NODE));
static KUBE_SYSTEM: Objects<Namespace> =
    Objects::new(|| Query::list(&kind::NAMESPACE).names(|name| name == "kube-system"));
static VERSION: Texts<Document> = Texts::new(&SERVER_VERSION);

pub struct Gather;

impl triage_plugin::Gather for Gather {
    type Evidence = Evidence;

    fn needs(&self, needs: &mut Needs) {
        needs.add_all(&[&ALERT_FILES, &OPERATORS, &INFRASTRUCTURE, &NODES, &KUBE_SYSTEM, &VERSION]);
    }

    async fn take(&self, gathered: &mut Gathered, _: &Source) -> Result<Evidence, Error> {
        let operators = gathered.objects(&OPERATORS).into_known();
        // Only OpenShift has its monitoring in a known place.
        if let Some(cluster) = gathered.cluster().filter(|_| !operators.is_empty()) {
            let origin = Origin::named("the cluster's monitoring");
            let reply = cluster.ask_monitoring(RULES_PATH).await;
            let unread = |why| Missing::Unreadable(format!("cannot read {}: {why}", origin.name));
            let reply = reply.as_deref().map_err(unread);
            gathered.supply(&ALERT_FILES, origin, reply);
        }
        let cluster = traits(gathered).await;
        Ok(Evidence { alerts: gathered.texts(&ALERT_FILES), operators, cluster })
    }
}

async fn traits(gathered: &mut Gathered) -> Traits {
    let infrastructure = gathered.objects(&INFRASTRUCTURE);
    if let (Some(cluster), Some(Missing::NotServed(_))) =
        (gathered.cluster(), infrastructure.missing())
        && let Ok(reply) =
            cluster.polled("version".to_owned(), cluster.http().get("/version")).await
    {
        gathered.supply(&VERSION, Origin::named("version"), Ok(&triage_text::from_bytes(&reply)));
    }
    let version = gathered.texts(&VERSION).into_known().pop();
    Traits {
        infrastructure: infrastructure.into_known().pop(),
        nodes: gathered.objects(&NODES).into_known(),
        kube_system: gathered.objects(&KUBE_SYSTEM).into_known().pop(),
        server: version.and_then(|text| serde_json::from_str(&text.content.0).ok()),
    }
}

//! The only evidence that this plugin reads for itself.

use triage_client::{
    Document, Error, Gathered, Missing, Needs, Objects, Origin, Query, Texts, kind,
};
use triage_plugin::Source;

use crate::evidence::{ALERTS, Evidence, Operator};

/// Unlike the list of alerts, this tells how long each was pending before it fired.
const RULES_PATH: &str = "/api/v1/rules?type=alert";

static ALERT_FILES: Texts<Document> = Texts::new(&ALERTS);
static OPERATORS: Objects<Operator> = Objects::new(|| Query::list(&kind::CLUSTER_OPERATOR));

pub struct Gather;

impl triage_plugin::Gather for Gather {
    type Evidence = Evidence;

    fn needs(&self, needs: &mut Needs) {
        needs.add_all(&[&ALERT_FILES, &OPERATORS]);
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
        Ok(Evidence { alerts: gathered.texts(&ALERT_FILES), operators })
    }
}

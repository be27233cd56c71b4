//! Which namespaces a cluster has. A binding in any other could not be applied.

use triage_client::cluster::Failure;
use triage_client::{Answer, Query, kind};
use triage_plugin::Source;

use crate::evidence::cluster::Namespace;
use crate::model::access::Namespaces;

/// The error says why the cluster could not be asked.
pub async fn of_cluster(source: &Source) -> Result<Namespaces, String> {
    let cluster = source.cluster().await.map_err(|error| error.to_string())?;
    // Every user who is logged in may ask this.
    let usual = match cluster.http().get("/apis/config.openshift.io").await {
        Ok(_) => Namespaces::OfOpenShift,
        Err(Failure::Status { code: 404, .. }) => Namespaces::OfKubernetes,
        Err(failure) => return Err(cluster.missing("get", "the API groups", failure).to_string()),
    };
    Ok(match cluster.read::<Namespace>(Query::list(&kind::NAMESPACE)).await {
        Answer::Complete(all) => {
            Namespaces::These(all.into_iter().map(|own| own.metadata.name).collect())
        }
        Answer::Partial(..) | Answer::Missing(_) => usual,
    })
}

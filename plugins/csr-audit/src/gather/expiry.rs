//! Reads what `expiry` needs.

use std::time::Duration;

use futures::StreamExt;
use triage::object::{ClusterVersion, ConfigMap, Infrastructure};
use triage::{
    Document, Error, Gathered, Missing, Needs, ObjectsKey, Origin, Progress, Query, Source,
    TextKey, kind,
};

use super::probe;
use crate::evidence::expiry::{Certificate, ExpiryEvidence, IssuedCsr, Kubelet, Pool, SERVED};

const PROBES_AT_ONCE: usize = 64;
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Default)]
pub struct GatherExpiry {
    pub(crate) probes: bool,
}

pub struct Keys {
    csrs: ObjectsKey<IssuedCsr>,
    nodes: ObjectsKey<Kubelet>,
    signer_bundles: [ObjectsKey<ConfigMap>; 2],
    limit_bundle: ObjectsKey<ConfigMap>,
    pools: ObjectsKey<Pool>,
    version: ObjectsKey<ClusterVersion>,
    infrastructure: ObjectsKey<Infrastructure>,
    served: TextKey<Document>,
}

impl triage::Gather for GatherExpiry {
    type Keys = Keys;
    type Evidence = ExpiryEvidence;

    fn needs(&self, needs: &mut Needs) -> Keys {
        let map = |name, namespace| Query::get(&kind::CONFIG_MAP, name).in_namespace(namespace);
        Keys {
            csrs: needs.objects(Query::list(&kind::CSR)),
            nodes: needs.objects(Query::list(&kind::NODE)),
            signer_bundles: [
                "openshift-config-managed",
                "openshift-kube-controller-manager-operator",
            ]
            .map(|namespace| needs.objects(map("csr-controller-ca", namespace))),
            limit_bundle: needs.objects(map(
                "kube-apiserver-to-kubelet-client-ca",
                "openshift-kube-apiserver-operator",
            )),
            pools: needs.objects(Query::list(&kind::MACHINE_CONFIG_POOL)),
            version: needs.objects(Query::get(&kind::CLUSTER_VERSION, ClusterVersion::NAME)),
            infrastructure: needs.objects(Query::get(&kind::INFRASTRUCTURE, "cluster")),
            served: needs.texts(&SERVED),
        }
    }

    async fn take(
        &self,
        keys: Keys,
        gathered: &mut Gathered,
        source: &Source,
    ) -> Result<ExpiryEvidence, Error> {
        let nodes = gathered.objects(keys.nodes);
        if self.probes {
            // The addresses in a dump belong to another network, and are never dialled.
            if !source.is_live() {
                return Err(Error::Usage("--probe needs a cluster, so it cannot take -f".into()));
            }
            let _progress = Progress::start("Connecting to the kubelets");
            let limit = source.request_timeout().map_or(PROBE_TIMEOUT, |it| it.min(PROBE_TIMEOUT));
            let probes = (nodes.known().iter())
                .map(|node| async move { (&node.metadata.name, probe::served(node, limit).await) });
            let served: Vec<_> =
                futures::stream::iter(probes).buffered(PROBES_AT_ONCE).collect().await;
            for (node, pem) in served {
                let unread = |why| Missing::Unreadable(format!("cannot probe {node}: {why}"));
                gathered.supply(&keys.served, Origin::named(node), pem.as_deref().map_err(unread));
            }
        }
        let served = gathered.texts(keys.served).map_all(|texts| {
            (texts.into_iter())
                .filter_map(|it| {
                    Some((it.origin.name, Certificate::first(it.content.0.as_bytes())?))
                })
                .collect()
        });
        Ok(ExpiryEvidence {
            csrs: gathered.objects(keys.csrs),
            nodes,
            signer_bundles: keys.signer_bundles.map(|key| gathered.objects(key)),
            limit_bundle: gathered.objects(keys.limit_bundle),
            pools: gathered.objects(keys.pools),
            version: gathered.objects(keys.version),
            infrastructure: gathered.objects(keys.infrastructure),
            served,
        })
    }
}

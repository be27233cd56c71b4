//! Reads what `expiry` needs.

use std::time::Duration;

use futures::StreamExt;
use triage_client::{Error, Gathered, Missing, Needs, Origin, Progress};
use triage_plugin::Source;

use super::probe;
use crate::evidence::expiry::{Certificate, ExpiryEvidence};
use crate::needs;

const PROBES_AT_ONCE: usize = 64;
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Clone, Default)]
pub struct GatherExpiry {
    pub(crate) probes: bool,
}

impl triage_plugin::Gather for GatherExpiry {
    type Evidence = ExpiryEvidence;

    fn needs(&self, needs: &mut Needs) {
        needs.add_all(needs::OF_EXPIRY);
    }

    async fn take(
        &self,
        gathered: &mut Gathered,
        source: &Source,
    ) -> Result<ExpiryEvidence, Error> {
        let nodes = gathered.objects(&needs::KUBELETS);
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
                gathered.supply(
                    &needs::SERVED,
                    Origin::named(node),
                    pem.as_deref().map_err(unread),
                );
            }
        }
        let served = gathered.texts(&needs::SERVED).map_all(|texts| {
            (texts.into_iter())
                .filter_map(|it| {
                    Some((it.origin.name, Certificate::first(it.content.0.as_bytes())?))
                })
                .collect()
        });
        Ok(ExpiryEvidence {
            csrs: gathered.objects(&needs::ISSUED_CSRS),
            nodes,
            signer_bundles: [&needs::SIGNER_BUNDLE, &needs::OPERATOR_SIGNER_BUNDLE]
                .map(|need| gathered.objects(need)),
            limit_bundle: gathered.objects(&needs::LIMIT_BUNDLE),
            pools: gathered.objects(&needs::POOLS),
            version: gathered.objects(&needs::VERSION),
            infrastructure: gathered.objects(&needs::INFRASTRUCTURE),
            served,
        })
    }
}

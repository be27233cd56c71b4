//! Reads what `expiry` needs.

use triage_client::{Document, Error, Gathered, Text};
use triage_plugin::{CheckList, Source};

use super::probe;
use crate::evidence::certificate;
use crate::evidence::expiry::ExpiryEvidence;
use crate::{checks, needs};

#[derive(Clone, Default)]
pub struct GatherExpiry {
    pub(crate) probes: bool,
}

impl triage_plugin::Gather for GatherExpiry {
    type Evidence = ExpiryEvidence;

    fn checks(&self) -> Option<&'static dyn CheckList> {
        Some(&checks::expiry::CHECKS)
    }

    async fn take(
        &self,
        gathered: &mut Gathered,
        source: &Source,
    ) -> Result<ExpiryEvidence, Error> {
        let nodes = gathered.objects(&needs::KUBELETS);
        if self.probes {
            probe::kubelets(nodes.known(), gathered, source).await?;
        }
        let decode =
            |text: Text<Document>| Some((text.origin.name, certificate::leaf(&text.content.0)?));
        let served = gathered.texts(&needs::SERVED);
        let served = served.map_all(|texts| texts.into_iter().filter_map(decode).collect());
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

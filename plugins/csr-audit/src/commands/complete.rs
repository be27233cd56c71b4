//! Names for tab completion.

use triage_client::{Query, kind};
use triage_plugin::{Slot, Source};

use crate::evidence::csr::Csr;
use crate::evidence::objects::Named;
use crate::gather::read_csrs;

pub async fn names(slot: Slot<'_>, source: &Source) -> Vec<String> {
    if slot.arg == "signers" {
        return vec!["client".to_owned(), "serving".to_owned()];
    }
    let Ok(cluster) = source.cluster().await else { return Vec::new() };
    let mut names: Vec<String> = match slot.arg {
        "names" => (read_csrs(&cluster, None).await.into_known().into_iter())
            .filter(|csr| slot.subcommand.is_none() || csr.is_pending())
            .map(|csr| csr.meta.name)
            .collect(),
        "nodes" => {
            let nodes = cluster.read::<Named>(Query::list(&kind::NODE));
            let (csrs, nodes) = tokio::join!(read_csrs(&cluster, None), nodes);
            let asking = csrs.known().iter().filter_map(Csr::node).map(str::to_owned);
            asking.chain(nodes.into_known().into_iter().map(|node| node.metadata.name)).collect()
        }
        _ => Vec::new(),
    };
    names.sort();
    names.dedup();
    names
}

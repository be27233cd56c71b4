//! Names for tab completion.

use triage_plugin::{Slot, Source};

use crate::gather::read_pods;

pub async fn names(slot: Slot<'_>, source: &Source) -> Vec<String> {
    if slot.arg != "node" {
        return Vec::new();
    }
    let Ok(cluster) = source.cluster().await else { return Vec::new() };
    let pods = read_pods(&cluster).await;
    pods.known().iter().filter(|pod| pod.is_member()).map(|pod| pod.node().to_owned()).collect()
}

//! `--probe`: reads each kubelet's serving certificate from a TLS handshake. Nothing else is sent.

use std::time::Duration;

use futures::{StreamExt, stream};
use triage_client::{Error, Gathered, Missing, Origin, Progress, probe};
use triage_health::object::{Address, AddressKind, Node};
use triage_plugin::Source;

use crate::evidence::certificate;
use crate::needs;

const PROBES_AT_ONCE: usize = 64;
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);

/// Supplies [`needs::SERVED`].
pub async fn kubelets(
    nodes: &[Node],
    gathered: &mut Gathered,
    source: &Source,
) -> Result<(), Error> {
    // The addresses in a dump belong to another network, and are never dialled.
    if !source.is_live() {
        return Err(Error::Usage("--probe needs a cluster, so it cannot take -f".into()));
    }
    let _progress = Progress::start("Connecting to the kubelets");
    let limit = source.request_timeout().unwrap_or(PROBE_TIMEOUT).min(PROBE_TIMEOUT);
    let probes = nodes.iter().map(|node| served(node, limit));
    let answers: Vec<_> = stream::iter(probes).buffered(PROBES_AT_ONCE).collect().await;
    for (node, pem) in nodes.iter().zip(answers) {
        let unread = |why| Missing::Unreadable(format!("cannot probe {}: {why}", node.name()));
        gathered.supply(&needs::SERVED, Origin::named(node.name()), pem.as_deref().map_err(unread));
    }
    Ok(())
}

/// The certificate as PEM, from the first address that answers, or why the first one did not.
async fn served(node: &Node, limit: Duration) -> Result<String, String> {
    let mut failure = None;
    for Address { address, .. } in addresses_to_try(node) {
        match served_at(address, node, limit).await {
            Ok(pem) => return Ok(pem),
            Err(why) => {
                failure.get_or_insert(format!("{address} port {}: {why}", node.kubelet_port()))
            }
        };
    }
    Err(failure.unwrap_or_else(|| "its Node has no address".to_owned()))
}

fn addresses_to_try(node: &Node) -> Vec<&Address> {
    let all = &node.status.addresses;
    let mut addresses = Vec::new();
    for kind in [AddressKind::InternalIp, AddressKind::ExternalIp] {
        addresses.extend(all.iter().find(|address| address.kind == kind));
    }
    if addresses.is_empty() {
        addresses.extend(all.first());
    }
    addresses
}

async fn served_at(host: &str, node: &Node, limit: Duration) -> Result<String, String> {
    let served = probe::served(host, node.kubelet_port(), limit).await?;
    // Only a finished handshake shows that the server holds the key.
    if let Some(failure) = served.failure {
        return Err(failure);
    }
    let leaf = certificate::leaf(&served.pem).ok_or("its certificate cannot be decoded")?;
    match certificate::node_of(&leaf) {
        Some(other) if other != node.name() => Err(format!("node {other} answers")),
        _ => Ok(format!("{}\n", certificate::first_block(&served.pem))),
    }
}

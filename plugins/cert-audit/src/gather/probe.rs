//! `--probe`: a TLS handshake with each API server and each set of routers. Nothing else is sent,
//! and every address is from the live cluster or the kubeconfig.

use std::time::Duration;

use futures::future::join_all;
use triage_client::cluster::Handshake;
use triage_client::{Gathered, Missing, Origin, probe};
use triage_health::certificate::{Host, authority};

use crate::evidence::texts::{Probe, Target};
use crate::needs::{API_SERVERS, CONTROLLERS, PROBES};

const LIMIT: Duration = Duration::from_secs(5);
const HTTPS_PORT: u16 = 443;
/// Only under this name does an API server show the certificate with which it calls itself.
const LOOPBACK_NAME: &str = "apiserver-loopback-client";
/// No route has this host, so a router answers with its default certificate.
const UNUSED_ROUTE: &str = "cert-audit-probe";

struct Dial {
    target: Target,
    /// The name that is asked for.
    name: String,
    host: String,
    port: u16,
}

pub async fn run(handshake: Option<&Handshake>, gathered: &mut Gathered) {
    let mut dials = handshake.map(|own| api_servers(own, gathered)).unwrap_or_default();
    for controller in gathered.peek(&CONTROLLERS).known() {
        let Some(domain) = &controller.status.domain else { continue };
        let host = format!("{UNUSED_ROUTE}.{domain}");
        let target = Target::Ingress(controller.metadata.name.clone());
        dials.push(Dial { target, name: host.clone(), host, port: HTTPS_PORT });
    }
    for (address, outcome) in join_all(dials.into_iter().map(dial)).await {
        gathered.supply(&PROBES, Origin::named(address), outcome.as_deref().map_err(Clone::clone));
    }
}

/// Each instance, or else the kubeconfig's address, which may be a load balancer.
fn api_servers(handshake: &Handshake, gathered: &Gathered) -> Vec<Dial> {
    let slices = gathered.peek(&API_SERVERS);
    let instances = slices.known().iter().flat_map(|slice| slice.addresses());
    let mut instances = Vec::from_iter(instances.map(|(host, port)| (host.to_owned(), port)));
    if instances.is_empty()
        && handshake.served.is_some()
        && let Some(host) = Host::of_url(&handshake.server)
    {
        let port =
            authority(&handshake.server).rsplit(':').next().and_then(|port| port.parse().ok());
        instances.push((host.to_string(), port.unwrap_or(HTTPS_PORT)));
    }
    let mut dials = Vec::new();
    for (host, port) in instances {
        for (target, name) in
            [(Target::ApiServer, &*handshake.name), (Target::Loopback, LOOPBACK_NAME)]
        {
            dials.push(Dial { target, name: name.to_owned(), host: host.clone(), port });
        }
    }
    dials
}

/// Gives the address, and a [`Probe`] as JSON.
async fn dial(Dial { target, name, host, port }: Dial) -> (String, Result<String, Missing>) {
    let address =
        if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") };
    let failed = |cause: String| Missing::Unreadable(format!("cannot probe {address}: {cause}"));
    let outcome = match probe::served_as(&name, &host, port, LIMIT).await {
        Ok(served) => {
            let probe = Probe { target, address: address.clone(), pem: served.pem };
            serde_json::to_string(&probe).map_err(|error| failed(error.to_string()))
        }
        Err(cause) => Err(failed(cause)),
    };
    (address, outcome)
}

//! OpenShift's monitoring, which is asked through the route of Thanos.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use tokio::time::Instant;

use super::thanos::MonitoringError;
use super::{Cluster, Failure, Http, Pem};
use crate::evidence::Query;
use crate::kind;

/// Ingress is often down in an incident, and a run must not wait for it.
const TIMEOUT: Duration = Duration::from_secs(5);
/// A command that watches looks the route up again after this long.
const ROUTE_LASTS: Duration = Duration::from_secs(30);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Route {
    spec: RouteSpec,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct RouteSpec {
    host: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ConfigMap {
    data: BTreeMap<String, String>,
}

impl Cluster {
    /// The reply at this path of Prometheus' API. The token goes only over TLS, to a host that the
    /// cluster names.
    pub async fn ask_monitoring(&self, path: &str) -> Result<String, MonitoringError> {
        let silent = |_| MonitoringError::Failed(Failure::Silent(TIMEOUT).to_string());
        let ask =
            async { tokio::time::timeout(TIMEOUT, self.ask_thanos(path)).await.map_err(silent)? };
        self.polled(format!("monitoring {path}"), ask).await
    }

    async fn ask_thanos(&self, path: &str) -> Result<String, MonitoringError> {
        let http = self.known_thanos().await?;
        match http.get(path).await {
            Ok(reply) => Ok(String::from_utf8_lossy(&reply).into_owned()),
            Err(failure) => Err(MonitoringError::Failed(format!("{}: {failure}", http.server))),
        }
    }

    async fn known_thanos(&self) -> Result<Http, MonitoringError> {
        let mut known = self.0.thanos.lock().await;
        match &*known {
            Some((at, found)) if at.elapsed() < ROUTE_LASTS => found.clone(),
            _ => known.insert((Instant::now(), self.find_thanos().await)).1.clone(),
        }
    }

    async fn find_thanos(&self) -> Result<Http, MonitoringError> {
        let route = Query::get(&kind::ROUTE, "thanos-querier").in_namespace("openshift-monitoring");
        let ca = Query::get(&kind::CONFIG_MAP, "default-ingress-cert")
            .in_namespace("openshift-config-managed");
        let (route, ca) = tokio::join!(self.read::<Route>(route), self.read::<ConfigMap>(ca));
        let Some(Route { spec }) = route.first() else {
            let not_found = || "the route thanos-querier was not found".to_owned();
            return Err(MonitoringError::Failed(route.gap().unwrap_or_else(not_found)));
        };
        let ca = ca.first().and_then(|map| map.data.get("ca-bundle.crt"));
        let ca = ca.map(|bundle| Pem::new("configmap/default-ingress-cert", bundle));
        let url = format!("https://{}", spec.host);
        let http = self.http_to_route(&url, ca.as_ref()).await;
        let http = http.map_err(|error| MonitoringError::Failed(error.to_string()))?;
        http.ok_or(MonitoringError::NoToken)
    }
}

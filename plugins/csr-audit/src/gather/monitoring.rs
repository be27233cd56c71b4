//! Fetches the approver's gauge from the cluster's monitoring, or from a URL.

use std::path::Path;

use http::Uri;
use triage_client::Error;
use triage_client::cluster::{Cluster, Failure, Http, MonitoringError, Pem};
use triage_plugin::Source;

use crate::args::MetricsFlags;
use crate::evidence::metrics::CURRENT;

const QUERY_PATH: &str = "/api/v1/query";

fn instant_query(path: &str) -> String {
    format!("{path}?query={CURRENT}")
}

async fn get(http: &Http, path: &str) -> Result<String, Failure> {
    Ok(String::from_utf8_lossy(&http.get(path).await?).into_owned())
}

pub async fn query_cluster(cluster: &Cluster) -> Result<String, String> {
    cluster.ask_monitoring(&instant_query(QUERY_PATH)).await.map_err(|error| match error {
        MonitoringError::NoToken => {
            format!("{error}. Without one, run `kubectl csr-audit --metrics-file FILE`")
        }
        MonitoringError::Failed(why) => why,
    })
}

fn read_ca(path: &Path) -> Result<Pem, Error> {
    Ok(Pem::new(&format!("--metrics-ca {}", path.display()), &triage_client::read_text(path)?))
}

/// `--metrics-url`, with the flags that go with it.
#[derive(Clone)]
pub struct Endpoint {
    origin: String,
    path: String,
    query: Option<String>,
    ca: Option<Pem>,
    sends_token: bool,
}

impl Endpoint {
    pub fn from_flags(flags: &MetricsFlags) -> Result<Option<Self>, Error> {
        let Some(url) = &flags.metrics_url else { return Ok(None) };
        let usage = |message: &str| Error::Usage(format!("--metrics-url {message}"));
        let uri: Uri = url.parse().map_err(|_| usage("is not a URL"))?;
        let (Some(scheme @ ("http" | "https")), Some(authority)) =
            (uri.scheme_str(), uri.authority())
        else {
            return Err(usage("must start with http:// or https://"));
        };
        if authority.as_str().contains('@') {
            return Err(usage(
                "cannot contain a user or password. Download the page yourself, and use \
                 --metrics-file",
            ));
        }
        if flags.metrics_send_token && scheme != "https" {
            return Err(usage("must be https for --metrics-send-token"));
        }
        Ok(Some(Self {
            origin: format!("{scheme}://{authority}"),
            path: uri.path().to_owned(),
            query: uri.query().map(str::to_owned),
            ca: flags.metrics_ca.as_deref().map(read_ca).transpose()?,
            sends_token: flags.metrics_send_token,
        }))
    }

    /// Without the query, which may hold a credential.
    pub fn name(&self) -> String {
        format!("{}{}", self.origin, self.path)
    }

    /// The page, or why it could not be read. Only flags that cannot work are an error.
    pub async fn fetch(&self, source: &Source) -> Result<Result<String, String>, Error> {
        let http = if self.sends_token {
            let http =
                source.cluster().await?.http_with_token(&self.origin, self.ca.as_ref()).await?;
            http.ok_or_else(|| {
                Error::Failed("--metrics-send-token: this login has no token to send".to_owned())
            })?
        } else {
            let http = Http::anonymous(&self.origin, self.ca.as_ref(), source.request_timeout());
            http.await?.verbose(source.is_verbose())
        };
        let page = match (self.path.as_str(), &self.query) {
            (path, Some(query)) => get(&http, &format!("{path}?{query}")).await,
            (path, None) if path.ends_with(QUERY_PATH) => get(&http, &instant_query(path)).await,
            // A bare server is a Prometheus, or else the approver itself.
            ("/", None) => match get(&http, &instant_query(QUERY_PATH)).await {
                Err(failure) if failure.code() == Some(404) => get(&http, "/metrics").await,
                reply => reply,
            },
            (path, None) => get(&http, path).await,
        };
        Ok(page.map_err(|failure| match failure.code() {
            Some(401 | 403) if !self.sends_token => {
                format!("{failure}. To send your token, add --metrics-send-token")
            }
            _ => failure.to_string(),
        }))
    }
}

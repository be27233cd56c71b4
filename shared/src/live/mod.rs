//! A cluster as a source: connecting as kubectl does, and reading with retries and time limits.

mod config;
pub(crate) mod contexts;
mod flags;
mod identity;
mod list;
mod proxy;
mod request;
mod watch;

use std::sync::{Arc, Mutex};
use std::time::Duration;

pub(crate) use config::kubeconfig_names;
pub(crate) use flags::ConnectionFlags;
pub use identity::Permission;
use jiff::Timestamp;
/// The client library, for exec and port-forward.
pub use kube;
pub use request::{Failure, Http};
pub use watch::{WatchEvent, Watcher};

use crate::Error;

/// A connection to an API server. Clones share it.
#[derive(Clone)]
pub struct Cluster(Arc<Connection>);

struct Connection {
    http: Http,
    /// The kubeconfig's name for the user.
    user: Option<String>,
    config: kube::Config,
}

/// How long a request may take.
#[derive(Debug, Clone, Copy)]
struct Timeouts {
    /// With no byte arriving.
    silence: Option<Duration>,
    /// From start to end.
    total: Option<Duration>,
}

/// The `Date` of the server's latest reply, and whether there was any reply.
#[derive(Default)]
struct Heard {
    date: Option<Timestamp>,
    anything: bool,
    warnings: std::collections::BTreeSet<String>,
}

impl Heard {
    /// Each of the server's warnings is shown once, as kubectl shows it.
    fn note<'a>(&mut self, date: Option<Timestamp>, warnings: impl Iterator<Item = &'a str>) {
        (self.date, self.anything) = (date.or(self.date), true);
        for warning in warnings.filter_map(|warning| warning.strip_prefix("299 - ")) {
            if self.warnings.insert(warning.to_owned()) {
                crate::Progress::say(&format!("Warning: {}", warning.trim_matches('"')));
            }
        }
    }
}

type SharedHeard = Arc<Mutex<Heard>>;

impl Cluster {
    pub(crate) async fn connect(flags: &ConnectionFlags, plugin: &str) -> Result<Self, Error> {
        let (config, user) = config::resolve(flags, plugin).map_err(Error::Failed)?;
        let timeouts = Timeouts {
            silence: flags.patience(),
            total: flags.request_timeout.filter(|limit| !limit.is_zero()),
        };
        let http = Http::from_config(config.clone(), timeouts).await.map_err(Error::Failed)?;
        Ok(Self(Arc::new(Connection { http, user, config })))
    }

    /// Its URL, without a password.
    pub fn server(&self) -> &str {
        &self.0.http.server
    }

    /// The server's clock at its latest reply.
    pub fn time(&self) -> Option<Timestamp> {
        self.0.http.heard().date
    }

    pub(crate) fn has_answered(&self) -> bool {
        self.0.http.heard().anything
    }

    /// Requests by path, such as through the API server's proxy.
    pub fn http(&self) -> &Http {
        &self.0.http
    }

    /// For exec and port-forward. It has no time limit and no retries, and its errors may quote
    /// credentials: pass them through [`Failure::from`].
    pub fn client(&self) -> kube::Client {
        self.0.http.client.clone()
    }

    /// A client for another server of this cluster, such as its monitoring route, that sends this
    /// user's bearer token and trusts `ca_pem` (or else the system's roots). `None` if the user
    /// has no token, as with a client certificate, or impersonates another.
    pub async fn http_with_token(
        &self,
        url: &str,
        ca_pem: Option<&str>,
    ) -> Result<Option<Http>, Error> {
        let own = &self.0.config.auth_info;
        let has_token = own.token.is_some()
            || own.token_file.is_some()
            || own.exec.is_some()
            || own.auth_provider.is_some();
        if !has_token || own.impersonate.is_some() {
            return Ok(None);
        }
        let mut config = config::for_url(url, ca_pem).map_err(Error::Failed)?;
        config.headers = self.0.config.headers.clone();
        config.auth_info = kube::config::AuthInfo {
            token: own.token.clone(),
            token_file: own.token_file.clone(),
            exec: own.exec.clone(),
            auth_provider: own.auth_provider.clone(),
            ..Default::default()
        };
        Http::from_config(config, self.0.http.timeouts).await.map(Some).map_err(Error::Failed)
    }
}

//! The way to Thanos, once it is looked up.

use tokio::sync::Mutex;
use tokio::time::Instant;

use super::request::Http;

#[derive(Debug, Clone, thiserror::Error)]
pub enum MonitoringError {
    #[error("it needs a login with a token")]
    NoToken,
    #[error("{0}")]
    Failed(String),
}

/// With the time of the lookup. The plugins of one run share it.
pub(super) type KnownRoute = Mutex<Option<(Instant, Result<Http, MonitoringError>)>>;

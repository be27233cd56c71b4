//! Why a request failed, in words that hold no credential.

use std::error::Error;
use std::io;
use std::time::Duration;

use http::StatusCode;
use serde::Deserialize;
use triage_text::redact;

use super::tls;

/// Why a request failed.
#[derive(Debug, Clone, thiserror::Error)]
pub enum Failure {
    #[error("{message} (HTTP {code})")]
    Status {
        code: u16,
        message: String,
        /// The reply names an object, so a 404 is about that object and not its type.
        is_about_object: bool,
        retry_after: Option<Duration>,
    },
    #[error("no answer within {}s", .0.as_secs_f32())]
    Silent(Duration),
    /// The connection failed or broke. The request may have been carried out.
    #[error("{0}")]
    Broken(String),
    /// Trying again cannot help.
    #[error("{0}")]
    Unusable(String),
}

/// kube's `Status` is too strict for the reply of a gateway, which may still have a message.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Status {
    message: Option<String>,
    details: Details,
}

#[derive(Default, Deserialize)]
struct Details {
    name: Option<String>,
}

impl Failure {
    pub fn code(&self) -> Option<u16> {
        match self {
            Self::Status { code, .. } => Some(*code),
            _ => None,
        }
    }

    pub(super) fn status(code: u16, body: &[u8], retry_after: Option<Duration>) -> Self {
        let status: Status = serde_json::from_slice(body).unwrap_or_default();
        let standard = StatusCode::from_u16(code).ok().and_then(|code| code.canonical_reason());
        let message = status.message.unwrap_or_else(|| standard.unwrap_or("failed").to_owned());
        Self::Status { code, message, is_about_object: status.details.name.is_some(), retry_after }
    }

    /// A connection's failure, by its deepest cause.
    pub(super) fn broken(mut cause: &(dyn Error + 'static)) -> Self {
        loop {
            if let Some(failure) = cause.downcast_ref::<Self>() {
                return failure.clone();
            }
            if let Some(error) = cause.downcast_ref() {
                return Self::Broken(tls::describe(error));
            }
            if is_early_end(cause) {
                return Self::Broken("the connection was closed".into());
            }
            // An I/O error's `source` skips the error that it wraps.
            let wrapped = cause.downcast_ref().and_then(io::Error::get_ref);
            match wrapped.map(|inner| inner as &dyn Error).or(cause.source()) {
                Some(deeper) => cause = deeper,
                None => return Self::Broken(redact::text(&cause.to_string()).into_owned()),
            }
        }
    }
}

fn is_early_end(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::UnexpectedEof)
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        match error {
            kube::Error::Api(status) => Self::Status {
                code: status.code,
                message: status.message.clone(),
                is_about_object: status.details.is_some(),
                retry_after: None,
            },
            error => Self::broken(&error),
        }
    }
}

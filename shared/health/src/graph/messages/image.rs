//! Why an image cannot be pulled, in the words of containerd, CRI-O or Docker.

use super::words::{after, after_last_quote, between, has_any, innermost};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum PullError {
    Certificate,
    Dns,
    RateLimit,
    /// Docker Hub gives one answer for both.
    NotFoundOrRefused,
    Refused,
    Unreachable,
    NotFound,
    Other,
}

#[derive(Debug, PartialEq)]
pub struct Pull<'a> {
    pub error: PullError,
    /// The mirror that was asked. If there is one, its answer counts: a cluster with a mirror can
    /// seldom reach the source.
    pub mirror: Option<&'a str>,
    pub detail: &'a str,
}

/// Each error, and the words in lower case that show it. The first that fits counts.
const SIGNS: [(PullError, &[&str]); 8] = [
    (PullError::Certificate, &["x509: ", "http response to https client"]),
    (PullError::Dns, &["lookup ", "no such host"]),
    (PullError::RateLimit, &["toomanyrequests", "429 too many"]),
    (PullError::NotFoundOrRefused, &["does not exist or may require"]),
    (
        PullError::Other,
        &["no space left", "no match for platform", "no image found in", "signature"],
    ),
    (
        PullError::Refused,
        &["unauthorized", "403 forbidden", "denied", "authentication required", "credentials"],
    ),
    (
        PullError::Unreachable,
        &["dial tcp", "timeout", "connection reset", "deadline exceeded", "proxyconnect"],
    ),
    (PullError::NotFound, &["not found", "manifest unknown", "name unknown"]),
];

impl<'a> Pull<'a> {
    /// `None` if the message only tells of the back-off.
    pub fn parse(message: &'a str) -> Option<Self> {
        let is_back_off = message.starts_with("Back-off pulling image");
        let cause = match after(message, "\": ") {
            Some(cause) if is_back_off || message.starts_with("Failed to pull image") => cause,
            _ if is_back_off || message.is_empty() || message.starts_with("Error: ") => {
                return None;
            }
            _ => message,
        };
        let of_mirrors = between(cause, "(Mirrors also failed: [", "])");
        let cause = of_mirrors.unwrap_or(cause);
        let lower = cause.to_lowercase();
        let error = SIGNS.iter().find(|(_, signs)| has_any(&lower, signs));
        Some(Self {
            error: error.map_or(PullError::Other, |(error, _)| *error),
            mirror: of_mirrors.and_then(|mirrors| mirrors.split('/').next()),
            detail: after_last_quote(innermost(cause)),
        })
    }

    /// The registry of an image's name.
    pub fn registry(image: &str) -> &str {
        match image.split_once('/') {
            Some((host, _)) if host.contains(['.', ':']) || host == "localhost" => host,
            _ => "docker.io",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_registrys_answer_is_told_apart() {
        let cases = [
            ("r.example/a:1: not found", PullError::NotFound),
            ("status code [manifests 1]: 401 Unauthorized", PullError::Refused),
            ("x509: certificate signed by unknown authority", PullError::Certificate),
            ("dial tcp: lookup r.example on 192.0.2.1:53: i/o timeout", PullError::Dns),
            ("dial tcp 192.0.2.1:443: i/o timeout", PullError::Unreachable),
            ("toomanyrequests: your pull rate limit", PullError::RateLimit),
            ("write /var/x: no space left on device", PullError::Other),
            ("(Mirrors also failed: [m/a: manifest unknown]): i/o timeout", PullError::NotFound),
        ];
        for (cause, expected) in cases {
            let message = format!("Failed to pull image \"r.example/timeout:1\": {cause}");
            assert_eq!(Pull::parse(&message).map(|pull| pull.error), Some(expected), "{cause}");
        }
        assert_eq!(Pull::parse("Back-off pulling image \"a\""), None);
        assert_eq!(["a/b", "r.example/b"].map(Pull::registry), ["docker.io", "r.example"]);
    }
}

//! What the ingress, authentication and console operators say when they cannot reach a route.

use super::words::has_any;

/// One that says more comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RouteError {
    CloudBalancer,
    CloudDns,
    Certificate,
    Proxy,
    NoSuchHost,
    ClusterDns,
    NotAdmitted,
    /// A router, a load balancer or the network.
    NoAnswer,
    /// The router answers, and the route's own pods do not.
    Backend,
}

/// The first that fits counts.
const SIGNS: [(RouteError, &[&str]); 9] = [
    (RouteError::CloudBalancer, &["LoadBalancerReady=False"]),
    (RouteError::CloudDns, &["DNSReady=False"]),
    (RouteError::Certificate, &["x509: ", "RouterCerts"]),
    (RouteError::Proxy, &["proxyconnect"]),
    (RouteError::NoSuchHost, &["no such host", "NXDOMAIN"]),
    (RouteError::ClusterDns, &["lookup "]),
    (
        RouteError::NotAdmitted,
        &["not admitted", "no admitted ingress", "not available at canonical"],
    ),
    (RouteError::Backend, &["503 Service Unavailable", "returns '5"]),
    (
        RouteError::NoAnswer,
        &["dial tcp", "EOF", "imeout", "deadline exceeded", "connection re", "CanaryChecks"],
    ),
];

impl RouteError {
    /// `line` is one for which [`is_about_routes`] holds.
    pub fn of(line: &str) -> Option<Self> {
        SIGNS.iter().find(|(_, signs)| has_any(line, signs)).map(|(error, _)| *error)
    }
}

/// Whether a line of an operator's message or of a log tells of a request through the routers.
pub fn is_about_routes(line: &str) -> bool {
    const SIGNS: [&str; 11] = [
        "RouteEndpointAccessible",
        "RouteHealth",
        "RouteStatus",
        "RouterCerts",
        "anary",
        "LoadBalancerReady=False",
        "DNSReady=False",
        "not admitted",
        "no admitted ingress",
        "://oauth-openshift.apps",
        "://console-openshift-console.",
    ];
    has_any(line, &SIGNS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quoted_error_tells_the_part_that_fails() {
        let cases = [
            ("dial tcp: lookup a on 192.0.2.1:53: no such host", RouteError::NoSuchHost),
            ("dial tcp: lookup a on 192.0.2.1:53: i/o timeout", RouteError::ClusterDns),
            ("dial tcp 192.0.2.1:443: connect: connection refused", RouteError::NoAnswer),
            ("x509: certificate has expired", RouteError::Certificate),
            ("returns '503 Service Unavailable'", RouteError::Backend),
        ];
        for (error, expected) in cases {
            let line = format!("RouteHealthDegraded: {error}");
            assert!(is_about_routes(&line));
            assert_eq!(RouteError::of(&line), Some(expected), "{line}");
        }
    }
}

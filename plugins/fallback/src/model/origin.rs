//! Where a user sets what an operator writes into its revisions.

use crate::model::compare::path::Path;

const API_SERVER: &str = "apiserver.config.openshift.io/cluster";
const AUTHENTICATION: &str = "authentication.config.openshift.io/cluster";
const FEATURE_GATE: &str = "featuregate.config.openshift.io/cluster";
const IMAGE: &str = "image.config.openshift.io/cluster";
const INFRASTRUCTURE: &str = "infrastructure.config.openshift.io/cluster";
const NETWORK: &str = "network.config.openshift.io/cluster";
const NODE: &str = "node.config.openshift.io/cluster";
const PROXY: &str = "proxy.config.openshift.io/cluster";
const SCHEDULER: &str = "scheduler.config.openshift.io/cluster";
pub const CLUSTER_VERSION: &str = "clusterversion.config.openshift.io/version";
const ETCD: &str = "etcd.operator.openshift.io/cluster";

/// Each resource, and the config keys, flags, variables and objects that follow from it.
const SOURCES: &[(&str, &[&str])] = &[
    (
        API_SERVER,
        &[
            "namedCertificates",
            "servingCerts",
            "tlsSecurityProfile",
            "cipherSuites",
            "minTLSVersion",
            "tls-cipher-suites",
            "tls-min-version",
            "ETCD_CIPHER_SUITES",
            "corsAllowedOrigins",
            "encryption-provider-config",
            "audit-policy-file",
            "configmap/kube-apiserver-audit-policies",
            "secret/encryption-config",
            "secret/user-serving-cert",
        ],
    ),
    (
        AUTHENTICATION,
        &[
            "authConfig",
            "service-account-issuer",
            "service-account-jwks-uri",
            "api-audiences",
            "authentication-config",
            "authentication-token-webhook-config-file",
            "authentication-token-webhook-version",
            "configmap/auth-config",
            "configmap/oauth-metadata",
            "secret/webhook-authenticator",
        ],
    ),
    (FEATURE_GATE, &["feature-gates", "featureGates", "runtime-config", "PodSecurity"]),
    (IMAGE, &["imagePolicyConfig"]),
    (INFRASTRUCTURE, &["cloud-provider", "cloud-config", "cluster-name", "configmap/cloud-config"]),
    (
        NETWORK,
        &[
            "servicesSubnet",
            "service-node-port-range",
            "service-cluster-ip-range",
            "cluster-cidr",
            "bindAddress",
            "bindNetwork",
            "network.openshift.io/ExternalIPRanger",
            "network.openshift.io/RestrictedEndpointsAdmission",
        ],
    ),
    (
        NODE,
        &[
            "default-not-ready-toleration-seconds",
            "default-unreachable-toleration-seconds",
            "node-monitor-grace-period",
            "minimumKubeletVersion",
        ],
    ),
    (PROXY, &["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"]),
    (SCHEDULER, &["defaultNodeSelector", "profiles", "configmap/policy-configmap"]),
    (ETCD, &["ETCD_HEARTBEAT_INTERVAL", "ETCD_ELECTION_TIMEOUT", "ETCD_QUOTA_BACKEND_BYTES"]),
];

fn source_of(name: &str) -> Option<&'static str> {
    SOURCES.iter().find(|(_, names)| names.contains(&name)).map(|(resource, _)| *resource)
}

/// The resource behind a config key, a flag or an environment variable.
pub fn of_path(path: &Path) -> Option<&'static str> {
    path.names().rev().find_map(|name| source_of(name.trim_start_matches('-')))
}

/// The resource behind the first such name in an error.
pub fn of_message(message: &str) -> Option<&'static str> {
    message.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c)).find_map(source_of)
}

/// The resource behind a ConfigMap or Secret. Those that have none are the operator's own.
pub fn of_object(object: &str) -> Option<&'static str> {
    // Named certificates are `user-serving-cert-000` and up.
    source_of(object.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-'))
}

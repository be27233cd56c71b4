//! The four programs that OpenShift runs as revisioned static pods.

use schemars::JsonSchema;
use serde::Serialize;
use triage_client::kind::{self, Kind};

/// A program that a static-pod operator rolls out.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema, clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
pub enum Operand {
    KubeApiserver,
    Etcd,
    KubeControllerManager,
    KubeScheduler,
}

impl Operand {
    pub const ALL: [Self; 4] =
        [Self::KubeApiserver, Self::Etcd, Self::KubeControllerManager, Self::KubeScheduler];

    pub fn name(self) -> &'static str {
        match self {
            Self::KubeApiserver => "kube-apiserver",
            Self::Etcd => "etcd",
            Self::KubeControllerManager => "kube-controller-manager",
            Self::KubeScheduler => "kube-scheduler",
        }
    }

    pub fn kind(self) -> &'static Kind {
        match self {
            Self::KubeApiserver => &kind::KUBE_API_SERVER,
            Self::Etcd => &kind::ETCD,
            Self::KubeControllerManager => &kind::KUBE_CONTROLLER_MANAGER,
            Self::KubeScheduler => &kind::KUBE_SCHEDULER,
        }
    }

    /// The operator's resource, as kubectl takes it: `kubeapiserver/cluster`.
    pub fn resource(self) -> String {
        format!("{}/cluster", self.kind().name.to_lowercase())
    }

    pub fn namespace(self) -> String {
        format!("openshift-{self}")
    }

    pub fn operator_namespace(self) -> String {
        format!("openshift-{self}-operator")
    }

    /// The name of the operator's Deployment.
    pub fn deployment(self) -> String {
        format!("{}-operator", self.pod_prefix())
    }

    /// A static pod's name is this, a dash and the node's name.
    pub fn pod_prefix(self) -> &'static str {
        match self {
            Self::KubeScheduler => "openshift-kube-scheduler",
            _ => self.name(),
        }
    }

    /// The ConfigMap that holds the pod manifest, without its revision.
    pub fn manifest(self) -> String {
        format!("{self}-pod")
    }

    /// The ConfigMap that a change of settings reaches. etcd has no `config`, and the scheduler's
    /// overrides become flags of its pod.
    pub fn settings(self) -> String {
        match self {
            Self::KubeApiserver | Self::KubeControllerManager => "config".to_owned(),
            Self::Etcd | Self::KubeScheduler => self.manifest(),
        }
    }

    /// The config key that holds the program's flags.
    pub fn arguments_key(self) -> Option<&'static str> {
        if self == Self::KubeApiserver { Some("apiServerArguments") } else { self.flags_key() }
    }

    /// The config key whose entries the operator writes into the pod as flags.
    pub fn flags_key(self) -> Option<&'static str> {
        match self {
            Self::KubeControllerManager => Some("extendedArguments"),
            Self::KubeScheduler => Some("arguments"),
            Self::KubeApiserver | Self::Etcd => None,
        }
    }
}

impl std::fmt::Display for Operand {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

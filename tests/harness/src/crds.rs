//! Minimal definitions of OpenShift's types: any fields, a status subresource, no validation.

use serde_json::json;

use crate::{Api, eventually};

/// Whether objects of a kind are in a namespace.
#[derive(Debug, Clone, Copy)]
pub enum Scope {
    Cluster,
    Namespaced,
}

use Scope::{Cluster, Namespaced};

/// Group, version, kind, plural and scope.
type Definition<'a> = (&'a str, &'a str, &'a str, &'a str, Scope);

#[rustfmt::skip]
const OPENSHIFT: &[Definition] = &[
    ("config.openshift.io", "v1", "ClusterVersion", "clusterversions", Cluster),
    ("config.openshift.io", "v1", "ClusterOperator", "clusteroperators", Cluster),
    ("config.openshift.io", "v1", "Infrastructure", "infrastructures", Cluster),
    ("config.openshift.io", "v1", "Network", "networks", Cluster),
    ("config.openshift.io", "v1", "Ingress", "ingresses", Cluster),
    ("config.openshift.io", "v1", "APIServer", "apiservers", Cluster),
    ("config.openshift.io", "v1", "Proxy", "proxies", Cluster),
    ("operator.openshift.io", "v1", "IngressController", "ingresscontrollers", Namespaced),
    ("operator.openshift.io", "v1", "Etcd", "etcds", Cluster),
    ("operator.openshift.io", "v1", "KubeAPIServer", "kubeapiservers", Cluster),
    ("operator.openshift.io", "v1", "KubeControllerManager", "kubecontrollermanagers", Cluster),
    ("operator.openshift.io", "v1", "KubeScheduler", "kubeschedulers", Cluster),
    ("machine.openshift.io", "v1beta1", "Machine", "machines", Namespaced),
    ("cluster.x-k8s.io", "v1beta1", "Machine", "machines", Namespaced),
    ("machineconfiguration.openshift.io", "v1", "MachineConfigPool", "machineconfigpools", Cluster),
    ("route.openshift.io", "v1", "Route", "routes", Namespaced),
];

impl Api {
    /// Adds a custom resource, and waits until it is served.
    pub fn define(&self, group: &str, version: &str, kind: &str, plural: &str, scope: Scope) {
        self.define_all(&[(group, version, kind, plural, scope)]);
    }

    pub(crate) fn define_openshift(&self) {
        self.define_all(OPENSHIFT);
    }

    fn define_all(&self, definitions: &[Definition]) {
        for (group, version, kind, plural, scope) in definitions {
            self.create(&json!({
                "apiVersion": "apiextensions.k8s.io/v1",
                "kind": "CustomResourceDefinition",
                "metadata": {"name": format!("{plural}.{group}")},
                "spec": {
                    "group": group,
                    "scope": format!("{scope:?}"),
                    "names": {"kind": kind, "plural": plural},
                    "versions": [{
                        "name": version,
                        "served": true,
                        "storage": true,
                        "subresources": {"status": {}},
                        "schema": {"openAPIV3Schema": {
                            "type": "object",
                            "x-kubernetes-preserve-unknown-fields": true,
                        }},
                    }],
                },
            }));
        }
        self.await_served(definitions);
    }

    pub(crate) fn await_openshift(&self) {
        self.await_served(OPENSHIFT);
    }

    fn await_served(&self, definitions: &[Definition]) {
        for (group, version, kind, plural, _) in definitions {
            let root = format!("/apis/{group}/{version}");
            eventually(&format!("{plural}.{group} is served"), || {
                let discovery = self.try_get(&root).unwrap_or_default();
                let mut resources = discovery["resources"].as_array().into_iter().flatten();
                resources.any(|resource| resource["kind"] == *kind)
                    && self.try_get(format!("{root}/{plural}")).is_ok()
            });
        }
    }
}

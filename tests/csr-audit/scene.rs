//! Nodes, Machines and requests on a real control plane. The tests stand in for the kubelets.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use harness::{Api, ControlPlane, Leaf, Output, Plugin, eventually};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

pub const CSRS: &str = "/apis/certificates.k8s.io/v1/certificatesigningrequests";
pub const BOOTSTRAPPER: &str =
    "system:serviceaccount:openshift-machine-config-operator:node-bootstrapper";
const CLIENT: &str = "kubernetes.io/kube-apiserver-client-kubelet";
const SERVING: &str = "kubernetes.io/kubelet-serving";

#[derive(Clone)]
pub struct Scene {
    pub api: Api,
}

pub fn plugin(plane: &ControlPlane) -> Plugin {
    Plugin::new(crate::BIN).kubeconfig(plane.kubeconfig())
}

pub fn ago(minutes: i64) -> String {
    format!("{:.6}", Timestamp::now() - SignedDuration::from_mins(minutes))
}

/// A kubelet's request, with a new key.
pub fn request(node: &str, names: &[&str]) -> String {
    Leaf::new(&format!("system:node:{node}")).organization("system:nodes").sans(names).request()
}

pub fn csr(name: &str, pem: &str, is_client: bool) -> Value {
    let (signer, usage) =
        if is_client { (CLIENT, "client auth") } else { (SERVING, "server auth") };
    json!({
        "apiVersion": "certificates.k8s.io/v1",
        "kind": "CertificateSigningRequest",
        "metadata": {"name": name},
        "spec": {"request": BASE64_STANDARD.encode(pem), "signerName": signer, "usages": ["digital signature", usage]},
    })
}

/// One request of a JSON report.
#[track_caller]
pub fn reported(output: &Output, name: &str) -> Value {
    let report = output.json();
    let found = report["requests"].as_array().into_iter().flatten().find(|it| it["name"] == name);
    found.unwrap_or_else(|| panic!("no request {name}:\n{output}")).clone()
}

/// The server stamps requests to the second, and only a strictly newer one supersedes.
pub fn next_second() {
    let now = Timestamp::now().as_second();
    eventually("a second has passed", || Timestamp::now().as_second() > now);
}

impl Scene {
    pub fn plain(plane: &ControlPlane) -> Self {
        Self { api: plane.api() }
    }

    pub fn openshift(plane: &ControlPlane) -> Self {
        let scene = Self::plain(plane);
        let config = |kind, name, status| {
            let object = json!({"apiVersion": "config.openshift.io/v1", "kind": kind, "metadata": {"name": name}, "status": status});
            scene.api.create(&object);
        };
        config("ClusterVersion", "version", json!({"desired": {"version": "4.20.1"}}));
        config(
            "Infrastructure",
            "cluster",
            json!({"apiServerURL": "https://api.test.example:6443"}),
        );
        config("Network", "cluster", json!({"serviceNetwork": ["172.30.0.0/16"]}));
        config("Ingress", "cluster", json!({}));
        scene
    }

    pub fn machine(&self, node: &str, ip: &str, is_linked: bool) {
        let addresses = json!([{"type": "InternalDNS", "address": node}, {"type": "InternalIP", "address": ip}]);
        self.api.create(&json!({
            "apiVersion": "machine.openshift.io/v1beta1",
            "kind": "Machine",
            "metadata": {"name": format!("machine-{node}"), "namespace": "openshift-machine-api"},
            "status": {"addresses": addresses, "nodeRef": is_linked.then(|| json!({"name": node}))},
        }));
    }

    /// A Ready node with a fresh Lease.
    pub fn node(&self, name: &str, ip: &str) {
        let addresses =
            json!([{"type": "Hostname", "address": name}, {"type": "InternalIP", "address": ip}]);
        self.api.create(&json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": name}, "status": {"addresses": addresses}}));
        self.api.create(&json!({
            "apiVersion": "coordination.k8s.io/v1",
            "kind": "Lease",
            "metadata": {"name": name, "namespace": "kube-node-lease"},
        }));
        self.heard_from(name, "True", 0);
    }

    /// Sets a node's Ready condition, and its Lease to that many minutes ago.
    pub fn heard_from(&self, node: &str, ready: &str, minutes: i64) {
        let condition =
            json!({"type": "Ready", "status": ready, "lastTransitionTime": ago(minutes)});
        self.api.patch_status(
            format!("/api/v1/nodes/{node}"),
            &json!({"status": {"conditions": [condition]}}),
        );
        let lease =
            format!("/apis/coordination.k8s.io/v1/namespaces/kube-node-lease/leases/{node}");
        self.api.patch(lease, &json!({"spec": {"renewTime": ago(minutes)}}));
    }

    /// A Ready node with a linked Machine.
    pub fn member(&self, name: &str, ip: &str) {
        self.node(name, ip);
        self.machine(name, ip, true);
    }

    pub fn bootstrap(&self, name: &str, node: &str) {
        self.bootstrap_with(name, &request(node, &[]));
    }

    pub fn bootstrap_with(&self, name: &str, pem: &str) {
        self.api.as_user(BOOTSTRAPPER, &[]).create(&csr(name, pem, true));
    }

    pub fn serving(&self, name: &str, node: &str, names: &[&str]) {
        self.as_node(node).create(&csr(name, &request(node, names), false));
    }

    pub fn as_node(&self, node: &str) -> Api {
        self.api.as_user(&format!("system:node:{node}"), &["system:nodes"])
    }

    /// Makes a CSR this many seconds old.
    pub fn age(&self, plane: &ControlPlane, name: &str, seconds: i64) {
        let mut csr = self.get(name);
        let created = Timestamp::now() - SignedDuration::from_secs(seconds);
        csr["metadata"]["creationTimestamp"] = format!("{created:.0}").into();
        plane.store(&format!("certificatesigningrequests/{name}"), &csr);
    }

    pub fn get(&self, name: &str) -> Value {
        self.api.get(format!("{CSRS}/{name}"))
    }

    pub fn await_certificate(&self, name: &str) {
        eventually(&format!("{name} is issued"), || {
            self.get(name)["status"]["certificate"].is_string()
        });
    }

    pub fn names_where(&self, test: impl Fn(&Value) -> bool) -> Vec<String> {
        let matching = self.api.list(CSRS).into_iter().filter(test);
        matching.map(|csr| csr["metadata"]["name"].as_str().unwrap().to_owned()).collect()
    }

    pub fn with_condition(&self, kind: &str) -> Vec<String> {
        self.names_where(|csr| csr["status"]["conditions"][0]["type"] == kind)
    }

    pub fn approved(&self) -> Vec<String> {
        self.with_condition("Approved")
    }

    pub fn issued(&self) -> Vec<String> {
        self.names_where(|csr| csr["status"]["certificate"].is_string())
    }

    pub fn clear_requests(&self) {
        self.api.try_request("DELETE", CSRS, None).unwrap();
    }
}

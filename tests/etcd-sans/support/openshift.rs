//! The objects of a three-node OpenShift control plane, in a real API server.

use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use harness::{Api, ControlPlane, Identity, Leaf, Output, Pki, Plugin};
use serde_json::{Value, json};

use super::kubelet::{self, Exec, Kubelet};
use super::{NAMES, address, assert_no_key};

pub const SECRETS: &str = "/api/v1/namespaces/openshift-etcd/secrets";
pub const ETCD: &str = "/apis/operator.openshift.io/v1/etcds/cluster";
pub const VERSION: &str = "/apis/config.openshift.io/v1/clusterversions/version";
pub const DEPLOYMENT: &str =
    "/apis/apps/v1/namespaces/openshift-etcd-operator/deployments/etcd-operator";
pub const PREFIXES: [&str; 3] = ["etcd-peer", "etcd-serving", "etcd-serving-metrics"];
/// With a revision's number, the Secret that holds all certificates of that revision.
pub const COPY: &str = "etcd-all-certs-";
/// Past 2^63, and past what a float holds exactly.
pub const FIRST_ID: u64 = 0xf1e2_d3c4_b5a6_9781;

pub fn pod_path(node: &str) -> String {
    format!("/api/v1/namespaces/openshift-etcd/pods/etcd-{node}")
}

pub fn ready(is_ready: bool) -> Value {
    let status = if is_ready { "True" } else { "False" };
    json!({"status": {"conditions": [{"type": "Ready", "status": status}]}})
}

/// The order of `nodeStatuses`, which is the order of a rollout. The tests break `m1`, and a
/// reissue keeps quorum only if the member that is cut off restarts first.
pub const ORDER: [usize; 3] = [1, 0, 2];

/// `etcds/cluster` with each node at its revision.
pub fn revisions(latest: u64, current: [u64; 3]) -> Value {
    let nodes = ORDER.map(|at| json!({"nodeName": NAMES[at], "currentRevision": current[at]}));
    json!({"status": {"latestAvailableRevision": latest, "nodeStatuses": nodes}})
}

pub fn history(state: &str, version: &str) -> Value {
    json!({"status": {"history": [{"state": state, "version": version}]}})
}

/// What etcdctl prints for a cluster with this member list, whose members are all up.
pub fn healthy_etcdctl(exec: &Exec, list: &str, members: usize) -> Output {
    let rows = |row: fn(String, u64) -> Value| {
        let rows = (0..members)
            .map(|at| row(format!("https://{}:2379", address(at)), FIRST_ID + at as u64));
        rows.collect::<Value>().to_string()
    };
    let stdout = match &*exec.command[1..3].join(" ") {
        "endpoint health" => rows(|url, _| json!({"endpoint": url, "health": true, "took": "1ms"})),
        "endpoint status" => rows(|url, id| {
            let status = json!({"header": {"member_id": id}, "dbSize": 20480, "leader": FIRST_ID, "raftTerm": 2});
            json!({"Endpoint": url, "Status": status})
        }),
        "alarm list" => "{}".to_owned(),
        _ => list.to_owned(),
    };
    kubelet::output(0, &stdout, "")
}

/// Makes certificate Secrets, and remembers every key that it put in one.
#[derive(Clone)]
pub struct Signer {
    pub api: Api,
    pub pki: Arc<Pki>,
    keys: Arc<Mutex<Vec<String>>>,
}

impl Signer {
    pub fn issue(&self, name: &str, sans: &[&str]) {
        self.store(name, &self.pki.issue(&Leaf::new(name).sans(sans).server().client()));
    }

    /// Replaces the Secret. The key is also in an annotation, as `kubectl apply` leaves it.
    pub fn store(&self, name: &str, identity: &Identity) {
        self.keys.lock().unwrap().push(identity.key_pem.clone());
        let data = json!({
            "tls.crt": BASE64_STANDARD.encode(&identity.cert_pem),
            "tls.key": BASE64_STANDARD.encode(&identity.key_pem),
        });
        let annotations =
            json!({"kubectl.kubernetes.io/last-applied-configuration": data.to_string()});
        let _ = self.api.try_delete(format!("{SECRETS}/{name}"));
        self.api.create(&json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": name, "namespace": "openshift-etcd", "annotations": annotations},
            "type": "kubernetes.io/tls",
            "data": data,
        }));
    }

    /// Creates a revision's copy of the certificates.
    pub fn store_copy(&self, revision: u64, data: Value) {
        self.api.create(&json!({
            "apiVersion": "v1",
            "kind": "Secret",
            "metadata": {"name": format!("{COPY}{revision}"), "namespace": "openshift-etcd"},
            "data": data,
        }));
    }

    #[track_caller]
    pub fn assert_no_key(&self, text: &str) {
        let keys = self.keys.lock().unwrap().clone();
        keys.iter().for_each(|key| assert_no_key(text, key));
    }
}

pub struct OpenShift {
    pub kubelet: Kubelet,
    pub signer: Signer,
    pub api: Api,
    pub plane: ControlPlane,
}

impl OpenShift {
    /// A healthy cluster, whose `etcdctl` prints a fixed list. On `None` the skip was announced.
    pub fn start() -> Option<Self> {
        let [addresses, gate] = kubelet::API_FLAGS;
        let plane = ControlPlane::options().api_flag(addresses).api_flag(gate).start()?;
        let (api, kubelet) = (plane.api(), Kubelet::start());
        let signer = Signer {
            api: api.clone(),
            pki: Arc::new(Pki::new("etcd-signer")),
            keys: Arc::default(),
        };
        let cluster = Self { kubelet, signer, api, plane };
        cluster.create_objects();
        cluster.trust(&cluster.signer.pki);
        cluster.reset();
        Some(cluster)
    }

    pub fn plugin(&self) -> Plugin {
        Plugin::new(crate::BIN).kubeconfig(self.plane.kubeconfig())
    }

    fn create_objects(&self) {
        let create = |version: &str, kind: &str, metadata: Value, mut rest: Value| {
            (rest["apiVersion"], rest["kind"], rest["metadata"]) =
                (version.into(), kind.into(), metadata);
            self.api.create(&rest);
        };
        let container = |name: &str| json!({"name": name, "image": "example.test/image"});
        for node in NAMES {
            create("v1", "Node", json!({"name": node}), json!({}));
            let metadata = json!({"name": format!("etcd-{node}"), "namespace": "openshift-etcd"});
            let containers = [container("etcdctl"), container("etcd")];
            create(
                "v1",
                "Pod",
                metadata,
                json!({"spec": {"nodeName": node, "containers": containers}}),
            );
        }
        let in_etcd = |name: &str| json!({"name": name, "namespace": "openshift-etcd"});
        let endpoints = json!({"m0": address(0), "m1": address(1), "m2": address(2)});
        create("v1", "ConfigMap", in_etcd("etcd-endpoints"), json!({"data": endpoints}));
        create("v1", "ConfigMap", in_etcd("etcd-all-bundles"), json!({}));
        create("operator.openshift.io/v1", "Etcd", json!({"name": "cluster"}), json!({}));
        create("config.openshift.io/v1", "ClusterVersion", json!({"name": "version"}), json!({}));
        let labels = json!({"app": "etcd-operator"});
        let template = json!({"metadata": {"labels": labels}, "spec": {"containers": [container("operator")]}});
        create(
            "apps/v1",
            "Deployment",
            json!({"name": "etcd-operator", "namespace": "openshift-etcd-operator"}),
            json!({"spec": {"selector": {"matchLabels": labels}, "template": template}}),
        );
    }

    pub fn trust(&self, pki: &Pki) {
        let pem = &pki.ca().cert_pem;
        let bundles = json!({"data": {"server-ca-bundle.crt": pem, "metrics-ca-bundle.crt": pem}});
        self.api.patch("/api/v1/namespaces/openshift-etcd/configmaps/etcd-all-bundles", &bundles);
    }

    /// Makes everything healthy again.
    pub fn reset(&self) {
        self.delete_copies();
        for (at, node) in NAMES.into_iter().enumerate() {
            self.set_addresses(at, &[&address(at)]);
            self.api.patch_status(format!("/api/v1/nodes/{node}"), &ready(true));
            self.api.patch_status(pod_path(node), &ready(true));
            for prefix in PREFIXES {
                self.signer.issue(&format!("{prefix}-{node}"), &["localhost", &address(at)]);
            }
        }
        self.api.patch(ETCD, &json!({"spec": {"managementState": "Managed"}}));
        self.api.patch_status(ETCD, &revisions(3, [3; 3]));
        self.api.patch_status(ETCD, &json!({"status": {"conditions": []}}));
        self.api.patch_status(VERSION, &history("Completed", "4.18.1"));
        self.api.patch_status(DEPLOYMENT, &json!({"status": {"replicas": 1, "readyReplicas": 1}}));
        self.set_peer_hosts(&[0, 1, 2].map(address));
    }

    pub fn set_addresses(&self, node: usize, internal: &[&str]) {
        let internal = internal.iter().map(|ip| json!({"type": "InternalIP", "address": ip}));
        let kubelet = json!({"type": "ExternalIP", "address": "127.0.0.1"});
        let status = json!({"status": {
            "addresses": internal.chain([kubelet]).collect::<Value>(),
            "daemonEndpoints": {"kubeletEndpoint": {"Port": self.kubelet.port}},
        }});
        self.api.patch_status(format!("/api/v1/nodes/{}", NAMES[node]), &status);
    }

    /// Sets what `etcdctl member list -w json` prints, and returns it.
    pub fn set_peer_hosts(&self, hosts: &[String]) -> String {
        let members = hosts.iter().enumerate().map(|(at, host)| {
            json!({
                "ID": FIRST_ID + at as u64,
                "name": NAMES[at],
                "peerURLs": [format!("https://{host}:2380")],
                "clientURLs": [format!("https://{}:2379", address(at))],
            })
        });
        let list = json!({"members": members.collect::<Value>()}).to_string();
        let (stdout, members) = (list.clone(), hosts.len());
        self.kubelet.on_exec(move |exec| healthy_etcdctl(exec, &stdout, members));
        list
    }

    /// Gives these Secrets of `m1` a certificate for an address that it once had.
    pub fn break_m1(&self, prefixes: &[&str]) {
        self.delete_copies();
        for prefix in prefixes {
            self.signer.issue(&format!("{prefix}-m1"), &["localhost", "192.0.2.99"]);
        }
    }

    /// With no copy for its revision, a node is taken to run what its Secrets hold.
    fn delete_copies(&self) {
        for secret in self.api.list(SECRETS) {
            if secret["metadata"]["name"].as_str().unwrap().starts_with(COPY) {
                self.api.delete(&secret);
            }
        }
    }
}

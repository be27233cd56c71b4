//! A stand-in for OpenShift's etcd operator: it makes missing Secrets, and rolls each change out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use serde_json::Value;

use super::openshift::{ETCD, ORDER, OpenShift, PREFIXES, SECRETS, Signer, pod_path, revisions};
use super::{NAMES, address};

pub struct Operator {
    is_stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Operator {
    pub fn start(cluster: &OpenShift) -> Self {
        Self::issuing(cluster, address)
    }

    /// One whose certificate for a node holds the address that `address_of` gives.
    pub fn issuing(cluster: &OpenShift, address_of: fn(usize) -> String) -> Self {
        let is_stopped = Arc::new(AtomicBool::new(false));
        let (signer, stop) = (cluster.signer.clone(), is_stopped.clone());
        let thread = thread::spawn(move || {
            while !stop.load(Ordering::SeqCst) {
                reconcile(&signer, address_of);
                thread::sleep(Duration::from_millis(100));
            }
        });
        Self { is_stopped, thread: Some(thread) }
    }
}

impl Drop for Operator {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// One step, as the operator of 4.18 takes it. It keeps a Secret that exists, whatever it holds.
/// It moves a rollout on by one node, and makes no Secret until that has ended. It makes no
/// revision while a member is down. Returns whether there was anything to do.
pub fn reconcile(signer: &Signer, address_of: fn(usize) -> String) -> bool {
    let status = &signer.api.get(ETCD)["status"];
    let latest = status["latestAvailableRevision"].as_u64().unwrap();
    let mut current = [0; 3];
    for (place, at) in ORDER.into_iter().enumerate() {
        current[at] = status["nodeStatuses"][place]["currentRevision"].as_u64().unwrap();
    }
    if let Some(at) = ORDER.into_iter().find(|&at| current[at] != latest) {
        current[at] = latest;
        signer.api.patch_status(ETCD, &revisions(latest, current));
        return true;
    }
    let mut secrets = signer.api.list(SECRETS);
    let mut has_issued = false;
    for (at, node) in NAMES.into_iter().enumerate() {
        for name in PREFIXES.map(|prefix| format!("{prefix}-{node}")) {
            if secrets.iter().all(|secret| secret["metadata"]["name"] != name) {
                signer.issue(&name, &["localhost", &address_of(at)]);
                secrets.push(signer.api.get(format!("{SECRETS}/{name}")));
                has_issued = true;
            }
        }
    }
    let is_up =
        |node| signer.api.get(pod_path(node))["status"]["conditions"][0]["status"] == "True";
    if has_issued && NAMES.into_iter().all(is_up) {
        make_revision(signer, &secrets, latest);
    }
    has_issued
}

/// Makes the revision after `current`, which all nodes run. Its copy of the certificates comes
/// first, and holds `secrets` as the operator last saw them.
pub fn make_revision(signer: &Signer, secrets: &[Value], current: u64) {
    let entry = |secret: &Value| {
        let name = secret["metadata"]["name"].as_str()?;
        Some((format!("{name}.crt"), secret["data"].get("tls.crt")?.clone()))
    };
    signer.store_copy(current + 1, secrets.iter().filter_map(entry).collect());
    signer.api.patch_status(ETCD, &revisions(current + 1, [current; 3]));
}

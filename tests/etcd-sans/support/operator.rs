//! A stand-in for OpenShift's etcd operator: it makes missing Secrets, and rolls each change out.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::openshift::{ETCD, OpenShift, PREFIXES, SECRETS, Signer, revisions};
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

/// One step: the missing Secrets and a new revision, or else that revision on one more node.
/// Returns whether there was anything to do.
pub fn reconcile(signer: &Signer, address_of: fn(usize) -> String) -> bool {
    let secrets = signer.api.list(SECRETS);
    let status = &signer.api.get(ETCD)["status"];
    let mut latest = status["latestAvailableRevision"].as_u64().unwrap();
    let mut current =
        [0, 1, 2].map(|at| status["nodeStatuses"][at]["currentRevision"].as_u64().unwrap());
    let mut has_issued = false;
    for (at, node) in NAMES.into_iter().enumerate() {
        for name in PREFIXES.map(|prefix| format!("{prefix}-{node}")) {
            if secrets.iter().all(|secret| secret["metadata"]["name"] != name) {
                signer.issue(&name, &["localhost", &address_of(at)]);
                has_issued = true;
            }
        }
    }
    match current.iter_mut().find(|revision| **revision != latest) {
        _ if has_issued => latest += 1,
        Some(behind) => *behind = latest,
        None => return false,
    }
    signer.api.patch_status(ETCD, &revisions(latest, current));
    true
}

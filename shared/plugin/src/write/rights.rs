//! Asks the server whether the user may make every write of a plan.

use futures::future::join_all;
use triage_client::cluster::{Cluster, Permission};
use triage_client::kind::Kind;
use triage_health::Next;

use super::{Change, Step};

const RECOVERY_KUBECONFIG: &str = "/etc/kubernetes/static-pod-resources/kube-apiserver-certs/secrets/node-kubeconfigs/localhost-recovery.kubeconfig";

/// A verb on a resource that a write needs.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Right {
    verb: &'static str,
    group: &'static str,
    resource: &'static str,
    subresource: &'static str,
    namespace: String,
    name: String,
    /// Another name whose grant the server takes as well.
    wildcard: Option<String>,
}

impl Right {
    /// On every object of the kind.
    pub fn new(verb: &'static str, kind: &Kind, subresource: &'static str) -> Self {
        Self { verb, group: kind.group, resource: kind.plural, subresource, ..Self::default() }
    }

    /// To approve or deny the CSRs of this signer.
    pub fn to_approve(signer: &str) -> Self {
        Self {
            resource: "signers",
            name: signer.to_owned(),
            wildcard: Some(format!("{}/*", signer.split('/').next().unwrap_or_default())),
            ..Self::new("approve", &triage_client::kind::CSR, "")
        }
    }

    /// An object is read before it is patched or deleted, for the backup.
    fn of(step: &Step) -> impl Iterator<Item = Self> {
        let (verbs, subresource): (&[&str], _) = match step.change {
            Change::Patch(_) => (&["get", "patch"], ""),
            Change::Delete => (&["get", "delete"], ""),
            Change::Put { subresource, .. } => (&["update"], subresource),
        };
        verbs.iter().map(move |verb| Self {
            namespace: step.target.namespace.clone().unwrap_or_default(),
            ..Self::new(verb, step.target.kind, subresource)
        })
    }

    fn on<'a>(&'a self, name: &'a str) -> Permission<'a> {
        let &Self { verb, group, resource, subresource, ref namespace, .. } = self;
        Permission { verb, group, resource, subresource, namespace, name }
    }

    /// A role may grant it on all objects, or on each of `objects` by name.
    async fn is_denied(&self, cluster: &Cluster, objects: &[&str]) -> bool {
        // If a review fails, the server still judges the write itself.
        let is_denied = async |name| matches!(cluster.may(self.on(name)).await, Ok(false));
        for name in std::iter::once(&self.name).chain(&self.wildcard) {
            if !is_denied(name.as_str()).await {
                return false;
            }
        }
        for name in objects {
            if is_denied(name).await {
                return true;
            }
        }
        objects.is_empty()
    }
}

/// Who the user is and what they may not do, if they lack any right.
pub(super) async fn lacking(cluster: &Cluster, steps: &[Step], more: &[Right]) -> Option<String> {
    let of_steps = steps
        .iter()
        .flat_map(|step| Right::of(step).map(|right| (right, Some(step.target.name.as_str()))));
    let mut needed: Vec<(Right, Vec<&str>)> = Vec::new();
    for (right, object) in of_steps.chain(more.iter().map(|right| (right.clone(), None))) {
        match needed.iter_mut().find(|(known, _)| *known == right) {
            Some((_, objects)) => objects.extend(object),
            None => needed.push((right, object.into_iter().collect())),
        }
    }
    let reviews = needed.iter().map(async |(right, objects)| {
        right.is_denied(cluster, objects).await.then(|| right.on(&right.name).to_string())
    });
    let denied: Vec<String> = join_all(reviews).await.into_iter().flatten().collect();
    if denied.is_empty() {
        return None;
    }
    Some(format!("{} may not {}", cluster.whoami().await, denied.join(", or ")))
}

/// Where to get an identity with every right. This matters most when logging in is down.
pub(super) fn how_to_be_admin(is_openshift: bool) -> Next {
    let kubeconfig = if is_openshift { RECOVERY_KUBECONFIG } else { "/etc/kubernetes/admin.conf" };
    Next::advice(format!(
        "Run it as a cluster admin. If logging in is down, use this on a control-plane host: --kubeconfig={kubeconfig}"
    ))
}

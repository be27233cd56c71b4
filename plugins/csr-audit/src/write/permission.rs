//! Finds missing rights before the first write, so that a run does not fail half way.

use std::collections::BTreeSet;

use futures::future::join_all;
use triage::live::{Cluster, Permission};
use triage::{Session, kind};

const RECOVERY_KUBECONFIG: &str = "/etc/kubernetes/static-pod-resources/kube-apiserver-certs/secrets/node-kubeconfigs/localhost-recovery.kubeconfig";

const ON_REQUESTS: Permission = Permission {
    verb: "",
    group: kind::CSR.group,
    resource: kind::CSR.plural,
    subresource: "",
    namespace: "",
    name: "",
};

pub enum Need<'a> {
    /// To approve or deny requests to these signers.
    Decide(BTreeSet<&'a str>),
    Delete,
}

/// Who the user is and what they may not do, if they lack anything. Files need no rights.
pub async fn lacking(session: &Session, need: Need<'_>) -> Option<String> {
    let cluster = session.cluster().await.ok()?;
    // If a review fails, the server still judges the write itself.
    let lacks = async |permission: Permission<'_>| {
        matches!(cluster.may(permission).await, Ok(false)).then(|| permission.to_string())
    };
    let missing = match need {
        Need::Delete => {
            join_all(["get", "delete"].map(|verb| lacks(Permission { verb, ..ON_REQUESTS }))).await
        }
        Need::Decide(signers) if signers.is_empty() => Vec::new(),
        Need::Decide(signers) => {
            let update =
                lacks(Permission { verb: "update", subresource: "approval", ..ON_REQUESTS });
            let approve =
                join_all(signers.into_iter().map(|signer| lacks_signer(&cluster, signer)));
            let (update, approve) = tokio::join!(update, approve);
            [vec![update], approve].concat()
        }
    };
    let missing: Vec<String> = missing.into_iter().flatten().collect();
    match missing.is_empty() {
        true => None,
        false => Some(format!("{} may not {}", cluster.whoami().await, missing.join(", or "))),
    }
}

/// The server also takes a grant for every signer of the domain.
async fn lacks_signer(cluster: &Cluster, signer: &str) -> Option<String> {
    let wildcard = format!("{}/*", signer.split('/').next().unwrap_or_default());
    let permission =
        |name| Permission { verb: "approve", resource: "signers", name, ..ON_REQUESTS };
    for name in [signer, &wildcard] {
        if !matches!(cluster.may(permission(name)).await, Ok(false)) {
            return None;
        }
    }
    Some(permission(signer).to_string())
}

/// Where to get an identity with every right, which matters most when logging in is down.
pub fn hints(is_openshift: bool) -> Vec<String> {
    let kubeconfig = if is_openshift { RECOVERY_KUBECONFIG } else { "/etc/kubernetes/admin.conf" };
    vec![format!(
        "Run it as a cluster admin. If logging in is down, use this on a control-plane host: --kubeconfig={kubeconfig}"
    )]
}

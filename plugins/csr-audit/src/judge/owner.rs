//! Whose a request is, when it is not a kubelet's.

use super::{Cause, Judgement};
use crate::evidence::csr::{Csr, NODES_GROUP};

const API_CLIENT_SIGNER: &str = "kubernetes.io/kube-apiserver-client";

pub fn judge(csr: &Csr) -> Judgement {
    let (owner, approver) = owner(csr);
    let mut judgement = Judgement::of(
        Cause::Owner(owner),
        format!("not a kubelet's request ({owner}): {approver}"),
    );
    let organizations = csr.request.iter().flat_map(|request| &request.organizations);
    for group in
        organizations.filter(|group| [NODES_GROUP, "system:masters"].contains(&group.as_str()))
    {
        judgement.add(
            Cause::Owner(owner),
            format!("take care: it asks to be {} in {group}", csr.common_name()),
        );
    }
    judgement
}

/// A subject is the requester's own choice, so it names an owner only beside that owner's identity.
fn owner(csr: &Csr) -> (&'static str, &'static str) {
    const NETWORK: &str = "the approver in openshift-network-node-identity decides";
    const POLICY: &str = "cluster-policy-controller decides";
    let (signer, requester) = (csr.signer.as_str(), csr.requester.as_str());
    let is_agent = |prefix: &str| {
        csr.common_name().strip_prefix(prefix).is_some_and(|node| {
            [prefix, "system:node:"].iter().any(|own| requester.strip_prefix(own) == Some(node))
        })
    };
    match signer {
        "network.openshift.io/signer" => ("OVN IPsec", "the network operator decides"),
        _ if signer.starts_with("hypershift.openshift.io/") => {
            ("HyperShift", "the hosted control plane's PKI operator decides")
        }
        API_CLIENT_SIGNER if is_agent("system:ovn-node:") => ("OVN", NETWORK),
        API_CLIENT_SIGNER if is_agent("system:multus:") => ("Multus", NETWORK),
        _ if requester
            == "system:serviceaccount:openshift-monitoring:cluster-monitoring-operator" =>
        {
            ("monitoring", POLICY)
        }
        _ if requester
            == "system:serviceaccount:openshift-authentication-operator:authentication-operator" =>
        {
            ("authentication", "the authentication operator decides")
        }
        _ if requester.starts_with("system:open-cluster-management:")
            || csr.meta.label("open-cluster-management.io/cluster-name").is_some() =>
        {
            ("ACM", "the hub, or its admin, decides")
        }
        API_CLIENT_SIGNER => ("API client", "an admin decides"),
        _ => ("another signer", "whoever runs its signer decides"),
    }
}

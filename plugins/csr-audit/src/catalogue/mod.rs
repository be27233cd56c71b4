//! The findings, as `explain` and `--ignore` know them.

mod csr;
mod expiry;
mod nodes;

pub use csr::{CLIENT_SIGNER, CsrState, KubeletCert, SERVING_SIGNER, Verdict};
pub use expiry::*;
pub use nodes::*;
use triage_health::{Code, NO_READY_WORKER, Severity, UNEXPLAINED_CONDITION};

/// In the order of `explain`. A code that a check declares need not be here.
pub const CODES: &[&Code] = &[
    &SIGNER_DOWN,
    &APPROVER_HALTED,
    &CSR_SUSPICIOUS,
    &CSR_CONTESTED,
    &CSR_DENIED,
    &CSR_WAITING,
    &CSR_UNISSUED,
    &CSR_INVALID,
    &CSR_ISSUED_SUSPICIOUS,
    &APPROVER_DOWN,
    &COMPONENT_CSR_WAITING,
    &NODE_SILENT,
    &NO_READY_WORKER,
    &NODE_MISSING,
    &MACHINE_FAILED,
    &UNEXPLAINED_CONDITION,
    &PENDING_METRIC_STALE,
    &RESTART_NEEDS_APPROVAL,
    &RESTART_MAY_NEED_APPROVAL,
    &SHUTDOWN_TOO_LONG,
];

pub const SIGNER_DOWN: Code = Code {
    name: "signer-down",
    severity: Severity::Error,
    summary: "kube-controller-manager, which signs the CSRs, is down",
    meaning: "Its leader renews a Lease every few seconds, and has not done so for over 5 \
        minutes. No CSR gets a certificate, so no node can join or renew. Nothing marks a silent \
        node as NotReady either.",
    action: "Fix kube-controller-manager first. Approving CSRs does not help until it runs.",
};

pub const APPROVER_DOWN: Code = Code {
    name: "approver-down",
    severity: Severity::Warning,
    summary: "OpenShift's machine approver is down",
    meaning: "Its Deployment has no ready pod, or it has not renewed its Lease for over 5 minutes. \
        Until it runs, you must approve the CSRs of new nodes, and each renewal of a serving \
        certificate.",
    action: "Check the pod in openshift-cluster-machine-approver.",
};

pub const CSR_DENIED: Code = Code {
    name: "csr-denied",
    severity: Severity::Error,
    summary: "A node's newest CSR was denied, and the node still waits",
    meaning: "A kubelet creates a new CSR within seconds of a denial. If an approver denies each \
        one, none is ever pending, and the node never gets its certificate. The finding is only \
        a warning if the kubelet has stopped asking for over 15 minutes.",
    action: "Read the Denied condition. Fix the node's names and addresses, or the rules of the \
        approver that denies. A denied CSR cannot be approved.",
};

pub const COMPONENT_CSR_WAITING: Code = Code {
    name: "component-csr-waiting",
    severity: Severity::Warning,
    summary: "A CSR of a cluster component has had no certificate for 5 minutes or more",
    meaning: "OVN, Multus, monitoring and authentication get their certificates within seconds. \
        Without one, pods on a node may have no network, or metrics or logins may fail.",
    action: "Check the approver that the finding names. If the CSR is approved, check its signer.",
};

pub const APPROVER_HALTED: Code = Code {
    name: "approver-halted",
    severity: Severity::Error,
    summary: "OpenShift's machine approver has stopped because too many CSRs are pending",
    meaning: "The machine approver counts the unapproved CSRs of the last hour. Its limit is 100 \
        plus the number of Machines, or of Nodes if there are more Nodes. Above the limit it \
        skips every CSR, even good ones. Each waiting kubelet creates four CSRs an hour, so the \
        count does not drop by itself.",
    action: "Run `prune` to delete the CSRs that no kubelet waits for. Then run `approve`, \
        because the machine approver does not retry a CSR that it skipped. Do not deny the CSRs. \
        A denied CSR still counts, and its kubelet creates a new one within seconds.",
};

pub const CSR_SUSPICIOUS: Code = Code {
    name: "csr-suspicious",
    severity: Severity::Error,
    summary: "A pending CSR contradicts the Nodes, the Machines or the inventory",
    meaning: "The CSR asks for a reserved name, or for another node's name or address. Or the \
        wrong user created it. Or it is a bootstrap CSR for a node that is still reporting. The \
        signer checks none of this. If you approve the CSR, its requester can impersonate a node \
        or a service. The finding is only a warning if the CSR is left over from before its node \
        came back.",
    action: "Do not approve it. Show it by name, and find out who created it. If the host has a \
        wrong name or address, fix the host. Otherwise `deny` the CSR, and treat the requester's \
        credentials as stolen. If many nodes have a wrong requester, first check how the \
        cluster maps their credentials to users.",
};

pub const CSR_CONTESTED: Code = Code {
    name: "csr-contested",
    severity: Severity::Error,
    summary: "Two keys claim the same node name",
    meaning: "Two bootstrap CSRs have the same node name and different keys, and a kubelet may \
        be behind each. Either the kubelet restarted, or two hosts have the same name, or someone \
        impersonates the node. All hosts share the bootstrap credential, so the cluster cannot \
        show which CSR is the real one.",
    action: "If you know the real CSR, `approve` it by name. Otherwise run `approve \
        --resolve-contests`. It waits up to 20 minutes, because only a running kubelet asks \
        again. If one of the CSRs is already approved, that does not help. Then approve the other \
        by name, but only if you know that its kubelet restarted.",
};

pub const CSR_WAITING: Code = Code {
    name: "csr-waiting",
    severity: Severity::Error,
    summary: "A kubelet CSR has been pending for 5 minutes or more",
    meaning: "A node needs its client certificate to join and to report its status. It needs its \
        serving certificate for logs, exec and metrics, which otherwise fail with a TLS error. \
        An automatic approver normally approves within seconds. For a node that is not \
        reporting, the finding comes at once, as a warning.",
    action: "Read in the finding why the CSR was not approved. Then run the `approve` command \
        that it gives. A new node creates a client CSR first, and then a serving CSR. `approve \
        --watch` approves both.",
};

pub const CSR_UNISSUED: Code = Code {
    name: "csr-unissued",
    severity: Severity::Error,
    summary: "A kubelet CSR was approved 5 minutes ago or more, and has no certificate",
    meaning: "kube-controller-manager normally signs a CSR within seconds of its approval. So it \
        is down, has no leader, or has no signing key.",
    action: "Fix kube-controller-manager. It then signs the approved CSRs. Approving them again \
        does not help.",
};

pub const CSR_INVALID: Code = Code {
    name: "csr-invalid",
    severity: Severity::Warning,
    summary: "The signer would refuse a CSR, or has refused it",
    meaning: "The CSR cannot be decoded, or its signature is wrong, or its subject, names or \
        usages break the signer's rules. If you approve it, it only becomes Failed. A kubelet \
        does not create such a CSR.",
    action: "Find out what created the CSR, and `deny` it.",
};

pub const CSR_ISSUED_SUSPICIOUS: Code = Code {
    name: "csr-issued-suspicious",
    severity: Severity::Warning,
    summary: "A suspicious CSR was approved",
    meaning: "The CSR has a reserved name, or another node's name or address. Or the wrong user \
        created it. Kubernetes cannot revoke a certificate. It deletes the CSR about an hour \
        after it issues the certificate.",
    action: "Save the evidence with --save, and find out who approved the CSR. If it is an \
        attack, rotate the signer's certificate authority. Deleting the CSR does not revoke the \
        certificate.",
};

pub const PENDING_METRIC_STALE: Code = Code {
    name: "pending-metric-stale",
    severity: Severity::Warning,
    summary: "The machine approver's gauge does not match the CSRs",
    meaning: "Since OpenShift 4.8, the machine approver updates mapi_current_pending_csr only \
        when it handles a CSR. So the gauge and its alert keep their old value when CSRs are \
        deleted, get old or are approved by hand.",
    action: "Trust the count of CSRs. The gauge becomes correct when the machine approver \
        handles its next CSR, or restarts. For alerts, use the gauges of `-o prometheus`.",
};

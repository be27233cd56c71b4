//! The findings of `expiry`.

use triage_health::{Code, Severity};

pub const RESTART_NEEDS_APPROVAL: Code = Code {
    name: "restart-needs-approval",
    severity: Severity::Error,
    summary: "Node certificates will have expired when the cluster starts again",
    meaning: "A kubelet renews its certificates only while it runs. With an expired client \
        certificate it creates a bootstrap CSR, and its node stays NotReady until that CSR is \
        approved. OpenShift's machine approver never approves it.",
    action: "Start the cluster before the first certificate expires. Or plan to run `approve \
        --allow plausible --watch` after the start. Logging in may not work then, so keep an \
        admin's kubeconfig, or SSH access to a control-plane host.",
};

pub const RESTART_MAY_NEED_APPROVAL: Code = Code {
    name: "restart-may-need-approval",
    severity: Severity::Error,
    summary: "Some node certificates may have expired when the cluster starts again",
    meaning: "The restart is after the first date at which a node certificate can expire, and \
        before the last. The API does not show which certificate each node has. Or a node already \
        waits for a renewal that nothing approves.",
    action: "Start the cluster before the first date. Or plan to run `approve --allow plausible \
        --watch` after the start.",
};

pub const SHUTDOWN_TOO_LONG: Code = Code {
    name: "shutdown-too-long",
    severity: Severity::Error,
    summary: "The shutdown is longer than OpenShift supports",
    meaning: "OpenShift documents a graceful restart only until the certificate \
        kube-apiserver-to-kubelet-signer expires. That is at most one year away.",
    action: "Back up etcd, and start the cluster before that date, so that it renews its \
        certificates. After that date, approving CSRs may not be enough.",
};

//! The findings about Nodes and Machines that have no CSR.

use triage_health::{Code, Severity};

pub const NODE_SILENT: Code = Code {
    name: "node-silent",
    severity: Severity::Warning,
    summary: "A node is not reporting, and has no CSR to approve",
    meaning: "The host is off, or its kubelet is stopped or cannot reach the API server. Or the \
        host started with another hostname.",
    action: "On the host, check the hostname and `journalctl -u kubelet`.",
};

pub const NODE_MISSING: Code = Code {
    name: "node-missing",
    severity: Severity::Warning,
    summary: "A Machine or a Lease has no Node, and there is no CSR to approve",
    meaning: "The Node was deleted, or the host of a Machine has not joined within an hour. A \
        kubelet registers its Node only when it starts.",
    action: "On the host, check `journalctl -u kubelet`, and restart the kubelet. If the host is \
        gone, delete its Machine.",
};

pub const MACHINE_FAILED: Code = Code {
    name: "machine-failed",
    severity: Severity::Warning,
    summary: "A Machine is in the phase Failed",
    meaning: "Its host could not be created, or no longer exists. A failed Machine does not \
        recover, and it proves no CSR.",
    action: "Read the Machine's error. Fix the cause, and replace the Machine.",
};

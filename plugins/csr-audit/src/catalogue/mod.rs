//! The findings and checks, as `explain`, `--ignore` and `--require` know them.

mod csr;

pub use csr::{CLIENT_SIGNER, CsrState, KubeletCert, SERVING_SIGNER, Verdict};
use triage::{Check, Code, Severity, Spec};

pub const SPEC: Spec = Spec {
    name: "csr-audit",
    about: "Say why each certificate signing request is pending, and approve only what the evidence backs",
    examples: &[
        ("Which nodes wait for a certificate, and why", ""),
        ("The same from a must-gather", "-f must-gather.tar.gz"),
        ("One request in full, beside its evidence", "csr-8x2kq"),
        ("Approve what a Machine backs", "approve"),
        ("Bring back nodes whose certificates expired", "approve --allow plausible --watch"),
        ("Let nodes without Machines join", "approve --expect nodes.csv --watch"),
        ("End a halt of OpenShift's approver", "prune"),
    ],
    formats: &["name", "prometheus"],
    codes: CODES,
    checks: &[&REQUESTS, &NODES, &MACHINES, &LEASES, &RESERVED_NAMES, &APPROVER, &GAUGE],
};

pub const CODES: &[&Code] = &[
    &APPROVER_HALTED,
    &CSR_SUSPICIOUS,
    &CSR_CONTESTED,
    &CSR_WAITING,
    &CSR_UNISSUED,
    &CSR_INVALID,
    &CSR_ISSUED_SUSPICIOUS,
    &NODE_SILENT,
    &PENDING_METRIC_STALE,
];

pub const APPROVER_HALTED: Code = Code {
    name: "approver-halted",
    severity: Severity::Error,
    summary: "OpenShift's machine approver has stopped, as too many requests are pending",
    meaning: "When the unapproved requests of the last hour outnumber the Machines (or the Nodes, if there are \
        more of those) by over 100, the approver skips every request, good ones too. Each waiting kubelet files \
        four an hour, so the halt does not end by itself.",
    action: "Run `prune` to delete the requests that no kubelet waits on, then `approve`: the approver does not \
        return to a request that it skipped. Do not deny them: a denied request still counts, and its kubelet \
        files another within seconds.",
};

pub const CSR_SUSPICIOUS: Code = Code {
    name: "csr-suspicious",
    severity: Severity::Error,
    summary: "A pending request contradicts the evidence",
    meaning: "It asks for another node's name or address, or for a reserved name; or the wrong identity filed it; \
        or it is a bootstrap request for a node that is reporting. The signer checks none of this, so approving it \
        would let its holder pose as a node or a service. It is only a warning when the request is left over from \
        before its node came back.",
    action: "Do not approve it. Show it by name, and find out who filed it. Fix the host if its name or addresses \
        are wrong. Otherwise `deny` it, and treat the requester's credentials as stolen.",
};

pub const CSR_CONTESTED: Code = Code {
    name: "csr-contested",
    severity: Severity::Error,
    summary: "Two keys ask for one node's identity at once",
    meaning: "Every host bootstraps under the same identity, so evidence proves a name and not a host. Two \
        bootstrap requests for one name with different keys, both under 15 minutes old, come from a kubelet that \
        restarted, from two hosts with one name, or from an impostor.",
    action: "Find out which request is the host's: its kubelet's log names the one that it waits on, from \
        verbosity 2. Then `approve` that one by name, and `deny` the other.",
};

pub const CSR_WAITING: Code = Code {
    name: "csr-waiting",
    severity: Severity::Error,
    summary: "A kubelet's request has been pending for 5 minutes",
    meaning: "Without its client certificate a node cannot join or report. Without its serving certificate, logs, \
        exec and metrics fail with a TLS error. An approver that means to act does so within seconds.",
    action: "Read why no approver acted, and run the `approve` command that the finding gives. A joining node \
        needs two rounds, client and then serving, which `approve --watch` sees through.",
};

pub const CSR_UNISSUED: Code = Code {
    name: "csr-unissued",
    severity: Severity::Error,
    summary: "A kubelet's request was approved 5 minutes ago and is not signed",
    meaning: "kube-controller-manager signs within seconds of an approval. It is down, has no leader, or has no \
        signing key.",
    action: "Repair kube-controller-manager. It then signs what is approved; approving again does not help.",
};

pub const CSR_INVALID: Code = Code {
    name: "csr-invalid",
    severity: Severity::Warning,
    summary: "The signer would refuse a request, or has refused it",
    meaning: "Its subject, names or usages break the signer's rules, or it cannot be decoded, or its signature is \
        wrong. Approving it only makes it Failed. A kubelet does not file such a request.",
    action: "Find out what filed it, and `deny` it.",
};

pub const CSR_ISSUED_SUSPICIOUS: Code = Code {
    name: "csr-issued-suspicious",
    severity: Severity::Warning,
    summary: "A certificate was granted for another's names",
    meaning: "An approved request holds another node's name or address or a reserved name, or the wrong identity \
        filed it. Kubernetes cannot revoke a certificate, and deletes the request about an hour after issuing it.",
    action: "Keep the evidence with --save, and find out who approved it. If it is hostile, rotate the signer's \
        certificate authority: deleting the request takes nothing back.",
};

pub const NODE_SILENT: Code = Code {
    name: "node-silent",
    severity: Severity::Warning,
    summary: "A node is not reporting, and has filed no request",
    meaning: "There is nothing to approve for it. The host is off, its kubelet is stopped or cannot reach the API, \
        or it came up under another name.",
    action: "On the host, check the hostname and `journalctl -u kubelet`.",
};

pub const PENDING_METRIC_STALE: Code = Code {
    name: "pending-metric-stale",
    severity: Severity::Warning,
    summary: "The approver's gauge disagrees with the requests",
    meaning: "From OpenShift 4.8 the approver stores mapi_current_pending_csr, and counts again only when it \
        handles a request. After requests are deleted, grow old or are approved by hand, the gauge and its alert \
        keep the old value.",
    action: "Trust the count of requests. The gauge is corrected when the approver next handles a request, or \
        restarts. For alerts, `-o prometheus` gives true gauges.",
};

pub const REQUESTS: Check =
    Check { name: "requests", summary: "The whole list of requests was read" };
pub const NODES: Check = Check { name: "nodes", summary: "Requests are compared with the Nodes" };
pub const MACHINES: Check =
    Check { name: "machines", summary: "Requests are compared with the Machines" };
pub const LEASES: Check =
    Check { name: "leases", summary: "Leases show which nodes have stopped reporting" };
pub const RESERVED_NAMES: Check = Check {
    name: "reserved-names",
    summary: "No request holds the API's, the ingress's or a service's name or address",
};
pub const APPROVER: Check = Check {
    name: "approver",
    summary: "What OpenShift's approver does, and whether it has halted",
};
pub const GAUGE: Check =
    Check { name: "gauge", summary: "The approver's gauge is compared with the requests" };

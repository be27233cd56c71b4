//! The finding codes.

use triage_health::{Code, Severity};

/// A cause stands before what it may cause.
pub static CODES: &[&Code] = &[
    &CERT_NOT_YET_VALID,
    &CERT_EXPIRED,
    &ROTATION_OVERDUE,
    &SIGNER_NOT_TRUSTED,
    &KUBECONFIG_OUTDATED,
    &NAME_MISSING,
    &CHAIN_OUT_OF_ORDER,
    &CHAIN_INCOMPLETE,
    &OLD_CERT_IN_USE,
    &CERT_EXPIRING,
    &OTHER_CERTS_EXPIRE,
];

pub const CERT_EXPIRED: Code = Code {
    name: "cert-expired",
    severity: Severity::Error,
    summary: "A certificate has expired, and nothing renews it by itself",
    meaning: "Whatever checks it now refuses the connection. Certificates that are renewed together \
        are one finding. It is a warning if only a webhook is hit that blocks nothing of the \
        platform, or if your login still works in another way.",
    action: "Follow all the steps of the finding, in order.",
};

pub const CERT_EXPIRING: Code = Code {
    name: "cert-expiring",
    severity: Severity::Warning,
    summary: "A certificate expires soon, and nothing is known to renew it",
    meaning: "It expires within --within. The finding says what stops then. A login, or a \
        certificate of an unknown owner, that lasts under 180 days counts only in the last tenth of \
        its life.",
    action: "Follow the steps of the finding before that day.",
};

pub const CERT_NOT_YET_VALID: Code = Code {
    name: "cert-not-yet-valid",
    severity: Severity::Error,
    summary: "A certificate is not valid yet",
    meaning: "A clock is behind, or the clock of the host that issued it was ahead.",
    action: "Set the clocks right. If the issuer's clock was wrong, issue the certificate again.",
};

pub const ROTATION_OVERDUE: Code = Code {
    name: "rotation-overdue",
    severity: Severity::Error,
    summary: "A certificate that rotates by itself is late",
    meaning: "Its operator, its kubelet or cert-manager should have replaced it by now. Each of \
        those gets one finding. It is a warning until the first of its certificates expires.",
    action: "Find out why the owner does not rotate it. It may be down, Degraded or Unmanaged.",
};

pub const SIGNER_NOT_TRUSTED: Code = Code {
    name: "signer-not-trusted",
    severity: Severity::Error,
    summary: "A certificate's signer is not in the bundle that checks it",
    meaning: "The signatures were checked, and not the names: every kubeadm CA has the same name. \
        The other side logs `certificate signed by unknown authority`.",
    action: "Put the right CA in the bundle, or issue the certificate again from the bundle's CA.",
};

pub const KUBECONFIG_OUTDATED: Code = Code {
    name: "kubeconfig-outdated",
    severity: Severity::Error,
    summary: "A kubeconfig's CA did not sign the API server's certificate",
    meaning: "The kubeconfig is from before the CA was replaced, or from an earlier cluster at the \
        same address. Or another server answers at that address. No login is sent to it.",
    action: "Get a new kubeconfig from the cluster. Do not turn off the TLS check.",
};

pub const NAME_MISSING: Code = Code {
    name: "name-missing",
    severity: Severity::Error,
    summary: "A serving certificate lacks a name that its clients dial",
    meaning: "A client checks the host that it dials against the SANs. The common name does not count.",
    action: "Issue the certificate again with that name. A plain renewal keeps the old names.",
};

pub const CHAIN_OUT_OF_ORDER: Code = Code {
    name: "chain-out-of-order",
    severity: Severity::Error,
    summary: "The certificates of a chain are in the wrong order",
    meaning: "If a CA comes first, the key does not match, and the server cannot load it. If only \
        the CAs are out of order, some clients refuse it. That is a warning.",
    action: "Put the server's certificate first, and then each signer after the one that it signed.",
};

pub const CHAIN_INCOMPLETE: Code = Code {
    name: "chain-incomplete",
    severity: Severity::Error,
    summary: "A chain lacks a CA between its certificate and a trusted root",
    meaning: "A client refuses it, unless it has that CA from elsewhere. It is a warning until an \
        operator reports `certificate signed by unknown authority`.",
    action: "Add the intermediate CAs after the certificate. Add a private root to the Proxy's \
        trustedCA.",
};

pub const OLD_CERT_IN_USE: Code = Code {
    name: "old-cert-in-use",
    severity: Severity::Error,
    summary: "A certificate was renewed, but a process still uses the old one",
    meaning: "A server still serves the old one, or a component has run since before its kubeconfig \
        was renewed. It is a warning until the old one is seen to have expired.",
    action: "Restart that process. Deleting the mirror pod of a static pod restarts nothing.",
};

pub const OTHER_CERTS_EXPIRE: Code = Code {
    name: "other-certs-expire",
    severity: Severity::Info,
    summary: "Certificates of no known use have expired, or will soon",
    meaning: "They are applications' TLS Secrets, or old Secrets and files that were left behind. \
        Nothing that was read shows that the platform uses them.",
    action: "See them with -o wide. With -A or -n, each such Secret is a finding of its own.",
};

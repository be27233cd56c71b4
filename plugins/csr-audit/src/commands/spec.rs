//! What the shared command line knows of this plugin.

use triage_plugin::Spec;

use crate::catalogue::CODES;
use crate::{checks, needs};

pub static SPEC: Spec = Spec {
    name: "csr-audit",
    about: "Show why each certificate signing request (CSR) is pending, and approve only the \
        safe ones",
    examples: &[
        ("See which nodes wait for a certificate, and why", ""),
        ("Do the same from a must-gather", "-f must-gather.tar.gz"),
        ("Show one CSR in full", "csr-8x2kq"),
        ("Approve the CSRs that match a Machine", "approve"),
        ("Bring back nodes whose certificates expired", "approve --allow plausible --watch"),
        ("Let nodes without Machines join", "approve --expect nodes.csv --watch"),
        ("Go on after a waiting kubelet was restarted", "approve --resolve-contests"),
        ("Delete old CSRs, so that OpenShift's machine approver works again", "prune"),
        ("See whether the cluster comes back after three weeks off", "expiry --off-for 21d"),
    ],
    formats: &["name", "prometheus"],
    codes: CODES,
    checks: &[&checks::CHECKS, &checks::expiry::CHECKS],
    other_reads: needs::OUTSIDE_CHECKS,
    about_roles: "Everything that `kubectl csr-audit` reads. Bind each Role in its own namespace. \
        On plain Kubernetes, leave out the Roles in openshift-* namespaces. To read the gauge from \
        OpenShift's monitoring, also bind the built-in ClusterRole cluster-monitoring-view.\n\n\
        The ClusterRole's ConfigMaps are for expiry. They hold only the certificates of \
        certificate authorities. The Deployment shows a machine approver that does not run.",
};

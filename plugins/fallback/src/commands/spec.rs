//! What the shared command line knows of this plugin.

use triage_plugin::Spec;

use crate::catalogue::CODES;
use crate::checks::CHECKS;

pub static SPEC: Spec = Spec {
    name: "fallback",
    about: "Which static-pod revision runs, why did the new one fail, and how do we get out?",
    examples: &[
        ("Which revision runs on each node, and what broke the latest", ""),
        ("The same from a must-gather", "-f must-gather.tar.gz"),
        ("What differs between two revisions of etcd", "diff 7 8 --operand etcd"),
        ("Remove the override that broke it, and wait for the rollout", "revert --wait"),
        ("Print that fix as a kubectl command, from a dump", "revert --dry-run -f must-gather/"),
        ("Wait for a rollout to finish", "wait --timeout 20m"),
    ],
    formats: &[],
    codes: CODES,
    checks: &[&CHECKS],
    other_reads: &[],
    about_roles: "What `kubectl fallback` needs to inspect, and for `diff`, `revisions`, `wait` and \
        dry runs. Bind the ClusterRole, and each Role in its namespace. No Secret is read.",
};

//! What is read. The checks list these, and the read roles are made from them.

use triage_client::{Objects, Query, kind};
use triage_health::object::{ConfigMap, Deployment, Infrastructure, Pod, StaticPodOperator};

use crate::catalogue::Operand;
use crate::evidence::message::numbered;
use crate::evidence::pods;

pub static INFRASTRUCTURE: Objects<Infrastructure> =
    Objects::new(|| Query::get(&kind::INFRASTRUCTURE, "cluster"));
pub static SYSTEM_PODS: Objects<Pod> = Objects::new(|| {
    Query::list(&kind::POD)
        .in_namespace("kube-system")
        .only_in_files()
        .names(pods::is_of_plain_kubernetes)
});

pub fn operator(operand: Operand) -> Objects<StaticPodOperator> {
    Objects::of(Query::get(operand.kind(), "cluster").main())
}

pub fn deployment(operand: Operand) -> Objects<Deployment> {
    let query = Query::get(&kind::DEPLOYMENT, &operand.deployment());
    Objects::of(query.in_namespace(&operand.operator_namespace()).granted_cluster_wide())
}

pub fn pods(operand: Operand) -> Objects<Pod> {
    Objects::of(Query::list(&kind::POD).in_namespace(&operand.namespace()).names(pods::is_relevant))
}

pub fn revisions(operand: Operand, wanted: fn(&str) -> bool) -> Objects<ConfigMap> {
    Objects::of(Query::list(&kind::CONFIG_MAP).in_namespace(&operand.namespace()).names(wanted))
}

/// A cloud config may hold credentials in any syntax, so it is never read or saved.
pub fn is_revision_copy(name: &str) -> bool {
    numbered(name).is_some_and(|(base, _)| base != "cloud-config")
}

pub fn is_setting(name: &str) -> bool {
    let is_bulk = |(base, _): (&str, u32)| {
        ["-ca", "-certs", "-bundle", "-bundles", "kubeconfig"].iter().any(|end| base.ends_with(end))
    };
    is_revision_copy(name) && !numbered(name).is_some_and(is_bulk)
}

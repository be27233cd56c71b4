//! What is read. The checks list these, and the read roles are made from them.

use triage_client::{Need, Needs, Objects, Query, TextKind, Texts, Weight, kind};
use triage_health::node::journal;
use triage_health::object::{ConfigMap, Deployment, Infrastructure, Pod, StaticPodOperator};
use triage_plugin::KubeletJournal;

use crate::catalogue::Operand;
use crate::evidence::message::numbered;
use crate::evidence::pods;
use crate::evidence::startup::{self, StartupLog};

pub static INFRASTRUCTURE: Objects<Infrastructure> =
    Objects::new(|| Query::get(&kind::INFRASTRUCTURE, "cluster"));
pub static SYSTEM_PODS: Objects<Pod> = Objects::new(|| {
    Query::list(&kind::POD)
        .in_namespace("kube-system")
        .only_in_files()
        .names(pods::is_of_plain_kubernetes)
});

pub static OPERATORS: EachOperand<StaticPodOperator> =
    EachOperand(|operand| Objects::of(Query::get(operand.kind(), "cluster").main()));
pub static DEPLOYMENTS: EachOperand<Deployment> = EachOperand(|operand| {
    let query = Query::get(&kind::DEPLOYMENT, &operand.deployment());
    Objects::of(query.in_namespace(&operand.operator_namespace()).granted_cluster_wide())
});
pub static PODS: EachOperand<Pod> = EachOperand(|operand| {
    Objects::of(Query::list(&kind::POD).in_namespace(&operand.namespace()).names(pods::is_relevant))
});
/// The revisions' ConfigMaps.
pub static REVISIONS: EachOperand<ConfigMap> =
    EachOperand(|operand| Objects::of(config_maps(operand).names(is_revision_copy)));
/// Those without certificate bundles and kubeconfigs, which are most of the bytes. A revision's
/// reason still tells that they changed.
pub static SETTINGS: EachOperand<ConfigMap> =
    EachOperand(|operand| Objects::of(config_maps(operand).names(is_setting)));

/// These two only add a cause to a finding. So no check lacks them, and damage fails no run.
pub static JOURNALS: Texts<KubeletJournal> =
    Texts::new(&KubeletJournal::kind("static-pod-journal", journal::STATIC_POD_NEEDLES));
pub static STARTUP_LOGS: Texts<StartupLog> = Texts::new(&TextKind {
    name: "startup-log",
    what: "NODE-startup.log",
    needles: startup::NEEDLES,
    pod_logs: |_| false,
    recognises: Some(|file| startup::node_of(file.path).is_some()),
    weight: Weight::Monitoring,
    to_save: str::to_owned,
});

/// What the model is made from.
pub static EVIDENCE: [&dyn Need; 6] =
    [&OPERATORS, &PODS, &SETTINGS, &DEPLOYMENTS, &INFRASTRUCTURE, &SYSTEM_PODS];

/// A need that is one query for each operand.
pub struct EachOperand<T>(fn(Operand) -> Objects<T>);

impl<T> EachOperand<T> {
    pub fn of(&self, operand: Operand) -> Objects<T> {
        self.0(operand)
    }
}

impl<T> Need for EachOperand<T> {
    fn add_to(&self, needs: &mut Needs) {
        for operand in Operand::ALL {
            needs.add(&self.of(operand));
        }
    }
}

fn config_maps(operand: Operand) -> Query {
    Query::list(&kind::CONFIG_MAP).in_namespace(&operand.namespace())
}

/// A cloud config may hold credentials in any syntax, so it is never read or saved.
fn is_revision_copy(name: &str) -> bool {
    numbered(name).is_some_and(|(base, _)| base != "cloud-config")
}

fn is_setting(name: &str) -> bool {
    const BULK: [&str; 5] = ["-ca", "-certs", "-bundle", "-bundles", "kubeconfig"];
    let Some((base, _)) = numbered(name) else { return false };
    is_revision_copy(name) && !BULK.iter().any(|end| base.ends_with(end))
}

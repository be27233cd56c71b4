//! The checks that lacked evidence.

use crate::catalogue::Check;
use triage_client::{Answer, SourceKind};
use triage_plugin::{Context, Skipped};
use triage_text::some_of;

use crate::catalogue::{
    APPROVER, GAUGE, KubeletCert, LEASES, MACHINES, NODES, REQUESTS, RESERVED_NAMES, SIGNER,
};
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;
use crate::evidence::metrics::Gauge;
use crate::model::approver::Action;
use crate::model::controller::Controller;
use crate::model::platform::Platform;
use crate::model::{Audit, Case};

pub fn skipped(audit: &Audit, context: &Context) -> Vec<Skipped> {
    let (evidence, mut skipped) = (audit.evidence, Vec::new());
    if evidence.csrs.missing().is_some() && evidence.nodes.missing().is_some() {
        return skipped;
    }
    // A failed read is always reported. What a dump lacks is reported only if it could change the
    // answer.
    let mut note = |check: &Check, answers: &[Answer<()>], matters: bool| {
        let mut counted = answers.iter().filter(|it| matters || it.failed_read().is_some());
        let gap = counted.find_map(Answer::unknown);
        skipped.extend(
            gap.map(|why| Skipped::new(check, why).expected_if(is_never_held(check, context))),
        );
    };
    let is_openshift = audit.platform.is_openshift();
    let is_any_pending = audit.pending().next().is_some();

    if let Answer::Partial(..) = evidence.csrs {
        note(&REQUESTS, &[evidence.csrs.extent()], true);
    }
    note(&NODES, &[evidence.nodes.extent()], true);

    let has_cluster_api = !evidence.cluster_api_machines.known().is_empty();
    note(
        &MACHINES,
        &[evidence.machines.extent()],
        is_any_pending && (is_openshift || !has_cluster_api),
    );
    note(&MACHINES, &[evidence.cluster_api_machines.extent()], false);

    // Ready stays True on a silent node while kube-controller-manager is down too.
    note(&LEASES, &[evidence.node_leases.extent()], !evidence.nodes.known().is_empty());
    // A hosted cluster's signer runs in the management cluster.
    let is_signer_unknown = audit.controller == Controller::Unknown && !evidence.is_hosted();
    note(&SIGNER, &[evidence.signer_lease.extent()], is_signer_unknown);

    let is_serving_pending =
        audit.pending().any(|case| case.csr.kubelet_cert() == Some(KubeletCert::Serving));
    let reserving = match is_openshift {
        true => vec![
            evidence.infrastructure.extent(),
            evidence.network.extent(),
            evidence.ingress.extent(),
        ],
        false => vec![evidence.api_service.extent(), evidence.service_cidrs.extent()],
    };
    note(&RESERVED_NAMES, &reserving, is_serving_pending);

    let is_ruling_unknown = audit
        .pending()
        .filter_map(|case| case.ruling.as_ref())
        .any(|ruling| ruling.rule.action() == Action::Unknown);
    if audit.platform.may_have_approver() {
        let version = evidence.version.extent();
        note(
            &APPROVER,
            &[version, evidence.approver_config.extent(), evidence.approver_lease.extent()],
            false,
        );
        note(&APPROVER, &[evidence.approver_deployment.extent()], false);
        // Its Lease tells as well whether it runs.
        if is_openshift && evidence.approver_lease.first().is_none() {
            skipped.extend(Skipped::without_deployment(
                &APPROVER,
                &evidence.approver_deployment,
                context,
            ));
        }
        let is_halt_unknown = evidence.csrs.is_complete() && audit.backlog.is_halted.is_none();
        if (is_ruling_unknown || is_halt_unknown)
            && !skipped.iter().any(|it| it.check == APPROVER.name)
        {
            skipped.push(Skipped::new(
                &APPROVER,
                "this check needs the ClusterVersion, the Nodes and the Machines",
            ));
        }
    } else if audit.platform == Platform::Hosted && is_ruling_unknown {
        let why = "the machine approver runs in the management cluster";
        skipped.push(Skipped::new(&APPROVER, why).expected_if(true));
    }
    // The API server fills in both.
    let cut =
        evidence.csrs.known().iter().filter(|it| it.requester.is_empty() || it.usages.is_empty());
    let cut = Vec::from_iter(cut.map(Csr::name));
    if !cut.is_empty() {
        let why =
            format!("{} has no requester or no usages, so it may be cut short", some_of(&cut, 5));
        skipped.push(Skipped::new(&REQUESTS, why));
    }
    let unready = evidence.nodes.known().iter().filter(|node| node.ready().is_none());
    let unready = Vec::from_iter(unready.map(|node| &node.metadata.name));
    if !unready.is_empty() {
        let why = format!("no Ready condition was found for {}", some_of(&unready, 5));
        skipped.push(Skipped::new(&NODES, why));
    }
    if audit.pending().any(Case::is_hidden) {
        skipped.push(Skipped::new(&NODES, "the input hides names or addresses"));
    }
    skipped.extend(
        gauge_gap(evidence, audit.platform).map(|why| Skipped::new(&GAUGE, why).expected_if(true)),
    );
    skipped.dedup();
    skipped
}

/// Whether this kind of dump is not meant to hold all that the check needs.
fn is_never_held(check: &Check, context: &Context) -> bool {
    match context.source_kind {
        SourceKind::MustGather => [LEASES.name, SIGNER.name].contains(&check.name),
        SourceKind::Insights | SourceKind::Talos => check.name != NODES.name,
        SourceKind::Files | SourceKind::Cluster => false,
    }
}

fn gauge_gap(evidence: &Evidence, platform: Platform) -> Option<&str> {
    match &evidence.gauge {
        Gauge::Unreadable(why) => Some(why),
        Gauge::NotGiven => platform.may_have_approver().then_some("no metrics were given"),
        Gauge::Read { .. } => (!evidence.csrs.is_complete())
            .then_some("the gauge can be compared only with the complete list of CSRs"),
    }
}

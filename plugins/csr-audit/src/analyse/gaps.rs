//! The checks that missing evidence cut short.

use triage::{Answer, Check, Skipped};

use crate::catalogue::{APPROVER, GAUGE, LEASES, MACHINES, NODES, REQUESTS, RESERVED_NAMES};
use crate::evidence::csr::Round;
use crate::evidence::metrics::Gauge;
use crate::evidence::{Coverage, Evidence};
use crate::judge::Audit;
use crate::judge::approver::Action;
use crate::judge::platform::Platform;

pub fn skipped(evidence: &Evidence, audit: &Audit) -> Vec<Skipped> {
    let mut skipped = Vec::new();
    if evidence.csrs.missing().is_some() && evidence.nodes.missing().is_some() {
        return skipped;
    }
    // What an input merely lacks is told only if it could have changed the answer.
    let mut note = |check: &Check, answers: &[Coverage], matters: bool| {
        let gap =
            answers.iter().find_map(|answer| if matters { answer.gap() } else { answer.fault() });
        skipped.extend(gap.map(|why| Skipped::new(check, why)));
    };
    let is_openshift = audit.platform.is_openshift();
    let is_any_pending = audit.pending().next().is_some();

    if let Answer::Partial(..) = evidence.csrs {
        note(&REQUESTS, &[Coverage::of(&evidence.csrs)], true);
    }
    note(&NODES, &[Coverage::of(&evidence.nodes)], true);

    let has_cluster_api = !evidence.cluster_api_machines.known().is_empty();
    note(
        &MACHINES,
        &[Coverage::of(&evidence.machines)],
        is_any_pending && (is_openshift || !has_cluster_api),
    );
    note(&MACHINES, &[Coverage::of(&evidence.cluster_api_machines)], false);

    let is_known_node_asking = audit
        .pending()
        .any(|case| case.csr.is_bootstrap() && audit.fleet.liveness(case.node()).is_some());
    note(&LEASES, &[Coverage::of(&evidence.node_leases)], is_known_node_asking);

    let is_serving_pending = audit.pending().any(|case| case.csr.round() == Some(Round::Serving));
    let reserving = match is_openshift {
        true => vec![
            Coverage::of(&evidence.infrastructure),
            Coverage::of(&evidence.network),
            Coverage::of(&evidence.ingress),
        ],
        false => vec![Coverage::of(&evidence.api_service), Coverage::of(&evidence.service_cidrs)],
    };
    note(&RESERVED_NAMES, &reserving, is_serving_pending);

    let is_ruling_unknown = audit
        .pending()
        .filter_map(|case| case.ruling.as_ref())
        .any(|ruling| ruling.rule.action() == Action::Unknown);
    if audit.platform.may_have_approver() {
        let version = Coverage::of(&evidence.version);
        note(&APPROVER, &[version, Coverage::of(&evidence.approver_config)], false);
        let is_halt_unknown = evidence.has_every_csr() && audit.backlog.is_halted.is_none();
        if (is_ruling_unknown || is_halt_unknown)
            && !skipped.iter().any(|it| it.check == APPROVER.name)
        {
            skipped.push(Skipped::new(
                &APPROVER,
                "it takes the ClusterVersion, the Nodes and the Machines to tell",
            ));
        }
    } else if audit.platform == Platform::Hosted && is_ruling_unknown {
        skipped.push(Skipped::new(&APPROVER, "it runs in the management cluster"));
    }
    skipped.extend(gauge_gap(evidence, audit.platform).map(|why| Skipped::new(&GAUGE, why)));
    skipped.dedup();
    skipped
}

fn gauge_gap(evidence: &Evidence, platform: Platform) -> Option<&str> {
    match &evidence.gauge {
        Gauge::Unreadable(why) => Some(why),
        Gauge::NotGiven => platform.may_have_approver().then_some("no metrics were given"),
        Gauge::Read { .. } => (!evidence.has_every_csr())
            .then_some("it can be compared only with the whole list of requests"),
    }
}

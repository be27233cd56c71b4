//! Findings about the ClusterVersion's own conditions, and those of a hosted control plane.

use triage_health::hosted::{HOSTED_CLUSTER_UNHEALTHY, is_outage, patience};
use triage_health::object::{Condition, Status};
use triage_health::{Finding, Severity, Subject, UNEXPLAINED_CONDITION};
use triage_plugin::{Check, Context};
use triage_text as text;

use super::advice;
use super::words::{self, version_object};
use crate::catalogue::{CLUSTER_VERSION_FAILING, UPDATES_UNAVAILABLE};
use crate::evidence::time::minutes;
use crate::evidence::{AVAILABLE, FAILING};
use crate::model::History;
use crate::model::blockers::CVO;
use crate::model::cluster::Cluster;
use crate::model::operators::Activity;
use crate::model::progress::waited_on;

/// For a check that needs only the ClusterVersion. Without that, the report has no answer at all.
pub static CHECK: Check<Cluster> = Check {
    name: "updates",
    summary: "The timeline knows when the install and the updates ran",
    ..Check::EMPTY
};
pub static FAILING_AT_REST: Check<Cluster> = Check {
    codes: &[&CLUSTER_VERSION_FAILING],
    findings: |cluster, context| Vec::from_iter(failing(cluster, context)),
    ..CHECK
};
pub static UNEXPLAINED: Check<Cluster> = Check {
    codes: &[&UNEXPLAINED_CONDITION],
    findings: |cluster, context| Vec::from_iter(unexplained(cluster, context)),
    ..CHECK
};
pub static HOSTED: Check<Cluster> = Check {
    codes: &[&HOSTED_CLUSTER_UNHEALTHY],
    findings: |cluster, context| Vec::from_iter(hosted(cluster, context)),
    ..CHECK
};

/// While an update runs, other findings tell of Failing.
fn failing(cluster: &Cluster, context: &Context) -> Option<Finding> {
    let history = cluster.history.as_ref().ok()?;
    let failing = history.version.when(FAILING, Status::True)?;
    let since = failing.last_transition_time;
    let is_refusal = history.standing_refusal().is_some_and(|refusal| refusal.at == since);
    let is_brief =
        cluster.activity == Activity::Changing && !cluster.now.is_older(since, minutes(5));
    if history.running.is_some() || is_refusal || is_brief {
        return None;
    }
    let headline = words::has_been("the ClusterVersion", FAILING, since, cluster.now);
    let operators = waited_on(&failing.message);
    let first = operators.first().unwrap_or(&CVO);
    let object = version_object(cluster.hosted);
    let finding = Finding::new(&CLUSTER_VERSION_FAILING, object, words::sentence(&headline))
        .evidence([failing.quote()])
        .suggest(advice::describe_operator(first, cluster.hosted, &context.commands))
        .about(Subject::Update, headline);
    Some(finding.caused_by(operators.into_iter().map(|name| Subject::Operator(name.to_owned()))))
}

pub fn no_updates(history: &History, context: &Context) -> Option<Finding> {
    let condition = history.version.when("RetrievedUpdates", Status::False)?;
    let finding = |headline| {
        // It has nothing to do with a running update, so it shares no subject with one.
        Finding::new(
            &UPDATES_UNAVAILABLE,
            version_object(history.hosted),
            words::sentence(headline),
        )
        .about(Subject::Operator(CVO.to_owned()), headline)
    };
    if condition.reason == "NoChannel" {
        let by_choice = finding("the cluster has no channel, so it retrieves no updates");
        return Some(by_choice.at_most(Severity::Info));
    }
    if !context.now().has_lasted(condition, minutes(5)) {
        return None;
    }
    let next = advice::describe_version(history.hosted, &context.commands);
    Some(finding("the cluster cannot retrieve updates").evidence([condition.quote()]).suggest(next))
}

fn unexplained(cluster: &Cluster, context: &Context) -> Option<Finding> {
    let history = cluster.history.as_ref().ok()?;
    let is_open = |condition: &&Condition| match &*condition.kind {
        FAILING => condition.status == Status::Unknown && history.running.is_none(),
        AVAILABLE => cluster.activity != Activity::Installing,
        _ => true,
    };
    let (conditions, object) = (&history.version.status.conditions, version_object(cluster.hosted));
    let mut finding =
        Finding::unexplained(&object, conditions.iter().filter(is_open), context.now());
    // An old release is Progressing while it refuses a request.
    let is_asked = history.pending.is_some() || history.standing_refusal().is_some();
    if finding.is_none() && !is_asked {
        let endless = conditions.iter().filter(|condition| cluster.never_ends(condition));
        finding = Finding::quoting(&object, endless);
    }
    let next = advice::describe_version(cluster.hosted, &context.commands);
    Some(finding?.of(Subject::Update).suggest(next))
}

fn hosted(cluster: &Cluster, context: &Context) -> Option<Finding> {
    let (hosted, now) = (cluster.hosted?, cluster.now);
    let has_history = cluster.history.is_ok() && cluster.activity != Activity::Installing;
    let (warn_after, fail_after) = patience(!has_history);
    let faults =
        Vec::from_iter(hosted.faults().filter(|fault| now.has_lasted(fault, minutes(warn_after))));
    if faults.is_empty() {
        return None;
    }
    let is_down = faults.iter().any(|fault| {
        is_outage(fault) && now.is_older(fault.last_transition_time, minutes(fail_after))
    });
    let states = Vec::from_iter(faults.iter().map(|fault| fault.state()));
    let name = &hosted.cluster.metadata.name;
    let headline = format!("hosted cluster {name} has {}", text::some_of(&states, 3));
    let object = version_object(cluster.hosted);
    let finding = Finding::new(&HOSTED_CLUSTER_UNHEALTHY, object, words::sentence(&headline))
        .evidence(faults.into_iter().map(Condition::quote))
        .suggest(advice::describe_version(cluster.hosted, &context.commands))
        .about(words::hosted_subject(hosted), headline);
    Some(if is_down { finding } else { finding.at_most(Severity::Warning) })
}

//! Findings about machine config pools and NodePools.

use triage_health::{Finding, Next, Subject, UNEXPLAINED_CONDITION};
use triage_plugin::{Check, Context, Needed};
use triage_text as text;

use super::{advice, causes, gaps, words};
use crate::catalogue::{NODE_IN_NO_POOL, POOL_DEGRADED, POOL_HALTED, POOL_PAUSED};
use crate::evidence::parse::drain::MACHINE_CONFIG_NAMESPACE;
use crate::model::cluster::Cluster;
use crate::model::nodes::Unavailable;
use crate::model::operators::Activity;
use crate::model::pools::{Hold, PoolState};
use crate::needs::OF_HISTORY;

pub static HELD: Check<Cluster> = Check {
    name: "pools",
    summary: "The machine config pools, or the NodePools, were read",
    codes: &[&POOL_DEGRADED, &POOL_HALTED],
    blind_spots: Some(&[&POOL_DEGRADED, &POOL_HALTED, &POOL_PAUSED, &NODE_IN_NO_POOL]),
    needs: &[Needed::Judged(&[&OF_HISTORY.pools], |cluster, _| {
        gaps::of_list("pools", &cluster.gaps.pools)
    })],
    findings: |cluster, context| {
        [each(held, cluster, context), each(would_halt, cluster, context)].concat()
    },
    ..Check::EMPTY
};
pub static IDLE: Check<Cluster> = Check {
    codes: &[&POOL_HALTED],
    findings: |cluster, context| each(idle, cluster, context),
    ..HELD
};
pub static PAUSED: Check<Cluster> = Check {
    codes: &[&POOL_PAUSED],
    findings: |cluster, context| each(paused, cluster, context),
    ..HELD
};
pub static UNEXPLAINED: Check<Cluster> =
    Check { codes: &[&UNEXPLAINED_CONDITION], findings: unexplained, ..HELD };

type Rule = fn(&PoolState, &Cluster, &Context) -> Option<Finding>;

fn each(rule: Rule, cluster: &Cluster, context: &Context) -> Vec<Finding> {
    cluster.pools.iter().filter_map(|pool| rule(pool, cluster, context)).collect()
}

fn subject(pool: &PoolState) -> Subject {
    Subject::Pool(pool.name.to_owned())
}

fn held(pool: &PoolState, cluster: &Cluster, context: &Context) -> Option<Finding> {
    let hold = pool.hold.as_ref()?;
    let cause = causes::of_pool(pool, cluster, &context.commands);
    let finding = if pool.is_degraded() {
        degraded(pool, hold, &cause.words)
    } else if *hold == Hold::Halted {
        let message = words::sentence(&cause.words)
            + " Unavailable nodes count against maxUnavailable. The pool reports no error.";
        Finding::new(&POOL_HALTED, words::pool_object(pool), message)
            .about(subject(pool), cause.words)
    } else {
        return None;
    };
    Some(finding.suggest(cause.next).caused_by(cause.subjects).objecting_to(cluster.objection))
}

fn degraded(pool: &PoolState, hold: &Hold, cause: &str) -> Finding {
    let headline = format!("pool {} is degraded", pool.name);
    let message = match hold {
        Hold::Degraded => words::sentence(&headline),
        _ => words::sentence(&format!("{headline}: {cause}")),
    };
    let mut quoted = pool.faults.clone();
    if matches!(hold, Hold::Stuck(_)) {
        // The others only repeat the nodes' errors.
        quoted.retain(|condition| condition.kind == "RenderDegraded");
    }
    Finding::new(&POOL_DEGRADED, words::pool_object(pool), message)
        .evidence(quoted.iter().map(|condition| condition.quote()))
        .about(subject(pool), headline)
}

/// A pool that would halt as soon as it had a new configuration. Without a target, only a cordon
/// counts, as every other cause has a finding of its own.
fn would_halt(pool: &PoolState, cluster: &Cluster, context: &Context) -> Option<Finding> {
    let is_cordoned =
        |&at: &usize| matches!(cluster.nodes[at].unavailable(), Some((Unavailable::Cordoned, _)));
    let is_forgotten = cluster.activity == Activity::AtRest
        && !pool.is_behind
        && pool.crowding.iter().all(is_cordoned);
    if pool.hold.is_some() || pool.is_paused || (cluster.objection.is_none() && !is_forgotten) {
        return None;
    }
    let cause = causes::crowding(pool, cluster, &context.commands)?;
    let headline = format!("pool {} would start no node, because {}", pool.name, cause.words);
    let message = words::sentence(&headline) + " Unavailable nodes count against maxUnavailable.";
    let finding = Finding::new(&POOL_HALTED, words::pool_object(pool), message)
        .suggest(cause.next)
        .about(subject(pool), headline)
        .caused_by(cause.subjects);
    Some(finding.objecting_to(cluster.objection))
}

fn idle(pool: &PoolState, cluster: &Cluster, context: &Context) -> Option<Finding> {
    let since = text::time(cluster.idle_since(pool)?);
    let headline = format!("pool {} has made no progress since {since}", pool.name);
    let message = words::sentence(&headline) + " It reports no error.";
    let pods = ["get", "pods", "-n", MACHINE_CONFIG_NAMESPACE, "-o", "wide"];
    let finding = Finding::new(&POOL_HALTED, words::pool_object(pool), message)
        .evidence(["the machine config controller, or a node's daemon, may be down"])
        .suggest(Next::command(context.commands.client(pods)))
        .about(subject(pool), headline);
    Some(finding.objecting_to(cluster.objection))
}

fn paused(pool: &PoolState, cluster: &Cluster, context: &Context) -> Option<Finding> {
    if !pool.is_paused {
        return None;
    }
    let nodes = match pool.remaining() {
        Some(count @ 1..) => text::count(count, "node"),
        _ => "Its nodes".to_owned(),
    };
    let message = format!("The pool {} is paused. {nodes} will not be updated.", pool.name);
    let mut finding = Finding::new(&POOL_PAUSED, words::pool_object(pool), message)
        .suggest(advice::describe_pool(pool, &context.commands))
        .about(subject(pool), format!("pool {} is paused", pool.name));
    // An update cannot end without the control plane's pool. Another may be paused by plan.
    if !pool.is_required() {
        return Some(finding);
    }
    if pool.is_behind {
        finding = finding.suggest(advice::resume(pool, &context.commands));
    }
    Some(finding.objecting_to(cluster.objection))
}

fn unexplained(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for pool in cluster.settled_pools() {
        // A NodePool's Ready is judged with a longer grace.
        let open = pool
            .conditions
            .iter()
            .filter(|condition| condition.kind != "Ready" && !pool.faults.contains(condition));
        if let Some(finding) = Finding::unexplained(&words::pool_object(pool), open, context.now())
        {
            let next = advice::describe_pool(pool, &context.commands);
            findings.push(finding.of(subject(pool)).suggest(next));
        }
    }
    findings
}

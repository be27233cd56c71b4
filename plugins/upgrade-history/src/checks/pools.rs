//! Findings about machine config pools and NodePools.

use triage_health::object::Condition;
use triage_health::{Finding, Objection, Subject};
use triage_plugin::Context;
use triage_text as text;

use super::{advice, causes, words};
use crate::catalogue;
use crate::model::cluster::Cluster;
use crate::model::nodes::Unavailable;
use crate::model::operators::Activity;
use crate::model::pools::{Hold, PoolState};

fn subject(pool: &PoolState) -> Subject {
    Subject::Pool(pool.name.to_owned())
}

pub fn held(cluster: &Cluster, gate: Option<Objection>, context: &Context) -> Vec<Finding> {
    let finding = |pool: &PoolState| {
        let (name, object) = (pool.name, words::pool_object(pool));
        let cause = causes::of_pool(pool, cluster, &context.commands);
        let finding = match pool.hold.as_ref()? {
            Hold::Halted if !pool.is_degraded() => {
                let message = format!(
                    "{} Unavailable nodes count against maxUnavailable. The pool reports no error.",
                    words::sentence(&cause.words)
                );
                Finding::new(&catalogue::POOL_HALTED, object, message)
                    .about(subject(pool), cause.words)
            }
            _ if !pool.is_degraded() => return None,
            hold => {
                let headline = format!("pool {name} is degraded");
                let (message, quoted) = match hold {
                    Hold::Degraded => (words::sentence(&headline), &pool.faults[..]),
                    // Its message only repeats the nodes' errors.
                    Hold::Stuck(_) => {
                        (format!("Pool {name} is degraded: {}.", cause.words), &[][..])
                    }
                    _ => (format!("Pool {name} is degraded: {}.", cause.words), &pool.faults[..]),
                };
                let render = pool
                    .faults
                    .iter()
                    .filter(|it| quoted.is_empty() && it.kind == "RenderDegraded");
                Finding::new(&catalogue::POOL_DEGRADED, object, message)
                    .evidence(quoted.iter().chain(render).map(|it| it.quote()))
                    .about(subject(pool), headline)
            }
        };
        Some(finding.suggest(cause.next).caused_by(cause.subjects).objecting_to(gate))
    };
    cluster.pools.iter().filter_map(finding).collect()
}

/// The pools that would halt as soon as they had a new configuration. Without a target, only a
/// cordon counts, as every other cause has a finding of its own.
pub fn would_halt(cluster: &Cluster, gate: Option<Objection>, context: &Context) -> Vec<Finding> {
    let is_cordoned =
        |&at: &usize| matches!(cluster.nodes[at].unavailable(), Some((Unavailable::Cordoned, _)));
    let is_forgotten = |pool: &PoolState| {
        cluster.activity == Activity::AtRest
            && !pool.is_behind
            && pool.crowding.iter().all(is_cordoned)
    };
    let finding = |pool: &PoolState| {
        let cause = causes::crowding(pool, cluster, &context.commands)?;
        let headline = format!("pool {} would start no node, because {}", pool.name, cause.words);
        let message = format!(
            "{} Unavailable nodes count against maxUnavailable.",
            words::sentence(&headline)
        );
        let finding = Finding::new(&catalogue::POOL_HALTED, words::pool_object(pool), message)
            .suggest(cause.next)
            .about(subject(pool), headline)
            .caused_by(cause.subjects);
        Some(finding.objecting_to(gate))
    };
    cluster
        .pools
        .iter()
        .filter(|it| it.hold.is_none() && !it.is_paused && (gate.is_some() || is_forgotten(it)))
        .filter_map(finding)
        .collect()
}

/// An update cannot end while the control plane's pool is paused.
pub fn paused(cluster: &Cluster, gate: Option<Objection>, context: &Context) -> Vec<Finding> {
    let finding = |pool: &PoolState| {
        let (name, object) = (pool.name, words::pool_object(pool));
        let effect = match pool.remaining().filter(|count| *count > 0) {
            Some(count) => format!("{} will not be updated.", text::count(count, "node")),
            None => "Its nodes will not be updated.".to_owned(),
        };
        // Another pool may be paused by plan, as in a canary update.
        let next = match pool.is_required() && pool.is_behind {
            true => advice::resume(pool, &context.commands),
            false => advice::describe_pool(pool, &context.commands),
        };
        Finding::new(
            &catalogue::POOL_PAUSED,
            &object,
            format!("The pool {name} is paused. {effect}"),
        )
        .suggest(next)
        .about(subject(pool), format!("pool {name} is paused"))
        .objecting_to(gate.filter(|_| pool.is_required()))
    };
    cluster.pools.iter().filter(|pool| pool.is_paused).map(finding).collect()
}

pub fn unexplained(cluster: &Cluster, context: &Context) -> Vec<Finding> {
    let finding = |pool: &PoolState| {
        // A NodePool's Ready is judged with a longer grace.
        let is_open = |it: &&Condition| it.kind != "Ready" && !pool.faults.contains(it);
        let conditions = pool.conditions.iter().filter(is_open);
        let finding = Finding::unexplained(&words::pool_object(pool), conditions, context.now())?;
        Some(finding.of(subject(pool)).suggest(advice::describe_pool(pool, &context.commands)))
    };
    cluster.pools.iter().filter(|_| !cluster.is_young_install).filter_map(finding).collect()
}

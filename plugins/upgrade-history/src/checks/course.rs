//! The finding about an update or install that is slow or stuck.

use triage_health::object::{Condition, Status};
use triage_health::{Finding, Next, Subject};
use triage_plugin::{Check, Context};
use triage_text as text;

use super::words::{self, object};
use super::{advice, causes, operators, version};
use crate::catalogue;
use crate::evidence::{FAILING, PROGRESSING};
use crate::model::History;
use crate::model::blockers::CVO;
use crate::model::cluster::Cluster;
use crate::model::course::{Course, Delay, Pace};
use crate::model::operators::OperatorFault;
use crate::model::pools::PoolState;
use crate::model::updates::Hop;

/// The deepest link that the evidence shows, and the links on the way to it.
struct Chain {
    cause: String,
    subjects: Vec<Subject>,
    next: Next,
    links: Vec<String>,
}

pub static DELAYED: Check<Cluster> = Check {
    codes: &[&catalogue::UPDATE_STALLED, &catalogue::UPDATE_SLOW],
    findings: |cluster, context| Vec::from_iter(delayed(cluster, context)),
    ..version::CHECK
};

fn delayed(cluster: &Cluster, context: &Context) -> Option<Finding> {
    let history = cluster.history.as_ref().ok()?;
    let (course, update) = (cluster.course.as_ref()?, history.updates.first()?);
    let Chain { cause, subjects, next, links } = chain(course, history, cluster, context)?;
    let (code, state) = match (course.pace, words::lasting(course.delayed_since, cluster.now)) {
        (Pace::Stuck, Some(age)) => {
            (&catalogue::UPDATE_STALLED, format!("has been stuck for {age}"))
        }
        (Pace::Stuck, None) => (&catalogue::UPDATE_STALLED, "is stuck".to_owned()),
        _ => (&catalogue::UPDATE_SLOW, "is slow".to_owned()),
    };
    let headline = format!("{} {state}", words::update(update));
    let message = words::sentence(&format!("{headline}: {cause}"));
    let finding = Finding::new(code, object(update.label()), message)
        .evidence(own_account(course, history))
        .evidence(links);
    // An install waits on every operator.
    let awaited = if update.hop == Hop::Install { &cluster.unhealthy[..] } else { &[] };
    let awaited = awaited.iter().map(|fault| Subject::Operator(fault.name.to_owned()));
    Some(
        finding
            .suggest(next)
            .about(Subject::Update, headline)
            .caused_by(subjects)
            .caused_by(awaited),
    )
}

/// What the ClusterVersion says of the update.
fn own_account(course: &Course, history: &History) -> Option<String> {
    if course.is_nodes_only {
        return Some("the history says Completed, which covers only the control plane".to_owned());
    }
    let failing = Condition::find(&history.version.status.conditions, FAILING);
    let failing = failing.filter(|condition| condition.is_bad());
    let message = &failing.or(history.version.when(PROGRESSING, Status::True))?.message;
    if message.is_empty() {
        return None;
    }
    Some(format!("the version operator says: {}", text::one_line(message)))
}

fn chain(
    course: &Course,
    history: &History,
    cluster: &Cluster,
    context: &Context,
) -> Option<Chain> {
    let waiting = |cause: &str, names: &[String]| waiting_on(cause, names, cluster, context);
    Some(match course.delay.as_ref()? {
        Delay::Pool(at) => of_pool(&cluster.pools[*at], cluster, context),
        Delay::PausedPool(at) => {
            let pool = &cluster.pools[*at];
            Chain {
                cause: format!("pool {} is paused", pool.name),
                subjects: vec![Subject::Pool(pool.name.to_owned())],
                next: advice::resume(pool, &context.commands),
                links: Vec::new(),
            }
        }
        Delay::Node(at) => {
            let node = &cluster.nodes[*at];
            let phase = node.phase.map_or("updating", |phase| phase.name());
            Chain {
                cause: words::has_been(&node.name, phase, node.since, cluster.now),
                subjects: vec![Subject::Node(node.name.clone())],
                next: advice::describe_object(&format!("node/{}", node.name), &context.commands),
                links: node.drain.obstacles.iter().map(causes::obstacle).collect(),
            }
        }
        Delay::Operators(names) => of_operators(names, cluster, context),
        Delay::Waiting(names) if names.is_empty() => waiting("no operator has made progress", &[]),
        Delay::Waiting(names) => {
            let waited = text::some_of(names, 3);
            // The headline of a stuck update has the age.
            match (course.pace, words::lasting(course.delayed_since, cluster.now)) {
                (Pace::Slow, Some(age)) => {
                    waiting(&format!("it has waited on {waited} for {age}"), names)
                }
                _ => waiting(&format!("it waits on {waited}"), names),
            }
        }
        Delay::Failing if history.waits().is_empty() => {
            waiting("the version operator is Failing", &[])
        }
        Delay::Failing => {
            let names = Vec::from_iter(history.waits().iter().map(|wait| wait.operator.clone()));
            waiting(&format!("it is Failing on {}", text::some_of(&names, 3)), &names)
        }
        Delay::Overall => waiting("it takes much longer than usual", &[]),
    })
}

/// A chain that ends at these operators, or with none at the version operator.
fn waiting_on(cause: &str, names: &[String], cluster: &Cluster, context: &Context) -> Chain {
    let first = names.first().map_or(CVO, String::as_str);
    Chain {
        cause: cause.to_owned(),
        subjects: names.iter().cloned().map(Subject::Operator).collect(),
        next: advice::describe_operator(first, cluster.hosted, &context.commands),
        links: Vec::new(),
    }
}

fn of_operators(names: &[String], cluster: &Cluster, context: &Context) -> Chain {
    let is_named = |fault: &&OperatorFault| names.iter().any(|name| name == fault.name);
    let faults = Vec::from_iter(cluster.unhealthy.iter().filter(is_named));
    let chain = waiting_on(&unhealthy(&faults, cluster), names, cluster, context);
    let mut chain = deepen(chain, &faults, cluster, context);
    chain.links.clear();
    if faults.len() > 1 {
        chain.links.extend(faults.iter().map(|fault| operators::headline(fault, cluster)));
    }
    chain
}

fn of_pool(pool: &PoolState, cluster: &Cluster, context: &Context) -> Chain {
    let cause = causes::of_pool(pool, cluster, &context.commands);
    let counts = (pool.updated.zip(pool.total)).map(|(updated, total)| {
        format!("pool {} has {updated} of {} updated", pool.name, text::count(total, "node"))
    });
    Chain {
        cause: cause.words,
        subjects: [Subject::Pool(pool.name.to_owned())].into_iter().chain(cause.subjects).collect(),
        next: cause.next,
        links: Vec::from_iter(counts),
    }
}

/// `operators a and b are not Available`.
fn unhealthy(faults: &[&OperatorFault], cluster: &Cluster) -> String {
    let is_slow = cluster.course.as_ref().is_some_and(|course| course.pace == Pace::Slow);
    let names: Vec<&str> = faults.iter().map(|fault| fault.name).collect();
    match faults {
        [only] if is_slow => operators::headline(only, cluster),
        [only] => format!("operator {} is {}", only.name, words::operator_state(only.state)),
        [first, rest @ ..] if rest.iter().all(|fault| fault.state == first.state) => {
            format!(
                "operators {} are {}",
                text::some_of(&names, 3),
                words::operator_state(first.state)
            )
        }
        _ => format!("operators {} are Degraded or not Available", text::some_of(&names, 3)),
    }
}

/// Goes on to the node or pool, if the worst operator is only its symptom.
fn deepen(chain: Chain, faults: &[&OperatorFault], cluster: &Cluster, context: &Context) -> Chain {
    let Some(worst) = faults.first() else { return chain };
    let is_held =
        |pool: &&PoolState| pool.hold.is_some() && worst.pools.iter().any(|name| name == pool.name);
    if let Some(pool) = cluster.pools.iter().find(is_held) {
        return of_pool(pool, cluster, context);
    }
    let mut nodes = cluster.nodes.iter().filter(|node| worst.nodes.contains(&node.name));
    let Some((node, (why, _))) = nodes.find_map(|node| Some((node, node.unavailable()?))) else {
        return chain;
    };
    let mut explained = faults.to_vec();
    explained.retain(|fault| fault.nodes.contains(&node.name));
    let effect = unhealthy(&explained, cluster);
    Chain {
        cause: format!("{} {}, so {effect}", node.name, causes::unavailable(why)),
        next: advice::describe_object(&format!("node/{}", node.name), &context.commands),
        subjects: chain.subjects.into_iter().chain([Subject::Node(node.name.clone())]).collect(),
        ..chain
    }
}

//! The finding about an update or install that is slow or stuck.

use triage_health::object::{Condition, Status};
use triage_health::{Finding, Next, Subject};
use triage_plugin::Context;
use triage_text as text;

use super::words::{self, object};
use super::{advice, causes, health};
use crate::catalogue;
use crate::evidence::{FAILING, PROGRESSING};
use crate::model::History;
use crate::model::blockers::CVO;
use crate::model::cluster::Cluster;
use crate::model::course::{Delay, Pace};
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

pub fn delayed(history: &History, cluster: &Cluster, context: &Context) -> Option<Finding> {
    let (course, update) = (cluster.course.as_ref()?, history.updates.first()?);
    let Chain { cause, subjects, next, links } = chain(course.delay.as_ref()?, cluster, context);
    let what = if update.hop == Hop::Install { "install of" } else { "update to" };
    let (code, state) = match (course.pace, words::lasting(course.delayed_since, cluster.now)) {
        (Pace::Stuck, Some(age)) => {
            (&catalogue::UPDATE_STALLED, format!("has been stuck for {age}"))
        }
        (Pace::Stuck, None) => (&catalogue::UPDATE_STALLED, "is stuck".to_owned()),
        _ => (&catalogue::UPDATE_SLOW, "is slow".to_owned()),
    };
    let headline = format!("the {what} {} {state}", update.label());
    let version = history.version;
    let failing = Condition::find(&version.status.conditions, FAILING).filter(|it| it.is_bad());
    let said = match course.is_nodes_only {
        true => Some("the history says Completed, which covers only the control plane".to_owned()),
        false => (failing.or(version.when(PROGRESSING, Status::True)))
            .filter(|it| !it.message.is_empty())
            .map(|it| format!("the version operator says: {}", text::one_line(&it.message))),
    };
    let message = words::sentence(&format!("{headline}: {cause}"));
    let finding =
        Finding::new(code, object(update.label()), message).evidence(said).evidence(links);
    Some(finding.suggest(next).about(Subject::Update, headline).caused_by(subjects))
}

fn chain(delay: &Delay, cluster: &Cluster, context: &Context) -> Chain {
    let commands = &context.commands;
    let of_version = |cause: &str| Chain {
        cause: cause.to_owned(),
        subjects: Vec::new(),
        next: advice::describe_version(cluster.hosted, commands),
        links: Vec::new(),
    };
    let of_operators = |cause: String, names: &[String]| Chain {
        subjects: names.iter().cloned().map(Subject::Operator).collect(),
        next: advice::describe_operator(
            names.first().map_or(CVO, String::as_str),
            cluster.hosted,
            commands,
        ),
        ..of_version(&cause)
    };
    match delay {
        Delay::Pool(at) => of_pool(&cluster.pools[*at], cluster, context),
        Delay::PausedPool(at) => {
            let pool = &cluster.pools[*at];
            Chain {
                subjects: vec![Subject::Pool(pool.name.to_owned())],
                next: advice::resume(pool, commands),
                ..of_version(&format!("pool {} is paused", pool.name))
            }
        }
        Delay::Node(at) => {
            let node = &cluster.nodes[*at];
            let phase = node.phase.map_or("updating", |phase| phase.name());
            Chain {
                cause: words::has_been(&node.name, phase, node.since, cluster.now),
                subjects: vec![Subject::Node(node.name.clone())],
                next: advice::describe_object(&format!("node/{}", node.name), commands),
                links: node.drain.obstacles.iter().map(causes::obstacle).collect(),
            }
        }
        Delay::Operators(names) => {
            let those: Vec<&OperatorFault> = cluster
                .unhealthy
                .iter()
                .filter(|it| names.iter().any(|name| name == it.name))
                .collect();
            let links = those.iter().map(|it| health::headline(it, cluster)).collect();
            let chain = of_operators(unhealthy(&those, cluster), names);
            Chain {
                links: if those.len() > 1 { links } else { Vec::new() },
                ..deepen(chain, &those, cluster, context)
            }
        }
        Delay::Waiting(names) if names.is_empty() => of_version("no operator has made progress"),
        Delay::Waiting(names) => {
            let since = cluster.course.as_ref().and_then(|course| course.delayed_since);
            let is_slow = cluster.course.as_ref().is_some_and(|course| course.pace == Pace::Slow);
            let age = words::lasting(since, cluster.now).filter(|_| is_slow);
            let waited = text::some_of(names, 3);
            let cause = match age {
                Some(age) => format!("it has waited on {waited} for {age}"),
                None => format!("it waits on {waited}"),
            };
            of_operators(cause, names)
        }
        Delay::Failing => {
            let running = cluster.history.as_ref().ok().and_then(|it| it.running.as_ref());
            let waits = running.iter().flat_map(|it| &it.waiting_on);
            let names: Vec<String> = waits.map(|wait| wait.operator.clone()).collect();
            match names.is_empty() {
                true => of_version("the version operator is Failing"),
                false => {
                    of_operators(format!("it is Failing on {}", text::some_of(&names, 3)), &names)
                }
            }
        }
        Delay::Overall => of_version("it takes much longer than usual"),
    }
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
fn unhealthy(operators: &[&OperatorFault], cluster: &Cluster) -> String {
    let is_slow = cluster.course.as_ref().is_some_and(|course| course.pace == Pace::Slow);
    let names: Vec<&str> = operators.iter().map(|it| it.name).collect();
    match operators {
        [only] if is_slow => health::headline(only, cluster),
        [only] => format!("operator {} is {}", only.name, words::operator_state(only.state)),
        [first, rest @ ..] if rest.iter().all(|it| it.state == first.state) => {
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
fn deepen(
    chain: Chain,
    operators: &[&OperatorFault],
    cluster: &Cluster,
    context: &Context,
) -> Chain {
    let Some(worst) = operators.first() else { return chain };
    let is_held =
        |pool: &&PoolState| pool.hold.is_some() && worst.pools.iter().any(|it| it == pool.name);
    if let Some(pool) = cluster.pools.iter().find(is_held) {
        return of_pool(pool, cluster, context);
    }
    let mut nodes = cluster.nodes.iter().filter(|node| worst.nodes.contains(&node.name));
    let Some((node, (why, _))) = nodes.find_map(|node| Some((node, node.unavailable()?))) else {
        return chain;
    };
    Chain {
        cause: format!("{} {}, so {}", node.name, causes::unavailable(why), chain.cause),
        next: advice::describe_object(&format!("node/{}", node.name), &context.commands),
        subjects: chain.subjects.into_iter().chain([Subject::Node(node.name.clone())]).collect(),
        ..chain
    }
}

//! A problem in words.

use triage_health::Severity;
use triage_health::graph::{Chain, Kind, Link, Standing};
use triage_text as text;

use crate::model::Problem;

/// The effects that a message names.
const EFFECTS_SHOWN: usize = 3;

/// What is broken and why, without a full stop.
pub fn headline(problem: &Problem) -> String {
    let chain = &problem.chains[0];
    let why = &chain.cause.why;
    let workloads = last_workloads(problem);
    if problem.severity == Severity::Info
        && let [only] = &workloads[..]
    {
        return format!("{}: {why}", not_ready_yet(only));
    }
    if problem.is_one_node {
        let (count, node) = (text::count(workloads.len(), "workload"), &problem.object.name);
        return format!("{count} fail on {node} alone, so that node is the likely cause: {why}");
    }
    let end = chain.end();
    if matches!(end.object.kind, Kind::Node | Kind::IngressController)
        || chain.cause_at + 1 < chain.links.len()
    {
        return why.clone();
    }
    let workload = match &workloads[..] {
        [] => None,
        [only] => Some(state(only)),
        several => Some(format!("{} lack pods", text::count(several.len(), "workload"))),
    };
    match (gateway(chain).map(|at| state(&chain.links[at])), workload) {
        (Some(gateway), Some(workload)) => format!("{gateway}, because {workload}: {why}"),
        (Some(subject), None) | (None, Some(subject)) => format!("{subject}: {why}"),
        (None, None) if matches!(end.object.kind, Kind::Service) => why.clone(),
        (None, None) if chain.head().object.kind == Kind::Claim => why.replacen(
            "its volume claim ",
            &format!("the volume claim {}/", chain.head().object.namespace),
            1,
        ),
        (None, None) => format!("{}: {why}", state(chain.head())),
    }
}

fn not_ready_yet(link: &Link) -> String {
    format!("{} is not ready yet", link.object.full_name())
}

/// How the object is, if the problem shows no more than that object's own words.
pub fn symptom(problem: &Problem) -> Option<String> {
    let end = problem.chains[0].end();
    matches!(end.object.kind, Kind::Operator | Kind::Node | Kind::HostedCluster).then(|| state(end))
}

/// The place of the last webhook, APIService or hosted cluster on the way. That it is down matters most.
fn gateway(chain: &Chain) -> Option<usize> {
    let is_gateway = |(at, link): &(usize, &Link)| match link.object.kind {
        Kind::Webhook => *at < chain.cause_at,
        Kind::ApiService | Kind::HostedCluster => true,
        _ => false,
    };
    chain.links.iter().enumerate().rfind(is_gateway).map(|(at, _)| at)
}

/// Of each chain, the workload that is nearest to the cause.
fn last_workloads(problem: &Problem) -> Vec<&Link> {
    let mut workloads: Vec<&Link> = Vec::new();
    for chain in &problem.chains {
        let below = &chain.links[gateway(chain).unwrap_or(0).min(chain.cause_at)..=chain.cause_at];
        let is_idle = |link: &Link| link.state == "scaled to 0";
        let workload = below.iter().rfind(|link| link.object.kind.has_pods() && !is_idle(link));
        workloads.extend(workload.or(below.iter().find(|link| link.object.kind == Kind::Pod)));
    }
    workloads.sort_by_key(|link| &link.object);
    workloads.dedup_by_key(|link| &link.object);
    workloads
}

/// A clause that says how an object is.
fn state(link: &Link) -> String {
    let (name, state) = (link.object.full_name(), &link.state);
    let by_conditions = |noun: &str| match state.split_once(" for ") {
        Some((word @ ("Degraded" | "degraded"), age)) => {
            format!("{noun} {name} has been {word} for {age}")
        }
        Some((_, age)) => format!("{noun} {name} has not been Available for {age}"),
        None => format!("{noun} {name} is {state}"),
    };
    match link.object.kind {
        Kind::Operator => by_conditions("operator"),
        Kind::HostedCluster => by_conditions("hosted cluster"),
        Kind::Webhook => format!("the webhook {name} {state}"),
        Kind::ApiService => format!("the APIService {name} is not Available"),
        Kind::Namespace => format!("namespace {name} stays Terminating"),
        Kind::AddOn => format!("the ClusterServiceVersion {name} is {state}"),
        Kind::Route => format!("route {name} does not serve"),
        Kind::Node if link.standing == Standing::Degraded => {
            let verb = if state.contains(" for ") { "has had" } else { "has" };
            format!("{name} {verb} {state}")
        }
        Kind::Node if state.contains(" for ") => format!("{name} has been {state}"),
        Kind::Node => format!("{name} is {state}"),
        Kind::Job if state.starts_with("Failed") => format!("job {name} has failed"),
        Kind::Job => format!("job {name} does not run"),
        Kind::Pod => format!("pod {name} does not run"),
        _ if link.standing == Standing::Down => format!("{name} is down"),
        _ => format!("{name} is degraded"),
    }
}

/// A sentence on what else is unwell because of it. Operators are left to the chains.
pub fn effects(problem: &Problem, headline: &str) -> Option<String> {
    let is_effect = |link: &&Link| {
        let is_told = link.object.kind.has_pods()
            || matches!(
                link.object.kind,
                Kind::Webhook
                    | Kind::ApiService
                    | Kind::HostedCluster
                    | Kind::Namespace
                    | Kind::Node
            );
        let is_in_headline =
            headline.contains(&state(link)) || headline.starts_with(&not_ready_yet(link));
        is_told && link.object != problem.object && !is_in_headline
    };
    let mut links = Vec::from_iter(problem.links().into_iter().filter(is_effect));
    if links.is_empty() {
        return None;
    }
    links.sort_by_key(|link| link.standing);
    let is_inferred =
        problem.chains.iter().flat_map(|chain| &chain.links).any(|link| link.is_inferred);
    let lead = if is_inferred { "That is likely why" } else { "So" };
    Some(format!("{lead} {}.", clauses(&links)))
}

/// `a is down, b is degraded, and 2 more are affected`.
fn clauses(links: &[&Link]) -> String {
    let mut clauses = Vec::from_iter(links.iter().take(EFFECTS_SHOWN).map(|link| state(link)));
    match links.len() - clauses.len() {
        0 => {}
        1 => clauses.push("1 more is affected".to_owned()),
        more => clauses.push(format!("{more} more are affected")),
    }
    if let [_, .., last] = &mut clauses[..] {
        last.insert_str(0, "and ");
    }
    clauses.join(", ")
}

//! One cause, one problem.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use triage_health::Severity;
use triage_health::graph::{Chain, Fault, Kind, Link, Ref, Standing};

/// So many workloads must fail on one node, and on no other, before the node is blamed.
const WORKLOADS_ON_NODE: usize = 3;

/// The chains that end at one cause.
pub struct Problem {
    /// What has the cause.
    pub object: Ref,
    pub severity: Severity,
    /// Never empty. The first tells the cause best.
    pub chains: Vec<Chain>,
    /// The node is Ready, and is blamed only because the pods fail nowhere else.
    pub is_one_node: bool,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Object(Ref),
    OneNode(Ref),
    /// A part of the platform that fails with these words for any object.
    Words(Fault, String),
}

/// Worst first.
pub fn join(chains: Vec<(Severity, Chain)>) -> Vec<Problem> {
    let failing_nodes = failing_nodes(&chains);
    let mut groups: BTreeMap<Key, Vec<(Severity, Chain)>> = BTreeMap::new();
    for (severity, chain) in chains {
        groups.entry(key(&chain, &failing_nodes)).or_default().push((severity, chain));
    }
    let mut problems =
        Vec::from_iter(groups.into_iter().map(|(key, chains)| Problem::new(key, chains)));
    problems.sort_by_cached_key(|problem| {
        let is_unexplained = problem.chains[0].cause.fault >= Fault::Hosted;
        (Reverse(problem.severity), is_unexplained, Reverse(problem.reach()))
    });
    problems
}

fn key(chain: &Chain, failing_nodes: &BTreeSet<String>) -> Key {
    if let Some(node) = only_node(chain).filter(|node| failing_nodes.contains(*node)) {
        return Key::OneNode(Ref::global(Kind::Node, node));
    }
    if chain.cause.is_of_platform {
        return Key::Words(chain.cause.fault, plain_words(chain));
    }
    Key::Object(culprit(chain).clone())
}

/// The component's error, without the names and numbers in it.
fn plain_words(chain: &Chain) -> String {
    let error = chain.cause.why.split_once(": ").map_or("", |(_, error)| error);
    let words = error.split(' ').filter(|word| word.chars().all(char::is_alphabetic));
    Vec::from_iter(words).join(" ")
}

/// What has the cause. A pod's cause is its workload's.
fn culprit(chain: &Chain) -> &Ref {
    match &chain.links[..=chain.cause_at] {
        [.., owner, pod] if pod.object.kind == Kind::Pod && owner.object.kind.has_pods() => {
            &owner.object
        }
        _ => &chain.end().object,
    }
}

/// The one node on which the chain's last workload fails, if that runs well elsewhere.
fn only_node(chain: &Chain) -> Option<&str> {
    let at = chain.links.iter().rposition(|link| link.object.kind == Kind::Pod)?;
    let owner = &chain.links[at.checked_sub(1)?];
    let is_of_node = matches!(
        chain.cause.fault,
        Fault::Sandbox | Fault::Crash | Fault::Probe | Fault::CannotStart | Fault::Unknown
    );
    match &chain.links[at].nodes[..] {
        [node] if is_of_node && at == chain.cause_at && owner.standing == Standing::Degraded => {
            Some(node)
        }
        _ => None,
    }
}

fn failing_nodes(chains: &[(Severity, Chain)]) -> BTreeSet<String> {
    let mut workloads: BTreeMap<&str, BTreeSet<&Ref>> = BTreeMap::new();
    for (_, chain) in chains.iter().filter(|(severity, _)| *severity > Severity::Info) {
        if let Some(node) = only_node(chain) {
            workloads.entry(node).or_default().insert(culprit(chain));
        }
    }
    workloads.retain(|_, failing| failing.len() >= WORKLOADS_ON_NODE);
    workloads.into_keys().map(str::to_owned).collect()
}

/// Drops each chain that is the end of a longer one, which gets its severity.
fn longest(all: Vec<(Severity, Chain)>) -> Vec<(Severity, Chain)> {
    let path = |links: &[Link]| Vec::from_iter(links.iter().map(|link| link.object.clone()));
    let mut severities = BTreeMap::new();
    let mut ends = BTreeSet::new();
    for (severity, chain) in &all {
        severities.insert(path(&chain.links), *severity);
        ends.extend((1..chain.links.len()).map(|at| path(&chain.links[at..])));
    }
    let mut kept = Vec::new();
    for (own, chain) in all.into_iter().filter(|(_, chain)| !ends.contains(&path(&chain.links))) {
        let of_ends =
            (1..chain.links.len()).filter_map(|at| severities.get(&path(&chain.links[at..])));
        kept.push((of_ends.copied().fold(own, Severity::max), chain));
    }
    kept
}

impl Problem {
    fn new(key: Key, all: Vec<(Severity, Chain)>) -> Self {
        let mut all = longest(all);
        all.sort_by_key(|(severity, chain)| {
            let length = Reverse(chain.links.len());
            (Reverse(*severity), chain.cause.fault, chain.head().standing, length)
        });
        let is_one_node = matches!(key, Key::OneNode(_));
        let severity = if is_one_node { Severity::Error } else { all[0].0 };
        let object = match key {
            Key::Object(object) | Key::OneNode(object) => object,
            Key::Words(..) => culprit(&all[0].1).clone(),
        };
        let chains = all.into_iter().map(|(_, chain)| chain).collect();
        Self { object, severity, chains, is_one_node }
    }

    /// What is not ready: a workload, and not the Secret or the image that it waits for.
    pub fn waiting(&self) -> &Ref {
        let links = &self.chains[0].links;
        match links.iter().rfind(|link| link.object.kind.has_pods()) {
            Some(workload) if matches!(self.object.kind, Kind::Named(_)) => &workload.object,
            _ => &self.object,
        }
    }

    /// Each object of its chains once, in their order.
    pub fn links(&self) -> Vec<&Link> {
        let mut seen = BTreeSet::new();
        let all = self.chains.iter().flat_map(|chain| &chain.links);
        all.filter(|link| seen.insert(&link.object)).collect()
    }

    /// How much it takes down: first what serves nothing, then all that is unwell.
    fn reach(&self) -> (usize, usize) {
        let counts = |link: &&Link| !link.object.kind.is_detail();
        let links = Vec::from_iter(self.links().into_iter().filter(counts));
        (links.iter().filter(|link| link.standing == Standing::Down).count(), links.len())
    }
}

//! What `approve --watch` may approve as time passes, and when its nodes are done.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::{SignedDuration, Timestamp};
use triage::text;
use triage::write::Step;

use super::approve::{self, Policy, Selection};
use crate::args::Level;
use crate::evidence::csr::{Round, State};
use crate::judge::fleet::Presence;
use crate::judge::liveness::Liveness;
use crate::judge::{Audit, Case, Cause, Verdict};

/// A kubelet that needs a serving certificate asks within seconds of reporting.
const QUIET: SignedDuration = SignedDuration::from_secs(60);
/// A node that got its client certificate this recently may be between its two rounds.
const BETWEEN_ROUNDS: SignedDuration = SignedDuration::from_mins(15);

pub struct Escort {
    policy: Policy,
    /// The only nodes to approve for, if the user narrowed them.
    scope: Option<BTreeSet<String>>,
    /// The nodes that `--allow` holds for.
    widened: BTreeSet<String>,
    /// The nodes that were silent at confirmation, and have not reported since. Only they can
    /// have an expired certificate: an outage makes every other look the same.
    silent: BTreeSet<String>,
    journeys: BTreeMap<String, Journey>,
    /// The rounds that the user gave a request for by name.
    named: BTreeSet<(String, Round)>,
    /// The uids of requests that were ever contested, by node, less those since denied.
    rivals: HashMap<String, BTreeSet<Option<String>>>,
}

#[derive(Default)]
struct Journey {
    /// The uid of the one request that each round's approval was sent for.
    spent: BTreeMap<Round, Option<String>>,
    /// It is new to an OpenShift cluster, so it has no serving certificate.
    needs_serving: bool,
    quiet_since: Option<Timestamp>,
    standing: Standing,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Standing {
    Waiting(String),
    /// It reports and asks for nothing, but a serving request may still come.
    Quiet,
    Done,
}

impl Default for Standing {
    fn default() -> Self {
        Self::Waiting("it has filed no request".to_owned())
    }
}

impl Escort {
    /// Also trims the selection to what the watch will approve at once.
    pub fn new(audit: &Audit, policy: &Policy, selection: &mut Selection) -> Self {
        let named = policy
            .names
            .iter()
            .filter_map(|name| audit.find(name))
            .filter(|case| case.is_of(&policy.nodes));
        let named: BTreeSet<_> =
            named.filter_map(|case| Some((case.node().to_owned(), case.csr.round()?))).collect();
        let scope: Option<BTreeSet<String>> =
            match (policy.names.is_empty(), policy.nodes.is_empty()) {
                (false, _) => Some(named.iter().map(|(node, _)| node.clone()).collect()),
                (true, false) => Some(policy.nodes.iter().cloned().collect()),
                (true, true) => None,
            };
        let shown = selection.taken.iter().map(|(case, _)| *case).filter(|case| !case.is_abandoned);
        let half_way = audit.cases.iter().filter(|case| is_between_rounds(case, audit));
        let nodes = scope.clone().unwrap_or_else(|| {
            shown
                .chain(half_way)
                .map(Case::node)
                .chain(audit.fleet.inventory.names())
                .map(str::to_owned)
                .collect()
        });
        let is_silent =
            |node: &&str| matches!(audit.fleet.liveness(node), Some(Liveness::Silent(_)));
        let mut escort = Self {
            policy: policy.clone(),
            scope,
            silent: audit.fleet.node_names().filter(is_silent).map(str::to_owned).collect(),
            journeys: nodes.iter().map(|node| (node.clone(), Journey::new(node, audit))).collect(),
            widened: nodes,
            named,
            rivals: HashMap::new(),
        };
        escort.observe(audit);
        let first: BTreeSet<&str> =
            escort.due(audit).iter().map(|(case, _)| case.csr.name()).collect();
        selection.taken.retain(|(case, _)| first.contains(case.csr.name()));
        escort
    }

    /// What the user consents to, beyond the plan's steps.
    pub fn terms(&self, limit: SignedDuration) -> Vec<String> {
        let nodes = Vec::from_iter(&self.widened)
            .iter()
            .map(|node| node.as_str())
            .collect::<Vec<_>>()
            .join(", ");
        let whose = if self.scope.is_some() { &nodes } else { "any node" };
        let mut terms = vec![format!(
            "For up to {} this goes on to approve proven requests of {whose}: for each node, one client and one \
             serving request at most.",
            text::duration(limit)
        )];
        let level = self.policy.allow.verdict().name();
        match (self.policy.allow, nodes.as_str()) {
            (Level::Proven, _) => {}
            (_, "") => terms.push(format!(
                "--allow={level} holds for no node: name some with --node or --expect."
            )),
            _ => terms.push(format!("--allow={level} holds only for {nodes}.")),
        }
        terms
    }

    /// Takes in a new audit.
    pub fn observe(&mut self, audit: &Audit) {
        self.silent.retain(|node| audit.fleet.liveness(node) != Some(Liveness::Reporting));
        for rivals in &audit.contests {
            let known = self
                .rivals
                .entry(rivals[0].node().unwrap_or_default().to_ascii_lowercase())
                .or_default();
            known.extend(rivals.iter().map(|csr| csr.meta.uid.clone()));
        }
        let mut by_node: HashMap<&str, Vec<&Case>> = HashMap::new();
        for case in audit.cases.iter().filter(|case| case.csr.round().is_some()) {
            by_node.entry(case.node()).or_default().push(case);
            if case.csr.state == State::Denied
                && let Some(rivals) = self.rivals.get_mut(&case.node().to_ascii_lowercase())
            {
                rivals.remove(&case.csr.meta.uid);
            }
        }
        let assess = |(node, journey): (&String, &Journey)| {
            self.standing(
                node,
                journey,
                by_node.get(node.as_str()).map_or(&[], Vec::as_slice),
                audit,
            )
        };
        let standings: Vec<Standing> = self.journeys.iter().map(assess).collect();
        for (journey, standing) in self.journeys.values_mut().zip(standings) {
            journey.enter(standing, audit.now);
        }
    }

    /// Why the watch leaves a pending request, if it does.
    pub fn hold(&self, case: &Case, audit: &Audit) -> Option<String> {
        let (csr, node) = (case.csr, case.node());
        let level = if self.widened.contains(node) { self.policy.allow } else { Level::Proven };
        let is_named = self.policy.names.contains(csr.name());
        let spent = self.journeys.get(node).and_then(|journey| journey.spent.get(&csr.round()?));
        let has_rival =
            |rivals: &BTreeSet<Option<String>>| rivals.iter().any(|uid| *uid != csr.meta.uid);
        let why = if let Some(hold) = self.policy.hold(case, audit, level) {
            return Some(hold.explain(case));
        } else if case.is_abandoned {
            // It would use up the node's one approval.
            "abandoned: no kubelet waits on it"
        } else if spent.is_some_and(|uid| *uid != csr.meta.uid) {
            "the node has had its one approval for this signer"
        } else if !is_named
            && csr.round().is_some_and(|round| self.named.contains(&(node.to_owned(), round)))
        {
            "another request was named for this node"
        } else if !csr.is_bootstrap() {
            return None;
        } else if !is_named && self.rivals.get(&node.to_ascii_lowercase()).is_some_and(has_rival) {
            // Outlasting a rival proves nothing.
            "contested earlier in this watch: approve the host's own by name, or deny the other"
        } else if audit.fleet.liveness(node).is_some() && !self.silent.contains(node) {
            "the node was not silent throughout this watch, so its certificate has not expired"
        } else {
            return None;
        };
        Some(why.to_owned())
    }

    pub fn covers(&self, case: &Case) -> bool {
        self.scope.as_ref().is_none_or(|scope| scope.contains(case.node()))
    }

    /// The approvals to send now: for each node and signer, the newest request that may have one.
    pub fn due<'c, 'a>(&self, audit: &'c Audit<'a>) -> Vec<(&'c Case<'a>, Step)> {
        let mut cases: Vec<&Case> = audit
            .pending()
            .filter(|case| self.covers(case) && self.hold(case, audit).is_none())
            .collect();
        let version = |case: &Case| {
            case.csr.meta.resource_version.as_ref().and_then(|it| it.parse::<u64>().ok())
        };
        cases.sort_by_key(|case| {
            (case.node(), case.csr.round(), Reverse((case.csr.created(), version(case))))
        });
        cases.dedup_by_key(|case| (case.node(), case.csr.round()));
        cases.into_iter().filter_map(|case| Some((case, approve::step(case)?))).collect()
    }

    /// Records an approval before it is sent, as its reply may be lost.
    pub fn spend(&mut self, case: &Case, audit: &Audit) {
        let journey = self
            .journeys
            .entry(case.node().to_owned())
            .or_insert_with(|| Journey::new(case.node(), audit));
        journey.spent.extend(case.csr.round().map(|round| (round, case.csr.meta.uid.clone())));
        journey.standing = Standing::Waiting(format!("{} is not signed yet", case.csr.name()));
    }

    /// Takes back an approval that is known not to have been written.
    pub fn refund(&mut self, case: &Case) {
        if let (Some(journey), Some(round)) = (self.journeys.get_mut(case.node()), case.csr.round())
        {
            journey.spent.remove(&round);
        }
    }

    pub fn standings(&self) -> impl Iterator<Item = (&str, &Standing)> {
        self.journeys.iter().map(|(node, journey)| (node.as_str(), &journey.standing))
    }

    /// With no node yet, the watch waits for one.
    pub fn is_done(&self) -> bool {
        !self.journeys.is_empty()
            && self.standings().all(|(_, standing)| *standing == Standing::Done)
    }

    fn standing(&self, node: &str, journey: &Journey, cases: &[&Case], audit: &Audit) -> Standing {
        let waiting = |why: String| Standing::Waiting(why);
        let is_own = |case: &Case| {
            case.csr.round().and_then(|round| journey.spent.get(&round)) == Some(&case.csr.meta.uid)
        };
        if let Some(case) =
            cases.iter().find(|case| is_own(case) && case.csr.state == State::Failed)
        {
            return waiting(format!("the signer refused {}", case.csr.name()));
        }
        if let Some(case) = cases
            .iter()
            .find(|case| case.csr.state == State::Approved && (is_own(case) || is_genuine(case)))
        {
            return waiting(format!("{} is approved, and not signed yet", case.csr.name()));
        }
        // A request that the watch can never approve, such as an impostor's, holds up nothing.
        let is_open = |case: &&&Case| {
            let is_spent = case.csr.round().is_some_and(|round| journey.spent.contains_key(&round))
                && !is_own(case);
            let is_outage =
                case.judgement.cause() == Cause::NodeSilent && !self.silent.contains(node);
            let is_current =
                case.csr.is_pending() && case.superseded_by.is_none() && !case.is_abandoned;
            is_current && case.verdict().is_approvable() && !is_spent && !is_outage
        };
        if let Some(case) = cases.iter().find(is_open) {
            let why = self.hold(case, audit).unwrap_or_else(|| "not approved yet".to_owned());
            return waiting(format!("{} is pending: {why}", case.csr.name()));
        }

        let issued = |round| {
            let issued = cases
                .iter()
                .filter(|case| case.csr.state == State::Issued && case.csr.round() == Some(round));
            issued.filter(|case| is_genuine(case)).map(|case| case.csr.approved_at()).max()
        };
        let (client, serving) = (issued(Round::Client), issued(Round::Serving));
        let is_reporting = audit.fleet.liveness(node) == Some(Liveness::Reporting);
        let is_recent = |at: Option<Timestamp>| {
            at.is_some_and(|at| audit.now.duration_since(at) < BETWEEN_ROUNDS)
        };
        let has_client = client.is_some_and(is_recent);
        match serving {
            Some(_) if journey.spent.contains_key(&Round::Serving) => Standing::Done,
            Some(_) if serving >= client && (is_reporting || has_client) => Standing::Done,
            _ if journey.standing == Standing::Done => Standing::Done,
            // It needed nothing, and an outage that makes it look silent does not change that.
            _ if journey.standing == Standing::Quiet && !has_client => Standing::Quiet,
            _ if !is_reporting && !has_client => Standing::default(),
            _ if !is_reporting => {
                waiting("it has its client certificate, and is not reporting yet".to_owned())
            }
            _ if journey.needs_serving => {
                waiting("it has filed no serving request that could be approved".to_owned())
            }
            // If it was asked for by name, its request may be about to come.
            _ if has_client || self.scope.is_some() => Standing::Quiet,
            _ => Standing::Done,
        }
    }
}

impl Journey {
    fn new(node: &str, audit: &Audit) -> Self {
        let is_new = matches!(audit.fleet.node(node), Presence::Absent);
        Self { needs_serving: is_new && audit.platform.is_openshift(), ..Self::default() }
    }

    fn enter(&mut self, standing: Standing, now: Timestamp) {
        self.quiet_since = (standing == Standing::Quiet).then(|| self.quiet_since.unwrap_or(now));
        let has_settled =
            self.quiet_since.is_some_and(|since| now.duration_since(since) >= quiet_period());
        self.standing = if has_settled { Standing::Done } else { standing };
    }
}

/// [`QUIET`], unless a test shortens it. Release builds ignore the variable.
fn quiet_period() -> SignedDuration {
    let given = std::env::var("CLUSTER_TRIAGE_TEST_QUIET").ok().filter(|_| cfg!(debug_assertions));
    given.and_then(|text| text.parse().ok()).unwrap_or(QUIET)
}

/// Once granted, a node's own bootstrap request is one for a node that reports.
fn is_genuine(case: &Case) -> bool {
    case.verdict().is_approvable()
        || (case.verdict() == Verdict::Suspicious
            && case.judgement.deciding().all(|it| it.cause == Cause::NodeReporting))
}

/// A watch that was cut short leaves such nodes, and the next one takes them on.
fn is_between_rounds(case: &Case, audit: &Audit) -> bool {
    let csr = case.csr;
    csr.is_bootstrap()
        && csr.state.is_granted()
        && is_genuine(case)
        && csr.approved_at().is_some_and(|at| audit.now.duration_since(at) < BETWEEN_ROUNDS)
}

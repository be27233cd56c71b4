//! What is compared of two reports. It is read from a report's JSON, so a file and a run are alike.
//! A field that an earlier release did not write has a default.

use jiff::Timestamp;
use serde::Deserialize;
use triage_health::Severity;
use triage_text as text;

use super::overview::Overview;
use super::state::Health;
use crate::catalogue::Part;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    pub as_of: Timestamp,
    pub state: Health,
    pub summary: String,
    cluster: Identity,
    #[serde(default)]
    pub overview: Overview,
    problems: Vec<Problem>,
    skipped: Vec<Skip>,
    pub reports: Reports,
}

#[derive(Deserialize)]
struct Identity {
    id: Option<String>,
    name: Option<String>,
}

#[derive(Clone, Deserialize)]
pub struct Problem {
    pub cause: String,
    pub summary: String,
    pub severity: Severity,
    /// The cause comes first.
    pub findings: Vec<Fact>,
    #[serde(skip)]
    pub seen_with: Sight,
}

/// A finding, without its words.
#[derive(Clone, Deserialize)]
pub struct Fact {
    pub plugin: Part,
    pub code: String,
    pub object: String,
    pub severity: Severity,
    /// What workload-trace passed on its way to it.
    #[serde(skip)]
    pub chain: Vec<String>,
}

/// How much a report could see.
#[derive(Clone, Default)]
pub struct Sight {
    pub skipped: Vec<Skip>,
    /// `--to`.
    pub target: Option<String>,
}

#[derive(Clone, PartialEq, Deserialize)]
pub struct Skip {
    pub check: String,
    pub reason: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Reports {
    csr_audit: Outcome,
    etcd_sans: Outcome,
    pub fallback: StaticPods,
    pub upgrade_history: History,
    cert_audit: Option<Outcome>,
    workload_trace: Option<Trace>,
}

#[derive(Deserialize)]
struct Outcome {
    errors: Vec<String>,
}

#[derive(Deserialize)]
pub struct StaticPods {
    errors: Vec<String>,
    pub operands: Vec<Operand>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Operand {
    pub name: String,
    pub latest_revision: Option<u32>,
    pub nodes: Vec<StaticPod>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StaticPod {
    pub name: String,
    pub running_revision: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct History {
    errors: Vec<String>,
    pub current_version: Option<String>,
    #[serde(default)]
    pub nodes: Vec<Node>,
    target: Option<Target>,
}

#[derive(Deserialize)]
pub struct Node {
    pub name: String,
    pub ready: Option<bool>,
    pub cordoned: Option<bool>,
}

#[derive(Deserialize)]
struct Target {
    version: String,
}

#[derive(Deserialize)]
struct Trace {
    errors: Vec<String>,
    chains: Vec<Chain>,
}

#[derive(Deserialize)]
struct Chain {
    cause: String,
    links: Vec<Link>,
}

#[derive(Deserialize)]
struct Link {
    object: String,
}

impl Snapshot {
    /// Each with what is needed to tell later whether it is resolved.
    pub fn problems(&self) -> Vec<Problem> {
        let target = self.reports.upgrade_history.target.as_ref().map(|own| own.version.clone());
        let sight = Sight { skipped: self.skipped.clone(), target };
        let mut problems = self.problems.clone();
        for problem in &mut problems {
            problem.seen_with = sight.clone();
            for fact in
                problem.findings.iter_mut().filter(|fact| fact.plugin == Part::WorkloadTrace)
            {
                fact.chain = self.chain_to(&fact.object);
            }
        }
        problems
    }

    /// Operators and the update are left out. They may stay unwell for another cause.
    fn chain_to(&self, cause: &str) -> Vec<String> {
        let chains = self.reports.workload_trace.iter().flat_map(|trace| &trace.chains);
        let links = chains.filter(|chain| chain.cause == cause).flat_map(|chain| &chain.links);
        let objects = links.map(|link| link.object.clone());
        objects
            .filter(|own| {
                !own.starts_with("clusteroperator/") && !own.starts_with("clusterversion/")
            })
            .collect()
    }

    /// Why no plugin had an answer, if none had.
    pub fn lack_of_answer(&self) -> Option<&str> {
        let Reports { csr_audit, etcd_sans, fallback, upgrade_history, cert_audit, workload_trace } =
            &self.reports;
        let mut errors =
            vec![&csr_audit.errors, &etcd_sans.errors, &fallback.errors, &upgrade_history.errors];
        errors.extend(cert_audit.as_ref().map(|own| &own.errors));
        errors.extend(workload_trace.as_ref().map(|own| &own.errors));
        let has_none = self.problems.is_empty() && errors.iter().all(|own| !own.is_empty());
        errors[0].first().filter(|_| has_none).map(String::as_str)
    }

    /// Why this is known to be of another cluster. The surest sign that both have decides.
    pub fn sign_of_another_cluster(&self, other: &Self) -> Option<String> {
        let signs = |own: &Self| {
            [
                ("cluster ID", own.cluster.id.clone()),
                ("UID of kube-system", own.overview.kube_system_uid.clone()),
                ("name", own.cluster.name.clone()),
            ]
        };
        for ((what, ours), (_, theirs)) in signs(self).into_iter().zip(signs(other)) {
            if let (Some(ours), Some(theirs)) = (ours, theirs) {
                return (ours != theirs).then(|| format!("its {what} is {ours}, and not {theirs}"));
            }
        }
        if let (Some(ours), Some(theirs)) =
            (self.overview.distribution, other.overview.distribution)
            && ours != theirs
        {
            return Some(format!("it runs {ours:?}, and not {theirs:?}"));
        }
        let (ours, theirs) = (self.node_names(), other.node_names());
        let has_none_in_common = !ours.is_empty()
            && !theirs.is_empty()
            && !ours.iter().any(|name| theirs.contains(name));
        has_none_in_common.then(|| format!("its nodes are {}", text::some_of(&ours, 3)))
    }

    fn node_names(&self) -> Vec<&str> {
        self.reports.upgrade_history.nodes.iter().map(|node| &*node.name).collect()
    }
}

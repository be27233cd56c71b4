//! The JSON shape, and the first line.

use std::collections::BTreeSet;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::graph::{self, Kind};
use triage_health::{Finding, Severity};
use triage_plugin::{Checked, Context, Gap, Report, Skipped};
use triage_text as text;

use crate::args::Scope;
use crate::checks::{CHECKS, too_little_of};
use crate::model::Traced;

/// What does not run, and why.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Trace {
    /// How many objects of each sort were looked at.
    pub checked: Counts,
    /// How many of users' own workloads lack ready pods. Without arguments they are not traced.
    pub not_traced: usize,
    /// Each leads from a symptom to the cause of one finding.
    pub chains: Vec<Chain>,
    #[serde(skip)]
    namespaces: Option<BTreeSet<String>>,
}

impl Trace {
    /// Why it is not known that the object of an earlier finding is well now.
    pub fn doubt_about(&self, object: &str) -> Option<String> {
        let mut links = self.chains.iter().flat_map(|chain| &chain.links);
        if let Some(link) = links.find(|link| link.object == object) {
            return Some(format!("{object} is not well yet: {}", link.state));
        }
        let namespaces = self.namespaces.as_ref()?;
        let Counts { nodes, operators, webhooks, api_services, .. } = self.checked;
        let is_lacking = match Vec::from_iter(object.split('/'))[..] {
            ["node", _] => nodes == 0,
            ["clusteroperator", _] | ["ingresscontroller", ..] => operators == 0,
            ["webhook", _] => webhooks == 0,
            ["apiservice", _] => api_services == 0,
            ["registry" | "image", ..] => false,
            [_, namespace, _] => !namespaces.contains(namespace),
            _ => false,
        };
        is_lacking.then(|| format!("the input does not show {object}"))
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Counts {
    /// Static pods of one name are one workload, and so is a pod that has no owner.
    pub workloads: usize,
    pub operators: usize,
    pub webhooks: usize,
    pub api_services: usize,
    pub nodes: usize,
}

#[derive(Serialize, JsonSchema)]
pub struct Chain {
    /// The `object` of its finding.
    pub cause: String,
    /// From the symptom to the cause.
    pub links: Vec<Link>,
}

#[derive(Serialize, JsonSchema)]
pub struct Link {
    /// `TYPE/NAMESPACE/NAME`, or `TYPE/NAME`.
    pub object: String,
    pub state: String,
    /// What the components wrote.
    pub evidence: Vec<String>,
    /// When it became unwell.
    pub since: Option<Timestamp>,
    /// No message names it. It is only likely to be the cause of the link before it.
    pub inferred: bool,
    /// `TYPE/NAME`.
    #[serde(skip)]
    pub short_name: String,
}

impl From<&graph::Link> for Link {
    fn from(link: &graph::Link) -> Self {
        Self {
            object: link.object.to_string(),
            state: link.state.clone(),
            evidence: link.evidence.clone(),
            since: link.since,
            inferred: link.is_inferred,
            short_name: link.object.typed_name(),
        }
    }
}

impl Counts {
    fn of(traced: &Traced) -> Self {
        Self {
            workloads: traced.count(|kind| kind.has_pods() || *kind == Kind::Pod),
            operators: traced.count(|kind| *kind == Kind::Operator),
            webhooks: traced.count(|kind| *kind == Kind::Webhook),
            api_services: traced.count(|kind| *kind == Kind::ApiService),
            nodes: traced.nodes.len(),
        }
    }

    /// `6 nodes, 85 platform workloads`.
    pub fn of_cluster(&self) -> String {
        let workloads = text::count(self.workloads, "platform workload");
        if self.nodes == 0 {
            workloads
        } else {
            format!("{}, {workloads}", text::count(self.nodes, "node"))
        }
    }

    /// `6 nodes, 33 operators, 85 workloads`.
    fn words(&self) -> String {
        let all = [
            (self.nodes, "node"),
            (self.operators, "operator"),
            (self.workloads, "workload"),
            (self.webhooks, "webhook"),
            (self.api_services, "APIService"),
        ];
        let some = all.into_iter().filter(|(count, _)| *count > 0);
        Vec::from_iter(some.map(|(count, noun)| text::count(count, noun))).join(", ")
    }
}

pub fn build(traced: &Traced, context: &Context) -> Report<Trace> {
    let Checked { findings, mut skipped } = CHECKS.run(traced, context);
    let mut chains = Vec::new();
    for problem in &traced.problems {
        for chain in &problem.chains {
            let links = chain.links.iter().map(Link::from).collect();
            chains.push(Chain { cause: problem.object.to_string(), links });
        }
    }
    let body = Trace {
        checked: Counts::of(traced),
        not_traced: traced.not_traced,
        chains,
        namespaces: traced.namespaces.clone(),
    };
    let lack = lack_of_answer(traced, &body.checked, &skipped, context);
    if let Some(why) = other_arguments(traced) {
        skipped.push(Skipped::named("workloads", Gap::new(why)));
    }
    let summary = match (found(&findings), &lack) {
        (Some(found), _) => found,
        (None, Some(why)) => format!("No answer: {why}."),
        (None, None) => nothing_found(traced, &body.checked),
    };
    let report = Report::new(context, summary, body, findings, skipped);
    match lack {
        None => report,
        Some(why) if !traced.not_found.is_empty() => report.unanswered(why),
        Some(why) if context.is_small_dump() => {
            report.unanswered_without_error(why).beyond_the_source()
        }
        Some(why) => report.unanswered_without_error(why),
    }
}

fn other_arguments(traced: &Traced) -> Option<String> {
    let saved_with = traced.lacks.saved_with.as_ref()?;
    Some(format!("the archive was saved with {saved_with}, and holds only what that run read"))
}

/// Why no finding is no all-clear.
fn lack_of_answer(
    traced: &Traced,
    checked: &Counts,
    skipped: &[Skipped],
    context: &Context,
) -> Option<String> {
    let lack_of_workloads = skipped.iter().find(|skipped| skipped.check == "workloads");
    if let Some(why) = other_arguments(traced) {
        return Some(why);
    }
    if !traced.not_found.is_empty() {
        let names = text::some_of(&traced.not_found, 3);
        return Some(match context.failed_read() {
            Some(why) => why.to_owned(),
            None if context.commands.is_from_files() => format!("the input has no {names}"),
            None => format!("the cluster has no {names}"),
        });
    }
    if !traced.scope.has_platform() {
        return too_little_of(&traced.lacks.unjudged);
    }
    if checked.workloads == 0 {
        return context
            .failed_read()
            .map(str::to_owned)
            .or(lack_of_workloads.map(|gap| gap.reason.clone()));
    }
    None
}

fn found(findings: &[Finding]) -> Option<String> {
    let mut faults = Vec::from_iter(findings.iter().filter(|own| own.severity > Severity::Info));
    faults.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    match &faults[..] {
        [] => None,
        [only] => Some(only.message.clone()),
        [worst, ..] => {
            Some(format!("{} {} in all.", worst.message, text::count(faults.len(), "problem")))
        }
    }
}

fn nothing_found(traced: &Traced, checked: &Counts) -> String {
    let counts = checked.words();
    let mut line = match &traced.scope {
        Scope::Platform if counts.is_empty() => "The platform has no workload.".to_owned(),
        Scope::Platform => format!("No problem was found in the platform: {counts}."),
        _ if counts.is_empty() && !matches!(traced.scope, Scope::Objects(..)) => {
            "There is no workload.".to_owned()
        }
        Scope::Everything => format!("No problem was found in any namespace: {counts}."),
        Scope::Namespace(name) => format!("No problem was found in namespace {name}: {counts}."),
        Scope::Objects(targets, _) => {
            let names = Vec::from_iter(targets.iter().map(ToString::to_string));
            format!("No problem was found in {}.", text::some_of(&names, 3))
        }
    };
    for idle in &traced.idle {
        let why = match idle.kind {
            Kind::Job => "is complete or suspended",
            Kind::DaemonSet => "selects no node",
            _ => "is scaled to 0",
        };
        line += &format!(" {} {why}, so it has no pod.", idle.typed_name());
    }
    if !traced.problems.is_empty() {
        let names =
            Vec::from_iter(traced.problems.iter().map(|problem| problem.waiting().to_string()));
        line += &format!(" Not ready yet: {}.", text::some_of(&names, 3));
    }
    line
}

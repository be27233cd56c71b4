//! A problem as a finding, with its links to the other plugins' findings.

use triage_health::graph::{Chain, Kind, Link, Look, Ref};
use triage_health::{Commands, Finding, Next, Severity, Subject};
use triage_text as text;

use super::words;
use crate::catalogue::{self, NODE_FAILS_PODS, WORKLOAD_STARTING};
use crate::model::Problem;

/// OpenShift's operators that run static pods, each in the namespace `openshift-NAME`.
const STATIC_POD_OPERATORS: [&str; 4] =
    ["etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler"];

pub fn of(problem: &Problem, commands: &Commands) -> Finding {
    let chain = &problem.chains[0];
    let code = match problem.severity {
        Severity::Info => &WORKLOAD_STARTING,
        _ if problem.is_one_node => &NODE_FAILS_PODS,
        _ => catalogue::code_of(chain.cause.fault),
    };
    let headline = words::headline(problem);
    let effects = words::effects(problem, &headline);
    let message = Vec::from_iter([format!("{headline}.")].into_iter().chain(effects)).join(" ");
    let look = if problem.is_one_node {
        Some(Look::Describe(problem.object.clone()))
    } else {
        chain.cause.look.clone()
    };
    let mut finding = Finding::new(code, problem.object.to_string(), message)
        .evidence(evidence(chain))
        .suggest(look.and_then(|look| next(look, commands)))
        .about(subject(problem), headline);
    finding.severity = problem.severity;
    finding.links.as_effect = words::symptom(problem);
    finding.links.effects = affected(problem);
    // Other plugins see this node too. Only this finding knows that the cause is on the node.
    if matches!(chain.cause.look, Some(Look::Kubelet(..))) {
        finding.links.causes.push(subject(problem));
    }
    if finding.evidence.iter().any(|line| line.contains("x509: ")) {
        finding.links.may_follow = Some(Subject::CertificateOf(refused(chain).to_string()));
    }
    finding
}

/// The server whose certificate a chain's messages refuse.
fn refused(chain: &Chain) -> Ref {
    let mut lines = chain.links.iter().flat_map(|link| &link.evidence);
    match lines.find_map(|line| text::between(line, "failed calling webhook \"", "\"")) {
        Some(webhook) => Ref::global(Kind::Webhook, webhook),
        None => chain.end().object.clone(),
    }
}

/// That of the two deepest links. An operator's conditions only repeat what lies below it.
fn evidence(chain: &Chain) -> Vec<String> {
    let is_cause = |link: &Link| link.object == chain.end().object;
    let links = chain.links.iter().rev().filter(|link| !link.evidence.is_empty());
    let telling = links.filter(|link| {
        !matches!(link.object.kind, Kind::Operator | Kind::HostedCluster) || is_cause(link)
    });
    telling.take(2).flat_map(|link| link.evidence.clone()).collect()
}

fn next(look: Look, commands: &Commands) -> Option<Next> {
    let in_namespace = |words: &[&str], namespace: &str| {
        let place = if namespace.is_empty() { vec![] } else { vec!["-n", namespace] };
        Next::command(commands.client(words.iter().copied().chain(place)))
    };
    Some(match look {
        Look::Describe(object) => {
            in_namespace(&["describe", &object.typed_name()], &object.namespace)
        }
        Look::Log(log) => {
            let pod = format!("pod/{}", log.pod);
            let mut words = vec!["logs", &pod, "-c", &log.container];
            words.extend(log.previous.then_some("--previous"));
            in_namespace(&words, &log.namespace)
        }
        Look::OnNode(container) => {
            Next::advice(format!("On its node, read the log of the container {container}."))
        }
        Look::Kubelet(node, fault) => fault.next_step(&node, commands),
        Look::Above => return None,
    })
}

fn subject_of(object: &Ref) -> Subject {
    match object.kind {
        Kind::Node => Subject::Node(object.name.clone()),
        Kind::Operator => Subject::Operator(object.name.clone()),
        Kind::ClusterVersion => Subject::Update,
        _ => Subject::Object(object.to_string()),
    }
}

/// Other plugins judge the static pods too, as a part of their operator or as etcd's members.
fn subject(problem: &Problem) -> Subject {
    if problem.object.kind == Kind::StaticPod
        && let Some(member) = problem.chains.iter().flat_map(etcd_members).next()
    {
        return member;
    }
    static_pod_operator(&problem.object).unwrap_or_else(|| subject_of(&problem.object))
}

fn static_pod_operator(object: &Ref) -> Option<Subject> {
    let name = object.namespace.strip_prefix("openshift-")?;
    STATIC_POD_OPERATORS.contains(&name).then(|| Subject::Operator(name.to_owned()))
}

/// A member has its node's name.
fn etcd_members(chain: &Chain) -> Vec<Subject> {
    let mut members = Vec::new();
    for pair in chain.links.windows(2) {
        if pair[0].object.kind == Kind::StaticPod && pair[0].object.name == "etcd" {
            members.extend(pair[1].nodes.iter().cloned().map(Subject::Member));
        }
    }
    members
}

fn affected(problem: &Problem) -> Vec<Subject> {
    let mut subjects = Vec::new();
    for link in problem.links() {
        if !link.object.kind.is_detail() {
            subjects.push(subject_of(&link.object));
            subjects.extend(static_pod_operator(&link.object));
        }
    }
    subjects.extend(problem.chains.iter().flat_map(etcd_members));
    subjects.sort();
    subjects.dedup();
    subjects
}

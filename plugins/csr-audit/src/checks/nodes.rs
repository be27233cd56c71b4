//! The Nodes whose state no CSR explains.

use std::collections::HashSet;

use triage_health::node::{self, Down, STALE_AFTER, Silence};
use triage_health::object::Node;
use triage_health::{Finding, NO_READY_WORKER, Next, Severity, Subject, UNEXPLAINED_CONDITION};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text::some_of;

use super::scope::{DUMPS_WITHOUT_LEASES, Scope};
use super::words;
use crate::catalogue::{CSR_SUSPICIOUS, CsrState, NODE_MISSING, NODE_SILENT};
use crate::model::platform::Platform;
use crate::model::{Audit, Case};
use crate::needs;

pub static CHECK: Check<Scope> = Check {
    name: "nodes",
    summary: "CSRs are compared with the Nodes",
    codes: &[&NODE_SILENT, &NO_READY_WORKER, &UNEXPLAINED_CONDITION],
    blind_spots: Some(&[
        &NODE_SILENT,
        &NO_READY_WORKER,
        &NODE_MISSING,
        &CSR_SUSPICIOUS,
        &UNEXPLAINED_CONDITION,
    ]),
    needs: &[Needed::<Scope>::When(&[&needs::NODES], |_, _| true)],
    findings,
    ..Check::EMPTY
};

/// Ready stays True on a silent node while kube-controller-manager is down too.
pub static LEASES: Check<Scope> = Check {
    name: "leases",
    summary: "Leases show which nodes have stopped reporting",
    needs: &[Needed::<Scope>::When(&[&needs::NODE_LEASES], has_nodes)],
    never_in: DUMPS_WITHOUT_LEASES,
    ..Check::EMPTY
};

/// The Nodes that were read say enough to compare the CSRs with.
pub static COMPARABLE: Check<Scope> = Check {
    name: CHECK.name,
    blind_spots: CHECK.blind_spots,
    needs: &[Needed::<Scope>::Judged(&[&needs::NODES], not_comparable)],
    ..Check::EMPTY
};

fn has_nodes(scope: &Scope, _: &Context) -> bool {
    scope.audit.evidence.nodes.first().is_some()
}

fn not_comparable(Scope { audit, .. }: &Scope, _: &Context) -> Vec<Gap> {
    let mut gaps = Vec::new();
    let nodes = audit.evidence.nodes.known().iter();
    let names: Vec<&str> = nodes.filter(|node| node.ready().is_none()).map(Node::name).collect();
    if !names.is_empty() {
        gaps.push(Gap::new(format!("no Ready condition was found for {}", some_of(&names, 5))));
    }
    if audit.pending().any(Case::is_hidden) {
        gaps.push(Gap::new("the input hides names or addresses"));
    }
    gaps
}

fn findings(scope: &Scope, context: &Context) -> Vec<Finding> {
    let (audit, asking) = (scope.audit, AskingNodes::of(scope));
    let mut findings = Vec::new();
    for node in audit.evidence.nodes.known().iter().filter(|node| scope.shows_node(node.name())) {
        let (name, silence) = (node.name(), audit.nodes.silence(node.name()));
        if let Some(silence) = silence
            && !asking.waiting.contains(name)
        {
            findings.push(silent(audit, name, silence, asking.returning.contains(name)));
        }
        findings.extend(node::unexplained(
            node,
            silence.is_some(),
            context.now(),
            &context.commands,
        ));
    }
    if scope.filter.is_empty() {
        findings.extend(no_ready_worker(audit, &asking.returning, context));
    }
    findings
}

/// The nodes that asked for a client certificate.
#[derive(Default)]
struct AskingNodes<'a> {
    /// Its CSR was only just approved.
    returning: HashSet<&'a str>,
    /// A finding about its CSR says why it is silent.
    waiting: HashSet<&'a str>,
}

impl<'a> AskingNodes<'a> {
    fn of(Scope { audit, denials, .. }: &Scope<'a>) -> Self {
        let mut asking = Self::default();
        for case in audit.credible_client_csrs() {
            if audit.is_just_approved(case) {
                asking.returning.insert(case.node());
            } else if case.is_awaited() || case.csr.state == CsrState::Approved {
                asking.waiting.insert(case.node());
            }
        }
        for denial in denials.iter().filter(|denial| denial.newest.csr.is_bootstrap()) {
            asking.waiting.insert(denial.newest.node());
        }
        asking
    }
}

/// A node that restarts for a new configuration, or whose CSR was just approved, is on its way back.
fn no_ready_worker(audit: &Audit, returning: &HashSet<&str>, context: &Context) -> Option<Finding> {
    let is_down = |node: &Node| {
        let lease = audit.nodes.lease(node.name());
        let Some(down) = Down::with_lease(node, lease, context.now()) else { return false };
        let has_lasted = context.now().may_be_older(down.since, STALE_AFTER);
        down.silence.is_some() && down.is_fault() && has_lasted && !returning.contains(node.name())
    };
    let nodes = Vec::from_iter(audit.evidence.nodes.all()?);
    let has_control_plane = matches!(audit.platform, Platform::OpenShift { .. });
    node::no_ready_worker(&nodes, is_down, has_control_plane, &context.commands)
}

fn silent(audit: &Audit, node: &str, silence: Silence, is_returning: bool) -> Finding {
    let request = if is_returning {
        "its client CSR was only just approved"
    } else if audit.evidence.csrs.is_complete() && !audit.nodes.has_hidden_names {
        "has no CSR that could be approved"
    } else {
        "no CSR from it was found"
    };
    let (severity, next) = if is_returning {
        (Severity::Info, "Run this again in a minute.")
    } else {
        (Severity::Warning, "On the host, check the hostname and `journalctl -u kubelet`.")
    };
    let message = format!("The node is not reporting, and {request}.");
    Finding::new(&NODE_SILENT, format!("node/{node}"), message)
        .at_most(severity)
        .evidence([words::silence(silence)])
        .suggest(Next::advice(next))
        .about(Subject::Node(node.to_owned()), format!("{node} is not reporting"))
}

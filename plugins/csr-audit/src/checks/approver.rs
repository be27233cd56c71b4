//! Whether OpenShift's machine approver runs, and has not halted.

use triage_health::{Finding, Next, Subject};
use triage_plugin::{Check, Context, Gap, Needed};
use triage_text::time;

use super::advice::Suggestions;
use super::rules;
use super::scope::Scope;
use crate::args::Allow;
use crate::catalogue::{APPROVER_DOWN, APPROVER_HALTED};
use crate::evidence::Evidence;
use crate::model::Audit;
use crate::model::approver::Action;
use crate::model::fix::Fix;
use crate::model::platform::Platform;
use crate::model::prune::Prunable;
use crate::needs;

pub const APPROVER: &str = "machine-approver";

pub static CHECK: Check<Scope> = Check {
    name: "approver",
    summary: "What OpenShift's machine approver does with each CSR, and whether it has stopped",
    codes: &[&APPROVER_DOWN, &APPROVER_HALTED],
    needs: &[Needed::<Scope>::Judged(
        &[
            &needs::VERSION,
            &needs::APPROVER_CONFIG,
            &needs::APPROVER_LEASE,
            &needs::APPROVER_DEPLOYMENT,
        ],
        gaps,
    )],
    findings: |scope, context| halt(scope).into_iter().chain(down(scope, context)).collect(),
    ..Check::EMPTY
};

fn gaps(Scope { audit, .. }: &Scope, context: &Context) -> Vec<Gap> {
    let mut rulings = audit.pending().filter_map(|case| case.ruling.as_ref());
    let is_ruling_unknown = rulings.any(|ruling| ruling.rule.action() == Action::Unknown);
    if audit.platform == Platform::Hosted && is_ruling_unknown {
        return vec![Gap::expected("the machine approver runs in the management cluster")];
    }
    if !audit.platform.may_have_approver() {
        return Vec::new();
    }
    let evidence = audit.evidence;
    let mut gaps = failed_reads(evidence, context);
    // Its Lease tells as well whether it runs.
    if audit.platform.is_openshift() && evidence.approver_lease.first().is_none() {
        gaps.extend(Gap::without_deployment(&evidence.approver_deployment, context));
    }
    let is_halt_unknown = evidence.csrs.is_complete() && audit.backlog.is_halted.is_none();
    if gaps.is_empty() && (is_ruling_unknown || is_halt_unknown) {
        gaps.push(Gap::new("this check needs the ClusterVersion, the Nodes and the Machines"));
    }
    gaps
}

fn failed_reads(evidence: &Evidence, context: &Context) -> Vec<Gap> {
    let for_rules = [
        evidence.version.extent(),
        evidence.approver_config.extent(),
        evidence.approver_lease.extent(),
    ];
    let gaps = [
        Gap::first_in(&for_rules, false),
        evidence.approver_deployment.failed_read().map(Gap::new),
    ];
    gaps.into_iter().flatten().map(|gap| gap.expected_if(context.is_small_dump())).collect()
}

/// By its Deployment, or else by its Lease, which no dump has.
fn down(Scope { audit, .. }: &Scope, context: &Context) -> Option<Finding> {
    let (subject, commands) = (Subject::NodeCertificates, &context.commands);
    if let Some(deployment) = audit.evidence.approver_deployment.first()
        && let Some(finding) = Finding::operator_down(
            deployment,
            subject,
            "It approves no CSR.",
            context.now(),
            commands,
        )
    {
        return Some(Finding { code: APPROVER_DOWN.name, object: APPROVER.to_owned(), ..finding });
    }
    let at = audit.approver_down_since?;
    let pods = commands.client(["get", "pods", "-n", "openshift-cluster-machine-approver"]);
    let message = "The machine approver is down, and approves no CSR.";
    let finding = Finding::new(&APPROVER_DOWN, APPROVER, message)
        .evidence([format!("its Lease was last renewed at {}", time(at))])
        .suggest(Next::command(pods))
        .about(Subject::NodeCertificates, "The machine approver is down");
    Some(finding)
}

fn halt(Scope { audit, suggest, .. }: &Scope) -> Option<Finding> {
    let (limit, count) = (audit.exceeded_limit()?, audit.backlog.counted);
    let counted = audit.cases.iter().filter(|case| audit.is_counted(case));
    let prunable = counted.filter_map(|case| Prunable::of(case, audit)).count();
    let left = count - prunable;
    let (outlook, next) = if left <= limit {
        let outlook = "The machine approver then works again. Run approve next, because it does \
            not retry skipped CSRs";
        (outlook, suggest.prune(&[]))
    } else {
        let outlook = "That is still too many, so approve the nodes' CSRs first";
        (outlook, widest_approval(audit, suggest))
    };
    let message = format!(
        "The machine approver has stopped approving. It counts {count} CSRs, and its limit is \
         {limit}."
    );
    let finding = Finding::new(&APPROVER_HALTED, APPROVER, message)
        .evidence([format!("it counts {}", rules::counting(audit.backlog.counting))])
        .evidence([format!("prune would delete {prunable} and leave {left}. {outlook}")])
        .about(Subject::NodeCertificates, "The machine approver has stopped approving CSRs")
        .suggest(next);
    Some(finding)
}

/// The approval that lowers the count most. Unproven CSRs come last.
fn widest_approval(audit: &Audit, suggest: &Suggestions) -> Next {
    let fixes = audit.pending().filter(|case| case.is_current()).filter_map(Fix::of);
    let approvals = Vec::from_iter(fixes.filter(|fix| matches!(fix, Fix::Approve { .. })));
    let is_supported = |fix: &&Fix| !matches!(fix, Fix::Approve { allow: Allow::Unproven, .. });
    match approvals.iter().filter(is_supported).max().or(approvals.first()) {
        Some(fix) => suggest.fix(*fix, &[], false),
        None => {
            Next::advice("Find out what creates these CSRs, and stop it. None may be approved.")
        }
    }
}

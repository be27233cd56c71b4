//! Whether OpenShift's etcd operator runs. Without it, no reissue is safe.

use triage_health::{Finding, OPERATOR_DOWN};
use triage_plugin::{Check, Context, Gap, Needed};

use super::words;
use crate::model::{Etcd, Layout};
use crate::needs;

pub static CHECK: Check<Etcd> = Check {
    name: "operator",
    summary: "On OpenShift, the etcd operator's conditions and revisions were read",
    codes: &[&OPERATOR_DOWN],
    needs: &[Needed::<Etcd>::Judged(
        &[&needs::OPERATOR, &needs::VERSION, &needs::OPERATOR_DEPLOYMENT, &needs::OPERATOR_PODS],
        gaps,
    )],
    findings,
    ..Check::EMPTY
};

fn gaps(etcd: &Etcd, context: &Context) -> Vec<Gap> {
    let evidence = etcd.evidence;
    if etcd.members.is_empty() || etcd.layout != Layout::OpenShift || evidence.is_before(4) {
        return Vec::new();
    }
    if evidence.operator.first().is_none() {
        let why = evidence.operator.gap().unwrap_or("there is no etcds/cluster".to_owned());
        return vec![Gap::new(why)];
    }
    if let Some(gap) = Gap::without_deployment(&evidence.operator_deployment, context) {
        return vec![gap];
    }
    let unread = evidence.operator_pods.failed_read().or(evidence.version.failed_read());
    Vec::from_iter(unread.map(Gap::new))
}

fn findings(etcd: &Etcd, context: &Context) -> Vec<Finding> {
    let Some(deployment) = etcd.evidence.operator_deployment.first() else { return Vec::new() };
    let effect = "No certificate is issued, and no revision is rolled out.";
    let (now, commands) = (context.now(), &context.commands);
    Vec::from_iter(Finding::operator_down(deployment, words::operator(), effect, now, commands))
}

//! etcd's pods, which give its flags, and those that an update has left behind.

use triage_health::{Commands, Finding, Next};
use triage_plugin::{Check, Context, Gap, Needed};

use super::words;
use crate::evidence::objects::OPENSHIFT_NAMESPACE;
use crate::evidence::pod::EtcdPod;
use crate::model::{Etcd, Layout};
use crate::{catalogue, needs};

pub static CHECK: Check<Etcd> = Check {
    name: "pods",
    summary: "The flags and readiness of etcd's pods were read",
    codes: &[&catalogue::LEGACY_MEMBER_POD],
    blind_spots: Some(&[]),
    needs: &[Needed::<Etcd>::Judged(&[&needs::OPENSHIFT_PODS, &needs::SYSTEM_PODS], gaps)],
    findings,
    ..Check::EMPTY
};

fn gaps(etcd: &Etcd, _: &Context) -> Vec<Gap> {
    if etcd.members.iter().all(|member| member.pod.is_some()) {
        return Vec::new();
    }
    let gap = match etcd.layout {
        Layout::K3s | Layout::Talos => None,
        Layout::OpenShift => etcd.evidence.openshift_pods.gap(),
        _ => etcd.evidence.system_pods.gap(),
    };
    Vec::from_iter(gap.map(Gap::new))
}

fn findings(etcd: &Etcd, context: &Context) -> Vec<Finding> {
    let (evidence, pods) = (etcd.evidence, etcd.evidence.pods());
    let has_operator = evidence.operator.first().is_some()
        || !evidence.secrets.known().is_empty()
        || pods.iter().any(|pod| !pod.is_legacy());
    // Up to 4.3 these pods are the only kind, and no leftover.
    if !has_operator {
        return Vec::new();
    }
    pods.iter().filter(|pod| pod.is_legacy()).map(|pod| leftover(pod, &context.commands)).collect()
}

fn leftover(pod: &EtcdPod, commands: &Commands) -> Finding {
    let headline = format!("{} still runs the etcd pod of OpenShift 4.3", pod.node());
    let message = format!("Node {headline}. The update to 4.4 has not finished on this node.");
    let list = ["-n", OPENSHIFT_NAMESPACE, "get", "pods", "-l", "k8s-app=etcd", "-o", "wide"];
    Finding::new(&catalogue::LEGACY_MEMBER_POD, format!("pod/{}", pod.metadata.name), message)
        .about(words::operator(), headline)
        .suggest(Next::command(commands.client(list)))
}

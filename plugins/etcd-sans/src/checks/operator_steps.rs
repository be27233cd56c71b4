//! Steps that involve OpenShift's etcd operator.

use triage_health::{Commands, Next};

use crate::evidence::objects::{OPENSHIFT_NAMESPACE, OPERATOR_NAMESPACE};
use crate::model::Member;

pub const NO_REVISION: &str = "While a member is down, quorum is not fault tolerant, and the \
    operator makes no revision. So no Secret reaches the node";
pub const STUCK: &str = "The rollout cannot end: it waits for this member, and the operator \
    issues no certificate during a rollout";

pub fn reissue(member: &Member, renew: bool, commands: &Commands) -> Next {
    let (mut args, node) = (vec!["reissue"], member.node_or_name());
    if renew {
        args.push("--renew");
    }
    if node.starts_with('-') {
        args.push("--");
    }
    args.push(node);
    Next::write(commands.plugin(args))
}

pub fn show_rollout(commands: &Commands) -> Next {
    let get = ["get", "etcd", "cluster", "-o", "jsonpath={.status.nodeStatuses}"];
    Next::command(commands.client(get))
}

pub fn show_log(commands: &Commands) -> Next {
    let logs = ["-n", OPERATOR_NAMESPACE, "logs", "deployment/etcd-operator", "--tail=100"];
    Next::command(commands.client(logs))
}

fn delete<'a>(secrets: impl Iterator<Item = &'a str>, commands: &Commands) -> String {
    commands.client(["-n", OPENSHIFT_NAMESPACE, "delete", "secret"].into_iter().chain(secrets))
}

/// The plugin prints these steps, and never runs them.
pub fn unstick(secrets: &[String], commands: &Commands) -> (Vec<String>, Next) {
    let steps = "Deleting etcd-all-certs with the faulty Secret makes the operator create both again. \
        The new revision goes to this member first. This was seen to work on OpenShift 4.18. Back \
        up etcd first, and run it yourself against the cluster";
    let names = secrets.iter().map(String::as_str).chain(["etcd-all-certs"]);
    (vec![STUCK.to_owned(), steps.to_owned()], Next::template(delete(names, commands)))
}

/// `secrets` are those that the operator must first create again.
pub fn copy_by_hand(
    member: &Member,
    secrets: &[String],
    commands: &Commands,
) -> (Vec<String>, Next) {
    let node = member.node_or_name();
    let first = match secrets {
        [] => "Its Secrets are already correct".to_owned(),
        _ => format!(
            "First delete the faulty Secrets, and wait for the operator to create them again: {}",
            delete(secrets.iter().map(String::as_str), commands)
        ),
    };
    let next = Next::advice(format!(
        "Copy tls.crt and tls.key of the Secrets etcd-peer-{node}, etcd-serving-{node} and \
         etcd-serving-metrics-{node} to that node. Save them as SECRET.crt and SECRET.key in \
         /etc/kubernetes/static-pod-resources/etcd-certs/secrets/etcd-all-certs. The member then \
         joins again. This was seen to work on OpenShift 4.18."
    ));
    (vec![NO_REVISION.to_owned(), first], next)
}

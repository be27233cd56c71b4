//! The member list and the members' health, from `etcdctl` in one of etcd's pods.

use std::time::Duration;

use futures::future::join_all;
use k8s_openapi::api::core::v1 as core;
use tokio::io::{AsyncRead, AsyncReadExt};
use triage_client::cluster::kube::api::AttachParams;
use triage_client::cluster::kube::client::UpgradeConnectionError;
use triage_client::cluster::{Cluster, Failure, kube};
use triage_client::{Missing, Origin};
use triage_health::object::Status;
use triage_text as text;

use crate::evidence::pod::EtcdPod;
use crate::evidence::{health, member_list};

/// etcdctl gives up by itself after 5 seconds; the rest is for reaching the kubelet.
const USUAL_TIMEOUT: Duration = Duration::from_secs(20);
const LARGEST_OUTPUT: u64 = 1 << 20;

/// Tries the pods in turn, the ready ones first. Gives the pod that answered, and the list.
pub async fn member_list<'a>(
    cluster: &Cluster,
    mut pods: Vec<&'a EtcdPod>,
) -> Result<(&'a EtcdPod, String), Missing> {
    let check = |list: &str| member_list::parse(list).map(drop);
    pods.sort_by_key(|pod| pod.readiness() != Status::True);
    let mut failures = Vec::new();
    for pod in pods {
        let name = &pod.metadata.name;
        let mut outcome = run(cluster, pod, "member list", check).await;
        // From 3.5 the call needs quorum, and from 3.6 it can be told to do without.
        if matches!(&outcome, Err(Failure::Unusable(cause)) if cause.contains("deadline exceeded"))
        {
            outcome = run(cluster, pod, "member list --consistency=s", check).await.or(outcome);
        }
        match outcome {
            Ok(list) => return Ok((pod, list)),
            Err(failure) if failure.code() == Some(403) => {
                let resource = format!("pods/exec in {}", pod.namespace());
                return Err(cluster.missing("get and create", &resource, failure));
            }
            Err(failure) => failures.push(format!("{name}: {failure}")),
        }
    }
    Err(Missing::Unreadable(format!("etcdctl failed in every etcd pod ({})", failures.join("; "))))
}

pub fn origin(pod: &EtcdPod) -> Origin {
    Origin::named(format!("etcdctl in pod {}", pod.metadata.name))
}

/// The three calls whose output a must-gather keeps.
pub async fn health(cluster: &Cluster, pod: &EtcdPod) -> Vec<(Origin, Result<String, Missing>)> {
    let calls = ["endpoint health --cluster", "endpoint status --cluster", "alarm list"];
    let ask = |call| async move {
        let name = format!("`etcdctl {call}` in pod {}", pod.metadata.name);
        let reply = run(cluster, pod, call, |reply| health::parse(reply).map(drop)).await;
        let reply = reply.map_err(|failure| Missing::Unreadable(format!("{name}: {failure}")));
        (Origin::named(name), reply)
    };
    join_all(calls.map(ask)).await
}

/// The container, and the command up to etcdctl's own arguments.
fn etcdctl(pod: &EtcdPod) -> (&str, Vec<String>) {
    const LEGACY: &str = r#"cd /etc/ssl/etcd && ETCDCTL_API=3 exec etcdctl --endpoints https://localhost:2379 --cacert ca.crt --cert system:etcd-peer:*.crt --key system:etcd-peer:*.key "$@""#;
    const RKE2: &str = "/var/lib/rancher/rke2/server/tls/etcd";
    if pod.is_legacy() {
        return (pod.etcd_container(), ["sh", "-c", LEGACY, "sh"].map(String::from).into());
    }
    if pod.is_openshift() {
        // Its containers set the ETCDCTL_ variables, and a flag that repeats one is fatal.
        let container =
            if pod.container("etcdctl").is_some() { "etcdctl" } else { pod.etcd_container() };
        return (container, vec!["etcdctl".to_owned()]);
    }
    let is_rke2 = pod.flag("config-file").is_some_and(|path| path.contains("rke2"));
    let listening = pod.urls("listen-client-urls");
    let endpoint =
        listening.first().map_or("https://127.0.0.1:2379".to_owned(), ToString::to_string);
    let mut command = vec!["etcdctl".to_owned(), format!("--endpoints={endpoint}")];
    for (own, etcds, rke2s) in [
        ("cacert", "trusted-ca-file", "server-ca.crt"),
        ("cert", "cert-file", "server-client.crt"),
        ("key", "key-file", "server-client.key"),
    ] {
        let path = pod.flag(etcds).or_else(|| is_rke2.then(|| format!("{RKE2}/{rke2s}")));
        command.extend(path.map(|path| format!("--{own}={path}")));
    }
    (pod.etcd_container(), command)
}

/// Output that passes `check` is taken whatever the exit code, which is 1 if a member is down.
async fn run(
    cluster: &Cluster,
    pod: &EtcdPod,
    call: &str,
    check: fn(&str) -> Result<(), String>,
) -> Result<String, Failure> {
    let (container, mut command) = etcdctl(pod);
    command.extend(call.split(' ').chain(["-w", "json"]).map(str::to_owned));
    let pods = kube::Api::<core::Pod>::namespaced(cluster.client(), pod.namespace());
    let exec = async {
        let parameters = AttachParams::default().container(container);
        let mut process =
            pods.exec(&pod.metadata.name, command, &parameters).await.map_err(exec_failure)?;
        // The pipes are small, so a stream that is not being read blocks the other.
        let (stdout, stderr) = tokio::join!(drain(process.stdout()), drain(process.stderr()));
        let status = match process.take_status() {
            Some(status) => {
                status.await.filter(|status| status.status.as_deref() != Some("Success"))
            }
            None => None,
        };
        let complaint = stderr.lines().rfind(|line| !line.trim().is_empty()).map(str::to_owned);
        check(&stdout).map(|()| stdout).map_err(|unfit| {
            let cause = complaint.or(status.and_then(|status| status.message));
            let cause = cause.unwrap_or(format!("cannot read its output: {unfit}"));
            Failure::Unusable(text::one_line(&cause))
        })
    };
    let key = format!("exec {call} in {}/{}", pod.namespace(), pod.metadata.name);
    cluster.polled(key, cluster.in_time(USUAL_TIMEOUT, exec)).await
}

async fn drain(stream: Option<impl AsyncRead + Unpin>) -> String {
    let mut bytes = Vec::new();
    if let Some(stream) = stream {
        // A stream that breaks leaves output that does not parse, which the caller reports.
        let _ = stream.take(LARGEST_OUTPUT).read_to_end(&mut bytes).await;
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

fn exec_failure(error: kube::Error) -> Failure {
    match error {
        kube::Error::UpgradeConnection(UpgradeConnectionError::ProtocolSwitch(status)) => {
            Failure::Status {
                code: status.as_u16(),
                message: "the exec was refused".to_owned(),
                is_about_object: false,
                retry_after: None,
            }
        }
        error => error.into(),
    }
}

//! csr-audit against a real API server.

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use harness::{ControlPlane, Leaf};
use serde_json::{Value, json};

use crate::measure::{Bench, Goal, Memory, row};

const CSRS: &str = "/apis/certificates.k8s.io/v1/certificatesigningrequests";
const PENDING_NAMES: &str =
    "kubectl get csr -o json | jq -r '.items[] | select(.status == {}) | .metadata.name'";
const ONE_LINER: &str = "oc get csr -o go-template='{{range .items}}{{if not .status}}{{.metadata.name}}{{\"\\n\"}}{{end}}{{end}}' \
    | xargs oc adm certificate approve";

/// In a range kept for benchmarks.
fn address(node: usize) -> String {
    format!("198.18.{}.{}", node / 250, node % 250 + 1)
}

pub fn node_and_machine(number: usize) -> [Value; 2] {
    let name = format!("worker-{number}");
    let addresses = json!([{"type": "InternalDNS", "address": name}, {"type": "InternalIP", "address": address(number)}]);
    let node = json!({
        "apiVersion": "v1", "kind": "Node", "metadata": {"name": name},
        "status": {"addresses": addresses, "conditions": [{"type": "Ready", "status": "True"}]},
    });
    let machine = json!({
        "apiVersion": "machine.openshift.io/v1beta1", "kind": "Machine",
        "metadata": {"name": name, "namespace": "openshift-machine-api"},
        "status": {"addresses": addresses, "nodeRef": {"name": name}, "phase": "Running"},
    });
    [node, machine]
}

/// A serving request with a key of its own.
pub fn request(number: usize, node: usize) -> Value {
    let user = format!("system:node:worker-{node}");
    let pem = Leaf::new(&user)
        .organization("system:nodes")
        .sans([format!("worker-{node}"), address(node)])
        .request();
    json!({
        "apiVersion": "certificates.k8s.io/v1", "kind": "CertificateSigningRequest",
        "metadata": {"name": format!("csr-{number}")},
        "spec": {
            "request": BASE64_STANDARD.encode(pem), "signerName": "kubernetes.io/kubelet-serving",
            "usages": ["digital signature", "server auth"],
            "username": user, "groups": ["system:nodes", "system:authenticated"],
        },
    })
}

pub fn in_parallel(count: usize, job: impl Fn(usize) + Sync) {
    std::thread::scope(|scope| {
        for first in 0..8 {
            let job = &job;
            scope.spawn(move || (first..count).step_by(8).for_each(job));
        }
    });
}

fn cluster(bench: &Bench, nodes: usize) -> Result<ControlPlane> {
    let plane =
        ControlPlane::options().untuned().start().context("the benchmark needs a control plane")?;
    std::fs::copy(plane.kubeconfig(), bench.dir().join("kubeconfig"))?;
    let api = plane.api();
    in_parallel(nodes, |number| {
        node_and_machine(number).iter().for_each(|object| drop(api.create(object)))
    });
    Ok(plane)
}

fn file_requests(plane: &ControlPlane, count: usize, nodes: usize) {
    let api = plane.api();
    in_parallel(count, |number| {
        let kubelet =
            api.as_user(&format!("system:node:worker-{}", number % nodes), &["system:nodes"]);
        kubelet.create(&request(number, number % nodes));
    });
}

pub fn audit(bench: &Bench, scale: usize) -> Result<()> {
    let (count, nodes) = (10_000 * scale, 500 * scale);
    let plane = cluster(bench, nodes)?;
    file_requests(&plane, count, nodes);
    let work = format!("audit {count} pending CSRs of {nodes} nodes, live");
    let pending =
        bench.once("kubectl-csr-audit -o json")?.json()?["pendingMetric"]["pending"].clone();
    ensure!(pending == count, "csr-audit counts {pending} pending");

    let (ours, peer) = bench.in_turn("kubectl-csr-audit", PENDING_NAMES, 5)?;
    ensure!(peer.as_ref().is_none_or(|peer| peer.lines() == count), "jq counts otherwise");
    row(
        &work,
        &ours,
        "`kubectl get csr -o json` into `jq`",
        peer.as_ref(),
        Goal::faster(5.0).and(Memory::ThirdOfPeer),
    );
    if bench.has_peers {
        let (ours, peer) = bench.in_turn(
            "kubectl-csr-audit",
            &format!("kubectl get --raw {CSRS} >/dev/null"),
            9,
        )?;
        row("the same", &ours, "`kubectl get --raw`, discarded", peer.as_ref(), Goal::within(3.0));
    }
    cpu_row(bench, &plane)
}

/// Both share the cores, so the time of a run alone does not tell which of them is slow.
fn cpu_row(bench: &Bench, plane: &ControlPlane) -> Result<()> {
    const RUNS: u32 = 5;
    let (mut plugin, before) = (0.0, plane.cpu_seconds());
    for _ in 0..RUNS {
        plugin += bench.once("kubectl-csr-audit")?.cpu_seconds;
    }
    let servers = plane.cpu_seconds() - before;
    let [plugin, servers] = [plugin, servers].map(|all| all * 1000.0 / f64::from(RUNS));
    println!(
        "| the same, as CPU time | {plugin:.0} ms | | the API server and etcd | {servers:.0} ms | | | | |"
    );
    Ok(())
}

pub fn approve(bench: &Bench, scale: usize) -> Result<()> {
    let count = 500 * scale;
    let plane = cluster(bench, count)?;
    let approve_all = |script: &str| {
        file_requests(&plane, count, count);
        let measured = bench.once(script)?;
        let is_approved = |csr: &&Value| csr["status"]["conditions"][0]["type"] == "Approved";
        ensure!(
            plane.api().list(CSRS).iter().filter(is_approved).count() == count,
            "`{script}` left some pending"
        );
        plane.api().try_request("DELETE", CSRS, None)?;
        Ok(measured)
    };
    let ours = approve_all("kubectl-csr-audit approve --yes --no-wait")?;
    let peer = bench.has_peers.then(|| approve_all(ONE_LINER)).transpose()?;
    let work = format!("`approve --no-wait` on {count} proven CSRs, live");
    row(&work, &ours, "`xargs oc adm certificate approve`", peer.as_ref(), Goal::faster(50.0));
    Ok(())
}

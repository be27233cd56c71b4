//! cluster-triage on one dump, on many, and on many clusters.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use harness::ControlPlane;
use serde_json::{Value, json};

use crate::measure::{Bench, Goal, Memory, row};
use crate::saved;

const ONE_WAY_DELAY: Duration = Duration::from_millis(50);
const CONTEXTS: usize = 100;
const STALLED: usize = 5;

pub fn dumps(bench: &Bench, scale: usize, given: Option<&Path>) -> Result<()> {
    saved::pack(bench, 1, given)?;
    let each = "for plugin in csr-audit etcd-sans upgrade-history fallback workload-trace cert-audit; do kubectl-$plugin -f must-gather.tar.gz; done";
    let (ours, peer) = bench.in_turn("kubectl-cluster-triage -f must-gather.tar.gz", each, 15)?;
    let goal = Goal::faster(2.5).and(Memory::Under100Megabytes);
    row(
        "cluster-triage on a must-gather as `.tar.gz`",
        &ours,
        "the six plugins in turn",
        peer.as_ref(),
        goal,
    );
    let (ours, peer) = bench.in_turn(
        "kubectl-cluster-triage -f must-gather.tar.gz",
        "gzip -dc must-gather.tar.gz >/dev/null",
        15,
    )?;
    let goal = Goal::faster(1.0).and(Memory::Under150Megabytes);
    row("the same", &ours, "`gzip -dc`, discarded", peer.as_ref(), goal);

    let count = 200 * scale;
    bench.shell(&format!(
        "mkdir each; for n in $(seq {count}); do ln must-gather.tar.gz each/$n.tar.gz; done"
    ))?;
    let gzip = "ls each/* | xargs -P $(nproc) -n 10 gzip -dc >/dev/null";
    let (ours, peer) =
        bench.in_turn("kubectl-cluster-triage --each each/*", gzip, usize::from(scale == 1))?;
    let rows = ours.stdout.lines().filter(|line| line.starts_with("each/")).count();
    ensure!(rows == count && ours.stdout.contains(" 0 with no answer"), "{}", ours.stdout);
    let goal = Goal::faster(1.0).and(Memory::Under300Megabytes);
    row(
        &format!("`--each` on {count} of them"),
        &ours,
        "`gzip -dc` of them on every core",
        peer.as_ref(),
        goal,
    );
    Ok(())
}

pub fn contexts(bench: &Bench) -> Result<()> {
    let plane =
        ControlPlane::options().untuned().start().context("the benchmark needs a control plane")?;
    let healthy = harness::root()
        .join("tests/examples/cluster-triage/healthy/input/cluster-scoped-resources");
    for file in [
        "core/nodes",
        "config.openshift.io/clusterversions",
        "config.openshift.io/clusteroperators",
    ] {
        plane.api().create_from(healthy.join(format!("{file}.yaml")));
    }
    let mut config: Value = serde_json::from_slice(&std::fs::read(plane.kubeconfig())?)?;
    let (cluster, user) =
        (config["clusters"][0]["cluster"].clone(), config["users"][0]["name"].clone());
    let server = cluster["server"]
        .as_str()
        .and_then(|url| url.strip_prefix("https://"))
        .context("no server")?;
    let (mut clusters, mut contexts) = (Vec::new(), Vec::new());
    for number in 0..CONTEXTS {
        let name = format!(
            "{}-{number}",
            if number % (CONTEXTS / STALLED) == 0 { "stalled" } else { "up" }
        );
        let mut cluster = cluster.clone();
        cluster["server"] = slow_link(name.starts_with("up").then(|| server.to_owned()))?.into();
        clusters.push(json!({"name": name, "cluster": cluster}));
        contexts.push(json!({"name": name, "context": {"cluster": name, "user": user}}));
    }
    (config["clusters"], config["contexts"], config["current-context"]) =
        (clusters.into(), contexts.into(), "up-1".into());
    std::fs::write(bench.dir().join("kubeconfig"), config.to_string())?;

    let ours = "kubectl-cluster-triage --all-contexts --request-timeout 3s -o json || true";
    let peer = "for context in $(kubectl config get-contexts -o name | grep up-); do \
        kubectl --context $context --request-timeout 3s get clusterversion,clusteroperators,nodes,csr; done";
    let (ours, peer) = bench.in_turn(ours, peer, 3)?;
    let report = ours.json()?;
    let rows = report["clusters"].as_array().context("no rows")?;
    let answered = rows
        .iter()
        .filter(|row| row["version"] == "4.18.5" && row["report"]["errors"] == json!([]));
    ensure!(
        (rows.len(), answered.count()) == (CONTEXTS, CONTEXTS - STALLED),
        "some rows are wrong"
    );
    let work =
        format!("{CONTEXTS} contexts, each behind 100 ms of delay, {STALLED} of them stalled");
    row(
        &work,
        &ours,
        "a shell loop of `kubectl get` over those that answer",
        peer.as_ref(),
        Goal::faster(10.0),
    );
    Ok(())
}

/// The URL of a loopback port that delays every byte to and from `server`. With no server, it
/// accepts connections and never answers.
fn slow_link(server: Option<String>) -> Result<String> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let url = format!("https://{}", listener.local_addr()?);
    std::thread::spawn(move || -> std::io::Result<()> {
        let mut held = Vec::new();
        for client in listener.incoming().flatten() {
            let Some(server) = &server else {
                held.push(client);
                continue;
            };
            let server = TcpStream::connect(server)?;
            delay(client.try_clone()?, server.try_clone()?)?;
            delay(server, client)?;
        }
        Ok(())
    });
    Ok(url)
}

fn delay(mut from: TcpStream, mut to: TcpStream) -> std::io::Result<()> {
    to.set_nodelay(true)?;
    let (sender, chunks) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        while let Ok(read @ 1..) = from.read(&mut buffer) {
            let _ = sender.send((Instant::now() + ONE_WAY_DELAY, buffer[..read].to_vec()));
        }
    });
    std::thread::spawn(move || {
        for (due, chunk) in chunks {
            std::thread::sleep(due.saturating_duration_since(Instant::now()));
            let _ = to.write_all(&chunk);
        }
        let _ = to.shutdown(Shutdown::Write);
    });
    Ok(())
}

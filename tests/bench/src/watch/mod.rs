//! An hour of `--watch` on 500 nodes, beside a run each minute.
//!
//! The bytes are counted for eleven minutes at the real pace, and scaled to the hour. Then the writes
//! of a whole hour are made as fast as the server takes them, to see whether memory grows.

mod cluster;

use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread::{self, sleep};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use cluster::{HEARTBEAT_SECONDS, NODES};
use harness::{Api, ControlPlane, Plugin, Running};

use crate::live::in_parallel;

/// A quiet watch is made anew after a little over 5 minutes. Eleven minutes have that twice.
const MINUTES: usize = 11;
/// An operator breaks and is repaired once in this many minutes.
const FAULT_EVERY: usize = MINUTES;

pub fn hour(binaries: &Path, scale: usize) -> Result<()> {
    let plane =
        ControlPlane::options().untuned().start().context("the benchmark needs a control plane")?;
    let api = plane.api();
    cluster::create(&api);
    let (url, counter) = counting_link(plane.url())?;
    let megabytes = || counter.swap(0, Relaxed) as f64 / 1e6;
    let plugin = Plugin::new(binaries.join("kubectl-cluster-triage"))
        .kubeconfig(plane.admin().kubeconfig_via(&url));

    let (started, is_done) = (Instant::now(), AtomicBool::new(false));
    cluster::stagger_heartbeats(&api);
    thread::scope(|scope| {
        scope.spawn(|| cluster::renew_leases(&api, &is_done));
        scope.spawn(|| cluster::post_heartbeats(&api, started, &is_done));
        let outcome = measure(&api, &plugin, MINUTES * scale, megabytes);
        is_done.store(true, Relaxed);
        outcome
    })
}

fn measure(api: &Api, plugin: &Plugin, minutes: usize, megabytes: impl Fn() -> f64) -> Result<()> {
    let single = plugin.run();
    ensure!(single.stderr.is_empty(), "{single}");
    let run = megabytes();
    let mut watch = plugin.arg("--watch").spawn();
    watch.wait_for("start: ");
    sleep(Duration::from_secs(5));
    let (start, mut memory) = (megabytes(), Vec::new());

    for minute in 0..minutes {
        update_and_break(api, minute);
        sleep(Duration::from_mins(1));
        memory.push(watch.megabytes());
    }
    let each_minute = megabytes() / minutes as f64;
    let faults = minutes.div_ceil(FAULT_EVERY);
    let told = ["new: ", "resolved: "].map(|it| watch.stdout().matches(it).count());
    ensure!(told == [faults; 2], "{}", watch.stdout());
    let fast = fast_hour(api, &mut watch);

    // Each list is read once more in an hour.
    let (ours, peer) = (2.0 * start + 60.0 * each_minute, 60.0 * run);
    let met = if peer >= 10.0 * ours { "yes" } else { "**no**" };
    println!(
        "| an hour of `--watch` on {NODES} nodes | {ours:.1} MB sent and read | {:.0} MB | a run each minute \
        | {peer:.1} MB | | {:.1}× fewer bytes | 10× fewer, flat memory | {met} |",
        fast.last().context("no sample")?,
        peer / ours,
    );
    eprintln!("a run: {run:.2} MB; the start: {start:.2} MB; each minute: {each_minute:.3} MB");
    eprintln!("memory at the real pace: {memory:.0?} MB; in the fast hour: {fast:.0?} MB");
    Ok(())
}

/// One node is drained each minute.
fn update_and_break(api: &Api, minute: usize) {
    cluster::cordon(api, minute % NODES, false);
    cluster::cordon(api, (minute + 1) % NODES, true);
    match minute % FAULT_EVERY {
        2 => cluster::set_operator(api, "False"),
        6 => cluster::set_operator(api, "True"),
        _ => {}
    }
}

/// Gives the memory after each ten of its minutes.
fn fast_hour(api: &Api, watch: &mut Running) -> Vec<f64> {
    let beats = NODES * 60 / HEARTBEAT_SECONDS;
    let mut memory = Vec::new();
    for minute in 0..60 {
        update_and_break(api, minute);
        in_parallel(beats, |at| cluster::heartbeat(api, (minute * beats + at) % NODES, 0));
        sleep(Duration::from_secs(2));
        if minute % 10 == 9 {
            memory.push(watch.megabytes());
        }
    }
    memory
}

/// A loopback port that leads to the server, and counts the bytes of TLS in both directions.
fn counting_link(server: &str) -> Result<(String, Arc<AtomicU64>)> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let (url, bytes) = (format!("https://{}", listener.local_addr()?), Arc::new(AtomicU64::new(0)));
    let (server, counter) = (server.trim_start_matches("https://").to_owned(), bytes.clone());
    let pump = move |mut from: TcpStream, mut to: TcpStream| {
        let counter = counter.clone();
        thread::spawn(move || {
            let mut buffer = vec![0; 64 << 10];
            while let Ok(read @ 1..) = from.read(&mut buffer) {
                counter.fetch_add(read as u64, Relaxed);
                to.write_all(&buffer[..read])?;
            }
            to.shutdown(Shutdown::Write)
        })
    };
    thread::spawn(move || -> io::Result<()> {
        for client in listener.incoming() {
            let (client, server) = (client?, TcpStream::connect(&server)?);
            pump(client.try_clone()?, server.try_clone()?);
            pump(server, client);
        }
        Ok(())
    });
    Ok((url, bytes))
}

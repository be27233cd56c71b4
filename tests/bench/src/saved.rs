//! The plugins on dumps, event lists and logs.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::dump;
use crate::measure::{Bench, Goal, Measured, Memory, row};

/// The status changes in a timeline, with repeats.
pub fn changes(bench: &Bench, input: &str) -> Result<usize> {
    let report =
        bench.once(&format!("kubectl-upgrade-history timeline -o json -f {input}"))?.json()?;
    let each = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let changes =
        each(&report["operators"]).into_iter().flat_map(|operator| each(&operator["changes"]));
    Ok(changes.map(|change| change["count"].as_u64().unwrap_or(1) as usize).sum())
}

fn ensure_agreement(ours: usize, peer: Option<usize>, made: usize) -> Result<()> {
    ensure!(
        ours == made && peer.is_none_or(|peer| peer == made),
        "of {made} changes we found {ours}, and the peer {peer:?}"
    );
    Ok(())
}

/// Makes `must-gather` and `must-gather.tar.gz`. If they are generated, gives their status changes.
pub fn pack(bench: &Bench, scale: usize, given: Option<&Path>) -> Result<Option<usize>> {
    bench.shell("rm -rf must-gather must-gather.tar.gz")?;
    let folder = bench.dir().join("must-gather");
    let made = match given {
        Some(given) => std::os::unix::fs::symlink(given.canonicalize()?, &folder).map(|()| None)?,
        None => Some(dump::write(bench, &folder, scale)?),
    };
    bench.shell("tar -czhf must-gather.tar.gz must-gather")?;
    Ok(made)
}

pub fn must_gather(bench: &Bench, scale: usize, given: Option<&Path>) -> Result<()> {
    let made = pack(bench, scale, given)?;
    let megabytes =
        bench.shell("gzip -dc must-gather.tar.gz | wc -c")?.trim().parse::<u64>()? / 1_000_000;

    let yq = "find must-gather/ -path '*/core/events.yaml' -exec yq '.items[].reason' {} +";
    let (ours, peer) = bench.in_turn("kubectl-upgrade-history timeline -f must-gather", yq, 9)?;
    if let Some(made) = made {
        let count = |peer: &Measured| {
            peer.stdout.lines().filter(|reason| *reason == "OperatorStatusChanged").count()
        };
        ensure_agreement(changes(bench, "must-gather")?, peer.as_ref().map(count), made)?;
    }
    let work = format!("`timeline` on a must-gather of {megabytes} MB, unpacked");
    row(&work, &ours, "`yq` printing one field of its events", peer.as_ref(), Goal::faster(3.0));

    for plugin in
        ["csr-audit", "etcd-sans", "upgrade-history", "fallback", "workload-trace", "cert-audit"]
    {
        let findings = |input: &str| -> Result<Value> {
            Ok(bench.once(&format!("kubectl-{plugin} -o json -f {input}"))?.json()?["summary"]
                .take())
        };
        ensure!(
            findings("must-gather")? == findings("must-gather.tar.gz")?,
            "{plugin} reads the archive otherwise"
        );
        let (ours, peer) = bench.in_turn(
            &format!("kubectl-{plugin} -f must-gather.tar.gz"),
            "gzip -dc must-gather.tar.gz >/dev/null",
            9,
        )?;
        let goal = Goal::within(1.5).and(Memory::Under100Megabytes);
        row(
            &format!("{plugin} on the same as `.tar.gz`"),
            &ours,
            "`gzip -dc`, discarded",
            peer.as_ref(),
            goal,
        );
    }
    Ok(())
}

pub fn events(bench: &Bench, scale: usize) -> Result<()> {
    let count = 100_000 * scale;
    let mut file = BufWriter::new(File::create(bench.dir().join("events.json"))?);
    write!(file, r#"{{"apiVersion": "v1", "items": ["#)?;
    for number in 0..count {
        write!(file, "{}\n{:#}", if number == 0 { "" } else { "," }, dump::event(number))?;
    }
    writeln!(file, r#"], "kind": "List"}}"#)?;
    file.flush()?;

    let jq =
        r#"jq -c '.items[] | select(.reason == "OperatorStatusChanged") | .message' events.json"#;
    let (ours, peer) = bench.in_turn("kubectl-upgrade-history timeline -f events.json", jq, 3)?;
    ensure_agreement(
        changes(bench, "events.json")?,
        peer.as_ref().map(Measured::lines),
        count / dump::CHANGE_EVERY,
    )?;
    let goal = Goal::faster(3.0).and(Memory::Under100Megabytes);
    row(
        &format!("`timeline` on {count} events as JSON"),
        &ours,
        "`jq` selecting the same",
        peer.as_ref(),
        goal,
    );
    Ok(std::fs::remove_file(bench.dir().join("events.json"))?)
}

pub fn log(bench: &Bench, scale: usize) -> Result<()> {
    let made = 5000 * scale;
    let noise = dump::log_noise(200_000);
    let mut file = BufWriter::new(File::create(bench.dir().join("operator.log"))?);
    for change in 0..made {
        write!(file, "{}\n{noise}", dump::log_line(change))?;
    }
    file.flush()?;

    let (ours, peer) = bench.in_turn(
        "kubectl-upgrade-history timeline -f operator.log",
        "grep -c OperatorStatusChanged operator.log",
        5,
    )?;
    ensure_agreement(
        changes(bench, "operator.log")?,
        peer.as_ref().and_then(|peer| peer.stdout.trim().parse().ok()),
        made,
    )?;
    let goal = Goal::within(3.0).and(Memory::Under100Megabytes);
    row(&format!("`timeline` on a log of {scale} GB"), &ours, "`grep -c`", peer.as_ref(), goal);
    Ok(std::fs::remove_file(bench.dir().join("operator.log"))?)
}

//! etcd-sans on a large log of a slow member.

use std::fs::File;
use std::io::{BufWriter, Write};

use anyhow::{Result, ensure};
use jiff::{SignedDuration, Timestamp};

use crate::measure::{Bench, Goal, Memory, row};

const GIGABYTE: usize = 1_000_000_000;
/// So the whole log is within the hour that is judged.
const BETWEEN_LINES: SignedDuration = SignedDuration::from_micros(900);
const KEY: &str = r#"key:\"/registry/leases/kube-node-lease/worker-18\""#;

/// Each tenth line is a slow write or a slow sync. The rest is what etcd logs beside those.
fn line(number: usize, at: Timestamp) -> String {
    let fields = match number % 20 {
        0 => r#""caller":"wal/wal.go:805","msg":"slow fdatasync","took":"6.302771341s","expected-duration":"1s""#.to_owned(),
        10 => format!(
            r#""caller":"etcdserver/util.go:183","msg":"apply request took too long","took":"408.023708ms","expected-duration":"100ms","prefix":"","request":"header:<ID:{number} > put:<{KEY} value_size:300 >","response":"size:5""#
        ),
        1..10 => format!(
            r#""caller":"v3rpc/interceptor.go:197","msg":"request stats","start time":"{at}","time spent":"412.15ms","remote":"192.0.2.10:41200","response type":"/etcdserverpb.KV/Txn","request count":1,"request size":572,"request content":"{KEY}""#
        ),
        _ => format!(
            r#""caller":"mvcc/kvstore_compaction.go:66","msg":"finished scheduled compaction","compact-revision":{number},"took":"41.3ms","hash":2918474511,"current-db-size-bytes":91234304,"current-db-size":"91 MB""#
        ),
    };
    format!("{{\"level\":\"warn\",\"ts\":\"{at:.6}\",{fields}}}\n")
}

pub fn slow(bench: &Bench, scale: usize) -> Result<()> {
    let path = bench.dir().join("etcd.log");
    let mut file = BufWriter::new(File::create(&path)?);
    let (mut at, mut bytes, mut lines) = ("2025-01-01T10:00:00Z".parse::<Timestamp>()?, 0, 0);
    while bytes < GIGABYTE * scale {
        let line = line(lines, at);
        file.write_all(line.as_bytes())?;
        (at, bytes, lines) = (at + BETWEEN_LINES / scale as i32, bytes + line.len(), lines + 1);
    }
    file.flush()?;

    let grep = "grep -c 'took too long' etcd.log";
    let (ours, peer) =
        bench.in_turn("kubectl-etcd-sans -f etcd.log -o json 2>/dev/null", grep, 5)?;
    let writes = ours.json()?["speed"][0]["signs"][1]["count"].to_string();
    ensure!(
        writes == ((lines + 9) / 20).to_string(),
        "of {lines} lines we found {writes} slow writes"
    );
    ensure!(peer.as_ref().is_none_or(|peer| peer.stdout.trim() == writes), "grep counts otherwise");
    let goal = Goal::within(3.0).and(Memory::Under100Megabytes);
    let work = format!("etcd-sans on a log of {scale} GB, a tenth of its lines slow");
    row(&work, &ours, "`grep -c`", peer.as_ref(), goal);
    Ok(std::fs::remove_file(path)?)
}

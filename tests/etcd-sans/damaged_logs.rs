//! Damage to one member's log costs only that file.

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use harness::{Output, Plugin, root};

use crate::BIN;

const VERDICT: &str = "etcd member m0 has a slow disk";

/// The example in which m0's disk is slow, with this in place of one member's log.
fn with_log(member: &str, damage: impl Fn(Vec<u8>) -> Vec<u8>) -> Output {
    let (plugin, example) = (Plugin::new(BIN), root().join("tests/examples/etcd-sans/slow/input"));
    for name in crate::support::NAMES {
        let log = fs::read(example.join(format!("disk/{name}.log"))).unwrap();
        let log = if name == member { damage(log) } else { log };
        fs::create_dir_all(plugin.dir().join("logs")).unwrap();
        fs::write(plugin.dir().join(format!("logs/{name}.log")), log).unwrap();
    }
    plugin.arg("-f").arg(example.join("members.txt")).args(["-f", "logs", "-o", "json"]).run()
}

#[test]
fn a_line_of_100_mb_is_listed_and_the_rest_is_judged() {
    for member in ["m0", "m1"] {
        let output = with_log(member, |log| [log, vec![b'x'; 100 << 20]].concat());
        output.assert_code(3).assert_stdout(VERDICT).assert_stdout("past the line limit");
    }
}

#[test]
fn a_cut_log_is_listed_and_the_rest_is_judged() {
    let output = with_log("m1", |log| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
        encoder.write_all(&log.repeat(200)).unwrap();
        let packed = encoder.finish().unwrap();
        packed[..packed.len() / 2].to_vec()
    });
    output.assert_code(3).assert_stdout(VERDICT).assert_stdout("m1.log: ");
    with_log("m0", |log| log[..log.len() - 30].to_vec()).assert_code(3).assert_stdout(VERDICT);
}

#[test]
fn a_coloured_log_reads_the_same() {
    let colour =
        |log| String::from_utf8(log).unwrap().replace("fdatasync", "\x1b[31mfdatasync\x1b[m");
    with_log("m0", |log| colour(log).into()).assert_stdout(VERDICT);
}

#[test]
fn an_archive_gives_the_same_speed() {
    let plugin = Plugin::new(BIN).args(["-o", "json"]);
    let logs = root().join("tests/examples/etcd-sans/slow/input/disk");
    let first = plugin.arg("-f").arg(logs).arg("--save=a.tar.gz").run().json();
    let again = plugin.args(["-f", "a.tar.gz"]).run().assert_finding("disk-slow").json();
    assert_eq!((&first["speed"], &first["findings"]), (&again["speed"], &again["findings"]));
}

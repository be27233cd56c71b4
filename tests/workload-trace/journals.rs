//! A kubelet's journal only adds a cause. Damage to it costs nothing else.

use std::fs;
use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use harness::{Output, Plugin, root};

use crate::{BIN, assert_same_answer};

const EXAMPLE: &str = "tests/examples/workload-trace/kubelet-journal/input";
const MASTERS: &str = "host_service_logs/masters/kubelet_service.log";
const CAUSE: &str = "the API server refuses its client certificate";

fn read(plugin: &Plugin, args: &[&str]) -> Output {
    plugin.args(args).args(["--now", "2026-03-10T12:00:00Z", "-o", "json"]).run()
}

/// The example's Nodes, with this in place of its journals.
fn with_journal(path: &str, journal: &[u8]) -> Output {
    let plugin = Plugin::new(BIN);
    let input = plugin.dir().join("input");
    fs::create_dir_all(input.join(path).parent().unwrap()).unwrap();
    fs::copy(root().join(EXAMPLE).join("nodes.yaml"), input.join("nodes.yaml")).unwrap();
    fs::write(input.join(path), journal).unwrap();
    read(&plugin, &["-f", "input"])
}

fn masters() -> Vec<u8> {
    fs::read(root().join(EXAMPLE).join(MASTERS)).unwrap()
}

#[track_caller]
fn assert_only_listed(damaged: &Output, whole: &Output) {
    let (report, expected) = (damaged.json(), whole.json());
    assert_eq!(damaged.code, whole.code, "{damaged}");
    for field in ["summary", "findings", "errors"] {
        assert_eq!(report[field], expected[field], "{damaged}");
    }
    let mut skipped = report["skipped"].as_array().unwrap().iter();
    assert!(skipped.any(|gap| gap["check"] == "input" && gap["expected"] == true), "{damaged}");
}

#[test]
fn each_dump_has_its_own_place_for_a_journal() {
    let sosreport = "sosreport-a/sos_commands/k3s/journalctl_--no-pager_--unit_k3s";
    for path in [MASTERS, "config/node/logs/master-0.example.test.log", sosreport] {
        with_journal(path, &masters()).assert_code(3).assert_stdout(CAUSE);
    }
}

#[test]
fn a_line_of_100_mb_costs_only_the_rest_of_its_journal() {
    let damaged = with_journal(MASTERS, &[masters(), vec![b'x'; 100 << 20]].concat());
    assert_only_listed(damaged.assert_stdout(CAUSE), &with_journal(MASTERS, &masters()));
}

#[test]
fn a_cut_journal_is_used_up_to_the_cut() {
    let path = "nodes/master-0.example.test/master-0.example.test_logs_kubelet.gz";
    let mut encoder = GzEncoder::new(Vec::new(), Compression::none());
    encoder.write_all(&masters()).unwrap();
    encoder.write_all("Mar 10 11:59:40 master-0 kubelet[1]: a\n".repeat(9000).as_bytes()).unwrap();
    let packed = encoder.finish().unwrap();

    let late = with_journal(path, &packed[..packed.len() / 2]);
    assert_only_listed(late.assert_stdout(CAUSE), &with_journal(path, &packed));
    assert_only_listed(&with_journal(path, &packed[..40]), &with_journal(path, b""));
}

#[test]
fn an_archive_has_only_the_quoted_lines_and_gives_the_same_report() {
    let (plugin, input) = (Plugin::new(BIN), root().join(EXAMPLE));
    let first = read(&plugin, &["-f", input.to_str().unwrap(), "--save", "a.tar.gz"]);
    let again = read(&plugin, &["-f", "a.tar.gz", "--save", "b.tar.gz"]);
    assert_same_answer(first.assert_stdout(CAUSE), &again);
    assert_same_answer(&first, &read(&plugin, &["-f", "b.tar.gz"]));

    let packed = fs::File::open(plugin.dir().join("a.tar.gz")).unwrap();
    let saved = std::io::read_to_string(flate2::read::GzDecoder::new(packed)).unwrap();
    assert_eq!(saved.matches("kubelet-excerpt").count(), 5);
    assert!(!saved.contains("kubelet.go") && !saved.contains("worker-5 kubelet"));
}

use harness::{Output, Plugin, examples, root};

use crate::BIN;
use crate::support::column;

#[test]
fn examples() {
    examples::run(BIN, "etcd-sans");
}

#[test]
fn every_code_has_an_example() {
    let catalogue = Plugin::new(BIN).args(["__complete", "explain", ""]).run();
    let codes = catalogue.stdout.lines().filter(|line| !line.starts_with(':'));
    let codes = codes.map(|line| line.split('\t').next().unwrap().to_owned()).collect();
    assert_eq!(examples::codes(BIN, "etcd-sans"), codes);
}

#[test]
fn the_demo_finds_its_fault_and_its_advice_is_not_refused() {
    let demo = Plugin::new(BIN).arg("-f").arg(root().join("tests/examples/demo/etcd-sans"));
    let report = demo.args(["-o", "json"]).run();
    report.assert_code(3).assert_finding("peer-san-missing").assert_stdout("reissue master-2");
    demo.args(["reissue", "master-2", "--dry-run"]).run().assert_code(0);
}

#[test]
fn every_example_replays_from_its_saved_archive() {
    let plugin = Plugin::new(BIN).args(["-o", "json"]);
    for case in std::fs::read_dir(root().join("tests/examples/etcd-sans")).unwrap() {
        let input = case.unwrap().path().join("input");
        let first = plugin.arg("-f").arg(&input).args(["--save", "saved.tar.gz"]).run();
        let again = plugin.args(["-f", "saved.tar.gz"]).run();
        for field in ["asOf", "members", "links", "quorum"] {
            assert_eq!(first.json()[field], again.json()[field], "{field} of {}", input.display());
        }
        // A suggested read names its input.
        for field in ["code", "severity", "object", "message", "evidence"] {
            let of = |output: &Output| column(&output.json(), "findings", field);
            assert_eq!(of(&first), of(&again), "{field} of {}", input.display());
        }
        assert_eq!(first.code, again.code, "{}", input.display());
    }
}

#[test]
fn hostile_text_stays_text() {
    let input = root().join("tests/examples/etcd-sans/hostile-text/input");
    for format in ["table", "wide", "json", "yaml"] {
        let output = Plugin::new(BIN).arg("-f").arg(&input).args(["-o", format]).run();
        output
            .assert_code(3)
            .assert_lacks("\x1b")
            .assert_lacks("\u{202e}")
            .assert_lacks("\nforged");
    }
}

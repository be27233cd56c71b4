//! The folders in `tests/examples/upgrade-history`, and what must hold for all of them.

use std::collections::BTreeSet;
use std::fs;

use harness::Plugin;
use serde_json::{Value, json};
use triage_plugin::Plugin as _;
use upgrade_history::UpgradeHistory;

use crate::{BIN, apart_from_input, example, findings, items, operator};

#[test]
fn examples() {
    harness::examples::run(BIN, "upgrade-history");
}

#[test]
fn every_code_has_an_example() {
    let codes = UpgradeHistory::SPEC.all_codes().into_iter().map(|code| code.name.to_owned());
    assert_eq!(harness::examples::codes(BIN, "upgrade-history"), codes.collect::<BTreeSet<_>>());
}

#[test]
fn a_saved_archive_gives_the_same_report() {
    let cases = [
        ("ledger-v1", "timeline"),
        ("log-forms", "timeline"),
        ("levelled-version", "timeline"),
        ("early-in-snapshots", "timeline"),
        ("audit-log", "--color=never"),
        ("drain-in-a-dump", "--color=never"),
        ("workers-behind", "--color=never"),
        ("forced-in-events", "--color=never"),
    ];
    for (case, word) in cases {
        let plugin = Plugin::new(BIN).args([word, "-o", "json", "-f"]);
        let first = plugin.arg(example(case)).args(["--save", "saved.tar.gz"]).run().json();
        let again = plugin.arg("saved.tar.gz").run().json();
        assert_eq!(apart_from_input(first), apart_from_input(again), "{case}");
    }
}

#[test]
fn hostile_text_stays_text_in_every_format() {
    for word in ["timeline", "--to=4.18.0"] {
        for format in ["table", "wide", "json", "yaml", "markdown", "html"] {
            if format == "html" && word != "timeline" {
                continue;
            }
            let plugin = Plugin::new(BIN).args([word, "-o", format, "-f"]);
            let output = plugin.arg(example("hostile-text")).run();
            output.assert_stdout("$(id)").assert_lacks("CANARY");
            output.assert_lacks("\x1b").assert_lacks("\u{202e}");
            if matches!(format, "markdown" | "html") {
                output.assert_lacks(" <img").assert_lacks("><img");
            }
        }
    }
}

#[test]
fn a_ledger_and_a_log_read_the_same_as_terminals_and_windows_save_them() {
    for (case, file) in [("ledger-v1", "update.jsonl"), ("log-forms", "operator.log")] {
        let plugin = Plugin::new(BIN).args(["timeline", "-o", "json", "-f", "-"]);
        let text = fs::read_to_string(example(case).join(file)).unwrap();
        let windows = format!("\u{feff}PS C:\\> cat {file}\n{text}").replace('\n', "\r\n");
        let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let clean = plugin.stdin(&text).run().json();
        assert!(!findings(&clean).is_empty());
        assert_eq!(plugin.stdin(&windows).run().json(), clean, "{file}");
        assert_eq!(plugin.stdin(text.replace('\n', "  \n")).run().json(), clean, "{file}");
        assert_eq!(plugin.stdin(utf16).run().json(), clean, "{file}");
    }
}

#[test]
fn a_version_1_ledger_opens() {
    let plugin = Plugin::new(BIN).args(["-o", "json", "-f"]).arg(example("ledger-v1"));
    let timeline = plugin.arg("timeline").run().json();
    assert_eq!(operator(&timeline, "network")["versions"][0]["earlySeconds"], 479.0);
    assert_eq!(operator(&timeline, "dns")["spans"][0]["seconds"], 0.2);
    assert_eq!(operator(&timeline, "dns")["availableLosses"], 2);
    assert_eq!(items(&timeline["gaps"]).len(), 2);
    assert_eq!(plugin.run().json()["updates"][0]["waived"][0]["reason"], "AdminAckRequired");
}

#[test]
fn neighbours_in_a_full_history_are_not_taken_for_hops() {
    let entry = |patch: u32| {
        let at = jiff::Timestamp::from_second(1_700_000_000 + i64::from(patch) * 86_400).unwrap();
        json!({"version": format!("4.14.{patch}"), "image": format!("r@sha256:{patch}"),
            "state": "Completed", "verified": patch > 0, "startedTime": at, "completionTime": at})
    };
    let version = json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion",
        "metadata": {"name": "version"},
        "status": {"history": (0..100).rev().map(entry).collect::<Vec<_>>()}});
    let plugin = Plugin::new(BIN).args(["-f", "-", "-o", "json"]);
    let report = plugin.stdin(version.to_string()).run().json();
    assert_eq!(report["pruned"], true);
    assert_eq!(report["updates"][3]["from"], "4.14.95");
    assert_eq!(report["updates"][4]["from"], Value::Null);
    assert_eq!(report["updates"][99]["install"], true);
}

//! End-to-end tests of kubectl-upgrade-history.

mod browser;
mod cluster;
mod drains;
mod examples;
mod faults;
mod hosted;
mod live;
mod merging;
mod operator_logs;
mod parsers;
mod record;
mod record_nodes;
mod sweeps;

use harness::seeded;
use std::path::PathBuf;

use serde_json::Value;

const BIN: &str = env!("CARGO_BIN_EXE_kubectl-upgrade-history");

fn example(case: &str) -> PathBuf {
    harness::root().join("tests/examples/upgrade-history").join(case).join("input")
}

/// One operator of a timeline.
#[track_caller]
fn operator<'a>(report: &'a Value, name: &str) -> &'a Value {
    let found = items(&report["operators"]).iter().find(|operator| operator["name"] == name);
    found.unwrap_or_else(|| panic!("no operator {name} in {report:#}"))
}

#[track_caller]
fn items(list: &Value) -> &[Value] {
    list.as_array().expect("a list")
}

/// A report without what names its input: the source, and the `-f` of suggested commands.
fn apart_from_input(mut report: Value) -> Value {
    report["source"] = Value::Null;
    for finding in report["findings"].as_array_mut().expect("a list") {
        for field in ["next", "command"] {
            let words = finding[field].as_str().and_then(|it| it.split(" -f ").next());
            finding[field] = words.into();
        }
    }
    report
}

/// `CODE OBJECT` of each finding.
fn findings(report: &Value) -> Vec<String> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let describe = |finding: &Value| text(&finding["code"]) + " " + &text(&finding["object"]);
    items(&report["findings"]).iter().map(describe).collect()
}

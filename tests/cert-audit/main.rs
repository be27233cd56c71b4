//! End-to-end tests of `kubectl cert-audit`.

mod keys;
mod kubeadm;
mod live;
mod served;

use std::collections::BTreeSet;
use std::path::PathBuf;

use harness::{Output, Plugin, root, sweeps};
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;
use triage_plugin::Plugin as _;

const BIN: &str = env!("CARGO_BIN_EXE_kubectl-cert-audit");
const AGENT: &str = "kubectl-cert-audit";
const NOW: &str = "2026-03-10T12:00:00Z";

fn example(case: &str) -> PathBuf {
    root().join("tests/examples/cert-audit").join(case).join("input")
}

/// It is built with this plugin, unless only this package's tests are run.
fn cluster_triage() -> Plugin {
    let path = PathBuf::from(BIN).with_file_name("kubectl-cluster-triage");
    assert!(path.exists(), "{} is not built: run `cargo build` first", path.display());
    Plugin::new(path)
}

fn in_days(days: i64) -> Timestamp {
    let now = Timestamp::from_second(Timestamp::now().as_second()).unwrap();
    now + SignedDuration::from_hours(24 * days)
}

/// The entry of a JSON report that is at this location, or has a copy there.
#[track_caller]
fn certificate(output: &Output, location: &str) -> Value {
    let is_there = |own: &&Value| {
        own["location"] == location || own["alsoAt"].as_array().unwrap().contains(&location.into())
    };
    let report = output.json();
    let found = report["certificates"].as_array().unwrap().iter().find(is_there);
    found.unwrap_or_else(|| panic!("no certificate is at {location}:\n{output}")).clone()
}

#[test]
fn examples() {
    harness::examples::run(BIN, "cert-audit");
}

#[test]
fn every_code_has_an_example() {
    let codes = cert_audit::CertAudit::SPEC.all_codes();
    let codes = BTreeSet::from_iter(codes.into_iter().map(|code| code.name.to_owned()));
    assert_eq!(harness::examples::codes(BIN, "cert-audit"), codes);
}

#[test]
fn no_secret_or_escape_of_the_hostile_example_is_printed() {
    for output in harness::examples::outputs(BIN, "cert-audit", "hostile-text") {
        output.assert_code(3).assert_lacks("CANARY").assert_lacks("\x1b");
    }
}

#[test]
fn losing_evidence_gives_no_all_clear() {
    sweeps::loss(BIN, "cert-audit").assert_clean(50);
}

#[test]
fn each_example_gives_the_same_answer_from_its_archive() {
    for case in std::fs::read_dir(root().join("tests/examples/cert-audit")).unwrap() {
        let run = Plugin::new(BIN).args(["-o", "json", "--now", NOW]);
        let first =
            run.arg("-f").arg(case.unwrap().path().join("input")).arg("--save=a.tar.gz").run();
        let again = run.args(["-f", "a.tar.gz"]).run();
        let answer = |output: &Output| {
            let report = output.json();
            let places = report["certificates"]
                .as_array()
                .unwrap()
                .iter()
                .map(|own| own["location"].clone());
            (output.code, output.codes(), output.skipped(), Vec::from_iter(places))
        };
        assert!(answer(&first) == answer(&again), "these differ:\n{first}\n{again}");
    }
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    for name in ["expired.pem", "kubeconfig"] {
        let clean = std::fs::read_to_string(example("single-files").join(name)).unwrap();
        let marked = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        let forms: [Vec<u8>; 4] = [
            clean.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.into(),
            format!("$ cat {name}\n{clean}$ ").into(),
        ];
        let run = Plugin::new(BIN).args(["--now", NOW, "-o", "json"]);
        let summaries = forms.map(|bytes| {
            std::fs::write(run.dir().join(name), bytes).unwrap();
            let [named, in_folder] =
                [["-f", name], ["--pki-dir", "."]].map(|args| run.args(args).run());
            assert_eq!((named.codes().len(), named.codes()), (1, in_folder.codes()), "{named}");
            named.json()["summary"].clone()
        });
        assert!(summaries.iter().all(|summary| *summary == summaries[0]), "{summaries:?}");
    }
}

#[test]
fn a_secret_saved_alone_is_judged_today_and_not_on_the_day_of_its_birth() {
    let secret = std::fs::read_to_string(example("single-files").join("secret.yaml")).unwrap();
    let born =
        secret.replace("metadata:\n", "metadata:\n  creationTimestamp: \"2025-12-10T12:00:00Z\"\n");
    Plugin::new(BIN)
        .stdin(born)
        .args(["-f", "-"])
        .run()
        .assert_code(3)
        .assert_stdout("this machine's clock");
}

#[test]
fn a_fleet_is_sorted_by_the_first_manual_expiry() {
    let run = Plugin::new(BIN).args(["--now", NOW, "--within=1d", "-o", "json"]);
    let cases = ["aged-and-healthy", "router-ca-runs-out", "insights"];
    let report = run.arg("--each").args(cases.map(example)).run().assert_code(0).json();
    let days = report["clusters"]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["report"]["firstManualExpiry"].as_str().unwrap());
    assert_eq!(
        Vec::from_iter(days.map(|day| &day[..10])),
        ["2026-03-20", "2026-03-25", "2027-02-08"]
    );
}

#[test]
fn a_fault_that_two_plugins_see_is_one_problem() {
    for (case, other) in [
        ("kubeadm-after-a-year", "etcd-sans"),
        ("ingress-lacks-its-intermediate", "workload-trace"),
    ] {
        let output =
            cluster_triage().arg("-f").arg(example(case)).args(["--now", NOW, "-o", "json"]).run();
        let problems = output.assert_code(3).json()["problems"].clone();
        let plugins = Vec::from_iter(
            problems[0]["findings"].as_array().unwrap().iter().map(|own| &own["plugin"]),
        );
        assert_eq!(problems.as_array().unwrap().len(), 1, "{output}");
        assert!(plugins[0] == "cert-audit" && plugins.contains(&&other.into()), "{output}");
    }
}

#[test]
fn the_demo_finds_a_late_rotation_and_the_ingress_certificate() {
    let demo = Plugin::new(BIN).arg("-f").arg(root().join("tests/examples/demo/cert-audit"));
    let codes = demo.args(["-o", "json"]).run().assert_code(0).codes();
    assert_eq!(codes, ["rotation-overdue", "cert-expiring", "other-certs-expire"]);
}

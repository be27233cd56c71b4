//! The examples: their output, their problems, and that each part is the plugin's own report.

use std::path::Path;

use harness::Plugin;
use serde_json::Value;

use crate::{BIN, PARTS, example, plugin};

#[test]
fn examples() {
    harness::examples::run(BIN, "cluster-triage");
}

#[test]
fn one_cause_is_one_problem() {
    // The example; then the code of each problem's cause.
    let cases: [(&str, &[&str]); 6] = [
        ("healthy", &[]),
        ("master-down", &["csr-waiting"]),
        ("expired-certificates", &["csr-waiting"]),
        ("bad-override", &["revision-fell-back"]),
        ("blocked-drain", &["node-stuck"]),
        ("two-faults", &["csr-waiting", "peer-san-missing"]),
    ];
    for (case, expected) in cases {
        let output = Plugin::new(BIN).args(["-o", "json", "-f"]).arg(example(case)).run();
        let report = output.assert_code(if expected.is_empty() { 0 } else { 3 }).json();
        let problems = report["problems"].as_array().unwrap();
        let mut causes: Vec<&str> =
            problems.iter().map(|it| it["findings"][0]["code"].as_str().unwrap()).collect();
        causes.sort();
        assert_eq!(causes, expected, "{case}");
        let joined: usize =
            problems.iter().map(|it| it["findings"].as_array().unwrap().len()).sum();
        let all =
            report["findings"].as_array().unwrap().iter().filter(|it| it["severity"] != "info");
        assert_eq!(joined, all.count(), "{case}");
    }
}

/// The healthy example, with the files of another case on top.
fn healthy_with(files: &str) -> Plugin {
    let files = harness::root().join("tests/examples/cluster-triage").join(files);
    Plugin::new(BIN).arg("-f").arg(example("healthy")).arg("-f").arg(files)
}

#[test]
fn crashing_routers_are_one_problem_in_their_own_words() {
    let output = healthy_with("routers-crash/changes").args(["-o", "json"]).run();
    let report = output.assert_code(3).json();
    assert!(report["summary"].as_str().unwrap().contains("tls.crt: no such file"), "{output}");
    assert_eq!(report["problems"].as_array().unwrap().len(), 1, "{output}");
    let findings = report["problems"][0]["findings"].as_array().unwrap();
    for operator in ["ingress", "authentication", "console"] {
        let object = format!("clusteroperator/{operator}");
        assert!(findings.iter().any(|finding| finding["object"] == *object), "{output}");
    }
}

#[test]
fn a_users_workload_changes_no_state() {
    let output = healthy_with("user-workload-down/deployment.yaml").run();
    output.assert_code(0).assert_stdout("HEALTHY:").assert_stdout("Not traced: 1 workload");
}

/// Panics unless each part of the report on this input is what the plugin prints by itself.
fn assert_parts_are_their_own(input: &Path) -> usize {
    let json = |name: &str| {
        let (plugin, _folder) = plugin(name);
        let output =
            plugin.args(["-o", "json", "--now", "2025-06-01T12:00:00Z", "-f"]).arg(input).run();
        serde_json::from_str::<Value>(&output.stdout).ok()
    };
    let Some(joined) = json("cluster-triage") else { return 0 };
    for part in PARTS {
        let own = json(part).unwrap_or_else(|| panic!("{part} refuses {}", input.display()));
        assert_eq!(joined["reports"][part], own, "{part} on {}", input.display());
    }
    1
}

/// `DUMPS` names more inputs, with `:` between them.
#[test]
fn each_part_is_the_plugins_own_report_on_every_example() {
    let folders = |path: &Path| std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    let cases =
        folders(&harness::root().join("tests/examples")).flat_map(|plugin| folders(&plugin));
    let inputs =
        cases.map(|case| if case.join("commands").exists() { case.join("input") } else { case });
    let more = std::env::var_os("DUMPS").unwrap_or_default();
    let inputs = inputs.chain(std::env::split_paths(&more)).filter(|input| input.exists());
    let compared: usize = inputs.map(|input| assert_parts_are_their_own(&input)).sum();
    assert!(compared >= 100, "only {compared} inputs were compared");
}

#[test]
fn one_archive_serves_it_and_each_plugin() {
    let saving =
        Plugin::new(BIN).args(["--save", "saved.tar.gz", "-f"]).arg(example("master-down"));
    saving.run().assert_code(3);
    let archive = saving.dir().join("saved.tar.gz");
    let runs = PARTS
        .map(|part| (part, None))
        .into_iter()
        .chain([("cluster-triage", None), ("csr-audit", Some("expiry"))]);
    for (name, subcommand) in runs {
        let (plugin, _folder) = plugin(name);
        let [first, again] = [example("master-down"), archive.clone()].map(|input| {
            let output = plugin.args(subcommand).args(["-o", "json", "-f"]).arg(&input).run();
            (output.code, output.stdout.replace(&input.display().to_string(), "INPUT"))
        });
        assert_eq!(first, again, "{name}");
    }
}

#[test]
fn flags_reach_every_part() {
    let run = Plugin::new(BIN).args(["-o", "json", "-f"]);
    let healthy = run.arg(example("healthy"));
    run.arg(example("bad-override"))
        .args(["--fail-on", "never", "--require", "csr-audit/gauge"])
        .run()
        .assert_code(1)
        .assert_stderr("csr-audit/gauge");
    assert_eq!(healthy.args(["--require", "all"]).run().assert_code(0).json()["state"], "healthy");
    healthy.args(["--to", "4.20.1"]).run().assert_code(3).assert_finding("unsupported-hop");
    healthy
        .args(["--off-for", "60d"])
        .run()
        .assert_code(3)
        .assert_finding("restart-needs-approval");
    let ignoring = ["--ignore", "revision-fell-back", "--ignore", "operator-unhealthy"];
    let output = run.arg(example("bad-override")).args(ignoring).run();
    assert_eq!(output.assert_code(0).json()["state"], "attention");
    assert_eq!(output.json()["reports"]["fallback"]["findings"][0]["ignored"], true);
}

#[test]
fn a_code_that_was_not_looked_for_has_no_gauge() {
    let run = Plugin::new(BIN).args(["-o", "prometheus", "-f"]).arg(example("healthy"));
    let zero = |code: &str| format!("code=\"{code}\",severity=\"error\"}} 0");
    let plain = run.run();
    plain
        .assert_stdout(&zero("member-down"))
        .assert_lacks("restart-needs-approval")
        .assert_lacks("went-degraded");
    run.args(["--off-for", "1d"]).run().assert_stdout(&zero("restart-needs-approval"));
}

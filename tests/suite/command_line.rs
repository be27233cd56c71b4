//! The flags, exit codes and built-in subcommands of every plugin.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::{PLUGINS, binary, csr, demo, list, plugin, write};

#[test]
fn the_exit_code_follows_the_findings_in_every_format() {
    let run = plugin("csr-audit")
        .args(["-f", "-", "--now", "2025-03-01T11:00:00Z"])
        .stdin(list([csr("a")]).to_string());
    for format in ["table", "wide", "json", "yaml", "name"] {
        run.args(["-o", format]).run().assert_code(3);
    }
    run.args(["--fail-on", "never"]).run().assert_code(0);
    run.args(["--ignore", "csr-waiting"])
        .run()
        .assert_code(0)
        .assert_stdout("csr-waiting (ignored)");
    run.args(["--ignore", "csr-waiting:a"]).run().assert_code(0);
    run.args(["--ignore", "csr-waiting:b"]).run().assert_code(3);
    run.args(["--require", "all", "--fail-on", "never"])
        .run()
        .assert_code(1)
        .assert_stderr("was skipped");
}

#[test]
fn wrong_usage_exits_2() {
    for name in PLUGINS {
        for args in [
            ["--ignore", "typo"],
            ["--require", "typo"],
            ["-o", "typo"],
            ["--now", "noon"],
            ["explain", "typo"],
        ] {
            plugin(name).args(args).run().assert_code(2).assert_stderr("error");
        }
    }
    let revert = plugin("fallback").args(["revert", "--yes"]);
    revert.arg("-f").arg(demo("fallback")).run().assert_code(2).assert_stderr("--dry-run");
    revert.args(["--now", "2025-03-01T10:00:00Z"]).run().assert_code(2).assert_stderr("--now");
}

#[test]
fn repeated_flags_add_up_on_both_sides_of_a_subcommand() {
    let run = plugin("csr-audit");
    write(&run, "approve", csr("a").to_string());
    write(&run, "b.json", csr("b").to_string());
    let output =
        run.args(["-f", "approve", "deny", "csr-a", "csr-b", "-f", "b.json", "--dry-run"]).run();
    output.assert_code(0).assert_stdout("csr-a/approval").assert_stdout("csr-b/approval");
}

#[test]
fn every_code_is_explained_and_help_has_examples() {
    for name in PLUGINS {
        let codes = plugin(name).args(["explain", "-o", "json"]).run().json();
        for code in codes.as_array().unwrap() {
            plugin(name)
                .args(["explain", code["code"].as_str().unwrap()])
                .run()
                .assert_code(0)
                .assert_stdout("What to do: ");
        }
        plugin(name).arg("--help").run().assert_code(0).assert_stdout("Examples:");
    }
}

#[test]
fn tables_fit_and_are_coloured_only_on_request() {
    for name in PLUGINS {
        let run = plugin(name).current_dir(demo(name)).args(["-f", "."]);
        let plain = run.run();
        let is_command = |line: &&str| line.contains("kubectl ") || line.contains("etcdctl ");
        let too_long = plain
            .stdout
            .lines()
            .filter(|line| !is_command(line))
            .find(|line| line.chars().count() > 120);
        assert_eq!(too_long, None);
        plain.assert_lacks("\x1b");
        run.env("CLICOLOR_FORCE", "1").env("NO_COLOR", "1").run().assert_lacks("\x1b");
        run.args(["--color", "always"]).run().assert_stdout("\x1b[");
    }
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_same_code() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(binary("fallback"));
    let output = command
        .arg("-f")
        .arg(demo("fallback"))
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert_eq!((output.status.code(), &output.stderr[..]), (Some(3), &b""[..]));
}

#[test]
fn completion_offers_words_values_and_contexts() {
    let run = plugin("csr-audit");
    let config = json!({"contexts": [{"name": "prod"}, {"name": "test"}, {"name": "t$(x)"}]});
    let run = run.kubeconfig(write(&run, "config", config.to_string())).arg("__complete");
    let cases: [(&[&str], &str); 8] = [
        (&["ap"], "approve :4"),
        (&["--output", "w"], "wide :4"),
        (&["approve", "--output=j"], "json :4"),
        (&["approve", "--dry"], "--dry-run :4"),
        (&["--ignore", "csr-w"], "csr-waiting :4"),
        (&["explain", "csr-w"], "csr-waiting :4"),
        (&["--context", "t"], "test :4"),
        (&["-f", ""], ":0"),
    ];
    for (words, expected) in cases {
        let output = run.args(words).run();
        let offered: Vec<&str> = output
            .assert_code(0)
            .stdout
            .lines()
            .filter_map(|line| line.split('\t').next())
            .collect();
        assert_eq!(offered.join(" "), expected, "{words:?}");
    }
}

#[test]
fn setup_adds_links_beside_a_link_and_spares_other_files() {
    let scratch = plugin("csr-audit");
    let foreign = write(&scratch, "bin/oc_complete-csr_audit", "mine");
    let bin = foreign.parent().unwrap();
    std::os::unix::fs::symlink(binary("csr-audit"), bin.join("kubectl-csr_audit")).unwrap();
    let setup =
        harness::Plugin::new("/bin/sh").env("PATH", bin).args(["-c", "kubectl-csr_audit setup"]);

    setup.run().assert_code(1).assert_stdout("oc_complete-csr_audit: not changed");
    assert_eq!(std::fs::read_to_string(&foreign).unwrap(), "mine");
    assert_eq!(
        std::fs::read_link(bin.join("kubectl-csr-audit")).unwrap().as_os_str(),
        "kubectl-csr_audit"
    );
    std::fs::remove_file(&foreign).unwrap();
    setup.run().assert_code(0);
    setup.run().assert_code(0).assert_lacks("made");
}

use std::path::Path;

use harness::{Daemon, Plugin, eventually, examples};

fn shell(script: &str) -> Plugin {
    Plugin::new("/bin/sh").args(["-c", script])
}

#[test]
fn a_run_sees_nothing_of_the_developers_environment() {
    let plugin = Plugin::new("/usr/bin/env").env("GIVEN", "1");
    let output = plugin.run();
    let names: Vec<_> = output.stdout.lines().flat_map(|l| l.split('=').next()).collect();
    assert_eq!(names, ["GIVEN", "HOME", "PATH"]);
    assert_eq!(plugin.home().read_dir().unwrap().count(), 0);
}

#[test]
fn a_running_program_can_be_read_and_killed() {
    let mut running =
        shell("read word; echo got $word; exec /bin/sleep 600").stdin("this\n").spawn();
    running.wait_for("got this");
    assert!(running.is_running());
    running.kill().assert_code(137).assert_stdout("got this");
}

#[test]
fn example_folders_match_their_snapshots() {
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    examples::run_folder("/bin/sh", cases);
}

/// Runs itself in a second process, which starts a daemon and is then killed.
#[test]
#[cfg(target_os = "linux")]
fn a_daemon_dies_with_a_killed_test() {
    if std::env::var_os("BE_THE_VICTIM").is_some() {
        let mut command = std::process::Command::new("/bin/sh");
        let _daemon = Daemon::start(command.args(["-c", "echo $$; exec /bin/sleep 600"]), "log");
        std::fs::write("started", "").unwrap();
        return std::thread::sleep(harness::PATIENCE);
    }
    let victim = Plugin::new(std::env::current_exe().unwrap())
        .arg("a_daemon_dies_with_a_killed_test")
        .env("BE_THE_VICTIM", "1");
    let running = victim.spawn();
    let id: u32 = harness::eventually_some("the daemon is tethered", || {
        let log = std::fs::read_to_string(victim.dir().join("log")).ok()?;
        victim.dir().join("started").exists().then_some(())?;
        log.trim().parse().ok()
    });
    // Unlike the folder in /proc, the command line is gone as soon as the process is dead.
    let is_alive = || std::fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|c| !c.is_empty());
    eventually("the daemon runs", is_alive);
    running.kill();
    eventually("the daemon is dead", || !is_alive());
}

/// Runs itself in a second process, which needs a program that does not exist.
#[test]
fn a_skip_is_loud_and_can_be_forbidden() {
    if std::env::var_os("LACK_A_PROGRAM").is_some() {
        return assert_eq!(harness::programs::require("no-such-program"), None);
    }
    let test = Plugin::new(std::env::current_exe().unwrap())
        .arg("a_skip_is_loud_and_can_be_forbidden")
        .env("LACK_A_PROGRAM", "1");
    let listed = test.env("CLUSTER_TRIAGE_SKIP_LIST", "skips").run();
    let line = std::fs::read_to_string(test.dir().join("skips")).unwrap();
    assert!(line.contains("no-such-program was not found; install"));
    listed.assert_code(0).assert_stderr(&line);
    let forbidden = test.env("CLUSTER_TRIAGE_NO_SKIP", "1").run();
    forbidden.assert_code(101).assert_stdout("forbids");
}

/// Runs itself in a second process, where the failure is expected and insta writes nothing.
#[test]
fn every_failing_example_is_reported() {
    if std::env::var_os("RUN_THE_CASES").is_some() {
        return examples::run_folder("/bin/sh", std::env::current_dir().unwrap());
    }
    let test = Plugin::new(std::env::current_exe().unwrap())
        .arg("every_failing_example_is_reported")
        .env("RUN_THE_CASES", "1")
        .env("INSTA_UPDATE", "no")
        .env("INSTA_WORKSPACE_ROOT", harness::root());
    for (case, code) in [("first", 1), ("right", 0), ("second", 1)] {
        let folder = test.dir().join(case);
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(folder.join("commands"), "-c true\n").unwrap();
        let snapshot = format!("---\nsource: x\n---\n$ sh -c true\nexit {code}\n");
        std::fs::write(folder.join("expected.snap"), snapshot).unwrap();
    }
    for kind in ["Unheard", "Fallback"] {
        let folder = test.dir().join(kind);
        std::fs::create_dir(&folder).unwrap();
        let report = serde_json::json!({"apiVersion": "cluster-triage/v1", "kind": kind});
        std::fs::write(folder.join("report"), format!("{report}\n")).unwrap();
        std::fs::write(folder.join("commands"), "-c /bin/cat < report\n").unwrap();
    }
    test.run()
        .assert_code(101)
        .assert_stdout("docs/schemas/Unheard.json is missing")
        .assert_stdout("missing properties")
        .assert_stdout("first: differs")
        .assert_stdout("second: differs")
        .assert_lacks("right: differs");
}

#[test]
#[should_panic(expected = "the plugin crashed when evidence was changed")]
fn the_loss_sweep_fails_on_a_panic() {
    let example = Plugin::new("/bin/sh");
    std::fs::write(example.dir().join("evidence"), "").unwrap();
    let script = "if [ -e evidence ]; then echo {}; exit 3; else exit 101; fi";
    harness::sweeps::loss_in("/bin/sh", example.dir(), &["-c".into(), script.into()], |_| true);
}

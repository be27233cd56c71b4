//! Running one test again in namespaces of its own, so that nothing in it touches the machine.
//!
//! There the test is process 1: when it ends, the kernel ends all that it started. Its network is
//! one loopback device, and its scratch files are in a tmpfs that only it sees.

use std::ffi::OsString;
use std::io::{Read, stdin};
use std::process::{self, Command, Stdio};
use std::{env, thread};

use crate::programs;

const MARK: &str = "CLUSTER_TRIAGE_ISOLATED";
/// Where the scratch files are.
pub(crate) const SCRATCH: &str = "/dev/shm";
const SETUP: &str = r#"ip link set lo up && mount -t tmpfs tmpfs "$TMPDIR" && exec "$@""#;

pub(crate) fn is_inside() -> bool {
    process::id() == 1 && env::var_os(MARK).is_some()
}

/// Runs `test` in isolation, or announces a skip. What the calling test does before this call
/// happens twice, once in each process.
pub fn run(test: impl FnOnce()) {
    if is_inside() {
        thread::spawn(end_with_the_parent);
        test();
    } else if is_possible() {
        run_again(isolated());
    }
}

/// Runs the calling test through `command`, which comes from [`isolated`].
pub(crate) fn run_again(mut command: Command) {
    command.arg(env::current_exe().expect("the test's own file")).args(this_test());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("run unshare");
    let _tether = child.stdin.take();
    let output = child.wait_with_output().expect("wait for the isolated test");
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    let has_passed = output.status.success() && stdout.contains("ok. 1 passed");
    assert!(has_passed, "in its namespaces, the test failed:\n{stderr}\n{stdout}");
}

/// The arguments with which the test binary runs only the calling test.
pub fn this_test() -> [String; 4] {
    let thread = thread::current();
    let name = thread.name().expect("a test's thread has the test's name");
    [name, "--exact", "--include-ignored", "--color=never"].map(String::from)
}

/// Standard input closes when the parent ends, however it ends.
#[allow(clippy::exit, reason = "nobody is left to read the result")]
fn end_with_the_parent() {
    let _ = stdin().read(&mut [0]);
    process::exit(1);
}

/// If not, it announces a skip.
pub(crate) fn is_possible() -> bool {
    if !["unshare", "mount", "ip"].iter().all(|name| programs::require(name).is_some()) {
        return false;
    }
    let works = isolated().arg("true").output().is_ok_and(|output| output.status.success());
    if !works {
        programs::skip("namespaces cannot be made", "run the tests as root on Linux");
    }
    works
}

/// A command that takes a program and its arguments.
pub(crate) fn isolated() -> Command {
    let mut command = unshare();
    command.args(["--net", "/bin/sh", "-c", SETUP, "sh"]).env(MARK, "1").env("TMPDIR", SCRATCH);
    command
}

/// Makes new namespaces, all but the network's. Killing it kills everything in them.
pub(crate) fn unshare() -> Command {
    let mut command = Command::new(programs::find("unshare").expect("found at the start"));
    command.args(["--mount", "--propagation=private", "--uts", "--ipc"]);
    command.args(["--pid", "--mount-proc", "--kill-child"]).env("PATH", path());
    command
}

fn path() -> OsString {
    env::join_paths(programs::folders()).expect("no folder has a colon in its name")
}

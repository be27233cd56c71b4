//! `cargo xtask test`: the whole suite, ending with what was skipped.
//!
//! Cargo runs one test binary after another. The tests often wait for servers, so this runs
//! several at once, and prints the output of each when it ends.

use std::io::{Read, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::{env, fs, io, thread};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::{tools, workspace};

/// Tests at once in each binary. With fewer, a small machine idles while they wait for servers.
const LEAST_THREADS: usize = 4;
/// These start first, in this order: the longest, and those that mostly wait for pods or kubelets.
/// At the end of a run, such waits would leave the cores idle.
const FIRST: [&str; 5] =
    ["cluster-triage", "csr-audit", "workload-trace", "cert-audit", "etcd-sans"];

#[derive(clap::Args)]
pub struct Args {
    /// Fail a test that would be skipped for lack of a program or a privilege
    #[arg(long, env = "CLUSTER_TRIAGE_NO_SKIP", value_parser = clap::builder::BoolishValueParser::new())]
    no_skip: bool,
    /// Test only this package
    #[arg(short, long)]
    package: Option<String>,
    /// How many test binaries run at once [default: one more than the number of cores]
    #[arg(short, long)]
    jobs: Option<std::num::NonZeroUsize>,
    /// Run only the tests whose names contain this
    filter: Option<String>,
}

/// A line of cargo's JSON output that names a program it built.
#[derive(Deserialize)]
struct Artifact {
    manifest_path: PathBuf,
    executable: PathBuf,
    target: Target,
    profile: Profile,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
}

#[derive(Deserialize)]
struct Profile {
    test: bool,
}

/// One test binary, or all doc tests.
struct Job {
    name: String,
    command: Command,
}

pub fn run(args: &Args) -> Result<()> {
    match tools::install_missing(tools::FOR_TESTS) {
        Err(error) if !args.no_skip => eprintln!("warning: {error:#}"),
        outcome => outcome?,
    }
    let skip_list = tempfile::NamedTempFile::new()?;
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads =
        env::var("RUST_TEST_THREADS").unwrap_or_else(|_| cores.max(LEAST_THREADS).to_string());
    let mut jobs = build(args)?;
    for job in &mut jobs {
        job.command
            .args(&args.filter)
            .env("RUST_TEST_THREADS", &threads)
            .env("CLUSTER_TRIAGE_SKIP_LIST", skip_list.path())
            .env("CLUSTER_TRIAGE_NO_SKIP", if args.no_skip { "1" } else { "0" });
    }
    let failures = run_all(jobs, args.jobs.map_or(cores + 1, usize::from));
    let skipped = fs::read_to_string(&skip_list)?;
    if !skipped.is_empty() {
        let count = skipped.lines().count();
        eprintln!("\nwarning: {count} of the tests counted as passed did NOT run:\n{skipped}");
    }
    ensure!(failures.is_empty(), "tests failed:\n  {}", failures.join("\n  "));
    Ok(())
}

fn cargo_test(args: &Args) -> Command {
    let mut cargo = workspace::cargo();
    cargo.args(["test", "--locked"]);
    match &args.package {
        Some(package) => cargo.args(["--package", package]),
        None => cargo.arg("--workspace"),
    };
    cargo
}

/// Builds the tests. The slow ones come first, so that none of them starts last.
fn build(args: &Args) -> Result<Vec<Job>> {
    let mut cargo = cargo_test(args);
    cargo.args(["--no-run", "--message-format=json-render-diagnostics"]);
    let built = cargo.stderr(Stdio::inherit()).output().context("cannot run cargo")?;
    ensure!(built.status.success(), "the tests did not build");
    let mut binaries: Vec<Artifact> = String::from_utf8_lossy(&built.stdout)
        .lines()
        .filter_map(|line| serde_json::from_str(line).ok())
        .filter(|artifact: &Artifact| artifact.profile.test)
        .collect();
    ensure!(!binaries.is_empty(), "cargo named no test binary");
    binaries
        .sort_by_key(|binary| (!binary.is("test"), binary.rank(), binary.manifest_path.clone()));

    let mut jobs: Vec<Job> = binaries.iter().map(Artifact::job).collect();
    // As with cargo, a filter leaves the doc tests out.
    if args.filter.is_none() && binaries.iter().any(|binary| binary.is("lib")) {
        let mut command = cargo_test(args);
        command.args(["--doc", "--no-fail-fast"]);
        jobs.push(Job { name: "doc tests".into(), command });
    }
    Ok(jobs)
}

impl Artifact {
    fn is(&self, kind: &str) -> bool {
        self.target.kind.iter().any(|own| own == kind)
    }

    fn rank(&self) -> usize {
        FIRST.iter().position(|name| *name == self.target.name).unwrap_or(FIRST.len())
    }

    /// Runs it in its package's folder, as cargo does.
    fn job(&self) -> Job {
        let (root, source) = (workspace::root(), &self.target.src_path);
        let package = self.manifest_path.parent().unwrap_or(root);
        let mut command = Command::new(&self.executable);
        command.current_dir(package).env("CARGO_MANIFEST_DIR", package);
        let source = source.canonicalize().unwrap_or_else(|_| source.clone());
        Job { name: source.strip_prefix(root).unwrap_or(&source).display().to_string(), command }
    }
}

/// Runs every job, and gives a line for each that failed.
fn run_all(jobs: Vec<Job>, at_once: usize) -> Vec<String> {
    let queue = Mutex::new(jobs.into_iter());
    let next = || queue.lock().expect("no worker panics with the lock").next();
    let work = || -> Vec<String> {
        let failure = |job: Job| {
            let name = job.name.clone();
            job.run().err().map(|error| format!("{name}: {error:#}"))
        };
        std::iter::from_fn(next).filter_map(failure).collect()
    };
    thread::scope(|scope| {
        let workers: Vec<_> = (0..at_once).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a worker ends")).collect()
    })
}

impl Job {
    fn run(mut self) -> Result<()> {
        eprintln!("     Running {}", self.name);
        // A file keeps both streams in order. Unlike a pipe, no leftover child can hold it up.
        let log = tempfile::NamedTempFile::new()?;
        let sink = log.as_file();
        self.command.stdin(Stdio::null()).stdout(sink.try_clone()?).stderr(sink.try_clone()?);
        let status = self.command.status().context("cannot start it")?;
        let mut text = format!("\n----- {}\n", self.name).into_bytes();
        log.reopen()?.read_to_end(&mut text)?;
        io::stdout().lock().write_all(&text)?;
        ensure!(status.success(), "{status}");
        Ok(())
    }
}

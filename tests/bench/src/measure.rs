//! Timing a shell command, and one row of the table.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use tempfile::TempDir;

pub struct Bench {
    scratch: TempDir,
    path: OsString,
    time: PathBuf,
    pub has_peers: bool,
}

pub struct Measured {
    pub seconds: f64,
    /// The peak resident size of the largest process.
    pub megabytes: f64,
    /// User and system time.
    pub cpu_seconds: f64,
    pub stdout: String,
}

impl Measured {
    pub fn json(&self) -> Result<Value> {
        serde_json::from_str(&self.stdout).context("the plugin printed no report")
    }

    pub fn lines(&self) -> usize {
        self.stdout.lines().count()
    }
}

impl Bench {
    pub fn new(binaries: &Path, has_peers: bool) -> Result<Self> {
        let find = |name| {
            harness::programs::find(name).with_context(|| format!("the benchmark needs {name}"))
        };
        let scratch = tempfile::tempdir()?;
        for name in ["kubectl", "oc", "jq", "yq"] {
            std::os::unix::fs::symlink(find(name)?, scratch.path().join(name))?;
        }
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders = [binaries.to_owned(), scratch.path().to_owned()]
            .into_iter()
            .chain(std::env::split_paths(&inherited));
        Ok(Self { path: std::env::join_paths(folders)?, time: find("time")?, scratch, has_peers })
    }

    /// The commands' working directory and home. A `kubeconfig` there is theirs.
    pub fn dir(&self) -> &Path {
        self.scratch.path()
    }

    fn run(&self, mut command: Command, script: &str) -> Result<(f64, String)> {
        let stdout = self.dir().join("stdout");
        command
            .args(["-c", script])
            .current_dir(self.dir())
            .stdin(Stdio::null())
            .stdout(std::fs::File::create(&stdout)?);
        command
            .env("PATH", &self.path)
            .env("HOME", self.dir())
            .env("KUBECONFIG", self.dir().join("kubeconfig"));
        let started = Instant::now();
        let status = command.status()?;
        let seconds = started.elapsed().as_secs_f64();
        ensure!(matches!(status.code(), Some(0 | 3)), "`{script}` failed ({status})");
        Ok((seconds, std::fs::read_to_string(stdout)?))
    }

    pub fn shell(&self, script: &str) -> Result<String> {
        Ok(self.run(Command::new("sh"), script)?.1)
    }

    /// One run under GNU time.
    pub fn once(&self, script: &str) -> Result<Measured> {
        let mut command = Command::new(&self.time);
        command.args(["--quiet", "--format=%M %U %S", "--output=usage", "sh"]);
        let (seconds, stdout) = self.run(command, script)?;
        let usage = std::fs::read_to_string(self.dir().join("usage"))?;
        let figures: Vec<f64> =
            usage.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        let [kilobytes, user, system] = figures[..] else { bail!("GNU time printed {usage}") };
        Ok(Measured { seconds, megabytes: kilobytes / 1000.0, cpu_seconds: user + system, stdout })
    }

    /// A first run of each warms the caches and gives the memory. Then they take turns, and each
    /// gets its median time. With no rounds, the first run gives the time too.
    pub fn in_turn(
        &self,
        ours: &str,
        peer: &str,
        rounds: usize,
    ) -> Result<(Measured, Option<Measured>)> {
        let scripts = &[ours, peer][..if self.has_peers { 2 } else { 1 }];
        let first: Vec<Measured> =
            scripts.iter().map(|script| self.once(script)).collect::<Result<_>>()?;
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..rounds {
            for (script, times) in scripts.iter().zip(&mut times) {
                times.push(self.run(Command::new("sh"), script)?.0);
            }
        }
        let mut measured = first.into_iter().zip(times).map(|(first, mut times)| {
            times.sort_by(f64::total_cmp);
            Measured {
                seconds: times.get(times.len() / 2).copied().unwrap_or(first.seconds),
                ..first
            }
        });
        Ok((measured.next().context("nothing was measured")?, measured.next()))
    }
}

#[derive(Clone, Copy)]
pub struct Goal {
    /// The peer's time over ours, at least.
    speedup: f64,
    memory: Option<Memory>,
}

#[derive(Clone, Copy)]
pub enum Memory {
    Under100Megabytes,
    Under150Megabytes,
    Under300Megabytes,
    ThirdOfPeer,
}

impl Goal {
    pub fn faster(times: f64) -> Self {
        Self { speedup: times, memory: None }
    }

    pub fn within(times: f64) -> Self {
        Self::faster(1.0 / times)
    }

    pub fn and(self, memory: Memory) -> Self {
        Self { memory: Some(memory), ..self }
    }
}

pub fn row(work: &str, ours: &Measured, peer_name: &str, peer: Option<&Measured>, goal: Goal) {
    let cells = |run: &Measured| match run.seconds {
        ..1.0 => format!("{:.0} ms | {:.0} MB", run.seconds * 1000.0, run.megabytes),
        _ => format!("{:.1} s | {:.0} MB", run.seconds, run.megabytes),
    };
    let Some(peer) = peer else {
        return println!("| {work} | {} |{}", cells(ours), " |".repeat(6));
    };
    let ratio = |speedup: f64| match speedup {
        1.0.. => format!("{speedup:.1}× faster"),
        _ => format!("{:.1}× its time", 1.0 / speedup),
    };
    let (memory_goal, fits) = match goal.memory {
        None => ("", true),
        Some(Memory::Under100Megabytes) => (", under 100 MB", ours.megabytes < 100.0),
        Some(Memory::Under150Megabytes) => (", under 150 MB", ours.megabytes < 150.0),
        Some(Memory::Under300Megabytes) => (", under 300 MB", ours.megabytes < 300.0),
        Some(Memory::ThirdOfPeer) => {
            (", a third of its memory", ours.megabytes * 3.0 <= peer.megabytes)
        }
    };
    let speedup = peer.seconds / ours.seconds;
    let met = if fits && speedup >= goal.speedup { "yes" } else { "**no**" };
    let (ours, peer, achieved, wanted) =
        (cells(ours), cells(peer), ratio(speedup), ratio(goal.speedup));
    println!(
        "| {work} | {ours} | {peer_name} | {peer} | {achieved} | {wanted}{memory_goal} | {met} |"
    );
}

//! Running a program in isolation from the developer's environment.

use std::ffi::{OsStr, OsString};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tempfile::TempDir;

use crate::daemon::Tethered;
use crate::output::Output;
use crate::wait::{PATIENCE, poll};

/// A command to run with an empty HOME, PATH and environment, in a scratch folder.
///
/// Each setter returns a changed copy. Copies share their HOME and scratch folder.
#[derive(Clone)]
#[must_use]
pub struct Plugin {
    program: PathBuf,
    args: Vec<OsString>,
    env: Vec<(OsString, OsString)>,
    stdin: Option<Vec<u8>>,
    dir: PathBuf,
    scratch: Arc<TempDir>,
}

impl Plugin {
    pub fn new(program: impl AsRef<Path>) -> Self {
        let scratch = TempDir::with_prefix("triage-run-").expect("make a scratch folder");
        for folder in ["home", "work", "bin"] {
            std::fs::create_dir(scratch.path().join(folder)).expect("make a scratch folder");
        }
        Self {
            program: program.as_ref().into(),
            args: Vec::new(),
            env: Vec::new(),
            stdin: None,
            dir: scratch.path().join("work"),
            scratch: Arc::new(scratch),
        }
    }

    fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut copy = self.clone();
        change(&mut copy);
        copy
    }

    pub fn arg(&self, arg: impl AsRef<OsStr>) -> Self {
        self.args([arg])
    }

    pub fn args(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        let args = args.into_iter().map(|arg| arg.as_ref().to_owned());
        self.with(|copy| copy.args.extend(args))
    }

    pub fn env(&self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.with(|copy| copy.env.push((name.as_ref().into(), value.as_ref().into())))
    }

    /// Pipes this to standard input, which is otherwise `/dev/null`.
    pub fn stdin(&self, bytes: impl AsRef<[u8]>) -> Self {
        self.with(|copy| copy.stdin = Some(bytes.as_ref().into()))
    }

    /// Sets `KUBECONFIG`.
    pub fn kubeconfig(&self, path: impl AsRef<Path>) -> Self {
        self.env("KUBECONFIG", path.as_ref())
    }

    pub fn current_dir(&self, dir: impl AsRef<Path>) -> Self {
        self.with(|copy| copy.dir = dir.as_ref().into())
    }

    /// The working directory.
    pub fn dir(&self) -> &Path {
        &self.dir
    }

    pub fn home(&self) -> PathBuf {
        self.scratch.path().join("home")
    }

    /// Runs it to its end.
    #[track_caller]
    pub fn run(&self) -> Output {
        self.spawn().wait()
    }

    /// Starts it, and leaves it running.
    pub fn spawn(&self) -> Running {
        let mut command = Command::new(&self.program);
        command
            .args(&self.args)
            .env_clear()
            .env("HOME", self.home())
            .env("PATH", self.scratch.path().join("bin"))
            .envs(self.env.iter().cloned())
            .current_dir(&self.dir)
            .stdin(match self.stdin {
                Some(_) => Stdio::piped(),
                None => Stdio::null(),
            })
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut process = Tethered::spawn(&mut command);
        let child = process.child();
        if let Some((mut pipe, bytes)) = child.stdin.take().zip(self.stdin.clone()) {
            // The program is free to stop reading early.
            thread::spawn(move || drop(pipe.write_all(&bytes)));
        }
        let name = self.program.file_name().unwrap_or_default();
        let words = std::iter::once(name).chain(self.args.iter().map(OsString::as_os_str));
        let words: Vec<_> = words.map(OsStr::to_string_lossy).collect();
        Running {
            command: words.join(" "),
            stdout: Capture::new(child.stdout.take().expect("piped")),
            stderr: Capture::new(child.stderr.take().expect("piped")),
            process,
            _scratch: self.scratch.clone(),
        }
    }
}

/// A program that was started. It is killed on drop.
pub struct Running {
    command: String,
    process: Tethered,
    stdout: Capture,
    stderr: Capture,
    _scratch: Arc<TempDir>,
}

impl Running {
    /// Standard output so far.
    pub fn stdout(&self) -> String {
        self.stdout.text()
    }

    /// Standard error so far.
    pub fn stderr(&self) -> String {
        self.stderr.text()
    }

    pub fn is_running(&mut self) -> bool {
        self.process.exit_code().is_none()
    }

    /// Its resident memory now.
    pub fn megabytes(&mut self) -> f64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.process.child().id()));
        let status = status.expect("it runs");
        let resident =
            status.lines().find_map(|line| line.strip_prefix("VmRSS:")).expect("it runs");
        resident.trim_end_matches("kB").trim().parse::<f64>().expect("a number") / 1000.0
    }

    /// How many sockets it has open now.
    pub fn sockets(&mut self) -> usize {
        let files = std::fs::read_dir(format!("/proc/{}/fd", self.process.child().id()));
        let targets = files.expect("it runs").flatten().flat_map(|file| file.path().read_link());
        targets.filter(|target| target.to_string_lossy().starts_with("socket:")).count()
    }

    /// Waits until either stream contains `text`.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) {
        let seen = poll(PATIENCE, || {
            let ended = self.stdout.has_ended() && self.stderr.has_ended();
            let seen = self.stdout().contains(text) || self.stderr().contains(text);
            (seen || ended).then_some(seen)
        });
        assert!(seen == Some(true), "{text:?} was never printed:\n{}", self.finish());
    }

    /// Sends a signal such as `INT` or `TERM`.
    pub fn signal(&mut self, name: &str) {
        if self.is_running() {
            let id = self.process.child().id().to_string();
            Command::new("/bin/sh")
                .args(["-c", "kill -s $0 $1", name, &id])
                .status()
                .expect("run /bin/sh");
        }
    }

    /// `kill -9`. If it had already ended, the output has its own exit code.
    pub fn kill(mut self) -> Output {
        self.finish()
    }

    /// Waits for its end, for at most [`PATIENCE`].
    #[track_caller]
    pub fn wait(self) -> Output {
        self.wait_within(PATIENCE)
    }

    /// Waits for its end, and panics if that takes longer than `limit`.
    #[track_caller]
    pub fn wait_within(mut self, limit: Duration) -> Output {
        let ended = poll(limit, || self.process.exit_code()).is_some();
        let output = self.finish();
        assert!(ended, "still running after {limit:?}:\n{output}");
        output
    }

    fn finish(&mut self) -> Output {
        self.process.kill();
        // Bounded, because a surviving grandchild can hold the pipes open.
        poll(Duration::from_secs(30), || {
            (self.stdout.has_ended() && self.stderr.has_ended()).then_some(())
        });
        Output {
            command: self.command.clone(),
            code: self.process.exit_code().expect("it has ended"),
            stdout: self.stdout(),
            stderr: self.stderr(),
        }
    }
}

/// Drains a pipe in the background.
struct Capture {
    bytes: Arc<Mutex<Vec<u8>>>,
    reader: JoinHandle<()>,
}

impl Capture {
    fn new(mut pipe: impl Read + Send + 'static) -> Self {
        let bytes = Arc::new(Mutex::new(Vec::new()));
        let sink = bytes.clone();
        let reader = thread::spawn(move || {
            let mut buffer = [0; 16 * 1024];
            while let Ok(count @ 1..) = pipe.read(&mut buffer) {
                sink.lock().unwrap().extend_from_slice(&buffer[..count]);
            }
        });
        Self { bytes, reader }
    }

    fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes.lock().unwrap()).into_owned()
    }

    fn has_ended(&self) -> bool {
        self.reader.is_finished()
    }
}

//! Servers that never outlive the test, and ports for them.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener, UdpSocket};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

/// Variables with which a Go server spends less CPU: one thread, and fewer garbage collections.
pub const FRUGAL_GO: [(&str, &str); 2] = [("GOMAXPROCS", "1"), ("GOGC", "400")];

/// A loopback TCP port that was free, and that no other test reserves until this is dropped.
#[derive(Debug)]
pub struct Port {
    number: u16,
    /// The UDP port of the same number is a lock that all test processes see.
    _lock: UdpSocket,
}

impl Port {
    pub fn reserve() -> Self {
        // Below the ephemeral range, so that no outgoing connection takes it while its server is down.
        std::iter::repeat_with(|| fastrand::u16(15_000..30_000))
            .take(1000)
            .find_map(|number| {
                let address = (Ipv4Addr::LOCALHOST, number);
                let _lock = UdpSocket::bind(address).ok()?;
                TcpListener::bind(address).ok()?;
                Some(Self { number, _lock })
            })
            .expect("a free loopback port")
    }

    pub fn number(&self) -> u16 {
        self.number
    }
}

/// A child process that is killed on drop, and also when the test process is killed.
#[derive(Debug)]
pub(crate) struct Tethered {
    child: Child,
    watchdog: Child,
}

impl Tethered {
    pub(crate) fn spawn(command: &mut Command) -> Self {
        let child = command.spawn().unwrap_or_else(|error| {
            panic!("cannot run {}: {error}", command.get_program().display())
        });
        // The pipe closes when this process ends, however it ends.
        let watchdog = Command::new("/bin/sh")
            .args(["-c", "read _; kill -9 $0", &child.id().to_string()])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("run /bin/sh");
        Self { child, watchdog }
    }

    pub(crate) fn child(&mut self) -> &mut Child {
        &mut self.child
    }

    /// The exit code once it has ended; as in a shell, 128 plus the number of a fatal signal.
    pub(crate) fn exit_code(&mut self) -> Option<i32> {
        use std::os::unix::process::ExitStatusExt;
        let status = self.child.try_wait().expect("poll the child")?;
        // The process id is free for reuse from here on.
        let _ = self.watchdog.kill();
        status.code().or(status.signal().map(|signal| 128 + signal))
    }

    pub(crate) fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.watchdog.kill();
        let _ = self.watchdog.wait();
        let _ = self.child.wait();
    }
}

impl Drop for Tethered {
    fn drop(&mut self) {
        self.kill();
    }
}

/// A server with its output in a log file. It is killed on drop, or when the test process dies.
#[derive(Debug)]
pub struct Daemon {
    process: Tethered,
    log: PathBuf,
}

impl Daemon {
    /// Starts `command`, appending its output to `log`.
    pub fn start(command: &mut Command, log: impl Into<PathBuf>) -> Self {
        let log = log.into();
        let open = || {
            let file = File::options().create(true).append(true).open(&log);
            file.expect("open the log")
        };
        let process = Tethered::spawn(command.stdin(Stdio::null()).stdout(open()).stderr(open()));
        Self { process, log }
    }

    pub fn is_running(&mut self) -> bool {
        self.process.exit_code().is_none()
    }

    /// The CPU time that it has used. Only Linux tells.
    pub fn cpu_seconds(&self) -> f64 {
        const TICKS_PER_SECOND: f64 = 100.0;
        let stat = fs::read_to_string(format!("/proc/{}/stat", self.process.child.id()));
        let stat = stat.expect("read the process's state");
        let after_name = stat.rsplit(')').next().unwrap_or_default();
        let user_and_system = after_name.split_whitespace().skip(11).take(2);
        user_and_system.filter_map(|ticks| ticks.parse::<f64>().ok()).sum::<f64>()
            / TICKS_PER_SECOND
    }

    /// All that it has printed.
    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(&self.log).unwrap_or_default()).into_owned()
    }

    /// The last lines that it printed, for a failure's message.
    pub fn log_tail(&self) -> String {
        let log = self.log();
        let lines: Vec<&str> = log.lines().collect();
        lines[lines.len().saturating_sub(20)..].join("\n")
    }
}

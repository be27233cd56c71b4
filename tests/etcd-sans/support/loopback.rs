//! Three real etcd members on loopback, without TLS, under a light load. The last can be given a
//! slow disk or a slow network.

use std::fs;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, Weak, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use harness::{Daemon, Plugin, Port, eventually, programs};
use tempfile::TempDir;

use super::NAMES;

const DELAY: Duration = Duration::from_millis(400);

/// What is done to m2.
#[derive(Clone, Copy, PartialEq)]
pub enum Handicap {
    None,
    /// strace delays each fdatasync.
    Disk,
    /// Its peers reach it through a proxy that delays each direction.
    Network,
}

pub struct Loopback {
    members: [Option<Daemon>; 3],
    clients: [Port; 3],
    peers: [Port; 3],
    proxy: Port,
    /// The threads of the load end with this.
    load: Arc<()>,
    dir: TempDir,
    programs: [PathBuf; 3],
    handicap: Handicap,
    logger: &'static str,
}

impl Loopback {
    /// `logger` is `zap` for JSON, or `capnslog` for text. On `None` the skip was announced.
    pub fn start(handicap: Handicap, logger: &'static str) -> Option<Self> {
        let mut cluster = Self {
            members: Default::default(),
            clients: [(); 3].map(|()| Port::reserve()),
            peers: [(); 3].map(|()| Port::reserve()),
            proxy: Port::reserve(),
            load: Arc::default(),
            // In memory, so that other tests cannot make its disk slow.
            dir: TempDir::with_prefix_in("etcd-", "/dev/shm").unwrap(),
            programs: [
                programs::require("etcd")?,
                programs::require("etcdctl")?,
                programs::require("strace")?,
            ],
            handicap,
            logger,
        };
        if handicap == Handicap::Network {
            delay(cluster.proxy.number(), cluster.peers[2].number());
        }
        // m2 comes last, so that it does not lead.
        for members in [&[0, 1][..], &[2]] {
            members.iter().for_each(|member| cluster.run(*member));
            let port = cluster.clients[members[0]].number();
            eventually("etcd takes writes", || call(port, "put"));
        }
        Some(cluster)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    pub fn client_url(&self, member: usize) -> String {
        format!("http://127.0.0.1:{}", self.clients[member].number())
    }

    pub fn peer_address(&self, member: usize) -> String {
        format!("127.0.0.1:{}", self.peers[member].number())
    }

    fn peer_url(&self, member: usize) -> String {
        if member == 2 && self.handicap == Handicap::Network {
            return format!("http://127.0.0.1:{}", self.proxy.number());
        }
        format!("http://{}", self.peer_address(member))
    }

    /// Starts the member, with a new log.
    pub fn run(&mut self, member: usize) {
        let (name, [etcd, _, strace]) = (NAMES[member], &self.programs);
        let mut command = Command::new(etcd);
        if member == 2 && self.handicap == Handicap::Disk {
            // With -D, etcd stays the child that is killed.
            command = Command::new(strace);
            command.args([
                "-D",
                "-f",
                "--seccomp-bpf",
                "-o",
                "/dev/null",
                "-e",
                "trace=fdatasync",
                "-e",
            ]);
            command.arg(format!("inject=fdatasync:delay_exit={}", DELAY.as_micros())).arg(etcd);
        }
        let cluster = [0, 1, 2].map(|it| format!("{}={}", NAMES[it], self.peer_url(it))).join(",");
        command.env_clear().envs(harness::FRUGAL_GO).current_dir(self.dir.path()).args([
            format!("--name={name}"),
            format!("--data-dir={name}.data"),
            format!("--initial-cluster={cluster}"),
            format!("--initial-advertise-peer-urls={}", self.peer_url(member)),
            format!("--listen-peer-urls=http://{}", self.peer_address(member)),
            format!("--advertise-client-urls={}", self.client_url(member)),
            format!("--listen-client-urls={}", self.client_url(member)),
            format!("--logger={}", self.logger),
            // Other tests take the CPU.
            "--heartbeat-interval=500".to_owned(),
            "--election-timeout=2500".to_owned(),
        ]);
        fs::create_dir_all(self.path("logs")).unwrap();
        let log = self.path(&format!("logs/{name}.log"));
        fs::write(&log, "").unwrap();
        self.members[member] = Some(Daemon::start(&mut command, log));
    }

    pub fn stop(&mut self, member: usize) {
        self.members[member] = None;
    }

    pub fn has_ended(&mut self, member: usize) -> bool {
        !self.members[member].as_mut().unwrap().is_running()
    }

    pub fn takes_writes(&self, member: usize) -> bool {
        call(self.clients[member].number(), "put")
    }

    /// Writes to and reads from each member, a few times a second.
    pub fn put_under_load(&self) {
        for port in self.clients.iter().map(Port::number) {
            for method in ["put", "range"] {
                let load = Arc::downgrade(&self.load);
                thread::spawn(move || {
                    while Weak::upgrade(&load).is_some() {
                        call(port, method);
                        thread::sleep(Duration::from_millis(300));
                    }
                });
            }
        }
    }

    pub fn etcdctl(&self) -> Plugin {
        let flags = [format!("--endpoints={}", self.client_url(0)), "--command-timeout=20s".into()];
        Plugin::new(&self.programs[1]).args(flags).arg("--dial-timeout=20s")
    }
}

/// By etcd's JSON gateway, which costs far less than starting etcdctl.
fn call(port: u16, method: &str) -> bool {
    let ask = || {
        let (mut stream, body) = (TcpStream::connect(("127.0.0.1", port))?, r#"{"key":"aw=="}"#);
        stream.set_read_timeout(Some(Duration::from_secs(10)))?;
        let head = format!("POST /v3/kv/{method} HTTP/1.1\r\nHost: localhost\r\nConnection: close");
        stream.write_all(
            format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes(),
        )?;
        std::io::read_to_string(stream)
    };
    ask().is_ok_and(|reply| reply.contains("\"revision\""))
}

fn delay(from: u16, to: u16) {
    let listener = TcpListener::bind(("127.0.0.1", from)).unwrap();
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let Ok(server) = TcpStream::connect(("127.0.0.1", to)) else { continue };
            relay_late(client.try_clone().unwrap(), server.try_clone().unwrap());
            relay_late(server, client);
        }
    });
}

fn relay_late(mut from: TcpStream, mut to: TcpStream) {
    let (sender, receiver) = mpsc::channel::<(Instant, Vec<u8>)>();
    thread::spawn(move || {
        let mut buffer = [0; 16 << 10];
        while let Ok(read @ 1..) = from.read(&mut buffer) {
            _ = sender.send((Instant::now() + DELAY, buffer[..read].to_vec()));
        }
    });
    thread::spawn(move || {
        for (due, bytes) in receiver {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            if to.write_all(&bytes).is_err() {
                break;
            }
        }
        _ = to.shutdown(Shutdown::Both);
    });
}

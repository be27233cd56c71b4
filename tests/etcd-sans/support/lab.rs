//! Three real etcd members, each in a network namespace, so that each dials from its own address.
//!
//! A fourth namespace holds the bridge and runs the clients. None has a route to anywhere else.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use harness::{Daemon, Identity, Leaf, Pki, Plugin, Running, eventually, programs};
use tempfile::TempDir;

use super::{NAMES, address};

const HUB_ADDRESS: &str = "192.0.2.1";

/// What the peer URLs hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Dial {
    Names,
    Addresses,
}

pub fn host_name(member: usize) -> String {
    format!("{}.etcd.test", NAMES[member])
}

pub fn client_url(member: usize) -> String {
    format!("https://{}:2379", address(member))
}

/// A peer certificate for both usages.
pub fn peer(sans: &[&str]) -> Leaf {
    Leaf::new("peer").sans(sans).server().client()
}

pub struct Lab {
    // The servers end before their namespaces and folder do.
    members: [Option<Daemon>; 3],
    network: Network,
    dir: TempDir,
    etcd: PathBuf,
    etcdctl: PathBuf,
    dial: Dial,
    pub pki: Pki,
    /// For the members' next start.
    pub flags: Vec<String>,
}

impl Lab {
    /// A healthy cluster. On `None` the skip was announced.
    pub fn start(dial: Dial) -> Option<Self> {
        let (etcd, etcdctl) = (programs::require("etcd")?, programs::require("etcdctl")?);
        let mut lab = Self {
            members: Default::default(),
            network: Network::make()?,
            dir: TempDir::with_prefix("etcd-lab-").unwrap(),
            etcd,
            etcdctl,
            dial,
            pki: Pki::new("lab-ca"),
            flags: Vec::new(),
        };
        let mut hosts = "127.0.0.1 localhost\n".to_owned();
        for member in 0..3 {
            hosts += &format!("{} {}\n", address(member), host_name(member));
            let folder = lab.folder(member);
            fs::create_dir(&folder).unwrap();
            fs::write(folder.join("ca.crt"), &lab.pki.ca().cert_pem).unwrap();
            let serving = Leaf::new("server").sans([address(member)]).server().client();
            lab.pki.issue(&serving).write(&folder, "server");
        }
        fs::write(lab.path("hosts"), hosts).unwrap();
        fs::write(lab.path("ca.crt"), &lab.pki.ca().cert_pem).unwrap();
        lab.pki
            .issue(&Leaf::new("client").sans([HUB_ADDRESS]).client())
            .write(lab.dir.path(), "client");
        lab.heal();
        Some(lab)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// Its certificates, laid out as kubeadm does.
    pub fn folder(&self, member: usize) -> PathBuf {
        self.path(NAMES[member])
    }

    pub fn peer_url(&self, member: usize) -> String {
        let host = if self.dial == Dial::Names { host_name(member) } else { address(member) };
        format!("https://{host}:2380")
    }

    /// etcd reads the files again at each handshake.
    pub fn install(&self, member: usize, peer: &Identity) {
        peer.write(self.folder(member), "peer");
    }

    /// Gives every member a good certificate, and waits until each takes writes.
    pub fn heal(&mut self) {
        for member in 0..3 {
            // One that is starting would end if it read a new certificate with the old key.
            self.stop(member);
            self.install(member, &self.pki.issue(&peer(&[&host_name(member), &address(member)])));
        }
        for member in 0..3 {
            self.run(member);
        }
        for member in 0..3 {
            eventually("every member takes writes", || self.takes_writes(member));
        }
    }

    /// Starts the member, unless it runs.
    pub fn run(&mut self, member: usize) {
        if self.members[member].is_some() {
            return;
        }
        let cluster = [0, 1, 2].map(|it| format!("{}={}", NAMES[it], self.peer_url(it))).join(",");
        let mut words = self.enter(&self.network.member(member));
        words.push(self.etcd.display().to_string());
        let mut command = Command::new(&words[0]);
        command.env_clear().envs(harness::FRUGAL_GO);
        command.args(&words[1..]).current_dir(self.folder(member)).args([
            &format!("--name={}", NAMES[member]),
            &format!("--data-dir=../{}.data", NAMES[member]),
            &format!("--initial-cluster={cluster}"),
            &format!("--initial-advertise-peer-urls={}", self.peer_url(member)),
            &format!("--advertise-client-urls={}", client_url(member)),
            &format!("--listen-client-urls={}", client_url(member)),
            "--listen-peer-urls=https://0.0.0.0:2380",
            "--cert-file=server.crt",
            "--key-file=server.key",
            "--trusted-ca-file=ca.crt",
            "--client-cert-auth",
            "--peer-cert-file=peer.crt",
            "--peer-key-file=peer.key",
            "--peer-trusted-ca-file=ca.crt",
            "--peer-client-cert-auth",
            "--unsafe-no-fsync",
            "--logger=zap",
            // Only this level logs every failed dial.
            "--log-level=debug",
        ]);
        let log = self.path(&format!("{}.log", NAMES[member]));
        self.members[member] = Some(Daemon::start(command.args(&self.flags), log));
    }

    pub fn stop(&mut self, member: usize) {
        self.members[member] = None;
    }

    /// Makes every connection anew, with empty logs.
    pub fn restart_all(&mut self) {
        for (member, name) in NAMES.iter().enumerate() {
            self.stop(member);
            fs::write(self.path(&format!("{name}.log")), "").unwrap();
        }
        (0..3).for_each(|member| self.run(member));
    }

    pub fn log(&self, member: usize) -> String {
        self.members[member].as_ref().unwrap().log()
    }

    /// The words that run a program in a namespace, with the lab's names. `ip netns exec` gives
    /// it mounts of its own, so the machine's hosts file is untouched.
    fn enter(&self, namespace: &str) -> Vec<String> {
        let script = r#""$0" --bind "$1" /etc/hosts && shift && exec "$@""#;
        let (ip, mount, hosts) = (&self.network.ip, &self.network.mount, self.path("hosts"));
        let text = |path: &Path| path.display().to_string();
        [
            &text(ip),
            "netns",
            "exec",
            namespace,
            "/bin/sh",
            "-c",
            script,
            &text(mount),
            &text(&hosts),
        ]
        .map(String::from)
        .into()
    }

    /// A program that can reach the members, run in the lab's folder.
    pub fn client(&self, program: impl AsRef<Path>) -> Plugin {
        let words = self.enter(&self.network.hub());
        Plugin::new(&words[0]).args(&words[1..]).arg(program.as_ref()).current_dir(self.dir.path())
    }

    /// [`Self::client`], with the variables that OpenShift's etcdctl container has.
    pub fn with_variables(&self, program: impl AsRef<Path>, endpoints: &str) -> Plugin {
        self.client(program)
            .env("ETCDCTL_ENDPOINTS", endpoints)
            .env("ETCDCTL_CACERT", "ca.crt")
            .env("ETCDCTL_CERT", "client.crt")
            .env("ETCDCTL_KEY", "client.key")
    }

    pub fn etcdctl(&self, member: usize) -> Plugin {
        self.with_variables(&self.etcdctl, &client_url(member))
    }

    pub fn bare_etcdctl(&self) -> Plugin {
        self.client(&self.etcdctl)
    }

    /// Starts a write. Its limits are long, as a busy machine takes seconds to start etcdctl.
    pub fn write(&self, member: usize) -> Running {
        let put = ["put", "key", "value", "--command-timeout=20s", "--dial-timeout=20s"];
        self.etcdctl(member).args(put).spawn()
    }

    pub fn takes_writes(&mut self, member: usize) -> bool {
        let server = self.members[member].as_mut().unwrap();
        assert!(server.is_running(), "{} ended:\n{}", NAMES[member], server.log_tail());
        self.write(member).wait().code == 0
    }
}

/// The namespaces. Deleting one also deletes its interfaces.
struct Network {
    ip: PathBuf,
    mount: PathBuf,
    prefix: String,
}

impl Network {
    fn make() -> Option<Self> {
        programs::require_network_namespaces().then_some(())?;
        let prefix = format!("etcd-sans-{}-{:x}", std::process::id(), fastrand::u32(..));
        let network =
            Self { ip: programs::require("ip")?, mount: programs::require("mount")?, prefix };
        let hub = network.hub();
        network.ip(&format!("netns add {hub}"));
        network.ip(&format!("-n {hub} link add bridge0 up type bridge"));
        network.ip(&format!("-n {hub} address add {HUB_ADDRESS}/24 dev bridge0"));
        for member in 0..3 {
            let own = network.member(member);
            network.ip(&format!("netns add {own}"));
            network.ip(&format!(
                "-n {hub} link add port{member} type veth peer name eth0 netns {own}"
            ));
            network.ip(&format!("-n {hub} link set port{member} master bridge0 up"));
            network.ip(&format!("-n {own} address add {}/24 dev eth0", address(member)));
            network.ip(&format!("-n {own} link set eth0 up"));
            network.ip(&format!("-n {own} link set lo up"));
        }
        Some(network)
    }

    fn hub(&self) -> String {
        format!("{}-hub", self.prefix)
    }

    fn member(&self, member: usize) -> String {
        format!("{}-{}", self.prefix, NAMES[member])
    }

    fn ip(&self, line: &str) {
        let output = Command::new(&self.ip).args(line.split(' ')).output().unwrap();
        assert!(output.status.success(), "ip {line}: {}", String::from_utf8_lossy(&output.stderr));
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        for namespace in (0..3).map(|member| self.member(member)).chain([self.hub()]) {
            let _ = Command::new(&self.ip).args(["netns", "delete", &namespace]).output();
        }
    }
}

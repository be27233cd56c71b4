//! A real etcd, kube-apiserver and kube-controller-manager on loopback.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Condvar, Mutex};
use std::thread::{self, ThreadId};
use std::time::Duration;

use serde_json::json;
use tempfile::TempDir;

use crate::audit::{self, AuditEntry, Mark};
use crate::prepared::{Etcd, Prepared};
use crate::user::{self, Credential, User};
use crate::wait::{PATIENCE, poll};
use crate::{Api, Daemon, FRUGAL_GO, Leaf, Output, Pki, Plugin, Port, isolation, pods, programs};

const PROGRAMS: [&str; 4] = ["etcd", "kube-apiserver", "kube-controller-manager", "kubectl"];
const KUBELET_PROGRAMS: [&str; 4] = ["kubelet", "containerd", "findmnt", "mountpoint"];
/// As in a real cluster, a kubelet has only a node's rights, and must show a valid certificate.
const KUBELET_API_FLAGS: [&str; 6] = [
    "--authorization-mode=Node",
    "--enable-admission-plugins=NodeRestriction",
    "--kubelet-certificate-authority=ca.crt",
    "--kubelet-client-certificate=admin.crt",
    "--kubelet-client-key=admin.key",
    "--kubelet-preferred-address-types=InternalIP",
];

/// How a control plane differs from the default: OpenShift's types, and no signer.
#[derive(Default, Clone)]
#[must_use]
pub struct Options {
    signer: bool,
    kubelets: bool,
    pods: bool,
    plain: bool,
    untuned: bool,
    api_flags: Vec<String>,
}

impl Options {
    /// Also runs kube-controller-manager, which signs approved CSRs and approves none.
    pub fn signer(mut self) -> Self {
        self.signer = true;
        self
    }

    /// Plain Kubernetes: no custom resources.
    pub fn without_openshift(mut self) -> Self {
        self.plain = true;
        self
    }

    /// For a benchmark: the servers run with their defaults, not with those that save CPU.
    pub fn untuned(mut self) -> Self {
        self.untuned = true;
        self
    }

    /// One more kube-apiserver flag, as `--name=value`.
    pub fn api_flag(mut self, flag: impl Into<String>) -> Self {
        self.api_flags.push(flag.into());
        self
    }

    /// Runs `test` in namespaces of its own, where it may start a [`crate::Kubelet`]. The control
    /// plane has the signer and the node lifecycle controller. Make this the test's only statement.
    pub fn with_kubelets(self, test: impl FnOnce(&ControlPlane)) {
        if require_all(&[&PROGRAMS, &KUBELET_PROGRAMS]) {
            isolation::run(|| test(&self.start_for_kubelets()));
        }
    }

    /// Like [`Self::with_kubelets`], with the scheduler and all controllers. The test may start a
    /// [`crate::Worker`], which runs pods. Make this the test's only statement.
    pub fn with_pods(mut self, test: impl FnOnce(&ControlPlane)) {
        self.pods = true;
        if require_all(&[&PROGRAMS, &KUBELET_PROGRAMS, &pods::PROGRAMS]) {
            pods::isolate(|| {
                let plane = self.start_for_kubelets();
                let _scheduler = plane.start_scheduler();
                test(&plane);
            });
        }
    }

    fn start_for_kubelets(mut self) -> ControlPlane {
        (self.signer, self.kubelets) = (true, true);
        self.api_flags.extend(KUBELET_API_FLAGS.map(String::from));
        self.start().expect("its programs were found")
    }

    /// `None` means that a program is missing and the skip was announced: return from the test.
    pub fn start(mut self) -> Option<ControlPlane> {
        for program in PROGRAMS {
            programs::require(program)?;
        }
        let prepared = Prepared::of((self.plain, self.untuned, self.pods, &self.api_flags));
        let mut attempts = 1;
        let plane = loop {
            let plane = ControlPlane::prepare(self.clone());
            match plane.try_start(&prepared) {
                Ok(()) => break plane,
                // A program other than these tests took a port after it was reserved.
                Err(log) if attempts < 3 && log.contains("address already in use") => attempts += 1,
                // Another release of Kubernetes than the one that the tuning is for.
                Err(log) if !self.untuned && log.contains("unrecognized feature gate") => {
                    self.untuned = true;
                }
                Err(log) => panic!("{log}"),
            }
        };
        if self.signer {
            plane.start_signer();
        }
        Some(plane)
    }
}

fn require_all(lists: &[&[&str]]) -> bool {
    lists.concat().iter().all(|program| programs::require(program).is_some())
}

/// A throwaway control plane with RBAC and an audit log. Dropping it stops and deletes everything.
pub struct ControlPlane {
    // Fields drop in order: the servers end before their folder, ports and turn are given up.
    signer: Mutex<Option<Daemon>>,
    api_server: Mutex<Option<Daemon>>,
    etcd: Mutex<Option<Daemon>>,
    options: Options,
    pki: Pki,
    admin: User,
    kubeconfig: PathBuf,
    dir: TempDir,
    api_port: Port,
    etcd_port: Port,
    peer_port: Port,
    _turn: Turn,
}

impl ControlPlane {
    /// Starts one with the default [`Options`]. On `None`, return from the test.
    pub fn start() -> Option<Self> {
        Self::options().start()
    }

    pub fn options() -> Options {
        Options::default()
    }

    fn prepare(options: Options) -> Self {
        let turn = Turn::take();
        let dir = TempDir::with_prefix("triage-plane-").expect("make a scratch folder");
        let pki = Pki::new("test-ca");
        pki.ca().write(&dir, "ca");
        let serving = Leaf::new("kube-apiserver").sans([
            "127.0.0.1",
            "localhost",
            pods::Services::API_ADDRESS,
        ]);
        let serving = pki.issue(&serving.server());
        serving.write(&dir, "server");
        fs::write(dir.path().join("audit.yaml"), audit::POLICY).expect("write the audit policy");

        let api_port = Port::reserve();
        let url = loopback("https", &api_port);
        let identity = pki.issue(&Leaf::new("admin").organization("system:masters").client());
        identity.write(&dir, "admin");
        let server = user::Server {
            admin: Api::new(&url, pki.ca(), &identity),
            url,
            ca: pki.ca().clone(),
            serving,
            dir: dir.path().into(),
        };
        let admin = User::new("admin", Credential::Certificate(identity), server);
        Self {
            signer: Mutex::default(),
            api_server: Mutex::default(),
            etcd: Mutex::default(),
            options,
            pki,
            kubeconfig: admin.kubeconfig(),
            admin,
            dir,
            api_port,
            etcd_port: Port::reserve(),
            peer_port: Port::reserve(),
            _turn: turn,
        }
    }

    fn launch(&self, program: &str, flags: &[&str], more: &[String]) -> Daemon {
        let mut command = Command::new(programs::find(program).expect("found at the start"));
        command.env_clear().current_dir(self.dir()).args(flags).args(more);
        if !self.options.untuned {
            command.envs(FRUGAL_GO);
        }
        Daemon::start(&mut command, self.dir().join(format!("{program}.log")))
    }

    fn try_start(&self, prepared: &Prepared) -> Result<(), String> {
        let etcd = self.try_start_etcd()?;
        let is_restored = prepared.restore(&etcd);
        self.try_start_api()?;
        if !is_restored {
            if !self.options.plain {
                self.api().define_openshift();
            }
            self.let_kubelets_file_requests();
            prepared.save(&etcd);
        } else if !self.options.plain {
            self.api().await_openshift();
        }
        Ok(())
    }

    fn try_start_etcd(&self) -> Result<Etcd, String> {
        let client = loopback("http", &self.etcd_port);
        let peer = loopback("http", &self.peer_port);
        let flags = [
            "--data-dir=etcd",
            "--unsafe-no-fsync",
            // A lone member only waits this out at its start. It cannot lose an election.
            "--heartbeat-interval=40",
            "--election-timeout=200",
            &format!("--listen-client-urls={client}"),
            &format!("--advertise-client-urls={client}"),
            &format!("--listen-peer-urls={peer}"),
            &format!("--initial-advertise-peer-urls={peer}"),
            &format!("--initial-cluster=default={peer}"),
        ];
        let (mut server, etcd) = (self.launch("etcd", &flags, &[]), Etcd::new(client));
        let is_up = poll(PATIENCE, || {
            if !server.is_running() {
                return Some(false);
            }
            etcd.answers().then_some(true)
        });
        if is_up != Some(true) {
            return Err(format!("etcd did not start\n{}", server.log_tail()));
        }
        *self.etcd.lock().unwrap() = Some(server);
        Ok(etcd)
    }

    fn try_start_api(&self) -> Result<(), String> {
        let flags = [
            &format!("--etcd-servers={}", loopback("http", &self.etcd_port)),
            &format!("--secure-port={}", self.api_port.number()),
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            // The endpoint reconciler refuses a loopback address.
            "--endpoint-reconciler-type=none",
            "--service-cluster-ip-range=127.1.0.0/24",
            "--tls-cert-file=server.crt",
            "--tls-private-key-file=server.key",
            "--client-ca-file=ca.crt",
            "--service-account-issuer=https://127.0.0.1",
            "--service-account-key-file=server.crt",
            "--service-account-signing-key-file=server.key",
            "--authorization-mode=RBAC",
            "--audit-policy-file=audit.yaml",
            "--audit-log-path=audit.log",
            // Rotation would move the marks.
            "--audit-log-maxsize=100000",
        ];
        let mut more = self.options.api_flags.clone();
        if !self.options.pods {
            // No controller is there to make the service accounts that pods would need.
            more.push("--disable-admission-plugins=ServiceAccount".into());
        }
        if !self.options.untuned {
            // It only refines throttling, and costs a fifth of the start.
            more.push("--feature-gates=SizeBasedListCostEstimate=false".into());
        }
        let mut server = self.launch("kube-apiserver", &flags, &more);
        let mut etcd = self.etcd.lock().unwrap();
        let etcd = etcd.as_mut().expect("etcd was started");
        let api = self.api();
        let ready = poll(PATIENCE, || {
            if !server.is_running() || !etcd.is_running() {
                return Some(false);
            }
            let answers = |path| api.try_get(path).is_ok();
            (answers("/readyz") && answers("/api/v1/namespaces/default")).then_some(true)
        });
        if ready != Some(true) {
            return Err(format!(
                "the control plane did not start\n----- etcd\n{}\n----- kube-apiserver\n{}",
                etcd.log_tail(),
                server.log_tail()
            ));
        }
        *self.api_server.lock().unwrap() = Some(server);
        Ok(())
    }

    /// Installers grant this; a bare API server does not.
    fn let_kubelets_file_requests(&self) {
        let role = json!({"kind": "ClusterRole", "rules": [{
            "apiGroups": ["certificates.k8s.io"],
            "resources": ["certificatesigningrequests"],
            "verbs": ["create", "get", "list", "watch"],
        }]});
        for group in [
            "system:nodes",
            "system:bootstrappers",
            "system:serviceaccounts:openshift-machine-config-operator",
        ] {
            user::grant(&self.api(), "Group", group, &role);
        }
    }

    /// The CPU time that the API server and etcd have used.
    pub fn cpu_seconds(&self) -> f64 {
        let of = |server: &Mutex<Option<Daemon>>| {
            server.lock().unwrap().as_ref().map(Daemon::cpu_seconds)
        };
        [&self.api_server, &self.etcd].into_iter().filter_map(of).sum()
    }

    /// Kills the API server. etcd keeps its data.
    pub fn stop_api(&self) {
        self.api_server.lock().unwrap().take();
    }

    /// Starts the API server again on the same port, and waits until it is ready.
    pub fn start_api(&self) {
        self.stop_api();
        if let Err(log) = self.try_start_api() {
            panic!("{log}");
        }
        if !self.options.plain {
            self.api().await_openshift();
        }
    }

    fn etcd_client(&self) -> Etcd {
        Etcd::new(loopback("http", &self.etcd_port))
    }

    /// Puts an object into etcd itself, with fields that the API server would set: an old
    /// `creationTimestamp`. `key` is as `certificatesigningrequests/NAME`.
    pub fn store(&self, key: &str, object: &serde_json::Value) {
        let mut object = object.clone();
        object["metadata"]["resourceVersion"] = "".into();
        self.etcd_client().put(&format!("/registry/{key}"), &object.to_string());
    }

    pub fn back_up_etcd(&self) {
        Prepared::at(self.dir().join("backup.json")).save(&self.etcd_client());
    }

    /// Starts a new etcd with the keys of that backup, and makes this many other writes before the
    /// API server is back. Its revisions begin again.
    pub fn restore_etcd(&self, other_writes: usize) {
        self.stop_api();
        self.etcd.lock().unwrap().take();
        fs::remove_dir_all(self.dir().join("etcd")).expect("remove etcd's data");
        let etcd = self.try_start_etcd().unwrap_or_else(|log| panic!("{log}"));
        assert!(Prepared::at(self.dir().join("backup.json")).restore(&etcd), "there is no backup");
        (0..other_writes).for_each(|_| etcd.put("/other", ""));
        self.start_api();
    }

    /// Starts kube-controller-manager. It signs whatever is approved, earlier or later.
    pub fn start_signer(&self) {
        self.start_signer_for(Duration::from_hours(365 * 24));
    }

    /// Starts it again. From now on, a certificate lasts this long.
    pub fn start_signer_for(&self, life: Duration) {
        self.stop_signer();
        let controllers: &[&str] = if self.options.pods {
            &pods::CONTROLLER_FLAGS
        } else if self.options.kubelets {
            &["--controllers=csrsigning,nodelifecycle"]
        } else {
            &["--controllers=csrsigning"]
        };
        let flags = [
            &format!("--kubeconfig={}", self.kubeconfig.display()),
            &format!("--cluster-signing-duration={}s", life.as_secs()),
            "--leader-elect=false",
            "--secure-port=0",
            "--cluster-signing-cert-file=ca.crt",
            "--cluster-signing-key-file=ca.key",
        ];
        let flags = [&flags, controllers].concat();
        *self.signer.lock().unwrap() = Some(self.launch("kube-controller-manager", &flags, &[]));
    }

    fn start_scheduler(&self) -> Daemon {
        let kubeconfig = format!("--kubeconfig={}", self.kubeconfig.display());
        self.launch(
            "kube-scheduler",
            &[&kubeconfig, "--leader-elect=false", "--secure-port=0"],
            &[],
        )
    }

    pub(crate) fn has_pods(&self) -> bool {
        self.options.pods
    }

    pub fn stop_signer(&self) {
        self.signer.lock().unwrap().take();
    }

    pub(crate) fn is_openshift(&self) -> bool {
        !self.options.plain
    }

    /// `https://127.0.0.1:PORT`.
    pub fn url(&self) -> &str {
        &self.admin.server.url
    }

    /// A scratch folder, which also holds `ca.crt` and the servers' logs.
    pub fn dir(&self) -> &Path {
        self.dir.path()
    }

    /// The authority behind the server's certificate, the users' and the signer's.
    pub fn pki(&self) -> &Pki {
        &self.pki
    }

    /// A client with every right.
    pub fn api(&self) -> Api {
        self.admin.server.admin.clone()
    }

    /// The user `admin`, in `system:masters`.
    pub fn admin(&self) -> User {
        self.admin.clone()
    }

    /// The admin's kubeconfig file.
    pub fn kubeconfig(&self) -> &Path {
        &self.kubeconfig
    }

    /// Runs the real kubectl as the admin. The exit code is the caller's to check.
    pub fn kubectl(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Output {
        Plugin::new(programs::find("kubectl").expect("found at the start"))
            .kubeconfig(self.kubeconfig())
            .env("KUBECACHEDIR", self.dir().join("kubectl-cache"))
            .args(args)
            .run()
    }

    /// The present end of the audit log.
    pub fn mark(&self) -> Mark {
        audit::mark(&self.dir().join("audit.log"))
    }

    /// Every request so far, but for the server's own.
    pub fn audit(&self) -> Vec<AuditEntry> {
        self.audit_since(Mark::default())
    }

    pub fn audit_since(&self, mark: Mark) -> Vec<AuditEntry> {
        audit::since(&self.dir().join("audit.log"), mark)
    }

    /// The requests since `mark` whose user agent starts with `agent`.
    pub fn requests_by(&self, agent: &str, mark: Mark) -> Vec<AuditEntry> {
        let mut entries = self.audit_since(mark);
        entries.retain(|entry| entry.user_agent.starts_with(agent));
        entries
    }

    /// Those of them that are writes, refused ones included.
    ///
    /// Panics if that agent never made any request, since a misspelt name would show no writes.
    #[track_caller]
    pub fn writes_by(&self, agent: &str, mark: Mark) -> Vec<AuditEntry> {
        let mut entries = self.requests_by(agent, mark);
        assert!(
            !entries.is_empty() || !self.requests_by(agent, Mark::default()).is_empty(),
            "no request ever had the user agent {agent:?}; to show that, use `requests_by`"
        );
        entries.retain(AuditEntry::is_write);
        entries
    }
}

fn loopback(scheme: &str, port: &Port) -> String {
    format!("{scheme}://127.0.0.1:{}", port.number())
}

/// The right to run a control plane, which at most four tests have at once.
struct Turn(ThreadId);

static HOLDERS: Mutex<Vec<ThreadId>> = Mutex::new(Vec::new());
static RELEASED: Condvar = Condvar::new();

impl Turn {
    fn take() -> Self {
        let me = thread::current().id();
        // A test's second control plane does not wait: such tests could wait for each other.
        let must_wait = |holders: &mut Vec<ThreadId>| holders.len() >= 4 && !holders.contains(&me);
        let holders = RELEASED.wait_while(HOLDERS.lock().unwrap(), must_wait);
        holders.unwrap().push(me);
        Self(me)
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        let mut holders = HOLDERS.lock().unwrap();
        if let Some(place) = holders.iter().position(|&holder| holder == self.0) {
            holders.swap_remove(place);
        }
        RELEASED.notify_all();
    }
}

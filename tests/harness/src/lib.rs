//! Test support: a real control plane on loopback, a runner for the plugins, and folder examples.
//!
//! Everything is blocking, and panics with a full message unless its name starts with `try_`.
//!
//! # Examples that need no cluster
//!
//! ```ignore
//! const BIN: &str = env!("CARGO_BIN_EXE_kubectl-csr-audit");
//!
//! #[test]
//! fn examples() {
//!     harness::examples::run(BIN, "csr-audit");
//!     let shown: BTreeSet<String> = harness::examples::codes(BIN, "csr-audit");
//!     let runs: Vec<Output> = harness::examples::outputs(BIN, "csr-audit", "one-case");
//! }
//! ```
//!
//! A case is a folder `tests/examples/<plugin>/<case>/` with its files in `input/` and a file
//! `commands`: `#` lines that say what the case is, then one line of arguments per run, such as
//! `-f input -o json` or `-f - < input/csrs.json`. `INSTA_UPDATE=always` writes its `expected.snap`,
//! and `EXAMPLE=word` runs only the cases whose name holds that word. Each JSON report must
//! match its schema in `docs/schemas/`, and a missing schema is a failure.
//!
//! # Sweeps for a false all-clear
//!
//! ```ignore
//! let healthy = root().join("tests/examples/fallback/healthy");
//! sweeps::damage(BIN, &healthy, &["-f", "input", "--now", "…"], |_| true).assert_clean(20);
//! sweeps::loss(BIN, "fallback").assert_clean(100);
//! sweeps::suggested_writes(BIN, "fallback").assert_clean(5);
//! ```
//!
//! # Running a plugin
//!
//! ```ignore
//! // An empty HOME, PATH and environment, in a scratch folder that lives as long as `plugin`.
//! let plugin = Plugin::new(BIN).kubeconfig(plane.kubeconfig());
//! // Every setter gives a changed copy, so `plugin` can be used again.
//! let output = plugin.args(["-o", "json"]).env("NO_COLOR", "1").stdin("…").run();
//! output.assert_code(3).assert_stdout("csr-waiting").assert_stderr("…").assert_lacks("secret");
//! output.assert_finding("csr-waiting").assert_no_finding("csr-invalid");
//! let (report, codes, skipped) = (output.json(), output.codes(), output.skipped());
//! let saved = plugin.dir().join("saved.tar.gz");
//!
//! let mut running = plugin.args(["approve", "--yes"]).spawn();
//! running.wait_for("approved"); // or running.stdout(), .stderr(), .is_running(), .signal("INT")
//! let output = running.kill(); // kill -9; or running.wait(), running.wait_within(limit)
//! ```
//!
//! # A control plane
//!
//! ```ignore
//! let Some(plane) = ControlPlane::start() else { return }; // None: skipped, loudly
//! // ControlPlane::options().signer().without_openshift().api_flag("--x=y").untuned().start()
//!
//! let api = plane.api(); // cluster admin; Clone + Send + Sync
//! let node = api.create(&json!({"apiVersion": "v1", "kind": "Node", …, "status": {…}}));
//! api.create_from(path); // every object of a YAML or JSON file, lists included
//! api.get("/api/v1/nodes/a");
//! api.list("/api/v1/nodes");
//! api.patch(&node, &json!({"spec": {…}})); // a merge patch; an object or a path names the target
//! api.patch_status(&node, &json!({"status": {…}}));
//! api.delete(&node);
//! api.try_get(&node); // Result<Value, ApiError { code, message }>; likewise the others
//! api.as_user("system:node:a", &["system:nodes"]).create(&csr);
//! api.approve("csr-name");
//! api.define("example.com", "v1", "Widget", "widgets", Scope::Cluster); // one more CRD
//!
//! plane.kubeconfig(); // the admin's
//! plane.user("nobody").kubeconfig(); // a client certificate, no rights
//! plane.user("reader").allow(&json!([{"apiGroups": [""], "resources": ["nodes"], "verbs": ["list"]}]));
//! plane.user("least").allow_manifests(root().join("docs/rbac/x.yaml")).kubeconfig();
//! plane.token_user("robot").token(); // a service account with a bearer token
//! plane.admin().kubeconfig_via("https://127.0.0.1:1234");
//!
//! let mark = plane.mark();
//! plane.audit_since(mark); // Vec<AuditEntry>; also plane.audit()
//! plane.requests_by("kubectl-csr-audit", mark); // by the start of the user agent
//! plane.writes_by("kubectl-csr-audit", mark);
//!
//! plane.stop_api(); plane.start_api(); plane.stop_signer(); plane.start_signer();
//! plane.back_up_etcd(); plane.restore_etcd(0); plane.store("certificatesigningrequests/a", &csr);
//! plane.kubectl(["get", "csr", "-o", "yaml"]).stdout;
//! eventually("the certificate is issued", || api.get(&csr)["status"]["certificate"].is_string());
//! ```
//!
//! As in a real cluster, the groups `system:nodes`, `system:bootstrappers` and
//! `system:serviceaccounts:openshift-machine-config-operator` may file CSRs. At most
//! four tests of a process have a control plane at once; the others wait in `start`.
//!
//! Each control plane is the test's own. It starts from the etcd keys that the first one with the
//! same options left in `target/prepared-etcd`, so its roles and CRDs may be older than the test.
//!
//! # Real kubelets
//!
//! ```ignore
//! // The test runs again in namespaces of its own, so this is its only statement. It may be skipped.
//! ControlPlane::options().with_kubelets(|plane| {
//!     plane.start_signer_for(Duration::from_secs(90)); // the life of the next certificates
//!     let mut kubelet = Kubelet::start(plane, "w0", "10.0.0.20"); // it files a bootstrap CSR
//!     kubelet.await_working(); // Ready, and the API server reaches it over verified TLS
//!     kubelet.client_certificate(); // from its own folder; likewise serving_certificate()
//!     kubelet.stop();
//!     kubelet.eventually("it is missed", |it| it.ready().as_deref() == Some("Unknown"));
//!     kubelet.restart();
//! });
//! ```
//!
//! # Real pods
//!
//! ```ignore
//! // Likewise the test's only statement. The scheduler and all controllers run.
//! ControlPlane::options().with_pods(|plane| {
//!     let mut worker = Worker::start(plane, "worker-1"); // it takes pods when this returns
//!     let pod = plane.api().create(&json!({…, "image": Worker::IMAGE, "command": ["false"]}));
//!     plane.api().await_crash_loop(&pod, 3); // CrashLoopBackOff after 3 restarts, in about 15 s
//!     plane.kubectl(["logs", "crash", "--previous"]).stdout;
//!     worker.cut_power();
//!     eventually("it is missed", || worker.ready().as_deref() == Some("Unknown")); // about 12 s
//! });
//! ```
//!
//! Each worker has the image `localhost/busybox:1`, and [`ControlPlane::add_image`] packs others.
//! [`Services`] stands in for DNS and kube-proxy. Without it there are none, privileged pods are
//! refused, and nothing is evicted for lack of disk or memory. A failing container restarts every
//! 10 to 15 seconds, and its state is mostly `terminated`, not `CrashLoopBackOff`.
//!
//! Where the kernel has no cgroup v1 or starts no container, the test is skipped even with `--no-skip`.
//!
//! # A faulty network
//!
//! ```ignore
//! let proxy = FaultyProxy::start(&plane.admin()); // TLS; or start_plain. It acts as that user
//! let plugin = Plugin::new(BIN).kubeconfig(proxy.kubeconfig());
//! proxy.once(Fault::LostReply, |request| request.path().ends_with("/approval"));
//! proxy.always(Fault::Stall, |_| true); // a stalled server
//! proxy.before(Request::is_write, move || api.delete(&csr)); // a change between plan and write
//! proxy.page_size(2); // so that a short list has continue tokens
//! proxy.random(seed, 0.2, Fault::ALL); // watches pass untouched
//! proxy.kill_at_each_step(&write, 2, || reset(), |second_run| check(second_run));
//! proxy.calm();
//! proxy.injected(); // BTreeMap<Fault, usize>; also proxy.requests(), proxy.count(Request::is_write)
//!
//! // A report must be whole after a passing fault, and incomplete when nodes cannot be read.
//! proxy.assert_whole_and_incomplete(&plugin, "nodes", |report| {
//!     let is_whole = !report.assert_no_false_alarm(&truth).admits_gaps(&truth);
//!     assert!(!is_whole || report.codes() == truth.codes());
//!     is_whole
//! });
//! ```
//!
//! The faults are `TooManyRequests`, `Forbidden`, `ServerError`, `ExpiredContinue`, `Stall`,
//! `StallMidBody`, `ResetMidBody` and `LostReply`.
//!
//! # Certificates, programs and servers of your own
//!
//! ```ignore
//! let pki = Pki::new("etcd-signer"); // pki.ca().cert_pem
//! let peer = pki.issue(&Leaf::new("peer").sans(["10.0.0.1", "a.example"]).server().client());
//! let (cert_file, key_file) = peer.write(dir, "peer"); // or peer.cert_pem, peer.key_pem
//! let pem = Leaf::new("system:node:a").organization("system:nodes").request(); // a new key each time
//!
//! let Some(etcd) = programs::require("etcd") else { return };
//! if !programs::require_network_namespaces() { return }
//! let port = Port::reserve(); // free, and no other test's until dropped
//! let daemon = Daemon::start(Command::new(etcd).envs(FRUGAL_GO), log_file); // dies with the test
//! ```

mod api;
mod audit;
mod chromium;
mod control_plane;
mod crds;
mod daemon;
pub mod examples;
mod isolation;
mod kubelet;
mod monitoring;
mod output;
mod pki;
mod plugin;
mod pods;
mod prepared;
pub mod programs;
mod proxy;
pub mod sweeps;
mod tls;
mod user;
mod wait;

use std::path::Path;

pub use api::{Api, ApiError, Target};
pub use audit::{AuditEntry, Mark};
pub use chromium::Chromium;
pub use control_plane::{ControlPlane, Options};
pub use crds::Scope;
pub use daemon::{Daemon, FRUGAL_GO, Port};
pub use isolation::{run as isolated, this_test};
pub use kubelet::Kubelet;
pub use monitoring::Monitoring;
pub use output::Output;
pub use pki::{Identity, Leaf, Pki};
pub use plugin::{Plugin, Running};
pub use pods::{Services, Worker};
pub use proxy::{Fault, FaultyProxy, Request};
pub use tls::server as tls_server;
pub use user::User;
pub use wait::{PATIENCE, eventually, eventually_some};

/// The root of the workspace.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .ancestors()
        .nth(2)
        .expect("the harness is in tests/harness")
}

/// Each file below a folder, with its relative path, in sorted order.
pub fn files(folder: &Path) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    let read = |path: &Path| {
        (path.strip_prefix(folder).unwrap().display().to_string(), std::fs::read(path).unwrap())
    };
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| read(entry.path())).collect()
}

/// Makes a property test draw the same cases on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(1);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}

/// The `sh` blocks of a page in `docs/runbooks`.
pub fn runbook(file: &str) -> Vec<String> {
    let page = std::fs::read_to_string(root().join("docs/runbooks").join(file)).expect(file);
    page.split("```sh\n")
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .map(str::to_owned)
        .collect()
}

//! A real kubelet leaves the machine as it was.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, thread};

use harness::{ControlPlane, Daemon, Kubelet, PATIENCE, eventually, programs};

/// Set for the copy of the test that is killed. It makes this file once its kubelet works.
const SIGNAL: &str = "CLUSTER_TRIAGE_TEST_SIGNAL_FILE";
/// What a kubelet sets when it starts.
const SETTINGS: [&str; 7] = [
    "kernel/hostname",
    "kernel/keys/root_maxbytes",
    "kernel/keys/root_maxkeys",
    "kernel/panic",
    "kernel/panic_on_oops",
    "vm/overcommit_memory",
    "vm/panic_on_oom",
];
/// What a kubelet and containerd create when they start.
const FOLDERS: [&str; 8] = [
    "/etc/cni",
    "/opt/containerd",
    "/run/containerd",
    "/usr/libexec/kubernetes",
    "/var/lib/containerd",
    "/var/lib/kubelet",
    "/var/log/containers",
    "/var/log/pods",
];

#[derive(Debug, PartialEq)]
struct Machine {
    settings: BTreeMap<&'static str, String>,
    folders: Vec<&'static str>,
    mounts: BTreeSet<Mount>,
    /// Near the top, where a kubelet makes them. Deeper ones come and go with other programs.
    cgroups: BTreeSet<PathBuf>,
    has_the_address: bool,
    scratch_folders: usize,
}

impl Machine {
    fn read() -> Self {
        let setting = |name| (name, fs::read_to_string(format!("/proc/sys/{name}")).unwrap());
        let mut mounts = mounts("self");
        // Other tests name their network namespaces there.
        mounts.retain(|mount| !mount.target.starts_with("/run/netns"));
        let hierarchies = mounts.iter().filter(|mount| mount.kind.starts_with("cgroup"));
        let cgroups = hierarchies.flat_map(|mount| folders_in(&mount.target));
        // A test with pods may run at the same time.
        let is_for_pods = |path: &PathBuf| path.to_string_lossy().contains("/triage-pods-");
        let is_scratch = |path: &PathBuf| path.to_string_lossy().contains("/triage-");
        Self {
            settings: SETTINGS.map(setting).into(),
            folders: FOLDERS.into_iter().filter(|it| Path::new(it).exists()).collect(),
            cgroups: cgroups.filter(|path| !is_for_pods(path)).collect(),
            mounts,
            has_the_address: std::net::UdpSocket::bind("198.51.100.7:0").is_ok(),
            scratch_folders: folders_in("/dev/shm").filter(is_scratch).count(),
        }
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Mount {
    target: String,
    kind: String,
    is_writable: bool,
}

/// Of the mounts at one place, only the last can be reached.
fn mounts(process: &str) -> BTreeSet<Mount> {
    let table = fs::read_to_string(format!("/proc/{process}/mounts")).unwrap();
    let rows = table.lines().map(|line| line.split(' ').collect::<Vec<_>>());
    let by_target: BTreeMap<_, _> = rows.map(|row| (row[1], row)).collect();
    let mount = |row: Vec<&str>| Mount {
        target: row[1].into(),
        kind: row[2].into(),
        is_writable: row[3].starts_with("rw"),
    };
    by_target.into_values().map(mount).collect()
}

fn folders_in(folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.is_dir())
}

fn of_process(id: &str, file: &str) -> String {
    String::from_utf8_lossy(&fs::read(format!("/proc/{id}/{file}")).unwrap_or_default()).into()
}

/// The ids of the running processes, each with its namespace of process ids.
fn processes() -> impl Iterator<Item = (String, PathBuf)> {
    folders_in("/proc").filter_map(|path| {
        let id = path.file_name()?.to_str()?.parse::<u32>().ok()?.to_string();
        let namespace = fs::read_link(path.join("ns/pid")).ok()?;
        (!of_process(&id, "cmdline").is_empty()).then_some((id, namespace))
    })
}

fn run_a_kubelet_until_killed(signal: &Path) {
    ControlPlane::options().without_openshift().with_kubelets(|plane| {
        let mut kubelet = Kubelet::start(plane, "n0", "198.51.100.7");
        let api = plane.api();
        kubelet.eventually("it works", |kubelet| {
            for csr in api.list("/apis/certificates.k8s.io/v1/certificatesigningrequests") {
                if csr["status"]["conditions"].is_null() {
                    api.approve(csr["metadata"]["name"].as_str().unwrap());
                }
            }
            kubelet.ready().as_deref() == Some("True")
        });
        fs::write(signal, "").unwrap();
        // Longer than the test waits for its end.
        thread::sleep(2 * PATIENCE);
    });
}

#[test]
fn a_killed_test_leaves_the_machine_as_it_was() {
    if let Some(signal) = env::var_os(SIGNAL) {
        return run_a_kubelet_until_killed(signal.as_ref());
    }
    let before = Machine::read();
    let dir = tempfile::tempdir().unwrap();
    let signal = dir.path().join("working");
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(harness::this_test()).env(SIGNAL, &signal);
    command.env_remove("CLUSTER_TRIAGE_NO_SKIP").env_remove("CLUSTER_TRIAGE_SKIP_LIST");
    let mut test = Daemon::start(&mut command, dir.path().join("log"));
    eventually("its kubelet works", || signal.exists() || !test.is_running());
    let log = test.log();
    if let Some(line) = log.lines().find(|line| line.starts_with("SKIPPED")) {
        let (why, remedy) = line.split_once(": ").unwrap().1.split_once("; ").unwrap();
        return programs::skip(why, remedy);
    }
    assert!(signal.exists(), "{log}");

    // The servers get no variables, but they share a namespace with a process that has this one.
    let is_marked = |id: &str| of_process(id, "environ").contains(signal.to_str().unwrap());
    let own = fs::read_link("/proc/self/ns/pid").unwrap();
    let marked = processes().filter(|(id, namespace)| is_marked(id) && *namespace != own);
    let namespaces: BTreeSet<PathBuf> = marked.map(|(_, namespace)| namespace).collect();
    let started: Vec<(String, PathBuf)> =
        processes().filter(|(id, it)| is_marked(id) || namespaces.contains(it)).collect();
    let named = |name: &str| {
        let found = started.iter().find(|(id, _)| of_process(id, "comm").trim() == name);
        &found.unwrap_or_else(|| panic!("no {name} runs")).0
    };
    for id in ["kubelet", "containerd", "kube-apiserver", "etcd"].map(named) {
        assert_eq!(of_process(id, "cgroup"), of_process("self", "cgroup"));
        let routes = of_process(id, "net/route");
        assert_eq!(routes.lines().skip(1).collect::<Vec<_>>(), [""; 0], "it has a way out");
    }
    // This holds even on a machine that already has the settings and folders of a kubelet.
    let seen = mounts(named("kubelet"));
    let guarded: Vec<&Mount> = (seen.iter())
        .filter(|it| it.kind.starts_with("cgroup") || ["/", "/proc/sys"].contains(&&*it.target))
        .collect();
    assert!(guarded.len() > 2 && guarded.iter().all(|it| !it.is_writable), "{guarded:#?}");
    assert_eq!(Machine::read(), before);

    drop(test);
    eventually("all its processes have ended", || !processes().any(|it| started.contains(&it)));
    assert_eq!(Machine::read(), before);
}

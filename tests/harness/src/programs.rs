//! Finding the programs that tests run, and skipping loudly without them.

use std::env;
use std::io::{Write, stderr};
use std::path::PathBuf;
use std::process::Command;

/// Looks in `KUBEBUILDER_ASSETS`, in `target/tools/bin` and on `PATH`.
pub fn find(name: &str) -> Option<PathBuf> {
    folders().into_iter().map(|folder| folder.join(name)).find(|path| path.is_file())
}

pub(crate) fn folders() -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = Vec::new();
    folders.extend(env::var_os("KUBEBUILDER_ASSETS").map(PathBuf::from));
    folders.push(crate::root().join("target/tools/bin"));
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    // The kubectl beside the server has the server's version; one elsewhere may be a wrapper.
    folders.sort_by_key(|folder| !folder.join("kube-apiserver").is_file());
    folders
}

/// Like [`find`], but a missing program is a [`skip`]: return from the test on `None`.
pub fn require(name: &str) -> Option<PathBuf> {
    let found = match name {
        "chromium" => ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(find),
        _ => find(name),
    };
    if found.is_none() {
        skip(&format!("{name} was not found"), &how_to_get(name));
    }
    found
}

/// Whether `ip netns add` can work here. If not it is a [`skip`]: return from the test on `false`.
pub fn require_network_namespaces() -> bool {
    let Some(ip) = require("ip") else {
        return false;
    };
    let name = format!("probe-{}-{:x}", std::process::id(), fastrand::u32(..));
    let netns = |verb| {
        let output = Command::new(&ip).args(["netns", verb, &name]).output();
        output.is_ok_and(|output| output.status.success())
    };
    let works = netns("add") && netns("delete");
    if !works {
        skip("network namespaces cannot be made", "run the tests as root on Linux");
    }
    works
}

/// Says on the real standard error that the calling test is skipped, or panics when
/// `CLUSTER_TRIAGE_NO_SKIP=1`. `cargo xtask test` repeats these lines at its end.
pub fn skip(why: &str, remedy: &str) {
    let line = skip_line(why, remedy);
    let forbidden = env::var_os("CLUSTER_TRIAGE_NO_SKIP").is_some_and(|value| value == "1");
    assert!(!forbidden, "CLUSTER_TRIAGE_NO_SKIP=1 forbids this: {line}");
    announce(&line);
}

/// A [`skip`] that `CLUSTER_TRIAGE_NO_SKIP=1` allows, because nothing can be installed to mend it.
pub(crate) fn skip_for_the_kernel(why: &str, remedy: &str) {
    announce(&skip_line(why, remedy));
}

fn skip_line(why: &str, remedy: &str) -> String {
    let thread = std::thread::current();
    format!("SKIPPED {}: {why}; {remedy}\n", thread.name().unwrap_or("a test"))
}

fn announce(line: &str) {
    // The test runner captures `eprintln!`, but not writes to the handle.
    let _ = write!(stderr(), "\n{line}");
    if let Some(list) = env::var_os("CLUSTER_TRIAGE_SKIP_LIST") {
        let file = std::fs::File::options().create(true).append(true).open(list);
        file.and_then(|mut file| file.write_all(line.as_bytes()))
            .expect("append to the list of skipped tests");
    }
}

fn how_to_get(name: &str) -> String {
    match name {
        "etcd" | "etcdctl" | "kube-apiserver" | "kube-controller-manager" | "kubeadm"
        | "kube-scheduler" | "kubectl" | "kubelet" | "oc" | "actionlint" => {
            "put it on PATH or in KUBEBUILDER_ASSETS, or install micromamba and run `cargo xtask tools`"
                .into()
        }
        "containerd" | "containerd-shim-runc-v2" | "ctr" | "runc" | "busybox-static"
        | "cni-bridge" | "cni-host-local" | "cni-loopback" | "promtool"
        | "prometheus-pushgateway" => {
            "put it on PATH, or run `cargo xtask tools` on Debian or Ubuntu".into()
        }
        "unshare" | "findmnt" | "mountpoint" => "install util-linux".into(),
        "ip" => "install iproute2".into(),
        _ => format!("install {name} and put it on PATH"),
    }
}

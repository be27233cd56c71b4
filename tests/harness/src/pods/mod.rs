//! Nodes that run real pods, with runc and a bridge.

mod cgroup;
mod services;

use std::path::Path;
use std::process::{Command, Output};
use std::sync::atomic::{AtomicU8, Ordering};
use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::kubelet::{CONFINE, HOST};
use crate::{Api, ControlPlane, Kubelet, eventually, isolation, programs};
use cgroup::Cgroup;
pub use services::Services;

/// What pods need beyond a kubelet's programs.
pub(crate) const PROGRAMS: [&str; 10] = [
    "kube-scheduler",
    "containerd-shim-runc-v2",
    "ctr",
    "runc",
    "busybox-static",
    "cni-bridge",
    "cni-host-local",
    "cni-loopback",
    "sha256sum",
    "tar",
];
pub(crate) const CONTROLLER_FLAGS: [&str; 7] = [
    "--controllers=*",
    "--root-ca-file=ca.crt",
    // It would make this folder in /usr.
    "--flex-volume-plugin-dir=volume-plugins",
    // A worker reports every 2 seconds. With less grace, a busy machine's would be missed.
    "--node-monitor-grace-period=12s",
    "--node-monitor-period=1s",
    // The default of 20 requests a second makes the start wait.
    "--kube-api-qps=200",
    "--kube-api-burst=200",
];
const PACK: &str = include_str!("pack.sh");
const RUNTIME: &str = include_str!("runtime.sh");

/// A node that runs pods. Dropping it cuts its power.
pub struct Worker(Kubelet);

impl Worker {
    /// Every worker has this image, and those of [`ControlPlane::add_image`]. Any other fails to be
    /// pulled.
    pub const IMAGE: &str = "localhost/busybox:1";

    /// Boots a node, and waits until it takes pods. The control plane must come from
    /// [`crate::Options::with_pods`].
    #[must_use = "dropping it cuts its power"]
    pub fn start(plane: &ControlPlane, name: &str) -> Self {
        // An isolated test has its process and its network to itself.
        static NEXT: AtomicU8 = AtomicU8::new(1);
        assert!(plane.has_pods(), "a worker runs only inside `with_pods`");
        let address = format!("192.0.2.{}", NEXT.fetch_add(1, Ordering::Relaxed));
        let mut kubelet = Kubelet::start_joined(plane, name, &address, boot);
        kubelet.await_working();
        let api = plane.api();
        kubelet.eventually("its taints are gone", |_| {
            api.get(format!("/api/v1/nodes/{name}"))["spec"]["taints"].is_null()
        });
        for needed in ["serviceaccounts/default", "configmaps/kube-root-ca.crt"] {
            let path = format!("/api/v1/namespaces/default/{needed}");
            eventually(&format!("there is {needed}"), || api.try_get(&path).is_ok());
        }
        Self(kubelet)
    }

    /// Kills the kubelet and all containers. The cluster notices about 12 seconds later.
    pub fn cut_power(&mut self) {
        self.0.stop();
    }

    /// The status of its Node's Ready condition: `Unknown` once it is missed.
    pub fn ready(&self) -> Option<String> {
        self.0.ready()
    }
}

impl ControlPlane {
    /// Gives the workers that start later an image with a shell and these programs, which runs the
    /// first as this user.
    pub fn add_image(&self, name: &str, user: &str, programs: &[&Path]) {
        let archive = self.dir().join(format!("image-{:08x}.tar", fastrand::u32(..)));
        let script = [PACK, include_str!("image.sh")].concat();
        let mut command = Command::new("/bin/sh");
        command.args(["-c", &script, "image"]).arg(archive).args([name, user]).args(programs);
        let output = command.output().expect("run /bin/sh");
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }
}

impl Api {
    /// Waits until a container of this pod is in `CrashLoopBackOff` after at least this many
    /// restarts. It then stays so for about 9 seconds. The pod gets an annotation.
    #[track_caller]
    pub fn await_crash_loop(&self, pod: &Value, restarts: u64) {
        let is_looping = || {
            sleep(Duration::from_millis(700));
            let pod = self.get(pod);
            let lists = ["initContainerStatuses", "containerStatuses"].map(|it| &pod["status"][it]);
            lists.into_iter().filter_map(Value::as_array).flatten().any(|container| {
                container["restartCount"].as_u64() >= Some(restarts)
                    && container["state"]["waiting"]["reason"] == "CrashLoopBackOff"
            })
        };
        eventually("the pod is in a crash loop", || {
            // Unless it changes, a kubelet looks at a failed pod only every 10 to 15 seconds.
            let nudge = json!({"harness.test/nudge": fastrand::u32(..).to_string()});
            self.patch(pod, &json!({"metadata": {"annotations": nudge}}));
            // The kubelet also reports this state just before it restarts the container.
            is_looping() && is_looping()
        });
    }
}

fn boot() -> Command {
    let mut command = isolation::unshare();
    as_host(&mut command, &[CONFINE, RUNTIME, PACK, include_str!("worker.sh"), HOST]);
    command
}

/// Makes `command` run these scripts in a new cgroup, which they see as the root.
fn as_host(command: &mut Command, scripts: &[&str]) {
    cgroup::enter(command, &format!("host-{:08x}", fastrand::u32(..)));
    command.args(["unshare", "--cgroup", "/bin/sh", "-c", &scripts.concat(), "host"]);
}

/// Like [`isolation::run`], with a cgroup that holds those of the pods.
pub(crate) fn isolate(test: impl FnOnce()) {
    if isolation::is_inside() {
        return isolation::run(test);
    }
    if !isolation::is_possible() || !runc_starts() {
        return;
    }
    let remedy = "run the tests on a kernel with cgroup v1 that allows containers";
    let Some(cgroup) = Cgroup::reserve() else {
        return programs::skip_for_the_kernel("this machine has no cgroup v1", remedy);
    };
    if let Err(why) = try_a_container(&cgroup) {
        return programs::skip_for_the_kernel(&format!("no container starts ({why})"), remedy);
    }
    let mut command = isolation::isolated();
    cgroup::enter(&mut command, cgroup.name());
    isolation::run_again(command);
}

/// A missing library must not pass for a limit of the kernel. If not, it announces a skip.
fn runc_starts() -> bool {
    let runc = programs::find("runc").expect("found at the start");
    let starts = Command::new(runc).arg("--version").output().is_ok_and(|it| it.status.success());
    if !starts {
        programs::skip("runc does not start", "install libseccomp2");
    }
    starts
}

fn try_a_container(cgroup: &Cgroup) -> Result<(), String> {
    let mut command = isolation::isolated();
    cgroup::enter(&mut command, cgroup.name());
    as_host(&mut command, &[CONFINE, RUNTIME, include_str!("probe.sh")]);
    command.args(["probe", "192.0.2.1", isolation::SCRATCH]);
    let Output { status, stderr, .. } = command.output().expect("run unshare");
    if status.success() {
        return Ok(());
    }
    Err(String::from_utf8_lossy(&stderr).trim().replace('\n', " "))
}

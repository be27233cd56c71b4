//! Cgroups for pods. Unlike processes and mounts, they outlast the test's namespaces.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

/// The pipe closes when the test ends, however it ends. A cgroup is busy until its processes are gone.
const REMOVE: &str = r#"
read -r _
for folder; do
  for _ in $(seq 300); do
    [ -d "$folder" ] || break
    find "$folder" -depth -type d -delete || sleep 0.1
  done
done
"#;

/// A name below this process's cgroup in each v1 hierarchy. What is made there is removed on drop,
/// and also when the test process is killed.
pub(super) struct Cgroup {
    name: String,
    remover: Child,
}

impl Cgroup {
    /// `None` without cgroup v1.
    pub fn reserve() -> Option<Self> {
        let table = fs::read_to_string("/proc/self/cgroup").ok()?;
        if !table.contains(":memory:") {
            return None;
        }
        let name = format!("triage-pods-{:08x}", fastrand::u32(..));
        let folders = table.lines().filter_map(folder_of).map(|own| format!("{own}/{name}"));
        let mut command = Command::new("/bin/sh");
        command.args(["-c", REMOVE, "sh"]).args(folders);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        // In a group of its own, it outlives a Ctrl-C.
        let remover = command.process_group(0).spawn().expect("run /bin/sh");
        Some(Self { name, remover })
    }

    pub fn name(&self) -> &str {
        &self.name
    }
}

impl Drop for Cgroup {
    fn drop(&mut self) {
        // Waiting closes the pipe.
        let _ = self.remover.wait();
    }
}

/// A line is as `4:memory:/a`. That of cgroup v2 names no controller.
fn folder_of(line: &str) -> Option<String> {
    let (controllers, path) = line.split_once(':')?.1.split_once(':')?;
    let hierarchy = controllers.trim_start_matches("name=");
    (!hierarchy.is_empty()).then(|| format!("/sys/fs/cgroup/{hierarchy}{path}"))
}

/// Makes `command` run its further arguments in the cgroup of this name, below its present one.
pub(super) fn enter(command: &mut Command, name: &str) {
    command.args(["/bin/sh", "-c", include_str!("enter.sh"), "enter", name]);
}

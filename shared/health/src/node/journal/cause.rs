//! Why a node is not ready, by the lines of its journal that still hold.

use jiff::{SignedDuration, Timestamp};
use triage_text as text;

use super::message::{KubeletFault, Topic, error_in, is_exit};
use super::read::Said;
use super::select::NodeJournal;
use crate::commands::{Commands, Next};
use crate::node::down::Down;

/// A kubelet repeats an error several times in this long. One that it has left out is over.
const REPEAT: SignedDuration = SignedDuration::from_mins(2);
/// A full disk is logged only when a write fails.
const REPEAT_OF_DISK: SignedDuration = SignedDuration::from_mins(10);
/// A healthy kubelet waits this long for its certificate, its runtime and its network.
const STARTING: SignedDuration = SignedDuration::from_mins(2);
/// A kubelet that cannot start has exited by then.
const EXITS_WITHIN: SignedDuration = SignedDuration::from_secs(15);
/// The characters of an error that a headline quotes.
const QUOTED: usize = 160;

/// A fault that a kubelet still logs.
#[derive(Debug, Clone)]
pub struct Sign {
    pub fault: KubeletFault,
    pub said: Said,
}

/// The likely cause comes first. A node that joins or restarts has none.
pub fn signs(journal: &NodeJournal, down: &Down) -> Vec<Sign> {
    if !down.is_fault() {
        return Vec::new();
    }
    let mut signs = Vec::new();
    for (topic, said) in journal.recent() {
        let Topic::Fault(fault) = *topic else { continue };
        let sign = Sign { fault, said };
        let is_refuted = fault.cuts_off() && down.silence.is_none();
        let is_over = sign.ended_before(journal.newest())
            || sign.ended_before(down.since)
            || sign.is_outlived_exit(journal);
        if !is_refuted && !is_over && !sign.is_usual_at(journal.last_start()) {
            signs.push(sign);
        }
    }
    signs
}

impl Sign {
    fn ended_before(&self, time: Option<Timestamp>) -> bool {
        let repeat = if self.fault == KubeletFault::DiskFull { REPEAT_OF_DISK } else { REPEAT };
        time.is_some_and(|time| time.duration_since(self.said.last) > repeat)
    }

    /// A healthy boot may have one exit. The next kubelet then keeps running.
    fn is_outlived_exit(&self, journal: &NodeJournal) -> bool {
        let Some((start, newest)) = journal.last_start().zip(journal.newest()) else {
            return false;
        };
        is_exit(&self.said.message)
            && start > self.said.last
            && newest.duration_since(start) >= EXITS_WITHIN
    }

    /// Whether it was logged only just after this start, as in any healthy one.
    fn is_usual_at(&self, start: Option<Timestamp>) -> bool {
        let is_never_usual = matches!(
            self.fault,
            KubeletFault::DiskFull
                | KubeletFault::ClientCertificateExpired
                | KubeletFault::ServerCertificate
        );
        if is_never_usual || is_exit(&self.said.message) {
            return false;
        }
        let is_near = |time: Timestamp| {
            start.is_some_and(|start| time.duration_since(start).abs() < STARTING)
        };
        is_near(self.said.first) && is_near(self.said.last)
    }

    /// Why the node is not ready: what its status says, and then this, unless that is the same.
    pub fn explain(&self, status: &str) -> String {
        let (clause, in_status) = match self.fault {
            KubeletFault::ClientCertificateExpired => ("its client certificate has expired", None),
            KubeletFault::ClientCertificateRefused => {
                ("the API server refuses its client certificate", None)
            }
            KubeletFault::ServerCertificate => {
                ("it does not accept the API server's certificate", None)
            }
            KubeletFault::DiskFull => ("its disk is full", None),
            KubeletFault::RuntimeDown => ("its container runtime is down", Some("runtime is down")),
            KubeletFault::RuntimeHangs => ("its container runtime hangs", None),
            KubeletFault::Exits => ("it exits when it starts", None),
            KubeletFault::ApiUnreachable => ("it cannot reach the API server", None),
            KubeletFault::NetworkPlugin => ("its network plugin is not ready", Some("network")),
        };
        if in_status.is_some_and(|words| status.contains(words)) {
            return status.to_owned();
        }
        if self.fault == KubeletFault::Exits {
            let error = text::cut_middle(&error_in(&self.said.message), QUOTED);
            return format!("{status}, likely because {clause}: {}", error.trim_end_matches('.'));
        }
        format!("{status}, likely because {clause}")
    }
}

impl KubeletFault {
    pub fn next_step(self, node: &str, commands: &Commands) -> Next {
        let run = |plugin: &str| commands.of_plugin(plugin).name();
        Next::advice(match self {
            Self::ClientCertificateExpired | Self::ClientCertificateRefused => format!(
                "Run `{}` to see if a request of {node} waits for approval. If none does, check \
                 the node's clock, its kubeconfig and /var/lib/kubelet/pki/kubelet-client-current.pem.",
                run("csr-audit")
            ),
            Self::ServerCertificate => format!(
                "On {node}, check the clock, and the CA in the kubelet's kubeconfig. Run `{}` to \
                 check the API server's certificate.",
                run("cert-audit")
            ),
            Self::DiskFull => {
                format!(
                    "On {node}, find the full disk with `df -h` and `df -i`, and free some space."
                )
            }
            Self::RuntimeDown => format!(
                "On {node}, read `journalctl -u crio -u containerd` to see why the runtime stopped. \
                 Then start it."
            ),
            Self::RuntimeHangs => format!(
                "On {node}, check the load, and whether `crictl ps` answers. Then read \
                 `journalctl -u crio -u containerd`."
            ),
            Self::Exits => {
                format!("On {node}, fix the error that the kubelet exits with. Then restart it.")
            }
            Self::ApiUnreachable => format!(
                "From {node}, check the way to the API server: DNS, the route and the load balancer."
            ),
            Self::NetworkPlugin => {
                format!("Check the pod of the network plugin on {node}, and read its log.")
            }
        })
    }
}

//! What one message of a kubelet is about.

use triage_text::{after, between, has_any, last_part};

/// Each message about a node has one of these.
pub const NODE_NEEDLES: &[&str] = &[
    "no space left on device",
    "untime is down",
    "PLEG is not healthy",
    ".sock",
    "network not ready",
    "system:anonymous",
    "Unauthorized",
    "client certificate",
    "tls: ",
    "x509: ",
    "ailed to run Kubelet",
    "Failed to start ContainerManager",
    "command failed",
    "register",
    "updating node status",
    " lease",
    "Started kubelet",
    "NodeReady",
];
/// The same for a static pod.
pub const STATIC_POD_NEEDLES: &[&str] = &[NO_MIRROR_POD, BAD_MANIFEST];

const NO_MIRROR_POD: &str = "Failed creating a mirror pod";
const BAD_MANIFEST: &str = "process manifest file";
/// The calls that keep a node Ready.
const HEARTBEATS: [&str; 4] =
    ["Unable to register node", "updating node status", "ensure lease exists", "to update lease"];
const OTHER_API_CALLS: [&str; 6] = [
    "ailed to list",
    "Failed to watch",
    "Failed to contact API server",
    "Failed to get status for pod",
    "Unable to write event",
    "certificate signing request",
];
const NO_CONNECTION: [&str; 6] = [
    "dial tcp",
    "Client.Timeout",
    "context deadline exceeded",
    "TLS handshake timeout",
    "connection lost",
    ": EOF",
];

/// Why a node is not ready. One that can cause another comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum KubeletFault {
    ClientCertificateExpired,
    ClientCertificateRefused,
    /// The kubelet does not accept the API server's certificate.
    ServerCertificate,
    DiskFull,
    RuntimeDown,
    /// PLEG is not healthy: the runtime does not list its containers in time.
    RuntimeHangs,
    Exits,
    ApiUnreachable,
    NetworkPlugin,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Topic {
    Fault(KubeletFault),
    Started,
    /// The API server has accepted the kubelet.
    Registered,
    /// The kubelet finds its runtime and its network ready.
    Ready,
    /// The API server refuses the mirror pod `NAMESPACE/NAME`.
    MirrorPod(String),
    /// The manifest with this file name is not a valid pod.
    Manifest(String),
}

impl KubeletFault {
    /// A kubelet with this fault posts no status.
    pub(super) fn cuts_off(self) -> bool {
        !matches!(
            self,
            Self::DiskFull | Self::RuntimeDown | Self::RuntimeHangs | Self::NetworkPlugin
        )
    }
}

impl Topic {
    pub fn of(message: &str) -> Option<Self> {
        if message.contains(NO_MIRROR_POD) {
            return refused_pod(message).map(Self::MirrorPod);
        }
        if message.contains(BAD_MANIFEST) {
            return manifest(message).map(Self::Manifest);
        }
        if message.contains("Started kubelet") {
            return Some(Self::Started);
        }
        if message.contains("Successfully registered node") {
            return Some(Self::Registered);
        }
        if has_any(message, &["event=\"NodeReady\"", "Recording NodeReady event"]) {
            return Some(Self::Ready);
        }
        fault(message).map(Self::Fault)
    }

    /// Whether a message on this topic shows that the earlier one is over.
    pub fn ends(&self, earlier: &Self) -> bool {
        let Self::Fault(fault) = earlier else { return false };
        match self {
            Self::Registered => fault.cuts_off(),
            Self::Ready => !fault.cuts_off(),
            _ => false,
        }
    }
}

fn fault(message: &str) -> Option<KubeletFault> {
    // These quote a container, an event, a status or a webhook. Their words may be about anything.
    if has_any(message, &["Probe failed", "rejected event", "to patch status", "webhook"]) {
        return None;
    }
    if is_disk_full(message) {
        return Some(KubeletFault::DiskFull);
    }
    if let Some(fault) = of_certificate(message).or_else(|| of_runtime(message)) {
        return Some(fault);
    }
    if is_exit(message) {
        return Some(KubeletFault::Exits);
    }
    if has_any(message, &HEARTBEATS) && has_any(message, &NO_CONNECTION) {
        return Some(KubeletFault::ApiUnreachable);
    }
    message.contains("runtime network not ready").then_some(KubeletFault::NetworkPlugin)
}

/// The kernel gives the same error for its own limits, and a pod's volume is not the node's disk.
fn is_disk_full(message: &str) -> bool {
    message.contains("no space left on device")
        && !has_any(message, &["inotify", "/sys/fs/cgroup", "keyring", "/volumes/"])
}

pub(super) fn is_exit(message: &str) -> bool {
    let signs = ["ailed to run Kubelet", "Failed to start ContainerManager", "\"command failed\""];
    has_any(message, &signs)
}

fn of_certificate(message: &str) -> Option<KubeletFault> {
    if message.contains("client certificate") && has_any(message, &["is expired", "has expired"]) {
        // The kubelet also logs the expired certificates of those who call it.
        return (!message.contains("x509: ")).then_some(KubeletFault::ClientCertificateExpired);
    }
    // A registry refuses a pull in the same words.
    if !has_any(message, &HEARTBEATS) && !has_any(message, &OTHER_API_CALLS) {
        return None;
    }
    let is_alert = message.contains("remote error: tls: ") && !message.contains("internal error");
    if is_alert || has_any(message, &["system:anonymous", "Unauthorized"]) {
        return Some(KubeletFault::ClientCertificateRefused);
    }
    message.contains("x509: ").then_some(KubeletFault::ServerCertificate)
}

fn of_runtime(message: &str) -> Option<KubeletFault> {
    const SOCKETS: [&str; 4] = ["crio.sock", "containerd.sock", "cri-dockerd.sock", "docker.sock"];
    let is_closed = has_any(message, &SOCKETS) && message.contains(".sock: connect: ");
    if is_closed || message.contains("ontainer runtime is down") {
        return Some(KubeletFault::RuntimeDown);
    }
    message.contains("PLEG is not healthy").then_some(KubeletFault::RuntimeHangs)
}

/// A pod that "already exists", or a call that gets no answer, is usual in a rollout.
fn refused_pod(message: &str) -> Option<String> {
    if !has_any(message, &["webhook", "is forbidden", "is invalid", "denied"]) {
        return None;
    }
    if let Some(pod) = between(message, " pod=\"", "\"") {
        return Some(pod.to_owned());
    }
    // Before Kubernetes 1.21: `for "NAME_NAMESPACE(UID)": ERROR`.
    let (name, namespace) = between(message, " for \"", "(")?.split_once('_')?;
    Some(format!("{namespace}/{name}"))
}

fn manifest(message: &str) -> Option<String> {
    let path = between(message, " path=\"", "\"").or(between(message, "file \"", "\""))?;
    Some(last_part(path).to_owned())
}

/// The error in a message, without its quotes and escapes.
pub(super) fn error_in(message: &str) -> String {
    let Some(quoted) = after(message, " err=\"") else {
        return after(message, "\": ").unwrap_or(message).to_owned();
    };
    let (mut error, mut rest) = (String::new(), quoted.chars());
    while let Some(next) = rest.next() {
        match next {
            '"' => break,
            '\\' => error.extend(rest.next().map(|own| if own == 'n' { ' ' } else { own })),
            _ => error.push(next),
        }
    }
    error
}

//! The kinds of text that are read: files, handshakes, Insights' dates and the API server's log.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use triage_client::{Fold, Line, Sample, TextKind, Weight, is_kubeconfig, pem, trim};
use triage_text::{self as text, or_default};

use super::kubeconfig::Kubeconfig;
use super::objects::SYSTEM_NAMESPACE;

const REFUSAL: &str = "Unable to authenticate the request";

/// A file that the user named is always judged, so it is a kind of its own.
pub static NAMED_CERTIFICATE: TextKind = TextKind {
    recognises: Some(|file| {
        let is_pem = file.head.trim_start().starts_with("-----BEGIN ");
        let is_meant = is_pem || pem::has_extension(file.path) || has_certificate(file);
        file.is_explicit && is_meant
    }),
    ..TextKind::supplied("named-certificate", "PEM certificate", Weight::Needed)
};

pub static CERTIFICATE: TextKind = TextKind {
    recognises: Some(|file| {
        // Another `.pem` file may be a public key. A sosreport scrubs its copies.
        let must_be_one = file.path.ends_with(".crt") && !file.head.contains("SCRUBBED");
        must_be_one || (pem::has_extension(file.path) && has_certificate(file))
    }),
    ..TextKind::supplied("certificate", "PEM certificate", Weight::Needed)
};

pub static NAMED_KUBECONFIG: TextKind = TextKind {
    name: "named-kubeconfig",
    recognises: Some(|file| file.is_explicit && is_kubeconfig(file.head)),
    ..KUBECONFIG
};

pub const KUBECONFIG: TextKind = TextKind {
    recognises: Some(|file| has_kubeconfig_name(file.path) && is_kubeconfig(file.head)),
    to_save: Kubeconfig::to_save,
    ..TextKind::supplied("kubeconfig", "kubeconfig", Weight::Needed)
};

pub static HANDSHAKE: TextKind = TextKind::supplied("handshake", "handshake", Weight::Needed);
pub static PROBE: TextKind = TextKind::supplied("served-certificate", "probe", Weight::Needed);

pub static INSIGHTS: TextKind = TextKind {
    recognises: Some(|file| file.path.ends_with("aggregated/ingress_controllers_certs.json")),
    to_save: |json| trim::to_fields_of::<Vec<InsightsCertificate>>(json).unwrap_or_default(),
    ..TextKind::supplied("insights-certificates", "Insights' list of dates", Weight::Needed)
};

pub static API_LOG: TextKind = TextKind {
    name: "refused-certificates",
    what: "kube-apiserver log",
    needles: &[REFUSAL],
    pod_logs: |log| log.namespace == SYSTEM_NAMESPACE && log.pod.starts_with("kube-apiserver-"),
    recognises: Some(|file| file.head.contains(REFUSAL)),
    weight: Weight::AnyLog,
    to_save: |lines| {
        lines.lines().next_back().and_then(Refusal::of).map(|last| last.quote()).unwrap_or_default()
    },
};

/// A YAML file may hold a certificate too, and is read as objects.
fn has_certificate(file: &Sample) -> bool {
    pem::has_certificate(file.head) && !file.head.contains("apiVersion")
}

pub fn has_kubeconfig_name(path: &str) -> bool {
    let name = text::last_part(path);
    name.ends_with(".conf")
        || name.ends_with("kubeconfig")
        || matches!(name, "config" | "k3s.yaml" | "rke2.yaml")
}

/// What one address served.
#[derive(Debug, Serialize, Deserialize)]
pub struct Probe {
    pub target: Target,
    /// `HOST:PORT`.
    pub address: String,
    pub pem: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Target {
    ApiServer,
    /// The certificate with which an API server calls itself.
    Loopback,
    /// The routers of this IngressController.
    Ingress(String),
}

/// An ingress Secret, as an Insights archive has it.
#[derive(Debug, Deserialize)]
pub struct InsightsCertificate {
    pub name: String,
    pub namespace: String,
    pub not_before: Timestamp,
    pub not_after: Timestamp,
    /// Those that name it as their `defaultCertificate`.
    #[serde(default, deserialize_with = "or_default")]
    pub controllers: Vec<InsightsController>,
}

#[derive(Debug, Deserialize)]
pub struct InsightsController {
    pub name: String,
}

/// The API server refused a client certificate that had expired.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Refusal {
    pub at: Timestamp,
    pub expired_at: Timestamp,
}

impl Refusal {
    fn of(line: &str) -> Option<Self> {
        let (at, rest) = text::after(line, "current time ")?.split_once(" is after ")?;
        let expired_at = rest.split([',', ']', '"', ' ']).next()?;
        Some(Self { at: at.parse().ok()?, expired_at: expired_at.parse().ok()? })
    }

    /// The part of the log line that was read.
    pub fn quote(&self) -> String {
        let (at, expired_at) = (text::time(self.at), text::time(self.expired_at));
        format!(
            "{REFUSAL}: x509: certificate has expired or is not yet valid: current time {at} is after {expired_at}"
        )
    }
}

#[derive(Default)]
pub struct LastRefusal(pub Option<Refusal>);

impl Fold for LastRefusal {
    /// Only a refusal that still goes on matters.
    const TAIL_BYTES: Option<usize> = Some(1 << 20);

    fn line(&mut self, line: &str) -> Line {
        let Some(refusal) = Refusal::of(line) else { return Line::Dropped };
        self.0 = Some(refusal);
        Line::Kept
    }
}

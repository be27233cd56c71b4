//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Subcommand, ValueEnum};
use triage_plugin::write::WriteFlags;
use triage_text as text;

use crate::catalogue::{CLIENT_SIGNER, CsrState, SERVING_SIGNER, Verdict};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub filter: Filter,
    #[command(flatten)]
    pub inventory: InventoryFlags,
    #[command(flatten)]
    pub metrics: MetricsFlags,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Approve the kubelet CSRs that a Machine or an inventory proves
    Approve(ApproveArgs),
    /// Deny CSRs by name. The kubelet then creates a new CSR, so use prune to clean up
    Deny(DenyArgs),
    /// Delete the kubelet CSRs that are superseded or abandoned
    Prune(PruneArgs),
    /// Show when the node certificates expire, and whether the cluster comes back after a shutdown
    Expiry(ExpiryArgs),
}

#[derive(Debug, Default, clap::Args)]
pub struct Filter {
    /// Show these CSRs in full, with their Node and Machine
    #[arg(value_name = "NAME", value_parser = request_name)]
    pub names: Vec<String>,
    /// Only the CSRs of this node. Repeatable
    #[arg(long = "node", value_name = "NODE", value_delimiter = ',', value_parser = node_name)]
    pub nodes: Vec<String>,
    /// Only CSRs for this signer: client, serving, or a signer's full name. Repeatable
    #[arg(long = "signer", value_name = "SIGNER", value_delimiter = ',', value_parser = signer)]
    pub signers: Vec<String>,
    /// Only CSRs in this state. Repeatable
    #[arg(long = "state", value_name = "STATE", value_delimiter = ',', ignore_case = true)]
    pub states: Vec<CsrState>,
    /// Only pending CSRs with this verdict. Repeatable
    #[arg(long = "verdict", value_name = "VERDICT", value_delimiter = ',')]
    pub verdicts: Vec<Verdict>,
}

impl Filter {
    /// Whether it selects by more than the node.
    pub fn picks_requests(&self) -> bool {
        !(self.names.is_empty()
            && self.signers.is_empty()
            && self.states.is_empty()
            && self.verdicts.is_empty())
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty() && !self.picks_requests()
    }
}

#[derive(Debug, Default, clap::Args)]
pub struct InventoryFlags {
    /// Your own list of node names and addresses, as YAML, JSON or CSV. It counts as proof. Repeatable
    #[arg(long, value_name = "FILE")]
    pub expect: Vec<PathBuf>,
}

#[derive(Debug, clap::Args)]
pub struct MetricsFlags {
    /// Read the machine approver's gauge from this metrics page or Prometheus query result
    #[arg(long, value_name = "FILE", conflicts_with = "metrics_url")]
    pub metrics_file: Option<PathBuf>,
    /// Read the gauge from this metrics page or Prometheus server [default: the cluster's monitoring]
    #[arg(long, value_name = "URL")]
    pub metrics_url: Option<String>,
    /// The certificate authority of --metrics-url [default: the system's]
    #[arg(long, value_name = "FILE", requires = "metrics_url")]
    pub metrics_ca: Option<PathBuf>,
    /// Send your cluster token to --metrics-url, which must be https
    #[arg(long, requires = "metrics_url")]
    pub metrics_send_token: bool,
}

#[derive(Debug, clap::Args)]
pub struct ApproveArgs {
    /// Only these CSRs. If two keys claim one node name, name the right CSR. --allow still applies
    #[arg(value_name = "NAME", value_parser = request_name)]
    pub names: Vec<String>,
    /// Only the CSRs of this node. Repeatable
    #[arg(long = "node", value_name = "NODE", value_delimiter = ',', value_parser = node_name)]
    pub nodes: Vec<String>,
    /// Approve CSRs with this verdict or a better one
    #[arg(long, value_name = "VERDICT", default_value = "proven")]
    pub allow: Allow,
    #[command(flatten)]
    pub inventory: InventoryFlags,
    /// If two keys claim a node name, wait until only one is left, and approve it. This can take 20m
    #[arg(long, conflicts_with = "names")]
    pub resolve_contests: bool,
    /// Keep approving until each node has its client and its serving certificate
    #[arg(long)]
    pub watch: bool,
    /// How long to wait [default: 30m with --watch or for a contest, and 1m for the certificates]
    #[arg(long, value_name = "DURATION", value_parser = text::parse_duration)]
    pub timeout: Option<Duration>,
    /// Do not wait for the certificates to be issued
    #[arg(long, conflicts_with_all = ["watch", "timeout"])]
    pub no_wait: bool,
    #[command(flatten)]
    pub write: WriteFlags,
}

#[derive(Debug, clap::Args)]
pub struct DenyArgs {
    /// The CSRs to deny
    #[arg(value_name = "NAME", required = true, value_parser = request_name)]
    pub names: Vec<String>,
    /// The message of the Denied condition [default: the verdict and its reasons]
    #[arg(long, value_name = "TEXT")]
    pub message: Option<String>,
    #[command(flatten)]
    pub inventory: InventoryFlags,
    #[command(flatten)]
    pub write: WriteFlags,
}

#[derive(Debug, clap::Args)]
pub struct PruneArgs {
    /// Only the CSRs of this node. Repeatable
    #[arg(long = "node", value_name = "NODE", value_delimiter = ',', value_parser = node_name)]
    pub nodes: Vec<String>,
    #[command(flatten)]
    pub inventory: InventoryFlags,
    #[command(flatten)]
    pub write: WriteFlags,
}

#[derive(Debug, clap::Args)]
pub struct ExpiryArgs {
    /// How long the cluster will be off, from now: 12h, 21d or 6w [default: a restart now]
    #[arg(long, value_name = "DURATION", value_parser = triage_text::parse_period)]
    pub off_for: Option<Duration>,
    /// Connect to each kubelet, and read its serving certificate. No credential is sent
    #[arg(long)]
    pub probe: bool,
}

/// The verdicts that can be approved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Allow {
    /// A Machine or the inventory lists every name
    Proven,
    /// Also CSRs that match only the Node, or that come from a node that stopped reporting
    Plausible,
    /// Also valid CSRs that no evidence supports
    Unproven,
}

impl Allow {
    pub fn verdict(self) -> Verdict {
        match self {
            Self::Proven => Verdict::Proven,
            Self::Plausible => Verdict::Plausible,
            Self::Unproven => Verdict::Unproven,
        }
    }
}

/// Also takes what `-o name` prints. No object's name contains a slash.
fn request_name(word: &str) -> Result<String, String> {
    match word.split_once('/') {
        None => Ok(word.to_owned()),
        Some((kind, name)) if kind == "csr" || kind.starts_with("certificatesigningrequest") => {
            Ok(name.to_owned())
        }
        Some(_) => Err("expected a CSR name, or csr/NAME".to_owned()),
    }
}

fn node_name(word: &str) -> Result<String, String> {
    match word.strip_prefix("node/").unwrap_or(word) {
        "" => Err("expected a node name".to_owned()),
        name => Ok(name.to_owned()),
    }
}

fn signer(word: &str) -> Result<String, String> {
    match word {
        "client" | "kube-apiserver-client-kubelet" => Ok(CLIENT_SIGNER.to_owned()),
        "serving" | "kubelet-serving" => Ok(SERVING_SIGNER.to_owned()),
        full if full.contains('/') => Ok(full.to_owned()),
        _ => Err(format!("expected client, serving, or a full name such as {SERVING_SIGNER}")),
    }
}

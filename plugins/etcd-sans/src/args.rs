//! The command line.

use std::path::PathBuf;
use std::time::Duration;

use triage_plugin::write::WriteFlags;
use triage_text as text;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    pub evidence: EvidenceFlags,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    /// Make OpenShift's etcd operator reissue one member's certificates. This restarts every member
    Reissue(ReissueArgs),
}

/// Evidence besides the cluster or the `-f` inputs.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Evidence from etcd and its nodes")]
pub struct EvidenceFlags {
    /// Read the certificates in a node's folder, such as /etc/kubernetes/pki/etcd. No key is read.
    /// MEMBER= names the member that owns them. Repeatable
    #[arg(long, value_name = "[MEMBER=]DIR")]
    pub pki_dir: Vec<PathBuf>,
    /// Connect to each member's peer and client URLs, and read the certificates that it serves
    #[arg(long)]
    pub probe: bool,
    /// Ask etcd itself for the member list, at a client or a peer URL. Each member is then asked
    /// for its health. Without -f, the default is ETCDCTL_ENDPOINTS
    #[arg(long, value_name = "URL,...", value_delimiter = ',')]
    pub endpoints: Vec<String>,
    /// The CA that signed etcd's certificates, for --endpoints and --probe
    #[arg(long, value_name = "FILE", env = "ETCDCTL_CACERT", hide_env_values = true)]
    pub cacert: Option<PathBuf>,
    /// The client certificate for --endpoints
    #[arg(long, value_name = "FILE", env = "ETCDCTL_CERT", hide_env_values = true)]
    pub cert: Option<PathBuf>,
    /// The key of --cert
    #[arg(long, value_name = "FILE", env = "ETCDCTL_KEY", hide_env_values = true)]
    pub key: Option<PathBuf>,
    /// How long each direct connection may take
    #[arg(
        long,
        value_name = "DURATION",
        default_value = "10s",
        env = "ETCDCTL_DIAL_TIMEOUT",
        hide_env_values = true,
        value_parser = text::parse_duration
    )]
    pub dial_timeout: Duration,
    /// Do not contact the API server. Use only --endpoints, --pki-dir and --probe
    #[arg(long)]
    pub no_cluster: bool,
}

#[derive(Debug, clap::Args)]
pub struct ReissueArgs {
    /// The name of the node, or of its etcd member
    #[arg(value_name = "NODE")]
    pub node: String,
    /// Also replace certificates that have the right SANs but are expired, expiring or untrusted
    #[arg(long)]
    pub renew: bool,
    /// Go on even if the rollout loses quorum, or may lose it. The API is down while it is lost
    #[arg(long)]
    pub allow_quorum_loss: bool,
    /// Exit after deleting the Secrets. Do not wait for the new certificates or check them
    #[arg(long)]
    pub no_wait: bool,
    /// How long to wait for the new certificates and their rollout
    #[arg(long, value_name = "DURATION", default_value = "30m", value_parser = text::parse_duration)]
    pub timeout: Duration,
    #[command(flatten)]
    pub write: WriteFlags,
    #[command(flatten)]
    pub evidence: EvidenceFlags,
}

//! The command line.

use std::path::PathBuf;
use std::time::Duration;

/// The default of `--within`.
pub const WITHIN: Duration = Duration::from_hours(30 * 24);

#[derive(clap::Args)]
pub struct Args {
    /// Warn of a certificate that a person must renew within this time: 14d, 6w or 1y [default: 30d]
    #[arg(long, value_name = "DURATION", value_parser = triage_text::parse_period)]
    pub within: Option<Duration>,
    /// Read a node's certificates and kubeconfigs, such as /etc/kubernetes or /var/lib/rancher/k3s.
    /// The cluster is then read only with --probe. No key file is opened
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub pki_dir: Vec<PathBuf>,
    /// Connect to each API server and to the routers, and read what they serve. No credential is sent
    #[arg(long)]
    pub probe: bool,
    /// Judge every TLS Secret, also if nothing in the platform is known to use it
    #[arg(short = 'A', long, conflicts_with = "namespace")]
    pub all_namespaces: bool,
}

/// Which certificates are judged.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum Scope {
    /// Those that the platform is known to use.
    #[default]
    Platform,
    Everything,
    /// The Secrets of one namespace. The platform is not read.
    Namespace(String),
}

impl Scope {
    pub fn new(args: &Args, namespace: Option<&str>) -> Self {
        match namespace {
            Some(namespace) => Self::Namespace(namespace.to_owned()),
            None if args.all_namespaces => Self::Everything,
            None => Self::Platform,
        }
    }

    pub fn namespace(&self) -> Option<&str> {
        match self {
            Self::Namespace(namespace) => Some(namespace),
            Self::Platform | Self::Everything => None,
        }
    }
}

use std::path::PathBuf;
use std::time::Duration;

use triage::write::{WriteFlags, WriteResult};
use triage::{Exit, Plugin, Query, Session, Slot, Spec, kind, text};

use crate::objects::{OPENSHIFT_NAMESPACE, Pod};
use crate::report::Inspection;
use crate::{analyse, catalogue, gather, reissue};

/// The plugin, for [`triage::main`].
pub struct EtcdSans;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(flatten)]
    sources: Sources,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Have OpenShift's etcd operator issue one member's certificates again. Restarts every member
    Reissue(ReissueArgs),
}

/// Evidence from beside the cluster or the `-f` inputs.
#[derive(Debug, Default, clap::Args)]
#[command(next_help_heading = "Evidence from etcd and its nodes")]
pub struct Sources {
    /// Read the certificates in a node's folder, such as /etc/kubernetes/pki/etcd. No key is read.
    /// MEMBER= says whose they are. Repeatable
    #[arg(long, value_name = "[MEMBER=]DIR")]
    pub pki_dir: Vec<PathBuf>,
    /// Connect to each member's peer and client URLs, to see the certificates that it serves
    #[arg(long)]
    pub probe: bool,
    /// Ask etcd itself for the member list, at a client or a peer URL. Without -f, the default is
    /// ETCDCTL_ENDPOINTS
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
    /// Do not ask the API server: use only --endpoints, --pki-dir and --probe
    #[arg(long)]
    pub no_cluster: bool,
}

#[derive(Debug, clap::Args)]
pub struct ReissueArgs {
    /// The node, or its member's name
    #[arg(value_name = "NODE")]
    pub node: String,
    /// Also replace certificates that have the right names but are expired, expiring or untrusted
    #[arg(long)]
    pub renew: bool,
    /// End once the Secrets are deleted, without checking the new certificates
    #[arg(long)]
    pub no_wait: bool,
    /// How long to wait for the new certificates and their rollout
    #[arg(long, value_name = "DURATION", default_value = "30m", value_parser = text::parse_duration)]
    pub timeout: Duration,
    #[command(flatten)]
    pub write: WriteFlags,
    #[command(flatten)]
    pub sources: Sources,
}

impl Plugin for EtcdSans {
    const SPEC: &'static Spec = &Spec {
        name: "etcd-sans",
        about: "Do etcd's certificates hold the names that its members dial, and does \
                quorum survive a restart?",
        examples: &[
            ("Check an OpenShift cluster", ""),
            ("Check a must-gather", "-f must-gather.tar.gz"),
            ("Check this kubeadm node's certificates", "--pki-dir /etc/kubernetes/pki/etcd"),
            (
                "Ask etcd itself, as when the API server is down",
                "--endpoints https://127.0.0.1:2379 --cacert ca.crt --cert peer.crt \
                 --key peer.key --probe",
            ),
            ("See what a reissue would do", "reissue master-1 --dry-run"),
        ],
        formats: &[],
        codes: catalogue::CODES,
        checks: catalogue::CHECKS,
    };

    type Args = Args;

    async fn run(args: Args, session: &Session) -> anyhow::Result<Exit> {
        match args.command {
            Some(Command::Reissue(args)) => reissue::run(&args, session).await,
            None => {
                let (evidence, context) = gather::for_inspection(&args.sources, session).await?;
                session.finish(analyse::analyse(&evidence, &context))
            }
        }
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![triage::schema::<Inspection>(), triage::schema::<WriteResult>()]
    }

    async fn complete(slot: Slot<'_>, session: &Session) -> Vec<String> {
        if slot.arg != "node" {
            return Vec::new();
        }
        let Ok(cluster) = session.cluster().await else { return Vec::new() };
        let query = Query::list(&kind::POD).in_namespace(OPENSHIFT_NAMESPACE);
        let pods = cluster.read::<Pod>(query.names(Pod::may_be_etcd)).await;
        let members = pods.known().iter().filter(|pod| pod.is_etcd());
        members.map(|pod| pod.node().to_owned()).collect()
    }
}

//! The subcommands. Each only wires the other modules together.

mod complete;
mod inspect;
mod reissue;

pub use inspect::Inspect;
use triage_plugin::{Exit, Plugin, Session, Slot, Spec, schema};

use crate::args::{Args, Command};
use crate::{catalogue, checks, report};

static SPEC: Spec = Spec {
    name: "etcd-sans",
    about: "Are etcd's members healthy, do its certificates cover the hosts that they dial, and \
        does quorum survive a restart?",
    examples: &[
        ("Check an OpenShift cluster", ""),
        ("Check a must-gather", "-f must-gather.tar.gz"),
        ("Check this kubeadm node's certificates", "--pki-dir /etc/kubernetes/pki/etcd"),
        (
            "Ask etcd directly, for example when the API server is down",
            "--endpoints https://127.0.0.1:2379 --cacert ca.crt --cert peer.crt --key peer.key \
             --probe",
        ),
        ("See what a reissue would do", "reissue master-1 --dry-run"),
    ],
    formats: &[],
    codes: catalogue::CODES,
    checks: &[&checks::CHECKS],
    other_reads: &[],
    about_roles: ABOUT_ROLES,
};

const ABOUT_ROLES: &str = "\
    What `kubectl etcd-sans` needs to inspect a cluster. Bind each role to the user.\n\n\
    The roles named etcd-sans-read expose no key and no data. With only those, the plugin reports \
    each member's health from the operator, the pods and the Nodes. It skips the certificates and \
    the alarms.\n\n\
    The roles named etcd-sans-admin AMOUNT TO CLUSTER-ADMIN. Listing these Secrets exposes etcd's \
    private keys. Exec in an etcd pod gives access to all of its data.\n\n\
    The roles in openshift-etcd and openshift-etcd-operator are only for OpenShift. The second is \
    to check that the operator is running. The roles in kube-system are only for kubeadm and RKE2. \
    There, replace the pod names with the names of your etcd pods.";

/// The plugin, for [`triage_plugin::main`].
pub struct EtcdSans;

impl Plugin for EtcdSans {
    const SPEC: &'static Spec = &SPEC;

    type Args = Args;

    async fn run(Args { evidence, command }: Args, session: &Session) -> anyhow::Result<Exit> {
        match command {
            None => session.inspect(&Inspect::new(&evidence, session.source())?).await,
            Some(Command::Reissue(args)) => {
                session.remedy(&reissue::Remedy::new(&args, session.source())?, &args.write).await
            }
        }
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![schema::<report::Inspection>(), schema::<triage_plugin::write::WriteResult>()]
    }

    async fn complete(slot: Slot<'_>, session: &Session) -> Vec<String> {
        complete::names(slot, session.source()).await
    }
}

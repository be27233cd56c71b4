//! The one command. It only wires the other modules together.

use triage_client::Error;
use triage_plugin::{Context, Exit, Inspection, Plugin, Report, Session, Spec, schema};

use crate::args::Args;
use crate::catalogue::CODES;
use crate::checks::CHECKS;
use crate::gather::Gather;
use crate::model::Certificates;
use crate::report::{self, Audit};

static SPEC: Spec = Spec {
    name: "cert-audit",
    about: "Which certificate is broken or will expire, and who renews it?",
    examples: &[
        ("Check the certificates of the cluster that you are logged in to", ""),
        ("Also check what the API servers and the routers serve", "--probe"),
        ("Check a must-gather", "-f must-gather.tar.gz"),
        ("Check a kubeadm node, also while its API server is down", "--pki-dir /etc/kubernetes"),
        ("Check one file", "-f tls.crt"),
        (
            "What needs a person in the next 90 days, in every cluster",
            "--within 90d --all-contexts",
        ),
    ],
    formats: &[],
    codes: CODES,
    checks: &[&CHECKS],
    other_reads: &[],
    about_roles: "What `kubectl cert-audit` needs. cert-audit-read has no Secrets: it gives the CAs, \
        the default ingress certificate, and the webhooks' CA bundles. Its Roles are for OpenShift.\n\
        cert-audit-admin adds every TLS Secret. The plugin keeps no key, but the server sends them, \
        so that role amounts to cluster-admin.",
};

/// The plugin, for [`triage_plugin::main`].
pub struct CertAudit;

impl Plugin for CertAudit {
    const SPEC: &'static Spec = &SPEC;
    const NAMESPACE_HELP: Option<&'static str> =
        Some("Judge the TLS Secrets of this namespace, and not the platform");

    type Args = Args;

    async fn run(args: Args, session: &Session) -> anyhow::Result<Exit> {
        session.inspect(&Inspect(Gather::new(args, session.source())?)).await
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![schema::<Audit>()]
    }
}

/// The inspection. By default it looks at the platform, and dials nothing but the API server.
#[derive(Default)]
pub struct Inspect(Gather);

impl Inspection for Inspect {
    type Gather = Gather;
    type Body = Audit;

    fn gather(&self) -> &Gather {
        &self.0
    }

    fn flag_of_one_cluster(&self) -> Option<&'static str> {
        self.0.has_pki_dir().then_some("--pki-dir")
    }

    fn analyse(
        &self,
        certificates: Certificates,
        context: &Context,
    ) -> Result<Report<Audit>, Error> {
        Ok(report::build(&certificates, context))
    }
}

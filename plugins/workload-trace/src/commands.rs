//! The one command. It only wires the other modules together.

use triage_client::Error;
use triage_plugin::{Context, Exit, Inspection, Plugin, Report, Session, Slot, Spec, schema};

use crate::args::{Args, Scope, Target};
use crate::catalogue::CODES;
use crate::checks::CHECKS;
use crate::gather::Gather;
use crate::model::Traced;
use crate::report::{self, Trace};

static SPEC: Spec = Spec {
    name: "workload-trace",
    about: "Why does this operator or workload not run?",
    examples: &[
        ("What does not run in the platform, and why", ""),
        ("The same from a must-gather", "-f must-gather.tar.gz"),
        ("Why one operator is Degraded", "co/image-registry"),
        ("Why one Deployment has no ready pod", "deploy/web -n shop"),
        ("Everything that does not run in a namespace", "-n shop"),
        ("The same in every namespace", "-A"),
    ],
    formats: &[],
    codes: CODES,
    checks: &[&CHECKS],
    other_reads: &[],
    about_roles: "What `kubectl workload-trace` needs. Bind it in the whole cluster. For -n alone, \
        the role view in that namespace is enough to find most causes. No Secret or ConfigMap is read.",
};

/// The plugin, for [`triage_plugin::main`].
pub struct WorkloadTrace;

impl Plugin for WorkloadTrace {
    const SPEC: &'static Spec = &SPEC;
    const NAMESPACE_HELP: Option<&'static str> =
        Some("Trace the workloads of this namespace, or look for TYPE/NAME in it");

    type Args = Args;

    async fn run(args: Args, session: &Session) -> anyhow::Result<Exit> {
        let scope = Scope::new(args, session.source().namespace());
        session.inspect(&Inspect(Gather { scope })).await
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![schema::<Trace>()]
    }

    /// The types, and the operators and workloads of the platform, or of `-n`.
    async fn complete(slot: Slot<'_>, session: &Session) -> Vec<String> {
        if slot.arg != "targets" {
            return Vec::new();
        }
        let types = Target::types();
        let mut words = Vec::from_iter(types.iter().map(|word| format!("{word}/")));
        let source = session.source();
        let scope =
            source.namespace().map_or(Scope::Platform, |name| Scope::Namespace(name.to_owned()));
        if let Ok((traced, _)) = source.read(&Gather { scope }).await {
            let heads =
                traced.heads.iter().filter(|head| types.iter().any(|own| own == head.kind.word()));
            words.extend(heads.map(|head| head.typed_name()));
        }
        words
    }
}

/// The inspection. By default it looks at the platform.
#[derive(Default)]
pub struct Inspect(Gather);

impl Inspection for Inspect {
    type Gather = Gather;
    type Body = Trace;

    fn gather(&self) -> &Gather {
        &self.0
    }

    fn analyse(&self, traced: Traced, context: &Context) -> Result<Report<Trace>, Error> {
        Ok(report::build(&traced, context))
    }
}

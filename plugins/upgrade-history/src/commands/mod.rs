//! The subcommands. Each only wires the other modules together.

mod complete;
mod inspect;
mod record;
mod timeline;

pub use inspect::Inspect;
pub use timeline::InspectTimeline;
use triage_plugin::{Exit, Plugin, Session, Slot, Spec, schema};

use crate::args::{Args, Command};
use crate::{catalogue, checks, needs, report};

static SPEC: Spec = Spec {
    name: "upgrade-history",
    about: "Why is an OpenShift update stuck, is the next one safe, was one forced, and what did \
            each operator do?",
    examples: &[
        ("Show why an update is stuck, every earlier update, and what blocks the next", ""),
        (
            "Read a must-gather, and show who requested each update",
            "-f must-gather.tar.gz -f audit.log",
        ),
        ("Check the cluster before an update", "--to 4.18.5"),
        ("Check a hosted cluster from its management cluster", "--hosted clusters/prod"),
        ("Show what each operator did during one update", "timeline --update 4.18.5"),
        ("Record every operator during an update", "record update.jsonl"),
        ("Write the timeline as a web page", "timeline -f update.jsonl -o html > timeline.html"),
    ],
    formats: &["markdown", "html"],
    codes: catalogue::CODES,
    checks: &[&checks::timeline::CHECKS, &checks::CHECKS],
    other_reads: needs::RIGHTS,
    about_roles: "Everything that upgrade-history reads. It never writes to a cluster.",
};

/// The plugin, for [`triage_plugin::main`].
pub struct UpgradeHistory;

impl Plugin for UpgradeHistory {
    const SPEC: &'static Spec = &SPEC;

    type Args = Args;

    async fn run(Args { to, hosted, command }: Args, session: &Session) -> anyhow::Result<Exit> {
        match command {
            None => session.inspect(&Inspect::new(to).hosted(hosted)).await,
            Some(Command::Timeline(args)) => session.inspect(&InspectTimeline::new(args)).await,
            Some(Command::Record(args)) => record::run(&args, session).await,
        }
    }

    fn schemas() -> Vec<(&'static str, schemars::Schema)> {
        vec![schema::<report::Inspection>(), schema::<report::timeline::TimelineReport>()]
    }

    async fn complete(slot: Slot<'_>, session: &Session) -> Vec<String> {
        complete::names(slot, session.source()).await
    }
}

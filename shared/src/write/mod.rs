//! The one way that a plugin writes: plan, confirm, back up, apply pinned, and tell the outcome.
//!
//! ```ignore
//! let writer = session.writer(&args.write)?;
//! let plan = plan(&evidence)?;                       // pure; a refusal becomes writer.refuse(..)
//! let confirmed = match writer.confirm(&plan, &context).await? {
//!     Decision::Go(confirmed) => confirmed,
//!     Decision::Stop(exit) => return Ok(exit),       // --dry-run, or the user said no
//! };
//! match confirmed.apply(&plan.steps[0]).await {
//!     Applied::Done => ..,                           // check the effect
//!     Applied::Conflict | Applied::Unknown(_) => ..,  // gather and plan again, a bounded number of times
//!     ..
//! }
//! writer.finish(&context, summary, outcomes, None)
//! ```

mod apply;
mod plan;
mod result;

use std::io::{BufRead, IsTerminal, Write};
use std::path::PathBuf;

pub use apply::{Applied, Confirmed};
pub use plan::{Change, PatchOp, Plan, Step, Target, Undo, pointer};
pub use result::{Outcome, State, WriteResult};

use crate::{Context, Error, Exit, Report, Session};

/// The flags of every writing subcommand.
#[derive(Debug, Clone, Default, clap::Args)]
pub struct WriteFlags {
    /// Print the plan and write nothing. With -f, also print kubectl commands that carry it out
    #[arg(long)]
    pub dry_run: bool,
    /// Do not ask before writing
    #[arg(short, long)]
    pub yes: bool,
    /// Where to save what is overwritten or deleted [default: the current folder]
    #[arg(long, value_name = "DIR")]
    pub backup_dir: Option<PathBuf>,
}

pub struct Writer<'a> {
    session: &'a Session,
    flags: WriteFlags,
}

pub enum Decision {
    Go(Confirmed),
    /// Nothing is to be written, and everything has been printed.
    Stop(Exit),
}

impl<'a> Writer<'a> {
    pub(crate) fn new(session: &'a Session, flags: &WriteFlags) -> Result<Self, Error> {
        let refusal = if !session.is_live() && !flags.dry_run {
            "files cannot be written to: add --dry-run to get the kubectl commands, or leave out -f"
        } else if session.flags.now.is_some() && !flags.dry_run {
            "--now cannot go with a write, which is judged by the server's clock"
        } else if session.spec.formats.contains(&session.format()) {
            "a write prints as table, wide, json or yaml"
        } else {
            return Ok(Self { session, flags: flags.clone() });
        };
        Err(Error::Usage(refusal.to_owned()))
    }

    pub fn is_dry_run(&self) -> bool {
        self.flags.dry_run
    }

    fn prints_data(&self) -> bool {
        matches!(self.session.format(), "json" | "yaml")
    }

    /// Prints the plan, and asks. Without a terminal and without `--yes` this is a usage error.
    pub async fn confirm(&self, plan: &Plan, context: &Context) -> anyhow::Result<Decision> {
        let cluster = match self.session.is_live() {
            true => Some(self.session.cluster().await?),
            false => None,
        };
        let heading = match &cluster {
            Some(cluster) => {
                format!("Plan for {}, as {}", cluster.server(), cluster.whoami().await)
            }
            None => format!("Plan from {}", context.source),
        };
        let commands = cluster.is_none().then_some(&context.commands);
        let page = plan.page(&heading, commands, self.session.format() == "wide");
        if self.prints_data() {
            self.session.print_aside(&page)?
        } else {
            self.session.print(&page)?
        }

        let stop = |summary: &str, state: State, failure: Option<String>| {
            let outcome = |step: &Step| Outcome {
                command: Some(step.command(&context.commands)).filter(|_| state == State::Planned),
                ..Outcome::new(step.target.to_string(), state, &step.summary)
            };
            let outcomes = if self.prints_data() {
                plan.steps.iter().map(outcome).collect()
            } else {
                Vec::new()
            };
            self.finish(context, summary, outcomes, failure).map(Decision::Stop)
        };
        match cluster.filter(|_| !self.flags.dry_run) {
            None => stop("Dry run: nothing was written.", State::Planned, None),
            Some(_) if !self.flags.yes && !ask()? => stop(
                "Nothing was written.",
                State::NotDone,
                Some("the plan was not confirmed".to_owned()),
            ),
            Some(cluster) => {
                let folder = self.flags.backup_dir.clone().unwrap_or_default();
                Ok(Decision::Go(Confirmed::new(cluster, folder, self.session.spec.name)))
            }
        }
    }

    /// Ends without writing, as the write would be unsafe or its evidence is missing. Exits 1.
    /// `hints` say what would help; a command stays on one line.
    pub fn refuse(
        &self,
        context: &Context,
        reason: &str,
        hints: Vec<String>,
    ) -> anyhow::Result<Exit> {
        let result = WriteResult { dry_run: self.flags.dry_run, outcomes: Vec::new(), next: hints };
        let report = Report::new(
            context,
            format!("Nothing was written: {reason}"),
            result,
            Vec::new(),
            Vec::new(),
        );
        self.session.show(&report.unanswered("the write was refused"))
    }

    /// Tells what was done, what was not, and why. Exits 1 if there is a `failure`: the goal was
    /// not reached. With nothing to do, call it with no outcomes and without confirming.
    pub fn finish(
        &self,
        context: &Context,
        summary: &str,
        outcomes: Vec<Outcome>,
        failure: Option<String>,
    ) -> anyhow::Result<Exit> {
        self.finish_with_hints(context, summary, outcomes, failure, Vec::new())
    }

    /// [`Self::finish`], with next steps.
    pub fn finish_with_hints(
        &self,
        context: &Context,
        summary: &str,
        outcomes: Vec<Outcome>,
        failure: Option<String>,
        next: Vec<String>,
    ) -> anyhow::Result<Exit> {
        let result = WriteResult { dry_run: self.flags.dry_run, outcomes, next };
        let mut report = Report::new(context, summary, result, Vec::new(), Vec::new());
        report.errors.extend(failure);
        self.session.show(&report)
    }
}

fn ask() -> Result<bool, Error> {
    if !std::io::stdin().is_terminal() {
        return Err(Error::Usage(
            "nothing was written: without a terminal to ask on, a write needs --yes".to_owned(),
        ));
    }
    let _ = write!(std::io::stderr(), "Go ahead? [y/N] ");
    let mut answer = String::new();
    std::io::stdin()
        .lock()
        .read_line(&mut answer)
        .map_err(|error| Error::file("the terminal", error))?;
    Ok(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"))
}

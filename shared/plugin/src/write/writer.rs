//! Shows a plan, asks for consent, and prints the result.

use std::cell::RefCell;
use std::io::{BufRead, IsTerminal, Write};
use std::path::PathBuf;
use std::rc::Rc;

use triage_client::Error;

use super::backup::Backup;
use super::journal::Journal;
use super::plan::Setting;
use super::{Conclusion, Confirmed, Outcome, Plan, Refusal, State, Step, WriteResult};
use crate::{Context, Exit, Output, Report, Source};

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
    pub(super) source: &'a Source,
    pub(super) output: &'a Output,
    flags: WriteFlags,
    backup: Rc<Backup>,
    pub(super) journal: Rc<RefCell<Journal>>,
    /// Of the plan that was confirmed, until the result is printed.
    unreported: RefCell<Option<Context>>,
}

pub enum Decision {
    Go(Confirmed),
    /// Nothing is to be written, and everything has been printed.
    Stop(Exit),
}

impl<'a> Writer<'a> {
    /// Refuses flags that cannot go with a write.
    pub(crate) fn new(
        source: &'a Source,
        output: &'a Output,
        flags: &WriteFlags,
    ) -> Result<Self, Error> {
        source.refuse_fleet()?;
        if let Some(why) = misuse(source, output, flags) {
            return Err(Error::Usage(why.to_owned()));
        }
        let backup = Backup::new(flags.backup_dir.as_deref(), source.plugin())
            .map_err(|error| Error::file("the backup's folder", error))?;
        Ok(Self {
            source,
            output,
            flags: flags.clone(),
            backup: backup.into(),
            journal: Rc::default(),
            unreported: RefCell::default(),
        })
    }

    pub fn is_dry_run(&self) -> bool {
        self.flags.dry_run
    }

    /// Whether the user confirms on a terminal.
    pub(super) fn asks(&self) -> bool {
        !self.flags.yes
    }

    fn prints_data(&self) -> bool {
        matches!(self.output.format(), "json" | "yaml")
    }

    /// Prints the plan, and asks. Without a terminal and without `--yes` this is a usage error.
    pub async fn confirm(&self, plan: &Plan, context: &Context) -> anyhow::Result<Decision> {
        if !self.source.is_live() {
            self.print_plan(
                plan,
                &format!("Plan from {}", context.source),
                Setting::Files,
                context,
            )?;
            return self.end_dry_run(plan, context);
        }
        let cluster = self.source.cluster().await?;
        let heading = format!("Plan for {}, as {}", cluster.server(), cluster.whoami().await);
        if self.flags.dry_run {
            self.print_plan(plan, &heading, Setting::DryRun, context)?;
            return self.end_dry_run(plan, context);
        }
        self.print_plan(plan, &heading, Setting::Write(&self.backup), context)?;
        if self.asks() && !ask().await? {
            return self.end_unconfirmed(plan, context);
        }
        self.journal.borrow_mut().begin(&plan.steps);
        self.unreported.replace(Some(context.clone()));
        Ok(Decision::Go(Confirmed::new(cluster, self.backup.clone(), self.journal.clone())))
    }

    fn print_plan(
        &self,
        plan: &Plan,
        heading: &str,
        setting: Setting,
        context: &Context,
    ) -> Result<(), Error> {
        let page = plan.page(heading, setting, &context.commands, self.output.page());
        if self.prints_data() { self.output.print_aside(&page) } else { self.output.print(&page) }
    }

    fn end_dry_run(&self, plan: &Plan, context: &Context) -> anyhow::Result<Decision> {
        let mut conclusion = Conclusion::new("Dry run: nothing was written.");
        for step in self.steps_to_list(plan) {
            let planned = Outcome::new(&step.target, State::Planned, &step.summary);
            conclusion
                .outcomes
                .push(Outcome { command: step.command(&context.commands), ..planned });
        }
        self.print_conclusion(context, conclusion).map(Decision::Stop)
    }

    fn end_unconfirmed(&self, plan: &Plan, context: &Context) -> anyhow::Result<Decision> {
        let mut conclusion = Conclusion::new("Nothing was written.");
        conclusion.failure = Some("the plan was not confirmed".to_owned());
        for step in self.steps_to_list(plan) {
            conclusion.outcomes.push(Outcome::new(&step.target, State::NotDone, &step.summary));
        }
        self.print_conclusion(context, conclusion).map(Decision::Stop)
    }

    /// A table does not repeat the plan that stands just above it.
    fn steps_to_list<'p>(&self, plan: &'p Plan) -> &'p [Step] {
        if self.prints_data() { &plan.steps } else { &[] }
    }

    /// For a run that a signal or an error has ended.
    pub(super) fn print_early_end(&self, error: anyhow::Error) -> anyhow::Result<Exit> {
        if let Some(context) = self.unreported.take() {
            let conclusion = self.journal.borrow().conclusion(format!("{error:#}"));
            return self.print_conclusion(&context, conclusion);
        }
        if self.journal.borrow().is_closed {
            anyhow::bail!("interrupted. Nothing was written");
        }
        Err(error)
    }

    pub(crate) fn print_refusal(
        &self,
        context: &Context,
        refusal: Refusal,
    ) -> anyhow::Result<Exit> {
        self.print_conclusion(context, Conclusion::refused(refusal))
    }

    pub(crate) fn print_conclusion(
        &self,
        context: &Context,
        conclusion: Conclusion,
    ) -> anyhow::Result<Exit> {
        self.unreported.take();
        let Conclusion { summary, outcomes, failure, next, as_of } = conclusion;
        let body = WriteResult { dry_run: self.flags.dry_run, outcomes, next };
        let mut report = Report::new(context, summary, body, Vec::new(), Vec::new());
        report.as_of = as_of.unwrap_or(report.as_of);
        report.errors.extend(failure);
        self.output.show(&report)
    }
}

fn misuse(source: &Source, output: &Output, flags: &WriteFlags) -> Option<&'static str> {
    if !source.is_live() && !flags.dry_run {
        return Some(
            "cannot write to files: add --dry-run to get the kubectl commands, or leave out -f",
        );
    }
    if source.flags().now.is_some() && !flags.dry_run {
        return Some("a write uses the server's clock, so it cannot take --now");
    }
    if !matches!(output.format(), "table" | "wide" | "json" | "yaml") {
        return Some("a write prints as table, wide, json or yaml");
    }
    None
}

/// On another thread, so that Ctrl-C is heard meanwhile.
async fn ask() -> anyhow::Result<bool> {
    Ok(tokio::task::spawn_blocking(ask_and_wait).await??)
}

fn ask_and_wait() -> Result<bool, Error> {
    if !std::io::stdin().is_terminal() {
        return Err(Error::Usage(
            "nothing was written: there is no terminal to ask on, so add --yes".to_owned(),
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

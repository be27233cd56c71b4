//! A plan, and how it is shown.

use triage_health::Commands;

use super::Step;
use super::backup::Backup;
use crate::{Cell, Page, Tone};

/// A plan shows this many steps unless it is wide, or each comes with its command.
const STEPS_SHOWN: usize = 50;

/// What a write will do, for the user to confirm.
#[derive(Debug, Clone)]
pub struct Plan {
    /// `Approve 3 requests`.
    pub title: String,
    pub steps: Vec<Step>,
    /// Any outage that it causes, and what it takes on trust.
    pub cautions: Vec<String>,
    pub undo: Undo,
}

#[derive(Debug, Clone)]
pub enum Undo {
    /// The command that takes it back.
    Command(String),
    /// The undo of its [`super::Patch`] has a secret, so a write saves it with the backup.
    Saved,
    /// Why it cannot be taken back.
    Impossible(String),
}

/// What a plan is shown for.
#[derive(Clone, Copy)]
pub(super) enum Setting<'a> {
    /// It is made from files, so the user carries it out with kubectl.
    Files,
    DryRun,
    Write(&'a Backup),
}

impl Plan {
    pub(super) fn page(
        &self,
        heading: &str,
        setting: Setting,
        commands: &Commands,
        mut page: Page,
    ) -> Page {
        let has_commands = matches!(setting, Setting::Files) && !self.steps.is_empty();
        page.paragraph("", Cell::new(heading, Tone::Strong));
        page.paragraph(
            "",
            format!("{}{}", self.title, if self.steps.is_empty() { "." } else { ":" }),
        );
        let most = if has_commands { usize::MAX } else { STEPS_SHOWN };
        let (shown, folded) = page.fold(&self.steps, most);
        for step in shown {
            page.paragraph("  - ", format!("{}: {}", step.target, step.summary));
        }
        page.more("  - ", folded.len());
        page.gap();
        for caution in &self.cautions {
            page.paragraph(Cell::new("Caution: ", Tone::Warning), caution);
        }
        self.draw_backup(setting, &mut page);
        self.draw_undo(setting, commands, &mut page);
        if has_commands {
            self.draw_commands(commands, &mut page);
        }
        page.line([""]);
        page
    }

    fn draw_backup(&self, setting: Setting, page: &mut Page) {
        if !self.steps.iter().any(Step::is_backed_up) {
            return;
        }
        let file = match setting {
            Setting::Files => return page.paragraph("Backup: ", "these commands make none."),
            Setting::DryRun => "a real run writes one".to_owned(),
            Setting::Write(backup) => backup.path.display().to_string(),
        };
        let words = "It holds the true values, also passwords and keys. Only you can read it.";
        page.paragraph("Backup: ", format!("{file}. {words}"));
    }

    fn draw_undo(&self, setting: Setting, commands: &Commands, page: &mut Page) {
        let lead = Cell::new("Cannot be undone: ", Tone::Warning);
        let undo = match (&self.undo, setting) {
            (Undo::Impossible(why), _) => return page.paragraph(lead, why),
            (Undo::Saved, Setting::Files) => {
                let why = "a value is masked. Run this on the cluster itself, to get an undo.";
                return page.paragraph(lead, why);
            }
            (Undo::Saved, Setting::DryRun) => {
                let how =
                    "a value is masked. A real run prints an undo that reads it from the backup.";
                return page.paragraph("To undo: ", how);
            }
            (Undo::Saved, Setting::Write(backup)) => {
                let file = backup.undo_path.display().to_string();
                let undo =
                    |step: &Step| step.target.kubectl_patch(commands, ["--patch-file", &file]);
                self.steps.iter().map(undo).collect()
            }
            (Undo::Command(command), _) => vec![command.clone()],
        };
        page.line(["To undo:"]);
        undo.iter().for_each(|command| page.line(["  ", command]));
    }

    fn draw_commands(&self, commands: &Commands, page: &mut Page) {
        if self.steps.iter().all(|step| step.target.resource_version.is_some()) {
            page.heading("Commands. Each one fails if its object has changed:");
        } else {
            page.heading(
                "Commands. The input has no resourceVersion, so check the objects again first:",
            );
        }
        for step in &self.steps {
            match step.command(commands) {
                Some(command) => page.line(["  ", &command]),
                None => page.paragraph(
                    "  ",
                    format!(
                        "There is none for {}, because a value is masked. Run this on the cluster itself.",
                        step.target
                    ),
                ),
            }
        }
    }
}

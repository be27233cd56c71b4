use serde::Serialize;
use serde_json::{Value, json};
use triage_client::kind::Kind;
use triage_client::trim::pointer;
use triage_health::Commands;
use triage_health::object::Meta;
use triage_text::{printable_json, redact, shell_word};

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
    /// The undo of its [`Patch`] has a secret, so a write saves it with the backup.
    Saved,
    /// Why it cannot be taken back.
    Impossible(String),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Step {
    /// What it does to the target, in one line.
    pub summary: String,
    pub target: Target,
    pub change: Change,
}

/// The very version of an object that was judged.
#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    pub kind: &'static Kind,
    pub namespace: Option<String>,
    pub name: String,
    pub uid: Option<String>,
    pub resource_version: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Change {
    /// A JSON Patch. The object is backed up first.
    Patch(Patch),
    /// The object is backed up first.
    Delete,
    /// A PUT of the whole object to a subresource, which only adds to it: no backup is made.
    Put { subresource: &'static str, object: Value },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Patch {
    /// As they are sent, with their true values.
    pub operations: Vec<PatchOp>,
    /// The same for a printed command. `None` if that would need a secret.
    pub printed: Option<Vec<PatchOp>>,
    /// The undo, if it has a secret and so cannot be printed.
    pub secret_undo: Option<Vec<PatchOp>>,
}

/// What a plan is shown for.
#[derive(Clone, Copy)]
pub(super) enum Setting<'a> {
    /// It is made from files, so the user carries it out with kubectl.
    Files,
    DryRun,
    Write(&'a Backup),
}

/// `path` comes from [`pointer`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum PatchOp {
    Test { path: String, value: Value },
    Add { path: String, value: Value },
    Remove { path: String },
}

impl Target {
    pub fn new(kind: &'static Kind, meta: &Meta) -> Self {
        Self {
            kind,
            namespace: meta.namespace.clone(),
            name: meta.name.clone(),
            uid: meta.uid.clone(),
            resource_version: meta.resource_version.clone(),
        }
    }

    pub(super) fn path(&self) -> String {
        self.kind.path(self.namespace.as_deref(), Some(&self.name))
    }

    fn pins(&self) -> impl Iterator<Item = (&'static str, &String)> {
        [("uid", &self.uid), ("resourceVersion", &self.resource_version)]
            .into_iter()
            .filter_map(|(field, value)| Some((field, value.as_ref()?)))
    }

    /// `kubectl patch` with these operations, unpinned: for an undo.
    pub fn patch_command(&self, commands: &Commands, operations: &[PatchOp]) -> String {
        let patch = json!(operations).to_string();
        self.kubectl_patch(commands, ["-p", &printable_json(&patch)])
    }

    fn kubectl_patch(&self, commands: &Commands, patch: [&str; 2]) -> String {
        let resource = self.kind.resource();
        let namespace = self.namespace.iter().flat_map(|namespace| ["-n", namespace]);
        let object = ["patch", &resource, &self.name].into_iter().chain(namespace);
        commands.client(object.chain(["--type=json"]).chain(patch))
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let kind = if *self.kind == triage_client::kind::CSR {
            "csr".to_owned()
        } else {
            self.kind.name.to_lowercase()
        };
        write!(f, "{kind}/{}", self.name)
    }
}

impl Step {
    fn pinned(&self, operations: &[PatchOp]) -> Vec<PatchOp> {
        let test = |(field, value)| PatchOp::Test {
            path: pointer(["metadata", field]),
            value: json!(value),
        };
        self.target.pins().map(test).chain(operations.iter().cloned()).collect()
    }

    /// The path and the body, which the server refuses if the object has changed.
    pub(super) fn request(&self) -> (String, Value) {
        let pins = self.target.pins().map(|(field, value)| (field.to_owned(), json!(value)));
        match &self.change {
            Change::Patch(patch) => (self.target.path(), json!(self.pinned(&patch.operations))),
            Change::Delete => {
                let preconditions: serde_json::Map<_, _> = pins.collect();
                (
                    self.target.path(),
                    json!({"apiVersion": "v1", "kind": "DeleteOptions", "preconditions": preconditions}),
                )
            }
            Change::Put { subresource, object } => {
                let mut object = object.clone();
                if let Some(Value::Object(metadata)) = object.get_mut("metadata") {
                    metadata.extend(pins);
                }
                (format!("{}/{subresource}", self.target.path()), object)
            }
        }
    }

    pub(super) fn is_backed_up(&self) -> bool {
        !matches!(self.change, Change::Put { .. })
    }

    /// A shell command that makes this change, and fails if the object has changed. There is none
    /// if it would hold a secret: masked, it would write the mask.
    pub fn command(&self, commands: &Commands) -> Option<String> {
        let command = match &self.change {
            Change::Patch(patch) => {
                self.target.patch_command(commands, &self.pinned(patch.printed.as_ref()?))
            }
            Change::Delete => self.raw_command("delete", commands),
            Change::Put { .. } => self.raw_command("replace", commands),
        };
        (!redact::has_secret(&command)).then_some(command)
    }

    fn raw_command(&self, verb: &str, commands: &Commands) -> String {
        let (path, body) = self.request();
        let body = body.to_string();
        format!(
            "printf %s {} | {}",
            shell_word(&printable_json(&body)),
            commands.client([verb, "--raw", &path, "-f", "-"])
        )
    }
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

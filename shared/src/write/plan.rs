use serde::Serialize;
use serde_json::{Value, json};

use crate::kind::Kind;
use crate::object::Meta;
use crate::text::{printable_json, shell_word};
use crate::{Cell, Commands, Page, Tone};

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
    /// The commands that take it back.
    Commands(Vec<String>),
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
    Patch(Vec<PatchOp>),
    /// The object is backed up first.
    Delete,
    /// A PUT of the whole object to a subresource, which only adds to it: no backup is made.
    Put { subresource: &'static str, object: Value },
}

/// `path` comes from [`pointer`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
pub enum PatchOp {
    Test { path: String, value: Value },
    Add { path: String, value: Value },
    Remove { path: String },
}

/// A JSON Pointer to these keys, whatever characters they hold.
pub fn pointer<K: AsRef<str>>(keys: impl IntoIterator<Item = K>) -> String {
    keys.into_iter()
        .map(|key| format!("/{}", key.as_ref().replace('~', "~0").replace('/', "~1")))
        .collect()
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
        let (resource, patch) = (self.kind.resource(), json!(operations).to_string());
        let patch = printable_json(&patch);
        let namespace = self.namespace.iter().flat_map(|namespace| ["-n", namespace]);
        commands.client(["patch", &resource, &self.name].into_iter().chain(namespace).chain([
            "--type=json",
            "-p",
            &patch,
        ]))
    }
}

impl std::fmt::Display for Target {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let kind = if *self.kind == crate::kind::CSR {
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
            Change::Patch(operations) => (self.target.path(), json!(self.pinned(operations))),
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

    /// A shell command that makes this change, and fails if the object has changed.
    pub fn command(&self, commands: &Commands) -> String {
        let verb = match &self.change {
            Change::Patch(operations) => {
                return self.target.patch_command(commands, &self.pinned(operations));
            }
            Change::Delete => "delete",
            Change::Put { .. } => "replace",
        };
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
    pub(super) fn page(&self, heading: &str, commands: Option<&Commands>, mut page: Page) -> Page {
        page.paragraph("", Cell::new(heading, Tone::Strong));
        page.paragraph("", format!("{}:", self.title));
        let most = if commands.is_some() { usize::MAX } else { STEPS_SHOWN };
        let (shown, folded) = page.fold(&self.steps, most);
        for step in shown {
            page.paragraph("  - ", format!("{}: {}", step.target, step.summary));
        }
        page.more("  - ", folded.len());
        page.gap();
        for caution in &self.cautions {
            page.paragraph(Cell::new("Caution: ", Tone::Warning), caution);
        }
        match &self.undo {
            Undo::Impossible(why) => {
                page.paragraph(Cell::new("Cannot be undone: ", Tone::Warning), why)
            }
            Undo::Commands(undo) => {
                page.line(["To undo:"]);
                undo.iter().for_each(|command| page.line(["  ", command]));
            }
        }
        if let Some(commands) = commands {
            let is_pinned = self.steps.iter().all(|step| step.target.resource_version.is_some());
            page.heading(match is_pinned {
                true => "Commands. Each one fails if its object has changed:",
                false => {
                    "Commands. The input has no resourceVersion, so check the objects again first:"
                }
            });
            self.steps.iter().for_each(|step| page.line(["  ", &step.command(commands)]));
        }
        page.line([""]);
        page
    }
}

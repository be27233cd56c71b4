//! One write to one object, pinned to the version that was judged.

use serde::Serialize;
use serde_json::{Value, json};
use triage_client::kind::Kind;
use triage_client::trim::pointer;
use triage_health::Commands;
use triage_health::object::Meta;
use triage_text::{printable_json, redact, shell_word};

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

    pub(super) fn kubectl_patch(&self, commands: &Commands, patch: [&str; 2]) -> String {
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

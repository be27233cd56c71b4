//! What operators say of their own status, in events and in their logs.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use triage_health::object::{ClusterOperatorStatus, OperandVersion, Status};
use triage_text::{self as text, redact};

use super::fingerprint;
use super::quoted::Cursor;
use crate::evidence::{AVAILABLE, DEGRADED, PROGRESSING};

const STATUS_CHANGED: &str = "OperatorStatusChanged";
const VERSION_CHANGED: &str = "OperatorVersionChanged";
const MACHINE_CONFIG: &str = "machine-config";

/// One message of an operator.
#[derive(Debug, Clone, PartialEq)]
pub struct Statement {
    /// From the message, as the event's object may be a Deployment, a Pod or a Namespace. Empty if
    /// the message names none.
    pub operator: Arc<str>,
    pub form: Form,
    /// Changes of related objects and of the extension are understood, and left out.
    pub clauses: Box<[Clause]>,
    /// The same for an event and for its line in a log.
    pub(crate) fingerprint: u64,
}

/// How a message is written.
#[derive(Debug, Clone, PartialEq)]
pub enum Form {
    /// An `OperatorStatusChanged` made of clauses.
    Clauses,
    /// An `OperatorStatusChanged` that is a diff of the status. It has no transition.
    Diff,
    /// A message with another reason.
    Notice,
    /// Not understood to its end. This is its start and end; the clauses before the fault are kept.
    Unrecognised(Box<str>),
}

/// One change that a message reports.
#[derive(Debug, Clone, PartialEq)]
pub enum Clause {
    /// `from` is `None` for a new condition, and `to` for a removed one.
    Status { condition: Arc<str>, from: Option<Status>, to: Option<Status>, message: Arc<str> },
    /// The status stayed as it was.
    Message { condition: Arc<str>, message: Arc<str> },
    /// The condition has this status now, and may have had it before.
    Holds { condition: Arc<str>, status: Status, message: Arc<str> },
    /// One that has not `landed` was announced before a write that may have failed.
    Version { name: Arc<str>, from: Option<Arc<str>>, to: Arc<str>, landed: bool },
}

pub(crate) fn is_reason(reason: &str) -> bool {
    // Up to 4.15 the machine-config operator named the task that left it unavailable.
    let is_task = ["MachineConfig", "MachineOS", "RenderConfig", "RequiredPools"]
        .iter()
        .any(|task| reason.starts_with(task) && reason.ends_with("Failed"));
    matches!(reason, STATUS_CHANGED | VERSION_CHANGED | "OperatorNotAvailable")
        || reason.starts_with("OperatorDegraded: ")
        || is_task
}

/// Reads an event's message. `None` if events of this reason say nothing of an operator's status.
pub fn statement(reason: &str, message: &str) -> Option<Statement> {
    let message = message.trim_start_matches('\u{feff}');
    let mut clauses = Vec::new();
    let (operator, form) = match reason {
        STATUS_CHANGED => status_changed(message, &mut clauses),
        VERSION_CHANGED => version_changed(message, &mut clauses),
        _ => {
            clauses.push(machine_config_fault(reason, message)?);
            (MACHINE_CONFIG, Some(Form::Notice))
        }
    };
    Some(Statement {
        operator: operator.into(),
        form: form.unwrap_or_else(|| {
            Form::Unrecognised(text::cut_middle(&redact::text(message), 300).into())
        }),
        clauses: clauses.into(),
        // A ledger or a saved file holds the masked text.
        fingerprint: fingerprint(redact::text(message.trim_end())),
    })
}

fn machine_config_fault(reason: &str, message: &str) -> Option<Clause> {
    if is_reason(reason) && message.starts_with("Cluster not available for ") {
        return Some(holds(AVAILABLE, Status::False, message));
    }
    reason.starts_with("OperatorDegraded: ").then(|| holds(DEGRADED, Status::True, message))
}

fn holds(condition: &str, status: Status, message: &str) -> Clause {
    Clause::Holds { condition: condition.into(), status, message: message.into() }
}

/// The operator's name, and the text after `changed:`.
pub(crate) fn split_status(message: &str) -> Option<(&str, &str)> {
    let mut cursor = Cursor(message);
    if !cursor.eat("Status for clusteroperator/") {
        cursor.expect("Status for operator ")?;
    }
    let operator = cursor.until(" changed:")?;
    cursor.eat(" ");
    Some((operator, cursor.0))
}

fn status_changed<'a>(message: &'a str, clauses: &mut Vec<Clause>) -> (&'a str, Option<Form>) {
    let Some((operator, body)) = split_status(message) else { return ("", None) };
    let body = body.trim();
    if body.starts_with('{') {
        // A version may hide in one that is cut short.
        return (operator, json_diff(body, clauses).map(|()| Form::Diff));
    }
    let diffs = ["strings.Join(", "string(", "bytes.Join(", "(", "@@ ", "-", "+", "<no diffs>"];
    if body.is_empty() || diffs.iter().any(|start| body.starts_with(start)) {
        return (operator, Some(Form::Diff));
    }
    let mut cursor = Cursor(body);
    while clause(&mut cursor, clauses).is_some() {
        if cursor.0.is_empty() {
            return (operator, Some(Form::Clauses));
        }
        if !cursor.eat(",") {
            break;
        }
    }
    (operator, None)
}

fn clause(cursor: &mut Cursor, clauses: &mut Vec<Clause>) -> Option<()> {
    if cursor.eat("status.relatedObjects changed from ")
        || cursor.eat("status.extension changed from ")
    {
        cursor.skip_bracketed()?;
        cursor.expect(" to ")?;
        return cursor.skip_bracketed();
    }
    if cursor.eat("status.versions changed from ") {
        let old = quoted_versions(cursor)?;
        cursor.expect(" to ")?;
        version_changes(&old, &quoted_versions(cursor)?, clauses);
        return Some(());
    }
    condition_clause(cursor, clauses)
}

fn condition_clause(cursor: &mut Cursor, clauses: &mut Vec<Clause>) -> Option<()> {
    let condition = shared_name(cursor.word()?);
    if cursor.eat(" was removed") {
        clauses.push(Clause::Status { condition, from: None, to: None, message: Arc::default() });
        return Some(());
    }
    if cursor.eat(" message changed from ") {
        cursor.skip_quoted()?;
        cursor.expect(" to ")?;
        clauses.push(Clause::Message { condition, message: without_bom(&cursor.quoted()?) });
        return Some(());
    }
    let mut from = None;
    if !cursor.eat(" set to ") {
        cursor.expect(" changed from ")?;
        from = Some(status(cursor)?);
        cursor.expect(" to ")?;
    }
    let to = Some(status(cursor)?);
    cursor.expect(" (")?;
    // The transition is certain even if its message is cut short.
    let message = cursor.quoted();
    let is_whole = message.is_some();
    let message = without_bom(&message.unwrap_or_default());
    clauses.push(Clause::Status { condition, from, to, message });
    (is_whole && cursor.eat(")")).then_some(())
}

/// Nearly every clause names one of these, so one copy of each saves an allocation per clause.
pub(crate) fn shared_name(condition: &str) -> Arc<str> {
    static USUAL: LazyLock<[Arc<str>; 3]> =
        LazyLock::new(|| [DEGRADED, PROGRESSING, AVAILABLE].map(Arc::from));
    USUAL.iter().find(|name| ***name == *condition).cloned().unwrap_or_else(|| condition.into())
}

fn without_bom(message: &str) -> Arc<str> {
    message.trim_start_matches('\u{feff}').into()
}

fn status(cursor: &mut Cursor) -> Option<Status> {
    match cursor.word() {
        Some("True") => Some(Status::True),
        Some("False") => Some(Status::False),
        Some("Unknown") | None => Some(Status::Unknown),
        Some(_) => None,
    }
}

/// `[{"operator" "4.15.1"} {"web" "2"}]`
fn quoted_versions(cursor: &mut Cursor) -> Option<Vec<OperandVersion>> {
    let mut versions = Vec::new();
    cursor.expect("[")?;
    while !cursor.eat("]") {
        cursor.eat(" ");
        cursor.expect("{")?;
        let name = cursor.quoted()?;
        cursor.expect(" ")?;
        versions.push(OperandVersion { name, version: cursor.quoted()? });
        cursor.expect("}")?;
    }
    Some(versions)
}

/// `[{operator 4.15.2} {operator-image reg/x@sha256:aa}]`
fn bare_versions(cursor: &mut Cursor) -> Option<Vec<OperandVersion>> {
    let mut versions = Vec::new();
    cursor.expect("[")?;
    while !cursor.eat("]") {
        cursor.eat(" ");
        cursor.expect("{")?;
        let name = cursor.until(" ")?.to_owned();
        versions.push(OperandVersion { name, version: cursor.until("}")?.to_owned() });
    }
    Some(versions)
}

pub(crate) fn version_changes(
    old: &[OperandVersion],
    new: &[OperandVersion],
    clauses: &mut Vec<Clause>,
) {
    let old: HashMap<&str, &str> =
        old.iter().map(|operand| (&*operand.name, &*operand.version)).collect();
    for OperandVersion { name, version } in new {
        let from = old.get(name.as_str()).copied().filter(|from| !from.is_empty());
        if from != Some(version) && !version.is_empty() {
            let (name, to) = (name.as_str().into(), version.as_str().into());
            clauses.push(Clause::Version { name, from: from.map(Into::into), to, landed: true });
        }
    }
}

/// The JSON that both statuses begin with, then the rest of each. Before 4.5 a new version shows
/// nowhere else.
fn json_diff(body: &str, clauses: &mut Vec<Clause>) -> Option<()> {
    let (common, rests) = body.split_once("\nA:")?;
    let (old, new) = rests.split_once("\nB:")?;
    let status = |rest: &str| {
        serde_json::from_str::<ClusterOperatorStatus>(&[common.trim_end(), rest.trim()].concat())
            .ok()
    };
    match status(old).zip(status(new)) {
        Some((old, new)) => version_changes(&old.versions, &new.versions, clauses),
        None if rests.contains("version") => return None,
        None => {}
    }
    Some(())
}

fn version_changed<'a>(message: &'a str, clauses: &mut Vec<Clause>) -> (&'a str, Option<Form>) {
    let mut cursor = Cursor(message);
    let Some(name) = cursor.expect("clusteroperator/").and_then(|()| cursor.until(" ")) else {
        return ("", None);
    };
    // Up to 4.16 it gave its Deployment's name.
    let operator = if name == "machine-config-operator" { MACHINE_CONFIG } else { name };
    (operator, version_clauses(cursor, clauses).map(|()| Form::Notice))
}

fn version_clauses(mut cursor: Cursor, clauses: &mut Vec<Clause>) -> Option<()> {
    let text = cursor.0;
    if cursor.eat("started a version change from ") || cursor.eat("is bootstrapping to ") {
        clauses.push(holds(PROGRESSING, Status::True, text));
    } else if cursor.eat("version changed from ") {
        let old = bare_versions(&mut cursor)?;
        cursor.expect(" to ")?;
        version_changes(&old, &bare_versions(&mut cursor)?, clauses);
        clauses.push(holds(PROGRESSING, Status::False, text));
    } else {
        cursor.expect("version ")?;
        let name = cursor.quoted()?.into();
        cursor.expect(" changed from ")?;
        let from = Some(cursor.quoted()?).filter(|from| !from.is_empty()).map(Into::into);
        cursor.expect(" to ")?;
        clauses.push(Clause::Version { name, from, to: cursor.quoted()?.into(), landed: false });
    }
    Some(())
}

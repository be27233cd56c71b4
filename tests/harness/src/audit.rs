//! The API server's audit log: the independent record of what a plugin did.

use std::collections::HashMap;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::Duration;

use serde::Deserialize;

use crate::wait::poll;

/// Requests are logged on arrival too, so that a reader can tell when one is still in flight.
pub(crate) const POLICY: &str = r#"
apiVersion: audit.k8s.io/v1
kind: Policy
rules: [{level: None, users: ["system:apiserver"]}, {level: Metadata}]
"#;

/// A place in the audit log.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mark(u64);

/// One request. A field that does not apply is empty.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AuditEntry {
    /// Who it acted as: the impersonated user, if there was one.
    pub user: String,
    /// `get`, `list`, `watch`, `create`, `update`, `patch`, `delete`, …
    pub verb: String,
    pub group: String,
    pub resource: String,
    pub subresource: String,
    pub namespace: String,
    pub name: String,
    /// The path and query.
    pub uri: String,
    pub user_agent: String,
    /// The HTTP status, or 0 if there is none yet.
    pub code: u16,
}

impl AuditEntry {
    /// Whether it asked to change something, whatever the answer. Reviews such as "who am I" and
    /// "may I" are posted but store nothing, so they do not count.
    pub fn is_write(&self) -> bool {
        let is_review = matches!(&*self.group, "authentication.k8s.io" | "authorization.k8s.io");
        !is_review && !matches!(&*self.verb, "get" | "list" | "watch" | "head")
    }
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct Event {
    #[serde(rename = "auditID")]
    audit_id: String,
    #[serde(rename = "requestURI")]
    request_uri: String,
    stage: String,
    verb: String,
    user: UserInfo,
    impersonated_user: Option<UserInfo>,
    user_agent: String,
    object_ref: ObjectRef,
    response_status: Status,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct UserInfo {
    username: String,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
struct ObjectRef {
    api_group: String,
    resource: String,
    subresource: String,
    namespace: String,
    name: String,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Status {
    code: u16,
}

impl From<Event> for AuditEntry {
    fn from(event: Event) -> Self {
        Self {
            user: event.impersonated_user.unwrap_or(event.user).username,
            verb: event.verb,
            group: event.object_ref.api_group,
            resource: event.object_ref.resource,
            subresource: event.object_ref.subresource,
            namespace: event.object_ref.namespace,
            name: event.object_ref.name,
            uri: event.request_uri,
            user_agent: event.user_agent,
            code: event.response_status.code,
        }
    }
}

pub(crate) fn mark(log: &Path) -> Mark {
    Mark(log.metadata().expect("the audit log exists").len())
}

/// The requests that arrived after `mark`, in their order of arrival.
pub(crate) fn since(log: &Path, mark: Mark) -> Vec<AuditEntry> {
    let mut entries = read(log, mark);
    let arrived = entries.len();
    // A client has its answer before the server logs it. A killed server never does, hence the limit.
    poll(Duration::from_secs(5), || {
        if entries.iter().all(|entry| entry.code != 0) {
            return Some(());
        }
        entries = read(log, mark);
        entries.truncate(arrived);
        None
    });
    entries
}

fn read(log: &Path, mark: Mark) -> Vec<AuditEntry> {
    let mut bytes = Vec::new();
    let mut file = File::open(log).expect("open the audit log");
    file.seek(SeekFrom::Start(mark.0))
        .and_then(|_| file.read_to_end(&mut bytes))
        .expect("read the audit log");

    let mut entries = Vec::new();
    let mut places = HashMap::new();
    // The first and last lines may be cut.
    let lines = bytes.split(|&byte| byte == b'\n');
    for event in lines.filter_map(|line| serde_json::from_slice::<Event>(line).ok()) {
        if event.stage == "RequestReceived" {
            places.insert(event.audit_id.clone(), entries.len());
            entries.push(event.into());
        } else if let Some(&place) = places.get(&event.audit_id) {
            entries[place] = event.into();
        }
    }
    entries
}

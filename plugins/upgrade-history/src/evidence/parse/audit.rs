//! The API server's audit log: who wrote the ClusterVersion, and with some profiles what.

use jiff::Timestamp;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use triage_client::{Fold, Line, TextKind, Weight, trim};
use triage_health::object::{ClusterVersion, DesiredUpdate};

use crate::evidence::VERSION_NAMESPACE;
use crate::evidence::snapshots::VersionSnapshots;

pub static AUDIT_LOG: TextKind = TextKind {
    name: "audit-log",
    what: "an audit log",
    needles: &["\"clusterversions\""],
    pod_logs: |_| false,
    recognises: Some(|sample| {
        sample.head.contains("\"audit.k8s.io/") && sample.head.contains("\"auditID\"")
    }),
    weight: Weight::Needed,
    to_save,
};

#[derive(Debug, Default)]
pub struct Audit {
    pub writes: Vec<SpecWrite>,
    /// From the bodies of status writes, which keep what the cluster later erases.
    pub snapshots: VersionSnapshots,
    /// Lines about the ClusterVersion that are not one whole JSON record.
    pub damaged: usize,
}

/// A successful write of the ClusterVersion's spec.
#[derive(Debug, Clone, PartialEq)]
pub struct SpecWrite {
    pub at: Timestamp,
    pub id: String,
    pub user: String,
    pub acting_as: Option<String>,
    pub agent: String,
    pub asked: Asked,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Asked {
    /// The default audit profile keeps no bodies.
    Unknown,
    Cleared,
    Update(DesiredUpdate),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Record<Body> {
    #[serde(rename = "auditID", default)]
    id: String,
    verb: String,
    #[serde(rename = "requestURI", default)]
    uri: String,
    #[serde(default)]
    user: User,
    impersonated_user: Option<User>,
    #[serde(default)]
    user_agent: String,
    #[serde(default)]
    object_ref: ObjectRef,
    response_status: Option<Response>,
    request_received_timestamp: Timestamp,
    request_object: Option<Body>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct User {
    username: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ObjectRef {
    resource: String,
    subresource: String,
}

#[derive(Deserialize)]
struct Response {
    code: Option<u16>,
}

impl<Body> Record<Body> {
    fn is_stored_write(&self) -> bool {
        self.object_ref.resource == "clusterversions"
            && matches!(&*self.verb, "patch" | "update")
            && self.response_status.as_ref().is_some_and(|response| response.code == Some(200))
            && !self.uri.contains("dryRun=")
    }
}

impl Audit {
    fn take_status_write(&mut self, record: Record<&RawValue>) -> Line {
        let Some(body) = record.request_object else { return Line::Dropped };
        let Ok(version) = serde_json::from_str(body.get()) else { return Line::Dropped };
        self.snapshots.add(&version);
        Line::Kept
    }

    fn take_spec_write(&mut self, record: Record<&RawValue>) -> Line {
        // The CVO writes the object for reasons of its own.
        if record.user.username.split(':').nth(2) == Some(VERSION_NAMESPACE) {
            return Line::Dropped;
        }
        let asked = record.request_object.map_or(Some(Asked::Unknown), |body| asked(body.get()));
        let Some(asked) = asked else { return Line::Dropped };
        self.writes.push(SpecWrite {
            at: record.request_received_timestamp,
            id: record.id,
            user: record.user.username,
            acting_as: record.impersonated_user.map(|user| user.username),
            agent: record.user_agent,
            asked,
        });
        Line::Kept
    }
}

/// `oc adm node-logs` puts the node's name first.
fn json_of(line: &str) -> &str {
    line.find('{').map_or(line, |at| &line[at..])
}

/// A body is a ClusterVersion or a part of one, or else a JSON Patch.
fn to_save(lines: &str) -> String {
    const DAMAGED: &str = "a damaged line about \"clusterversions\"";
    let mut saved = String::new();
    for json in lines.lines().map(json_of) {
        let record = trim::to_fields_of::<Record<&RawValue>>(json);
        // An array also decodes as a struct, field by field.
        let is_patch = serde_json::from_str::<Record<Vec<&RawValue>>>(json).is_ok();
        let slim = if is_patch { None } else { trim::to_fields_of::<Record<ClusterVersion>>(json) };
        saved += slim.or(record).as_deref().unwrap_or(DAMAGED);
        saved.push('\n');
    }
    saved
}

impl Fold for Audit {
    fn line(&mut self, line: &str) -> Line {
        let Ok(record) = serde_json::from_str::<Record<&RawValue>>(json_of(line)) else {
            self.damaged += 1;
            return Line::Kept;
        };
        if !record.is_stored_write() {
            return Line::Dropped;
        }
        if record.object_ref.subresource.is_empty() {
            self.take_spec_write(record)
        } else {
            self.take_status_write(record)
        }
    }

    fn newest(&self) -> Option<Timestamp> {
        self.writes.iter().map(|write| write.at).max()
    }
}

/// What a body asks of `spec.desiredUpdate`, or `None` if it leaves that alone.
fn asked(body: &str) -> Option<Asked> {
    #[derive(Deserialize)]
    struct Object {
        spec: Spec,
    }
    #[derive(Deserialize)]
    struct Spec {
        #[serde(rename = "desiredUpdate", deserialize_with = "required")]
        update: Option<DesiredUpdate>,
    }
    fn required<'de, D: Deserializer<'de>>(from: D) -> Result<Option<DesiredUpdate>, D::Error> {
        Option::deserialize(from)
    }
    if body.starts_with('[') {
        return json_patch(body);
    }
    let object: Object = serde_json::from_str(body).ok()?;
    Some(object.spec.update.map_or(Asked::Cleared, Asked::Update))
}

fn json_patch(body: &str) -> Option<Asked> {
    #[derive(Deserialize)]
    struct Operation<'a> {
        op: String,
        path: String,
        #[serde(borrow)]
        value: Option<&'a RawValue>,
    }
    let mut asked = None;
    for Operation { op, path, value } in serde_json::from_str::<Vec<Operation>>(body).ok()? {
        let Some(field) = path.strip_prefix("/spec/desiredUpdate") else { continue };
        if op == "test" {
            continue;
        }
        let mut update = match asked {
            Some(Asked::Update(update)) => update,
            _ => DesiredUpdate::default(),
        };
        match (field, value.map(RawValue::get)) {
            ("", None) => {
                asked = Some(Asked::Cleared);
                continue;
            }
            ("", Some(json)) => update = serde_json::from_str(json).ok()?,
            ("/version", Some(json)) => update.release.version = serde_json::from_str(json).ok()?,
            ("/image", Some(json)) => update.release.image = serde_json::from_str(json).ok()?,
            ("/force", json) => update.force = Some(json == Some("true")),
            _ => {}
        }
        asked = Some(Asked::Update(update));
    }
    asked
}

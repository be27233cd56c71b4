//! Tells a kubelet's heartbeat from a change of its Node.
//!
//! Each kubelet posts its unchanged status every 5 minutes, and a watch is not compressed. So a
//! watch of whole Nodes costs more than their list each minute. A row of `kubectl get nodes` is far
//! smaller. A write is taken for a heartbeat only if the Node was and is Ready, and the heartbeat is
//! due just then. If another write is taken for it, the real one comes out of turn, and shows both.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use serde::Deserialize;
use serde_json::Value;
use tokio::time::Instant;

/// Fewer cost little to watch whole.
pub const MANY_NODES: usize = 50;
/// A server that has no tables sends the objects.
pub const AS_ROWS: &str = "application/json;as=Table;v=v1;g=meta.k8s.io, application/json";
/// After the last heartbeat. A kubelet looks every 10 seconds whether the next is due.
const DUE: RangeInclusive<SignedDuration> =
    SignedDuration::from_secs(295)..=SignedDuration::from_secs(325);

#[derive(Deserialize)]
pub struct Rows {
    pub rows: Vec<Row>,
}

#[derive(Deserialize)]
pub struct Row {
    /// The name comes first, and the status next.
    cells: Vec<Value>,
}

impl Row {
    fn cell(&self, at: usize) -> &str {
        self.cells.get(at).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.cell(0)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Node {
    metadata: Name,
    spec: Spec,
    status: Status,
}

#[derive(Default, Deserialize)]
struct Name {
    name: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Spec {
    unschedulable: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Status {
    conditions: Vec<Condition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Condition {
    r#type: String,
    status: String,
    last_heartbeat_time: Option<Timestamp>,
}

impl Node {
    /// `None` unless it is Ready and schedulable.
    fn last_heartbeat(&self) -> Option<Timestamp> {
        let ready = self.status.conditions.iter().find(|own| own.r#type == "Ready")?;
        ready.last_heartbeat_time.filter(|_| ready.status == "True" && !self.spec.unschedulable)
    }
}

pub struct Heartbeats {
    /// Of each Node that is Ready and schedulable.
    last: HashMap<String, Timestamp>,
    /// One moment, by the server's clock and by this machine's.
    start: (Timestamp, Instant),
}

impl Heartbeats {
    pub fn of(nodes: &[Arc<str>], now: Timestamp) -> Self {
        let nodes = nodes.iter().filter_map(|json| serde_json::from_str::<Node>(json).ok());
        let last =
            nodes.filter_map(|node| Some((node.metadata.name.clone(), node.last_heartbeat()?)));
        Self { last: last.collect(), start: (now, Instant::now()) }
    }

    /// Whether the write that gave this row was a heartbeat.
    pub fn take(&mut self, row: &Row) -> bool {
        let now = self.start.0.saturating_add(self.start.1.elapsed()).unwrap_or(Timestamp::MAX);
        let Some(last) = self.last.get_mut(row.name()) else { return false };
        let is_heartbeat = row.cell(1) == "Ready" && DUE.contains(&now.duration_since(*last));
        if is_heartbeat {
            *last = now;
        }
        is_heartbeat
    }

    /// The Node was read. It has no JSON if it is gone.
    pub fn note(&mut self, name: &str, json: Option<&str>) {
        let node = json.and_then(|json| serde_json::from_str::<Node>(json).ok());
        match node.and_then(|node| node.last_heartbeat()) {
            Some(at) => self.last.insert(name.to_owned(), at),
            None => self.last.remove(name),
        };
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_one_write_of_a_ready_node_is_a_heartbeat_and_only_when_it_is_due() {
        let now: Timestamp = "2025-06-01T12:00:00Z".parse().unwrap();
        // The Node's Ready, the age of its heartbeat and its new row; then whether that is one.
        for (ready, age, status, expected) in [
            ("True", 303, "Ready", true),
            ("True", 200, "Ready", false),
            ("True", 9000, "Ready", false),
            ("True", 303, "NotReady", false),
            ("True", 303, "Ready,SchedulingDisabled", false),
            ("False", 303, "Ready", false),
        ] {
            let beat = now - SignedDuration::from_secs(age);
            let condition = json!({"type": "Ready", "status": ready, "lastHeartbeatTime": beat});
            let node = json!({"metadata": {"name": "a"}, "status": {"conditions": [condition]}});
            let mut beats = Heartbeats::of(&[node.to_string().into()], now);
            let row = Row { cells: vec!["a".into(), status.into()] };
            assert_eq!([beats.take(&row), beats.take(&row)], [expected, false], "{age} {status}");
        }
    }
}

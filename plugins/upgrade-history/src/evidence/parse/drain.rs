//! What operators write about a node that fails, or does not drain.

use std::collections::BTreeMap;

use jiff::Timestamp;
use triage_client::{Fold, Line, Sample, TextKind, Weight};
use triage_text::klog::{self, Stamp};

use super::quoted::Cursor;

pub const MACHINE_CONFIG_NAMESPACE: &str = "openshift-machine-config-operator";
/// The container that drains nodes from 4.11. Before that, each node's daemon did.
pub const CONTROLLER: &str = "machine-config-controller";

pub static DRAIN_LOG: TextKind = TextKind {
    name: "drain-log",
    what: "the machine config controller's log",
    needles: &[
        ": Drain failed",
        ": initiating drain",
        ": operation successful",
        "Draining failed with: ",
        "Starting to manage node: ",
        "error when evicting pod",
    ],
    pod_logs: |log| {
        log.namespace == MACHINE_CONFIG_NAMESPACE
            && matches!(&*log.container, CONTROLLER | "machine-config-daemon")
    },
    recognises: Some(is_drain_log),
    weight: Weight::Log,
    to_save: str::to_owned,
};

fn is_drain_log(sample: &Sample) -> bool {
    let sources = ["drain_controller.go", "render_controller.go", "template_controller.go"];
    let has_sign = DRAIN_LOG.needles.iter().chain(&sources).any(|it| sample.head.contains(it));
    let is_named = [CONTROLLER, "machine-config-daemon"].iter().any(|it| sample.path.contains(it));
    // A JSON or YAML file may quote log lines.
    let is_line = |line: &str| !line.starts_with([' ', '{', '-']) && klog::parse(line).is_some();
    (has_sign || is_named) && sample.head.lines().any(is_line)
}

/// A pod that a drain could not remove.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct HeldPod {
    /// Old releases do not write it.
    pub namespace: Option<String>,
    pub name: String,
    /// It was evicted, and did not go away.
    pub is_terminating: bool,
}

/// The pods that a drain's error names.
pub fn held_pods(error: &str) -> Vec<HeldPod> {
    let pod = |rest: &str| {
        let mut cursor = Cursor(rest);
        let is_terminating = cursor.eat("waiting for pod ");
        if !is_terminating && !cursor.eat("evicting pods/") {
            cursor.expect("evicting pod ")?;
        }
        let name = cursor.quoted()?;
        let has_namespace = cursor.eat(" -n ") || cursor.eat(" in namespace ");
        let namespace = if has_namespace { cursor.quoted() } else { None };
        Some(HeldPod { namespace, name, is_terminating })
    };
    let mut pods: Vec<HeldPod> = error.split("error when ").skip(1).filter_map(pod).collect();
    pods.sort();
    pods.dedup();
    pods
}

/// Each node and its error, from a pool's `Node N is reporting: "ERROR", Node …`.
pub fn node_reports(message: &str) -> Vec<(String, String)> {
    let (mut cursor, mut reports) = (Cursor(message), Vec::new());
    while let Some(before) = cursor.until(" is reporting: ") {
        let Some((_, node)) = before.rsplit_once("Node ") else { continue };
        let rest = cursor.0;
        reports.push((node.to_owned(), cursor.quoted().unwrap_or_else(|| rest.to_owned())));
    }
    reports
}

/// What one log says about the drains that had not ended.
#[derive(Debug, Default)]
pub struct DrainLog {
    /// The node of a daemon's log.
    own_node: Option<String>,
    /// By node. The name is empty if a daemon's log has lost its start.
    pub drains: BTreeMap<String, LoggedDrain>,
    /// The latest refusal of each pod. These lines name no node.
    pub refusals: BTreeMap<HeldPod, (Stamp, String)>,
    newest: Option<Timestamp>,
}

#[derive(Debug)]
pub struct LoggedDrain {
    pub first: Stamp,
    pub last: Stamp,
    pub error: Option<String>,
    pub has_ended: bool,
}

impl DrainLog {
    fn note(&mut self, node: &str, stamp: Stamp) -> &mut LoggedDrain {
        let new = || LoggedDrain { first: stamp, last: stamp, error: None, has_ended: false };
        let drain = self.drains.entry(node.to_owned()).or_insert_with(new);
        if drain.has_ended {
            *drain = new();
        }
        drain.last = stamp;
        drain
    }
}

impl Fold for DrainLog {
    fn line(&mut self, line: &str) -> Line {
        let Some(klog::Record { stamp, text, .. }) = klog::parse(line) else {
            return Line::Dropped;
        };
        let text = text.trim_end();
        if let Some((node, news)) = text.strip_prefix("node ").and_then(|it| it.split_once(": ")) {
            if news.starts_with("Drain failed") {
                let error = news.split_once("from drain: ").map_or(news, |(_, error)| error);
                self.note(node, stamp).error = Some(error.to_owned());
            } else if news.starts_with("initiating drain") {
                self.note(node, stamp);
            } else if news.starts_with("operation successful") {
                self.note(node, stamp).has_ended = true;
            } else {
                return Line::Dropped;
            }
        } else if let Some(error) = text.strip_prefix("Draining failed with: ") {
            let node = self.own_node.clone().unwrap_or_default();
            self.note(&node, stamp).error = Some(error.trim_end_matches(", retrying").to_owned());
        } else if let Some(node) = text.strip_prefix("Starting to manage node: ") {
            self.own_node = Some(node.to_owned());
        } else if let Some(pod) = held_pods(text).pop() {
            self.refusals.insert(pod, (stamp, text.to_owned()));
        } else {
            return Line::Dropped;
        }
        if let Stamp::Dated(at) = stamp {
            self.newest = self.newest.max(Some(at));
        }
        Line::Kept
    }

    fn newest(&self) -> Option<Timestamp> {
        self.newest
    }
}

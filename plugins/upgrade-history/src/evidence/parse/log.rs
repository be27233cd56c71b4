//! Operators' logs. They hold each event once per occurrence, before any filter drops it.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use jiff::Timestamp;
use serde::Deserialize;
use triage_client::{Fold, Line, Sample, TextKind, Weight};
use triage_health::object::{ClusterOperatorStatus, Condition, Status};
use triage_text::klog::{self, Record, Stamp};

use super::quoted::Cursor;
use super::statement::{self, split_status};
use super::{fingerprint, payload};
use crate::evidence::VERSION_NAMESPACE;
use crate::evidence::event::Content;

/// A diff is a line, a blank, its old half, one or two blanks, and its new half.
const DIFF_LINES: usize = 6;

/// For the timeline.
pub static OPERATOR_LOG: TextKind = TextKind {
    name: "operator-log",
    what: "an operator's log",
    needles: &["reason: 'Operator", "reason=\"Operator", "] clusteroperator/"],
    pod_logs: |log| log.pod.contains("operator") && log.namespace != VERSION_NAMESPACE,
    recognises: Some(|sample| {
        let is_named = sample.path.ends_with(".log") || sample.path.contains("operator");
        is_log(sample, &OPERATOR_LOG, is_named)
    }),
    weight: Weight::Log,
    to_save: str::to_owned,
};

/// For the update history.
pub static VERSION_LOG: TextKind = TextKind {
    name: "version-operator-log",
    what: "the cluster-version operator's log",
    needles: &["Kind:\"ClusterVersion\"", "] syncPayload: "],
    pod_logs: |log| log.namespace == VERSION_NAMESPACE,
    recognises: Some(|sample| {
        let is_named = sample.path.contains("cluster-version") || sample.path.contains("cvo");
        is_log(sample, &VERSION_LOG, is_named)
    }),
    weight: Weight::Log,
    to_save: str::to_owned,
};

fn is_log(sample: &Sample, kind: &TextKind, is_named: bool) -> bool {
    let has_needle = || kind.needles.iter().any(|needle| sample.head.contains(needle));
    // A JSON or YAML file may quote log lines.
    let is_line = |line: &str| !line.starts_with([' ', '{', '-']) && klog::parse(line).is_some();
    (sample.is_explicit || is_named || has_needle()) && sample.head.lines().any(is_line)
}

/// What one log says.
#[derive(Debug, Default)]
pub struct Log {
    /// Each distinct message, with the time of every line that has it.
    pub messages: Vec<(Content, Vec<Stamp>)>,
    index: HashMap<u64, usize>,
    /// The conditions that `diff` lines show as already stored, by operator.
    pub stored: BTreeMap<StoredKey, Condition>,
    /// Each version that was loaded with force, and when.
    pub forced: Vec<(String, Stamp)>,
    /// Lines of events that have no time.
    pub undated: usize,
    /// The newest time in `diff` lines, which tells the year.
    pub anchor: Option<Timestamp>,
    newest: Option<Timestamp>,
    unfinished: Option<PartialEvent>,
}

pub type StoredKey = (Arc<str>, String, Status, Timestamp);

/// A message that runs on over several lines.
#[derive(Debug)]
struct PartialEvent {
    stamp: Stamp,
    reason: String,
    message: String,
}

impl PartialEvent {
    fn wants_more(&self) -> bool {
        let Some((_, body)) = split_status(&self.message) else {
            return self.reason.starts_with("Precondition") && self.message.len() < 64 << 10;
        };
        body.starts_with('{') && !body.contains("\nB:") && body.matches('\n').count() < DIFF_LINES
    }
}

impl Log {
    /// Takes in a message that the end of the file cut off.
    pub fn finish(&mut self) {
        let Some(PartialEvent { stamp, reason, message }) = self.unfinished.take() else { return };
        let at = *self.index.entry(fingerprint((&reason, &message))).or_insert_with(|| {
            self.messages.push((Content::parse(&reason, &message), Vec::new()));
            self.messages.len() - 1
        });
        self.messages[at].1.push(stamp);
    }

    pub fn is_yearless(&self) -> bool {
        let mut stamps = self.messages.iter().flat_map(|(_, stamps)| stamps);
        self.anchor.is_none() && stamps.any(|stamp| matches!(stamp, Stamp::Yearless(_)))
    }

    fn hold(&mut self, message: PartialEvent) -> Line {
        let wants_more = message.wants_more();
        self.unfinished = Some(message);
        if wants_more {
            return Line::KeptWithNext;
        }
        self.finish();
        Line::Kept
    }

    /// `clusteroperator/NAME diff {"status":{…}}` is logged before a write that may fail, so only
    /// the conditions that it leaves as they were are facts.
    fn take_diff(&mut self, stamp: Stamp, diff: &str) -> Line {
        #[derive(Deserialize)]
        struct Patch {
            status: ClusterOperatorStatus,
        }
        let Some((operator, json)) = diff.split_once(" diff ") else { return Line::Dropped };
        let Ok(patch) = serde_json::from_str::<Patch>(json) else { return Line::Dropped };
        let operator = Arc::<str>::from(operator);
        let mut outcome = Line::Dropped;
        for condition in patch.status.conditions {
            let Some(since) = condition.last_transition_time else { continue };
            if self.anchor < Some(since) {
                self.anchor = Some(since);
                outcome = Line::Kept;
            }
            if stamp.near(since).duration_since(since).as_secs() < 2 {
                continue;
            }
            let key = (operator.clone(), condition.kind.clone(), condition.status, since);
            if let Entry::Vacant(entry) = self.stored.entry(key) {
                entry.insert(condition);
                outcome = Line::Kept;
            }
        }
        outcome
    }

    fn take_record(&mut self, stamp: Stamp, text: &str) -> Line {
        if let Some((reason, message)) = logged_event(text)
            && (statement::is_reason(&reason) || payload::is_reason(&reason))
        {
            return self.hold(PartialEvent { stamp, reason, message });
        }
        if let Some(diff) = text.strip_prefix("clusteroperator/") {
            return self.take_diff(stamp, diff);
        }
        if let Some(sync) = text.strip_prefix("syncPayload: ")
            && let Some(version) = sync.strip_suffix(" (force=true)")
        {
            self.forced.push((version.to_owned(), stamp));
            return Line::Kept;
        }
        Line::Dropped
    }

    fn take_undated(&mut self, line: &str) -> Line {
        if let Some(mut unfinished) = self.unfinished.take() {
            unfinished.message.push('\n');
            unfinished.message.push_str(klog::continuation(line));
            return self.hold(unfinished);
        }
        if !line.contains("reason: 'OperatorStatusChanged'") {
            return Line::Dropped;
        }
        self.undated += 1;
        Line::Kept
    }
}

impl Fold for Log {
    fn line(&mut self, line: &str) -> Line {
        let line = line.trim_end();
        let Some(Record { stamp, text, .. }) = klog::parse(line) else {
            return self.take_undated(line);
        };
        self.finish();
        let outcome = self.take_record(stamp, text);
        if outcome != Line::Dropped
            && let Stamp::Dated(at) = stamp
        {
            self.newest = self.newest.max(Some(at));
        }
        outcome
    }

    fn newest(&self) -> Option<Timestamp> {
        self.newest.max(self.anchor)
    }
}

/// The reason and message of an event, in either form that client-go logs.
fn logged_event(text: &str) -> Option<(String, String)> {
    let mut cursor = Cursor(text);
    if cursor.eat("Event(") {
        cursor.until("): type: '")?;
        cursor.until("' reason: '")?;
        return Some((cursor.until("'")?.to_owned(), cursor.0.trim_start().to_owned()));
    }
    cursor.expect("\"Event occurred\" ")?;
    cursor.until(" reason=")?;
    let reason = cursor.quoted()?;
    cursor.expect(" message=")?;
    // klog writes a value of several lines another way; it then counts as not understood.
    let raw = cursor.0;
    Some((reason, cursor.quoted().unwrap_or_else(|| raw.to_owned())))
}

//! Takes from the nodes' own logs what explains a pod that is missing or fell back. `--save` gets
//! just that.

use jiff::Timestamp;
use triage_client::{Gathered, Origin};
use triage_health::node::journal::{self, Complaint, JournalFile, NodeJournal};

use crate::catalogue::Operand;
use crate::evidence::startup::{self, FailedCheck};
use crate::evidence::{Evidence, NodeLogs};
use crate::model::node::Node;
use crate::needs::{JOURNALS, STARTUP_LOGS};

/// `read_from` is when collecting the evidence began.
pub fn add(all: &mut [Evidence], gathered: &mut Gathered, read_from: Timestamp) {
    let mut excerpts = Excerpts::default();
    for evidence in all {
        evidence.logs = of_operand(evidence, gathered, read_from, &mut excerpts);
    }
    excerpts.replace_logs(gathered);
}

fn of_operand(
    evidence: &Evidence,
    gathered: &Gathered,
    read_from: Timestamp,
    excerpts: &mut Excerpts,
) -> NodeLogs {
    let mut logs = NodeLogs::default();
    let Ok(operator) = evidence.resource() else { return logs };
    let statuses = &operator.status.node_statuses;
    let names = Vec::from_iter(statuses.iter().map(|status| &*status.node_name));
    for node in statuses.iter().map(|status| Node::judge(evidence, operator, status)) {
        if node.lacks_its_pod(evidence)
            && let Some(found) =
                complaint(evidence.operand, &node.name, &names, gathered, read_from)
        {
            excerpts.journal += &found.said.excerpt();
            logs.complaints.insert(node.name.clone(), found);
        }
        if evidence.operand == Operand::KubeApiserver
            && let Some(revision) = node.unexplained_fallback()
        {
            let checks = failed_checks(&node.name, revision, gathered, read_from);
            excerpts.add_checks(&node.name, revision, &checks);
            logs.failed_checks.insert(node.name, checks);
        }
    }
    logs
}

fn complaint(
    operand: Operand,
    node: &str,
    nodes: &[&str],
    gathered: &Gathered,
    read_from: Timestamp,
) -> Option<Complaint> {
    let mut files = Vec::new();
    for (origin, text) in gathered.peek_texts(&JOURNALS) {
        files.push(JournalFile { path: &origin.name, journal: &text.0 });
    }
    let found = NodeJournal::find(&files, node, nodes, read_from)?;
    let pod = format!("{}/{}-{node}", operand.namespace(), operand.pod_prefix());
    journal::complaint(&found, &pod, &format!("{}.yaml", operand.manifest()))
}

/// Of the logs of several dumps, the newest counts.
fn failed_checks(
    node: &str,
    revision: u32,
    gathered: &Gathered,
    near: Timestamp,
) -> Vec<FailedCheck> {
    let logs = gathered.peek_texts(&STARTUP_LOGS).into_iter();
    let own = logs.filter(|(origin, _)| startup::node_of(&origin.name) == Some(node));
    let found = own.map(|(_, log)| log.failed_checks(revision, near));
    found.max_by_key(|checks| checks.iter().map(|check| check.last).max()).unwrap_or_default()
}

/// The lines that were used.
#[derive(Default)]
struct Excerpts {
    journal: String,
    startup_logs: Vec<(Origin, String)>,
}

impl Excerpts {
    fn add_checks(&mut self, node: &str, revision: u32, checks: &[FailedCheck]) {
        if !checks.is_empty() {
            let lines = checks.iter().map(|check| check.excerpt(revision)).collect();
            self.startup_logs.push((Origin::named(format!("{node}-startup.log")), lines));
        }
    }

    fn replace_logs(self, gathered: &mut Gathered) {
        gathered.retain_texts(&JOURNALS, |_| false);
        gathered.retain_texts(&STARTUP_LOGS, |_| false);
        if !self.journal.is_empty() {
            gathered.supply(&JOURNALS, Origin::named("excerpt"), Ok(&self.journal));
        }
        for (origin, lines) in self.startup_logs {
            gathered.supply(&STARTUP_LOGS, origin, Ok(&lines));
        }
        gathered.texts(&JOURNALS);
        gathered.texts(&STARTUP_LOGS);
    }
}

//! Finds one node's lines among the journals.

use jiff::{SignedDuration, Timestamp};
use triage_text::last_part;

use super::message::Topic;
use super::read::{Journal, Runs, Said};

/// A kubelet repeats an error for as long as it lasts, and a dump may take its journal early.
const RECENT: SignedDuration = SignedDuration::from_mins(10);
/// A journal may be saved after the objects. A line that seems later than this is of last year.
const LATER: SignedDuration = SignedDuration::from_hours(7 * 24);

#[derive(Clone, Copy)]
pub struct JournalFile<'a> {
    pub path: &'a str,
    pub journal: &'a Journal,
}

/// One node's lines, from the file that has the newest. Two files of a dump repeat each other.
pub struct NodeJournal<'a> {
    node: &'a str,
    runs: &'a Runs,
    /// When collecting the evidence began.
    read_from: Timestamp,
}

impl<'a> NodeJournal<'a> {
    /// `nodes` are all names that a host may stand for.
    pub fn find(
        files: &[JournalFile<'a>],
        node: &'a str,
        nodes: &[&str],
        read_from: Timestamp,
    ) -> Option<Self> {
        let mut own = Vec::new();
        for file in files {
            for (host, runs) in &file.journal.hosts {
                if is_file_of(file.path, node) || is_host_of(host, node, nodes) {
                    own.push(Self { node, runs, read_from });
                }
            }
        }
        own.into_iter().max_by_key(Self::newest)
    }

    /// The time of the last recent line that is about a known topic.
    pub(super) fn newest(&self) -> Option<Timestamp> {
        self.recent().map(|(_, said)| said.last).max()
    }

    /// The topics that the kubelet has logged lately, in their order.
    pub(super) fn recent(&self) -> impl Iterator<Item = (&'a Topic, Said)> {
        let all = self.runs.iter().map(|(topic, run)| (topic, run.said(self.node, self.read_from)));
        all.filter(|(_, said)| {
            (-LATER..=RECENT).contains(&self.read_from.duration_since(said.last))
        })
    }

    pub(super) fn last_start(&self) -> Option<Timestamp> {
        Some(self.runs.get(&Topic::Started)?.last.near(self.read_from))
    }
}

/// must-gather's `N_logs_kubelet.gz`, or Insights' `config/node/logs/N.log`. The host in it may
/// have quite another name.
fn is_file_of(path: &str, node: &str) -> bool {
    let Some(rest) = last_part(path).strip_prefix(node) else { return false };
    rest.starts_with("_logs_kubelet") || (rest == ".log" && path.contains("config/node/logs/"))
}

/// Either name may lack the other's domain. A host that fits two nodes is neither's.
fn is_host_of(host: &str, node: &str, nodes: &[&str]) -> bool {
    if host.eq_ignore_ascii_case(node) {
        return true;
    }
    let fits = |name: &str| is_short_for(host, name) || is_short_for(name, host);
    let is_rival = |other: &&str| *other != node && fits(other);
    fits(node) && !nodes.iter().any(|other| is_rival(other) || host.eq_ignore_ascii_case(other))
}

fn is_short_for(short: &str, long: &str) -> bool {
    long.split_once('.').is_some_and(|(first, _)| first.eq_ignore_ascii_case(short))
}

//! The log of kube-apiserver's startup monitor. It has every failed probe, and a fallback records
//! only the last.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use jiff::Timestamp;
use triage_client::{Fold, Line};
use triage_text::klog::{self, Stamp};
use triage_text::{after, last_part};

const PROBE: &str = "Watching kube-apiserver of revision ";
const FAILED: &str = "[-]";
pub const NEEDLES: &[&str] = &[PROBE, FAILED];
/// Begins a line of [`FailedCheck::excerpt`].
const EXCERPT: &str = "excerpt: ";
/// These bound the memory. The API server has about 50 checks, and their names are short.
const MOST_REVISIONS: usize = 100;
const MOST_CHECKS: usize = 100;
const NAME_BYTES: usize = 200;

/// The node of must-gather's `NODE-startup.log.gz`.
pub fn node_of(path: &str) -> Option<&str> {
    let file = last_part(path);
    file.strip_suffix(".gz").unwrap_or(file).strip_suffix("-startup.log")
}

#[derive(Debug, Default)]
pub struct StartupLog {
    /// The probe whose answer is being read.
    probe: Option<Probe>,
    /// By revision, and then by the check's name.
    failures: BTreeMap<u32, BTreeMap<String, Tally>>,
}

#[derive(Debug, Clone, Copy)]
struct Probe {
    revision: u32,
    stamp: Stamp,
}

#[derive(Debug)]
struct Tally {
    count: usize,
    last: Stamp,
}

/// A check of `/healthz` or `/readyz` that failed in one revision's probes.
#[derive(Debug, Clone, PartialEq)]
pub struct FailedCheck {
    pub name: String,
    pub count: usize,
    pub last: Timestamp,
}

impl Fold for StartupLog {
    /// Only the objects tell which revision matters. Its checks are then supplied as an excerpt.
    fn line(&mut self, line: &str) -> Line {
        if let Some(excerpt) = line.strip_prefix(EXCERPT) {
            return self.add_excerpt(excerpt).map_or(Line::Dropped, |()| Line::Kept);
        }
        let mut answer = line;
        if let Some(rest) = after(line, PROBE) {
            let (revision, message) = rest.split_once(": ").unwrap_or_default();
            let known = revision.parse().ok().zip(klog::parse(line));
            self.probe = known.map(|(revision, record)| Probe { revision, stamp: record.stamp });
            answer = message;
        }
        if let Some((probe, name)) = self.probe.zip(failed_check(answer)) {
            self.add(probe, name, 1);
        }
        Line::Dropped
    }
}

/// The name in `[-]NAME failed: reason withheld`. `/healthz/etcd` is asked alone, and lists nothing.
fn failed_check(answer: &str) -> Option<&str> {
    match answer.trim_start().strip_prefix(FAILED) {
        Some(rest) => Some(rest.split_once(" failed")?.0),
        None if answer.contains("etcd failed") || answer.contains("(EtcdUnhealthy)") => {
            Some("etcd")
        }
        None => None,
    }
}

impl StartupLog {
    fn add(&mut self, probe: Probe, name: &str, count: usize) {
        let checks = self.failures.entry(probe.revision).or_default();
        if let Some(tally) = checks.get_mut(name) {
            *tally = Tally { count: tally.count.saturating_add(count), last: probe.stamp };
        } else if checks.len() < MOST_CHECKS && name.len() <= NAME_BYTES {
            checks.insert(name.to_owned(), Tally { count, last: probe.stamp });
        }
        if self.failures.len() > MOST_REVISIONS {
            self.failures.pop_first();
        }
    }

    fn add_excerpt(&mut self, excerpt: &str) -> Option<()> {
        let mut words = excerpt.splitn(4, ' ');
        let revision = words.next()?.parse().ok()?;
        let count = words.next()?.parse().ok()?;
        let stamp = Stamp::Dated(words.next()?.parse().ok()?);
        self.add(Probe { revision, stamp }, words.next()?.strip_prefix(FAILED)?, count);
        Some(())
    }

    /// The checks that failed most often. Many others fail for a moment in any start.
    pub fn failed_checks(&self, revision: u32, near: Timestamp) -> Vec<FailedCheck> {
        let mut checks = Vec::new();
        for (name, tally) in self.failures.get(&revision).into_iter().flatten() {
            let last = tally.last.near(near);
            checks.push(FailedCheck { name: name.clone(), count: tally.count, last });
        }
        checks.sort_by_key(|check| Reverse(check.count));
        let most = checks.first().map_or(0, |check| check.count);
        checks.retain(|check| check.count > most / 2);
        checks
    }
}

impl FailedCheck {
    /// One line that a [`StartupLog`] reads as all of these failures. `--save` stores it.
    pub fn excerpt(&self, revision: u32) -> String {
        format!("{EXCERPT}{revision} {} {} {FAILED}{}\n", self.count, self.last, self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn checks(log: &str, revision: u32) -> Vec<FailedCheck> {
        let mut folded = StartupLog::default();
        for line in log.lines() {
            folded.line(line);
        }
        folded.failed_checks(revision, "2026-01-01T00:00:00Z".parse().unwrap())
    }

    #[test]
    fn each_revision_has_the_checks_that_kept_failing_in_its_own_probes() {
        let probe = |second: u8, revision: &str, answer: &str| {
            format!("I1231 23:59:0{second}.0 1 monitor.go:96] {PROBE}{revision}: {answer}\n")
        };
        let log = [
            "[-]stray failed: reason withheld\n".to_owned(),
            probe(1, "4", "internal server error: etcd failed: reason withheld"),
            probe(2, "5", "[+]ping ok\n[-]early failed: reason withheld\n[-]hook failed: a"),
            probe(3, "5", "[-]hook failed: a\nhealthz check failed\n (Unhealthy)"),
            probe(4, "5", "connection refused (NetworkError)"),
            probe(5, "?", "[-]hook failed: a"),
        ]
        .concat();
        let last = "2025-12-31T23:59:03Z".parse().unwrap();
        let hook = FailedCheck { name: "hook".to_owned(), count: 2, last };
        assert_eq!(checks(&hook.excerpt(5), 5), checks(&log, 5));
        assert_eq!(checks(&log, 5), [hook]);
        assert_eq!(checks(&log, 4)[0].name, "etcd");
        assert_eq!(checks(&log, 6), []);
    }
}

//! `--resolve-contests`. A running kubelet whose CSR is deleted creates a new one. A key that was
//! lost in a restart does not. So the keys that come back are the hosts that claim the name.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};

use super::{Audit, Case};
use crate::catalogue::Verdict;

/// A kubelet waits up to about 35 seconds before it asks again.
pub const SLOWEST_KUBELET: SignedDuration = SignedDuration::from_secs(45);

type Uid = Option<String>;

/// The contests whose CSRs were deleted, by the node's name in lower case.
pub struct Resolution {
    /// How long the kubelets get to ask again.
    pub period: SignedDuration,
    /// Since when the cluster has answered without a break.
    since: Option<Timestamp>,
    contests: BTreeMap<String, Contest>,
}

struct Contest {
    deleted: BTreeSet<Uid>,
    /// The node's other CSRs at the time of the plan. They did not come back.
    earlier: BTreeSet<Uid>,
    /// The newest CSR of each key that came back. A key counts even if its CSR goes again.
    keys: BTreeMap<Vec<u8>, Claim>,
    ending: Option<Ending>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Claim {
    pub name: String,
    pub uid: Uid,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Ending {
    OneKey(Claim),
    /// The names of their CSRs.
    SeveralKeys(Vec<String>),
    NoKey,
    /// This CSR still exists, so its kubelet had no reason to ask again.
    NotDeleted(String),
}

fn is_claim(case: &&Case) -> bool {
    case.csr.is_bootstrap() && case.verdict() != Verdict::Invalid
}

impl Resolution {
    pub fn new(audit: &Audit, to_delete: &[&Case]) -> Self {
        let mut contests: BTreeMap<String, Contest> = BTreeMap::new();
        for case in to_delete {
            let new = || Contest {
                deleted: [].into(),
                earlier: [].into(),
                keys: [].into(),
                ending: None,
            };
            let contest = contests.entry(case.node().to_ascii_lowercase()).or_insert_with(new);
            contest.deleted.insert(case.csr.meta.uid.clone());
        }
        for case in audit.cases.iter().filter(|_| !to_delete.is_empty()).filter(is_claim) {
            if let Some(contest) = contests.get_mut(&case.node().to_ascii_lowercase()) {
                contest.earlier.insert(case.csr.meta.uid.clone());
            }
        }
        Self { period: SLOWEST_KUBELET, since: None, contests }
    }

    /// Takes in a reading from after the deletions. Gives the contests that ended with it.
    pub fn observe(&mut self, audit: &Audit) -> Vec<(String, Ending)> {
        if self.is_over() {
            return Vec::new();
        }
        let is_due = audit.now.duration_since(*self.since.get_or_insert(audit.now)) >= self.period;
        let mut claims = Vec::from_iter(audit.cases.iter().filter(is_claim));
        claims.sort_by_key(|case| case.csr.created());
        let mut kept: BTreeMap<String, &str> = BTreeMap::new();
        for case in claims {
            let (csr, node) = (case.csr, case.node().to_ascii_lowercase());
            let Some(contest) = self.contests.get_mut(&node) else { continue };
            if contest.deleted.contains(&csr.meta.uid) {
                kept.insert(node, csr.name());
            } else if !contest.earlier.contains(&csr.meta.uid) {
                let claim = Claim { name: csr.name().to_owned(), uid: csr.meta.uid.clone() };
                contest.keys.insert(csr.public_key().unwrap_or_default().to_vec(), claim);
            }
        }
        let end = |(node, contest): (&String, &mut Contest)| {
            let ending = match (kept.get(node), &Vec::from_iter(contest.keys.values())[..]) {
                (Some(name), _) => Ending::NotDeleted((*name).to_owned()),
                (None, [] | [_]) if !is_due => return None,
                (None, []) => Ending::NoKey,
                (None, [only]) => Ending::OneKey((*only).clone()),
                (None, all) => Ending::SeveralKeys(
                    BTreeSet::from_iter(all.iter().map(|it| it.name.clone())).into_iter().collect(),
                ),
            };
            Some((node.clone(), contest.ending.insert(ending).clone()))
        };
        self.contests.iter_mut().filter(|(_, it)| it.ending.is_none()).filter_map(end).collect()
    }

    /// A kubelet cannot ask during an outage either, so the wait starts again.
    pub fn restart(&mut self) {
        self.since = None;
    }

    pub fn is_over(&self) -> bool {
        self.contests.values().all(|contest| contest.ending.is_some())
    }

    /// Each node, with its ending if it has one yet.
    pub fn endings(&self) -> impl Iterator<Item = (&str, Option<&Ending>)> {
        self.contests.iter().map(|(node, contest)| (node.as_str(), contest.ending.as_ref()))
    }

    /// `None` unless this node's contest is being resolved.
    pub fn ending(&self, node: &str) -> Option<Option<&Ending>> {
        self.contests.get(&node.to_ascii_lowercase()).map(|contest| contest.ending.as_ref())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::CsrState::{Denied, Issued, Pending};
    use crate::evidence::for_tests::{Cluster, at_minute};

    /// Readings are 30 seconds apart, and `None` is an outage.
    fn ending(readings: Vec<Option<Cluster>>) -> Option<Ending> {
        let mut context = triage::Context::at(at_minute(0), "");
        let Cluster(planned) = (Cluster::new().bootstrap("abandoned", "w0", Pending, -20))
            .bootstrap("a", "w0", Pending, -2)
            .bootstrap("b", "w0", Pending, -1);
        let audit = Audit::of(&planned, &context);
        let contested = Vec::from_iter(audit.cases.iter().filter(|case| case.contest.is_some()));
        let mut resolution = Resolution::new(&audit, &contested);
        for reading in readings {
            context.as_of += SignedDuration::from_secs(30);
            match reading {
                Some(Cluster(evidence)) => {
                    drop(resolution.observe(&Audit::of(&evidence, &context)))
                }
                None => resolution.restart(),
            }
        }
        resolution.ending("W0").unwrap().cloned()
    }

    #[test]
    fn only_one_key_that_stays_alone_wins() {
        let none = || Cluster::new().bootstrap("abandoned", "w0", Pending, -20);
        let with = |name, state| none().bootstrap(name, "w0", state, 0);
        let one = || Some(with("c", Pending));
        let won = Some(Ending::OneKey(Claim { name: "c".into(), uid: Some("c".into()) }));
        let two = Some(Ending::SeveralKeys(vec!["c".into(), "d".into()]));
        // Each hand-built CSR has a new key, so a CSR that stays is read only once.
        let cases = [
            (vec![Some(none()), Some(none()), one()], won),
            (vec![Some(none()), one()], None),
            (vec![Some(none()), None, Some(none()), one()], None),
            (vec![Some(none()), Some(none()), Some(none())], Some(Ending::NoKey)),
            (vec![one(), Some(none()), Some(with("d", Pending))], two.clone()),
            (vec![Some(with("d", Denied)), one()], two.clone()),
            (vec![Some(with("d", Issued)), one()], two),
            (vec![Some(with("a", Issued))], Some(Ending::NotDeleted("a".into()))),
        ];
        for (row, (readings, expected)) in cases.into_iter().enumerate() {
            assert_eq!(ending(readings), expected, "row {row}");
        }
    }
}

//! `--resolve-contests`. A running kubelet replaces its CSR after 15 minutes, whatever it has
//! missed. A key that was lost in a restart does not. So a contest with one host ends by itself.
//!
//! Nothing is written while it lasts. A run that is killed leaves the contest as it was.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use super::succession::{KUBELET_PAUSE, are_rivals, is_claim, may_still_ask};
use super::{Audit, Case};

type Uid = Option<String>;

/// The contests that a run waits for, by the node's name in lower case.
#[derive(Default)]
pub struct Resolution {
    contact: Contact,
    contests: BTreeMap<String, Contest>,
}

#[derive(Default, Clone, Copy)]
enum Contact {
    #[default]
    Unbroken,
    Lost,
    BackSince(Timestamp),
}

#[derive(Default)]
struct Contest {
    /// The node's CSRs at the time of the plan.
    planned: BTreeSet<Uid>,
    /// The name of each CSR that was seen in the contest.
    rivals: BTreeMap<Uid, String>,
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
    /// Someone else chose this one.
    Approved(Claim),
    /// This CSR came too soon to be a kubelet's next one.
    NewRival(String),
    NoKey,
    /// This CSR was deleted, which proves nothing about its key.
    Deleted(String),
}

impl Claim {
    fn of(case: &Case) -> Self {
        Self { name: case.csr.name().to_owned(), uid: case.csr.meta.uid.clone() }
    }
}

impl Ending {
    pub fn winner(&self) -> Option<&Claim> {
        match self {
            Self::OneKey(claim) | Self::Approved(claim) => Some(claim),
            Self::NewRival(_) | Self::NoKey | Self::Deleted(_) => None,
        }
    }
}

/// Each node's bootstrap CSRs, oldest first.
fn claims_by_node<'c, 'a>(audit: &'c Audit<'a>) -> BTreeMap<String, Vec<&'c Case<'a>>> {
    let mut by_node: BTreeMap<String, Vec<&Case>> = BTreeMap::new();
    for case in audit.cases.iter().filter(|case| is_claim(case)) {
        by_node.entry(case.node().to_ascii_lowercase()).or_default().push(case);
    }
    by_node.values_mut().for_each(|claims| claims.sort_by_key(|case| case.csr.created()));
    by_node
}

impl Resolution {
    pub fn new(audit: &Audit, contested: &[&Case]) -> Self {
        if contested.is_empty() {
            return Self::default();
        }
        let nodes =
            BTreeSet::from_iter(contested.iter().map(|case| case.node().to_ascii_lowercase()));
        let mut resolution = Self::default();
        for (node, claims) in claims_by_node(audit) {
            if nodes.contains(&node) {
                let planned = claims.iter().map(|case| case.csr.meta.uid.clone()).collect();
                let mut contest = Contest { planned, ..Contest::default() };
                contest.note_rivals(&claims);
                resolution.contests.insert(node, contest);
            }
        }
        resolution
    }

    /// Takes in a new reading. Gives the contests that ended with it.
    pub fn observe(&mut self, audit: &Audit) -> Vec<(String, Ending)> {
        if self.is_over() {
            return Vec::new();
        }
        let could_ask = self.could_kubelets_ask(audit.now);
        let (by_node, mut ended) = (claims_by_node(audit), Vec::new());
        for (node, contest) in
            self.contests.iter_mut().filter(|(_, contest)| contest.ending.is_none())
        {
            let claims = by_node.get(node).map_or(&[][..], Vec::as_slice);
            contest.note_rivals(claims);
            contest.ending = contest.early_ending(claims);
            if contest.ending.is_none() && could_ask {
                contest.ending = ending_by_timeout(claims, audit.now);
            }
            ended.extend(contest.ending.clone().map(|ending| (node.clone(), ending)));
        }
        ended
    }

    /// A kubelet cannot ask during an outage, so it gets time for that afterwards.
    pub fn note_outage(&mut self) {
        self.contact = Contact::Lost;
    }

    fn could_kubelets_ask(&mut self, now: Timestamp) -> bool {
        match self.contact {
            Contact::Unbroken => true,
            Contact::BackSince(since) => now.duration_since(since) >= KUBELET_PAUSE,
            Contact::Lost => {
                self.contact = Contact::BackSince(now);
                false
            }
        }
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

impl Contest {
    fn note_rivals(&mut self, claims: &[&Case]) {
        for case in claims.iter().filter(|case| case.contest.is_some()) {
            self.rivals.insert(case.csr.meta.uid.clone(), case.csr.name().to_owned());
        }
    }

    /// What makes more waiting useless.
    fn early_ending(&self, claims: &[&Case]) -> Option<Ending> {
        let is_new = |case: &Case| !self.planned.contains(&case.csr.meta.uid);
        for case in claims.iter().filter(|case| case.csr.state.is_granted()) {
            if is_new(case) || self.rivals.contains_key(&case.csr.meta.uid) {
                return Some(Ending::Approved(Claim::of(case)));
            }
        }
        for (uid, name) in &self.rivals {
            if claims.iter().all(|case| case.csr.meta.uid != *uid) {
                return Some(Ending::Deleted(name.clone()));
            }
        }
        for pair in claims.windows(2) {
            if is_new(pair[1]) && are_rivals(pair[0].csr, pair[1].csr) {
                return Some(Ending::NewRival(pair[1].csr.name().to_owned()));
            }
        }
        None
    }
}

fn ending_by_timeout(claims: &[&Case], now: Timestamp) -> Option<Ending> {
    if claims.iter().any(|case| case.contest.is_some()) {
        return None;
    }
    if let Some(last) = claims.iter().rfind(|case| case.csr.is_pending() && !case.is_abandoned) {
        return Some(Ending::OneKey(Claim::of(last)));
    }
    if claims.iter().any(|case| may_still_ask(case.csr, now)) {
        return None;
    }
    Some(Ending::NoKey)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::CsrState::{self, Denied, Issued, Pending};
    use crate::evidence::for_tests::{Cluster, at_minute};

    /// The plan is made at minute 0, when `a` and `b` compete. Each reading has its minute, and
    /// `None` is an outage.
    fn ending(readings: Vec<(i64, Option<Cluster>)>) -> Option<Ending> {
        let at = |minute| triage_plugin::Context::at(at_minute(minute), "");
        let Cluster(planned) = rivals(Pending);
        let audit = Audit::of(&planned, &at(0));
        let contested = Vec::from_iter(audit.cases.iter().filter(|case| case.contest.is_some()));
        let mut resolution = Resolution::new(&audit, &contested);
        for (minute, reading) in readings {
            match reading {
                Some(cluster) => drop(resolution.observe(&Audit::of(&cluster.0, &at(minute)))),
                None => resolution.note_outage(),
            }
        }
        resolution.ending("W0").unwrap().cloned()
    }

    fn rivals(older: CsrState) -> Cluster {
        Cluster::new().bootstrap("a", "w0", older, -8).bootstrap("b", "w0", Pending, -1)
    }

    #[test]
    fn a_key_wins_only_when_its_rival_has_outlived_a_kubelets_timeout() {
        let both = || Some(rivals(Pending));
        let and = |minute| Some(rivals(Pending).bootstrap("c", "w0", Pending, minute));
        let claim = |name: &str| Claim { name: name.into(), uid: Some(name.into()) };
        let won = |name| Some(Ending::OneKey(claim(name)));
        let only_b = Cluster::new().bootstrap("b", "w0", Pending, -1);
        let cases = [
            (vec![(1, both()), (8, both())], None),
            (vec![(10, both())], won("b")),
            (vec![(9, None), (10, both()), (11, both())], None),
            (vec![(9, None), (10, both()), (12, both())], won("b")),
            (vec![(15, both())], None),
            (vec![(15, and(15))], None),
            (vec![(18, and(15))], won("c")),
            (vec![(17, both())], Some(Ending::NoKey)),
            (vec![(8, and(8))], Some(Ending::NewRival("c".into()))),
            (vec![(1, Some(only_b))], Some(Ending::Deleted("a".into()))),
            (vec![(1, Some(rivals(Denied)))], won("b")),
            (vec![(1, Some(rivals(Issued)))], Some(Ending::Approved(claim("a")))),
        ];
        for (row, (readings, expected)) in cases.into_iter().enumerate() {
            assert_eq!(ending(readings), expected, "row {row}");
        }
    }
}

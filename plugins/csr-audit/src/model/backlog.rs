//! The machine approver's own count of pending CSRs, and the limit at which it halts.

use jiff::{SignedDuration, Timestamp};

use super::platform::Platform;
use crate::catalogue::KubeletCert;
use crate::evidence::Evidence;
use crate::evidence::csr::Csr;
use crate::evidence::identity::{BOOTSTRAPPER, NODE_PREFIX, NODES_GROUP};
use crate::evidence::metrics::Reading;

const COUNTED_FOR: SignedDuration = SignedDuration::from_hours(1);
const FOREIGN_APPROVAL_COUNTED_FOR: SignedDuration = SignedDuration::from_secs(30);
pub(super) const CLOCK_SKEW: SignedDuration = SignedDuration::from_secs(10);
/// Two scrapes.
const SCRAPE_LAG_SECONDS: i64 = 60;
const HEADROOM: usize = 100;
const OWN_MESSAGE: &str = "This CSR was approved by the Node CSR Approver";

/// Which CSRs a release counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    /// Up to 4.10.
    Every,
    /// 4.11 to 4.13.
    FromNodes,
    /// 4.14 and 4.15.
    FromNodesButMultus,
    /// From 4.16, which also handles no others.
    Kubelets,
}

impl Counting {
    const ALL: [Self; 4] = [Self::Every, Self::FromNodes, Self::FromNodesButMultus, Self::Kubelets];

    pub fn of(platform: Platform) -> Self {
        match platform {
            Platform::OpenShift { minor: Some(..11) } => Self::Every,
            Platform::OpenShift { minor: Some(11..14) } => Self::FromNodes,
            Platform::OpenShift { minor: Some(14..16) } => Self::FromNodesButMultus,
            _ => Self::Kubelets,
        }
    }

    pub fn covers(self, csr: &Csr) -> bool {
        let is_from_node = csr.requester.starts_with(NODE_PREFIX);
        match self {
            Self::Every => true,
            Self::FromNodes => is_from_node || csr.is_from_openshift_bootstrapper(),
            Self::FromNodesButMultus => {
                (is_from_node && !csr.common_name().starts_with("system:multus:"))
                    || csr.is_from_openshift_bootstrapper()
            }
            Self::Kubelets => match csr.kubelet_cert() {
                Some(KubeletCert::Client) => csr.requester == BOOTSTRAPPER,
                Some(KubeletCert::Serving) => csr.has_group(NODES_GROUP),
                None => false,
            },
        }
    }

    fn is_recent(self, csr: &Csr, now: Timestamp) -> bool {
        csr.age(now).is_some_and(|age| -CLOCK_SKEW < age && age < COUNTED_FOR) && self.covers(csr)
    }

    /// Whether it counts toward the limit until someone acts. A denied CSR does.
    pub fn counts(self, csr: &Csr, now: Timestamp) -> bool {
        csr.condition("Approved").is_none() && self.is_recent(csr, now)
    }

    /// What a recount at `then` would have given.
    fn gauge_at(self, csrs: &[Csr], then: Timestamp, now: Timestamp) -> usize {
        let is_counted = |csr: &&Csr| {
            let Some(approved) = csr.condition("Approved") else { return true };
            let since = csr.approved_at().map_or(SignedDuration::MAX, |at| then.duration_since(at));
            let is_foreign = self == Self::Kubelets && !approved.message.starts_with(OWN_MESSAGE);
            (then < now && since.is_negative())
                || (is_foreign && since < FOREIGN_APPROVAL_COUNTED_FOR)
        };
        csrs.iter().filter(|csr| self.is_recent(csr, then)).filter(is_counted).count()
    }
}

/// Each option is `None` where it is unknown, or where the cluster has no approver.
#[derive(Debug, Clone, Copy)]
pub struct Backlog {
    pub counting: Counting,
    /// The known CSRs that count toward the limit.
    pub counted: usize,
    /// What the gauge should read.
    pub expected: Option<usize>,
    pub limit: Option<usize>,
    pub is_halted: Option<bool>,
    pub is_gauge_stale: bool,
}

impl Backlog {
    pub fn new(evidence: &Evidence, platform: Platform, now: Timestamp) -> Self {
        let (csrs, counting) = (evidence.csrs.known(), Counting::of(platform));
        let counted = csrs.iter().filter(|csr| counting.counts(csr, now)).count();
        let mut backlog = Self {
            counting,
            counted,
            expected: None,
            limit: None,
            is_halted: None,
            is_gauge_stale: false,
        };
        if !platform.may_have_approver() {
            return backlog;
        }
        backlog.limit = limit(evidence, platform);
        let least_limit = backlog.limit.unwrap_or(evidence.machines.known().len() + HEADROOM);
        if backlog.limit.is_some_and(|limit| counted > limit) {
            backlog.is_halted = Some(true);
        }
        if evidence.csrs.is_complete() {
            if counted <= least_limit {
                backlog.is_halted = Some(false);
            }
            backlog.expected = Some(counting.gauge_at(csrs, now, now));
            let reading = evidence.gauge.reading();
            backlog.is_gauge_stale =
                reading.is_some_and(|reading| !explains(csrs, reading, platform, now));
        }
        backlog
    }
}

fn limit(evidence: &Evidence, platform: Platform) -> Option<usize> {
    if !platform.is_openshift() {
        return None;
    }
    // Nodes raise the limit from 4.10.
    let nodes = if platform.is_before(10) { Some(0) } else { evidence.nodes.all().map(<[_]>::len) };
    if let (Some(machines), Some(nodes)) = (evidence.machines.all(), nodes) {
        return Some(machines.len().max(nodes) + HEADROOM);
    }
    // A reported limit of zero was never computed.
    let reported = evidence.gauge.reading()?.limit?;
    (reported > 0).then_some(reported as usize)
}

/// Whether the CSRs account for the reading: by any release's rule if the release is unknown,
/// and at any moment since the scrape.
fn explains(csrs: &[Csr], reading: Reading, platform: Platform, now: Timestamp) -> bool {
    let is_release_known = matches!(platform, Platform::OpenShift { minor: Some(_) });
    let lag = if reading.is_scraped { SCRAPE_LAG_SECONDS } else { 0 };
    let own_rule = [Counting::of(platform)];
    let rules = if is_release_known { &own_rule[..] } else { &Counting::ALL };
    let seconds_ago = |ago| now.checked_sub(SignedDuration::from_secs(ago)).ok();
    let moments: Vec<Timestamp> = (0..=lag).step_by(10).filter_map(seconds_ago).collect();
    for rule in rules {
        let counts: Vec<u64> =
            moments.iter().map(|then| rule.gauge_at(csrs, *then, now) as u64).collect();
        let current = Some(&reading.current);
        if counts.iter().min() <= current && current <= counts.iter().max() {
            return true;
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use triage_client::Answer;

    use super::*;
    use crate::catalogue::CsrState;
    use crate::evidence::for_tests::{Cluster, at_minute};
    use crate::evidence::metrics::Gauge;

    #[test]
    fn the_limit_is_computed_or_else_reported() {
        // Whether the Machines are known, and what the two gauges read; then the limit, whether it
        // has halted, and whether the gauge is stale. Two CSRs are pending.
        let cases = [
            (true, 2, 1, (Some(101), Some(false), false)),
            (false, 2, 1, (Some(1), Some(true), false)),
            (false, 3, 2, (Some(2), Some(false), true)),
            (false, 0, 0, (None, Some(false), true)),
        ];
        for (row, (has_machines, current, limit, expected)) in cases.into_iter().enumerate() {
            let Cluster(mut evidence) = Cluster::new()
                .machine("w0")
                .bootstrap("a", "w0", CsrState::Pending, -2)
                .bootstrap("b", "w1", CsrState::Pending, -1);
            if !has_machines {
                evidence.machines = Answer::default();
            }
            let reading = Reading { current, limit: Some(limit), is_scraped: false };
            evidence.gauge = Gauge::Read { reading, origin: String::new() };
            let found = Backlog::new(&evidence, Platform::of(&evidence), at_minute(0));
            assert_eq!((found.limit, found.is_halted, found.is_gauge_stale), expected, "row {row}");
        }
    }
}

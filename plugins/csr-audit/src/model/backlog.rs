//! The machine approver's own count of pending CSRs, and the limit at which it halts.

use jiff::{SignedDuration, Timestamp};

use super::platform::Platform;
use crate::catalogue::KubeletCert;
use crate::evidence::Evidence;
use crate::evidence::csr::{BOOTSTRAPPER, Csr, NODE_PREFIX, NODES_GROUP};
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
            _ if platform.is_before(11) => Self::Every,
            _ if platform.is_before(14) => Self::FromNodes,
            _ if platform.is_before(16) => Self::FromNodesButMultus,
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

/// Each field is `None` where it is unknown, or where the cluster has no approver.
#[derive(Debug, Clone, Copy)]
pub struct Backlog {
    pub counting: Counting,
    /// The known CSRs that count toward the limit.
    pub counted: usize,
    /// What the gauge should read.
    pub expected: Option<usize>,
    pub limit: Option<usize>,
    pub is_halted: Option<bool>,
    pub is_gauge_stale: Option<bool>,
}

impl Backlog {
    pub fn new(evidence: &Evidence, platform: Platform, now: Timestamp) -> Self {
        let (csrs, counting) = (evidence.csrs.known(), Counting::of(platform));
        let counted = csrs.iter().filter(|csr| counting.counts(csr, now)).count();
        if !platform.may_have_approver() {
            return Self {
                counting,
                counted,
                expected: None,
                limit: None,
                is_halted: None,
                is_gauge_stale: None,
            };
        }
        let (reading, is_whole) = (evidence.gauge.reading(), evidence.csrs.is_complete());

        // Nodes raise the limit from 4.10.
        let nodes = if platform.is_before(10) { Some(&[][..]) } else { evidence.nodes.all() };
        let computed = evidence
            .machines
            .all()
            .zip(nodes)
            .map(|(machines, nodes)| machines.len().max(nodes.len()));
        // A reported limit of zero was never computed.
        let reported =
            reading.and_then(|it| it.limit).filter(|limit| *limit > 0).map(|limit| limit as usize);
        let limit =
            computed.map(|hosts| hosts + HEADROOM).or(reported).filter(|_| platform.is_openshift());
        let is_halted = match limit {
            Some(limit) if counted > limit => Some(true),
            Some(_) => is_whole.then_some(false),
            None => {
                (is_whole && counted <= evidence.machines.known().len() + HEADROOM).then_some(false)
            }
        };
        Self {
            counting,
            counted,
            expected: is_whole.then(|| counting.gauge_at(csrs, now, now)),
            limit,
            is_halted,
            is_gauge_stale: reading
                .filter(|_| is_whole)
                .map(|reading| !explains(csrs, reading, platform, now)),
        }
    }
}

/// Whether the CSRs account for the reading: by any release's rule if the release is unknown,
/// and at any moment since the scrape.
fn explains(csrs: &[Csr], reading: Reading, platform: Platform, now: Timestamp) -> bool {
    let is_release_known = matches!(platform, Platform::OpenShift { minor: Some(_) });
    let lag = if reading.is_scraped { SCRAPE_LAG_SECONDS } else { 0 };
    let mut rules = Counting::ALL
        .into_iter()
        .filter(|rule| !is_release_known || *rule == Counting::of(platform));
    rules.any(|rule| {
        let moments = (0..=lag)
            .step_by(10)
            .filter_map(|ago| now.checked_sub(SignedDuration::from_secs(ago)).ok());
        let counts: Vec<u64> = moments.map(|then| rule.gauge_at(csrs, then, now) as u64).collect();
        counts.iter().any(|count| *count <= reading.current)
            && counts.iter().any(|count| *count >= reading.current)
    })
}

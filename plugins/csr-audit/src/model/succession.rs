//! Which of a node's many CSRs still matter.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use jiff::{SignedDuration, Timestamp};

use super::Case;
use crate::catalogue::{KubeletCert, Verdict};
use crate::evidence::csr::Csr;

/// After this long, a kubelet drops its key and creates a CSR with a new key.
pub const KUBELET_TIMEOUT: SignedDuration = SignedDuration::from_mins(15);

pub fn is_abandoned(csr: &Csr, now: Timestamp) -> bool {
    // A kubelet without certificate rotation names its CSR after its key, and keeps both.
    csr.is_pending()
        && csr.kubelet_cert().is_some()
        && !csr.name().starts_with("node-csr-")
        && csr.age(now).is_some_and(|age| age > KUBELET_TIMEOUT)
}

fn is_alive(case: &Case) -> bool {
    case.csr.is_pending() || case.csr.state.is_granted()
}

/// An approved CSR counts too. Otherwise an impostor could win by asking just after the real host.
/// It stops counting when its certificate expires, because its kubelet must then ask again.
pub fn mark_contests<'a>(cases: &mut [Case<'a>], now: Timestamp) -> Vec<Vec<&'a Csr>> {
    let mut by_node: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (at, case) in cases.iter().enumerate() {
        let is_young = case.csr.age(now).is_none_or(|age| age < KUBELET_TIMEOUT);
        if is_young
            && (case.csr.is_pending() || case.csr.is_granted_at(now))
            && case.csr.is_bootstrap()
            && case.verdict() != Verdict::Invalid
        {
            by_node.entry(case.node().to_ascii_lowercase()).or_default().push(at);
        }
    }
    let mut contests = Vec::new();
    for members in by_node.into_values() {
        let mut rivals: Vec<&Csr> = members.iter().map(|&at| cases[at].csr).collect();
        if rivals.windows(2).any(|pair| pair[0].public_key() != pair[1].public_key()) {
            let is_any_granted = rivals.iter().any(|csr| !csr.is_pending());
            for at in members {
                let case = &mut cases[at];
                case.contest = case.csr.is_pending().then_some(contests.len());
                case.has_granted_rival = case.csr.is_pending() && is_any_granted;
            }
            rivals.sort_by_key(|csr| Reverse(csr.created()));
            contests.push(rivals);
        }
    }
    contests
}

/// A CSR with a worse verdict supersedes nothing. Otherwise an attacker could get a good CSR
/// pruned.
pub fn mark_superseded(cases: &mut [Case]) {
    let mut series: HashMap<_, Vec<usize>> = HashMap::new();
    for (at, case) in cases.iter().enumerate().filter(|(_, case)| is_alive(case)) {
        let csr = case.csr;
        if let (Some(cert), Ok(request), Some(_)) =
            (csr.kubelet_cert(), &csr.request, csr.created())
        {
            let key = (&csr.requester, &request.common_name, &request.organizations, cert);
            series.entry(key).or_default().push(at);
        }
    }
    for mut members in series.into_values() {
        members.sort_by_key(|&at| (Reverse(cases[at].csr.created()), cases[at].verdict()));
        // Newest first, each with a better verdict than the one before.
        let mut leaders: Vec<(Verdict, &Csr)> = Vec::new();
        for at in members {
            let case = &mut cases[at];
            match leaders.iter().find(|(verdict, _)| *verdict <= case.verdict()) {
                None => leaders.push((case.verdict(), case.csr)),
                Some((_, leader)) => {
                    let can_yield = case.csr.is_pending() && case.contest.is_none();
                    case.superseded_by =
                        (can_yield && leader.created() > case.csr.created()).then_some(*leader);
                }
            }
        }
    }
}

/// A kubelet that uses the bootstrap credential again has given up its client renewal. It has
/// also lost the key of its serving CSR, unless it ran all the time, so that is not superseded.
pub fn mark_before_bootstrap(cases: &mut [Case], now: Timestamp) {
    let is_credible = |case: &&Case| match case.csr.is_pending() {
        true => case.verdict() <= Verdict::Plausible,
        false => case.csr.is_granted_at(now),
    };
    let mut bootstraps =
        Vec::from_iter(cases.iter().filter(|case| case.csr.is_bootstrap()).filter(is_credible));
    bootstraps.sort_by_key(|case| case.csr.created());
    let newest: HashMap<&str, &Csr> = bootstraps.iter().map(|it| (it.node(), it.csr)).collect();
    for case in cases.iter_mut().filter(|case| !case.csr.is_bootstrap()) {
        let (csr, Some(&bootstrap)) = (case.csr, newest.get(case.node())) else { continue };
        case.predates_bootstrap = csr.requester == csr.common_name()
            && csr.created().is_some()
            && csr.created() < bootstrap.created();
        let is_renewal = csr.is_pending() && csr.kubelet_cert() == Some(KubeletCert::Client);
        if case.predates_bootstrap && is_renewal {
            case.superseded_by.get_or_insert(bootstrap);
        }
    }
}

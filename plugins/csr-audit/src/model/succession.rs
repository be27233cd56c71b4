//! Which of a node's many CSRs still matter.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use jiff::{SignedDuration, Timestamp};

use super::case::Case;
use crate::catalogue::{KubeletCert, Verdict};
use crate::evidence::csr::Csr;

/// After this long, a kubelet drops its key and creates a CSR with a new key.
pub const KUBELET_TIMEOUT: SignedDuration = SignedDuration::from_mins(15);
/// A kubelet pauses for up to about 35 seconds before that new CSR. This leaves room for retries.
pub const KUBELET_PAUSE: SignedDuration = SignedDuration::from_mins(2);

/// A kubelet without certificate rotation names its CSR after its key, and keeps both.
fn times_out(csr: &Csr) -> bool {
    csr.kubelet_cert().is_some() && !csr.name().starts_with("node-csr-")
}

pub fn is_abandoned(csr: &Csr, now: Timestamp) -> bool {
    csr.is_pending() && times_out(csr) && csr.age(now).is_some_and(|age| age > KUBELET_TIMEOUT)
}

fn is_alive(case: &Case) -> bool {
    case.csr.is_pending() || case.csr.state.is_granted()
}

/// Whether a running kubelet could still be behind this CSR, without having replaced it yet.
pub fn may_still_ask(csr: &Csr, now: Timestamp) -> bool {
    let pause_began = now.checked_sub(KUBELET_PAUSE).unwrap_or(now);
    csr.is_pending() && !is_abandoned(csr, pause_began)
}

/// Whether another key asked while the kubelet of the older CSR would still have waited. A kubelet
/// that only replaces its own CSR after the timeout has no rival.
pub fn are_rivals(older: &Csr, newer: &Csr) -> bool {
    let gap = newer.created().and_then(|created| older.age(created));
    let follows_timeout = times_out(older) && gap.is_some_and(|gap| gap >= KUBELET_TIMEOUT);
    older.public_key() != newer.public_key() && !follows_timeout
}

pub fn is_claim(case: &Case) -> bool {
    case.csr.is_bootstrap() && case.verdict() != Verdict::Invalid
}

/// An approved CSR counts too. Otherwise an impostor could win by asking just after the real host.
/// It stops counting when its certificate expires, because its kubelet must then ask again.
fn is_standing(csr: &Csr, now: Timestamp) -> bool {
    let is_young = csr.age(now).is_none_or(|age| age < KUBELET_TIMEOUT);
    may_still_ask(csr, now) || (is_young && csr.is_granted_at(now))
}

/// Of one name's claims, oldest first, the places of those that contest it.
fn contenders(claims: &[&Csr], now: Timestamp) -> Vec<usize> {
    let standing: Vec<usize> =
        (0..claims.len()).filter(|&at| is_standing(claims[at], now)).collect();
    if standing.windows(2).any(|pair| are_rivals(claims[pair[0]], claims[pair[1]])) {
        return standing;
    }
    // Two rivals timed out together, as in an outage. The quicker has asked again, and the slower
    // may be about to.
    if let [.., first, second, newest] = claims
        && [first, second, newest].iter().all(|csr| csr.is_pending())
        && are_rivals(first, second)
        && newest.age(now).is_some_and(|age| age < KUBELET_PAUSE)
    {
        return (claims.len() - 3..claims.len()).collect();
    }
    Vec::new()
}

/// The CSRs alone show a contest, so every run sees the same one, on any machine.
pub fn mark_contests<'a>(cases: &mut [Case<'a>], now: Timestamp) -> Vec<Vec<&'a Csr>> {
    let mut by_node: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (at, case) in cases.iter().enumerate() {
        if is_claim(case) && is_alive(case) {
            by_node.entry(case.node().to_ascii_lowercase()).or_default().push(at);
        }
    }
    let mut contests = Vec::new();
    for mut members in by_node.into_values() {
        members.sort_by_key(|&at| cases[at].csr.created());
        let claims: Vec<&Csr> = members.iter().map(|&at| cases[at].csr).collect();
        let contenders = contenders(&claims, now);
        if contenders.is_empty() {
            continue;
        }
        let mut rivals: Vec<&Csr> = contenders.iter().map(|&place| claims[place]).collect();
        let is_any_granted = rivals.iter().any(|csr| !csr.is_pending());
        for place in contenders {
            let case = &mut cases[members[place]];
            if case.csr.is_pending() {
                case.contest = Some(contests.len());
                case.has_granted_rival = is_any_granted;
            }
        }
        rivals.sort_by_key(|csr| Reverse(csr.created()));
        contests.push(rivals);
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
                    if can_yield && leader.created() > case.csr.created() {
                        case.superseded_by = Some(*leader);
                    }
                }
            }
        }
    }
}

/// A kubelet that uses the bootstrap credential again has given up its client renewal. It has
/// also lost the key of its serving CSR, unless it ran all the time, so that is not superseded.
pub fn mark_before_bootstrap(cases: &mut [Case], now: Timestamp) {
    let is_credible = |case: &&Case| {
        case.csr.is_granted_at(now)
            || (case.csr.is_pending() && case.verdict() <= Verdict::Plausible)
    };
    let mut bootstraps =
        Vec::from_iter(cases.iter().filter(|case| case.csr.is_bootstrap()).filter(is_credible));
    bootstraps.sort_by_key(|case| case.csr.created());
    let newest: HashMap<&str, &Csr> =
        bootstraps.iter().map(|case| (case.node(), case.csr)).collect();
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

#[cfg(test)]
mod tests {
    use crate::catalogue::CsrState::{Denied, Issued, Pending};
    use crate::evidence::for_tests::{Cluster, at_minute};
    use crate::model::Audit;

    #[test]
    fn a_rival_counts_until_its_kubelet_would_have_asked_again() {
        // Each CSR's name, state and minute; then the contested ones at minute 0.
        let cases: [(&[_], &str); 11] = [
            (&[("a", Pending, -2), ("b", Pending, -1)], "a b"),
            (&[("a", Pending, -16), ("b", Pending, -9)], "a b"),
            (&[("a", Pending, -18), ("b", Pending, -9)], ""),
            (&[("a", Pending, -16), ("b", Pending, -16)], "a b"),
            (&[("a", Issued, -2), ("b", Pending, -1)], "b"),
            (&[("a", Denied, -2), ("b", Pending, -1)], ""),
            (&[("node-csr-a", Pending, -90), ("b", Pending, -1)], "b node-csr-a"),
            // One kubelet that replaces its CSR after each timeout.
            (&[("a", Pending, -31), ("b", Pending, -16), ("c", Pending, -1)], ""),
            // Two rivals timed out, and one has asked again.
            (&[("a", Pending, -41), ("b", Pending, -40), ("c", Pending, -1)], "a b c"),
            (&[("a", Pending, -41), ("b", Pending, -40), ("c", Pending, -3)], ""),
            (&[("a", Pending, -41), ("b", Issued, -40), ("c", Pending, -1)], ""),
        ];
        for (row, (csrs, expected)) in cases.into_iter().enumerate() {
            let mut cluster = Cluster::new();
            for &(name, state, minute) in csrs {
                cluster = cluster.bootstrap(name, "w0", state, minute);
            }
            let audit = Audit::of(&cluster.0, &triage_plugin::Context::at(at_minute(0), ""));
            let contested = audit.cases.iter().filter(|case| case.contest.is_some());
            let names: Vec<&str> = contested.map(|case| case.csr.name()).collect();
            assert_eq!(names.join(" "), expected, "row {row}");
        }
    }
}

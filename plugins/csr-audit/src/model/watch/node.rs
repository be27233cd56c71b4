//! How far one watched node has come with its two certificates.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};

use crate::catalogue::{CsrState, KubeletCert};
use crate::evidence::csr::Csr;
use crate::model::contest::Ending;
use crate::model::nodes::Presence;
use crate::model::reason::Cause;
use crate::model::{Audit, Case};

/// For this long after its client certificate, a node may still ask for a serving certificate.
const SERVING_CSR_WINDOW: SignedDuration = SignedDuration::from_mins(15);
/// A new kubelet that drops the key of its first serving CSR asks again within this time.
const RETRY_WINDOW: SignedDuration = SignedDuration::from_secs(5);
/// A kubelet that needs a serving certificate asks within seconds of reporting.
const QUIET_PERIOD: SignedDuration = SignedDuration::from_secs(60);

/// Each `String` is a CSR's name.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Stage {
    #[default]
    NoCsr,
    /// The watch waits until only one key claims its name.
    Resolving,
    Unresolved(Ending),
    Pending(String),
    ApprovalSent(String),
    Unsigned(String),
    Failed(String),
    /// It has replaced the serving CSR that this watch approved, so it has dropped that key.
    AskedAgain(String),
    /// Its serving certificate is issued, but it may still ask again.
    JustIssued,
    /// It has its client certificate.
    NotReporting,
    NoServingCsr,
    /// It reports and asks for nothing, but a serving CSR may still come.
    Quiet,
    Done,
}

/// One node in one reading.
pub struct Sighting<'c, 'a> {
    /// Its kubelet's CSRs.
    pub cases: Vec<&'c Case<'a>>,
    pub is_reporting: bool,
    pub was_always_silent: bool,
    /// The user asked for this node.
    pub is_named: bool,
    pub now: Timestamp,
}

#[derive(Default)]
pub struct WatchedNode {
    pub stage: Stage,
    /// For each certificate, the uid of the one CSR that this watch approved.
    pub approved: BTreeMap<KubeletCert, Option<String>>,
    /// It is new to an OpenShift cluster, so it has no serving certificate.
    needs_serving: bool,
    quiet_since: Option<Timestamp>,
}

impl WatchedNode {
    pub fn new(name: &str, audit: &Audit) -> Self {
        let is_new = matches!(audit.nodes.presence(name), Presence::Absent);
        Self { needs_serving: is_new && audit.platform.is_openshift(), ..Self::default() }
    }

    fn approved_uid(&self, csr: &Csr) -> Option<&Option<String>> {
        self.approved.get(&csr.kubelet_cert()?)
    }

    pub fn has_approved_other_than(&self, csr: &Csr) -> bool {
        self.approved_uid(csr).is_some_and(|uid| *uid != csr.meta.uid)
    }

    /// A certificate for a key from before the node's bootstrap CSR does not use up its approval.
    pub fn forget_lost_keys(&mut self, cases: &[&Case]) {
        self.approved.retain(|_, uid| {
            !cases.iter().any(|case| case.predates_bootstrap && case.csr.meta.uid == *uid)
        });
    }

    /// The stage, if the node waits for one of its CSRs.
    pub fn stage_of_open_csr(&self, seen: &Sighting) -> Option<Stage> {
        let &Sighting { ref cases, was_always_silent, .. } = seen;
        let is_ours = |case: &Case| self.approved_uid(case.csr) == Some(&case.csr.meta.uid);
        // A CSR that the watch can never approve, such as an impostor's, delays nothing.
        let could_be_approved = |case: &Case| {
            case.is_current()
                && case.verdict().is_approvable()
                && !self.has_approved_other_than(case.csr)
                && (case.judgement.cause != Cause::NodeSilent || was_always_silent)
        };
        let first = |state: CsrState, counts: &dyn Fn(&Case) -> bool| {
            let case = cases.iter().find(|case| case.csr.state == state && counts(case))?;
            Some(case.csr.name().to_owned())
        };
        if let Some(name) = first(CsrState::Failed, &is_ours) {
            return Some(Stage::Failed(name));
        }
        if let Some(name) = first(CsrState::Approved, &|case| is_ours(case) || is_genuine(case)) {
            return Some(Stage::Unsigned(name));
        }
        if let Some(name) = first(CsrState::Pending, &could_be_approved) {
            return Some(Stage::Pending(name));
        }
        let is_serving = |case: &Case| case.csr.kubelet_cert() == Some(KubeletCert::Serving);
        let approved = cases.iter().find(|case| is_serving(case) && is_ours(case))?;
        let replaces_it = |case: &Case| {
            is_serving(case)
                && case.verdict().is_approvable()
                && case.csr.created() > approved.csr.created()
                && !is_renewal(approved.csr, case.csr)
        };
        first(CsrState::Pending, &replaces_it).map(Stage::AskedAgain)
    }

    /// The stage, if the node waits for no CSR.
    pub fn stage_when_idle(&self, seen: &Sighting) -> Stage {
        let &Sighting { ref cases, is_reporting, is_named, now, .. } = seen;
        let client = seen.last_issued(KubeletCert::Client);
        let serving = seen.last_issued(KubeletCert::Serving);
        let has_new_client = is_recent(client.flatten(), now);
        // An issued serving CSR counts if this watch approved one, or if it is the last step of a
        // node that is up.
        let is_last_step = serving >= client && (is_reporting || has_new_client);
        let has_serving = serving.is_some()
            && (self.approved.contains_key(&KubeletCert::Serving) || is_last_step);

        let may_be_replaced = |case: &&Case| {
            case.csr.kubelet_cert() == Some(KubeletCert::Serving)
                && is_genuine(case)
                && case.csr.age(now).is_some_and(|age| age < RETRY_WINDOW)
        };
        if has_serving && has_new_client && cases.iter().any(may_be_replaced) {
            return Stage::JustIssued;
        }
        if has_serving || self.stage == Stage::Done {
            return Stage::Done;
        }
        // It needed nothing. An outage that makes it look silent does not change that.
        if self.stage == Stage::Quiet && !has_new_client {
            return Stage::Quiet;
        }
        if !is_reporting {
            return if has_new_client { Stage::NotReporting } else { Stage::NoCsr };
        }
        if self.needs_serving {
            return Stage::NoServingCsr;
        }
        // The CSR of a node that the user named may be about to come.
        if has_new_client || is_named { Stage::Quiet } else { Stage::Done }
    }

    pub fn enter(&mut self, stage: Stage, now: Timestamp) {
        if stage != Stage::Quiet {
            (self.stage, self.quiet_since) = (stage, None);
            return;
        }
        let quiet_for = now.duration_since(*self.quiet_since.get_or_insert(now));
        self.stage = if quiet_for >= QUIET_PERIOD { Stage::Done } else { Stage::Quiet };
    }
}

impl Sighting<'_, '_> {
    /// When the newest certificate that it can still use was approved, if it has one.
    fn last_issued(&self, cert: KubeletCert) -> Option<Option<Timestamp>> {
        let granted = || self.cases.iter().filter(|case| case.csr.is_granted_at(self.now));
        // A node that is still silent created its own CSRs before it stopped.
        if self.was_always_silent && !granted().any(|case| case.csr.is_bootstrap()) {
            return None;
        }
        granted()
            .filter(|case| {
                case.csr.state == CsrState::Issued && case.csr.kubelet_cert() == Some(cert)
            })
            .filter(|case| is_genuine(case) && !case.predates_bootstrap)
            .map(|case| case.csr.approved_at())
            .max()
    }
}

/// A kubelet renews from 70% of a certificate's life on. The signer backdates that life by 5
/// minutes, so a very short one is renewed at once.
fn is_renewal(issued: &Csr, next: &Csr) -> bool {
    let Some(end) = issued.expires_at else { return false };
    let (Some(time_at_issue), Some(time_left)) = (issued.age(end), next.age(end)) else {
        return false;
    };
    time_left <= (time_at_issue + SignedDuration::from_mins(5)) * 3 / 10
}

fn is_recent(approved: Option<Timestamp>, now: Timestamp) -> bool {
    approved.is_some_and(|at| now.duration_since(at) < SERVING_CSR_WINDOW)
}

/// A node's own bootstrap CSR turns suspicious once it is approved, because the node then reports.
fn is_genuine(case: &Case) -> bool {
    case.verdict().is_approvable() || case.judgement.is_only_node_reporting()
}

/// An interrupted watch leaves such nodes, and the next watch takes them on.
pub fn is_between_certificates(case: &Case, audit: &Audit) -> bool {
    let csr = case.csr;
    csr.is_bootstrap()
        && csr.is_granted_at(audit.now)
        && is_genuine(case)
        && is_recent(csr.approved_at(), audit.now)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::args::Allow;
    use crate::catalogue::CsrState::{Approved, Failed, Issued, Pending};
    use crate::evidence::for_tests::{Cluster, at_minute};
    use crate::model::approve::Policy;
    use crate::model::watch::Tracker;

    /// Watches `w0` through these readings, 30 seconds apart. It approves what is due in each
    /// reading but the last.
    fn last_stage(readings: Vec<Cluster>) -> Stage {
        let policy = Policy {
            allow: Allow::Plausible,
            names: [].into(),
            nodes: vec!["w0".into()],
            resolves_contests: false,
        };
        let (mut tracker, last) = (None, readings.len() - 1);
        for (turn, Cluster(evidence)) in readings.into_iter().enumerate() {
            let mut context = triage_plugin::Context::at(at_minute(0), "");
            context.as_of += SignedDuration::from_secs(30 * turn as i64);
            let audit = Audit::of(&evidence, &context);
            let tracker =
                tracker.get_or_insert_with(|| Tracker::new(&audit, policy.clone(), &[], &[]));
            tracker.observe(&audit);
            if turn == last {
                break;
            }
            for case in tracker.due(&audit) {
                tracker.record_approval(case, &audit);
            }
        }
        tracker.unwrap().stages().next().unwrap().1.clone()
    }

    #[test]
    fn a_node_is_done_only_when_it_has_what_it_needs() {
        let new = || Cluster::new().machine("w0");
        let (up, down) = (|| new().node("w0", "True"), || new().node("w0", "Unknown"));
        let client = |cluster: Cluster, state| cluster.bootstrap("c", "w0", state, -2);
        let serving = |cluster: Cluster, state| cluster.serving("s", "w0", "w0", state, -1);
        let joined = || client(up(), Issued);
        let lost = |cluster: Cluster, state| cluster.serving("lost", "w0", "w0", state, -9);
        let cases = [
            (vec![new()], Stage::NoCsr),
            (vec![client(new(), Pending)], Stage::Pending("c".into())),
            (vec![client(new(), Approved)], Stage::Unsigned("c".into())),
            (vec![client(new(), Pending), client(new(), Failed)], Stage::Failed("c".into())),
            (vec![client(new(), Failed)], Stage::NoCsr),
            (vec![client(new(), Issued)], Stage::NotReporting),
            // A new node must ask for a serving certificate, and one that returns need not.
            (vec![new(), joined(), joined(), joined()], Stage::NoServingCsr),
            (vec![down(), joined(), joined()], Stage::Quiet),
            (vec![down(), joined(), joined(), joined()], Stage::Done),
            (vec![new(), serving(joined(), Pending)], Stage::Pending("s".into())),
            (vec![new(), serving(joined(), Issued)], Stage::Done),
            // The kubelet may yet drop the key of its serving CSR, or has done so.
            (vec![joined().serving("s", "w0", "w0", Issued, 0)], Stage::JustIssued),
            (
                vec![
                    serving(joined(), Pending),
                    serving(joined(), Issued).serving("t", "w0", "w0", Pending, 0),
                ],
                Stage::AskedAgain("t".into()),
            ),
            // A serving certificate from before the node stopped, or before it joined again.
            (vec![serving(down(), Issued)], Stage::NoCsr),
            (vec![new(), joined().serving("s", "w0", "w0", Issued, -9)], Stage::NoServingCsr),
            // A serving CSR that still waited when the node stopped.
            (vec![lost(down(), Pending), lost(down(), Issued)], Stage::NoCsr),
            (vec![lost(client(down(), Pending), Pending), lost(joined(), Issued)], Stage::Quiet),
            (
                vec![lost(down(), Pending), lost(serving(joined(), Pending), Issued)],
                Stage::Pending("s".into()),
            ),
            // Impostors, and an outage.
            (vec![client(up(), Pending)], Stage::Quiet),
            (vec![up(), client(down(), Pending)], Stage::Quiet),
            (
                vec![new(), joined().serving("s", "w0", "kubernetes", Issued, -1)],
                Stage::NoServingCsr,
            ),
            (vec![serving(up(), Issued), down()], Stage::Done),
        ];
        for (row, (readings, expected)) in cases.into_iter().enumerate() {
            assert_eq!(last_stage(readings), expected, "row {row}");
        }
    }
}

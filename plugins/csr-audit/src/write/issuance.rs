//! Waits for the signer, as an approval is not yet a certificate.

use std::time::Duration;

use futures::future::join_all;
use tokio::time::Instant;
use triage::live::Cluster;
use triage::write::{Outcome, State as Written, Target};
use triage::{Answer, Progress, Query, kind, text};

use crate::evidence::csr::{Csr, State};

/// Up to this many are read one by one, and more as a list.
const READ_SINGLY: usize = 10;
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

/// Turns each approval's outcome into that of its certificate.
pub async fn wait(cluster: &Cluster, mut open: Vec<(&Target, &mut Outcome)>, limit: Duration) {
    let _progress = Progress::start("Waiting for the signer");
    let (deadline, mut pause) = (Instant::now() + limit, Duration::from_millis(50));
    let waited = text::duration(limit.try_into().unwrap_or_default());
    for (_, outcome) in &mut open {
        (outcome.state, outcome.detail) =
            (Written::Unknown, "approved, but it could not be read back".to_owned());
    }
    while !open.is_empty() {
        let targets: Vec<&Target> = open.iter().map(|(target, _)| *target).collect();
        let answers = read(cluster, &targets).await;
        let mut answers = answers.iter().cycle();
        open.retain_mut(|(target, outcome)| {
            let Some(Answer::Complete(csrs)) = answers.next() else { return true };
            let found =
                csrs.binary_search_by(|csr| csr.name().cmp(&target.name)).ok().map(|at| &csrs[at]);
            let csr = found.filter(|csr| csr.meta.uid == target.uid);
            let (state, detail) = match csr.map(|csr| (csr.state, csr.condition("Failed"))) {
                Some((State::Issued, _)) => {
                    (Written::Done, "approved, and the certificate is issued".to_owned())
                }
                Some((_, Some(failed))) => (
                    Written::NotDone,
                    format!("approved, but the signer refused: {}", failed.message),
                ),
                None => (
                    Written::Unknown,
                    "approved, and then deleted before a certificate was seen".to_owned(),
                ),
                Some(_) => (
                    Written::NotDone,
                    format!(
                        "approved, but not signed within {waited}: is kube-controller-manager up?"
                    ),
                ),
            };
            (outcome.state, outcome.detail) = (state, detail);
            csr.is_some_and(|csr| csr.state == State::Approved)
        });
        if open.is_empty() || Instant::now() >= deadline {
            break;
        }
        tokio::time::sleep_until(deadline.min(Instant::now() + pause)).await;
        pause = LONGEST_PAUSE.min(pause * 2);
    }
}

/// One answer per target, or one for them all.
async fn read(cluster: &Cluster, targets: &[&Target]) -> Vec<Answer<Csr>> {
    match targets.len() {
        ..=READ_SINGLY => {
            join_all(targets.iter().map(|it| cluster.read(Query::get(&kind::CSR, &it.name)))).await
        }
        _ => vec![cluster.read(Query::list(&kind::CSR)).await],
    }
}

//! Waits for the signer, because an approved CSR has no certificate yet.

use std::time::Duration;

use futures::future::join_all;
use triage_client::Error;
use triage_client::cluster::Cluster;
use triage_plugin::Source;
use triage_plugin::write::{Attempt, Look, Target, Wait};

use crate::gather::read_csrs;
use crate::model::approve::Signing;
use crate::plan::Approval;

/// Up to this many CSRs are read one by one. More are read as a list.
const READ_SINGLY: usize = 10;
/// How long a wait goes on before it says what it is waiting for.
const EXPLAIN_AFTER: Duration = Duration::from_secs(5);

pub async fn for_signer(
    approval: &Approval,
    attempts: &[Attempt],
    source: &Source,
) -> Result<Vec<(Target, Signing)>, Error> {
    let Some(limit) = approval.wait else { return Ok(Vec::new()) };
    let (cluster, mut csrs) = (source.cluster().await?, approval.to_be_signed(attempts));
    let wait = Wait::up_to(limit).quiet_for(EXPLAIN_AFTER);
    // After a timeout, `csrs` says how far each one came.
    let _ = wait.until(async || look(&cluster, &mut csrs).await).await;
    Ok(csrs)
}

async fn look(cluster: &Cluster, csrs: &mut [(Target, Signing)]) -> Look<()> {
    let open = Vec::from_iter(csrs.iter_mut().filter(|(_, signing)| !signing.is_final()));
    let answers = match open.len() {
        ..=READ_SINGLY => {
            join_all(open.iter().map(|(target, _)| read_csrs(cluster, Some(&target.name)))).await
        }
        _ => vec![read_csrs(cluster, None).await],
    };
    for ((target, signing), answer) in open.into_iter().zip(answers.iter().cycle()) {
        if answer.is_complete() {
            let found = answer.known().binary_search_by(|csr| csr.name().cmp(&target.name));
            let csr = found.ok().map(|at| &answer.known()[at]);
            *signing = Signing::of(csr.filter(|csr| csr.meta.uid == target.uid));
        }
    }
    if csrs.iter().all(|(_, signing)| signing.is_final()) {
        return Look::Over(());
    }
    let gap = answers.iter().find_map(|answer| answer.gap());
    gap.map_or(
        Look::Waiting("Waiting for kube-controller-manager to issue the certificates.".to_owned()),
        Look::Unreadable,
    )
}

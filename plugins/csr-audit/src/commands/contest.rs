//! `approve --resolve-contests`: waits for the kubelets to ask again, and approves the winners.

use std::time::Duration;

use triage::write::{Look, Run, Wait};

use crate::gather::Gather;
use crate::model::Audit;
use crate::plan::{Approval, contest};

/// The wait starts again after an outage, and gets this much more time for that.
const SPARE: Duration = Duration::from_secs(120);

/// After a timeout, `approval` says how far each contest came.
pub async fn resolve(approval: &mut Approval, gather: &Gather, run: &Run<'_>) {
    let Some(confirmed) = run.confirmed().filter(|_| !approval.resolution.is_over()) else {
        return;
    };
    super::shorten("CLUSTER_TRIAGE_TEST_CONTEST", &mut approval.resolution.period);
    let wait = Wait::up_to(approval.resolution.period.unsigned_abs() + SPARE);
    let look = async || match run.read_again(gather).await {
        Ok((evidence, context)) => {
            let steps = approval.start_winners(&Audit::of(&evidence, &context));
            match approval.end_winners(confirmed.apply_all(&steps).await) {
                true => Look::Over(()),
                false if approval.resolution.is_over() => Look::Waiting("Approving.".to_owned()),
                false => Look::Waiting(contest::waiting(&approval.resolution)),
            }
        }
        Err(why) => {
            approval.resolution.restart();
            Look::Unreadable(why)
        }
    };
    let _ = wait.until(look).await;
}

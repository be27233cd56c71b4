//! `approve --resolve-contests`: waits for the contests to end, and approves the winners.

use std::time::Duration;

use triage_plugin::write::{Look, Run, Wait};

use crate::gather::Gather;
use crate::model::Audit;
use crate::plan::{Approval, contest};

/// Each look reads all the evidence, and the wait lasts for minutes.
const PAUSE: Duration = Duration::from_secs(5);

/// After a timeout, `approval` says how far each contest came.
pub async fn resolve(approval: &mut Approval, gather: &Gather, run: &Run<'_>) {
    let Some(confirmed) = run.confirmed() else { return };
    if approval.resolution.is_over() {
        return;
    }
    let wait = Wait::up_to(approval.contest_limit).every(PAUSE);
    let look = async || match run.read_again(gather).await {
        Ok((evidence, context)) => {
            let steps = approval.start_winners(&Audit::of(&evidence, &context));
            if approval.end_winners(confirmed.apply_all(&steps).await) {
                Look::Over(())
            } else if approval.resolution.is_over() {
                Look::Waiting("Approving.".to_owned())
            } else {
                Look::Waiting(contest::waiting(&approval.resolution))
            }
        }
        Err(why) => {
            approval.resolution.note_outage();
            Look::Unreadable(why)
        }
    };
    let _ = wait.until(look).await;
}

//! `approve`, `deny` and `prune`.

use triage_plugin::write::{self, Attempt, Conclusion, Proposal, Recheck, Refusal, Run};
use triage_plugin::{Context, Exit, Session};

use super::{contest, wait, watch};
use crate::evidence::Evidence;
use crate::gather::Gather;
use crate::plan::{self, Intent, Request};

pub async fn run(request: Request, session: &Session) -> anyhow::Result<Exit> {
    let (inventory, flags) = match &request {
        Request::Approve(args) => (&args.inventory, args.write.clone()),
        Request::Deny(args) => (&args.inventory, args.write.clone()),
        Request::Prune(args) => (&args.inventory, args.write.clone()),
    };
    session.remedy(&Remedy { gather: Gather::for_write(inventory)?, request }, &flags).await
}

struct Remedy {
    request: Request,
    gather: Gather,
}

impl write::Remedy for Remedy {
    type Evidence = Evidence;
    type Intent = Intent;

    fn gather(&self) -> impl triage_plugin::Gather<Evidence = Evidence> {
        self.gather.clone()
    }

    fn plan(&self, evidence: Evidence, context: &Context) -> Result<Proposal<Intent>, Refusal> {
        plan::propose(&self.request, &evidence, context)
    }

    fn recheck(
        &self,
        intent: &mut Intent,
        attempts: &[Attempt],
        evidence: Evidence,
        context: &Context,
    ) -> Vec<Recheck> {
        intent.recheck(attempts, &evidence, context)
    }

    async fn verify(
        &self,
        intent: Intent,
        attempts: Vec<Attempt>,
        run: &Run<'_>,
    ) -> anyhow::Result<Conclusion> {
        match intent {
            Intent::Approve(mut approval) => {
                contest::resolve(&mut approval, &self.gather, run).await;
                let attempts = [attempts, approval.take_winners()].concat();
                let signed = wait::for_signer(&approval, &attempts, run.source()).await?;
                Ok(approval.conclude(&attempts, &signed, run.output().format()))
            }
            Intent::Watch(watch) => watch::run(watch, &self.gather, run).await,
            Intent::Deny(denial) => Ok(denial.conclude(&attempts)),
            Intent::Prune(pruning) => Ok(pruning.conclude(&attempts)),
        }
    }
}

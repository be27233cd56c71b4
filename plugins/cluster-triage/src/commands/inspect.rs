//! Runs every plugin's inspection on one read.

use triage::{Batch, Error, Gate, Inspection, Inspector, Output, Report, Source};

use crate::args::Args;
use crate::catalogue::{Part, SPEC};
use crate::gather::Gather;
use crate::report::{self, Parts, Reports, Triage};

pub struct Inspect {
    csr_audit: csr_audit::Inspect,
    etcd_sans: etcd_sans::Inspect,
    fallback: fallback::Inspect,
    upgrade_history: upgrade_history::Inspect,
    expiry: csr_audit::InspectExpiry,
    timeline: Option<upgrade_history::InspectTimeline>,
    counts_expiry: bool,
    checks_update: bool,
    gate: Gate,
}

impl Inspect {
    pub fn new(Args { to, off_for }: Args, output: &Output) -> Self {
        Self {
            checks_update: to.is_some(),
            counts_expiry: off_for.is_some(),
            csr_audit: Default::default(),
            etcd_sans: Default::default(),
            fallback: Default::default(),
            upgrade_history: upgrade_history::Inspect::new(to),
            expiry: csr_audit::InspectExpiry::new(off_for),
            timeline: (output.format() == "html").then(Default::default),
            gate: output.gate().clone(),
        }
    }
}

impl Inspector for Inspect {
    type Body = Triage;

    async fn inspect(&self, source: &Source) -> Result<Report<Triage>, Error> {
        let [csr, etcd, fallback, upgrade] = Part::ALL.map(Part::name);
        let mut batch = Batch::new(source);
        let tickets = (
            batch.add(csr, self.csr_audit.gather()).await,
            batch.add(etcd, self.etcd_sans.gather()).await,
            batch.add(fallback, self.fallback.gather()).await,
            batch.add(upgrade, self.upgrade_history.gather()).await,
            batch.add(csr, self.expiry.gather()).await,
            batch.add(SPEC.name, &Gather).await,
        );
        let timeline = match &self.timeline {
            Some(timeline) => Some((timeline, batch.add(upgrade, timeline.gather()).await)),
            None => None,
        };
        let reading = batch.read().await?;
        // Each may fetch more from a cluster, such as logs.
        let (
            mut csr_audit,
            mut etcd_sans,
            mut static_pods,
            mut history,
            mut expiry,
            (alerts, context),
        ) = tokio::try_join!(
            reading.report(&self.csr_audit, tickets.0),
            reading.report(&self.etcd_sans, tickets.1),
            reading.report(&self.fallback, tickets.2),
            reading.report(&self.upgrade_history, tickets.3),
            reading.report(&self.expiry, tickets.4),
            reading.take(&Gather, tickets.5),
        )?;
        let timeline = match timeline {
            Some((timeline, ticket)) => Some(reading.report(timeline, ticket).await?.0),
            None => None,
        };
        reading.save()?;

        self.gate.grade(csr, &mut csr_audit.0);
        self.gate.grade(etcd, &mut etcd_sans.0);
        self.gate.grade(fallback, &mut static_pods.0);
        self.gate.grade(upgrade, &mut history.0);
        self.gate.grade(csr, &mut expiry.0);
        let context = context.joining([&csr_audit.1, &etcd_sans.1, &static_pods.1, &history.1]);
        let reports = Reports {
            csr_audit: csr_audit.0,
            etcd_sans: etcd_sans.0,
            fallback: static_pods.0,
            upgrade_history: history.0,
        };
        let parts = Parts {
            reports,
            expiry: expiry.0,
            counts_expiry: self.counts_expiry,
            checks_update: self.checks_update,
            timeline,
        };
        Ok(report::build(parts, &alerts, &context))
    }

    fn flag_of_one_cluster(&self) -> Option<&'static str> {
        None
    }
}

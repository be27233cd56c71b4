//! Runs every plugin's inspection on one read.

use std::time::Duration;

use triage_client::Error;
use triage_plugin::{Batch, Gate, Inspection, Inspector, Output, Report, Source};
use upgrade_history::Target;

use crate::catalogue::{Part, SPEC};
use crate::gather::Gather;
use crate::report::{self, Parts, Reports, Triage};

pub struct Inspect {
    csr_audit: csr_audit::Inspect,
    etcd_sans: etcd_sans::Inspect,
    fallback: fallback::Inspect,
    cert_audit: cert_audit::Inspect,
    workload_trace: workload_trace::Inspect,
    upgrade_history: upgrade_history::Inspect,
    expiry: csr_audit::InspectExpiry,
    timeline: Option<upgrade_history::InspectTimeline>,
    counts_expiry: bool,
    checks_update: bool,
    gate: Gate,
}

impl Inspect {
    pub fn new(to: Option<Target>, off_for: Option<Duration>, output: &Output) -> Self {
        Self {
            checks_update: to.is_some(),
            counts_expiry: off_for.is_some(),
            csr_audit: Default::default(),
            etcd_sans: Default::default(),
            fallback: Default::default(),
            cert_audit: Default::default(),
            workload_trace: Default::default(),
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
        let [csr, etcd, fallback, cert, trace, upgrade] = Part::ALL.map(Part::name);
        let mut needs = vec![
            source.needs_of(csr, self.csr_audit.gather()).await,
            source.needs_of(etcd, self.etcd_sans.gather()).await,
            source.needs_of(fallback, self.fallback.gather()).await,
            source.needs_of(cert, self.cert_audit.gather()).await,
            source.needs_of(trace, self.workload_trace.gather()).await,
            source.needs_of(upgrade, self.upgrade_history.gather()).await,
            source.needs_of(csr, self.expiry.gather()).await,
            source.needs_of(SPEC.name, &Gather).await,
        ];
        if let Some(timeline) = &self.timeline {
            needs.push(source.needs_of(upgrade, timeline.gather()).await);
        }
        let (batch, gathered) = Batch::read(source, needs).await?;
        let mut gathered = gathered.into_iter();
        let mut next = || gathered.next().expect("each plugin's needs are answered");
        // Each may fetch more from a cluster, such as logs.
        let (
            mut csr_audit,
            mut etcd_sans,
            mut static_pods,
            mut certificates,
            mut workloads,
            mut history,
            mut expiry,
            (own, context),
        ) = tokio::try_join!(
            batch.report(&self.csr_audit, next()),
            batch.report(&self.etcd_sans, next()),
            batch.report(&self.fallback, next()),
            batch.report(&self.cert_audit, next()),
            batch.report(&self.workload_trace, next()),
            batch.report(&self.upgrade_history, next()),
            batch.report(&self.expiry, next()),
            batch.take(&Gather, next()),
        )?;
        let timeline = match &self.timeline {
            Some(timeline) => Some(batch.report(timeline, next()).await?.0),
            None => None,
        };
        batch.save()?;

        self.gate.grade(csr, &mut csr_audit.0);
        self.gate.grade(etcd, &mut etcd_sans.0);
        self.gate.grade(fallback, &mut static_pods.0);
        self.gate.grade(cert, &mut certificates.0);
        self.gate.grade(trace, &mut workloads.0);
        self.gate.grade(upgrade, &mut history.0);
        self.gate.grade(csr, &mut expiry.0);
        let context = context.joining([
            &csr_audit.1,
            &etcd_sans.1,
            &static_pods.1,
            &certificates.1,
            &workloads.1,
            &history.1,
        ]);
        let reports = Reports {
            csr_audit: csr_audit.0,
            etcd_sans: etcd_sans.0,
            fallback: static_pods.0,
            cert_audit: certificates.0,
            workload_trace: workloads.0,
            upgrade_history: history.0,
        };
        let parts = Parts {
            reports,
            expiry: expiry.0,
            counts_expiry: self.counts_expiry,
            checks_update: self.checks_update,
            timeline,
        };
        Ok(report::build(parts, &own, &self.gate, &context))
    }

    fn flag_of_one_cluster(&self) -> Option<&'static str> {
        None
    }
}

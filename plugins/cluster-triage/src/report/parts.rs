//! The plugins' own reports.

use schemars::JsonSchema;
use serde::Serialize;
use triage_health::Objection;
use triage_plugin::Report;

use crate::catalogue::Part;
use crate::model::{Gate, Outline};

/// The reports that were joined.
#[derive(Serialize, JsonSchema)]
pub struct Parts {
    pub reports: Reports,
    /// What `csr-audit expiry` prints. It counts toward the state only with --off-for.
    #[schemars(with = "AnyReport")]
    pub expiry: Report<csr_audit::Expiry>,
    #[serde(skip)]
    pub counts_expiry: bool,
    /// `--to` was given.
    #[serde(skip)]
    pub checks_update: bool,
    /// Only for the HTML page.
    #[serde(skip)]
    pub timeline: Option<Report<upgrade_history::TimelineReport>>,
}

type AnyReport = serde_json::Map<String, serde_json::Value>;

/// What each plugin prints by itself. Each has its own schema.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub struct Reports {
    #[schemars(with = "AnyReport")]
    pub csr_audit: Report<csr_audit::Inspection>,
    #[schemars(with = "AnyReport")]
    pub etcd_sans: Report<etcd_sans::Inspection>,
    #[schemars(with = "AnyReport")]
    pub fallback: Report<fallback::Inspection>,
    #[schemars(with = "AnyReport")]
    pub cert_audit: Report<cert_audit::Audit>,
    #[schemars(with = "AnyReport")]
    pub workload_trace: Report<workload_trace::Trace>,
    #[schemars(with = "AnyReport")]
    pub upgrade_history: Report<upgrade_history::Inspection>,
}

impl Parts {
    pub fn outlines(&self) -> Vec<Outline<'_>> {
        let reports = &self.reports;
        let expiry = self.counts_expiry.then(|| Outline::of(Part::CsrAudit, &self.expiry));
        [
            Outline::of(Part::CsrAudit, &reports.csr_audit),
            Outline::of(Part::EtcdSans, &reports.etcd_sans),
            Outline::of(Part::Fallback, &reports.fallback),
            Outline::of(Part::CertAudit, &reports.cert_audit),
            Outline::of(Part::WorkloadTrace, &reports.workload_trace),
            Outline::of(Part::UpgradeHistory, &reports.upgrade_history),
        ]
        .into_iter()
        .chain(expiry)
        .collect()
    }

    pub(super) fn gates(&self) -> Vec<Gate<'_>> {
        let mut gates = Vec::new();
        if self.checks_update {
            let answer = Outline::of(Part::UpgradeHistory, &self.reports.upgrade_history);
            gates.push(Gate { objection: Objection::Update, answer });
        }
        if self.counts_expiry {
            let answer = Outline::of(Part::CsrAudit, &self.expiry);
            gates.push(Gate { objection: Objection::Shutdown, answer });
        }
        gates
    }

    /// Each once. A plugin that does not apply needs nothing that it asked for.
    pub(super) fn failed_reads(&self) -> Vec<String> {
        fn of<B>(report: &Report<B>) -> &[String] {
            if report.not_applicable.is_some() { &[] } else { &report.failed_reads }
        }
        let Reports { csr_audit, etcd_sans, fallback, cert_audit, workload_trace, upgrade_history } =
            &self.reports;
        let timeline = match &self.timeline {
            Some(timeline) if upgrade_history.not_applicable.is_none() => of(timeline),
            _ => &[],
        };
        let all = [
            of(csr_audit),
            of(etcd_sans),
            of(fallback),
            of(cert_audit),
            of(workload_trace),
            of(upgrade_history),
            of(&self.expiry),
            timeline,
        ];
        let mut reasons = Vec::new();
        for reason in all.into_iter().flatten() {
            if !reasons.contains(reason) {
                reasons.push(reason.clone());
            }
        }
        reasons
    }
}

//! The alerts about disruption budgets. In a dump, nothing else names a user's budget.

use jiff::Timestamp;
use triage_client::{Sample, TextKind, Weight};
use triage_health::alert::{self, Alert};

pub static ALERTS: TextKind = TextKind {
    name: "alerts",
    what: "list of alerts",
    needles: &[],
    pod_logs: |_| false,
    recognises: Some(is_alerts),
    weight: Weight::Monitoring,
    to_save,
};

fn is_alerts(sample: &Sample) -> bool {
    let file = triage_text::last_part(sample.path);
    let has_alerts = ["\"alertname\"", "\"groups\""].iter().any(|key| sample.head.contains(key));
    let is_list = sample.head.trim_start().starts_with('[') || sample.head.contains("\"success\"");
    (sample.is_explicit || matches!(file, "rules.json" | "alerts.json")) && has_alerts && is_list
}

/// A budget that allows no eviction.
#[derive(Debug, Clone, PartialEq)]
pub struct BudgetAlert {
    pub namespace: String,
    pub budget: String,
    /// It has lasted: an hour at the limit, or 15 minutes below it.
    pub is_firing: bool,
    pub since: Option<Timestamp>,
}

const BUDGET_LABEL: &str = "poddisruptionbudget";

/// `None` if the text is no list of alerts.
fn about_budgets(json: &str) -> Option<Vec<Alert>> {
    let mut alerts = alert::parse(json)?;
    alerts.retain(|alert| {
        let name = alert.label("alertname");
        matches!(name, Some("PodDisruptionBudgetAtLimit" | "PodDisruptionBudgetLimit"))
            && alert.label(BUDGET_LABEL).is_some_and(|budget| !budget.is_empty())
    });
    Some(alerts)
}

fn to_save(json: &str) -> String {
    let Some(alerts) = about_budgets(json) else { return String::new() };
    let labels = ["alertname", "namespace", BUDGET_LABEL];
    let slim = Vec::from_iter(alerts.iter().map(|alert| alert.with_labels(&labels)));
    serde_json::to_string(&slim).unwrap_or_default()
}

pub fn budget_alerts(json: &str) -> Option<Vec<BudgetAlert>> {
    let slim = |alert: &Alert| BudgetAlert {
        namespace: alert.label("namespace").unwrap_or_default().to_owned(),
        budget: alert.label(BUDGET_LABEL).unwrap_or_default().to_owned(),
        is_firing: alert.is_firing(),
        since: alert.active_at,
    };
    Some(about_budgets(json)?.iter().map(slim).collect())
}

impl BudgetAlert {
    /// `NAMESPACE/NAME`.
    pub fn id(&self) -> String {
        format!("{}/{}", self.namespace, self.budget)
    }
}

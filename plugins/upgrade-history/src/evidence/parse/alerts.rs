//! The alerts about disruption budgets. In a dump, nothing else names a user's budget.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use triage_client::{Sample, TextKind, Weight};

pub static ALERTS: TextKind = TextKind {
    name: "alerts",
    what: "list of alerts",
    needles: &[],
    pod_logs: |_| false,
    recognises: is_alerts,
    weight: Weight::Monitoring,
    to_save,
};

fn is_alerts(sample: &Sample) -> bool {
    let file = sample.path.rsplit('/').next().unwrap_or_default();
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

/// Prometheus' rules or alerts.
#[derive(Deserialize)]
struct Reply {
    data: Holder,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Holder {
    #[serde(alias = "rules")]
    groups: Option<Vec<Holder>>,
    alerts: Option<Vec<Alert>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Alert {
    labels: AlertLabels,
    /// Alertmanager has only alerts that fire, and no such field.
    state: Option<String>,
    #[serde(alias = "startsAt")]
    active_at: Option<Timestamp>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct AlertLabels {
    alertname: String,
    namespace: String,
    poddisruptionbudget: String,
}

impl Holder {
    fn into_alerts(self) -> Vec<Alert> {
        let nested = self.groups.into_iter().flatten().flat_map(Self::into_alerts);
        self.alerts.into_iter().flatten().chain(nested).collect()
    }
}

/// Reads Prometheus' rules or alerts, or Alertmanager's list. `None` if it is none of those.
fn wanted_alerts(json: &str) -> Option<Vec<Alert>> {
    let of_prometheus = || serde_json::from_str(json).map(|it: Reply| it.data.into_alerts());
    let alerts: Vec<Alert> = serde_json::from_str(json).or_else(|_| of_prometheus()).ok()?;
    let is_wanted = |alert: &Alert| {
        matches!(
            &*alert.labels.alertname,
            "PodDisruptionBudgetAtLimit" | "PodDisruptionBudgetLimit"
        ) && !alert.labels.poddisruptionbudget.is_empty()
    };
    Some(alerts.into_iter().filter(is_wanted).collect())
}

fn to_save(json: &str) -> String {
    wanted_alerts(json).and_then(|alerts| serde_json::to_string(&alerts).ok()).unwrap_or_default()
}

pub fn budget_alerts(json: &str) -> Option<Vec<BudgetAlert>> {
    let slim = |Alert { labels, state, active_at }| BudgetAlert {
        namespace: labels.namespace,
        budget: labels.poddisruptionbudget,
        is_firing: state.is_none_or(|state| state == "firing"),
        since: active_at,
    };
    Some(wanted_alerts(json)?.into_iter().map(slim).collect())
}

impl BudgetAlert {
    /// `NAMESPACE/NAME`.
    pub fn id(&self) -> String {
        format!("{}/{}", self.namespace, self.budget)
    }
}

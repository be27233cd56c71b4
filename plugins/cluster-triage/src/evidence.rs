//! The alerts that a dump holds. They are context, and no finding.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_client::{TextKind, Weight};
use triage_health::alert;

pub static ALERTS: TextKind = TextKind {
    name: "firing-alerts",
    what: "list of alerts",
    needles: &[],
    pod_logs: |_| false,
    recognises: Some(|file| {
        let name = triage_text::last_part(file.path);
        matches!(name, "alerts.json" | "rules.json")
            && ["\"alertname\"", "\"groups\""].iter().any(|key| file.head.contains(key))
    }),
    weight: Weight::Monitoring,
    to_save,
};

/// A critical alert that was firing.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct Alert {
    pub name: String,
    pub namespace: Option<String>,
    pub since: Option<Timestamp>,
    pub message: Option<String>,
}

fn critical(json: &str) -> Option<Vec<alert::Alert>> {
    let mut alerts = alert::parse(json)?;
    alerts.retain(|alert| alert.is_firing() && alert.label("severity") == Some("critical"));
    Some(alerts)
}

/// `None` if the text is no list of alerts.
pub fn critical_alerts(json: &str) -> Option<Vec<Alert>> {
    let mut alerts = Vec::new();
    for alert in critical(json)? {
        let Some(name) = alert.label("alertname") else { continue };
        alerts.push(Alert {
            name: name.to_owned(),
            namespace: alert.label("namespace").map(str::to_owned),
            since: alert.active_at,
            message: alert.message().map(str::to_owned),
        });
    }
    Some(alerts)
}

fn to_save(json: &str) -> String {
    let Some(alerts) = critical(json) else { return String::new() };
    let labels = ["alertname", "severity", "namespace"];
    let slim = Vec::from_iter(alerts.iter().map(|alert| alert.with_labels_and_message(&labels)));
    serde_json::to_string(&slim).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_critical_alerts_that_fire_are_kept_in_either_form() {
        let alert = |name: &str, severity: &str, state: Option<&str>| json!({"labels": {"alertname": name, "severity": severity}, "state": state});
        let alerts = [
            alert("A", "critical", Some("firing")),
            alert("B", "critical", Some("pending")),
            alert("C", "warning", Some("firing")),
        ];
        let rules =
            json!({"data": {"groups": [{"rules": [{"alerts": alerts}, {"alerts": null}]}]}});
        for form in [rules, json!([alert("A", "critical", None), alert("C", "none", None)])] {
            let found = critical_alerts(&form.to_string()).unwrap();
            assert_eq!(found.iter().map(|it| &*it.name).collect::<Vec<_>>(), ["A"]);
            assert_eq!(critical_alerts(&to_save(&form.to_string())).unwrap(), found);
        }
        assert_eq!(critical_alerts("{\"data\": {\"groups\": ["), None);
    }
}

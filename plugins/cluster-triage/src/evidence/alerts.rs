//! The critical alerts.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;
use triage_client::{Answer, Document, Text, TextKind, Weight};
use triage_health::alert;

/// The labels that say what an alert is about.
const OBJECT_LABELS: [&str; 9] = [
    "name",
    "node",
    "instance",
    "pool",
    "pod",
    "deployment",
    "daemonset",
    "statefulset",
    "poddisruptionbudget",
];

/// What the lists of alerts say.
pub struct Alerts {
    /// Sorted. `None` if no list can be read.
    pub critical: Option<Vec<Alert>>,
    /// Why some may be unknown. Outside OpenShift none are looked for.
    pub gap: Option<String>,
}

impl Alerts {
    pub fn read(files: &Answer<Text<Document>>, is_openshift: bool) -> Self {
        let (mut lists, mut damaged) = (Vec::new(), Vec::new());
        for file in files.known() {
            match critical_alerts(&file.content.0) {
                Some(list) => lists.push(list),
                None => damaged.push(&file.origin.name),
            }
        }
        let gap = match damaged.first() {
            Some(name) => Some(format!("{name} is no whole list of alerts")),
            None if !is_openshift => None,
            None => files.gap(),
        };
        Self { critical: (!lists.is_empty()).then(|| each_once(lists.concat())), gap }
    }
}

fn each_once(mut alerts: Vec<Alert>) -> Vec<Alert> {
    alerts.sort();
    alerts.dedup();
    // Only Alertmanager's copy of an alert tells that it is silenced.
    let silenced = Vec::from_iter(alerts.iter().filter(|alert| alert.silenced).cloned());
    alerts.retain(|alert| {
        alert.silenced || !silenced.iter().any(|copy| copy.is_about_the_same(alert))
    });
    alerts
}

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
    /// Those that name an object.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub silenced: bool,
    #[serde(skip)]
    pending_for: SignedDuration,
}

impl Alert {
    /// `since` is when it became pending, if it is from Prometheus.
    pub fn firing_since(&self, now: Timestamp) -> Option<Timestamp> {
        let fired = self.since?.checked_add(self.pending_for).ok();
        fired.filter(|at| *at <= now).or(self.since)
    }

    fn is_about_the_same(&self, other: &Self) -> bool {
        (&self.name, &self.namespace, &self.labels)
            == (&other.name, &other.namespace, &other.labels)
    }
}

fn critical(json: &str) -> Option<Vec<alert::Alert>> {
    let mut alerts = alert::parse(json)?;
    alerts.retain(|alert| alert.is_firing() && alert.label("severity") == Some("critical"));
    Some(alerts)
}

/// `None` if the text is no list of alerts.
fn critical_alerts(json: &str) -> Option<Vec<Alert>> {
    let mut alerts = Vec::new();
    for alert in critical(json)? {
        let Some(name) = alert.label("alertname") else { continue };
        let label = |key: &str| Some((key.to_owned(), alert.label(key)?.to_owned()));
        alerts.push(Alert {
            name: name.to_owned(),
            namespace: alert.label("namespace").map(str::to_owned),
            since: alert.active_at,
            message: alert.message().map(str::to_owned),
            labels: OBJECT_LABELS.into_iter().filter_map(label).collect(),
            silenced: alert.is_silenced(),
            pending_for: alert.pending_for.unwrap_or_default(),
        });
    }
    Some(alerts)
}

fn to_save(json: &str) -> String {
    let Some(alerts) = critical(json) else { return String::new() };
    let labels = [&["alertname", "severity", "namespace"][..], &OBJECT_LABELS].concat();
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

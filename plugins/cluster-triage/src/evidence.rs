//! The alerts that a dump holds. They are context, and no finding.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use triage_client::{TextKind, Weight};
use triage_health::object::or_default;

pub static ALERTS: TextKind = TextKind {
    name: "firing-alerts",
    what: "list of alerts",
    needles: &[],
    pod_logs: |_| false,
    recognises: |file| {
        let name = file.path.rsplit('/').next().unwrap_or_default();
        matches!(name, "alerts.json" | "rules.json")
            && ["\"alertname\"", "\"groups\""].iter().any(|key| file.head.contains(key))
    },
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

/// An alert as Prometheus or Alertmanager writes it.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Raw {
    #[serde(deserialize_with = "or_default")]
    labels: BTreeMap<String, String>,
    #[serde(deserialize_with = "or_default")]
    annotations: BTreeMap<String, String>,
    /// Only Prometheus has it. Alertmanager gets only alerts that fire.
    state: Option<String>,
    #[serde(alias = "startsAt")]
    active_at: Option<Timestamp>,
}

/// The reply of Prometheus' `/api/v1/rules` or `/api/v1/alerts`, or one level of it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Level {
    data: Option<Box<Level>>,
    #[serde(alias = "rules", deserialize_with = "or_default")]
    groups: Vec<Level>,
    #[serde(deserialize_with = "or_default")]
    alerts: Vec<Raw>,
}

impl Level {
    fn into_alerts(self) -> Vec<Raw> {
        let below = self.groups.into_iter().chain(self.data.map(|data| *data));
        self.alerts.into_iter().chain(below.flat_map(Self::into_alerts)).collect()
    }
}

/// `None` if the text is no list of alerts.
pub fn critical_alerts(json: &str) -> Option<Vec<Alert>> {
    let all = match json.trim_start().starts_with('[') {
        true => serde_json::from_str(json).ok()?,
        false => serde_json::from_str::<Level>(json).ok()?.into_alerts(),
    };
    let alert = |Raw { mut labels, mut annotations, state, active_at }| {
        let is_firing = state.is_none_or(|state: String| state == "firing");
        (is_firing && labels.remove("severity")? == "critical").then_some(Alert {
            name: labels.remove("alertname")?,
            namespace: labels.remove("namespace"),
            since: active_at,
            message: ["summary", "message", "description"]
                .iter()
                .find_map(|key| annotations.remove(*key)),
        })
    };
    Some(all.into_iter().filter_map(alert).collect())
}

/// The critical alerts alone, as Alertmanager lists them.
fn to_save(json: &str) -> String {
    let Some(alerts) = critical_alerts(json) else { return String::new() };
    let raw = |Alert { name, namespace, since, message }| {
        let mut labels = BTreeMap::from([("alertname".to_owned(), name)]);
        labels.insert("severity".to_owned(), "critical".to_owned());
        labels.extend(namespace.map(|namespace| ("namespace".to_owned(), namespace)));
        let annotations = BTreeMap::from_iter(message.map(|text| ("message".to_owned(), text)));
        Raw { labels, annotations, state: None, active_at: since }
    };
    serde_json::to_string(&Vec::from_iter(alerts.into_iter().map(raw))).unwrap_or_default()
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

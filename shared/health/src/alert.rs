//! Alerts, as Prometheus and Alertmanager write them.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use triage_text::or_default;

use crate::code::{Code, Severity};

pub const CRITICAL_ALERT: Code = Code {
    name: "critical-alert",
    severity: Severity::Error,
    summary: "A critical alert of the platform has fired for 5 minutes or more",
    meaning: "It has no namespace, or one that starts with openshift or kube, and it is not silenced. \
        If another finding is about the same thing, the alert is a part of that problem.",
    action: "Follow the alert's runbook. To leave a known alert out, add `--ignore NAME`.",
};

/// A list of these, as JSON, is what [`parse`] reads from Alertmanager.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Alert {
    #[serde(deserialize_with = "or_default")]
    labels: BTreeMap<String, String>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "BTreeMap::is_empty")]
    annotations: BTreeMap<String, String>,
    /// Only Prometheus has it. Alertmanager gets only alerts that fire.
    state: Option<String>,
    #[serde(alias = "startsAt")]
    pub active_at: Option<Timestamp>,
    /// How long its rule keeps it pending. Only the list of rules tells.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pending_for: Option<SignedDuration>,
    /// Only Alertmanager has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Status {
    #[serde(deserialize_with = "or_default")]
    silenced_by: Vec<String>,
}

/// The reply of Prometheus' `/api/v1/rules` or `/api/v1/alerts`, or one level of it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Level {
    data: Option<Box<Level>>,
    #[serde(alias = "rules")]
    groups: Option<Vec<Level>>,
    alerts: Option<Vec<Alert>>,
    /// Of a rule, in seconds.
    duration: Option<f64>,
}

/// `None` if the text is no list of alerts.
pub fn parse(json: &str) -> Option<Vec<Alert>> {
    if json.trim_start().starts_with('[') {
        return serde_json::from_str(json).ok();
    }
    let reply: Level = serde_json::from_str(json).ok()?;
    if reply.data.is_none() && reply.groups.is_none() && reply.alerts.is_none() {
        return None;
    }
    Some(reply.into_alerts())
}

impl Level {
    fn into_alerts(self) -> Vec<Alert> {
        let mut alerts = self.alerts.unwrap_or_default();
        for alert in &mut alerts {
            alert.pending_for =
                self.duration.and_then(|own| SignedDuration::try_from_secs_f64(own).ok());
        }
        for below in self.groups.into_iter().flatten().chain(self.data.map(|data| *data)) {
            alerts.extend(below.into_alerts());
        }
        alerts
    }
}

impl Alert {
    pub fn label(&self, key: &str) -> Option<&str> {
        self.labels.get(key).map(String::as_str)
    }

    pub fn is_firing(&self) -> bool {
        self.state.as_ref().is_none_or(|state| state == "firing")
    }

    pub fn is_silenced(&self) -> bool {
        self.status.as_ref().is_some_and(|status| !status.silenced_by.is_empty())
    }

    fn message_entry(&self) -> Option<(&String, &String)> {
        let keys = ["summary", "message", "description"];
        keys.iter().find_map(|key| self.annotations.get_key_value(*key))
    }

    pub fn message(&self) -> Option<&str> {
        self.message_entry().map(|(_, message)| message.as_str())
    }

    /// For `--save`: only these labels, and no annotation.
    pub fn with_labels(&self, keys: &[&str]) -> Self {
        let mut slim = Self { annotations: BTreeMap::new(), ..self.clone() };
        slim.labels.retain(|key, _| keys.contains(&key.as_str()));
        slim
    }

    /// The same with its message.
    pub fn with_labels_and_message(&self, keys: &[&str]) -> Self {
        let message = self.message_entry().map(|(key, text)| (key.clone(), text.clone()));
        Self { annotations: message.into_iter().collect(), ..self.with_labels(keys) }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_form_gives_the_same_alert_and_an_error_gives_none() {
        let alert = json!({"labels": {"alertname": "A", "pod": "p"},
            "annotations": {"description": "long", "summary": "short"}});
        let forms = [
            json!([alert]),
            json!({"data": {"alerts": [alert]}}),
            json!({"data": {"groups": [{"rules": [{"alerts": [alert]}, {"alerts": null}]}]}}),
        ];
        for form in forms {
            let [found] = &parse(&form.to_string()).unwrap()[..] else { panic!("{form}") };
            let saved = json!([found.with_labels_and_message(&["alertname"])]).to_string();
            let again = parse(&saved).unwrap().remove(0);
            assert_eq!((again.label("alertname"), again.message()), (Some("A"), Some("short")));
            assert!(again.is_firing() && !saved.contains("pod") && !saved.contains("long"));
        }
        assert_eq!(parse(r#"{"status": "error"}"#), None);
        assert_eq!(parse(r#"{"data": {"groups": ["#), None);
    }
}

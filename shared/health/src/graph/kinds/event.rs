use jiff::Timestamp;
use serde::Deserialize;
use triage_text::{self as text, or_default};

use crate::graph::reference::{Kind, Ref};

/// An event, in the shape of either API group.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Event {
    #[serde(alias = "regarding", deserialize_with = "or_default")]
    involved_object: Involved,
    #[serde(deserialize_with = "or_default")]
    pub reason: String,
    #[serde(alias = "note", deserialize_with = "or_default")]
    message: String,
    #[serde(alias = "deprecatedFirstTimestamp")]
    first_timestamp: Option<Timestamp>,
    #[serde(alias = "deprecatedLastTimestamp")]
    last_timestamp: Option<Timestamp>,
    event_time: Option<Timestamp>,
    #[serde(deserialize_with = "or_default")]
    series: Series,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Involved {
    kind: String,
    namespace: String,
    name: String,
    field_path: String,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Series {
    last_observed_time: Option<Timestamp>,
}

impl Event {
    /// Whether a rule reads events of this reason. Others are not even parsed.
    pub fn is_read(reason: &str) -> bool {
        const READ: [&str; 18] = [
            "EvictionThresholdMet",
            "ExternalProvisioning",
            "Failed",
            "FailedAttachVolume",
            "FailedBinding",
            "FailedCreate",
            "FailedCreatePodSandBox",
            "FailedKillPod",
            "FailedMapVolume",
            "FailedMount",
            "FailedPodSandBoxStatus",
            "FreeDiskSpaceFailed",
            "ImageGCFailed",
            "Killing",
            "NetworkNotReady",
            "ProvisioningFailed",
            "Unhealthy",
            "WaitForFirstConsumer",
        ];
        READ.contains(&reason)
    }

    pub fn object(&self) -> Ref {
        let Involved { kind, namespace, name, .. } = &self.involved_object;
        let kind = Kind::from_api(kind);
        let namespace = if kind.is_namespaced() { namespace } else { "" };
        Ref::new(kind, namespace, name)
    }

    /// Whether it is about this container, or names none.
    pub fn may_be_about(&self, container: &str) -> bool {
        let path = &self.involved_object.field_path;
        path.is_empty() || path.ends_with(&format!("{{{container}}}"))
    }

    /// Without the configuration that Multus appends to its errors.
    pub fn message(&self) -> &str {
        let message = self.message.trim_start_matches("(combined from similar events): ");
        message.split("StdinData:").next().unwrap_or(message).trim()
    }

    pub fn first_seen(&self) -> Option<Timestamp> {
        self.first_timestamp.or(self.event_time)
    }

    pub fn last_seen(&self) -> Option<Timestamp> {
        self.last_timestamp.max(self.series.last_observed_time).max(self.first_seen())
    }

    pub fn quote(&self) -> String {
        format!("event {}: {}", self.reason, text::one_line(self.message()))
    }
}

use serde::Deserialize;
use triage_text::or_default;

use super::meta::{Meta, ServiceName};
use crate::graph::selector::Selector;

/// A ValidatingWebhookConfiguration or a MutatingWebhookConfiguration.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct WebhookConfiguration {
    pub metadata: Meta,
    #[serde(deserialize_with = "or_default")]
    pub webhooks: Vec<Webhook>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Webhook {
    pub name: String,
    client_config: ClientConfig,
    failure_policy: FailurePolicy,
    #[serde(deserialize_with = "or_default")]
    rules: Vec<Rule>,
    #[serde(deserialize_with = "or_default")]
    pub namespace_selector: Selector,
    #[serde(deserialize_with = "or_default")]
    pub object_selector: Selector,
    #[serde(deserialize_with = "or_default")]
    match_conditions: Vec<MatchCondition>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
struct ClientConfig {
    service: Option<ServiceName>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
enum FailurePolicy {
    Ignore,
    #[default]
    #[serde(other)]
    Fail,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Rule {
    #[serde(deserialize_with = "or_default")]
    api_groups: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    resources: Vec<String>,
}

/// Its CEL is not run here.
#[derive(Debug, Clone, Deserialize)]
struct MatchCondition {}

impl Webhook {
    /// `None` if it is called at a URL.
    pub fn service(&self) -> Option<&ServiceName> {
        self.client_config.service.as_ref()
    }

    /// Whether requests fail while it is down. One without rules is never called.
    pub fn fails_closed(&self) -> bool {
        self.failure_policy == FailurePolicy::Fail && self.is_ever_called()
    }

    pub fn is_ever_called(&self) -> bool {
        !self.rules.is_empty()
    }

    /// Whether it is called for only some of the requests that its rules match.
    pub fn has_conditions(&self) -> bool {
        !self.match_conditions.is_empty()
    }

    /// Whether it guards a kind of Kubernetes or OpenShift, and not only an add-on's own.
    pub fn guards_built_in_kinds(&self) -> bool {
        let is_built_in = |group: &String| {
            !group.contains('.') || group.ends_with(".k8s.io") || group.ends_with(".openshift.io")
        };
        self.rules.iter().flat_map(|rule| &rule.api_groups).any(is_built_in)
    }

    /// What it guards, each once.
    pub fn resources(&self) -> Vec<&str> {
        let mut resources = Vec::new();
        for resource in self.rules.iter().flat_map(|rule| &rule.resources) {
            let resource = if resource.starts_with('*') { "every kind" } else { resource };
            if !resources.contains(&resource) {
                resources.push(resource);
            }
        }
        resources
    }
}

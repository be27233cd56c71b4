//! An operator that does not run leaves its last status behind, which may well look healthy.

use super::unexplained::GRACE;
use super::{Finding, Subject};
use crate::object::{Condition, Deployment};
use crate::{Code, Commands, Moment, Next, Severity};

pub static OPERATOR_DOWN: Code = Code {
    name: "operator-down",
    severity: Severity::Warning,
    summary: "An operator does not run, so the status that it wrote may be old",
    meaning: "Its Deployment is scaled to 0, or has had no ready pod for 5 minutes.",
    action: "If it was scaled down for a repair, scale it up again. Otherwise find out why its pod \
        is not ready.",
};

impl Deployment {
    /// Whether it is known to run no pod. A short restart does not count.
    pub fn is_down(&self, now: Moment) -> bool {
        let status = &self.status;
        let has_no_pod = match Condition::find(&status.conditions, "Available") {
            Some(available) if !available.is_true() => now.has_lasted(available, GRACE),
            // It may be Available with no pod, if its strategy allows one to be missing.
            _ => status.unavailable_replicas > 0,
        };
        self.spec.replicas == Some(0) || (status.ready_replicas == 0 && has_no_pod)
    }
}

impl Finding {
    /// `effect` is a sentence on what does not happen without this operator.
    pub fn operator_down(
        deployment: &Deployment,
        subject: Subject,
        effect: &str,
        now: Moment,
        commands: &Commands,
    ) -> Option<Self> {
        if !deployment.is_down(now) {
            return None;
        }
        let (name, namespace) =
            (&deployment.metadata.name, deployment.metadata.namespace.as_ref()?);
        let object = format!("deployment/{name}");
        let client =
            |words: &[&str]| commands.client(words.iter().copied().chain(["-n", namespace]));
        let (why, next) = match deployment.spec.replicas {
            Some(0) => ("is scaled to 0", Next::write(client(&["scale", &object, "--replicas=1"]))),
            _ => ("has no ready pod", Next::command(client(&["describe", "pods"]))),
        };
        let message = format!("{name} {why}, so the status that it wrote may be old. {effect}");
        let bad = deployment.status.conditions.iter().filter(|it| !it.is_true());
        let mut finding = Self::new(&OPERATOR_DOWN, object, message)
            .evidence(bad.map(Condition::quote))
            .suggest(next)
            .about(subject, format!("{name} {why}"));
        finding.links.may_follow = Some(Subject::Object(format!("deployment/{namespace}/{name}")));
        Some(finding)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn only_a_deployment_that_is_known_to_have_no_pod_is_down() {
        let unavailable = |since| {
            json!({"unavailableReplicas": 1, "conditions":
                [{"type": "Available", "status": "False", "lastTransitionTime": since}]})
        };
        let cases = [
            (1, json!({"readyReplicas": 1, "unavailableReplicas": 1}), false),
            (1, json!({}), false),
            (0, json!({}), true),
            (1, json!({"unavailableReplicas": 1}), true),
            (1, unavailable("2025-01-01T11:56:00Z"), false),
            (1, unavailable("2025-01-01T11:55:00Z"), true),
        ];
        let now = Moment::exactly("2025-01-01T12:00:00Z".parse().unwrap());
        for (replicas, status, expected) in cases {
            let object = json!({"spec": {"replicas": replicas}, "status": status});
            let deployment: Deployment = from_value(object).unwrap();
            assert_eq!(deployment.is_down(now), expected, "{replicas} {status}");
        }
    }
}

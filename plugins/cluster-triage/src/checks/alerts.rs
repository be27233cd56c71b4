//! Critical alerts of the platform, as findings.

use jiff::SignedDuration;
use triage_health::alert::CRITICAL_ALERT;
use triage_health::{Finding, Next, Subject};
use triage_plugin::Context;
use triage_text as text;

use crate::evidence::Alert;

const LEAST_FIRING: SignedDuration = SignedDuration::from_mins(5);
const ALERTS_QUOTED: usize = 5;

/// One for each name. `alerts` is sorted.
pub fn findings(alerts: &[Alert], context: &Context) -> Vec<Finding> {
    let counted = Vec::from_iter(alerts.iter().filter(|alert| counts(alert, context)));
    counted.chunk_by(|a, b| a.name == b.name).map(|same| finding(same, context)).collect()
}

fn counts(alert: &Alert, context: &Context) -> bool {
    let is_of_platform = alert.namespace.as_deref().is_none_or(|namespace| {
        ["openshift", "kube"].contains(&namespace.split('-').next().unwrap_or_default())
    });
    // This plugin's own alert fires for any error, so it would keep itself firing.
    let is_own = alert.name.starts_with("ClusterTriage");
    let has_lasted = context.now().may_be_older(alert.firing_since(context.as_of), LEAST_FIRING);
    is_of_platform && !is_own && !alert.silenced && has_lasted
}

fn finding(same: &[&Alert], context: &Context) -> Finding {
    let (first, name) = (same[0], &same[0].name);
    let since = same.iter().filter_map(|alert| alert.firing_since(context.as_of)).min();
    let state = match since.map(|since| context.now().age(since)).filter(|age| *age >= LEAST_FIRING)
    {
        Some(age) => format!("critical alert {name} has fired for {}", text::duration(age)),
        None => format!("critical alert {name} is firing"),
    };
    let headline = match &first.message {
        Some(message) => format!(
            "{state}: {}",
            text::shorten(text::one_line(message).trim_end_matches('.'), 160)
        ),
        None => state.clone(),
    };
    let mut lines = Vec::from_iter(same.iter().filter_map(|alert| labels(alert)));
    lines.dedup();
    let more = lines.split_off(lines.len().min(ALERTS_QUOTED)).len();
    let next = format!(
        "Open the alert's runbook in the console. If it is known, add `--ignore {}`.",
        text::shell_word(name)
    );
    let mut finding =
        Finding::new(&CRITICAL_ALERT, format!("alert/{name}"), format!("{headline}."))
            .evidence(lines)
            .evidence((more > 0).then(|| format!("And {more} more")))
            .titled(headline)
            .suggest(Next::advice(next));
    finding.links.as_effect = Some(state);
    finding.links.suspects = same.iter().flat_map(|alert| suspects(alert)).collect();
    finding
}

fn labels(alert: &Alert) -> Option<String> {
    let namespace = alert.namespace.iter().map(|namespace| format!("namespace={namespace}"));
    let others = alert.labels.iter().map(|(key, value)| format!("{key}={value}"));
    let all = Vec::from_iter(namespace.chain(others));
    if all.is_empty() { None } else { Some(all.join(", ")) }
}

/// What the alert may be about, the most exact first.
fn suspects(alert: &Alert) -> Vec<Subject> {
    let label = |key: &str| alert.labels.get(key).cloned();
    let (name, namespace) = (alert.name.as_str(), alert.namespace.as_deref().unwrap_or_default());
    // These two have the namespace and the pod of the one that reports them.
    if name.starts_with("ClusterOperator") {
        return Vec::from_iter(label("name").map(Subject::Operator));
    }
    if let Some(budget) = label("poddisruptionbudget") {
        return vec![Subject::Budget(format!("{namespace}/{budget}"))];
    }
    let mut all = Vec::new();
    if name.starts_with("etcd") {
        let pod = label("pod").unwrap_or_default();
        all.extend(pod.strip_prefix("etcd-").map(|member| Subject::Member(member.to_owned())));
        if text::has_any(name, &["Members", "Leader"]) {
            all.push(Subject::Quorum);
        }
    }
    for kind in ["pod", "deployment", "daemonset", "statefulset"] {
        all.extend(label(kind).map(|own| Subject::Object(format!("{kind}/{namespace}/{own}"))));
    }
    all.extend(label("node").or(label("instance")).map(Subject::Node));
    all.extend(label("pool").map(Subject::Pool));
    if name.starts_with("KubeAPI")
        || (name.starts_with("etcd") && !text::has_any(name, &["Quota", "Expiration"]))
    {
        all.push(Subject::EtcdRequests);
    }
    if name.starts_with("Kubelet") {
        all.extend([Subject::NodeCertificates, Subject::Workers]);
    }
    if let Some(component) = namespace.strip_prefix("openshift-") {
        let operator = component.strip_suffix("-operator").unwrap_or(component);
        // Alerts about any node or workload come from there.
        if operator != "monitoring"
            || text::has_any(name, &["Prometheus", "Alertmanager", "Thanos"])
        {
            all.push(Subject::Operator(operator.to_owned()));
        }
    }
    all
}

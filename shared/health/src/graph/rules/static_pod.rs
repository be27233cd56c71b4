//! A static pod of which only logs are known, as in a bundle from a node whose API server is down.

use super::step::{Step, Suspect};
use crate::graph::chain::{Cause, Fault, Look};
use crate::graph::index::Graph;
use crate::graph::messages::{Level, brief};
use crate::graph::reference::{Kind, Ref};
use crate::graph::want::LogId;

const API_SERVER: &str = "kube-apiserver";

/// It is down if the newest log of each of its pods ends in a fatal error.
pub fn by_log(graph: &Graph, name: &Ref) -> Option<Step> {
    if !graph.pods_in(&name.namespace).is_empty() {
        return None;
    }
    let is_own = |log: &LogId| {
        let is_main = log.container == name.name || log.container == log.pod;
        log.namespace == name.namespace && log.pod.starts_with(&name.name) && is_main
    };
    let logs = graph.logs_where(is_own);
    let mut found = None;
    for log in &logs {
        let of_pod = logs.iter().filter(|other| other.id.pod == log.id.pod);
        let newest = of_pod.max_by_key(|own| (own.tail.ends_at(), !own.id.previous))?;
        let words =
            newest.tail.last_words().filter(|own| own.level == Level::Fatal && own.is_last)?;
        found = Some(words);
    }
    let words = found?;
    let mut cause = Cause::definite(Fault::Crash, format!("it exits: {}", brief(&words.text)));
    cause.look = Some(Look::OnNode(name.name.clone()));
    let step = Step::new(name, "its newest log ends in a fatal error", cause)
        .evidence([format!("log: {}", triage_text::one_line(&words.text))]);
    let needs_api = name.name != API_SERVER && words.text.contains("https://");
    let api_server = Suspect::likely(Ref::new(Kind::StaticPod, &name.namespace, API_SERVER));
    Some(step.suspects(needs_api.then_some(api_server)))
}

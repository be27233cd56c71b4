//! A pod whose image cannot be pulled.

use triage_text as text;

use super::hints;
use super::step::Step;
use crate::graph::chain::{Cause, Fault};
use crate::graph::index::Graph;
use crate::graph::kinds::{ContainerStatus, Pod};
use crate::graph::messages::{Pull, PullError, brief};
use crate::graph::reference::{Kind, Ref};

/// Enough of a digest to tell images apart.
const DIGEST_SHOWN: usize = "sha256:".len() + 12;

pub fn step(graph: &Graph, pod: &Pod, container: &ContainerStatus) -> Step {
    let image = pod.container(&container.name).map_or("", |own| &own.image);
    let (state, shown) = (container.waiting_reason(), short(image));
    let step = |why: String| Step::new(&pod.to_ref(), state, Cause::definite(Fault::Image, why));
    if !matches!(state, "ErrImagePull" | "ImagePullBackOff") {
        let message = container.waiting_message();
        return step(format!("the image {shown} cannot be used: {}", brief(message)))
            .evidence([text::one_line(message)]);
    }
    let Some((message, pull)) = failed_pull(graph, pod, container) else {
        return step(format!("the image {shown} cannot be pulled, and no event says why"));
    };
    let host = pull.mirror.unwrap_or(Pull::registry(image));
    let registry =
        format!("the {} {host}", if pull.mirror.is_some() { "mirror" } else { "registry" });
    let detail = brief(pull.detail);
    let (why, leaf_state) = match pull.error {
        PullError::NotFound => (format!("{registry} has no image {shown}"), "not found"),
        PullError::NotFoundOrRefused => (
            format!("the image {shown} does not exist, or needs a pull secret"),
            "not found or refused",
        ),
        PullError::Refused => (
            format!(
                "{registry} refuses the pull, so the pull secret is missing or wrong: {detail}"
            ),
            "refuses the credentials",
        ),
        PullError::Certificate => (format!("TLS to {registry} fails: {detail}"), "not trusted"),
        PullError::Dns => {
            (format!("the node cannot look up {registry} in DNS: {detail}"), "not in DNS")
        }
        PullError::Unreachable => {
            (format!("the node cannot reach {registry}: {detail}"), "no answer")
        }
        PullError::RateLimit => {
            (format!("{registry} limits the rate of pulls"), "too many requests")
        }
        PullError::Other => {
            (format!("the image {shown} cannot be pulled: {detail}"), "cannot be pulled")
        }
    };
    let is_of_image =
        matches!(pull.error, PullError::NotFound | PullError::NotFoundOrRefused | PullError::Other);
    let leaf = if is_of_image && pull.mirror.is_none() {
        Ref::global(Kind::Named("image"), &shown)
    } else {
        Ref::global(Kind::Named("registry"), host)
    };
    // A node asks its own name server, and not the cluster's. So only a Service can be a suspect.
    let services = hints::in_text(graph, host);
    step(why).evidence([text::one_line(message)]).leaf(leaf, leaf_state).suspects(services)
}

/// Before Kubernetes 1.32, the status has the cause only between two back-offs.
fn failed_pull<'a>(
    graph: &Graph<'a>,
    pod: &Pod,
    container: &'a ContainerStatus,
) -> Option<(&'a str, Pull<'a>)> {
    let parsed = |message| Some((message, Pull::parse(message)?));
    parsed(container.waiting_message()).or_else(|| {
        let events = graph.events(&pod.to_ref(), pod.metadata.creation_timestamp);
        let own = events.into_iter().filter(|event| event.may_be_about(&container.name));
        own.map(|event| event.message())
            .filter(|message| message.starts_with("Failed to pull image"))
            .find_map(parsed)
    })
}

fn short(image: &str) -> String {
    match image.split_once('@') {
        Some((name, digest)) => format!("{name}@{}", digest.get(..DIGEST_SHOWN).unwrap_or(digest)),
        None => image.to_owned(),
    }
}

//! A pod whose containers start, and then end or stay unready.

use jiff::SignedDuration;
use triage_text as text;

use super::ailment::is_looping;
use super::hints;
use super::step::Step;
use crate::graph::chain::{Cause, Fault, Look};
use crate::graph::index::Graph;
use crate::graph::kinds::{ContainerStatus, Event, Exit, Pod};
use crate::graph::messages::{
    LastWords, Level, LogTail, after, after_last_quote, brief, innermost,
};
use crate::graph::want::{List, Want};

/// The kubelet writes a repeated event only every 5 minutes.
const EVENT_LAG: SignedDuration = SignedDuration::from_mins(6);
/// How a container ends when it is told to: by itself, or by SIGKILL or SIGTERM.
const STOPPED: [i32; 3] = [0, 137, 143];

pub fn crashing(graph: &Graph, pod: &Pod, container: &ContainerStatus) -> Step {
    let exit = container.last_exit().cloned().unwrap_or_default();
    let who = title(pod, container);
    let restarts = text::count(container.restart_count as usize, "restart");
    let state = match container.waiting_reason() {
        _ if pod.has_ended() => "Failed".to_owned(),
        "" => format!("crashing, {restarts}"),
        reason => format!("{reason}, {restarts}"),
    };
    let step = |fault, why: String| {
        let is_definite = is_looping(container) || pod.has_ended();
        Step::new(&pod.to_ref(), &state, Cause { is_definite, ..Cause::new(fault, why) })
    };
    if exit.reason == "OOMKilled" {
        let limit = pod.container(&container.name).and_then(|own| own.memory_limit());
        let why = match limit {
            Some(limit) => format!("{who} is OOMKilled at its memory limit of {limit}"),
            None => format!("{who} is OOMKilled. It has no limit, so its node is out of memory"),
        };
        return step(Fault::OutOfMemory, why).evidence([ended(&exit)]);
    }
    if matches!(&*exit.reason, "StartError" | "ContainerCannotRun") {
        let why = format!("{who} cannot start: {}", brief(innermost(&exit.message)));
        return step(Fault::CannotStart, why).evidence([text::one_line(&exit.message)]);
    }
    let words = last_words(graph, pod, container, &exit);
    let mut step = match killing_probe(graph, pod, container, &exit) {
        Some(Kill { probe, failure }) => {
            let detail =
                failure.map(|event| format!(" ({})", probe_error(event))).unwrap_or_default();
            let why = format!("the kubelet kills {who}, as its {probe} probe fails{detail}");
            step(Fault::Probe, why + &and_its_log(words.as_ref()))
                .evidence(failure.map(Event::quote))
        }
        None => step(Fault::Crash, exits(&who, &exit, words.as_ref())).evidence([ended(&exit)]),
    };
    step.cause.look = Some(log_of(pod, container, container.state.terminated.is_none()));
    with_words(graph, pod, step, words)
}

pub fn not_ready(graph: &Graph, pod: &Pod, container: Option<&ContainerStatus>) -> Step {
    let Some(container) = container else {
        let said = pod.condition("Ready").map(|ready| brief(&ready.message)).unwrap_or_default();
        let why = format!("its pod is not ready: {said}");
        let cause = Cause::new(Fault::Unknown, why.trim_end_matches([':', ' ']));
        return Step::new(&pod.to_ref(), "not ready", cause);
    };
    let who = title(pod, container);
    let words = graph.log(pod, &container.name, false).and_then(LogTail::last_words);
    let events = graph.events(&pod.to_ref(), pod.metadata.creation_timestamp);
    let failed = ["readiness", "startup"]
        .into_iter()
        .find_map(|probe| Some((probe, probe_failure(&events, container, probe)?)));
    let (fault, why) = match failed {
        Some((probe, event)) => {
            (Fault::Probe, format!("the {probe} probe of {who} fails ({})", probe_error(event)))
        }
        None if pod.is_init(container) => (Fault::Unknown, format!("{who} does not finish")),
        None => (Fault::Probe, format!("{who} runs, and is not ready")),
    };
    let mut cause = Cause::new(fault, why + &and_its_log(words.as_ref()));
    cause.look = Some(log_of(pod, container, false));
    let step = Step::new(&pod.to_ref(), "Running, not ready", cause)
        .evidence(failed.map(|(_, event)| event.quote()));
    with_words(graph, pod, step, words)
}

fn title(pod: &Pod, container: &ContainerStatus) -> String {
    let kind = if pod.is_init(container) { "init container" } else { "container" };
    format!("{kind} {}", container.name)
}

fn ended(exit: &Exit) -> String {
    let at = exit.finished_at.map(|at| format!(" at {}", text::time(at))).unwrap_or_default();
    format!("it last ended{at} with exit code {} ({})", exit.exit_code, exit.reason)
}

fn exits(who: &str, exit: &Exit, words: Option<&LastWords>) -> String {
    let exits = format!("{who} exits with {}", exit.exit_code);
    match words {
        Some(words) if words.level > Level::Plain => format!("{exits}: {}", brief(&words.text)),
        Some(words) => {
            format!("{exits}, and logs no error. Its last line is: {}", brief(&words.text))
        }
        None => format!("{exits}, and no log of that run could be read"),
    }
}

/// An error in the log often says why a probe fails. A mere warning is too weak for a first line.
fn and_its_log(words: Option<&LastWords>) -> String {
    let error = words.filter(|words| words.level >= Level::Error);
    error.map(|words| format!(", and its log says: {}", brief(&words.text))).unwrap_or_default()
}

fn with_words(graph: &Graph, pod: &Pod, step: Step, words: Option<LastWords>) -> Step {
    let Some(words) = words.filter(|words| words.level > Level::Plain) else { return step };
    step.evidence([format!("log: {}", text::one_line(&words.text))]).suspects(hints::in_log(
        graph,
        pod,
        &words.text,
    ))
}

fn log_of(pod: &Pod, container: &ContainerStatus, previous: bool) -> Look {
    Look::Log(pod.log_id(&container.name, previous))
}

/// From the termination message, or else from the log of the run that ended. While a container
/// waits, both its logs are of that run.
fn last_words(
    graph: &Graph,
    pod: &Pod,
    container: &ContainerStatus,
    exit: &Exit,
) -> Option<LastWords> {
    let mut best = LogTail::of_termination_message(&exit.message).last_words();
    let logs: &[bool] = match (&container.state.running, &container.state.terminated) {
        (Some(_), _) => &[true],
        (None, Some(_)) if container.restart_count == 0 => &[false],
        (None, Some(_)) => &[false, true],
        (None, None) => &[true, false],
    };
    // Both logs are asked for at once, since the container may restart before they are read.
    if best.as_ref().is_none_or(|words| words.level < Level::Error) {
        for &previous in logs {
            let words = graph.log(pod, &container.name, previous).and_then(LogTail::last_words);
            if words.as_ref().map(|own| own.level) > best.as_ref().map(|own| own.level) {
                best = words;
            }
        }
    }
    best
}

struct Kill<'a> {
    probe: &'static str,
    failure: Option<&'a Event>,
}

/// The probe for which the kubelet ended the last run. A probe also fails when its container has
/// crashed, so a failure alone shows nothing.
fn killing_probe<'a>(
    graph: &Graph<'a>,
    pod: &Pod,
    container: &ContainerStatus,
    exit: &Exit,
) -> Option<Kill<'a>> {
    graph.want(Want::of(List::Events, &pod.metadata.namespace).with_fields("reason=Killing"));
    let events = graph.events(&pod.to_ref(), pod.metadata.creation_timestamp);
    let was_stopped = STOPPED.contains(&exit.exit_code);
    let earliest =
        if was_stopped { exit.started_at?.checked_sub(EVENT_LAG).ok()? } else { exit.started_at? };
    let is_recent = |event: &Event| event.last_seen() >= Some(earliest);
    ["liveness", "startup"].into_iter().find_map(|probe| {
        let killed = format!("Container {} failed {probe} probe", container.name);
        let is_killed =
            events.iter().any(|event| event.message().contains(&killed) && is_recent(event));
        let failure = probe_failure(&events, container, probe);
        (is_killed || (was_stopped && failure.is_some_and(is_recent)))
            .then_some(Kill { probe, failure })
    })
}

fn probe_failure<'a>(
    events: &[&'a Event],
    container: &ContainerStatus,
    probe: &str,
) -> Option<&'a Event> {
    let is_meant = |event: &&Event| {
        let first = event.message().split(' ').next().unwrap_or_default();
        event.reason == "Unhealthy"
            && first.eq_ignore_ascii_case(probe)
            && event.may_be_about(&container.name)
    };
    events.iter().copied().find(is_meant)
}

fn probe_error(event: &Event) -> String {
    let error = after(event.message(), ": ").unwrap_or("no output");
    // A command's output may begin with lines of its own log.
    let error = error.lines().rfind(|line| !line.trim().is_empty()).unwrap_or(error);
    brief(after_last_quote(error))
}

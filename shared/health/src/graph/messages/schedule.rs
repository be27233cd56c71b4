//! Why the scheduler finds no node: `0/6 nodes are available: 3 node(s) had …, 3 Insufficient cpu.`

use super::words::{after, between, has_any};

#[derive(Debug, PartialEq)]
pub enum Obstacle<'a> {
    Lacks(&'a str),
    /// From Kubernetes 1.34 the message does not name the taint.
    Taint(Option<&'a str>),
    Selector,
    AntiAffinity,
    Cordoned,
    Ports,
    Volume(&'a str),
    Other(&'a str),
}

/// The message without what it says of preemption.
pub fn scheduler_message(message: &str) -> &str {
    let mut rest = message;
    for end in [" preemption:", " no new claims to deallocate", ". not found"] {
        rest = rest.split(end).next().unwrap_or(rest);
    }
    rest.trim_end_matches(['.', ',', ' '])
}

/// Each obstacle, with the number of nodes that have it. That is 0 if it is the pod's own.
pub fn obstacles(message: &str) -> Vec<(u32, Obstacle<'_>)> {
    let message = scheduler_message(message);
    let reasons = after(message, "nodes are available: ").unwrap_or(message);
    let starts_reason = |at: &usize| reasons[at + 2..].starts_with(|c: char| c.is_ascii_digit());
    let ends = reasons.match_indices(", ").map(|(at, _)| at).filter(starts_reason);
    let (mut all, mut start) = (Vec::new(), 0);
    for end in ends.chain([reasons.len()]) {
        let reason = &reasons[start..end];
        let counted = reason.split_once(' ').and_then(|(n, rest)| Some((n.parse().ok()?, rest)));
        let (count, words) = counted.unwrap_or((0, reason));
        all.push((count, obstacle(words.trim_start_matches("node(s) "))));
        start = end + 2;
    }
    all
}

fn obstacle(words: &str) -> Obstacle<'_> {
    if let Some(resource) = words.strip_prefix("Insufficient ") {
        Obstacle::Lacks(resource)
    } else if words.contains("taint") {
        Obstacle::Taint(between(words, "{", "}").and_then(|taint| taint.split(':').next()))
    } else if has_any(&words.to_lowercase(), &["volume", "storage"]) {
        Obstacle::Volume(words)
    } else if has_any(words, &["node affinity", "node selector"]) {
        Obstacle::Selector
    } else if words.contains("anti-affinity") {
        Obstacle::AntiAffinity
    } else if words.contains("were unschedulable") {
        Obstacle::Cordoned
    } else if words.contains("free ports") {
        Obstacle::Ports
    } else {
        Obstacle::Other(words)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_reason_has_its_count() {
        let message = "0/6 nodes are available: 1 Insufficient cpu, 2 node(s) had taint {a: b}, that \
            the pod didn't tolerate, 3 node(s) didn't match Pod's node affinity/selector. \
            preemption: 0/6 nodes are available: 6 No preemption victims found.";
        let expected =
            [(1, Obstacle::Lacks("cpu")), (2, Obstacle::Taint(Some("a"))), (3, Obstacle::Selector)];
        assert_eq!(obstacles(message), expected);
        let claim = "pod has unbound immediate PersistentVolumeClaims";
        let message = format!("0/1 nodes are available: {claim}. not found");
        assert_eq!(obstacles(&message), [(0, Obstacle::Volume(claim))]);
    }
}

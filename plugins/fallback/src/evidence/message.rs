//! Parsers of the names and messages that static-pod operators write.

use triage_text::klog::{self, Level};
use triage_text::redact;

/// Lines of a failure that a report quotes.
const LINES_SHOWN: usize = 3;
/// Words by which a line tells of an error.
const SIGNS: [&str; 9] =
    ["error", "fail", "fatal", "panic", "unknown", "invalid", "unable", "cannot", "no such"];
/// How a passed probe, a list of flags and a stack trace begin.
const NOISE: [&str; 4] = ["[+]", "--", "FLAG: ", "goroutine "];

fn number(digits: &str) -> Option<u32> {
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    digits.parse().ok()
}

/// A revision's copy of a ConfigMap: `config-9` gives `("config", 9)`.
pub fn numbered(name: &str) -> Option<(&str, u32)> {
    let (base, digits) = name.rsplit_once('-')?;
    if digits.starts_with('0') {
        return None;
    }
    Some((base, number(digits)?))
}

/// What an installer pod's name says.
#[derive(Debug, PartialEq, Eq)]
pub struct Installer<'a> {
    pub revision: u32,
    /// 0 for the first attempt.
    pub retry: u32,
    pub node: &'a str,
}

/// Reads `installer-N[-retry-K]-NODE`.
pub fn installer(name: &str) -> Option<Installer<'_>> {
    let (revision, rest) = name.strip_prefix("installer-")?.split_once('-')?;
    let retried = rest.strip_prefix("retry-").and_then(|rest| {
        let (retry, node) = rest.split_once('-')?;
        Some((number(retry)?, node))
    });
    let (retry, node) = retried.unwrap_or((0, rest));
    Some(Installer { revision: number(revision)?, retry, node })
}

/// What a node's status says of a fallback.
#[derive(Debug, PartialEq, Eq)]
pub struct FallbackError<'a> {
    /// The revision that was started in place of the failed one.
    pub running: u32,
    /// The startup monitor's last probe.
    pub message: &'a str,
    pub reason: Option<&'a str>,
}

/// Reads `fallback to last-known-good revision N took place after: MESSAGE (REASON)`.
pub fn fallback_error(error: &str) -> Option<FallbackError<'_>> {
    let rest = error.strip_prefix("fallback to last-known-good revision ")?;
    let (running, rest) = rest.split_once(" took place after: ")?;
    let running = number(running)?;
    if let Some((message, reason)) = rest.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("))
        && reason.chars().all(|c| c.is_ascii_alphabetic())
    {
        return Some(FallbackError { running, message, reason: Some(reason) });
    }
    Some(FallbackError { running, message: rest, reason: None })
}

/// The revision and the node of each pod that `MissingStaticPodControllerDegraded` misses.
pub fn missing_pods(message: &str) -> Vec<(u32, &str)> {
    let parts = message.split("for revision: ").skip(1);
    parts
        .filter_map(|part| {
            let (revision, rest) = part.split_once(" on node: \"")?;
            Some((number(revision)?, rest.split_once('"')?.0))
        })
        .collect()
}

/// The number after each `phrase`, such as `failing on revision `.
pub fn revisions_after(message: &str, phrase: &str) -> Vec<u32> {
    let parts = message.split(phrase).skip(1);
    parts.filter_map(|part| number(part.split(|c: char| !c.is_ascii_digit()).next()?)).collect()
}

/// How many nodes `2 nodes are at revision 8; 1 node is at revision 9` counts.
pub fn nodes_counted(message: &str) -> usize {
    let clauses = message.split(';').filter(|clause| clause.contains(" at revision "));
    let counts = clauses.filter_map(|clause| number(clause.split_whitespace().next()?));
    counts.fold(0, |sum: usize, count| sum.saturating_add(count as usize))
}

/// The objects that a revision's `reason` says have changed, such as `secret/serving-cert`.
///
/// `secret "x-6" not found` counts too: the copy to compare with was not there, so it may differ.
pub fn changed_objects(reason: &str) -> Vec<String> {
    reason.split(',').filter_map(changed_object).collect()
}

fn changed_object(clause: &str) -> Option<String> {
    let words: Vec<&str> = clause.split_whitespace().collect();
    if let [kind @ ("secret" | "configmap"), name, "not", "found"] = words[..] {
        let name = name.trim_matches('"');
        return Some(match name.rsplit_once('-') {
            Some((base, digits)) if number(digits).is_some() => format!("{kind}/{base}"),
            _ => format!("{kind}/{name}"),
        });
    }
    let is_object = |word: &&str| word.starts_with("secret/") || word.starts_with("configmap/");
    words.into_iter().find(is_object).map(str::to_owned)
}

/// Whether `text` holds `name` whole: `m1` is not in `m10`, nor `--v` in `--vmodule`.
pub fn mentions(text: &str, name: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    !name.is_empty()
        && text.match_indices(name).any(|(at, _)| {
            let (before, after) = (&text[..at], &text[at + name.len()..]);
            !before.strip_suffix('.').unwrap_or(before).ends_with(is_part)
                && !after.strip_prefix('.').unwrap_or(after).starts_with(is_part)
        })
}

/// The lines of a failure that say what went wrong, in their order and without repeats.
///
/// A termination message is the last 80 lines of a log: start-up chatter, a list of every flag or
/// a stack trace surround the few that matter. No line is shortened.
pub fn lines_that_matter(message: &str) -> Vec<String> {
    let message = redact::text(message);
    let last = message.trim_end().lines().count().saturating_sub(1);
    let (mut telling, mut others) = (Vec::new(), Vec::new());
    for (at, raw) in message.lines().enumerate() {
        let record = klog::parse(raw.trim()).filter(|record| record.prefix.is_empty());
        let line = record.map_or(raw.trim(), |record| record.text);
        if line.is_empty() || NOISE.iter().any(|start| line.starts_with(start)) {
            continue;
        }
        let lower = line.to_lowercase();
        let is_telling = match record {
            Some(record) => record.level != Level::Info,
            None => {
                // An error of several lines ends with its cause.
                let ends_an_error = at == last && !telling.is_empty();
                !raw.starts_with(char::is_whitespace)
                    && (ends_an_error || SIGNS.iter().any(|sign| lower.contains(sign)))
            }
        };
        if is_telling { telling.push(line) } else { others.push(line) }
    }
    let mut kept: Vec<&str> = Vec::new();
    let candidates = if telling.is_empty() { others } else { telling };
    for line in candidates.into_iter().rev() {
        if kept.len() < LINES_SHOWN && !kept.contains(&line) {
            kept.push(line);
        }
    }
    kept.into_iter().rev().map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn names_match_whole() {
        assert!(mentions(r#"node "m1" not ready"#, "m1"));
        assert!(mentions("not ready: m1.", "m1"));
        for other in ["m10", "am1", "m1.example", "a.m1", "m1-b"] {
            assert!(!mentions(other, "m1"), "{other}");
        }
        assert!(!mentions("bad --vmodule", "--v"));
    }

    #[test]
    fn a_reason_names_its_objects_in_every_wording() {
        let reason = r#"required configmap/config has changed,optional secret/a has been created,configmap/b has changed,secret "c-certs-0" not found"#;
        let expected = ["configmap/config", "secret/a", "configmap/b", "secret/c-certs"];
        assert_eq!(changed_objects(reason), expected);
    }

    #[test]
    fn chatter_usage_and_repeats_are_left_out() {
        let log = "I0101 10:00:00.100000 1 flags.go:64] FLAG: --a=\"error\"\n\
            W0101 10:00:01.100000 1 cmd.go:1] no route\nW0101 10:00:02.100000 1 cmd.go:1] no route\n\
            Error: unknown flag: --b\nUsage:\n      --c   fails if unset\n\tpanic.go:12 +0x1\n";
        assert_eq!(lines_that_matter(log), ["no route", "Error: unknown flag: --b"]);
        assert_eq!(lines_that_matter("[+]ping ok\n[-]etcd failed\n"), ["[-]etcd failed"]);
        assert_eq!(lines_that_matter("a\nb\nc\nd"), ["b", "c", "d"]);
    }

    #[test]
    fn the_end_of_a_message_is_kept() {
        let long = format!("failed: {} the cause", "x".repeat(2000));
        assert_eq!(lines_that_matter(&long), [long]);
        assert_eq!(lines_that_matter("failed:\nthe cause\n"), ["failed:", "the cause"]);
    }

    #[test]
    fn nodes_are_counted_in_both_wordings() {
        let message = "3 nodes are active; 2 nodes are at revision 8; 1 node is at revision 9";
        assert_eq!(nodes_counted(message), 3);
        assert_eq!(
            nodes_counted("1 nodes are at revision 8; 0 nodes have achieved new revision 9"),
            1
        );
    }

    proptest! {
        #![proptest_config(harness::seeded(256))]

        #[test]
        fn no_text_panics(
            text in r#"(\PC|\n|-|\] |[IWEF]0|é|installer-|retry-|[0-9]|for revision: | on node: "|secret ){0,30}"#,
            name in r"\PC{0,2}",
        ) {
            let _ = (numbered(&text), installer(&text), fallback_error(&text), missing_pods(&text));
            let _ = (changed_objects(&text), mentions(&text, &name), nodes_counted(&text));
            prop_assert!(lines_that_matter(&text).len() <= LINES_SHOWN);
        }

        #[test]
        fn what_the_operator_writes_reads_back(
            revision in 1..u32::MAX,
            retry in 0..5000u32,
            node in "[a-q][a-z0-9.-]{0,20}",
            message in "(?s).{0,40}",
        ) {
            let attempt = if retry == 0 { String::new() } else { format!("-retry-{retry}") };
            let name = format!("installer-{revision}{attempt}-{node}");
            prop_assert_eq!(installer(&name), Some(Installer { revision, retry, node: &node }));

            let copy = format!("{node}-{revision}");
            prop_assert_eq!(numbered(&copy), Some((&*node, revision)));

            let error = format!("fallback to last-known-good revision {revision} took place after: {message} (NotReady)");
            let expected = FallbackError { running: revision, message: &message, reason: Some("NotReady") };
            prop_assert_eq!(fallback_error(&error), Some(expected));

            let missing = format!(r#"static pod: "etcd" for revision: {revision} on node: "{node}" didn't show up"#);
            prop_assert_eq!(missing_pods(&missing), [(revision, &*node)]);
        }
    }
}

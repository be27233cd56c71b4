//! Seeded properties of the parsers.

use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use triage_health::object::Status;
use upgrade_history::parse::{self, Clause, Form, Precondition, Risks};

use crate::{example, seeded};

const CHANGED: &str = "OperatorStatusChanged";

/// Go's `%q`.
fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match "\"\\\x07\x08\x0c\n\r\t\x0b".find(c) {
            Some(at) => write!(out, "\\{}", &"\"\\abfnrtv"[at..=at]),
            None if c.is_ascii_control() => write!(out, "\\x{:02x}", c as u32),
            None if c.is_control() || c == '\u{202e}' => write!(out, "\\u{:04x}", c as u32),
            None if c > '\u{e0000}' => write!(out, "\\U{:08x}", c as u32),
            None => write!(out, "{c}"),
        }
        .unwrap();
    }
    out + "\""
}

/// Text that is full of what a careless split would take for syntax.
fn tricky() -> impl Strategy<Value = String> {
    let pieces = vec![
        "\"",
        "\\",
        ",",
        "\n",
        "\x07",
        "\x1b",
        "é",
        "\u{202e}",
        "\u{e0001}",
        "\")",
        "\" to \"",
        "}]",
        "[{",
        ",Available changed from True to False (\"x\")",
        " was removed",
        "\n\nA: ",
        " changed: ",
    ];
    let piece = prop_oneof![select(pieces).prop_map(String::from), "[a-z ]{0,4}"];
    vec(piece, 0..6).prop_map(|pieces| pieces.concat())
}

/// A clause as an operator writes it, and what it means.
fn clause() -> impl Strategy<Value = (String, Option<Clause>)> {
    let status = || select(vec![Status::True, Status::False, Status::Unknown]);
    let parts = (0..7, "[A-Z][A-Za-z]{2,10}", status(), status(), tricky(), tricky());
    parts.prop_map(|(form, name, from, to, old, new)| {
        let (condition, message) = (name.as_str().into(), new.as_str().into());
        let (a, b) = (quoted(&old), quoted(&new));
        match form {
            0 => (
                format!("{name} set to {to:?} ({b})"),
                Some(Clause::Status { condition, from: None, to: Some(to), message }),
            ),
            1 => (
                format!("{name} changed from {from:?} to {to:?} ({b})"),
                Some(Clause::Status { condition, from: Some(from), to: Some(to), message }),
            ),
            2 => (
                format!("{name} message changed from {a} to {b}"),
                Some(Clause::Message { condition, message }),
            ),
            3 => (
                format!("{name} was removed"),
                Some(Clause::Status { condition, from: None, to: None, message: "".into() }),
            ),
            4 => (format!("status.relatedObjects changed from [] to [{{{a} {b}}} {{{b}}}]"), None),
            5 => (format!("status.extension changed from {{{a} <nil>}} to {{{b} <nil>}}"), None),
            _ => (
                format!(r#"status.versions changed from [{{{b} "1"}}] to [{{{b} "2"}}]"#),
                Some(Clause::Version {
                    name: message,
                    from: Some("1".into()),
                    to: "2".into(),
                    landed: true,
                }),
            ),
        }
    })
}

fn message(clauses: &[(String, Option<Clause>)]) -> String {
    let texts: Vec<&str> = clauses.iter().map(|(text, _)| text.as_str()).collect();
    format!("Status for clusteroperator/web changed: {}", texts.join(","))
}

fn precondition() -> impl Strategy<Value = Precondition> {
    let message = "[a-z]{1,5}(\n\\* [a-z\":]{1,6}|\n\n[a-z]{1,4}|, [a-z]){0,3}";
    ("[A-Z][a-z]{1,9}", "[A-Za-z_:]{0,9}", message)
        .prop_map(|(name, reason, message)| Precondition { name, reason, message })
}

/// A sample with a part of it replaced.
fn mangled(sample: &str, from: Index, length: usize, insert: &str) -> String {
    let from = sample.floor_char_boundary(from.index(sample.len()));
    [&sample[..from], insert, &sample[sample.ceil_char_boundary(from + length)..]].concat()
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_status_message_gives_back_its_clauses(clauses in vec(clause(), 1..5)) {
        let statement = parse::statement(CHANGED, &message(&clauses)).unwrap();
        let expected: Vec<Clause> = clauses.into_iter().filter_map(|(_, clause)| clause).collect();
        prop_assert_eq!((&*statement.operator, statement.form), ("web", Form::Clauses));
        prop_assert_eq!(statement.clauses.into_vec(), expected);
    }

    #[test]
    fn a_message_cut_inside_a_string_is_not_taken_for_whole(text in tricky(), cut: Index) {
        let whole = quoted(&text);
        let part = &whole[..whole.floor_char_boundary(cut.index(whole.len()))];
        let message = format!("Status for operator web changed: Degraded message changed from \"\" to {part}");
        let statement = parse::statement(CHANGED, &message).unwrap();
        prop_assert!(matches!(statement.form, Form::Unrecognised(_)) && statement.clauses.is_empty());
    }

    #[test]
    fn every_status_message_is_accounted_for(
        clauses in vec(clause(), 1..4), from: Index, length in 0..9_usize, insert in tricky(),
    ) {
        let text = mangled(&message(&clauses), from, length, &insert);
        prop_assert!(parse::statement(CHANGED, &text).is_some());
        prop_assert!(parse::statement("OperatorVersionChanged", &text).is_some());
        prop_assert!(parse::payload("PreconditionBlock", &text).is_some());
    }

    #[test]
    fn accepted_risks_give_back_their_parts(
        has_signature: bool, is_forced: bool, preconditions in vec(precondition(), 0..4),
        accepted in vec("[A-Z][a-z]{1,5}", 0..3),
    ) {
        let mut parts = Vec::new();
        if has_signature {
            parts.push("Target release version=\"\" image=\"r\" cannot be verified, but continuing \
                anyway because the update was forced: no key\n[detail]".to_owned());
        }
        let failures: Vec<String> = (preconditions.iter())
            .map(|it| format!("Precondition {:?} failed because of {:?}: {}", it.name, it.reason, it.message))
            .collect();
        let prefix = if is_forced { "Forced through blocking failures: " } else { "" };
        match &failures[..] {
            [] => {}
            [one] => parts.push(format!("{prefix}{one}")),
            all => parts.push(format!("{prefix}Multiple precondition checks failed:\n* {}", all.join("\n* "))),
        }
        if !accepted.is_empty() {
            parts.push(format!("The target release r is exposed to the risks [{}] which were all \
                explicitly accepted by the cluster administrator.", accepted.join(",")));
        }
        let expected = Risks {
            signature_waived: has_signature.then(|| "no key".to_owned()),
            forced_through: is_forced && !preconditions.is_empty(),
            preconditions,
            accepted,
        };
        prop_assert_eq!(parse::risks(&parts.join("\n")), expected);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn damage_to_a_file_costs_only_the_lines_that_it_touches(
        from: Index, length in 0..30_usize, insert in "[\"\\\\{}é :0-9]{0,4}",
    ) {
        type Reader = fn(&str) -> usize;
        let readers: [(&str, &str, Reader); 3] = [
            ("levelled-version", "operator.log", parse::log_lines),
            ("audit-log", "audit.log", parse::audit_lines),
            ("ledger-v1", "update.jsonl", parse::ledger_lines),
        ];
        for (case, file, read) in readers {
            let text = std::fs::read_to_string(example(case).join(file)).unwrap();
            prop_assert!(read(&text) > 2);
            prop_assert!(read(&mangled(&text, from, length, &insert)) >= read(&text) - 2);
        }
    }
}

#[test]
fn each_form_of_diff_tells_of_no_transition() {
    let diffs = [
        "{\"conditions\":[{\"reason\":\"\n\nA: Old\"}]}\n\nB: New\"}]}\n\n",
        "\u{a0}\u{a0}strings.Join({\n-\u{a0}\t\"Old\",\n+\u{a0}\t\"New\",\n\u{a0}\u{a0}}, \"\")",
        "  string(\n- \t`Available changed from True to False (\"\")`,\n  )",
        "@@ -1 +1 @@\n-\"{}\"\n+\"{}\"",
        "",
    ];
    for diff in diffs {
        let message = format!("\u{feff}Status for clusteroperator/web changed: {diff}");
        let statement = parse::statement(CHANGED, &message).unwrap();
        assert_eq!((statement.form, statement.clauses.len()), (Form::Diff, 0), "{diff}");
    }
}

#[test]
fn only_the_markers_mean_force() {
    let release = r#"for payload loaded version="4.7.1" image="r@sha256:aa""#;
    let failure = r#"Precondition "A" failed because of "B": Forced through blocking failures: no"#;
    let is_forced = |reason, message: String| {
        parse::payload(reason, &message)
            .map(|news| (news.risks.forced_through, news.risks.preconditions.len()))
    };
    assert_eq!(
        is_forced(
            "PreconditionsForced",
            format!("preconditions forced {release} failures={failure}")
        ),
        Some((true, 1))
    );
    assert_eq!(
        is_forced("PreconditionWarn", format!("precondition warning {release}: {failure}")),
        Some((false, 1))
    );
    assert_eq!(is_forced("PreconditionsPassed", format!("preconditions passed {release}")), None);
    assert_eq!(is_forced("RetrievePayload", format!("Retrieving and verifying {release}")), None);
}

#[test]
fn each_wording_of_a_drain_error_names_its_pods() {
    let cases = [
        (r#"error when evicting pods/"a" -n "n": global timeout reached"#, "n/a"),
        (r#"error when evicting pod "a": global timeout reached"#, "/a"),
        (r#"error when waiting for pod "a" in namespace "n" to terminate: x"#, "n/a terminating"),
        (r#"error when waiting for pod "a" terminating: x"#, "/a terminating"),
        (
            r#"[error when evicting pods/"b" -n "n": x, error when evicting pods/"a" -n "m": x]"#,
            "m/a, n/b",
        ),
        (r#"failed to drain node: w after 1 hour; error when evicting pods/"cut"#, ""),
    ];
    for (error, expected) in cases {
        let describe = |pod: upgrade_history::parse::HeldPod| {
            let state = if pod.is_terminating { " terminating" } else { "" };
            format!("{}/{}{state}", pod.namespace.unwrap_or_default(), pod.name)
        };
        let pods: Vec<_> =
            upgrade_history::parse::held_pods(error).into_iter().map(describe).collect();
        assert_eq!(pods.join(", "), expected, "{error}");
    }
}

#[test]
fn a_nodes_error_may_look_like_another_report() {
    let message =
        r#"Node a is reporting: "x, Node b is reporting: \"y\"\nz", Node c is reporting: "w""#;
    let expected = [("a", "x, Node b is reporting: \"y\"\nz"), ("c", "w")];
    let expected = expected.map(|(node, error)| (node.to_owned(), error.to_owned()));
    assert_eq!(upgrade_history::parse::node_reports(message), expected);
}

#[test]
fn budget_alerts_are_read_from_prometheus_and_from_alertmanager() {
    let labels = r#""labels":{"alertname":"PodDisruptionBudgetLimit","namespace":"n","poddisruptionbudget":"b"}"#;
    let cases = [
        (
            format!(
                r#"{{"data":{{"groups":[{{"rules":[{{"alerts":[{{{labels},"state":"pending"}}]}}]}}]}}}}"#
            ),
            false,
        ),
        (format!(r#"{{"data":{{"alerts":[{{{labels},"state":"firing"}}]}}}}"#), true),
        (
            format!(
                r#"[{{"labels":{{"alertname":"Other"}}}},{{{labels},"status":{{"state":"active"}}}}]"#
            ),
            true,
        ),
    ];
    for (json, is_firing) in cases {
        let alerts = upgrade_history::parse::budget_alerts(&json).unwrap();
        let alerts: Vec<_> = alerts.iter().map(|it| (it.id(), it.is_firing)).collect();
        assert_eq!(alerts, [("n/b".to_owned(), is_firing)], "{json}");
    }
    assert_eq!(upgrade_history::parse::budget_alerts("{\"data\":"), None);
}

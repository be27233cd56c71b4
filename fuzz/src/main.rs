//! One binary for every parser of our own. `PARSER` picks which: see docs/testing.md.
#![no_main]

use std::sync::LazyLock;

use triage_client::Fold;
use triage_health::graph::messages::LogTail;
use triage_health::node::journal::{self, Journal, JournalFile, NodeJournal};
use triage_health::node::{Down, Silence};
use upgrade_history::parse as upgrade;

const NOW: &str = "2026-03-10T12:00:00Z";

static PARSER: LazyLock<fn(&str)> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("status") => status,
    Ok("risks") => risks,
    Ok("logs") => logs,
    Ok("last-words") => last_words,
    Ok("metrics") => metrics,
    Ok("etcd-log") => etcd_log,
    Ok("etcd-metrics") => etcd_metrics,
    Ok("journal") => journal,
    Ok("startup-log") => startup_log,
    Ok("members") => |text| {
        _ = (etcd_sans::member_list::parse_all(text), etcd_sans::health::parse(text));
        text.lines().for_each(|line| _ = etcd_sans::peer_log::parse_line(line));
    },
    Ok("urls") => |text| _ = text.parse::<etcd_sans::url::Url>(),
    Ok("json") => triage_client::cross_check::json,
    Ok("yaml") => triage_client::cross_check::yaml,
    Ok("objects") => triage_client::cross_check::objects,
    Ok("lines") => triage_client::cross_check::lines,
    Ok("mask") => mask,
    _ => panic!("set PARSER to one of the names in src/main.rs"),
});

libfuzzer_sys::fuzz_target!(|text: &str| PARSER(text));

/// Messages of operators: their status events, and the static-pod operators' conditions.
fn status(text: &str) {
    for reason in ["OperatorStatusChanged", "OperatorVersionChanged", "OperatorDegraded: Failed"] {
        upgrade::statement(reason, text);
    }
    fallback::message::fallback_error(text);
    fallback::message::missing_pods(text);
    fallback::message::changed_objects(text);
    fallback::message::installer(text);
    fallback::message::lines_that_matter(text);
}

fn risks(text: &str) {
    upgrade::risks(text);
    for reason in
        ["RetrievePayload", "RetrievePayloadFailed", "PreconditionWarn", "PreconditionsForced"]
    {
        upgrade::payload(reason, text);
    }
}

fn logs(text: &str) {
    upgrade::log_lines(text);
    upgrade::drain_lines(text);
    upgrade::held_pods(text);
    upgrade::node_reports(text);
    upgrade::budget_alerts(text);
    upgrade::audit_lines(text);
    upgrade::ledger_lines(text);
    text.lines().for_each(|line| _ = etcd_sans::tls_log::parse_line(line));
}

/// The end of a container's log, what `--save` keeps of it, and a termination message.
fn last_words(text: &str) {
    let mut tail = LogTail::default();
    text.lines().for_each(|line| tail.push(line));
    _ = (tail.last_words(), tail.ends_at(), tail.essence());
    _ = LogTail::of_termination_message(text).last_words();
}

fn metrics(text: &str) {
    _ = csr_audit::parse::parse_exposition(text);
    _ = csr_audit::parse::parse_query_result(text);
}

/// What `--save` keeps of etcd's log reads the same.
fn etcd_log(text: &str) {
    use etcd_sans::log::{Log, to_save};
    assert_eq!(Log::of(&to_save(text)).writers, Log::of(text).writers);
}

fn etcd_metrics(text: &str) {
    let page: etcd_sans::metrics::Scrape = folded(text);
    _ = (page.fsync.since(&page.commit).worst_over(), etcd_sans::object_count::parse(text));
    _ = triage_health::alert::parse(text);
}

fn journal(text: &str) {
    let mut journal = Journal::default();
    text.lines().for_each(|line| journal.push(line));
    let (files, now) = ([JournalFile { path: "", journal: &journal }], NOW.parse().unwrap());
    let Some(own) = NodeJournal::find(&files, "w0", &[], now) else { return };
    let down =
        Down { not_ready: None, silence: Some(Silence::Ready(None)), since: None, excuse: None };
    for sign in journal::signs(&own, &down) {
        _ = (sign.explain(""), sign.said.quote(), sign.said.excerpt());
    }
    journal::complaint(&own, "n/p", "p.yaml");
}

fn startup_log(text: &str) {
    folded::<fallback::startup::StartupLog>(text).failed_checks(5, NOW.parse().unwrap());
}

fn folded<F: Fold>(text: &str) -> F {
    let mut fold = F::default();
    text.lines().for_each(|line| _ = fold.line(line));
    fold
}

/// The mask leaves JSON valid, and no text hides a password beside it or spoils another field.
fn mask(text: &str) {
    use serde_json::Value;
    let is_json = |json: &str| serde_json::from_str::<serde::de::IgnoredAny>(json).is_ok();
    for masked in [triage_text::redact::text(text).into_owned(), triage_text::redact::stored(text)]
    {
        assert!(!is_json(text) || is_json(&masked), "{masked}");
    }
    let json = serde_json::json!({"a": text, "b": "kept", "password": "CANARY"}).to_string();
    let masked: Value = serde_json::from_str(&triage_text::redact::stored(&json)).unwrap();
    assert_eq!(
        (&masked["b"], &masked["password"]),
        (&"kept".into(), &triage_text::redact::MASK.into())
    );
}

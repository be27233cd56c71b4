//! One binary for every parser of our own. `PARSER` picks which: see docs/testing.md.
#![no_main]

use std::sync::LazyLock;

use upgrade_history::parse as upgrade;

static PARSER: LazyLock<fn(&str)> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("status") => status,
    Ok("risks") => risks,
    Ok("logs") => logs,
    Ok("metrics") => metrics,
    Ok("members") => |text| _ = etcd_sans::member_list::parse(text),
    Ok("urls") => urls,
    _ => panic!("set PARSER to status, risks, logs, metrics, members or urls"),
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
    for reason in ["RetrievePayload", "RetrievePayloadFailed", "PreconditionWarn", "PreconditionsForced"] {
        upgrade::payload(reason, text);
    }
}

fn logs(text: &str) {
    upgrade::log_lines(text);
    upgrade::audit_lines(text);
    upgrade::ledger_lines(text);
    text.lines().for_each(|line| _ = etcd_sans::tls_log::parse_line(line));
}

fn metrics(text: &str) {
    _ = csr_audit::parse::parse_exposition(text);
    _ = csr_audit::parse::parse_query_result(text);
}

/// Members' URLs, and the mask for passwords in URLs, which must leave JSON valid.
fn urls(text: &str) {
    _ = text.parse::<etcd_sans::url::Url>();
    let json = serde_json::json!([text, "after"]).to_string();
    let masked: [String; 2] = serde_json::from_str(&triage::redact::stored(&json)).unwrap();
    assert_eq!(masked[1], "after");
}

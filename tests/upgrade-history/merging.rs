//! One made-up life of an operator, told by every mix of sources, gives the same count.

use harness::Plugin;
use jiff::{SignedDuration, Timestamp};
use proptest::collection::vec;
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{BIN, findings, items, operator, seeded};

const START: Timestamp = Timestamp::constant(1_741_082_400, 0);

fn second(at: Timestamp) -> String {
    format!("{at:.0}")
}

fn status(body: &str) -> String {
    format!("Status for clusteroperator/web changed: {body}")
}

fn available(is_up: bool) -> String {
    let (from, to) = if is_up { ("False", "True") } else { ("True", "False") };
    status(&format!("Available changed from {from} to {to} (\"\")"))
}

fn event(name: &str, message: String, times: &[Timestamp]) -> Value {
    json!({"apiVersion": "v1", "kind": "Event", "metadata": {"name": name, "namespace": "n"},
        "reason": "OperatorStatusChanged", "message": message, "count": times.len(),
        "firstTimestamp": second(times[0]), "lastTimestamp": second(times[times.len() - 1])})
}

fn list(items: impl IntoIterator<Item = Value>) -> String {
    json!({"apiVersion": "v1", "kind": "List", "items": Vec::from_iter(items)}).to_string()
}

fn log_line(at: Timestamp, reason: &str, message: &str) -> String {
    let time = at.strftime("%m%d %T%.6f");
    format!(
        "{at} I{time} 1 event.go:1] Event(v1.ObjectReference{{}}): type: 'Normal' reason: '{reason}' {message}\n"
    )
}

fn ledger_line(at: Timestamp, is_first: bool, is_up: bool) -> String {
    let condition = json!({"type": "Available", "status": if is_up { "True" } else { "False" },
        "lastTransitionTime": second(at)});
    let record = json!({"format": "cluster-triage/ledger", "formatVersion": 1, "at": at,
        "type": "cluster-operator", "listed": is_first,
        "object": {"metadata": {"name": "web"}, "status": {"conditions": [condition]}}});
    format!("{record}\n")
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn each_loss_counts_once_whatever_tells_of_it(
        pauses in vec((5_000..90_000_i64, 50..4_000_i64), 1..7),
    ) {
        let (mut at, mut changes) = (START, Vec::new());
        for (up, down) in &pauses {
            for (pause, is_up) in [(up, false), (down, true)] {
                at += SignedDuration::from_millis(*pause);
                changes.push((at, is_up));
            }
        }
        let events = list([false, true].map(|is_up| {
            let times: Vec<_> = changes.iter().filter(|it| it.1 == is_up).map(|it| it.0).collect();
            event(&is_up.to_string(), available(is_up), &times)
        }));
        let log: String =
            changes.iter().map(|&(at, is_up)| log_line(at, "OperatorStatusChanged", &available(is_up))).collect();
        let ledger = changes.iter().map(|&(at, is_up)| ledger_line(at, false, is_up));
        let ledger = ledger_line(START, true, true) + &ledger.collect::<String>();

        let plugin = Plugin::new(BIN).args(["timeline", "-o", "json"]);
        let files = [("events.json", events), ("a.log", log.clone()), ("b.log", log), ("ledger", ledger)];
        files.iter().for_each(|(name, text)| std::fs::write(plugin.dir().join(name), text).unwrap());
        for mix in [0b0001, 0b0010, 0b1000, 0b0111, 0b1001, 0b1010, 0b1111] {
            let chosen = files.iter().enumerate().filter(|(bit, _)| mix >> bit & 1 == 1);
            let report = plugin.args(chosen.flat_map(|(_, (name, _))| ["-f", name])).run().json();
            let web = operator(&report, "web");
            let losses = items(&web["changes"]).iter().filter(|change| change["to"] == "False");
            let counted: u64 = losses.map(|change| change["count"].as_u64().unwrap()).sum();
            prop_assert_eq!(counted, pauses.len() as u64, "{:04b}", mix);
            prop_assert_eq!(&web["availableLosses"], pauses.len(), "{:04b}", mix);
            if mix != 0b0001 {
                let lengths = items(&web["spans"]).iter().map(|span| span["seconds"].as_f64());
                let expected = pauses.iter().map(|(_, down)| Some(*down as f64 / 1000.0));
                prop_assert_eq!(Vec::from_iter(lengths), Vec::from_iter(expected), "{:04b}", mix);
            }
        }
    }
}

#[test]
fn a_version_is_early_only_if_its_own_rollout_goes_on() {
    let on = || status(r#"Progressing changed from False to True ("")"#);
    let off = || status(r#"Progressing changed from True to False ("")"#);
    let versions = |name| {
        status(&format!(r#"status.versions changed from [{{"{name}" "1"}}] to [{{"{name}" "2"}}]"#))
    };
    let announced =
        || r#"clusteroperator/web version "operator" changed from "1" to "2""#.to_owned();
    let new = || versions("operator");
    let cases = [
        ("never Progressing", vec![(0, new())], None),
        ("within the grace", vec![(0, on()), (60, new()), (63, off())], None),
        (
            "Progressing again for the reboots",
            vec![(0, on()), (60, new()), (60, off()), (900, on()), (990, off())],
            None,
        ),
        (
            "another version than its own",
            vec![(0, on()), (1, versions("raw-internal")), (60, new()), (60, off())],
            None,
        ),
        (
            "announced, but written later",
            vec![(0, on()), (10, announced()), (60, new()), (60, off())],
            None,
        ),
        ("while Progressing", vec![(0, on()), (1, new()), (480, off())], Some(479.0)),
        ("just before Progressing", vec![(0, new()), (2, on()), (100, off())], Some(100.0)),
        ("with its start expired", vec![(0, new()), (100, off())], Some(100.0)),
        ("before an operand", vec![(0, new()), (70, versions("web"))], Some(70.0)),
    ];
    for (case, lines, lead) in cases {
        let line = |(seconds, message): &(i64, String)| {
            let kind = if message.starts_with("Status") { "Status" } else { "Version" };
            log_line(
                START + SignedDuration::from_secs(*seconds),
                &format!("Operator{kind}Changed"),
                message,
            )
        };
        let plugin = Plugin::new(BIN).args(["timeline", "-o", "json", "-f", "-"]);
        let report = plugin.stdin(lines.iter().map(line).collect::<String>()).run().json();
        let version = &operator(&report, "web")["versions"][0];
        assert_eq!(version["early"], lead.is_some(), "{case}");
        assert_eq!(findings(&report).len(), usize::from(lead.is_some()), "{case}");
        assert!(lead.is_none_or(|lead| version["earlySeconds"] == lead), "{case}: {version}");
    }
}

#[test]
fn the_nanoseconds_in_a_name_count_only_within_the_first_second() {
    let named = |at: Timestamp, is_up| {
        event(&format!("web.{:x}", at.as_nanosecond()), available(is_up), &[START])
    };
    let lengths = [250, 7_250].map(|millis| {
        let events =
            [named(START, false), named(START + SignedDuration::from_millis(millis), true)];
        let plugin = Plugin::new(BIN).args(["timeline", "-o", "json", "-f", "-"]);
        plugin.stdin(list(events)).run().json()["operators"][0]["spans"][0]["seconds"].clone()
    });
    assert_eq!(lengths, [0.25, 0.0]);
}

//! From logs and metrics to the findings about speed, elections and clocks.

use jiff::SignedDuration;
use triage_client::{Answer, Fold, Origin, Text};

use crate::evidence::Evidence;
use crate::evidence::log::Log;
use crate::evidence::metrics::Scrape;
use crate::model::{Etcd, fixture};

const SYNC: &str = r#""slow fdatasync","took":"1.5s""#;
const LONG_SYNC: &str = r#""slow fdatasync","took":"6s""#;
const WRITE: &str = r#""apply request took too long","took":"400ms","prefix":"""#;
const HEARTBEAT: &str = r#""leader failed to send out heartbeat on time","exceeded-duration":"1s""#;
const WAIT: &str = r#""waiting for ReadIndex response took too long, retrying""#;
const LARGE: &str =
    r#""trace[1] range","duration":"2s","steps":["'range keys from bolt db' (duration: 2s)"]"#;

fn line(seconds_ago: i64, message: &str) -> String {
    let at = fixture::context().as_of - SignedDuration::from_secs(seconds_ago);
    format!("{{\"level\":\"warn\",\"ts\":\"{at}\",\"msg\":{message}}}\n")
}

/// One line every 20 seconds, the last this many minutes ago.
fn spell(message: &str, times: i64, minutes_ago: i64) -> String {
    (0..times).rev().map(|step| line(minutes_ago * 60 + step * 20, message)).collect()
}

/// Its syncs, how many of them took over 256 ms, and its round trips to m0, m1 and m2.
fn page(member: usize, hours_up: i64, (all, slow): (u64, u64), trips: [f64; 3]) -> Text<Scrape> {
    let started = fixture::context().as_of.as_second() - hours_up * 3600;
    let mut lines = vec![format!("process_start_time_seconds {started}")];
    for name in ["wal_fsync", "backend_commit"] {
        for (bound, count) in [("0.064", all - slow), ("0.256", all - slow), ("+Inf", all)] {
            lines.push(format!(
                "etcd_disk_{name}_duration_seconds_bucket{{le=\"{bound}\"}} {count}"
            ));
        }
    }
    for (peer, mean) in trips.iter().enumerate().filter(|(peer, _)| *peer != member) {
        let name = "etcd_network_peer_round_trip_time_seconds";
        lines.push(format!("{name}_sum{{To=\"a{peer}\"}} {}", mean * 10.0));
        lines.push(format!("{name}_count{{To=\"a{peer}\"}} 10"));
    }
    let mut content = Scrape::default();
    for line in lines {
        content.line(&line);
    }
    Text { origin: Origin::named(format!("m{member}/metrics")), content }
}

/// m0 leads. A log of `-` is not given.
#[track_caller]
fn assert_found(logs: [&str; 3], pages: Vec<Text<Scrape>>, expected: &[&str]) {
    let log = |(member, lines): (usize, &&str)| {
        let elected = line(9000, &format!("\"raft.node: a{member} elected leader a0 at term 2\""));
        let content = Log::of(&format!("{elected}{lines}{}", line(0, "\"the end\"")));
        (*lines != "-").then(|| Text { origin: Origin::named(format!("m{member}.log")), content })
    };
    let logs = Answer::Complete(logs.iter().enumerate().filter_map(log).collect());
    let evidence = Evidence { logs, metrics: Answer::Complete(pages), ..fixture::listed() };
    let context = fixture::context();
    let findings = (super::speed::CHECK.findings)(&Etcd::of(&evidence, &context), &context);
    let words =
        findings.iter().map(|own| format!("{} {} {}", own.severity.name(), own.code, own.object));
    assert_eq!(Vec::from_iter(words), expected);
}

#[test]
fn a_disk_is_slow_only_by_repeated_signs_in_the_last_hour() {
    let (warning, error) = (["warning disk-slow member/m1"], ["error disk-slow member/m1"]);
    assert_found(["", &spell(SYNC, 4, 1), ""], vec![], &warning);
    assert_found(["", &spell(WRITE, 4, 1), ""], vec![], &warning);
    assert_found(["", &spell(LONG_SYNC, 4, 1), ""], vec![], &error);
    assert_found(["", &spell(LONG_SYNC, 4, 30), ""], vec![], &warning);
    assert_found(["", &spell(LONG_SYNC, 40, 61), ""], vec![], &[]);
    assert_found(["", &spell(SYNC, 3, 1), ""], vec![], &[]);
    assert_found(["", &line(60, WRITE).repeat(600), ""], vec![], &[]);
    let defrag = line(200, "\"defragmenting\"")
        + &spell(WRITE, 6, 1)
        + &line(58, "\"finished defragmenting directory\"");
    assert_found(["", &defrag, ""], vec![], &[]);
}

#[test]
fn slow_reads_blame_the_network_only_if_no_member_stalls() {
    let waits = &spell(WAIT, 12, 1);
    assert_found([&spell(WRITE, 4, 1), waits, waits], vec![], &["warning disk-slow member/m0"]);
    assert_found(
        [&spell(HEARTBEAT, 4, 1), waits, waits],
        vec![],
        &["warning member-overloaded member/m0"],
    );
    assert_found(["", "", waits], vec![], &["warning network-slow member/m2"]);
    assert_found([waits, waits, waits], vec![], &["warning network-slow member/m0"]);
    assert_found(["-", "", waits], vec![], &["warning member-slow member/m2"]);
    assert_found(["", "", &spell(WAIT, 11, 1)], vec![], &[]);
    assert_found(["", "", &spell(LARGE, 12, 1)], vec![], &["warning member-overloaded member/m2"]);
}

#[test]
fn metrics_count_if_they_are_recent_or_all_that_there_is() {
    let disk = |hours_up, syncs| page(1, hours_up, syncs, [0.001; 3]);
    let slow = ["warning disk-slow member/m1"];
    assert_found(["-"; 3], vec![disk(99, (1000, 10))], &slow);
    assert_found(["-"; 3], vec![disk(99, (1000, 9))], &[]);
    assert_found([""; 3], vec![disk(1, (1000, 10))], &slow);
    assert_found([""; 3], vec![disk(99, (1000, 10))], &[]);
    assert_found(["-"; 3], vec![disk(99, (1000, 500)), disk(99, (1100, 500))], &[]);
    assert_found([""; 3], vec![disk(99, (90_000, 0)), disk(99, (90_010, 10))], &slow);
    let writes = spell(WRITE, 4, 1);
    assert_found(
        ["", &writes, ""],
        vec![disk(99, (1000, 0))],
        &["warning member-overloaded member/m1"],
    );
}

#[test]
fn slow_links_blame_the_member_that_they_share() {
    let links = |member, trips| page(member, 1, (1000, 0), trips);
    let slow = ["warning network-slow member/m2"];
    assert_found(["-"; 3], vec![links(0, [0.0, 0.001, 0.3])], &slow);
    assert_found(["-"; 3], vec![links(2, [0.3, 0.3, 0.0])], &slow);
    assert_found(["-"; 3], vec![links(0, [0.0, 0.001, 0.1])], &[]);
}

#[test]
fn only_elections_that_no_leader_asked_for_count() {
    let elected = |term: i64| {
        line(3000 - term * 100, &format!("\"raft.node: a1 elected leader a0 at term {term}\""))
    };
    let four = String::from_iter((3..7).map(elected));
    assert_found(["", &four, ""], vec![], &["warning leader-unstable members"]);
    assert_found(
        [&line(2600, "\"a0 [term 3] received MsgTimeoutNow from a2\""), &four, ""],
        vec![],
        &[],
    );
    assert_found(["", &(line(2900, "\"Running: \"") + &four), ""], vec![], &[]);
}

#[test]
fn the_clock_that_differs_from_the_others_is_named() {
    let behind = |peer: &str, minutes_ago| {
        spell(
            &format!(
                r#""prober found high clock drift","remote-peer-id":"{peer}","clock-drift":"3s""#
            ),
            4,
            minutes_ago,
        )
    };
    assert_found(
        [&behind("a2", 1), &behind("a2", 1), ""],
        vec![],
        &["warning clock-drift member/m2"],
    );
    assert_found(
        [&(behind("a1", 1) + &behind("a2", 1)), "", ""],
        vec![],
        &["warning clock-drift member/m0"],
    );
    assert_found([&behind("a2", 20), "", ""], vec![], &[]);
}

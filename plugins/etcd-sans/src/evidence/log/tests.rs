use jiff::SignedDuration;
use proptest::prelude::*;

use super::entry::Event;
use super::*;
use crate::evidence::member_id::MemberId;

fn json(rest: &str) -> String {
    format!(r#"{{"level":"warn","ts":"2025-01-01T10:00:00.5Z",{rest}}}"#)
}

fn text(rest: &str) -> String {
    format!("2025-01-01 10:00:00.500000 {rest}")
}

fn slow(sign: Sign, milliseconds: i64) -> Event {
    Event::Slow(sign, SignedDuration::from_millis(milliseconds))
}

/// Each event, in the JSON log and in the text log.
fn lines() -> Vec<(String, Event)> {
    let (own, peer) = (MemberId(0xa), MemberId(0xb));
    let quote = |words: &str| Quote(words.to_owned());
    let named = Event::Started { name: Some("m0".to_owned()) };
    let trace = |step: &str| {
        json(&format!(
            r#""msg":"trace[1] range","detail":"SECRET","duration":"1s","steps":["trace[1] '{step}'  (duration: 600ms)"]"#
        ))
    };
    vec![
        (json(r#""msg":"slow fdatasync","took":"1m2.5s""#), slow(Sign::Sync, 62_500)),
        (text("W | wal: sync duration of 1.5s, expected less than 1s"), slow(Sign::Sync, 1500)),
        (
            json(
                r#""msg":"apply request took too long","took":"400ms","prefix":"","request":"SECRET""#,
            ),
            slow(Sign::Write, 400),
        ),
        (
            json(
                r#""msg":"apply request took too long","took":"2s","prefix":"read-only range ","request":"cut>"#,
            ),
            slow(Sign::Read, 2000),
        ),
        (
            text(
                r#"W | etcdserver: request "SECRET C | x" with result "size:4" took too long (400ms) to execute"#,
            ),
            slow(Sign::Write, 400),
        ),
        (
            text(
                r#"W | etcdserver: read-only range request "SECRET" with result "" took too long (2s) to execute"#,
            ),
            slow(Sign::Read, 2000),
        ),
        (
            json(
                r#""msg":"leader failed to send out heartbeat on time; took too long","exceeded-duration":"30ms""#,
            ),
            slow(Sign::Heartbeat, 30),
        ),
        (
            text(
                "W | etcdserver: failed to send out heartbeat on time (exceeded the 100ms timeout for 30ms, to b)",
            ),
            slow(Sign::Heartbeat, 30),
        ),
        (
            json(r#""msg":"waiting for ReadIndex response took too long, retrying""#),
            slow(Sign::RaftWait, 500),
        ),
        (trace("agreement among raft nodes before linearized reading"), slow(Sign::RaftWait, 1000)),
        (trace("range keys from bolt db"), slow(Sign::LargeRead, 1000)),
        (
            json(r#""msg":"raft.node: a elected leader b at term 7""#),
            Event::Elected { own, leader: peer, term: 7 },
        ),
        (
            "raft2025/01/01 10:00:00 INFO: raft.node: a changed leader from a to b at term 7"
                .to_owned(),
            Event::Elected { own, leader: peer, term: 7 },
        ),
        (
            json(r#""msg":"a [term 6] received MsgTimeoutNow from b and starts an election""#),
            Event::Handover { term: 6 },
        ),
        (
            json(
                r#""msg":"prober found high clock drift","remote-peer-id":"b","clock-drift":"3s""#,
            ),
            Event::Drift(peer, SignedDuration::from_secs(3)),
        ),
        (
            text("W | rafthttp: the clock difference against peer b is too high [3s > 1s]"),
            Event::Drift(peer, SignedDuration::from_secs(3)),
        ),
        (json(r#""msg":"defragmenting""#), Event::DefragStarted),
        (json(r#""msg":"finished defragmenting directory""#), Event::DefragEnded),
        (json(r#""msg":"Running: ","args":["etcd","--name=m0","--token=SECRET"]"#), named.clone()),
        (text("I | etcdserver: name = m0"), named),
        (
            text("I | etcdserver: restarting member a in cluster c at commit index 5"),
            Event::Id(own),
        ),
        (
            json(r#""msg":"enabled backend quota","quota-size-bytes":16777216"#),
            Event::Quota(1 << 24),
        ),
        (text("I | embed: ready to serve client requests"), Event::Ready),
        (text("C | etcdmain: walpb: crc mismatch"), Event::Exit(quote("walpb: crc mismatch"))),
        (
            json(r#""msg":"request cluster ID mismatch","remote-peer-id":"b""#),
            Event::Mismatch(Some(peer), quote("request cluster ID mismatch")),
        ),
    ]
}

#[test]
fn each_line_has_a_needle_a_time_and_its_meaning() {
    for (line, event) in lines() {
        let entry = Entry::parse(&line).unwrap_or_else(|| panic!("{line}"));
        assert_eq!(
            (entry.event, entry.at.map(Timestamp::as_second)),
            (event, Some(1_735_725_600)),
            "{line}"
        );
        assert!(NEEDLES.iter().any(|needle| line.contains(needle)), "{line}");
    }
}

#[test]
fn noise_is_no_event() {
    let noise = [
        json(r#""msg":"apply request took too long","took":"199ms","prefix":"""#),
        json(r#""msg":"request stats","request content":"key:\"panic: slow fdatasync\"""#),
        json(r#""msg":"raft.node: a lost leader b at term 7""#),
        text(r#"W | etcdserver: failed to revoke "fatal error: walpb: crc mismatch""#),
        "Jan  1 10:00:00 m0 k3s[1]: panic: runtime error: index out of range".to_owned(),
    ];
    for line in noise {
        assert_eq!(Entry::parse(&line), None, "{line}");
    }
}

#[test]
fn a_saved_log_reads_the_same_and_names_no_key() {
    let all = Vec::from_iter(lines().into_iter().map(|(line, _)| line)).join("\n");
    let saved = to_save(&all);
    assert_eq!(Log::of(&saved).writers, Log::of(&all).writers);
    assert!(!saved.contains("SECRET"), "{saved}");
}

#[test]
fn of_lines_that_only_show_a_run_the_last_of_each_writer_is_saved() {
    let line = |unit: &str| format!("Jan  1 10:00:00 m0 {unit}[1]: {}\n", json(r#""msg":"any""#));
    let log = ["k3s", "k3s", "etcd"].map(line).concat();
    assert_eq!(to_save(&log).lines().count(), 2);
    assert_eq!(Log::of(&to_save(&log)).writers, Log::of(&log).writers);
}

#[test]
fn the_saved_form_of_each_event_still_reads() {
    let saved = Log::of(include_str!("saved.txt"));
    let all = Vec::from_iter(lines().into_iter().map(|(line, _)| line)).join("\n");
    assert_eq!(saved.writers, Log::of(&all).writers);
}

#[test]
fn the_lines_that_an_earlier_release_saved_tell_nothing_of_speed() {
    let peer = json(r#""msg":"peer became active","peer-id":"b""#);
    let reaches = |text: &str| Log::of(text).writers[&None].reaches(Timestamp::UNIX_EPOCH);
    assert!(!reaches(&peer) && reaches(&format!("{}\n{peer}", json(r#""msg":"any""#))));
}

#[test]
fn of_one_run_the_first_known_cause_stays_until_etcd_is_ready() {
    let start = json(r#""msg":"Running: ""#);
    let removed = json(
        r#""msg":"server error","error":"the member has been permanently removed from the cluster""#,
    );
    let (ready, vague) =
        (text("I | embed: ready to serve client requests"), text("C | etcdmain: listener failed"));
    let cases: [(&[&str], _); 6] = [
        (&[&start, &removed, &vague], Some(Cause::Removed)),
        (&[&start, &removed, &start, &vague], Some(Cause::Other)),
        (
            &["fatal error: fault", "[signal SIGBUS: bus error code=0x2]"],
            Some(Cause::DamagedDatabase),
        ),
        (&[&vague, &start], Some(Cause::Other)),
        (&[&vague, &start, &ready], None),
        (
            &[&start, &ready, "panic: failed to open database: no space left on device"],
            Some(Cause::DiskFull),
        ),
    ];
    for (lines, expected) in cases {
        let exit = Log::of(&lines.join("\n")).writers.remove(&None).unwrap().exit;
        assert_eq!(exit.map(|exit| exit.quote.cause()), expected, "{lines:?}");
    }
}

proptest! {
    #![proptest_config(harness::seeded(512))]

    #[test]
    fn an_edited_line_is_saved_as_it_reads(which in 0..25usize, at in 0..200usize, junk in ".{0,4}") {
        let mut line = lines().swap_remove(which).0;
        let at = at % line.len();
        line.replace_range(at..=at, &junk);
        prop_assert_eq!(Log::of(&to_save(&line)).writers, Log::of(&line).writers);
    }
}

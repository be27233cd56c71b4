use jiff::Timestamp;

use super::message::Topic;
use super::*;
use crate::node::{Down, Excuse, Silence};

const RUNTIME: &str = r#""Skipping pod synchronization" err="container runtime is down""#;
const NETWORK: &str = r#""Container runtime network not ready" networkReady="NetworkReady=false""#;
const ANONYMOUS: &str = r#""Unable to register node with API server" err="nodes is forbidden: User \"system:anonymous\" cannot create""#;
const DISK: &str =
    r#""Failed to write checkpoint" err="write /var/lib/kubelet/a: no space left on device""#;
const EXIT: &str =
    r#""command failed" err="failed to run Kubelet: running with swap on is not supported""#;
const STARTED: &str = r#""Started kubelet""#;
const REGISTERED: &str = r#""Successfully registered node" node="w0""#;
const READY: &str = r#""Recording event message for node" node="w0" event="NodeReady""#;

/// Ten minutes into a year, so that most lines are of the year before.
fn ago(minutes: i64) -> Timestamp {
    "2026-01-01T00:10:00Z".parse::<Timestamp>().unwrap() - jiff::SignedDuration::from_mins(minutes)
}

/// Each line has its age in minutes.
fn journal(host: &str, lines: &[(i64, &str)]) -> Journal {
    let mut journal = Journal::default();
    for (minutes, message) in lines {
        let time = ago(*minutes).strftime("%b %d %T");
        journal.push(&format!("{time} {host} kubelet[7]: E0101 00:00:00.1 7 a.go:1] {message}"));
    }
    journal
}

fn silent() -> Down<'static> {
    let since = Some(ago(60));
    Down { not_ready: None, silence: Some(Silence::Ready(since)), since, excuse: None }
}

fn signs_in(journal: &Journal, down: &Down) -> Vec<Sign> {
    let found = NodeJournal::find(&[JournalFile { path: "a", journal }], "w0", &[], ago(0));
    found.map_or(Vec::new(), |found| signs(&found, down))
}

fn faults(lines: &[(i64, &str)], down: &Down) -> String {
    let signs = signs_in(&journal("w0", lines), down);
    Vec::from_iter(signs.iter().map(|sign| format!("{:?}", sign.fault))).join(" ")
}

#[test]
fn a_message_has_its_topic_and_a_needle() {
    for (message, expected) in [
        (RUNTIME, "RuntimeDown"),
        ("skipping pod synchronization - [container runtime is down]", "RuntimeDown"),
        (
            "failed to run Kubelet: dial unix /run/crio/crio.sock: connect: no such file",
            "RuntimeDown",
        ),
        ("PLEG is not healthy: pleg was last seen active 9m ago", "RuntimeHangs"),
        (NETWORK, "NetworkPlugin"),
        (ANONYMOUS, "ClientCertificateRefused"),
        ("failed to list *v1.Node: Unauthorized", "ClientCertificateRefused"),
        ("Failed to watch *v1.Pod: remote error: tls: bad certificate", "ClientCertificateRefused"),
        (
            "part of the existing bootstrap client certificate is expired",
            "ClientCertificateExpired",
        ),
        ("Failed to watch *v1.Pod: x509: certificate has expired", "ServerCertificate"),
        (DISK, "DiskFull"),
        (EXIT, "Exits"),
        (
            r#""Failed to update lease" err="dial tcp 192.0.2.1:6443: i/o timeout""#,
            "ApiUnreachable",
        ),
        (r#""Unable to register node with API server" err="Post: EOF""#, "ApiUnreachable"),
        (STARTED, "Started"),
        (REGISTERED, "Registered"),
        (READY, "Ready"),
    ] {
        let topic = format!("{:?}", Topic::of(message).expect(message));
        assert_eq!(topic.trim_start_matches("Fault(").trim_end_matches(')'), expected);
        assert!(triage_text::has_any(message, NODE_NEEDLES), "{message}");
    }
}

#[test]
fn the_same_words_about_something_else_are_no_fault() {
    for message in [
        r#""Failed to pull image" err="401 Unauthorized""#,
        r#""Failed to pull image" err="x509: certificate signed by unknown authority""#,
        r#""Unable to authenticate the request" err="client certificate: x509: certificate has expired""#,
        r#""Error updating node status" err="failed calling webhook \"a\": x509: expired""#,
        r#""Probe failed" output="no space left on device""#,
        "inotify_add_watch /a: no space left on device",
        "write /var/lib/kubelet/pods/a/volumes/b: no space left on device",
        "dial unix /var/lib/kubelet/plugins/a/csi.sock: connect: connection refused",
        r#""Failed creating a mirror pod for" err="pods \"a\" already exists" pod="n/a""#,
    ] {
        assert_eq!(Topic::of(message), None, "{message}");
    }
}

#[test]
fn only_lines_that_still_hold_count() {
    let rows: &[(&[_], _)] = &[
        (&[(10, RUNTIME)], "RuntimeDown"),
        (&[(11, RUNTIME)], ""),
        (&[(-60, RUNTIME)], "RuntimeDown"),
        (&[(300 * 24 * 60, DISK), (1, RUNTIME)], "RuntimeDown"),
        (&[(1, NETWORK), (1, RUNTIME), (0, DISK)], "DiskFull RuntimeDown NetworkPlugin"),
        (&[(4, ANONYMOUS), (1, NETWORK)], "NetworkPlugin"),
        (&[(6, DISK), (1, RUNTIME)], "DiskFull RuntimeDown"),
        (&[(1, ANONYMOUS), (1, NETWORK), (1, REGISTERED)], "NetworkPlugin"),
        (&[(1, ANONYMOUS), (1, NETWORK), (1, READY)], "ClientCertificateRefused"),
        (&[(2, STARTED), (2, RUNTIME), (1, ANONYMOUS), (1, NETWORK)], ""),
        (&[(4, STARTED), (4, ANONYMOUS), (1, ANONYMOUS)], "ClientCertificateRefused"),
        (&[(9, ANONYMOUS), (1, STARTED), (1, ANONYMOUS)], "ClientCertificateRefused"),
        (&[(900, ANONYMOUS), (1, STARTED), (1, ANONYMOUS)], ""),
        (&[(1, EXIT), (0, STARTED)], "Exits"),
        (&[(2, EXIT), (1, STARTED), (0, NETWORK)], ""),
    ];
    for (lines, expected) in rows {
        assert_eq!(faults(lines, &silent()), *expected, "{lines:?}");
    }
}

#[test]
fn the_nodes_status_has_the_last_word() {
    let lines = [(5, ANONYMOUS), (5, NETWORK)];
    assert_eq!(faults(&lines, &Down { silence: None, ..silent() }), "NetworkPlugin");
    assert_eq!(faults(&lines, &Down { since: Some(ago(1)), ..silent() }), "");
    assert_eq!(faults(&lines, &Down { excuse: Some(Excuse::Restarting), ..silent() }), "");
}

#[test]
fn an_excerpt_reads_as_its_whole_run() {
    let lines = [(900, RUNTIME), (90, RUNTIME), (40, RUNTIME), (1, RUNTIME)];
    let said = signs_in(&journal("w0", &lines), &silent()).remove(0).said;
    assert_eq!((said.first, said.last, said.count), (ago(90), ago(1), 3));
    let mut again = Journal::default();
    again.push(said.excerpt().trim_end());
    assert!(is_excerpt(&said.excerpt()));
    assert_eq!(signs_in(&again, &silent())[0].said, said);
}

#[test]
fn a_host_is_a_node_only_if_it_can_be_no_other() {
    let nodes = ["a.x", "b.x", "b.y", "c", "d", "d.x"];
    for (path, host, node, expected) in [
        ("j", "A", "a.x", true),
        ("j", "c.x", "c", true),
        ("j", "b", "b.x", false),
        ("j", "b.y", "b.x", false),
        ("j", "d", "d.x", false),
        ("nodes/c/c_logs_kubelet.gz", "localhost", "c", true),
        ("config/node/logs/d.x.log", "localhost", "d.x", true),
        ("config/node/logs/d.x.log", "localhost", "d", false),
    ] {
        let file = JournalFile { path, journal: &journal(host, &[(1, RUNTIME)]) };
        let found = NodeJournal::find(&[file], node, &nodes, ago(0));
        assert_eq!(found.is_some(), expected, "{path} {host} {node}");
    }
}

#[test]
fn a_complaint_is_recent_and_about_the_very_pod() {
    let denied = r#""Failed creating a mirror pod for" err="admission webhook \"a.test\" denied it" pod="n/p""#;
    let old_form = r#"Failed creating a mirror pod for "p_n(0a)": pods "p" is forbidden"#;
    let manifest = r#""Could not process manifest file" err="invalid pod" path="/etc/p.yaml""#;
    let webhook = Some("a.test".to_owned());
    for (minutes, message, expected) in [
        (
            1,
            denied,
            Some((Obstacle::MirrorPod { webhook }, r#"admission webhook "a.test" denied it"#)),
        ),
        (1, old_form, Some((Obstacle::MirrorPod { webhook: None }, r#"pods "p" is forbidden"#))),
        (1, manifest, Some((Obstacle::Manifest, "invalid pod"))),
        (11, denied, None),
        (1, &denied.replace("n/p", "n/p2"), None),
        (1, &manifest.replace("p.yaml", "q.yaml"), None),
    ] {
        let file = JournalFile { path: "a", journal: &journal("w0", &[(minutes, message)]) };
        let found = NodeJournal::find(&[file], "w0", &[], ago(0)).unwrap();
        let complaint = complaint(&found, "n/p", "p.yaml");
        let got = complaint.as_ref().map(|own| (own.obstacle.clone(), &*own.error));
        assert_eq!(got, expected, "{message}");
    }
}

#[test]
fn a_journal_is_told_by_its_path_or_its_program() {
    assert!(is_journal("host_service_logs/masters/kubelet_service.log", ""));
    assert!(is_journal("a", "-- Boot 0a --\nJan 01 00:00:00 w0 k3s[7]: a\n"));
    assert!(!is_journal("crio_service.log", "Jan 01 00:00:00 w0 crio[7]: kubelet\n"));
}

//! The plugin's predictions, beside what real etcd does once its members restart.

use std::time::Instant;

use harness::{Identity, Leaf, Pki, eventually_some, root};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use crate::BIN;
use crate::support::lab::{Dial, Lab, client_url, host_name, peer};
use crate::support::{NAMES, address, column};

/// Elections that each remaining member loses before the cluster counts as having no quorum.
const LOST_ELECTIONS: usize = 6;
/// Raft's words for hearing from another member. Two that hear each other may split many votes on a
/// busy machine, and still elect a leader in the end.
const CONTACT: [&str; 5] = [
    "elected leader",
    "cast MsgVote",
    "MsgVote from",
    "a MsgVote message",
    "MsgVoteResp rejection",
];

#[derive(Debug, PartialEq)]
struct Behaviour {
    failing: Vec<String>,
    survives_restart: bool,
}

#[test]
fn members_that_are_dialled_by_name() {
    let Some(mut lab) = Lab::start(Dial::Names) else { return };
    let nameless =
        |lab: &Lab, member| (member, lab.pki.issue(&peer(&["localhost", &address(member)])));
    let lab = &mut lab;
    check(lab, "All good, dialled by name", |_| vec![]);
    check(lab, "m2 lacks its name", |lab| vec![nameless(lab, 2)]);
    check(lab, "m1 and m2 lack their names", |lab| vec![nameless(lab, 1), nameless(lab, 2)]);
    check(lab, "All lack their names", |lab| (0..3).map(|member| nameless(lab, member)).collect());
    check(lab, "m1 has `*.etcd.test`; m2 has `*.test`, one label short", |lab| {
        let wildcard = |member, name| (member, lab.pki.issue(&peer(&[name, &address(member)])));
        vec![wildcard(1, "*.etcd.test"), wildcard(2, "*.test")]
    });
    check(lab, "m2 has its name, and no client usage", |lab| {
        vec![(2, lab.pki.issue(&Leaf::new("peer").sans([host_name(2), address(2)]).server()))]
    });
}

#[test]
fn members_that_are_dialled_by_address() {
    let Some(mut lab) = Lab::start(Dial::Addresses) else { return };
    let wrong_ip = |lab: &Lab| vec![(2, lab.pki.issue(&peer(&["localhost", "192.0.2.99"])))];
    let lab = &mut lab;
    check(lab, "All good, dialled by IP", |_| vec![]);
    check(lab, "m2 has the wrong IP", wrong_ip);
    check(lab, "m2 has its IP as a DNS SAN", |lab| {
        vec![(2, lab.pki.issue(&peer(&[]).dns_san(&address(2))))]
    });
    check(lab, "m2's is from another CA of the same name", |_| {
        vec![(2, Pki::new("lab-ca").issue(&peer(&[&address(2)])))]
    });
    check(lab, "m2's has expired", |lab| {
        let ago = |hours| Timestamp::now() - SignedDuration::from_hours(hours);
        vec![(2, lab.pki.issue(&peer(&[&address(2)]).valid(ago(48), ago(24))))]
    });
    lab.flags = vec!["--experimental-peer-skip-client-san-verification".to_owned()];
    check(lab, "m2 has the wrong IP; all skip the source check", wrong_ip);
}

/// Swaps the certificates under a healthy cluster, asks the plugin, and then restarts members.
fn check(lab: &mut Lab, case: &str, certificates: impl Fn(&Lab) -> Vec<(usize, Identity)>) {
    lab.heal();
    for (member, certificate) in certificates(lab) {
        lab.install(member, &certificate);
    }
    let report = ask(lab);
    let predicted = prediction(&report);
    let observed = observe(lab, &column(&report, "members", "id"));
    assert_eq!(predicted, observed, "{case}");

    let links = |it: &Behaviour| match it.failing.len() {
        0 => "none".to_owned(),
        6 => "all".to_owned(),
        _ => it.failing.join(", "),
    };
    let survives = |it: &Behaviour| if it.survives_restart { "yes" } else { "no" };
    let cells =
        [case, &links(&predicted), &links(&observed), survives(&predicted), survives(&observed)];
    let row = format!("| {} |", cells.join(" | "));
    let docs = std::fs::read_to_string(root().join("docs/etcd-sans.md")).unwrap();
    assert!(docs.contains(&row), "docs/etcd-sans.md lacks the row:\n{row}");
}

/// From the members' ports, which must agree with their files.
fn ask(lab: &Lab) -> Value {
    let pods = NAMES.map(|name| {
        let container = json!({"name": "etcd", "args": lab.flags});
        json!({
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": format!("etcd-{name}"), "namespace": "kube-system"},
            "spec": {"nodeName": name, "containers": [container]},
        })
    });
    let plugin =
        (lab.with_variables(BIN, "").stdin(json!({"kind": "List", "items": pods}).to_string()))
            .args(["-f", "-", "-o", "json", "--dial-timeout=2m", "--endpoints", &client_url(0)]);
    let probed = plugin.arg("--probe").run().json();
    let from_files = plugin.args(NAMES.map(|name| format!("--pki-dir={name}"))).run().json();
    assert_eq!(probed["links"], from_files["links"]);
    assert_eq!(probed["quorum"], from_files["quorum"]);
    probed
}

fn prediction(report: &Value) -> Behaviour {
    let mut failing = Vec::new();
    for link in report["links"].as_array().unwrap() {
        let text = |field: &str| link[field].as_str().unwrap();
        match text("result") {
            "ok" => {}
            "fails" => failing.push(format!("{}→{}", text("from"), text("to"))),
            _ => panic!("no prediction: {link}"),
        }
    }
    Behaviour { failing, survives_restart: report["quorum"]["survivesRestart"].as_bool().unwrap() }
}

fn observe(lab: &mut Lab, ids: &Value) -> Behaviour {
    lab.restart_all();
    let pairs = (0..3).flat_map(|from| (0..3).map(move |to| (from, to))).filter(|(a, b)| a != b);
    let failing = pairs
        .filter(|&(from, to)| !connects(lab, from, to, ids[to].as_str().unwrap()))
        .map(|(from, to)| format!("{}→{}", NAMES[from], NAMES[to]))
        .collect();
    let survives_restart = (0..3).all(|member| {
        lab.stop(member);
        let holds = has_quorum_without(lab, member);
        lab.run(member);
        holds
    });
    Behaviour { failing, survives_restart }
}

/// A member reads from the streams that it dialled itself. A dial counts as refused only if one end
/// blames a certificate, since on a busy machine a good one can time out too.
fn connects(lab: &Lab, from: usize, to: usize, to_id: &str) -> bool {
    let has_line = |log: &str, parts: &[&str]| {
        log.lines().any(|line| parts.iter().all(|part| line.contains(part)))
    };
    let (peer, source) =
        (format!("peer-id\":\"{to_id}"), format!("remote-addr\":\"{}:", address(from)));
    eventually_some("the dial has an outcome", || {
        let (dialler, listener) = (lab.log(from), lab.log(to));
        let is_open = has_line(&dialler, &[&peer, "established TCP", "stream-reader-type"]);
        let is_refused = has_line(&dialler, &[&peer, "failed to dial", "x509: "])
            || has_line(&listener, &[&source, "x509: "])
            || has_line(&listener, &[&source, "does not match any of DNSNames"]);
        (is_open || is_refused).then_some(is_open)
    })
}

/// Neither outcome hangs on the machine's speed: a write lands, or elections keep failing.
fn has_quorum_without(lab: &Lab, stopped: usize) -> bool {
    let others: Vec<usize> = (0..3).filter(|&member| member != stopped).collect();
    let starts: Vec<usize> = others.iter().map(|&member| lab.log(member).len()).collect();
    let mut writes: Vec<_> =
        others.iter().map(|&member| (lab.write(member), Instant::now(), 2)).collect();
    eventually_some("a write lands, or elections fail", || {
        for ((write, started, seconds), &member) in writes.iter_mut().zip(&others) {
            if write.stdout().starts_with("OK") {
                return Some(true);
            }
            // A write that went to the stopped leader is lost, so each is given up in time, and
            // the next gets longer.
            if started.elapsed().as_secs() >= *seconds {
                (*write, *started, *seconds) =
                    (lab.write(member), Instant::now(), (*seconds * 2).min(20));
            }
        }
        let keeps_losing = |(&member, &start): (&usize, &usize)| {
            let log = lab.log(member);
            let is_contact = |line: &str| CONTACT.iter().any(|sign| line.contains(sign));
            let alone = log[start..].lines().rev().take_while(|line| !is_contact(line));
            alone.filter(|line| line.contains("is starting a new election")).count()
                >= LOST_ELECTIONS
        };
        others.iter().zip(&starts).all(keeps_losing).then_some(false)
    })
}

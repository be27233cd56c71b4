//! `--endpoints`, `--probe`, and the output and logs of real etcd.

use std::fs;
use std::net::TcpListener;

use harness::{Leaf, Pki, Plugin, eventually};
use serde_json::json;

use crate::BIN;
use crate::support::lab::{Dial, Lab, client_url, peer};
use crate::support::{NAMES, address, assert_no_key, column, unpacked};

#[test]
fn real_etcd() {
    let Some(mut lab) = Lab::start(Dial::Addresses) else { return };
    flags_and_variables_reach_the_first_endpoint_that_answers(&lab);
    a_server_of_another_ca_is_not_believed(&lab);
    a_served_certificate_that_differs_is_shown_and_saved(&lab);
    real_log_lines_are_tied_to_the_member_at_fault(&mut lab);
    a_member_without_quorum_answers_at_its_peer_url(&mut lab);
    every_output_format_of_etcdctl_gives_the_same_members(&mut lab);
}

fn plugin(lab: &Lab) -> Plugin {
    lab.with_variables(BIN, &client_url(0)).args(["-o", "json", "--dial-timeout=2m"])
}

fn flags_and_variables_reach_the_first_endpoint_that_answers(lab: &Lab) {
    let endpoints = format!("--endpoints={0}:1,{0}:2379", address(1));
    let flags =
        ["--cacert=ca.crt", "--cert=client.crt", "--key=client.key", "-o", "json", "--probe"];
    let by_flags = lab.client(BIN).args(flags).args([&endpoints, "--dial-timeout=2m"]).run();
    let report = by_flags.assert_code(0).json();
    assert_eq!(column(&report, "members", "peerCovered"), json!([true, true, true]));
    assert_eq!(report["quorum"]["survivesRestart"], true);
    let by_variables = plugin(lab).arg("--probe").run().json();
    assert_eq!(
        column(&by_variables, "members", "certificates"),
        column(&report, "members", "certificates")
    );

    plugin(lab).run().assert_code(1).assert_stderr("no peer certificate").assert_stderr("--probe");
    // A probe leaves no line that a later run would hold against the member.
    plugin(lab)
        .args(["--probe", "--endpoints", &client_url(0), "-f", "m0.log"])
        .run()
        .assert_no_finding("peer-tls-error-logged");
}

fn a_server_of_another_ca_is_not_believed(lab: &Lab) {
    fs::write(lab.path("other.crt"), &Pki::new("lab-ca").ca().cert_pem).unwrap();
    let output = plugin(lab).args(["--cacert=other.crt", "--probe"]).run();
    assert_eq!(
        output.assert_code(1).assert_stderr("signed by --cacert").json()["members"],
        json!([])
    );
}

fn a_served_certificate_that_differs_is_shown_and_saved(lab: &Lab) {
    fs::create_dir(lab.path("copy")).unwrap();
    let stored = lab.pki.issue(&peer(&[&address(1), "only-on-disk.test"]));
    fs::write(lab.path("copy/peer.pem"), stored.key_pem.clone() + &stored.cert_pem).unwrap();
    let output = plugin(lab).args(["--probe", "--pki-dir=m1=copy", "--save=saved.tar.gz"]).run();
    output.assert_code(0).assert_finding("certificate-differs").assert_stdout("only-on-disk.test");

    let replay = Plugin::new(BIN).args(["-o", "json", "-f"]).arg(lab.path("saved.tar.gz")).run();
    for field in ["members", "links", "findings", "asOf"] {
        assert_eq!(replay.json()[field], output.json()[field]);
    }
    let everything = format!("{output}{}", unpacked(&lab.path("saved.tar.gz")));
    assert_no_key(&everything, &stored.key_pem);
    assert_no_key(&everything, &fs::read_to_string(lab.path("client.key")).unwrap());
}

/// In etcd's JSON log and, as long as the release has it, its text log.
fn real_log_lines_are_tied_to_the_member_at_fault(lab: &mut Lab) {
    fs::write(lab.path("members.txt"), lab.etcdctl(0).args(["member", "list"]).run().stdout)
        .unwrap();
    lab.install(2, &lab.pki.issue(&peer(&["localhost", "192.0.2.99"])));
    let has_text_log = lab.bare_etcdctl().arg("version").run().stdout.contains("version: 3.4");
    for logger in ["zap", "capnslog"].into_iter().take(1 + usize::from(has_text_log)) {
        lab.flags = vec![format!("--logger={logger}"), "--log-level=info".to_owned()];
        lab.restart_all();
        eventually("both ends have logged the fault", || {
            let log = lab.log(0);
            log.contains("does not match any")
                && log.contains("not 192.0.2.12")
                && lab.log(2).contains("bad certificate")
        });
        let logs = NAMES.map(|name| format!("--from={name}.log"));
        let output = lab.client(BIN).args(logs).args(["-f", "members.txt", "-o", "json"]).run();
        let report = output.json();
        let logged = report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["code"] == "peer-tls-error-logged");
        assert_eq!(Vec::from_iter(logged.map(|it| &it["object"])), ["member/m2"], "{output}");
        for cause in ["does not match any of DNSNames", "not 192.0.2.12", "bad certificate"] {
            output.assert_stdout(cause);
        }
    }
    lab.flags.clear();
    lab.heal();
}

fn a_member_without_quorum_answers_at_its_peer_url(lab: &mut Lab) {
    (0..3).for_each(|member| lab.stop(member));
    lab.run(0);
    let at_peer_port =
        plugin(lab).args(["--pki-dir=m0", "--dial-timeout=3s", "--endpoints", &lab.peer_url(0)]);
    eventually("the peer port gives the list", || {
        column(&at_peer_port.run().json(), "members", "name") == json!(NAMES)
    });
    let at_client_port = plugin(lab).args(["--pki-dir=m0", "--dial-timeout=1s"]).run();
    at_client_port.assert_code(1).assert_stderr("answers only at its peer URL");
    lab.heal();
}

fn every_output_format_of_etcdctl_gives_the_same_members(lab: &mut Lab) {
    let add = [
        "member",
        "add",
        "m3",
        "--learner",
        "--peer-urls=https://192.0.2.13:2380,https://192.0.2.14:2380",
    ];
    eventually("a learner is added", || {
        lab.etcdctl(0).args(add).run();
        lab.etcdctl(0).args(["member", "list"]).run().stdout.contains("unstarted")
    });
    let folders = NAMES.map(|name| format!("--pki-dir={name}"));
    let expected = plugin(lab).args(&folders).run().assert_code(0).json();
    assert_eq!(column(&expected, "members", "learner"), json!([false, false, false, true]));
    assert_eq!(expected["quorum"], json!({"voters": 3, "needed": 2, "survivesRestart": true}));
    for format in ["simple", "json", "table", "fields"] {
        let list =
            lab.etcdctl(0).args(["member", "list", "--command-timeout=2m", "-w", format]).run();
        let read =
            lab.client(BIN).args(&folders).args(["-f", "-", "-o", "json"]).stdin(&list.stdout);
        let read = read.run().json();
        for field in ["id", "name", "peerUrls", "clientUrls", "learner", "started", "certificates"]
        {
            assert_eq!(
                column(&read, "members", field),
                column(&expected, "members", field),
                "{list}"
            );
        }
    }
    let binary =
        lab.etcdctl(0).args(["member", "list", "--command-timeout=2m", "-w", "protobuf"]).run();
    lab.client(BIN)
        .args(["-f", "-"])
        .stdin(binary.stdout)
        .run()
        .assert_code(1)
        .assert_stderr("-w json");
}

#[test]
fn nothing_is_dialled_unasked() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    let plugin =
        Plugin::new(BIN).stdin(format!("1, started, m0, {url}, {url}, false\n")).args(["-f", "-"]);
    plugin.env("ETCDCTL_ENDPOINTS", url.replace("https", "http")).run().assert_code(1);
    assert!(listener.accept().is_err());

    let probed = plugin.args(["--probe", "--dial-timeout=1s"]).run();
    probed.assert_code(1).assert_stderr("cannot probe");
    assert!(listener.accept().is_ok());
}

#[test]
fn a_silent_api_server_does_not_hold_up_a_nodes_files() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let plugin = Plugin::new(BIN);
    Pki::new("ca").issue(&peer(&["192.0.2.10"])).write(plugin.dir(), "peer");
    let server = format!("--server=http://{}", silent.local_addr().unwrap());
    let output = plugin.args(["--pki-dir=.", &server, "--request-timeout=0"]).run();
    output.assert_code(1).assert_stdout("192.0.2.10").assert_stderr("no member list");
}

#[test]
fn a_key_in_a_pem_file_reaches_no_output_and_no_archive() {
    let plugin = Plugin::new(BIN);
    let identity = Pki::new("ca").issue(&Leaf::new("m0").sans(["192.0.2.10"]));
    let (key, certificate) = (&identity.key_pem, &identity.cert_pem);
    let cut = &certificate[..certificate.find("-----END").unwrap()];
    for (content, code) in [(format!("{key}{certificate}{key}"), 0), (format!("{cut}{key}"), 1)] {
        fs::write(plugin.dir().join("m0.pem"), content).unwrap();
        let run = plugin.stdin("1, started, m0, https://192.0.2.10:2380, , false\n");
        let output = run.args(["-f", "-", "-f", "m0.pem", "-o", "wide", "--save=s.tar.gz"]).run();
        output.assert_code(code);
        assert_no_key(&format!("{output}{}", unpacked(&plugin.dir().join("s.tar.gz"))), key);
    }
}

#[test]
fn a_pem_file_that_may_be_a_key_is_not_opened() {
    let plugin = Plugin::new(BIN);
    let identity = Pki::new("ca").issue(&Leaf::new("m0").sans(["192.0.2.10"]));
    fs::create_dir(plugin.dir().join("pki")).unwrap();
    fs::write(plugin.dir().join("pki/m0.pem"), &identity.cert_pem).unwrap();
    for name in ["m0-key.pem", "key-m0.pem", "privkey1.pem"] {
        fs::write(plugin.dir().join("pki").join(name), &identity.key_pem).unwrap();
    }
    // A file that is opened and has no certificate fails the run.
    let run = plugin.stdin("1, started, m0, https://192.0.2.10:2380, , false\n");
    run.args(["-f", "-", "--pki-dir", "pki"]).run().assert_code(0);
}

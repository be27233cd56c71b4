//! Connecting as kubectl does, and never giving an all-clear without evidence.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::atomic::Ordering;

use harness::{ControlPlane, Fault, FaultyProxy, Plugin, Port};
use serde_json::json;

use crate::proxies::{self, Kind};
use crate::{PLUGINS, csr, plugin, request_names, write};

/// Each plugin exits 1, says why, and still prints a report that admits it.
fn assert_all_unanswered(aim: impl Fn(Plugin) -> Plugin, reason: &str) {
    for name in PLUGINS {
        let output = aim(plugin(name)).args(["-o", "json"]).run();
        output.assert_code(1).assert_stderr(reason);
        assert_ne!(output.json()["errors"], json!([]), "{output}");
    }
}

#[test]
fn no_cluster_and_a_dead_one_are_unknown() {
    assert_all_unanswered(|plugin| plugin, "no cluster is configured");
    let port = Port::reserve();
    let server = format!("https://127.0.0.1:{}", port.number());
    let aim = |plugin: Plugin| plugin.args(["--server", &server, "--insecure-skip-tls-verify"]);
    assert_all_unanswered(aim, &format!("cannot read from {server}: Connection refused"));
}

#[test]
fn a_server_that_is_no_api_server_is_unknown() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head = read_head(&stream);
            let body = if head.contains("Bearer") { "a token was sent in the clear" } else { "{}" };
            let _ = write!(stream, "HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n{body}");
        }
    });
    assert_all_unanswered(|plugin| plugin.args(["--server", &server]), "error: ");
    plugin("csr-audit")
        .args(["--server", &server, "--token=t"])
        .run()
        .assert_stderr("missing field");
}

pub fn read_head(stream: impl Read) -> String {
    BufReader::new(stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect()
}

#[test]
fn without_rights_types_or_answers_nothing_is_clear() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };

    let nobody = plane.user("nobody").kubeconfig();
    assert_all_unanswered(|plugin| plugin.kubeconfig(&nobody), "forbidden: user nobody may not ");
    plugin("csr-audit")
        .kubeconfig(&nobody)
        .run()
        .assert_stderr("may not list certificatesigningrequests");

    let admin = |name| plugin(name).kubeconfig(plane.kubeconfig()).run();
    admin("csr-audit").assert_code(0);
    admin("cert-audit").assert_code(0);
    admin("workload-trace").assert_code(0);
    admin("etcd-sans").assert_code(1);
    admin("upgrade-history").assert_code(1).assert_stderr("not an OpenShift cluster");
    admin("fallback").assert_code(1).assert_stderr("is not OpenShift");

    for fault in [Fault::Stall, Fault::StallMidBody] {
        let proxy = FaultyProxy::start(&plane.admin());
        proxy.always(fault, |_| true);
        let aim = |plugin: Plugin| plugin.kubeconfig(proxy.kubeconfig()).arg("--request-timeout=1");
        assert_all_unanswered(aim, "no answer within 1s");
    }
}

#[test]
fn a_list_survives_each_passing_fault() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    let nodes = ["a", "b", "c", "d", "e"];
    for node in nodes {
        plane.api().as_user(&format!("system:node:{node}"), &["system:nodes"]).create(&csr(node));
    }
    for fault in
        [Fault::TooManyRequests, Fault::ServerError, Fault::ExpiredContinue, Fault::ResetMidBody]
    {
        let proxy = FaultyProxy::start(&plane.admin());
        proxy.page_size(2);
        proxy.once(fault, |request| request.query("continue").is_some());
        let output = plugin("csr-audit").kubeconfig(proxy.kubeconfig()).args(["-o", "json"]).run();
        assert_eq!(proxy.injected().get(&fault), Some(&1));
        assert_eq!(request_names(output.assert_code(0)), nodes.map(|node| format!("csr-{node}")));
    }
}

#[test]
fn a_stalled_server_is_asked_once_and_a_stalled_reply_twice() {
    // It takes connections, and never starts its handshake.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = format!("--server=https://{}", listener.local_addr().unwrap());
    for name in PLUGINS {
        let output = plugin(name).args([&server, "--request-timeout=1", "-v=6"]).run();
        output.assert_code(1).assert_stderr("no answer within 1s");
        let asked = output.stderr.lines().filter(|line| line.starts_with("GET "));
        let mut asked: Vec<_> = asked.filter_map(|line| line.split(' ').nth(1)).collect();
        asked.sort_unstable();
        assert!(!asked.is_empty() && asked.is_sorted_by(|a, b| a < b), "{output}");
    }

    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    let is_main = |request: &harness::Request| request.path().ends_with("signingrequests");
    for fault in [Fault::Stall, Fault::StallMidBody] {
        let proxy = FaultyProxy::start(&plane.admin());
        let audit = plugin("csr-audit").kubeconfig(proxy.kubeconfig()).arg("--request-timeout=5");
        proxy.once(fault, is_main);
        audit.run().assert_code(0);
        assert_eq!(proxy.count(is_main), 2);
        proxy.always(fault, is_main);
        audit.run().assert_code(1).assert_stderr("no answer within 5s");
        assert_eq!(proxy.count(is_main), 4);
    }
}

#[test]
fn a_low_limit_on_open_files_is_raised() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = format!("--server=http://{}", listener.local_addr().unwrap());
    let shell = Plugin::new("/bin/sh").args(["-c", "ulimit -Sn 16; exec \"$@\"", "sh"]);
    let audit = shell.arg(crate::binary("csr-audit")).args([&server, "--request-timeout=1", "-v"]);
    audit.run().assert_stderr("no answer within 1s").assert_lacks("Too many open files");
}

#[test]
fn kubeconfigs_and_flags_resolve_as_in_kubectl() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    let robot = plane
        .token_user("robot")
        .allow(&json!([{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}]));
    let audit = plugin("csr-audit");
    let ca = plane.dir().join("ca.crt");
    let (url, token) = (plane.url(), robot.token());

    // Files merge with the first one winning, and one that does not exist is passed over.
    let first = json!({"current-context": "mine", "contexts": [{"name": "mine", "context": {"cluster": "test", "user": "test"}}]});
    let first = write(&audit, "first", first.to_string());
    let merged = format!("/nonexistent:{}:{}", first.display(), plane.kubeconfig().display());
    let merged =
        audit.env("KUBECONFIG", merged).env("HTTPS_PROXY", "127.0.0.1:1").env("NO_PROXY", "a,");
    merged
        .args(["-n", "any", "-v", "4", "--match-server-version", "--request-timeout", "1m30s"])
        .run()
        .assert_code(0);
    merged.args(["--user", "typo"]).run().assert_code(1).assert_stderr("no user \"typo\"");
    merged.args(["--context", "typo"]).run().assert_code(1).assert_stderr("no context \"typo\"");
    merged
        .args(["--kubeconfig", "/nonexistent"])
        .run()
        .assert_code(1)
        .assert_stderr("/nonexistent");
    merged.args(["--as", "guest"]).run().assert_code(1).assert_stderr("user guest may not");
    merged.args(["--as", "guest", "--as-group", "system:masters"]).run().assert_code(0);

    let bare = audit.args(["--server", url]);
    bare.args(["--token", token, "--certificate-authority"]).arg(&ca).run().assert_code(0);
    bare.args(["--token", token, "--insecure-skip-tls-verify=true"]).run().assert_code(0);
    bare.args(["--token", token]).run().assert_code(1).assert_lacks(token);
    bare.args(["--token", "wrong", "--insecure-skip-tls-verify"])
        .run()
        .assert_code(1)
        .assert_stderr("log in again");

    let with = |cluster: serde_json::Value, script: &str| {
        let exec = json!({"apiVersion": "client.authentication.k8s.io/v1", "command": "/bin/sh", "args": ["-c", script], "interactiveMode": "Never"});
        let config = json!({
            "current-context": "c",
            "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}],
            "clusters": [{"name": "c", "cluster": cluster}],
            "users": [{"name": "u", "user": {"exec": exec}}],
        });
        audit.kubeconfig(write(&audit, "config", config.to_string()))
    };
    let cluster = json!({"server": url, "certificate-authority": ca});
    let helper =
        format!("echo '{}'", json!({"kind": "ExecCredential", "status": {"token": token}}));
    with(cluster.clone(), &helper).run().assert_code(0);
    with(cluster.clone(), "echo CANARY; exit 7")
        .run()
        .assert_code(1)
        .assert_stderr("credential helper")
        .assert_lacks("CANARY");
    with(cluster, "exit 7").args(["--token", token]).run().assert_code(0);

    // The kubeconfig's proxy is used even for loopback, and whatever NO_PROXY says.
    let proxy = proxies::start(Kind::Http, Some("joe:CANARY"), url.trim_start_matches("https://"));
    for (password, code) in [("CANARY", 0), ("CANARY2", 1)] {
        let proxied = json!({"server": url, "certificate-authority": ca, "proxy-url": format!("http://joe:{password}@{proxy}")});
        with(proxied, &helper).env("NO_PROXY", "*").run().assert_code(code).assert_lacks("CANARY");
    }

    let broken =
        write(&audit, "broken", "users:\n- name: u\n  user:\n    token: CANARY\n   oops: [\n");
    audit
        .kubeconfig(broken)
        .run()
        .assert_code(1)
        .assert_stderr("not a valid kubeconfig")
        .assert_lacks("CANARY");
}

#[test]
fn reads_share_one_connection_and_lose_nothing_if_it_breaks() {
    let Some(plane) = ControlPlane::start() else { return };
    let run = |first_limit| {
        let (address, count) = proxies::balancer(&plane.url()["https://".len()..], first_limit);
        let kubeconfig = plane.admin().kubeconfig_via(&format!("https://{address}"));
        let output = plugin("csr-audit").kubeconfig(kubeconfig).args(["-o", "json"]).run();
        (output.assert_code(0).skipped(), count.load(Ordering::Relaxed))
    };
    // On a busy machine a handshake may take so long that the other reads stop waiting for it.
    let (skipped, connections) = (0..3).map(|_| run(u64::MAX)).min_by_key(|it| it.1).unwrap();
    assert_eq!(connections, 1);
    // The handshake takes less than this, and the replies more.
    let (skipped_after_break, connections) = run(4000);
    assert!(connections > 1);
    assert_eq!(skipped_after_break, skipped);
}

//! The timeline reads operators' logs through a real API server. A stand-in plays the kubelet.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, mpsc};

use harness::{Api, Leaf, Options, Pki, Plugin, root};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::{Value, json};

use crate::cluster::{self, Operator};
use crate::{BIN, findings, items};

/// Serves `log` for etcd's operator, and fails for any other. Gives its port, and each request.
fn kubelet(log: String) -> (u16, mpsc::Receiver<String>) {
    let identity = Pki::new("kubelet-ca").issue(&Leaf::new("kubelet").server());
    let (chain, key) = (vec![identity.cert_der.into()], identity.key_der.try_into().unwrap());
    #[allow(deprecated, reason = "ring is the only provider")]
    let config = Arc::new(
        ServerConfig::builder().with_no_client_auth().with_single_cert(chain, key).unwrap(),
    );
    let (listener, (sender, requests)) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream =
                StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), socket);
            let lines = BufReader::new(&mut stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let Some(request) = head.first() else { continue };
            let (status, body) = if request.contains("/etcd-operator") {
                ("200 OK", &*log)
            } else {
                ("400 Bad Request", "the log is gone")
            };
            let _ = sender.send(request.clone());
            let length = body.len();
            let _ = write!(
                stream,
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}"
            );
            let _ = stream.flush();
        }
    });
    (port, requests)
}

fn run_pod(api: &Api, operator: &str, restarts: u32) {
    let name = format!("{operator}-operator");
    let containers = ["proxy", &name].map(|name| json!({"name": name, "image": "i"}));
    let statuses =
        ["proxy", &name].map(|name| json!({"name": name, "restartCount": restarts, "ready": true}));
    api.create(&json!({"apiVersion": "v1", "kind": "Pod",
        "metadata": {"name": format!("{name}-1"), "namespace": format!("openshift-{name}")},
        "spec": {"nodeName": "master", "containers": containers},
        "status": {"phase": "Running", "containerStatuses": statuses}}));
}

fn skipped_logs(report: &Value) -> Option<&str> {
    items(&report["skipped"]).iter().find(|it| it["check"] == "logs")?["reason"].as_str()
}

#[test]
fn a_change_that_only_a_live_log_has_is_found() {
    let options = Options::default().api_flag("--kubelet-preferred-address-types=ExternalIP");
    let Some(plane) = options.start() else { return };
    let line = |minutes: i64, clause: &str| {
        let at = jiff::Timestamp::now() - jiff::SignedDuration::from_mins(minutes);
        format!(
            "{at} I{} 1 event.go:1] Event(v1.ObjectReference{{}}): type: 'Normal' reason: 'OperatorStatusChanged' \
             Status for clusteroperator/etcd changed: Degraded changed from {clause}\n",
            at.strftime("%m%d %T%.6f")
        )
    };
    let (port, requests) =
        kubelet(line(300, r#"False to True ("slow disk")"#) + &line(290, r#"True to False ("")"#));
    let api = plane.api();
    cluster::install(&api);
    Operator::create(&api, "etcd");
    api.create(&json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "master"},
        "status": {"addresses": [{"type": "ExternalIP", "address": "127.0.0.1"}],
            "daemonEndpoints": {"kubeletEndpoint": {"Port": port}}}}));
    run_pod(&api, "etcd", 1);
    let user =
        plane.user("least").allow_manifests(root().join("docs/rbac/upgrade-history-read.yaml"));
    let timeline = Plugin::new(BIN).kubeconfig(user.kubeconfig()).args(["timeline", "-o", "json"]);

    let live = timeline.args(["--save", "saved.tar.gz"]).run().json();
    assert_eq!(findings(&live), ["went-degraded clusteroperator/etcd"]);
    assert!(live["findings"][0]["message"].as_str().unwrap().contains("once"), "{live:#}");
    assert_eq!(skipped_logs(&live), None);
    let asked: Vec<String> = requests.try_iter().collect();
    assert_eq!(asked.iter().filter(|it| it.contains("previous=true")).count(), 1, "{asked:?}");
    assert!(
        asked.len() == 2
            && asked.iter().all(|it| it.contains("-1/etcd-operator?") && it.contains("tailLines="))
    );
    assert_eq!(timeline.args(["-f", "saved.tar.gz"]).run().json()["operators"], live["operators"]);

    for flag in ["--no-logs", "--operator=dns"] {
        assert!(findings(&timeline.arg(flag).run().json()).is_empty());
        assert_eq!(requests.try_iter().count(), 0, "{flag}");
    }

    run_pod(&api, "console", 0);
    let partial = timeline.run().assert_code(0).json();
    assert_eq!(findings(&partial), findings(&live));
    assert!(skipped_logs(&partial).unwrap().contains("console-operator-1"), "{partial:#}");

    let rules = json!([{"apiGroups": ["config.openshift.io"], "resources": ["*"], "verbs": ["get", "list"]}]);
    let without_pods = timeline.kubeconfig(plane.user("no-pods").allow(&rules).kubeconfig());
    assert!(
        skipped_logs(&without_pods.run().assert_code(1).json())
            .unwrap()
            .contains("may not list pods")
    );
}

//! Credentials that change while a plugin runs, and where they may go.

use std::fs;
use std::io::Write;
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use harness::{ControlPlane, Identity, Leaf, Pki, Plugin, User, eventually};
use serde_json::{Value, json};

use crate::connection::read_head;
use crate::kubeconfigs::{credential, exec};
use crate::{plugin, write};

fn reader(plane: &ControlPlane, name: &str) -> User {
    let verbs = ["get", "list", "watch"];
    plane.token_user(name).allow(&json!([{"apiGroups": ["*"], "resources": ["*"], "verbs": verbs}]))
}

fn log_in(plugin: &Plugin, plane: &ControlPlane, user: Value) -> Plugin {
    let cluster =
        json!({"server": plane.url(), "certificate-authority": plane.dir().join("ca.crt")});
    let config = json!({
        "current-context": "c",
        "contexts": [{"name": "c", "context": {"cluster": "c", "user": "u"}}],
        "clusters": [{"name": "c", "cluster": cluster}],
        "users": [{"name": "u", "user": user}],
    });
    plugin.kubeconfig(write(plugin, "config", config.to_string()))
}

/// Its helper grants each of these in turn, and then stays at the last.
fn with_helper(plugin: &Plugin, plane: &ControlPlane, grants: &[Value]) -> Plugin {
    let lines: Vec<String> = grants.iter().map(|it| credential(it.clone()).to_string()).collect();
    write(plugin, "grants", lines.join("\n") + "\n");
    write(plugin, "runs", "");
    let script = "PATH=/usr/bin:/bin; echo >>runs; head -n $(wc -l <runs) grants | tail -n 1";
    log_in(plugin, plane, json!({"exec": exec(script)}))
}

fn runs(plugin: &Plugin) -> usize {
    fs::read(plugin.dir().join("runs")).unwrap().len()
}

fn token(token: &str) -> Value {
    json!({"token": token})
}

#[test]
fn a_helper_runs_once_and_again_after_a_401() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    let robot = reader(&plane, "robot");
    let certificate =
        |it: &Identity| json!({"clientCertificateData": it.cert_pem, "clientKeyData": it.key_pem});
    let stranger = Pki::new("other").issue(&Leaf::new("admin").client());
    let admin = certificate(plane.admin().identity());
    for (grants, expected_runs) in [
        (vec![token(robot.token())], 1),
        (vec![json!({"token": robot.token(), "expirationTimestamp": "2200-01-01T00:00:00Z"})], 1),
        (vec![token("CANARY"), token(robot.token())], 2),
        (vec![admin.clone()], 1),
        (vec![certificate(&stranger), admin], 2),
    ] {
        let audit = with_helper(&plugin("csr-audit"), &plane, &grants);
        let output = audit.arg("-v").run();
        output.assert_code(0).assert_lacks("CANARY").assert_lacks(robot.token());
        assert_eq!(runs(&audit), expected_runs, "{output}");
        let logged = format!("GET {}/api/v1/nodes?limit=2000: 200 OK (", plane.url());
        output.assert_stderr(&logged).assert_stderr("credential helper /bin/sh: done (");
    }

    let refused = with_helper(&plugin("csr-audit"), &plane, &[token("CANARY")]);
    refused.run().assert_code(1).assert_stderr("log in again").assert_lacks("GET ");
    assert_eq!(runs(&refused), 2);
}

/// The server looks at a token only as a watch opens, so this lasts until the next one: 30 seconds.
#[test]
fn record_loses_nothing_when_the_token_is_rotated() {
    const OPERATOR: &str = "/apis/config.openshift.io/v1/clusteroperators/dns";
    let Some(plane) = ControlPlane::start() else { return };
    let api = plane.api();
    let object = |kind: &str, name: &str| json!({"apiVersion": "config.openshift.io/v1", "kind": kind, "metadata": {"name": name}, "spec": {}});
    let mut version = object("ClusterVersion", "version");
    version["spec"]["clusterID"] = "one".into();
    api.create(&version);
    api.create(&object("ClusterOperator", "dns"));
    let (old, new) = (reader(&plane, "old"), reader(&plane, "new"));

    let record = || plugin("upgrade-history").args(["record", "ledger.jsonl", "-v=6"]);
    let by_helper = with_helper(&record(), &plane, &[token(old.token()), token(new.token())]);
    let by_file = log_in(&record(), &plane, json!({"tokenFile": "token"}));
    write(&by_file, "token", old.token());
    let mut recorders = [&by_helper, &by_file].map(|plugin| (plugin, plugin.spawn()));
    recorders.iter_mut().for_each(|(_, running)| running.wait_for("Recording 1 operator"));

    write(&by_file, "token", new.token());
    api.delete("/api/v1/namespaces/default/serviceaccounts/old");
    let mut steps = Vec::new();
    let mut step = || {
        steps.push(format!("step-{:04}", steps.len()));
        let versions = json!([{"name": "operator", "version": steps.last()}]);
        api.patch_status(OPERATOR, &json!({"status": {"versions": versions}}));
        std::thread::sleep(Duration::from_millis(40));
    };
    let has_gone_on = |log: String| {
        let is_watch =
            |line: &str| line.contains("/clusteroperators?watch") && line.contains(": 200");
        log.contains(": 401") && log.lines().filter(|line| is_watch(line)).count() > 1
    };
    eventually("a watch opens after the old token was refused", || {
        step();
        recorders.iter().all(|(_, running)| has_gone_on(running.stderr()))
    });
    (0..10).for_each(|_| step());

    for (plugin, mut running) in recorders {
        let ledger = || fs::read_to_string(plugin.dir().join("ledger.jsonl")).unwrap();
        eventually("the last step is recorded", || ledger().contains(steps.last().unwrap()));
        running.signal("TERM");
        let output = running.wait();
        output.assert_code(0).assert_lacks("Not recording");
        let (ledger, said) = (ledger(), output.stderr);
        let lost: Vec<_> = steps.iter().filter(|step| !ledger.contains(*step)).collect();
        assert!(lost.is_empty(), "{lost:?}");
        assert!(
            [&old, &new]
                .iter()
                .all(|it| !ledger.contains(it.token()) && !said.contains(it.token()))
        );
    }
    assert_eq!(runs(&by_helper), 2);
}

/// Stands in for Thanos: it answers 7 to this token alone, and keeps the requests that it got.
fn thanos(identity: Identity, token: &str) -> (String, Arc<Mutex<String>>) {
    let key = rustls::pki_types::PrivatePkcs8KeyDer::from(identity.key_der);
    #[allow(deprecated, reason = "ring is the one provider here")]
    let config = rustls::ServerConfig::builder().with_no_client_auth();
    let config =
        Arc::new(config.with_single_cert(vec![identity.cert_der.into()], key.into()).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, heads) = (listener.local_addr().unwrap(), Arc::new(Mutex::new(String::new())));
    let (token, kept) = (token.to_owned(), heads.clone());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let connection = rustls::ServerConnection::new(config.clone()).unwrap();
            let mut stream = rustls::StreamOwned::new(connection, socket);
            let head = read_head(&mut stream);
            kept.lock().unwrap().push_str(&head);
            let series =
                json!({"metric": {"__name__": "mapi_current_pending_csr"}, "value": [1, "7"]});
            let body =
                json!({"status": "success", "data": {"resultType": "vector", "result": [series]}});
            let (status, body) = (if head.contains(&token) { 200 } else { 401 }, body.to_string());
            let head = format!(
                "HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {}",
                body.len()
            );
            let _ = write!(stream, "{head}\r\n\r\n{body}").and_then(|()| stream.flush());
        }
    });
    (address.to_string(), heads)
}

#[test]
fn thanos_is_trusted_and_logged_in_to_like_the_api_server() {
    let Some(plane) = ControlPlane::start() else { return };
    let (api, robot, next) = (plane.api(), reader(&plane, "robot"), reader(&plane, "next"));
    let (ingress, public) = (Pki::new("ingress"), Pki::new("public"));
    let leaf = |name: &str| Leaf::new("thanos").sans([name]).server();
    let [from, until] =
        ["2020-01-01T00:00:00Z", "2021-01-01T00:00:00Z"].map(|it| it.parse().unwrap());
    let here = leaf("127.0.0.1");
    let (pinned, expired) =
        (Pki::new("gone").issue(&here), ingress.issue(&here.clone().valid(from, until)));
    let bundle = [&pinned, &expired, ingress.ca()].map(|it| it.cert_pem.as_str()).concat();
    let route = api.create(&json!({"apiVersion": "route.openshift.io/v1", "kind": "Route",
        "metadata": {"name": "thanos-querier", "namespace": "openshift-monitoring"}, "spec": {}}));
    api.create(&json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {"ca-bundle.crt": bundle},
        "metadata": {"name": "default-ingress-cert", "namespace": "openshift-config-managed"}}));
    api.create(&json!({"apiVersion": "config.openshift.io/v1", "kind": "ClusterVersion",
        "metadata": {"name": "version"}, "spec": {"clusterID": "one"}}));
    let audit = plugin("csr-audit").args(["-ojson", "-v=6"]);
    let audit = audit.env("SSL_CERT_FILE", write(&audit, "roots", &public.ca().cert_pem));
    write(&audit, "bundle", &bundle);

    let unknown = Some("signed by an unknown authority");
    // The refusal of the route, and of --metrics-url with the same bundle as --metrics-ca.
    for (identity, refusals) in [
        (ingress.issue(&here), [None; 2]),
        (pinned, [None; 2]),
        (public.issue(&here), [None, unknown]),
        (Pki::new("stranger").issue(&here), [unknown; 2]),
        (expired, [Some("expired at 2021"); 2]),
        (ingress.issue(&leaf("other.test")), [Some("is not valid for the name"); 2]),
        (public.issue(&leaf("other.test")), [Some("is not valid for the name"), unknown]),
    ] {
        // It wants a newer token than the API server does.
        let (address, heads) = thanos(identity, next.token());
        api.patch(&route, &json!({"spec": {"host": address}}));
        let url = format!("--metrics-url=https://{address}/api/v1/query?key=CANARY");
        let flags = [vec![], vec![&*url, "--metrics-ca=bundle", "--metrics-send-token"]];
        for (flags, refusal) in flags.iter().zip(refusals) {
            let audit = with_helper(&audit, &plane, &[token(robot.token()), token(next.token())]);
            let output = audit.args(flags).run();
            output
                .assert_stderr(&format!("GET https://{address}/api/v1/query: "))
                .assert_lacks("CANARY");
            let heard = std::mem::take(&mut *heads.lock().unwrap());
            match refusal {
                None => assert_eq!(output.json()["pendingMetric"]["reported"], 7, "{output}"),
                Some(words) => {
                    assert_eq!((&*heard, output.stdout.contains(words)), ("", true), "{output}")
                }
            }
            assert_eq!(runs(&audit), if refusal.is_none() { 2 } else { 1 });
        }
    }
}

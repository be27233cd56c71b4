//! On a real API server: Secrets, bundles and webhooks, and what each role shows.

use base64::prelude::{BASE64_STANDARD, Engine};
use harness::{ControlPlane, Identity, Leaf, Pki, Plugin, root};
use serde_json::{Value, json};

use crate::{AGENT, BIN, certificate, in_days};

pub fn tls_secret(namespace: &str, name: &str, identity: &Identity) -> Value {
    json!({
        "apiVersion": "v1", "kind": "Secret", "type": "kubernetes.io/tls",
        "metadata": {"namespace": namespace, "name": name},
        "data": {
            "tls.crt": BASE64_STANDARD.encode(&identity.cert_pem),
            "tls.key": BASE64_STANDARD.encode(&identity.key_pem),
        },
    })
}

pub fn bundle(namespace: &str, name: &str, pem: &str) -> Value {
    let metadata = json!({"namespace": namespace, "name": name});
    json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"ca-bundle.crt": pem}})
}

pub fn ingress_controller(secret: &str, domain: &str) -> Value {
    json!({
        "apiVersion": "operator.openshift.io/v1", "kind": "IngressController",
        "metadata": {"namespace": "openshift-ingress-operator", "name": "default"},
        "spec": {"defaultCertificate": {"name": secret}}, "status": {"domain": domain},
    })
}

/// It guards a kind that no test makes, so the API server never calls it.
pub fn webhook(ca_bundle: &str) -> Value {
    json!({
        "apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration",
        "metadata": {"name": "policy"},
        "webhooks": [{
            "name": "policy.example.test", "sideEffects": "None", "admissionReviewVersions": ["v1"],
            "rules": [{"apiGroups": ["batch"], "apiVersions": ["v1"], "resources": ["cronjobs"], "operations": ["CREATE"]}],
            "clientConfig": {"caBundle": BASE64_STANDARD.encode(ca_bundle), "service": {"namespace": "policy", "name": "hook"}},
        }],
    })
}

#[test]
fn the_read_role_shows_the_ingress_certificate_and_the_admin_role_the_rest() {
    let Some(plane) = ControlPlane::start() else { return };
    let (api, pki) = (plane.api(), Pki::new("example-ca"));
    let apps = pki
        .issue(&Leaf::new("apps").sans(["*.apps.example.test"]).valid(in_days(-355), in_days(10)));
    let late = pki.issue(&Leaf::new("kubelet-client").valid(in_days(-26), in_days(4)));
    let hook = pki.issue(&Leaf::new("hook").sans(["hook.policy.svc"]));
    let mut opaque = tls_secret("openshift-ingress", "apps-tls", &apps);
    opaque["type"] = "Opaque".into();
    let mut unrelated = tls_secret("shop", "database", &late);
    unrelated["type"] = "Opaque".into();
    for object in [
        ingress_controller("apps-tls", "apps.example.test"),
        opaque,
        unrelated,
        bundle("openshift-config-managed", "default-ingress-cert", &apps.cert_pem),
        tls_secret("openshift-kube-apiserver", "kubelet-client", &late),
        tls_secret("policy", "hook-tls", &hook),
        tls_secret(
            "shop",
            "web-tls",
            &pki.issue(&Leaf::new("web").valid(in_days(-91), in_days(-1))),
        ),
        webhook(&Pki::new("example-ca").ca().cert_pem),
    ] {
        api.create(&object);
    }
    let roles = std::fs::read_to_string(root().join("docs/rbac/cert-audit-read.yaml")).unwrap();
    let read_only = Vec::from_iter(
        roles.split("---\n").filter(|role| !role.contains("name: cert-audit-admin")),
    );
    std::fs::write(plane.dir().join("read.yaml"), read_only.join("---\n")).unwrap();
    let reader = plane.user("reader").allow_manifests(plane.dir().join("read.yaml"));
    let admin =
        plane.user("auditor").allow_manifests(root().join("docs/rbac/cert-audit-read.yaml"));
    let (run, mark) = (Plugin::new(BIN).args(["-o", "json"]), plane.mark());

    let without = run.kubeconfig(reader.kubeconfig()).run();
    assert_eq!(
        (without.code, without.codes(), without.skipped()),
        (0, vec!["cert-expiring".into()], vec!["secrets".into()])
    );
    without.assert_stdout("secret/openshift-ingress/apps-tls").assert_stdout("cert-audit-admin");
    run.kubeconfig(reader.kubeconfig())
        .args(["-n", "shop"])
        .run()
        .assert_code(1)
        .assert_stderr("may not list secrets");

    let with = run.kubeconfig(admin.kubeconfig()).arg("--save=saved.tar.gz").run();
    let codes = ["signer-not-trusted", "rotation-overdue", "cert-expiring", "other-certs-expire"];
    assert_eq!(with.assert_code(3).codes(), codes);
    assert_eq!(
        certificate(&with, "secret/openshift-kube-apiserver/kubelet-client")["renewal"],
        "overdue"
    );
    assert_eq!(certificate(&with, "kubeconfig")["renewal"], "manual");
    with.assert_lacks("shop/database");
    let saved = run.args(["-f", "saved.tar.gz"]).run();
    assert_eq!(
        (saved.codes(), &saved.json()["certificates"]),
        (with.codes(), &with.json()["certificates"])
    );

    let secrets = json!([{"apiGroups": [""], "resources": ["secrets"], "verbs": ["list"]}]);
    let owner = plane.user("owner").allow_in("shop", &secrets);
    let own = run.kubeconfig(owner.kubeconfig()).args(["-n", "shop"]).run();
    assert_eq!(own.assert_code(3).codes(), ["cert-expired"]);
    assert_eq!(own.json()["errors"], json!([]));
    assert!(plane.writes_by(AGENT, mark).is_empty());
}

#[test]
fn a_cluster_with_nothing_but_its_api_server_is_healthy() {
    let Some(plane) = ControlPlane::options().without_openshift().start() else { return };
    let run =
        Plugin::new(BIN).kubeconfig(plane.kubeconfig()).args(["-o", "json", "--fail-on=warning"]);
    let plain = run.run();
    assert_eq!((plain.code, plain.codes(), plain.skipped()), (0, vec![], vec![]), "{plain}");
    let served = format!("served/{}", plane.url().trim_start_matches("https://"));
    assert_eq!(certificate(&plain, &served)["usedBy"], "kube-apiserver");

    // A login of one day is no news.
    let brief =
        Leaf::new("jo").organization("system:masters").client().valid(in_days(0), in_days(1));
    let (certificate, key) = plane.pki().issue(&brief).write(plane.dir(), "jo");
    let kubeconfig = plane.token_user("jo").kubeconfig();
    let login = run
        .kubeconfig(kubeconfig)
        .arg("--client-certificate")
        .arg(certificate)
        .arg("--client-key")
        .arg(key);
    assert_eq!(login.run().assert_code(0).json()["firstManualExpiry"], Value::Null);
}

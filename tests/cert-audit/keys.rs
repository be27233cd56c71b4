//! A private key stands in each place where one can be. None may reach an output or an archive.

use std::io::Read;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use harness::{ControlPlane, Identity, Leaf, Pki, Plugin};
use serde_json::{Value, json};

use crate::live::{bundle, ingress_controller, tls_secret, webhook};
use crate::{BIN, cluster_triage, in_days};

const FORMATS: [&str; 6] = ["table", "wide", "json", "yaml", "markdown", "prometheus"];

/// Each has expired, so that findings tell of them.
fn identity(pki: &Pki, name: &str) -> Identity {
    pki.issue(&Leaf::new(name).sans(["hook.policy.svc"]).valid(in_days(-366), in_days(-1)))
}

/// A certificate between two copies of a key, after a line that shifts its base64.
fn around(identity: &Identity, key: &str) -> String {
    format!("Bag Attributes\n{key}{}{key}", identity.cert_pem)
}

fn objects(pki: &Pki, key: &str) -> Vec<Value> {
    let encoded = BASE64_STANDARD.encode(key);
    let bare: String = key.lines().filter(|line| !line.starts_with('-')).collect();
    let annotations = json!({
        "kubectl.kubernetes.io/last-applied-configuration": json!({"data": {"tls.key": encoded}}).to_string(),
        "openshift.io/token-secret.value": bare,
        "openshift.io/owning-component": key,
        "auth.openshift.io/certificate-not-after": key,
        "cert-manager.io/certificate-name": encoded,
    });
    let mut secret = tls_secret("openshift-ingress", "apps-tls", &identity(pki, "apps"));
    secret["data"] = json!({
        "tls.crt": BASE64_STANDARD.encode(around(&identity(pki, "apps"), key)),
        "tls.key": encoded, "ca.crt": encoded, "key.crt": BASE64_STANDARD.encode(&bare), "keystore": encoded,
    });
    let with_key = |name| around(&identity(pki, name), key);
    let mut own_ca = bundle("openshift-config", "custom-ca", &with_key("proxy"));
    own_ca["data"]["ca.key"] = bare.into();
    own_ca["binaryData"] = json!({"store": encoded});
    let api_service = json!({
        "apiVersion": "apiregistration.k8s.io/v1", "kind": "APIService", "metadata": {"name": "v1.example.test"},
        "spec": {
            "group": "example.test", "version": "v1", "groupPriorityMinimum": 1, "versionPriority": 1,
            "service": {"namespace": "policy", "name": "none"}, "caBundle": BASE64_STANDARD.encode(with_key("api")),
        },
    });
    let proxy = json!({
        "apiVersion": "config.openshift.io/v1", "kind": "Proxy", "metadata": {"name": "cluster"},
        "spec": {"trustedCA": {"name": "custom-ca"}},
    });
    let mut all = vec![
        secret,
        own_ca,
        proxy,
        bundle("openshift-config-managed", "default-ingress-cert", &with_key("published")),
        bundle("openshift-config-managed", "kube-apiserver-client-ca", &with_key("client-ca")),
        ingress_controller("apps-tls", "apps.example.test"),
        webhook(&with_key("hook")),
        api_service,
    ];
    all.iter_mut().for_each(|object| object["metadata"]["annotations"] = annotations.clone());
    all
}

fn write_files(folder: &Path, pki: &Pki, key: &str) {
    let encoded = BASE64_STANDARD.encode(key);
    let with_key = |name| around(&identity(pki, name), key);
    let kubeconfig = |name| {
        format!(
            "apiVersion: v1\nclusters:\n- name: a\n  cluster:\n    server: https://192.0.2.10:6443\n    \
             certificate-authority-data: {}\nkind: Config\nusers:\n- name: a\n  user:\n    \
             client-certificate-data: {}\n    client-key-data: {encoded}\n    token: {encoded}\n",
            BASE64_STANDARD.encode(around(pki.ca(), key)),
            BASE64_STANDARD.encode(with_key(name)),
        )
    };
    let cut = identity(pki, "cut").cert_pem;
    for (path, text) in [
        ("etc/kubernetes/pki/apiserver.crt", with_key("kube-apiserver")),
        ("etc/kubernetes/pki/apiserver.key", key.to_owned()),
        ("etc/kubernetes/pki/etcd/peer.crt", with_key("cp-1")),
        ("etc/kubernetes/pki/only-a-key.crt", key.to_owned()),
        ("etc/kubernetes/pki/cut.crt", format!("{}\n{key}", &cut[..120])),
        ("etc/kubernetes/admin.conf", kubeconfig("admin")),
        (
            "etc/kubernetes/scheduler.conf",
            kubeconfig("scheduler").replace("    token:", "token: ["),
        ),
        ("var/lib/kubelet/pki/kubelet-client-current.pem", with_key("system:node:cp-1")),
        ("var/lib/rancher/k3s/agent/client-kubelet.crt", with_key("system:node:edge")),
    ] {
        std::fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
        std::fs::write(folder.join(path), text).unwrap();
    }
}

/// Whether a text has a piece of the key, as it is or below any layers of base64.
fn has_key(text: &str, key: &str) -> bool {
    // The first line is mostly the same in every key of one type.
    let piece = &key.lines().nth(2).unwrap()[..24];
    let text = text.replace("\\n", "\n");
    let runs = text.split(|c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c));
    text.contains(piece)
        || runs.filter(|run| run.len() > 80).any(|run| {
            let decoded = BASE64_STANDARD.decode(&run[..run.len() / 4 * 4]).unwrap_or_default();
            has_key(&String::from_utf8_lossy(&decoded), key)
        })
}

/// Gives what the archive holds.
fn assert_no_key(run: &Plugin, key: &str) -> String {
    for format in FORMATS {
        let output = run.args(["-v=9", "-o", format]).run();
        assert!(!has_key(&output.assert_code(3).to_string(), key), "{output}");
    }
    run.arg("--save=saved.tar.gz").run().assert_code(3);
    let path = run.dir().join("saved.tar.gz");
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(std::fs::File::open(&path).unwrap())
        .read_to_end(&mut bytes)
        .unwrap();
    std::fs::remove_file(path).unwrap();
    let archive = String::from_utf8_lossy(&bytes).into_owned();
    assert!(!has_key(&archive, key), "{archive}");
    archive
}

#[test]
fn no_key_of_a_file_is_printed_or_saved() {
    let pki = Pki::new("ca");
    let key = &identity(&pki, "key").key_pem;
    let run = Plugin::new(BIN);
    let input = run.dir().join("input");
    write_files(&input, &pki, key);
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects(&pki, key)});
    std::fs::write(input.join("objects.json"), list.to_string()).unwrap();
    for (path, bytes) in harness::files(&input) {
        assert!(has_key(&String::from_utf8_lossy(&bytes), key), "the search misses {path}");
    }

    for run in [run.arg("-f").arg(&input), cluster_triage().arg("-f").arg(&input)] {
        let archive = assert_no_key(&run, key);
        for read in
            ["admin.conf", "kubelet-client-current.pem", "apps-tls", "custom-ca", "v1.example.test"]
        {
            assert!(archive.contains(read), "{read} was not read");
        }
    }
    assert_no_key(&run.arg("--pki-dir").arg(&input), key);
    let named = [
        "etc/kubernetes/pki/apiserver.key",
        "etc/kubernetes/pki/apiserver.crt",
        "etc/kubernetes/admin.conf",
    ];
    assert_no_key(&run.args(named.map(|name| format!("--from=input/{name}"))), key);
}

#[test]
fn no_key_of_a_cluster_is_printed_or_saved() {
    let Some(plane) = ControlPlane::start() else { return };
    let key = &plane.admin().identity().key_pem.clone();
    for object in objects(&Pki::new("ca"), key) {
        plane.api().create(&object);
    }
    for plugin in [Plugin::new(BIN).arg("-A"), cluster_triage()] {
        let archive = assert_no_key(&plugin.kubeconfig(plane.kubeconfig()), key);
        assert!(archive.contains("apps-tls") && archive.contains("handshake"));
    }
}

/// The time of its last reading shows whether a file was opened.
#[cfg(target_os = "linux")]
#[test]
fn no_key_file_is_opened() {
    use std::fs::{File, FileTimes};
    use std::time::SystemTime;

    let pki = Pki::new("ca");
    let folder = Plugin::new(BIN);
    let (certificate, key) = identity(&pki, "api").write(folder.dir(), "apiserver");
    let cfssl = folder.dir().join("peer-key.pem");
    std::fs::copy(&key, &cfssl).unwrap();
    let files = [certificate, key, cfssl];
    let was_read =
        |path: &Path| path.metadata().unwrap().accessed().unwrap() > SystemTime::UNIX_EPOCH;
    for run in [folder.arg("--pki-dir"), folder.arg("-f"), cluster_triage().arg("-f")] {
        for path in &files {
            let long_ago = FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH);
            File::open(path).unwrap().set_times(long_ago).unwrap();
        }
        run.arg(folder.dir()).run().assert_code(3);
        if !was_read(&files[0]) {
            return harness::programs::skip(
                "the file system keeps no access times",
                "set TMPDIR to one that does",
            );
        }
        assert!(!was_read(&files[1]) && !was_read(&files[2]));
    }
}

//! What the plugins have in common, tested on the real binaries. Cargo builds those for the
//! plugins' own tests, so run this with `--workspace`, or after `cargo build`.

mod architecture;
mod bundles;
mod command_line;
mod connection;
mod credentials;
mod dump_logs;
mod generated;
mod hard_input;
mod input_forms;
mod kubeconfigs;
mod proxies;
mod saving;
mod secrets;
mod several_dumps;
mod stored;

use std::path::PathBuf;

use base64::Engine;
use harness::{Leaf, Output, Plugin, files};
use serde_json::{Value, json};

const PLUGINS: [&str; 6] =
    ["csr-audit", "etcd-sans", "upgrade-history", "fallback", "workload-trace", "cert-audit"];

fn binary(name: &str) -> PathBuf {
    let test = std::env::current_exe().unwrap();
    let path = test.ancestors().nth(2).unwrap().join(format!("kubectl-{name}"));
    assert!(path.exists(), "{} is not built: run `cargo build` first", path.display());
    path
}

fn plugin(name: &str) -> Plugin {
    Plugin::new(binary(name))
}

fn demo(name: &str) -> PathBuf {
    harness::root().join("tests/examples/demo").join(name)
}

fn encode(text: impl AsRef<[u8]>) -> String {
    base64::prelude::BASE64_STANDARD.encode(text)
}

/// A pending serving request of this node.
fn csr(node: &str) -> Value {
    let user = format!("system:node:{node}");
    json!({
        "apiVersion": "certificates.k8s.io/v1",
        "kind": "CertificateSigningRequest",
        "metadata": {"name": format!("csr-{node}"), "creationTimestamp": "2025-03-01T10:00:00Z"},
        "spec": {
            "request": encode(Leaf::new(&user).organization("system:nodes").sans([node]).request()),
            "signerName": "kubernetes.io/kubelet-serving",
            "usages": ["digital signature", "server auth"],
            "username": user,
            "groups": ["system:nodes", "system:authenticated"],
        },
    })
}

fn list(items: impl IntoIterator<Item = Value>) -> Value {
    json!({"apiVersion": "v1", "items": items.into_iter().collect::<Vec<_>>(), "kind": "List"})
}

/// Writes a file below the plugin's working directory.
fn write(plugin: &Plugin, path: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = plugin.dir().join(path);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, content).unwrap();
    path
}

fn tar(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        archive.append_data(&mut header, path, &content[..]).unwrap();
    }
    archive.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}

fn request_names(output: &Output) -> Vec<String> {
    let report = output.json();
    let requests = report["requests"].as_array().into_iter().flatten();
    requests.map(|request| request["name"].as_str().unwrap().to_owned()).collect()
}

//! Archives and manifests against krew's rules. Short text files stand in for the binaries.

use std::collections::BTreeSet;
use std::fs;
use std::io::Read;
use std::path::Path;

use harness::{Output, Plugin, programs};
use serde_json::Value;

use crate::{PLUGINS, xtask};

const BASE: &str = "https://downloads.example/v";

const TARGETS: [(&str, &str, &str); 6] = [
    ("x86_64-unknown-linux-musl", "linux", "amd64"),
    ("aarch64-unknown-linux-gnu", "linux", "arm64"),
    ("x86_64-apple-darwin", "darwin", "amd64"),
    ("aarch64-apple-darwin", "darwin", "arm64"),
    ("x86_64-pc-windows-msvc", "windows", "amd64"),
    ("aarch64-pc-windows-msvc", "windows", "arm64"),
];

/// Packs files that hold their own plugin's name and target.
fn dist(xtask: &Plugin, target: &str) -> Output {
    let suffix = if target.contains("windows") { ".exe" } else { "" };
    for plugin in PLUGINS {
        let binary = xtask.dir().join(format!("kubectl-{plugin}{suffix}"));
        fs::write(binary, format!("{plugin} {target}")).unwrap();
    }
    let dist = xtask.args(["dist", "--from=.", "--out=out", "--target", target]);
    dist.arg(format!("--base-url={BASE}/")).run()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// The name, mode and content of each entry. krew refuses links.
fn unpack(archive: &Path) -> Vec<(String, u32, String)> {
    let gzip = flate2::read::GzDecoder::new(fs::File::open(archive).unwrap());
    let mut archive = tar::Archive::new(gzip);
    let mut files = Vec::new();
    for entry in archive.entries().unwrap() {
        let mut entry = entry.unwrap();
        assert!(entry.header().entry_type().is_file());
        let mut content = String::new();
        entry.read_to_string(&mut content).unwrap();
        let name = entry.path().unwrap().display().to_string();
        files.push((name, entry.header().mode().unwrap(), content));
    }
    files
}

#[test]
fn manifests_of_all_platforms_pass_krews_rules() {
    let Some(sha256sum) = programs::require("sha256sum") else {
        return;
    };
    let xtask = xtask();
    for (target, ..) in TARGETS {
        dist(&xtask, target).assert_code(0);
    }
    let out = xtask.dir().join("out");
    let sha256sum = Plugin::new(sha256sum).current_dir(&out);
    let checked = sha256sum.args(["-c", "SHA256SUMS"]).run();
    assert_eq!(checked.assert_code(0).stdout.lines().count(), PLUGINS.len() * TARGETS.len());
    let sums = fs::read_to_string(out.join("SHA256SUMS")).unwrap();
    let licence = fs::read_to_string(harness::root().join("LICENSE")).unwrap();

    for plugin in PLUGINS {
        let yaml = fs::read_to_string(out.join(format!("{plugin}.yaml"))).unwrap();
        let manifest: Value = serde_saphyr::from_str(&yaml).unwrap();
        assert_eq!(manifest["apiVersion"], "krew.googlecontainertools.github.com/v1alpha2");
        assert_eq!(manifest["kind"], "Plugin");
        assert_eq!(manifest["metadata"]["name"], plugin);
        let spec = &manifest["spec"];
        assert_eq!(spec["version"], concat!("v", env!("CARGO_PKG_VERSION")));
        let summary = text(&spec["shortDescription"]);
        assert!(!summary.is_empty() && !summary.contains(['\r', '\n']));
        assert!(text(&spec["caveats"]).contains(&format!("kubectl {plugin} setup")));

        // One download per platform, so no two selectors overlap.
        let downloads = spec["platforms"].as_array().unwrap();
        assert_eq!(downloads.len(), TARGETS.len());
        for (download, (target, os, arch)) in downloads.iter().zip(TARGETS) {
            let selector = serde_json::json!({"matchLabels": {"os": os, "arch": arch}});
            assert_eq!(download["selector"], selector);
            let fields: BTreeSet<&str> =
                download.as_object().unwrap().keys().map(|k| &**k).collect();
            assert_eq!(fields, ["bin", "selector", "sha256", "uri"].into());

            let file = text(&download["uri"]).strip_prefix(&format!("{BASE}/")).unwrap();
            let sha256 = text(&download["sha256"]);
            assert!(sums.lines().any(|line| line == format!("{sha256}  {file}")));
            assert_eq!(sha256, sha256.to_lowercase());

            let bin = text(&download["bin"]);
            assert_eq!(bin.ends_with(".exe"), os == "windows");
            let expected = [
                (bin.into(), 0o755, format!("{plugin} {target}")),
                ("LICENSE".into(), 0o644, licence.clone()),
            ];
            assert_eq!(unpack(&out.join(file)), expected);
        }
    }
}

#[test]
fn the_same_binaries_give_the_same_checksums() {
    let sums = || {
        let xtask = xtask();
        dist(&xtask, TARGETS[0].0).assert_code(0);
        fs::read_to_string(xtask.dir().join("out/SHA256SUMS")).unwrap()
    };
    assert_eq!(sums(), sums());
}

#[test]
fn mistakes_are_named() {
    let xtask = xtask();
    dist(&xtask, "s390x-unknown-linux-gnu")
        .assert_code(1)
        .assert_stderr("s390x-unknown-linux-gnu is not");
    let manifests = xtask.args(["manifests", "--out=."]);
    manifests.run().assert_code(1).assert_stderr("no archive of cluster-triage");
    let without_scheme = manifests.arg("--base-url=downloads.example");
    without_scheme.run().assert_code(1).assert_stderr("https://");
    let install = xtask.args(["install", "--root=root", "--from=nowhere"]);
    install.run().assert_code(1).assert_stderr("nowhere/kubectl-cluster-triage");
    assert!(!xtask.dir().join("root").exists());
}

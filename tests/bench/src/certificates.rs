//! cert-audit on many TLS Secrets, against a real API server.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use harness::{ControlPlane, Leaf, Pki};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use crate::live::in_parallel;
use crate::measure::{Bench, Goal, Memory, row};

const EXPIRED: usize = 20;
const NAMESPACES: usize = 100;
/// That of an RSA key of 2048 bits, as PEM. Neither side parses it.
const KEY_BYTES: usize = 1700;
const OURS: &str = "kubectl-cert-audit -A -o json";
const PEER: &str = r#"kubectl get secrets -A -o json | jq -r '.items[].data["tls.crt"] // empty' |
    while read -r crt; do echo "$crt" | base64 -d | openssl x509 -noout -enddate -dateopt iso_8601; done"#;

pub fn audit(bench: &Bench, scale: usize) -> Result<()> {
    let plane =
        ControlPlane::options().untuned().start().context("the benchmark needs a control plane")?;
    std::fs::copy(plane.kubeconfig(), bench.dir().join("kubeconfig"))?;
    let (api, pki, count) = (plane.api(), Pki::new("example-ca"), 5000 * scale);
    let in_days = |days: i64| Timestamp::now() + SignedDuration::from_hours(24 * days);
    in_parallel(count, |number| {
        let host = format!("app-{number}.example.test");
        let days = if number < EXPIRED { -1 } else { 40 + number as i64 % 300 };
        let leaf =
            Leaf::new(&host).sans([&host]).server().valid(in_days(days - 365), in_days(days));
        let chain = pki.issue(&leaf).cert_pem + &pki.ca().cert_pem;
        let key = "k".repeat(KEY_BYTES);
        api.create(&json!({"apiVersion": "v1", "kind": "Secret", "type": "kubernetes.io/tls",
            "metadata": {"name": host, "namespace": format!("team-{}", number % NAMESPACES)},
            "data": {"tls.crt": BASE64_STANDARD.encode(chain), "tls.key": BASE64_STANDARD.encode(key)}}));
    });

    let (ours, peer) = bench.in_turn(OURS, PEER, 1)?;
    let report = ours.json()?;
    let findings = report["findings"].as_array().context("the report has no findings")?;
    ensure!(findings.len() == EXPIRED, "{} findings, and not {EXPIRED}", findings.len());
    let all = report["certificates"].as_array().context("the report has no certificates")?;
    let in_secrets = all.iter().filter(|own| own["location"].to_string().contains("secret/"));
    let as_openssl = |time: &str| format!("notAfter={}", time.replace('T', " "));
    let dates =
        Vec::from_iter(in_secrets.filter_map(|own| own["notAfter"].as_str().map(as_openssl)));
    ensure!(dates.len() == count, "{} certificates, and not {count}", dates.len());
    if let Some(peer) = &peer {
        let mut theirs = Vec::from_iter(peer.stdout.lines());
        theirs.sort_unstable();
        ensure!(dates == theirs, "the dates differ from openssl's");
    }
    let work = format!("`cert-audit -A` on {count} TLS Secrets, live");
    let peer_name = "`kubectl get secrets -A -o json` into `jq` and `openssl x509`";
    row(&work, &ours, peer_name, peer.as_ref(), Goal::faster(20.0).and(Memory::Under100Megabytes));
    Ok(())
}

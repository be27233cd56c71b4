//! Objects that may hold keys, cut down to their certificates.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use super::pattern::compile;
use super::plain::shapes::decode;
use crate::or_default;

/// These say who renews a Secret's certificate. Others may hold its key, or a token.
const RENEWAL_ANNOTATIONS: [&str; 5] = [
    "auth.openshift.io/certificate-not-after",
    "certificates.openshift.io/refresh-period",
    "service.alpha.openshift.io/originating-service-name",
    "service.beta.openshift.io/originating-service-name",
    "cert-manager.io/certificate-name",
];

/// The allow-list of the fields of a Secret or a ConfigMap.
#[derive(Serialize, Deserialize)]
struct Secret {
    metadata: SecretMeta,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    #[serde(default, deserialize_with = "or_default")]
    data: BTreeMap<String, Option<String>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SecretMeta {
    name: String,
    namespace: Option<String>,
    uid: Option<String>,
    resource_version: Option<String>,
    creation_timestamp: Option<String>,
    deletion_timestamp: Option<String>,
    labels: Option<BTreeMap<String, String>>,
    #[serde(default, deserialize_with = "or_default", skip_serializing_if = "BTreeMap::is_empty")]
    annotations: BTreeMap<String, Option<String>>,
}

/// A Secret's JSON with only the certificates under `*.crt` keys, and the marks of who renews them.
/// A `*.crt` value that holds none, as when a must-gather elided it, becomes empty.
pub fn secret(json: &str) -> serde_json::Result<String> {
    let mut secret: Secret = serde_json::from_str(json)?;
    secret.metadata.annotations.retain(|key, value| {
        RENEWAL_ANNOTATIONS.contains(&key.as_str()) && value.as_deref().is_some_and(is_name_or_time)
    });
    secret.data.retain(|key, _| key.ends_with(".crt"));
    for value in secret.data.values_mut() {
        *value = Some(encoded_certificates(value.as_deref().unwrap_or_default()));
    }
    let fields = serde_json::to_string(&secret)?;
    Ok(format!(r#"{{"apiVersion":"v1","kind":"Secret",{}"#, &fields[1..]))
}

fn is_name_or_time(value: &str) -> bool {
    value.len() <= 253 && value.chars().all(|c| c.is_ascii_alphanumeric() || "-.:".contains(c))
}

/// A ConfigMap's JSON with no annotations, and only the certificates of its values.
pub fn bundle(json: &str) -> serde_json::Result<String> {
    let mut map: Secret = serde_json::from_str(json)?;
    map.metadata.annotations.clear();
    for value in map.data.values_mut() {
        *value = value.as_deref().map(certificates);
    }
    map.data.retain(|_, pem| pem.as_ref().is_some_and(|pem| !pem.is_empty()));
    let fields = serde_json::to_string(&map)?;
    Ok(format!(r#"{{"apiVersion":"v1","kind":"ConfigMap",{}"#, &fields[1..]))
}

/// An object's JSON with only the certificates of each `caBundle`.
pub fn ca_bundles(json: &str) -> serde_json::Result<String> {
    static FIELD: LazyLock<Regex> =
        LazyLock::new(|| compile(r#""caBundle"[ \t\r\n]*:[ \t\r\n]*("(?:[^"\\]|\\.)*")"#));
    let cut = |found: &Captures| {
        let value: String = serde_json::from_str(&found[1]).unwrap_or_default();
        format!(r#""caBundle":"{}""#, encoded_certificates(&value))
    };
    Ok(FIELD.replace_all(json, cut).into_owned())
}

/// [`certificates`], from base64 and to base64.
pub fn encoded_certificates(base64: &str) -> String {
    let pem = decode(&base64.replace(['\n', '\r', ' '], "")).unwrap_or_default();
    BASE64_STANDARD.encode(certificates(&pem))
}

/// Only the `CERTIFICATE` blocks of a PEM text, which may also hold a key.
pub fn certificates(pem: &str) -> String {
    const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
    const END: &str = "-----END CERTIFICATE-----";
    pem.split(BEGIN)
        .skip(1)
        .filter_map(|rest| rest.split_once(END))
        .filter(|(body, _)| !body.contains('-'))
        .map(|(body, _)| format!("{BEGIN}{body}{END}\n"))
        .collect()
}

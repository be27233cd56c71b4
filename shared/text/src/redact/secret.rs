//! A Secret, cut down to its certificates.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};

use super::plain::shapes::decode;
use crate::or_default;

/// The allow-list of a Secret's fields.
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
}

/// A Secret's JSON with no annotations and, of its data, only the certificates under `*.crt` keys.
/// A `*.crt` value that holds none, as when a must-gather elided it, becomes empty.
pub fn secret(json: &str) -> serde_json::Result<String> {
    let mut secret: Secret = serde_json::from_str(json)?;
    secret.data.retain(|key, _| key.ends_with(".crt"));
    for value in secret.data.values_mut() {
        let pem = value.as_deref().and_then(decode).unwrap_or_default();
        *value = Some(BASE64_STANDARD.encode(certificates(&pem)));
    }
    let fields = serde_json::to_string(&secret)?;
    Ok(format!(r#"{{"apiVersion":"v1","kind":"Secret",{}"#, &fields[1..]))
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

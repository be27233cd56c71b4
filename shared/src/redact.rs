//! Keeps keys, tokens and passwords out of everything that is printed or saved.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use regex::{Captures, Regex};
use serde::{Deserialize, Serialize};

use crate::object::or_default;

/// What stands in place of a secret.
pub const MASK: &str = "xxxxx";

/// Each pattern's group is the secret. None can match across a JSON string's end or split an
/// escape, so masking works on JSON text, however often it was nested in other strings.
const SHAPES: [&str; 6] = [
    r#"://[^\s/:@"\\]*:((?:[^\s/"\\]|\\+u00[0-9a-f]{2})+)@"#,
    r"(-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----(?:[A-Za-z0-9+/=:, \t\r\n]|\\+[nrt]|-[A-Z0-9])*(?:-----END [A-Z0-9 ]*-----)?)",
    r"Bearer ([A-Za-z0-9._~+/=-]{6,})",
    r"sha256~([A-Za-z0-9_-]{16,})",
    r"eyJ([A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*)",
    r"(?:  |\\n|\n)(?:token|password): ([A-Za-z0-9._~+/=-]{6,})",
];

/// A pattern for the value of any key, flag or environment variable that ends in one of `labels`.
fn labelled(labels: &str) -> String {
    // Both quotes are bare, or both are escaped: else the second one ends the string around them.
    let json = |quote: &str, value: &str| {
        format!(r"{quote}(?:,\s*{quote}value{quote})? *:(?:[\s\[]|\\+n)*{quote}({value}+)")
    };
    let bare = json("\"", r#"(?:[^"\\]|\\.)"#);
    let nested = json(r#"(?:\\\\)*\\""#, r#"(?:[^"\\]|\\+[^"\\])"#);
    format!(r#"(?i-u:{labels})(?:{bare}|{nested}|=([^\s"'\\&]+))"#)
}

fn compile(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// Every pattern holds one of these, so most text is passed without compiling any.
fn may_hold_secret(text: &str) -> bool {
    const SIGNS: [&str; 12] = [
        "@",
        "PRIVATE KEY",
        "Bearer ",
        "sha256~",
        "eyJ",
        "oken",
        "OKEN",
        "assword",
        "ASSWORD",
        "lientSecret",
        "lient-secret",
        "SECRET",
    ];
    SIGNS.iter().any(|sign| text.contains(sign))
}

/// Masks URL passwords, tokens and PEM private keys, in plain text or in JSON text.
pub fn text(text: &str) -> Cow<'_, str> {
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        compile(&format!("{}|{}", SHAPES.join("|"), labelled("token|password|client-?secret")))
    });
    if !may_hold_secret(text) {
        return Cow::Borrowed(text);
    }
    mask(&SECRET, text)
}

fn mask<'a>(pattern: &Regex, text: &'a str) -> Cow<'a, str> {
    pattern.replace_all(text, |found: &Captures| {
        let whole = found.get_match();
        let secret = found.iter().skip(1).flatten().next().unwrap_or(whole);
        let (before, after) =
            (&text[whole.start()..secret.start()], &text[secret.end()..whole.end()]);
        format!("{before}{MASK}{after}")
    })
}

/// The last words of a key whose value is secret. So `token-auth-file` and `secretName` are not.
const SECRET_KEYS: [&str; 11] = [
    "token",
    "password",
    "passwd",
    "passphrase",
    "secret",
    "credential",
    "credentials",
    "api key",
    "access key",
    "secret key",
    "private key",
];

/// Whether a config key, a flag or a variable of this name holds a secret.
pub fn sounds_secret(key: &str) -> bool {
    let letters: String = key.chars().filter(char::is_ascii_alphabetic).collect();
    let letters = letters.to_ascii_lowercase();
    SECRET_KEYS.iter().any(|ending| letters.ends_with(&ending.replace(' ', "")))
}

/// [`text`], for what goes to disk. Whole objects are stored, so this also masks the value of each
/// key that [`sounds_secret`], and private keys inside base64, as a kubeconfig has them.
pub fn stored(json: &str) -> String {
    static LABELLED: LazyLock<Regex> =
        LazyLock::new(|| compile(&labelled(&SECRET_KEYS.join("|").replace(' ', "[-_]?"))));
    static ENCODED_PEM: LazyLock<Regex> =
        LazyLock::new(|| compile("LS0tLS1CRUdJTi[A-Za-z0-9+/=]+"));
    let masked = ENCODED_PEM.replace_all(json, |found: &Captures| match decode(&found[0]) {
        Some(pem) if pem.contains("PRIVATE KEY") => BASE64_STANDARD.encode(&*text(&pem)),
        Some(_) => found[0].to_owned(),
        None => MASK.to_owned(),
    });
    mask(&LABELLED, &text(&masked)).into_owned()
}

fn decode(base64: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&BASE64_STANDARD.decode(base64).ok()?).into_owned())
}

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
pub(crate) fn secret(json: &str) -> serde_json::Result<String> {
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

/// A decoding error without the value that it quotes, which may be a secret.
pub(crate) fn decode_error(error: &serde_json::Error) -> String {
    let mut message = error.to_string();
    // The position is in one object's JSON, which is not the file that the user has.
    if let Some(position) = message.rfind(" at line ").filter(|_| error.is_data()) {
        message.truncate(position);
    }
    match (message.find('"'), message.rfind('"')) {
        (Some(first), Some(last)) if first < last => {
            format!("{}{}", message[..first].trim_end(), &message[last + 1..])
        }
        _ => message,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    const KEY: &str = "-----BEGIN EC PRIVATE KEY-----\nCANARY+/==\n-----END EC PRIVATE KEY-----\n";

    #[test]
    fn secrets_are_masked_at_any_depth_of_json_in_json() {
        let secrets = [
            "http://joe:CANARY@proxy:3128",
            "http://joe:p@CANARY@proxy",
            "Authorization: Bearer CANARY.1",
            "oc login --token=CANARY",
            "sha256~CANARYCANARYCANARY",
            "eyJCANARYCANARY.eyJCANARYCANARY.CANARY",
            r#"{"bindPassword": "CANARY"}"#,
            r#"{"name":"API_TOKEN","value":"CANARY"}"#,
            r#"{"vault-api-key":["CANARY"]}"#,
            "--kms-secret=CANARY",
            r#"{"password": "a\tCANARY"}"#,
            "user:\n  token: CANARY",
            KEY,
            &BASE64_STANDARD.encode(KEY),
        ];
        for secret in secrets {
            let mut nested = secret.to_owned();
            for _ in 0..3 {
                nested = json!({"a": nested, "b": "kept"}).to_string();
                let masked = stored(&nested);
                assert_ne!(masked, nested);
                assert!(!masked.contains("CANARY"), "{masked}");
                assert_eq!(serde_json::from_str::<Value>(&masked).unwrap()["b"], "kept");
            }
        }
    }

    #[test]
    fn a_text_that_ends_like_a_secrets_key_leaves_json_valid() {
        for text in [
            r#"A_TOKEN","value":"#,
            r#"password":"#,
            r#"password":\"#,
            "\u{1e}yJaaaaaaaa.aaaaaaaa.a",
        ] {
            let masked: Value =
                serde_json::from_str(&stored(&json!([text, "kept"]).to_string())).unwrap();
            assert_eq!(masked[1], "kept");
        }
    }

    #[test]
    fn ordinary_text_is_left_alone() {
        let ordinary = [
            "quay.example:443/release@sha256:aa",
            "https://10.0.0.1:2380,https://joe@host",
            r#"{"automountServiceAccountToken":false,"serviceAccountToken":{"path":"token"}}"#,
            "invalid bearer token: expired",
        ];
        for line in ordinary {
            assert_eq!(text(line), line);
        }
    }

    #[test]
    fn a_secret_keeps_only_its_certificates() {
        let certificate = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
        let given = json!({
            "metadata": {"name": "s", "annotations": {"last-applied": "CANARY"}},
            "stringData": {"a.crt": "CANARY"},
            "data": {
                "tls.crt": BASE64_STANDARD.encode(format!("{KEY}{certificate}{KEY}")),
                "tls.key": BASE64_STANDARD.encode(KEY),
            },
        });
        let kept = secret(&given.to_string()).unwrap();
        assert!(!kept.contains("CANARY"));
        let kept: Value = serde_json::from_str(&kept).unwrap();
        assert_eq!(kept["data"], json!({"tls.crt": BASE64_STANDARD.encode(certificate)}));
    }
}

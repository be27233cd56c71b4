//! Keeps keys, tokens and passwords out of everything that is printed or saved.
//!
//! A value is masked before it is rendered, and never as part of a finished page.

mod aliases;
mod json;
mod keys;
mod masker;
mod names;
mod pattern;
mod plain;
mod secret;

use std::borrow::Cow;
use std::sync::LazyLock;

pub use aliases::Aliases;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use keys::Destination;
pub use keys::{is_secret_flag, sounds_secret};
pub use masker::MASK;
use masker::{Masker, changed};
use pattern::compile;
use plain::shapes::{decode, is_word};
pub use plain::url::ends_in_proxy;
use regex::{Captures, Regex};
pub use secret::{bundle, ca_bundles, certificates, encoded_certificates, secret};

/// Masks passwords, tokens and PEM private keys, in plain text or in JSON text, which stays valid.
pub fn text(text: &str) -> Cow<'_, str> {
    Masker::new(Destination::Printed).print(text)
}

/// Whether it cannot be printed as it is.
pub fn has_secret(given: &str) -> bool {
    text(given) != given
}

/// Whether it has a mask that may stand for any value. An archive's alias stands for one.
pub fn has_unknown_value(text: &str) -> bool {
    aliases::replace(text, "").contains(MASK)
}

/// From now on, this name of a context, a user or a file is never masked.
pub fn keep_name(name: &str) {
    let is_url = name.contains("://");
    if !is_url && Masker::new(Destination::Stored).mask(name) != name {
        names::add(name);
    }
}

/// [`text`], for the value of a key that [`ends_in_proxy`]. There `a:b@c` is always a password.
pub fn proxy(text: &str) -> Cow<'_, str> {
    Masker { is_proxy: true, ..Masker::new(Destination::Printed) }.print(text)
}

/// [`text`], for a ledger. It also masks the value of each key that [`sounds_secret`], and private
/// keys inside base64, as a kubeconfig has them.
pub fn stored(json: &str) -> String {
    store(json, Masker::new(Destination::Stored))
}

/// [`stored`], for an archive, in which values are compared.
pub fn aliased(json: &str, aliases: &Aliases) -> String {
    store(json, Masker { aliases: Some(aliases), ..Masker::new(Destination::Stored) })
}

/// A message may repeat a secret without its label. This masks those that have an alias by now.
pub fn mask_repeats(json: &mut String, aliases: &Aliases) {
    let mut secrets = aliases.all();
    secrets.retain(|(secret, _)| !is_word(secret));
    if !secrets.is_empty() {
        *json = changed(json, json::repeats(json, &secrets)).into_owned();
    }
}

fn store(json: &str, masker: Masker) -> String {
    static ENCODED_PEM: LazyLock<Regex> =
        LazyLock::new(|| compile("LS0tLS1CRUdJTi[A-Za-z0-9+/=]+"));
    let masked = ENCODED_PEM.replace_all(json, |found: &Captures| match decode(&found[0]) {
        Some(pem) if pem.contains("PRIVATE KEY") => BASE64_STANDARD.encode(&*text(&pem)),
        Some(_) => found[0].to_owned(),
        None => MASK.to_owned(),
    });
    masker.mask(&masked).into_owned()
}

/// A decoding error without the value that it quotes, which may be a secret.
pub fn decode_error(error: &serde_json::Error) -> String {
    let mut message = error.to_string();
    // The position is in one object's JSON, which is not the file that the user has.
    if error.is_data()
        && let Some(position) = message.rfind(" at line ")
    {
        message.truncate(position);
    }
    // The name of a type of ours tells the reader nothing.
    if let Some(position) = message.rfind("expected struct ") {
        message.replace_range(position.., "expected an object");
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
    fn only_the_secret_of_each_form_is_masked() {
        let forms = [
            "jo:SECRET1@proxy:3128",
            "HTTPS_PROXY=jo:SECRET1@10.0.0.1 next",
            r"http://CORP\jo:SECRET1@proxy",
            "http://jo@corp.example:SECRET1@gateway/a,https://b:2380",
            "socks5://jo:SECRET1@[fd00::1]:1080",
            r#"password="SECRET1" user=jo"#,
            "password='SECRET1' user=jo",
            "password = SECRET1\nuser = jo",
            "https://a/b?token=SECRET1&limit=1",
            "login --password SECRET1 --user jo",
            "login --etcd-password \\\n  'SECRET1' --user jo",
            r#"args: ["--password", "SECRET1", "jo"]"#,
            "args:\n- --password\n- SECRET1\n- jo",
            "- name: DB_PASSWORD\n  value: SECRET1\n- name: B",
            "bindPassword: SECRET1\nbindDN: jo",
            "a:\n  clientSecret: \"SECRET1\"\n  clientID: jo",
            "password: |\n  SECRET1\nuser: jo",
            "bad config: bindPassword: SECRET1 is wrong",
            "DB_PASS=SECRET1 MYSQL_PWD=SECRET1 next",
            "user=jo pwd=SECRET1 next",
            "DSN=a;UID=jo;PWD=SECRET1 next",
            "user: jo\npwd: SECRET1\nroles: all",
            "- name: DB_PASS\n  value: SECRET1\n- name: B",
            "curl -s -u jo:SECRET1 https://a",
            "etcdctl --user='root:SECRET1' member list",
            "export ETCDCTL_USER=root:SECRET1\n",
            "<bindPassword>SECRET1</bindPassword>",
            "cannot use {User:jo Password:SECRET1}",
            r#"cut: {"a": "{\"password\":\"SECRET1\",\"b"#,
        ];
        for form in forms {
            for secret in ["hunter", "a/b\\c", "p@ss:w&rd!", "9/x=="] {
                let (mut given, mut expected) =
                    (form.replace("SECRET1", secret), form.replace("SECRET1", MASK));
                // This cannot be told from a URL's port and path.
                if secret.starts_with('9') && form.contains("://") && !form.contains(":1080") {
                    continue;
                }
                for _ in 0..3 {
                    assert_eq!(text(&given), expected);
                    assert_eq!(stored(&given), expected);
                    assert_eq!(text(&expected), expected);
                    (given, expected) =
                        (json!({"a": given}).to_string(), json!({"a": expected}).to_string());
                }
            }
        }
        for form in [
            "Authorization: Basic SECRET1",
            "Cookie: _oauth_proxy=SECRET1\nAccept: all",
            r#"{"name":"DB_PASS","value":"SECRET1"}"#,
            r#"{"user":"jo","pwd":"SECRET1"}"#,
            "sent basic SECRET1 to it",
            "sent bearer SECRET1 to it",
            r#"{"auths":{"quay.example":{"auth":"SECRET1","email":"jo"}}}"#,
            "auths:\n  quay.example:\n    auth: SECRET1\n",
            r#"{"args":["--etcd-password","SECRET1","jo"]}"#,
        ] {
            assert_eq!(
                text(&form.replace("SECRET1", "am86aHVudGVy")),
                form.replace("SECRET1", MASK)
            );
        }
    }

    #[test]
    fn what_was_escaped_for_a_page_stays_escaped() {
        let page = r#"<script>{"a":"\u003c/script\u003e\u202e token=abc"}</script>"#;
        assert_eq!(text(page), page.replace("abc", MASK));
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
            "docker://quay.example:443/a:v1@sha256:aa and https://api:6443/users/joe@example.com",
            "forced by oidc:joe@example.com: CN=openshift-etcd_etcd-signer@1700000000",
            "basic authentication failed, bearer tokens are off, Basic OpenShift install",
            "failed to get token: Post \"https://a\": x509: unknown authority",
            "oauth: serving; auth: forbidden; invalid password: too short",
            "--token is required; give --password or --token-file /a, not --token --other",
            "failed to sync secret: etcd-all-certs-3; secret \"etcd-peer-m0\" not found",
            "clientSecret:\n  name: github\nautomountServiceAccountToken: false\n",
            "oc login --token=$(cat file)",
            "PWD=/root OLDPWD=/ bypass=all; proxy_pass http://a;",
            r#"cd $PWD && pwd -P; pwd=$(pwd) pwd=/tmp {"name":"PWD","value":"/root"}"#,
            "oc --user=kube:admin get nodes; curl -u jo:$PASSWORD https://a",
        ];
        for line in ordinary {
            assert_eq!(text(line), line);
            assert_eq!(stored(line), line);
        }
    }

    #[test]
    fn the_cause_after_the_word_token_is_kept() {
        let causes = [
            "token: Unauthorized",
            "a:\n  token: connection refused",
            "- token: expired.",
            "cannot refresh token: invalid_grant",
            r"[a, get token: Unauthorized] token: Forbidden\nnext",
        ];
        assert_eq!(causes.map(text), causes);
        for secret in ["token: abcdefghijklmnop", "token: abcdef # old", "password: not mine"] {
            assert!(has_secret(secret), "{secret}");
        }
    }

    #[test]
    fn a_kept_name_is_whole_and_nothing_beside_it_is() {
        let name = "team:admin@api.example.test:6443";
        keep_name(name);
        keep_name("http://jo:hunter2@proxy:3128");
        let line =
            format!("--context={name} team:other@api.example.test:6443 jo:hunter2@proxy:3128");
        let expected = line.replace("other", MASK).replace("hunter2", MASK);
        assert_eq!((&*text(&line), &stored(&line)), (&*expected, &expected));
    }

    #[test]
    fn aliases_are_equal_only_for_equal_secrets_of_one_archive() {
        let given = r#"[{"password":"a<1"},{"password":"a\u003c1"},{"password":"b"},"password=a<1",{"password":"xxxxx"}]"#;
        let alias_all = |aliases| serde_json::from_str::<Value>(&aliased(given, aliases)).unwrap();
        let (one, other) = (Aliases::default(), Aliases::default());
        let (saved, elsewhere) = (alias_all(&one), alias_all(&other));
        assert_eq!(saved[0], saved[1]);
        assert_ne!(saved[0], saved[2]);
        assert_ne!(saved[0], elsewhere[0]);
        assert_eq!(saved[3], format!("password={}", saved[0]["password"].as_str().unwrap()));
        assert_eq!([0, 4].map(|at| has_unknown_value(&saved[at].to_string())), [false, true]);
        assert_eq!(text(&saved.to_string()), text(given));
    }

    #[test]
    fn a_message_that_repeats_a_secret_is_masked_in_an_archive() {
        let given =
            json!({"message": "bad value hunter-2", "name": "hunter-2", "api-key": "hunter-2"});
        let aliases = Aliases::default();
        let mut saved = aliased(&given.to_string(), &aliases);
        mask_repeats(&mut saved, &aliases);
        let expected = json!({"message": "bad value xxxxx", "name": "hunter-2", "api-key": MASK});
        assert_eq!(text(&saved), expected.to_string());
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

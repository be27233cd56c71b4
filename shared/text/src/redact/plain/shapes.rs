//! Secrets that give themselves away: by their own shape, or by the command that they stand in.

use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use regex::Regex;

use crate::redact::pattern::{compile, groups};

pub(super) fn has_shape(text: &str) -> bool {
    const SIGNS: [&str; 12] = [
        "PRIVATE KEY",
        "sha256~",
        "eyJ",
        "ImF1dGhz",
        "JhdXRocy",
        "earer ",
        "EARER ",
        "asic ",
        "ASIC ",
        "auth:",
        "auth\"",
        "auth\\",
    ];
    SIGNS.iter().any(|sign| text.contains(sign))
}

pub(super) fn has_login(text: &str) -> bool {
    ["curl ", "etcdctl ", "ETCDCTL_USER", "ookie: ", "assword>"]
        .iter()
        .any(|sign| text.contains(sign))
}

/// What a client logs in with. `--user A:B` of other programs is a name, as in `kube:admin`.
pub(super) fn find_logins(text: &str, found: &mut Vec<Range<usize>>) {
    const FORMS: [&str; 3] = [
        r#"(?:(?:curl|etcdctl)(?: (?:[^\n]|\\\n)*?)? (?:-[uU] ?|--(?:proxy-)?user[= ])|ETCDCTL_USER=)(?:\\*["'])?[^\s:"'\\]+:([^\s"'$](?:[^\s"'\\]|\\+[^\s"'\\])*)"#,
        r#"[Cc]ookie: [A-Za-z0-9_.-]+=([^\r\n"'\\]+)"#,
        r"<[A-Za-z_-]*[Pp]assword>([^<\r\n]+)</",
    ];
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| compile(&FORMS.join("|")));
    for captures in PATTERN.captures_iter(text) {
        if let Some((_, value)) = groups(&PATTERN, &captures).next() {
            found.push(value.range());
        }
    }
}

pub(super) fn find_shapes(text: &str, found: &mut Vec<Range<usize>>) {
    const SHAPES: [&str; 9] = [
        r"(-----BEGIN [A-Z0-9 ]*PRIVATE KEY-----(?:[A-Za-z0-9+/=:, \t\r\n]|\\+[nrt]|-[A-Z0-9])*(?:-----END [A-Z0-9 ]*-----)?)",
        r"sha256~([A-Za-z0-9_-]{16,})",
        r"eyJ([A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]{8,}\.[A-Za-z0-9_-]*)",
        // A pull secret in base64: it begins with `{"auths"`, with or without an indent.
        r"((?:eyJhdXRocyI|ewoJImF1dGhz|ewogICJhdXRocy|ewogICAgImF1dGhz)[A-Za-z0-9+/=]*)",
        r#"(?i-u:authorization)[\\"':= \[]+(?i-u:bearer|basic) +([A-Za-z0-9._~+/=-]+)"#,
        r"Bearer +(?<capital>[A-Za-z0-9._~+/=-]{6,})",
        r"(?i-u:\bbearer) +(?<bearer>[A-Za-z0-9._~+/=-]{6,})",
        r"(?i-u:\bbasic) +(?<basic>[A-Za-z0-9+/]{4,}=*)",
        r#"(?:^|[^A-Za-z0-9_./-]|\\n)auth(?:\\*")? *: *(?:\\*["'])?(?<auth>[A-Za-z0-9+/]{4,}=*)"#,
    ];
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| compile(&SHAPES.join("|")));
    for captures in PATTERN.captures_iter(text) {
        let Some((name, value)) = groups(&PATTERN, &captures).next() else { continue };
        let is_secret = match name {
            "capital" => !is_about_tokens(value.as_str()),
            "bearer" => !is_word(value.as_str()),
            "basic" | "auth" => is_credential(value.as_str()),
            _ => true,
        };
        if is_secret {
            found.push(value.range());
        }
    }
}

/// As in `Bearer tokens are off`, or `Bearer authentication failed`.
fn is_about_tokens(word: &str) -> bool {
    let lowercase = word.to_lowercase();
    is_word(word) && (lowercase.starts_with("token") || lowercase.starts_with("auth"))
}

/// Whether it reads as a word of a sentence, which a generated secret does not.
pub(crate) fn is_word(text: &str) -> bool {
    let word = text.trim_end_matches(['.', ',', ':', ';', ')', '!']);
    let capitals = word.chars().skip(1).filter(char::is_ascii_uppercase).count();
    word.len() < 6
        || (word.len() < 24 && capitals < 2 && word.chars().all(|c| c.is_alphabetic() || c == '-'))
}

/// Whether it may be `USER:PASSWORD` in base64.
pub(crate) fn is_credential(text: &str) -> bool {
    let is_base64 =
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-".contains(&byte));
    let is_pair =
        |pair: String| pair.contains(':') && pair.bytes().all(|byte| byte.is_ascii_graphic());
    (is_base64 && !is_word(text)) || decode(text).is_some_and(is_pair)
}

pub(crate) fn decode(base64: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&BASE64_STANDARD.decode(base64).ok()?).into_owned())
}

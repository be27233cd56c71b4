//! Finds secrets in text that is not JSON. It may hold pieces of JSON, with their escapes.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use regex::{Captures, Regex};

use super::keys::Reach;
use super::{Masker, compile, decode};

/// The places of the secrets, in any order. They may overlap.
pub(super) fn secrets(text: &str, masker: Masker) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if text.contains('@') {
        url_passwords(text, masker.is_proxy, &mut found);
    }
    if has_shape(text) {
        shapes(text, &mut found);
    }
    if has_login(text) {
        logins(text, &mut found);
    }
    if masker.reach.may_be_in(text) {
        labelled(text, masker.reach, &mut found);
    }
    found
}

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
    ["curl ", "etcdctl ", "ETCDCTL_USER", "ookie: ", "assword>"].iter().any(|it| text.contains(it))
}

/// What a client logs in with. `--user A:B` of other programs is a name, as in `kube:admin`.
fn logins(text: &str, found: &mut Vec<Range<usize>>) {
    const FORMS: [&str; 3] = [
        r#"(?:(?:curl|etcdctl)(?: (?:[^\n]|\\\n)*?)? (?:-[uU] ?|--(?:proxy-)?user[= ])|ETCDCTL_USER=)(?:\\*["'])?[^\s:"'\\]+:([^\s"'$](?:[^\s"'\\]|\\+[^\s"'\\])*)"#,
        r#"[Cc]ookie: [A-Za-z0-9_.-]+=([^\r\n"'\\]+)"#,
        r"<[A-Za-z_-]*[Pp]assword>([^<\r\n]+)</",
    ];
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| compile(&FORMS.join("|")));
    let values = PATTERN.captures_iter(text).filter_map(|it| value(&PATTERN, &it));
    found.extend(values.map(|(_, value)| value.range()));
}

/// The group that matched, and its name.
fn value<'a>(pattern: &'a Regex, found: &Captures<'a>) -> Option<(&'a str, regex::Match<'a>)> {
    let mut groups = pattern.capture_names().zip(found.iter()).skip(1);
    groups.find_map(|(name, group)| Some((name.unwrap_or_default(), group?)))
}

/// Secrets that their own shape gives away.
fn shapes(text: &str, found: &mut Vec<Range<usize>>) {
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
        let Some((name, value)) = value(&PATTERN, &captures) else { continue };
        let is_secret = match name {
            "capital" => !["token", "auth"].iter().any(|word| {
                value.as_str().to_lowercase().starts_with(word) && is_word(value.as_str())
            }),
            "bearer" => !is_word(value.as_str()),
            "basic" | "auth" => is_credential(value.as_str()),
            _ => true,
        };
        found.extend(is_secret.then_some(value.range()));
    }
}

/// Whether it reads as a word of a sentence, which a generated secret does not.
pub(super) fn is_word(text: &str) -> bool {
    let word = text.trim_end_matches(['.', ',', ':', ';', ')', '!']);
    let capitals = word.chars().skip(1).filter(char::is_ascii_uppercase).count();
    word.len() < 6
        || (word.len() < 24 && capitals < 2 && word.chars().all(|c| c.is_alphabetic() || c == '-'))
}

/// Whether it may be `USER:PASSWORD` in base64.
pub(super) fn is_credential(text: &str) -> bool {
    let is_base64 =
        text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=_-".contains(&byte));
    let is_pair =
        |pair: String| pair.contains(':') && pair.bytes().all(|byte| byte.is_ascii_graphic());
    (is_base64 && !is_word(text)) || decode(text).is_some_and(is_pair)
}

fn labelled_pattern(reach: Reach) -> Regex {
    let label = reach.pattern();
    // In quotes, which are escaped if this is a piece of JSON. A cut text lacks the last one.
    let quoted = r#""((?:[^"\\\n]|\\.)*)|'((?:[^'\n]|'')*)|\\+"((?:[^"\\\n]|\\+[^"\\\n])*)"#;
    let bare = r#"(?:[^\s"'\\]|\\+[^\s"'\\])(?:[^\s"\\]|\\+[^\s"\\])*"#;
    let (quote, gap) = (r#"\\*["']"#, r"(?:\s|\\+[nrt])");
    let forms = [
        // password=x, password = "x"
        format!(
            r"(?:[ \t]*=[ \t]*(?:{quoted})|=(?<assigned>{bare})|[ \t]*=[ \t]*(?<spaced>{bare}))"
        ),
        // "password": "x", and "name": "PASSWORD", "value": "x"
        format!(r"{quote}(?:,{gap}*{quote}value{quote})? *:(?:{gap}|\[)*(?:{quoted})"),
        // YAML's block, its quoted or plain value, and its environment variable.
        r": [|>][-+]?\r?\n(?<block>[ \t]+[^\r\n]+)".to_owned(),
        format!(r"(?:{quote})?,?(?:\r?\n|\\+n)[ \t]+value: +(?:{quoted}|(?<variable>[^\r\n]+))"),
        format!(r":[ \t]*(?:{quoted}|(?<colon>{bare}))"),
        // A flag's value as the next word, or the next item of a list.
        format!(
            r"(?:{quote},{gap}*|(?:{quote})?(?:\r?\n|\\+n)[ \t]*- +|[ \t]+(?:\\\r?\n[ \t]*)?)(?<argument>)(?:{quoted}|({bare}))"
        ),
    ];
    compile(&format!("^{label}(?:{})", forms.join("|")))
}

/// The value of a key, a flag or a variable whose name says that it is secret.
fn labelled(text: &str, reach: Reach, found: &mut Vec<Range<usize>>) {
    static LABELS: [OnceLock<Regex>; 2] = [const { OnceLock::new() }; 2];
    static PATTERNS: [OnceLock<Regex>; 2] = [const { OnceLock::new() }; 2];
    let labels = LABELS[reach as usize]
        .get_or_init(|| compile(&format!(r#"{}[ \t\r\n=:"'\\,]"#, reach.pattern())));
    let mut from = 0;
    while let Some(label) = labels.find_at(text, from) {
        from = label.end() - 1;
        let is_in_key = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let before = text[..label.start()].trim_end_matches(is_in_key);
        let key = Key { before, name: &text[before.len()..from] };
        let pattern = PATTERNS[reach as usize].get_or_init(|| labelled_pattern(reach));
        let place = key.value(pattern, &text[label.start()..]);
        if let Some(place) = place.filter(|place| !place.is_empty()) {
            found.push(label.start() + place.start..label.start() + place.end);
            from = label.start() + place.end;
        }
    }
}

struct Key<'a> {
    before: &'a str,
    name: &'a str,
}

impl Key<'_> {
    /// Whether it stands where YAML has a key.
    fn begins_line(&self) -> bool {
        let before = self.before.trim_end_matches([' ', '\t', '-']);
        before.is_empty()
            || before.ends_with('\n')
            || before.ends_with("\\n")
            || (before.ends_with('\\') && self.name.starts_with('n'))
            || self.before.ends_with("  ")
    }

    /// `bindPassword` or `client_secret`, which no sentence ends in.
    fn is_never_a_word(&self) -> bool {
        let name = self.name.to_ascii_lowercase();
        (name.ends_with("password") && name != "password")
            || Reach::Printed.is_secret(&name) && name.ends_with("secret")
    }

    /// The place of its secret value in `rest`, which begins in the key's last word.
    fn value(&self, pattern: &Regex, rest: &str) -> Option<Range<usize>> {
        let captures = pattern.captures(rest)?;
        let mut groups = pattern.capture_names().zip(captures.iter()).skip(1);
        let (form, value) =
            groups.find_map(|(name, group)| Some((name.unwrap_or_default(), group?)))?;
        let value = if form == "argument" { groups.find_map(|(_, group)| group)? } else { value };
        let (start, text) = (value.start(), value.as_str());
        let is_printed = Reach::Printed.is_secret(self.name);
        let has_colon = rest[..start]
            .trim_start_matches(|c: char| c.is_ascii_alphabetic() || "-_".contains(c))
            .starts_with(':');
        let line = || rest[start..].lines().next().unwrap_or_default().trim_end();
        let length = match form {
            "spaced" if text.starts_with("--") => return None,
            "assigned" | "spaced" if text.starts_with('=') => return None,
            "assigned" | "spaced" => without_next_parameter(text).len(),
            "argument"
                if !self.name.starts_with('-') || text.starts_with("--") || is_grammar(text) =>
            {
                return None;
            }
            "block" => return Some(block(rest, value.range())),
            "colon" if text.starts_with(['{', '[', '#']) => return None,
            "colon" if self.name.eq_ignore_ascii_case("token") && is_cause(line()) => return None,
            "colon" if self.begins_line() && rest[..start].ends_with([' ', '\t']) => line().len(),
            "colon" if self.is_never_a_word() => text.len(),
            // Go prints a struct as `{User:jo Password:x}`.
            "colon" if self.name == "Password" && !rest[..start].ends_with(' ') => {
                text.trim_end_matches('}').len()
            }
            "colon"
                if !is_printed
                    || is_word(text)
                    || text.contains("://")
                    || text.starts_with('/')
                    || text.ends_with(':')
                    || !rest[..start].ends_with(' ') =>
            {
                return None;
            }
            "" if has_colon && !is_printed && !self.begins_line() => return None,
            _ => text.len(),
        };
        let text = &rest[start..start + length];
        let is_no_value = matches!(text, "true" | "false" | "null")
            || text.starts_with("$(")
            || text.starts_with("${")
            || (self.name.eq_ignore_ascii_case("pwd") && text.starts_with('/'));
        (!is_no_value).then_some(start..start + length)
    }
}

/// Whether the rest of the line after `token:` says what went wrong. A token has no spaces, and is
/// no error's name, such as `Unauthorized` or `invalid_grant`.
fn is_cause(line: &str) -> bool {
    const VERDICTS: [&str; 5] = ["unauthorized", "forbidden", "expired", "invalid", "denied"];
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    let is_sentence = is_word(first) && first != "Bearer" && rest.starts_with(char::is_alphabetic);
    let name = first.split(|c| "\\,;:)]}'".contains(c)).next().unwrap_or_default();
    let name = name.trim_end_matches('.').to_lowercase();
    let is_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    is_sentence || (is_name && name.split('_').any(|word| VERDICTS.contains(&word)))
}

/// A YAML block: its first line, and those below it that are indented as far.
fn block(text: &str, first: Range<usize>) -> Range<usize> {
    let line = &text[first.clone()];
    let indent = &line[..line.len() - line.trim_start().len()];
    let lines =
        text[first.start..].split_inclusive('\n').take_while(|line| line.starts_with(indent));
    let end = first.start + lines.map(str::len).sum::<usize>();
    first.start + indent.len()..text[..end].trim_end().len()
}

/// In `token=a&limit=1` the secret ends at the `&`, and in `password=a&b` it does not. A quote that
/// closes something around it is no part of it either.
fn without_next_parameter(value: &str) -> &str {
    let is_name =
        |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    let is_parameter = |at: &usize| {
        value[at + 1..]
            .split('&')
            .next()
            .and_then(|it| it.split_once('='))
            .is_some_and(|(name, _)| is_name(name))
    };
    let end = value.match_indices('&').map(|(at, _)| at).find(is_parameter);
    value[..end.unwrap_or(value.len())].trim_end_matches('\'')
}

/// What follows a flag's name in a sentence about it.
fn is_grammar(word: &str) -> bool {
    const WORDS: &str = "and are as but can cannot does flag flags for from has if in instead is may must needs not of on option or requires should that the to was when with without";
    WORDS.split(' ').any(|known| known == word.trim_end_matches(['.', ',', ':', ';']))
}

/// Whether a key or a variable of this name holds a proxy's address.
pub fn ends_in_proxy(name: &str) -> bool {
    let name = name.trim_end_matches(['=', ':', ' ', '"', '\'', '\\']).as_bytes();
    name[name.len().saturating_sub(5)..].eq_ignore_ascii_case(b"proxy")
}

/// The password of `USER:PASSWORD@HOST`. People put any character in it, without encoding it.
fn url_passwords(text: &str, is_proxy: bool, found: &mut Vec<Range<usize>>) {
    let is_gap = |c: char| c.is_whitespace() || c == '"';
    let mut done = 0;
    while let Some(at) = text[done..].find('@').map(|at| done + at) {
        let mut start = done + text[done..at].trim_end_matches(|c| !is_gap(c)).len();
        done = text[at..].find(is_gap).map_or(text.len(), |length| at + length);
        // One word may hold several URLs.
        for (number, piece) in text[start..done].split("://").enumerate() {
            let follows_proxy = |place: usize| {
                let before = &text[..start + place];
                let before = before
                    .strip_suffix("://")
                    .map_or(before, |it| it.trim_end_matches(char::is_alphanumeric));
                is_proxy || ends_in_proxy(before)
            };
            let place = password(piece, number > 0, follows_proxy);
            found.extend(place.map(|place| start + place.start..start + place.end));
            start += piece.len() + "://".len();
        }
    }
}

/// `is_proxy` tells if the text before a place in the piece names a proxy.
fn password(
    piece: &str,
    has_scheme: bool,
    is_proxy: impl Fn(usize) -> bool,
) -> Option<Range<usize>> {
    let is_host = |rest: &str| {
        rest.starts_with(|c: char| c.is_alphanumeric() || "[$*".contains(c))
            && !rest.starts_with("sha256:")
            && !rest.starts_with("sha512:")
    };
    let at = piece.rmatch_indices('@').map(|(at, _)| at).find(|at| is_host(&piece[at + 1..]))?;
    let colon = piece[..at].find(':')?;
    let (password, after) = (&piece[colon + 1..at], &piece[at + 1..]);
    let host_length = match after.starts_with('[') {
        true => after.find(']').map_or(0, |at| at + 1),
        false => {
            after.find(|c: char| !c.is_alphanumeric() && !"-._*".contains(c)).unwrap_or(after.len())
        }
    };
    let (host, rest) = after.split_at(host_length);
    let after_digits = |text: &'_ str| {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        (1..=5).contains(&(text.len() - rest.len())).then(|| rest.chars().next())
    };
    let port = rest.strip_prefix(':').and_then(after_digits);
    let has_port = port.is_some_and(|next| !next.is_some_and(char::is_alphanumeric))
        && host.parse::<u64>().is_err();
    // In `https://host:6443/users/joe@example.com`, that is a port and a path.
    let is_path = !has_port && matches!(after_digits(password), Some(Some('/' | '\\' | ',')));
    let is_secret = match has_scheme {
        true => !piece[..colon].contains(['/', '[']) && (!is_path || is_proxy(0)),
        // `oidc:joe@example.com` is a user's name.
        false => {
            let user = piece[..colon].rfind(['=', '\'']).map_or(0, |at| at + 1);
            has_port
                || host.contains("proxy")
                || host.parse::<std::net::Ipv4Addr>().is_ok()
                || is_proxy(user)
                || is_proxy(colon)
        }
    };
    (is_secret && !password.is_empty()).then_some(colon + 1..at)
}

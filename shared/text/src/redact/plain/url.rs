//! The password of `USER:PASSWORD@HOST`. People put any character in it, without encoding it.

use std::net::Ipv4Addr;
use std::ops::Range;

/// Whether a key or a variable of this name holds a proxy's address.
pub fn ends_in_proxy(name: &str) -> bool {
    let name = name.trim_end_matches(['=', ':', ' ', '"', '\'', '\\']).as_bytes();
    name[name.len().saturating_sub(5)..].eq_ignore_ascii_case(b"proxy")
}

/// `is_proxy` says that the whole text is a proxy's address.
pub(super) fn find_passwords(text: &str, is_proxy: bool, found: &mut Vec<Range<usize>>) {
    let mut end = 0;
    while let Some(offset) = text[end..].find('@') {
        let at = end + offset;
        let mut start = end + text[end..at].trim_end_matches(|c| !is_gap(c)).len();
        end = text[at..].find(is_gap).map_or(text.len(), |length| at + length);
        // One word may hold several URLs.
        for (number, piece) in text[start..end].split("://").enumerate() {
            if let Some(login) = Login::parse(piece) {
                let colon = start + login.user.len();
                let is_secret = if number > 0 {
                    login.is_secret_in_url(is_proxy || follows_proxy(&text[..start]))
                } else {
                    is_proxy || login.is_secret_without_scheme(&text[..colon])
                };
                if is_secret {
                    found.push(colon + 1..colon + 1 + login.password.len());
                }
            }
            start += piece.len() + "://".len();
        }
    }
}

fn is_gap(c: char) -> bool {
    c.is_whitespace() || c == '"'
}

/// Whether it ends in a proxy's name, with or without a scheme after that.
fn follows_proxy(before: &str) -> bool {
    match before.strip_suffix("://") {
        Some(with_scheme) => ends_in_proxy(with_scheme.trim_end_matches(char::is_alphanumeric)),
        None => ends_in_proxy(before),
    }
}

struct Login<'a> {
    /// With whatever stands before it in its word, such as `HTTPS_PROXY=`.
    user: &'a str,
    password: &'a str,
    host: &'a str,
    has_port: bool,
}

impl<'a> Login<'a> {
    fn parse(piece: &'a str) -> Option<Self> {
        let (at, _) = piece.rmatch_indices('@').find(|(at, _)| begins_host(&piece[at + 1..]))?;
        let (user, password) = piece[..at].split_once(':')?;
        if password.is_empty() {
            return None;
        }
        let (host, rest) = split_host(&piece[at + 1..]);
        let after = rest.strip_prefix(':').and_then(after_port);
        let has_port = after.is_some_and(|after| !after.starts_with(char::is_alphanumeric))
            && host.parse::<u64>().is_err();
        Some(Self { user, password, host, has_port })
    }

    fn is_secret_in_url(&self, is_proxy: bool) -> bool {
        // In `https://host:6443/users/joe@example.com`, that is a port and a path.
        let is_path = !self.has_port
            && after_port(self.password).is_some_and(|path| path.starts_with(['/', '\\', ',']));
        !self.user.contains(['/', '[']) && (is_proxy || !is_path)
    }

    /// It takes a sign of an address, since `oidc:joe@example.com` is a user's name.
    fn is_secret_without_scheme(&self, before_colon: &str) -> bool {
        let name = self.user.rsplit(['=', '\'']).next().unwrap_or_default();
        self.has_port
            || self.host.contains("proxy")
            || self.host.parse::<Ipv4Addr>().is_ok()
            || follows_proxy(&before_colon[..before_colon.len() - name.len()])
            || follows_proxy(before_colon)
    }
}

/// An image's digest follows an `@` too.
fn begins_host(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || "[$*".contains(c))
        && !text.starts_with("sha256:")
        && !text.starts_with("sha512:")
}

fn split_host(address: &str) -> (&str, &str) {
    if address.starts_with('[') {
        return address.split_at(address.find(']').map_or(0, |at| at + 1));
    }
    let end = address.find(|c: char| !c.is_alphanumeric() && !"-._*".contains(c));
    address.split_at(end.unwrap_or(address.len()))
}

/// What follows the port that the text begins with.
fn after_port(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (1..=5).contains(&(text.len() - rest.len())).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_needs_a_scheme_or_a_sign_of_an_address() {
        for (text, expected) in [
            ("http://jo:a@host", Some("a")),
            ("http://jo:@host", None),
            ("http://host:80/jo@corp", None),
            ("proxy=http://jo:80/a@host", Some("80/a")),
            ("oidc:jo@corp", None),
            ("jo:a@host:80", Some("a")),
            ("jo:a@host:80x", None),
            ("jo:a@10.0.0.1", Some("a")),
            ("HTTP_PROXY=jo:a@host", Some("a")),
            ("image:v1@sha256:80", None),
        ] {
            let mut found = Vec::new();
            find_passwords(text, false, &mut found);
            assert_eq!(found.pop().map(|place| &text[place]), expected, "{text}");
        }
    }
}

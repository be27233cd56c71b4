//! Which names say that their value is secret.

/// Where a text goes, which decides how much is masked.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Destination {
    /// What is printed. Here `secret=NAME` most often names a Secret.
    Printed,
    /// What goes to disk, where whole objects are kept.
    Stored,
}

/// The last words of a key whose value is secret. So `token-auth-file` and `secretName` are not.
const SECRET_KEYS: [&str; 12] = [
    "token",
    "password",
    "passwd",
    "passphrase",
    "client secret",
    "secret",
    "credential",
    "credentials",
    "api key",
    "access key",
    "secret key",
    "private key",
];
/// The first so many are secret in printed text too.
const PRINTED: usize = 5;
/// These are secret as a word of their own, after another: `DB_PASS`, but not `bypass` or `OLDPWD`.
const SHORT_WORDS: [&str; 2] = ["pass", "pwd"];

fn ends_in_short_word(key: &str) -> bool {
    let last = key.rsplit_once(['-', '_']).map(|(_, last)| last);
    last.is_some_and(|last| SHORT_WORDS.iter().any(|word| last.eq_ignore_ascii_case(word)))
        // Database clients call a password so. In capitals it is the shell's folder.
        || matches!(key, "pwd" | "Pwd")
}

impl Destination {
    fn endings(self) -> &'static [&'static str] {
        &SECRET_KEYS[..if self == Self::Printed { PRINTED } else { SECRET_KEYS.len() }]
    }

    /// A pattern for the end of a secret's key.
    pub fn key_pattern(self) -> String {
        let endings = self.endings().join("|").replace(' ', "[-_]?");
        format!(r"(?i-u:{endings}|\bpwd|[-_](?:{}))", SHORT_WORDS.join("|"))
    }

    pub fn is_secret(self, key: &str) -> bool {
        self.ends(key.bytes().filter(|byte| !b"-_".contains(byte))) || ends_in_short_word(key)
    }

    fn ends(self, key: impl DoubleEndedIterator<Item = u8> + Clone) -> bool {
        self.endings().iter().any(|ending| {
            let mut key = key.clone().rev().map(|byte| byte.to_ascii_lowercase());
            ending.bytes().rev().filter(|byte| *byte != b' ').all(|byte| key.next() == Some(byte))
        })
    }

    /// Whether the text may hold such a key. Most text does not, and needs no pattern compiled.
    pub fn may_have_key(self, text: &str) -> bool {
        const SIGNS: [&str; 23] = [
            "_pass",
            "-pass",
            "_PASS",
            "pwd",
            "Pwd",
            "PWD",
            "oken",
            "OKEN",
            "assw",
            "ASSW",
            "assW",
            "assphrase",
            "ASSPHRASE",
            "tSecret",
            "t-secret",
            "t_secret",
            "tsecret",
            "SECRET",
            "ecret",
            "redential",
            "REDENTIAL",
            "ey",
            "KEY",
        ];
        let signs = &SIGNS[..if self == Self::Printed { 18 } else { SIGNS.len() }];
        signs.iter().any(|sign| text.contains(sign))
    }
}

/// Whether a config key, a flag or a variable of this name holds a secret.
pub fn sounds_secret(key: &str) -> bool {
    Destination::Stored.ends(key.bytes().filter(u8::is_ascii_alphabetic)) || ends_in_short_word(key)
}

/// Whether an argument is a flag for a secret, whose value is the next argument.
pub fn is_secret_flag(argument: &str) -> bool {
    is_flag(argument) && sounds_secret(argument)
}

pub(super) fn is_flag(argument: &str) -> bool {
    argument.starts_with('-')
        && argument.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
}

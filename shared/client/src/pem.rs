//! PEM files. One may hold a key beside its certificates, and no line of that is kept.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::evidence::{Fold, Line};
use crate::limits;

const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
const END: &str = "-----END CERTIFICATE-----";

/// The certificate blocks of a file.
#[derive(Debug, Clone, Default)]
pub struct Certificates {
    pub pem: String,
    is_inside: bool,
}

impl Fold for Certificates {
    const BYTE_LIMIT: u64 = limits::DOCUMENT_BYTES;

    fn line(&mut self, line: &str) -> Line {
        let line = line.trim();
        let is_base64 =
            line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
        let is_kept = line == BEGIN || (self.is_inside && (is_base64 || line == END));
        self.is_inside = is_kept && line != END;
        if !is_kept || line.is_empty() {
            return Line::Dropped;
        }
        self.pem.push_str(line);
        self.pem.push('\n');
        Line::Kept
    }
}

pub fn has_certificate(text: &str) -> bool {
    text.lines().any(|line| line.trim() == BEGIN)
}

/// Whether its name is that of a certificate file.
pub fn has_extension(path: &str) -> bool {
    matches!(path.rsplit_once('.'), Some((_, "crt" | "pem" | "cert" | "cer"))) && !is_key_file(path)
}

/// Such a file is never opened. cfssl writes `peer-key.pem`, and others `privkey.pem`.
pub fn is_key_file(path: &str) -> bool {
    path.ends_with(".key") || path.ends_with("key.pem")
}

pub(crate) fn encode(der: &[u8]) -> String {
    let lines: String = der.chunks(48).map(|line| BASE64_STANDARD.encode(line) + "\n").collect();
    format!("{BEGIN}\n{lines}{END}\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_of_a_key_is_kept_even_after_a_cut_certificate() {
        let key = "-----BEGIN PRIVATE KEY-----\nCANARY\n-----END PRIVATE KEY-----";
        let file = format!("{key}\n{BEGIN}\nAAAA\n{key}\n  {BEGIN}\n\nBBBB\n{END}\nCANARY\n");
        let mut fold = Certificates::default();
        let kept: Vec<&str> = file.lines().filter(|line| fold.line(line) == Line::Kept).collect();
        assert_eq!(fold.pem, format!("{BEGIN}\nAAAA\n{BEGIN}\nBBBB\n{END}\n"));
        assert!(!kept.concat().contains("CANARY"));
    }
}

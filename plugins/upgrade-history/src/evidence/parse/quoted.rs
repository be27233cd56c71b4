//! A cursor over text that Go's `fmt` wrote.

/// The text that is left. A step that gives `None` or `false` may have consumed some of it, except
/// for [`Self::eat`].
#[derive(Debug, Clone, Copy)]
pub struct Cursor<'a>(pub &'a str);

impl<'a> Cursor<'a> {
    pub fn eat(&mut self, literal: &str) -> bool {
        self.expect(literal).is_some()
    }

    pub fn expect(&mut self, literal: &str) -> Option<()> {
        self.0 = self.0.strip_prefix(literal)?;
        Some(())
    }

    /// The text before the next `end`, which is consumed too.
    pub fn until(&mut self, end: &str) -> Option<&'a str> {
        let (before, after) = self.0.split_once(end)?;
        self.0 = after;
        Some(before)
    }

    /// A run of letters, digits and the punctuation that a condition's type may have.
    pub fn word(&mut self) -> Option<&'a str> {
        let is_end = |c: char| !c.is_ascii_alphanumeric() && !"-_./".contains(c);
        let (word, rest) = self.0.split_at(self.0.find(is_end).unwrap_or(self.0.len()));
        self.0 = rest;
        (!word.is_empty()).then_some(word)
    }

    /// Passes a `%q` string without decoding it.
    pub fn skip_quoted(&mut self) -> Option<&'a str> {
        let body = self.0.strip_prefix('"')?;
        let mut at = 0;
        loop {
            match body.as_bytes().get(at)? {
                b'"' => break,
                b'\\' => at += 2,
                _ => at += 1,
            }
        }
        self.0 = &body[at + 1..];
        Some(&body[..at])
    }

    /// A `%q` string. `\x` escapes are bytes, which need not be UTF-8.
    pub fn quoted(&mut self) -> Option<String> {
        let mut rest = self.skip_quoted()?;
        let mut bytes = Vec::with_capacity(rest.len());
        while let Some((plain, escaped)) = rest.split_once('\\') {
            bytes.extend_from_slice(plain.as_bytes());
            let mut chars = escaped.chars();
            let letter = chars.next()?;
            rest = chars.as_str();
            let mut hex = |digits: usize| {
                let (number, after) = rest.split_at_checked(digits)?;
                rest = after;
                u32::from_str_radix(number, 16).ok()
            };
            match letter {
                'x' => bytes.push(hex(2)? as u8),
                'u' | 'U' => {
                    let decoded = char::from_u32(hex(if letter == 'u' { 4 } else { 8 })?)?;
                    bytes.extend_from_slice(decoded.encode_utf8(&mut [0; 4]).as_bytes());
                }
                _ => bytes.push(escaped_byte(letter)?),
            }
        }
        bytes.extend_from_slice(rest.as_bytes());
        Some(String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Passes a list or struct in `[]` or `{}`, whose strings may hold brackets.
    pub fn skip_bracketed(&mut self) -> Option<()> {
        let mut depth = 0_usize;
        loop {
            match self.0.chars().next()? {
                '"' if depth > 0 => {
                    self.skip_quoted()?;
                    continue;
                }
                '[' | '{' => depth += 1,
                ']' | '}' => depth = depth.checked_sub(1)?,
                _ if depth == 0 => return None,
                _ => {}
            }
            self.0 = &self.0[self.0.ceil_char_boundary(1)..];
            if depth == 0 {
                return Some(());
            }
        }
    }
}

fn escaped_byte(letter: char) -> Option<u8> {
    Some(match letter {
        '"' | '\\' => letter as u8,
        'a' => 0x07,
        'b' => 0x08,
        'f' => 0x0c,
        'n' => b'\n',
        'r' => b'\r',
        't' => b'\t',
        'v' => 0x0b,
        _ => return None,
    })
}

//! One line of etcd's log, in any format: JSON, the text of 3.4 and earlier, or a panic. A
//! container runtime, a journal, `talosctl` or `kubectl logs --prefix` may put words before it.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use memchr::memmem;

/// A journal's time, host and unit are within this.
const PREFIX_BYTES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Format {
    Json,
    Text,
    /// Such as a panic, or a line of another part of k3s.
    Bare,
}

#[derive(Debug, Clone, Copy)]
pub struct Record<'a> {
    /// The node or pod that the prefix names.
    pub host: Option<&'a str>,
    /// The journal's name for the program.
    pub unit: Option<&'a str>,
    pub format: Format,
    /// etcd exits after this line.
    pub is_fatal: bool,
    pub message: &'a str,
    /// The line without its prefix.
    body: &'a str,
    prefix_time: Option<&'a str>,
}

impl<'a> Record<'a> {
    pub fn new(line: &'a str) -> Self {
        let mut record = Self {
            host: None,
            unit: None,
            format: Format::Bare,
            is_fatal: false,
            message: "",
            body: line.trim(),
            prefix_time: None,
        };
        if !record.body.starts_with('{') {
            record.take_time();
            record.take_host();
            record.take_time();
        }
        record.read_body();
        record
    }

    fn take_time(&mut self) {
        if self.body.as_bytes().get(10) == Some(&b'T')
            && self.body.starts_with(|c: char| c.is_ascii_digit())
            && let Some((time, rest)) = self.body.split_once(' ')
        {
            (self.prefix_time, self.body) = (Some(time), rest);
        }
    }

    fn take_host(&mut self) {
        let Some((first, rest)) = self.body.split_once(' ') else { return };
        if first.starts_with('{') {
            return;
        }
        if let Some(pod) = first.strip_prefix("[pod/") {
            (self.host, self.body) = (pod.split('/').next(), rest);
        } else if let Some(node) = first.strip_suffix(':').filter(|word| *word != "panic") {
            (self.host, self.body) = (Some(node), rest);
        } else if let Some((prefix, rest)) = self.body.split_once("]: ")
            && prefix.len() < PREFIX_BYTES
            && !prefix.contains(['"', '|'])
        {
            let mut words = prefix.rsplit(' ');
            self.unit = words.next().and_then(|word| word.split('[').next());
            (self.host, self.body) = (words.next(), rest);
        }
    }

    fn read_body(&mut self) {
        if let Some(start) = memmem::find(self.body.as_bytes(), br#"{"level":""#)
            .or(self.body.starts_with('{').then_some(0))
        {
            (self.format, self.body) = (Format::Json, &self.body[start..]);
            self.is_fatal = matches!(self.field(r#""level":"#), Some("fatal" | "panic"));
            self.message = self.field(r#""msg":"#).unwrap_or_default();
        } else if let Some((start, message)) = self.body.split_once(" | ")
            && start.len() == "2020-05-26 14:00:13.749838 W".len()
        {
            (self.format, self.is_fatal) = (Format::Text, start.ends_with('C'));
            self.message = message.split_once(": ").map_or(message, |(_, message)| message);
        } else if self.body.starts_with("raft20") {
            (self.format, self.message) = (Format::Text, self.body);
        } else {
            self.message = self.body;
        }
    }

    /// The value after `"KEY":`, with its escapes. JSON is not parsed, since that is slow, and a
    /// pager may have cut the line.
    pub fn field(&self, key: &str) -> Option<&'a str> {
        let start = memmem::find(self.body.as_bytes(), key.as_bytes())? + key.len();
        let rest = &self.body[start..];
        let Some(quoted) = rest.strip_prefix('"') else { return rest.split([',', '}']).next() };
        let mut quotes = memchr::memchr_iter(b'"', quoted.as_bytes());
        let end = quotes.find(|&at| !quoted[..at].ends_with('\\'));
        Some(&quoted[..end.unwrap_or(quoted.len())])
    }

    pub fn body(&self) -> &'a str {
        self.body
    }

    pub fn time(&self) -> Option<Timestamp> {
        let of_prefix = || self.prefix_time?.parse().ok();
        match self.format {
            Format::Json => self.json_time().or_else(of_prefix),
            Format::Text => of_prefix().or_else(|| self.text_time()),
            Format::Bare => of_prefix(),
        }
    }

    fn json_time(&self) -> Option<Timestamp> {
        let time = self.field(r#""ts":"#)?;
        let as_number = || Timestamp::from_second(time.split('.').next()?.parse().ok()?).ok();
        time.parse().ok().or_else(as_number)
    }

    /// It has no time zone. etcd's containers run in UTC.
    fn text_time(&self) -> Option<Timestamp> {
        let time = match self.body.strip_prefix("raft") {
            Some(rest) => rest.get(.."2020/05/26 14:00:13".len())?.replace('/', "-"),
            None => self.body.get(.."2020-05-26 14:00:13.749838".len())?.to_owned(),
        };
        Offset::UTC.to_timestamp(time.parse::<DateTime>().ok()?).ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_prefix_gives_the_same_message_and_time() {
        let bodies = [
            r#"{"level":"fatal","ts":"2025-01-01T02:00:00.5-0800","msg":"it ends"}"#,
            r#"{"level":"fatal","ts":1735725600.5,"msg":"it ends","error":"cut>"#,
            "2025-01-01 10:00:00.500000 C | etcdmain: it ends",
        ];
        let prefixes = [
            ("", None),
            ("2025-01-01T10:00:00.500000001Z ", None),
            ("m0: ", Some("m0")),
            ("[pod/etcd-m0/etcd] 2025-01-01T10:00:00Z ", Some("etcd-m0")),
            ("Jan  1 10:00:00 m0 k3s[12]: ", Some("m0")),
            ("2025-01-01T11:00:00+01:00 m0 etcd[12]: ", Some("m0")),
        ];
        for (prefix, host) in prefixes {
            for line in bodies.map(|body| format!("{prefix}{body}")) {
                let record = Record::new(&line);
                let read = (record.host, record.message, record.time().map(Timestamp::as_second));
                assert_eq!(read, (host, "it ends", Some(1_735_725_600)), "{line}");
                assert!(record.is_fatal, "{line}");
            }
            let line = format!("{prefix}panic: it ends");
            assert_eq!(
                (Record::new(&line).host, Record::new(&line).message),
                (host, "panic: it ends")
            );
        }
    }
}

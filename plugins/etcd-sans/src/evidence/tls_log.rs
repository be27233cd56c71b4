//! etcd's TLS errors, from its text log (to 3.4) and its JSON log.

use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};

use jiff::Timestamp;
use serde::Deserialize;
use triage_client::Line;
use triage_health::certificate::{is_obfuscated, parse_ip};
use triage_health::object::or_default;
use triage_text::between;

use crate::evidence::member_id::MemberId;
use crate::evidence::peer_log::{self, LastContact};

/// One of these is in every line that [`parse_line`] or [`peer_log::parse_line`] takes.
pub(crate) const NEEDLES: &[&str] = &[
    "x509:",
    "tls:",
    " became active",
    "prober detected unhealthy",
    "health check for peer ",
    "removed remote peer",
    "removed peer ",
];

/// Of one log. Later kinds are dropped, so that a scan from many addresses cannot fill the memory.
const MOST_KINDS: usize = 500;

/// One error, without what differs between its repeats.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct TlsError {
    pub side: Side,
    /// The member that wrote the line, where the line says.
    pub logger: Option<MemberId>,
    /// The node that wrote it, which `talosctl logs` puts before each line.
    pub node: Option<String>,
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    /// The logging member dialled this one.
    Dialled(MemberId),
    /// The logging member was dialled, by a client with a certificate of these names. A source
    /// that is obfuscated is `0.0.0.0`.
    Listened { source: IpAddr, dns_names: Vec<String>, ip_addresses: Vec<IpAddr> },
}

impl TlsError {
    /// The other end sent an alert: it refused the logging member's own certificate.
    pub(crate) fn is_own_fault(&self) -> bool {
        self.text.contains("remote error: tls: ")
    }

    /// The listener found the connection's source address in none of the certificate's names.
    pub(crate) fn is_about_source(&self) -> bool {
        let Side::Listened { source, .. } = &self.side else { return false };
        self.text.contains("does not match any of DNSNames")
            || self.text.ends_with(&format!(", not {source}"))
            || (source.is_unspecified() && self.text.contains(", not "))
    }

    /// The SANs that Go quotes, which are only those of the wanted host's kind, and that host.
    pub(crate) fn quoted_names(&self) -> Option<(Vec<&str>, &str)> {
        let (names, host) =
            self.text.split_once("certificate is valid for ")?.1.rsplit_once(", not ")?;
        Some((names.split(", ").collect(), host))
    }
}

/// The error of one log line and its time, if it is about a member's certificate.
pub fn parse_line(line: &str) -> Option<(TlsError, Option<Timestamp>)> {
    // A line that was copied from a web page has no-break spaces.
    let line = &line.replace('\u{a0}', " ");
    let mut error = None;
    let mut at = line.split(' ').next().and_then(|word| word.parse().ok());
    if let Some(start) = line.find("{\"") {
        let entry = serde_json::from_str::<Entry>(&line[start..]).ok();
        at = at.or_else(|| entry.as_ref()?.ts.as_str()?.parse().ok());
        let node = line[..start].strip_suffix(": ").filter(|node| !node.contains(' '));
        let node = node.map(str::to_owned);
        error = entry.and_then(Entry::error).map(|error| TlsError { node, ..error });
    }
    let mut error = error.or_else(|| text_error(line))?;
    // A client without a certificate, or without TLS, says nothing of any member's.
    let signs = ["x509: ", "tls: \"", "remote error: tls: "];
    let is_about_certificate = signs.iter().any(|sign| error.text.contains(sign))
        && (!error.is_own_fault() || error.text.contains("certificate"))
        && !error.text.contains("certificate required");
    for varying in [": current time ", " (lookup "] {
        error.text.truncate(error.text.find(varying).unwrap_or(error.text.len()));
    }
    is_about_certificate.then_some((error, at))
}

/// Whether it is what is left of a JSON line with a certificate error.
fn is_damaged_error(line: &str) -> bool {
    let is_whole = |entry: Entry| {
        !entry.msg.is_empty()
            && (entry.peer_id.is_empty() || MemberId::from_hex(&entry.peer_id).is_some())
    };
    let entry = || serde_json::from_str(&line[line.find("{\"")?..]).ok();
    line.contains("x509: ") && line.contains(r#""error":""#) && !entry().is_some_and(is_whole)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Entry {
    /// A string, or with some zap settings a number.
    ts: serde_json::Value,
    msg: String,
    error: String,
    #[serde(alias = "remote-peer-id", alias = "remote-member-id")]
    peer_id: String,
    local_member_id: String,
    remote_addr: String,
    #[serde(deserialize_with = "or_default")]
    dns_names: Vec<String>,
    #[serde(deserialize_with = "or_default")]
    ip_addresses: Vec<String>,
}

impl Entry {
    fn error(self) -> Option<TlsError> {
        let side = match self.msg.as_str() {
            "rejected connection" | "rejected connection on peer endpoint" => Side::Listened {
                source: source_ip(&self.remote_addr)?,
                dns_names: self.dns_names,
                ip_addresses: self.ip_addresses.iter().filter_map(|ip| parse_ip(ip)).collect(),
            },
            _ => Side::Dialled(MemberId::from_hex(&self.peer_id)?),
        };
        let logger = MemberId::from_hex(&self.local_member_id);
        Some(TlsError { side, logger, node: None, text: without_request(&self.error).to_owned() })
    }
}

fn source_ip(address: &str) -> Option<IpAddr> {
    let unknown = is_obfuscated(address).then_some(Ipv4Addr::UNSPECIFIED.into());
    unknown.or_else(|| parse_ip(address.rsplit_once(':')?.0))
}

/// Go's HTTP client puts `Get "URL": ` before the cause, and from 1.20 its TLS client a phrase.
fn without_request(error: &str) -> &str {
    let (before, cause) =
        error.split_at(error.find("x509: ").or_else(|| error.find("remote error: ")).unwrap_or(0));
    // The JSON log quotes a whole line of the text log, which has the cause in brackets.
    if before.contains(" (") { cause.strip_suffix(')').unwrap_or(cause) } else { cause }
}

fn text_error(line: &str) -> Option<TlsError> {
    let line = line.trim_end();
    if let Some(address) = between(line, "rejected connection from \"", "\"") {
        let list = |key| {
            let items = between(line.rsplit_once(", ServerName ")?.1, key, "]")?.split(' ');
            Some(items.map(|item| item.trim_matches('"')).filter(|item| !item.is_empty()))
        };
        let side = Side::Listened {
            source: source_ip(address)?,
            dns_names: list("DNSNames [").into_iter().flatten().map(str::to_owned).collect(),
            ip_addresses: list("IPAddresses [")
                .into_iter()
                .flatten()
                .filter_map(parse_ip)
                .collect(),
        };
        let text = between(line, "(error \"", "\", ServerName ")?.replace("\\\"", "\"");
        return Some(TlsError {
            side,
            logger: None,
            node: None,
            text: without_request(&text).to_owned(),
        });
    }
    let (id, text) = if let Some((_, rest)) = line.split_once("health check for peer ") {
        let (id, text) = rest.split_once(" could not connect: ")?;
        (id, text.split(" (prober ").next()?)
    } else {
        let (_, rest) = (line.split_once("failed to dial ")).or_else(|| {
            line.split_once("failed to reach the peerURL(")?.1.split_once(" of member ")
        })?;
        (rest.split(' ').next()?, rest.split_once(" (")?.1.strip_suffix(')')?)
    };
    let side = Side::Dialled(MemberId::from_hex(id)?);
    Some(TlsError { side, logger: None, node: None, text: without_request(text).to_owned() })
}

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Repeats {
    pub count: usize,
    pub last: Option<Timestamp>,
}

impl Repeats {
    pub fn add(&mut self, more: Self) {
        self.count += more.count;
        self.last = self.last.max(more.last);
    }
}

/// One log's errors, counted, and what it last said of each peer.
#[derive(Debug, Clone, Default)]
pub(crate) struct TlsLog {
    pub errors: BTreeMap<TlsError, Repeats>,
    pub peers: BTreeMap<MemberId, LastContact>,
    /// The lines with a certificate error that could not be read.
    pub damaged: usize,
}

impl TlsLog {
    pub fn line(&mut self, line: &str) -> Line {
        let is_about_tls = line.contains("x509:") || line.contains("tls:");
        if let Some((error, last)) = is_about_tls.then(|| parse_line(line)).flatten() {
            if self.errors.len() >= MOST_KINDS && !self.errors.contains_key(&error) {
                return Line::Dropped;
            }
            self.errors.entry(error).or_default().add(Repeats { count: 1, last });
        } else if is_damaged_error(line) {
            self.damaged += 1;
        } else if let Some(contact) = peer_log::parse_line(line)
            && (self.peers.len() < MOST_KINDS || self.peers.contains_key(&contact.peer))
        {
            self.peers.entry(contact.peer).or_default().add(contact.into());
        } else {
            return Line::Dropped;
        }
        Line::Kept
    }

    pub fn newest(&self) -> Option<Timestamp> {
        let errors = self.errors.values().map(|repeats| repeats.last);
        errors.chain(self.peers.values().map(LastContact::newest)).max().flatten()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const CAUSE: &str = "x509: certificate is valid for localhost, not m1.example";
    const DIALLED: [&str; 6] = [
        "2024-01-01 10:00:00.1 E | rafthttp: failed to dial 1f on stream MsgApp v2 (CAUSE)",
        r#"W | rafthttp: health check for peer 1f could not connect: CAUSE (prober "RAFT")"#,
        "W | etcdserver: failed to reach the peerURL(https://m1:2380) of member 1f (Get https://m1:2380/version: CAUSE)",
        r#"{"ts":1.5,"msg":"peer became inactive (message send to peer failed)","peer-id":"1f","error":"failed to dial 1f on stream Message (CAUSE)"}"#,
        r#"2024-01-01T10:00:00Z {"msg":"prober detected unhealthy status","remote-peer-id":"1f","error":"tls: failed to verify certificate: CAUSE"}"#,
        r#"{"msg":"failed to reach the peer URL","remote-member-id":"1f","error":"Get \"https://m1:2380/version\": CAUSE"}"#,
    ];
    const LISTENED: [&str; 2] = [
        r#"I | embed: rejected connection from "[fd00::9]:598" (error "tls: \"fd00::9\" does not match any of DNSNames [\"a\" \"b\"] (lookup b: no such host)", ServerName "", IPAddresses ["10.0.0.1"], DNSNames ["a" "b"])"#,
        r#"{"msg":"rejected connection on peer endpoint","remote-addr":"[fd00::9]:1","ip-addresses":["10.0.0.1"],"dns-names":["a","b"],"error":"tls: \"fd00::9\" does not match any of DNSNames [\"a\" \"b\"]"}"#,
    ];

    #[test]
    fn every_wording_of_one_fault_folds_into_one() {
        let mut log = TlsLog::default();
        for line in DIALLED.iter().chain(&LISTENED) {
            assert_eq!(log.line(&line.replace("CAUSE", CAUSE)), Line::Kept, "{line}");
        }
        let [(dialled, dials), (listened, listens)] = log.errors.iter().collect::<Vec<_>>()[..]
        else {
            panic!("{log:?}")
        };
        assert_eq!((&dialled.side, &*dialled.text), (&Side::Dialled(MemberId(0x1f)), CAUSE));
        assert_eq!(dialled.quoted_names(), Some((vec!["localhost"], "m1.example")));
        assert!(listened.is_about_source());
        assert_eq!((dials.count, listens.count), (6, 2));
        assert_eq!(log.newest(), "2024-01-01T10:00:00Z".parse().ok());
    }

    #[test]
    fn a_line_with_no_break_spaces_reads_the_same() {
        let line = DIALLED[0].replace("CAUSE", CAUSE).replace(' ', "\u{a0}");
        assert_eq!(parse_line(&line).unwrap().0.text, CAUSE);
    }

    #[test]
    fn probes_and_clients_are_no_members_fault() {
        let lines = [
            r#"embed: rejected connection from "10.0.0.1:1" (error "tls: client didn't provide a certificate", ServerName "")"#,
            r#"{"msg":"rejected connection","remote-addr":"10.0.0.1:1","error":"tls: first record does not look like a TLS handshake"}"#,
            r#"{"msg":"rejected connection on client endpoint","remote-addr":"10.0.0.1:1","error":"remote error: tls: bad certificate"}"#,
        ];
        assert_eq!(lines.map(parse_line), [None, None, None]);
    }

    proptest! {
        #![proptest_config(harness::seeded(256))]

        #[test]
        fn a_line_that_parses_has_a_needle(which in 0..8usize, at in 0..250usize, junk in ".{0,4}") {
            let mut line = DIALLED.iter().chain(&LISTENED).nth(which).unwrap().replace("CAUSE", CAUSE);
            let at = at % line.len();
            line.replace_range(at..=at, &junk);
            let has_needle = NEEDLES.iter().any(|needle| line.contains(needle));
            prop_assert!(parse_line(&line).is_none() || has_needle);
        }
    }
}

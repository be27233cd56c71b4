//! Log lines that say whether a peer can be reached at all.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

use super::member_id::MemberId;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Contact {
    pub peer: MemberId,
    pub at: Timestamp,
    /// Why a dial failed. `None` if the peer became active, or was removed and so is no longer dialled.
    pub error: Option<String>,
}

/// A refused certificate is no such line: the peer answered.
pub fn parse_line(line: &str) -> Option<Contact> {
    let after = |start: &str, end: char| Some(line.split_once(start)?.1.split(end).next()?.trim());
    let (id, error) = if line.contains(" became active") {
        (after("\"peer-id\":\"", '"').or_else(|| after(": peer ", ' '))?, None)
    } else if line.contains("removed remote peer") {
        (after("\"removed-remote-peer-id\":\"", '"')?, None)
    } else if let Some(id) = after("rafthttp: removed peer ", ' ') {
        (id, None)
    } else if line.contains("prober detected unhealthy status") {
        (after("\"remote-peer-id\":\"", '"')?, Some(after("\"error\":\"", '"')?))
    } else {
        (after("health check for peer ", ' ')?, Some(after(" could not connect: ", '(')?))
    };
    if error.is_some_and(|error| error.contains("x509:") || error.contains("tls:")) {
        return None;
    }
    let stamp = line.split(' ').next().and_then(|word| word.parse().ok());
    // The text log has no time zone. etcd's containers run in UTC.
    let in_text = || Offset::UTC.to_timestamp(line.get(..19)?.parse::<DateTime>().ok()?).ok();
    let at = stamp.or_else(|| after("\"ts\":\"", '"')?.parse().ok()).or_else(in_text)?;
    Some(Contact { peer: MemberId::from_hex(id)?, at, error: error.map(str::to_owned) })
}

/// The newest line of each kind about one peer.
#[derive(Debug, Clone, Default)]
pub(crate) struct LastContact {
    pub failed: Option<(Timestamp, String)>,
    pub active: Option<Timestamp>,
}

impl LastContact {
    pub fn add(&mut self, more: Self) {
        self.failed = self.failed.take().max(more.failed);
        self.active = self.active.max(more.active);
    }

    pub fn newest(&self) -> Option<Timestamp> {
        self.active.max(self.failed.as_ref().map(|(at, _)| *at))
    }
}

impl From<Contact> for LastContact {
    fn from(Contact { at, error, .. }: Contact) -> Self {
        Self { active: error.is_none().then_some(at), failed: error.map(|error| (at, error)) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_log_formats_give_the_peer_the_time_and_the_error() {
        let cases = [
            (
                "2025-01-01 10:00:00.5 W | rafthttp: health check for peer 1f could not connect: no route (prober \"RAFT\")",
                Some("no route"),
            ),
            (
                r#"m0: {"ts":"2025-01-01T10:00:00Z","msg":"prober detected unhealthy status","remote-peer-id":"1f","error":"no route"}"#,
                Some("no route"),
            ),
            ("2025-01-01 10:00:00.5 I | rafthttp: peer 1f became active", None),
            ("2025-01-01 10:00:00.5 I | rafthttp: removed peer 1f", None),
            (r#"2025-01-01T10:00:00Z {"msg":"peer became active","peer-id":"1f"}"#, None),
        ];
        let at = "2025-01-01T10:00:00Z".parse().unwrap();
        for (line, error) in cases {
            let expected = Contact { peer: MemberId(0x1f), at, error: error.map(str::to_owned) };
            assert_eq!(parse_line(line), Some(expected), "{line}");
        }
        assert_eq!(parse_line(&cases[0].0.replace("no route", "x509: expired")), None);
    }
}

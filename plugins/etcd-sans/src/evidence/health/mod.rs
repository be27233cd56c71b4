//! What `etcdctl endpoint health`, `endpoint status` and `alarm list` print, as JSON, as a table
//! or as plain lines. One text may hold several of them.

mod json;
mod replies;
mod text;

pub use replies::{Alarm, AlarmKind, EndpointHealth, EndpointStatus, Replies, StatusDetail};
use triage_client::Sample;

use super::pasted::plain;

/// The names that a must-gather gives the three outputs.
const FILES: [&str; 3] = ["endpoint_health.json", "endpoint_status.json", "alarm_list.json"];

pub(crate) fn is_one(file: &Sample) -> bool {
    FILES.iter().any(|name| file.path.ends_with(name))
        || shows(file.head, if file.is_explicit { usize::MAX } else { 20 })
}

/// Whether one of the first lines is from one of the three commands.
pub(crate) fn shows(text: &str, lines: usize) -> bool {
    let is_reply = |line: &str| line.len() < 5000 && plain(line).lines().any(text::shows);
    json::shows(text, lines) || text.lines().take(lines).any(is_reply)
}

/// Every reply in the text. Prompts, warnings and a member list are passed over.
pub fn parse(text: &str) -> Result<Replies, String> {
    let text = plain(text);
    let (mut replies, rest) = json::take(&text)?;
    replies.add(text::parse(&rest)?);
    drop_calls_without_tls(&mut replies, &text);
    if !replies.is_empty() {
        return Ok(replies);
    }
    if is_empty(&text) {
        return Err("it is empty".to_owned());
    }
    let why =
        "it is not the output of `etcdctl endpoint health`, `endpoint status` or `alarm list`";
    Err(why.to_owned())
}

/// Whether the text has no reply at all, as after a call that failed.
pub fn is_empty(text: &str) -> bool {
    matches!(text.trim(), "" | "null" | "[]")
}

/// With no flags, etcdctl dials a bare `host:port` in plain text, and a healthy member hangs up.
/// Its warning then tells of a closed connection. A member that is down refuses it.
fn drop_calls_without_tls(replies: &mut Replies, text: &str) {
    const HUNG_UP: [&str; 3] = ["connection closed", "server preface", "connection reset by peer"];
    let is_hang_up = |line: &str| {
        line.contains("retrying of unary invoker failed")
            && !line.contains("handshake")
            && HUNG_UP.iter().any(|sign| line.contains(sign))
    };
    if !text.lines().any(is_hang_up) {
        return;
    }
    let before = replies.health.len();
    replies
        .health
        .retain(|row| row.failure().is_none() || text.contains(&row.endpoint.to_string()));
    replies.lacked_tls = replies.health.len() < before;
}

#[cfg(test)]
mod tests;

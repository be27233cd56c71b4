//! The stream of one watch request: a notice on each line.

use std::time::Duration;

use bytes::Bytes;
use http::Request;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::failure::Failure;
use super::list::parse;
use super::pool::Protocol;
use super::request::{Http, Reply};
use super::timeouts::Timeouts;
use crate::limits::{self, Limit};

#[derive(Deserialize)]
pub struct Notice<'a> {
    pub r#type: NoticeType,
    #[serde(borrow)]
    pub object: &'a RawValue,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum NoticeType {
    Added,
    Modified,
    Deleted,
    Bookmark,
    Error,
}

impl<'a> Notice<'a> {
    /// A notice of an error is that error.
    pub fn parse(line: &'a [u8]) -> Result<Self, Failure> {
        let notice: Self = parse(line)?;
        if notice.r#type == NoticeType::Error {
            let status: kube::core::Status = parse(notice.object.get().as_bytes())?;
            return Err(kube::Error::Api(status.into()).into());
        }
        Ok(notice)
    }
}

pub struct Notices {
    reply: Reply,
    pending: Vec<u8>,
}

impl Notices {
    /// The reply must start as soon as that of any read. After that, a silence of much more than
    /// `seconds` is a failure.
    pub async fn open(
        http: &Http,
        request: Request<Bytes>,
        protocol: Protocol,
        seconds: u64,
    ) -> Result<Self, Failure> {
        let silence = Duration::from_secs(seconds + 15);
        let start = http.timeouts.silence.map_or(silence, |limit| limit.min(silence));
        let timeouts = Timeouts { silence: Some(start), ..Timeouts::default() };
        let mut reply = http.open(request, protocol, timeouts).await?;
        reply.allow_silence(silence);
        Ok(Self { reply, pending: Vec::new() })
    }

    /// `None` when the server has ended the watch.
    pub async fn next_line(&mut self) -> Result<Option<Vec<u8>>, Failure> {
        loop {
            if let Some(end) = memchr::memchr(b'\n', &self.pending) {
                return Ok(Some(self.pending.drain(..=end).collect()));
            }
            if self.pending.len() > limits::LINE_BYTES {
                return Err(Failure::Unusable(Limit::Line.to_string()));
            }
            let Some(chunk) = self.reply.chunk().await? else { return Ok(None) };
            self.pending.extend_from_slice(&chunk);
        }
    }
}

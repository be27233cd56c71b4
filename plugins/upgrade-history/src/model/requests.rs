//! Requests for updates: who made them, and which were refused.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use triage_health::object::{ClusterVersion, Release};

use super::inputs::{DatedLog, Inputs};
use super::position::Position;
use crate::evidence::event::Content;
use crate::evidence::parse::audit::{Asked, SpecWrite};
use crate::evidence::parse::{PayloadNews, Precondition, Risks, Stage, Verdict};
use crate::evidence::snapshots::{VersionSnapshots, current_refusal};
use crate::evidence::{release, time};

/// Fetching and checking a release takes minutes, so an earlier write with no body may be about
/// something else.
const ACCEPTED_WITHIN_SECONDS: i64 = 30 * 60;

/// A write of the ClusterVersion's spec.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub at: Timestamp,
    pub user: String,
    pub impersonated_user: Option<String>,
    pub user_agent: String,
    /// The version or image asked for.
    pub release: Option<String>,
    pub force: Option<bool>,
    /// Whether it cleared the request.
    pub cleared: Option<bool>,
    /// The log has no body, so only its time links it to an update.
    pub inferred: bool,
}

/// A request that the CVO did not accept.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Refusal")]
pub struct RefusedRequest {
    pub version: String,
    pub image: String,
    /// The time of its first known refusal.
    pub at: Option<Timestamp>,
    pub stage: Stage,
    pub message: String,
    pub preconditions: Vec<Precondition>,
    /// It is still requested, and still refused.
    pub standing: bool,
    /// An update to this release began afterwards.
    pub started_later: bool,
}

impl RefusedRequest {
    pub fn label(&self) -> &str {
        release::label(&self.version, &self.image)
    }
}

/// A message of the CVO, from an event or a log.
pub struct ReleaseMessage<'a> {
    news: &'a PayloadNews,
    first: Timestamp,
    last: Timestamp,
}

pub fn release_messages(inputs: &Inputs) -> Vec<ReleaseMessage<'_>> {
    let of_events = inputs.events.known().iter().filter_map(|event| {
        let times = event.times?;
        Some((&event.content, times.first.at, times.last))
    });
    let of_logs = inputs.logs.iter().flat_map(|DatedLog { log, near }| {
        log.messages.iter().filter_map(|(content, stamps)| {
            Some((content, stamps.first()?.near(*near), stamps.last()?.near(*near)))
        })
    });
    let messages = of_events.chain(of_logs).filter_map(|(content, first, last)| match content {
        Content::Payload(news) => Some(ReleaseMessage { news, first: time::millis(first), last }),
        _ => None,
    });
    messages.collect()
}

pub fn accepted_risks<'a>(position: Position, messages: &[ReleaseMessage<'a>]) -> Vec<&'a Risks> {
    let is_about_entry = |message: &&ReleaseMessage| {
        message.news.verdict == Verdict::LetPass
            && release::matches(&message.news.release, position.entry())
            && position.spans(message.first, message.last)
    };
    messages.iter().filter(is_about_entry).map(|message| &message.news.risks).collect()
}

pub fn logged_force(position: Position, logs: &[DatedLog]) -> bool {
    let entry = position.entry();
    logs.iter().any(|DatedLog { log, near }| {
        log.forced.iter().any(|(version, stamp)| {
            let at = stamp.near(*near);
            (*version == entry.version || *version == entry.image) && position.spans(at, at)
        })
    })
}

pub fn of_write(write: &SpecWrite) -> Request {
    let update = match &write.asked {
        Asked::Update(update) => Some(update),
        _ => None,
    };
    let release =
        update.map(|update| &update.release).filter(|asked| **asked != Release::default());
    Request {
        at: time::millis(write.at),
        user: write.user.clone(),
        impersonated_user: write.acting_as.clone(),
        user_agent: write.agent.clone(),
        release: release.map(|asked| release::label(&asked.version, &asked.image).to_owned()),
        force: update.and_then(|update| update.force),
        cleared: (write.asked != Asked::Unknown).then_some(write.asked == Asked::Cleared),
        inferred: write.asked == Asked::Unknown,
    }
}

/// The last write before an update began, if it can have asked for it.
pub fn of_entry(position: Position, writes: &[SpecWrite]) -> Option<Request> {
    let (entry, started) = (position.entry(), position.entry().started_time?);
    // The start is cut to the second.
    let before = &writes[..writes.partition_point(|write| write.at < time::plus(started, 1))];
    let write = before.last().filter(|write| position.spans(write.at, write.at))?;
    let is_recent = write.at >= time::plus(started, -ACCEPTED_WITHIN_SECONDS);
    let fits = match &write.asked {
        Asked::Update(update) if update.release != Release::default() => {
            release::matches(&update.release, entry)
        }
        _ => is_recent,
    };
    (fits && !position.is_install()).then(|| of_write(write))
}

pub fn refusals(
    version: &ClusterVersion,
    snapshots: &VersionSnapshots,
    messages: &[ReleaseMessage],
) -> Vec<RefusedRequest> {
    let standing = current_refusal(version).map(|(news, _)| (news.release, news.verdict));
    let of_snapshots = snapshots.refusals.iter().map(|((_, since), news)| (news, *since, *since));
    let of_messages =
        messages.iter().map(|message| (message.news, Some(message.first), Some(message.last)));

    let mut refusals: BTreeMap<(&str, Stage), RefusedRequest> = BTreeMap::new();
    for (news, first, last) in of_messages.chain(of_snapshots) {
        let Verdict::Refused(stage) = news.verdict else { continue };
        let Release { version: name, image } = &news.release;
        let is_same = |other: &Release| {
            if other.image.is_empty() || image.is_empty() {
                return other.version == *name;
            }
            release::same_image(&other.image, image)
        };
        let is_standing = standing
            .as_ref()
            .is_some_and(|(release, verdict)| is_same(release) && *verdict == news.verdict);
        // Old releases made the entry first, and went on in it once the cause was gone.
        let started_later = version.status.history.iter().any(|entry| {
            release::matches(&news.release, entry)
                && entry.completion_time.is_none_or(|end| Some(end) > last)
        });
        let key = (if image.is_empty() { name.as_str() } else { image }, stage);
        let earlier = refusals.get(&key).and_then(|known| known.at);
        let refusal = RefusedRequest {
            version: name.clone(),
            image: image.clone(),
            at: [earlier, first].into_iter().flatten().min(),
            stage,
            message: news.detail.clone(),
            preconditions: news.risks.preconditions.clone(),
            standing: is_standing,
            started_later: started_later && !is_standing,
        };
        refusals.insert(key, refusal);
    }
    let mut refusals: Vec<RefusedRequest> = refusals.into_values().collect();
    refusals.sort_by_key(|refusal| std::cmp::Reverse((refusal.standing, refusal.at)));
    refusals.dedup_by(|a, b| a.standing && b.standing);
    refusals
}

pub fn pending(version: &ClusterVersion, refused: &[RefusedRequest]) -> Option<String> {
    let asked = &version.spec.desired_update.as_ref()?.release;
    let is_decided = *asked == Release::default()
        || version.status.history.first().is_some_and(|newest| release::matches(asked, newest))
        || refused.iter().any(|refusal| refusal.standing);
    (!is_decided).then(|| release::label(&asked.version, &asked.image).to_owned())
}

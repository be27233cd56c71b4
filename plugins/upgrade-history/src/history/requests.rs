//! Requests for updates: who made them, and which were refused.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::report::{Refusal, Request};
use super::updates::Place;
use crate::event::Says;
use crate::gather::{DatedLog, Evidence};
use crate::objects::{ClusterVersion, Release};
use crate::parse::audit::{Asked, SpecWrite};
use crate::parse::{PayloadNews, Risks, Stage, Verdict};
use crate::remembered::{Remembered, standing_refusal};
use crate::{release, when};

/// Fetching and checking a release takes minutes, so an earlier write with no body is about
/// something else, or cannot be told from one that is.
const ACCEPTED_WITHIN_SECONDS: i64 = 30 * 60;

/// A message of the version operator, from an event or a log.
pub struct Heard<'a> {
    news: &'a PayloadNews,
    first: Timestamp,
    last: Timestamp,
}

pub fn payload_news(evidence: &Evidence) -> Vec<Heard<'_>> {
    let of_events = evidence.events.iter().filter_map(|event| {
        let times = event.times?;
        Some((&event.says, times.first.at, times.last))
    });
    let of_logs = evidence.logs.iter().flat_map(|DatedLog { log, near }| {
        log.messages.iter().filter_map(|(says, stamps)| {
            Some((says, stamps.first()?.near(*near), stamps.last()?.near(*near)))
        })
    });
    let heard = of_events.chain(of_logs).filter_map(|(says, first, last)| match says {
        Says::Payload(news) => Some(Heard { news, first: when::millis(first), last }),
        _ => None,
    });
    heard.collect()
}

pub fn let_pass<'a>(place: Place, news: &[Heard<'a>]) -> Vec<&'a Risks> {
    let is_about_entry = |heard: &&Heard| {
        heard.news.verdict == Verdict::LetPass
            && heard.news.release.names(place.entry())
            && place.spans(heard.first, heard.last)
    };
    news.iter().filter(is_about_entry).map(|heard| &heard.news.risks).collect()
}

pub fn logged_force(place: Place, logs: &[DatedLog]) -> bool {
    let entry = place.entry();
    logs.iter().any(|DatedLog { log, near }| {
        log.forced.iter().any(|(version, stamp)| {
            let at = stamp.near(*near);
            (*version == entry.version || *version == entry.image) && place.spans(at, at)
        })
    })
}

pub fn described(write: &SpecWrite) -> Request {
    let update = match &write.asked {
        Asked::Update(update) => Some(update),
        _ => None,
    };
    let release = update.map(|update| &update.release).filter(|it| **it != Release::default());
    Request {
        at: when::millis(write.at),
        user: write.user.clone(),
        impersonated_user: write.acting_as.clone(),
        user_agent: write.agent.clone(),
        release: release.map(|release| release.label().to_owned()),
        force: update.and_then(|update| update.force),
        cleared: (write.asked != Asked::Unknown).then_some(write.asked == Asked::Cleared),
        inferred: write.asked == Asked::Unknown,
    }
}

/// The last write before an update began, if it can have asked for it.
pub fn of_entry(place: Place, writes: &[SpecWrite]) -> Option<Request> {
    let (entry, started) = (place.entry(), place.entry().started_time?);
    // The start is cut to the second.
    let before = &writes[..writes.partition_point(|write| write.at < when::plus(started, 1))];
    let write = before.last().filter(|write| place.spans(write.at, write.at))?;
    let is_recent = write.at >= when::plus(started, -ACCEPTED_WITHIN_SECONDS);
    let fits = match &write.asked {
        Asked::Update(update) if update.release != Release::default() => {
            update.release.names(entry)
        }
        _ => is_recent,
    };
    (fits && !place.is_install()).then(|| described(write))
}

pub fn refusals(version: &ClusterVersion, remembered: &Remembered, news: &[Heard]) -> Vec<Refusal> {
    let standing = standing_refusal(version).map(|(news, _)| (news.release, news.verdict));
    let seen = remembered.refusals.iter().map(|((_, since), news)| (news, *since, *since));
    let heard = news.iter().map(|heard| (heard.news, Some(heard.first), Some(heard.last)));

    let mut refusals: BTreeMap<(&str, Stage), Refusal> = BTreeMap::new();
    for (news, first, last) in heard.chain(seen) {
        let Verdict::Refused(stage) = news.verdict else { continue };
        let Release { version: name, image } = &news.release;
        let is_same = |other: &Release| match other.image.is_empty() || image.is_empty() {
            true => other.version == *name,
            false => release::same_image(&other.image, image),
        };
        let is_standing =
            standing.as_ref().is_some_and(|(it, verdict)| is_same(it) && *verdict == news.verdict);
        // Old releases made the entry first, and went on in it once the cause was gone.
        let started_later = version.status.history.iter().any(|entry| {
            news.release.names(entry) && entry.completion_time.is_none_or(|end| Some(end) > last)
        });
        let key = (if image.is_empty() { name.as_str() } else { image }, stage);
        let earlier = refusals.get(&key).and_then(|known| known.at);
        let refusal = Refusal {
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
    let mut refusals: Vec<Refusal> = refusals.into_values().collect();
    refusals.sort_by_key(|refusal| std::cmp::Reverse((refusal.standing, refusal.at)));
    refusals.dedup_by(|a, b| a.standing && b.standing);
    refusals
}

pub fn pending(version: &ClusterVersion, refused: &[Refusal]) -> Option<String> {
    let asked = &version.spec.desired_update.as_ref()?.release;
    let is_settled = *asked == Release::default()
        || version.status.history.first().is_some_and(|newest| asked.names(newest))
        || refused.iter().any(|refusal| refusal.standing);
    (!is_settled).then(|| asked.label().to_owned())
}

//! Queries, answered by a cluster.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use futures::future::join_all;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tokio::task::JoinHandle;
use triage_text::{redact, url_component};

use super::held::Key;
use super::{Cluster, Failure};
use crate::Unusable;
use crate::evidence::ObjectNeed;
use crate::evidence::collected::{Collected, Entry};
use crate::evidence::text::Scanner;
use crate::{Answer, Clock, Denial, Missing, Needs, PodLog, Query, SourceKind, kind};

/// The objects in the first page of a list, and the least in a later one.
const PAGE_SIZE: usize = 2000;
/// On etcd 3.4 each page costs as much as the rest of its list, so a long list gets larger pages.
const MOST_PAGES: usize = 10;
/// A page is held whole, so it grows no larger than this.
const PAGE_BYTES: usize = 16 << 20;
/// Fresh starts of a list whose continue token expired.
const RESTARTS: u32 = 3;

#[derive(Deserialize)]
struct ListPage<'a> {
    /// Required, so that another server's `{}` is not an empty list.
    metadata: ListMeta,
    #[serde(borrow, deserialize_with = "Option::deserialize")]
    items: Option<Vec<&'a RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ListMeta {
    r#continue: String,
    resource_version: String,
    remaining_item_count: Option<usize>,
}

/// How many objects to ask for after a first page of this many bytes.
fn later_page_size(first_page_bytes: usize, remaining: usize) -> usize {
    let object_bytes = first_page_bytes.div_ceil(PAGE_SIZE).max(1);
    remaining.div_ceil(MOST_PAGES).min(PAGE_BYTES / object_bytes).max(PAGE_SIZE)
}

#[derive(Default)]
pub(super) struct Listing {
    pub entries: Vec<Entry>,
    pub resource_version: String,
    /// The first object that could not be decoded.
    pub malformed: Option<String>,
}

impl Listing {
    fn for_each(needs: &[&ObjectNeed]) -> Vec<Self> {
        needs.iter().map(|_| Self::default()).collect()
    }

    fn of(needs: &[&ObjectNeed], objects: &[Arc<str>]) -> Vec<Self> {
        let mut listings = Self::for_each(needs);
        for (listing, need) in listings.iter_mut().zip(needs) {
            objects.iter().for_each(|json| listing.add(need, json, false));
        }
        listings
    }

    /// By namespace and name. It must have been read with its JSON kept.
    pub fn into_jsons(self) -> Result<BTreeMap<Key, Arc<str>>, Failure> {
        if let Some(cause) = self.malformed {
            return Err(Failure::Unusable(cause));
        }
        let with_key = |entry: Entry| Some(((entry.namespace, entry.name), entry.json?.into()));
        Ok(self.entries.into_iter().filter_map(with_key).collect())
    }

    fn add(&mut self, need: &ObjectNeed, json: &str, keep_json: bool) {
        match need.served_entry(json, keep_json) {
            Ok(entry) => self.entries.extend(entry),
            Err(cause) => self.malformed = self.malformed.take().or(Some(cause)),
        }
    }
}

impl Cluster {
    /// Answers the needs of several plugins, in their order. Each URL is asked for once.
    pub(crate) async fn collect(&self, plugins: &[&Needs], keep_json: bool) -> Vec<Collected> {
        let all: Vec<&ObjectNeed> = plugins.iter().flat_map(|needs| &needs.objects).collect();
        let reads = group_by_url(&all).into_iter().map(async |places| {
            let needs: Vec<&ObjectNeed> = places.iter().map(|&place| all[place]).collect();
            places.into_iter().zip(self.answer(&needs, keep_json).await)
        });
        let by_place: BTreeMap<_, _> = join_all(reads).await.into_iter().flatten().collect();
        let mut answers = by_place.into_values();
        let mut collected = Vec::new();
        for needs in plugins {
            let own = answers.by_ref().take(needs.objects.len()).collect();
            collected.push(self.collected(needs, own));
        }
        collected
    }

    fn collected(&self, needs: &Needs, mut objects: Vec<Answer<Entry>>) -> Collected {
        // A server that has not answered gets no second stage.
        if !self.has_answered()
            && let Some(failure) = objects.iter().find_map(Answer::failed_read).cloned()
        {
            for answer in objects.iter_mut().filter(|answer| answer.is_complete()) {
                *answer = Answer::Missing(failure.clone());
            }
        }
        let (mut failures, mut unusable) = (Vec::new(), Vec::new());
        for (need, answer) in needs.objects.iter().zip(&objects) {
            match answer {
                Answer::Partial(_, malformed) if need.query.is_main => {
                    failures.push(malformed.clone())
                }
                Answer::Partial(_, malformed) => unusable.push(Unusable::needed(malformed)),
                Answer::Complete(_) | Answer::Missing(_) => {}
            }
        }
        Collected {
            source: self.server().to_owned(),
            source_kind: SourceKind::Cluster,
            failures,
            unusable,
            objects,
            texts: needs.texts.iter().map(|_| Default::default()).collect(),
            time: self.time().map(|time| (time, Clock::Server)),
            ..Collected::default()
        }
    }

    /// Answers one query now, as when waiting or checking a write. `--save` does not keep it.
    pub async fn read<T: DeserializeOwned + Send + 'static>(&self, query: Query) -> Answer<T> {
        self.answer(&[&ObjectNeed::new::<T>(query)], false).await.remove(0).map(Entry::into_value)
    }

    /// One answer for each of these needs, which have the same URL.
    pub(crate) async fn answer(
        &self,
        needs: &[&ObjectNeed],
        keep_json: bool,
    ) -> Vec<Answer<Entry>> {
        let query = &needs[0].query;
        if query.is_only_in_files {
            return needs.iter().map(|_| Answer::default()).collect();
        }
        if query.is_deferred {
            return needs.iter().map(|_| Answer::Complete(Vec::new())).collect();
        }
        let listings = match self.0.held.get() {
            Some(held) => self.mirrored(held, query).await.map(|all| Listing::of(needs, &all)),
            None => self.fetch(needs, keep_json).await,
        };
        let answer = |Listing { entries, malformed, .. }| match malformed {
            None => Answer::Complete(entries),
            Some(cause) => Answer::Partial(entries, cause),
        };
        match listings {
            Ok(listings) => listings.into_iter().map(answer).collect(),
            Err(failure) => {
                let missing = self.missing(query.verb(), &query.to_string(), failure);
                needs.iter().map(|_| Answer::Missing(missing.clone())).collect()
            }
        }
    }

    /// A failure to `verb` a `resource`, as missing evidence.
    pub fn missing(&self, verb: &str, resource: &str, failure: Failure) -> Missing {
        let server = self.server();
        match failure {
            Failure::Status { code: 403, message, .. } => {
                Missing::Forbidden(why_forbidden(message, verb, resource))
            }
            Failure::Status { code: 404, is_about_object: false, .. } => {
                Missing::NotServed(format!("this cluster does not serve {resource}"))
            }
            Failure::Status { code: 401, .. } => Missing::Unreadable(format!(
                "{server} does not accept these credentials (HTTP 401): {}",
                self.why_unauthorized()
            )),
            Failure::Status { .. } => {
                Missing::Unreadable(format!("cannot {verb} {resource}: {failure}"))
            }
            failure => Missing::Unreadable(format!("cannot read from {server}: {failure}")),
        }
    }

    pub(super) async fn path(&self, query: &Query, name: Option<&str>) -> Result<String, Failure> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Group {
            preferred_version: Version,
        }
        #[derive(Deserialize)]
        struct Version {
            version: String,
        }
        let mut version = Cow::Borrowed(query.kind.version);
        if version.is_empty() {
            let body = self.http().get(&format!("/apis/{}", query.kind.group)).await?;
            version = Cow::Owned(url_component(&parse::<Group>(&body)?.preferred_version.version));
        }
        Ok(query.kind.path_at(&version, query.namespace.as_deref(), name))
    }

    /// From the server itself.
    pub(super) async fn fetch(
        &self,
        needs: &[&ObjectNeed],
        keep_json: bool,
    ) -> Result<Vec<Listing>, Failure> {
        match needs[0].query.name {
            Some(_) => self.get(needs, keep_json).await,
            None => self.list(needs, keep_json).await,
        }
    }

    async fn get(&self, needs: &[&ObjectNeed], keep_json: bool) -> Result<Vec<Listing>, Failure> {
        let query = &needs[0].query;
        let path = self.path(query, query.name.as_deref()).await?;
        let mut listings = Listing::for_each(needs);
        match self.http().get(&path).await {
            Ok(body) => {
                let json = parse::<&RawValue>(&body)?.get();
                for (listing, need) in listings.iter_mut().zip(needs) {
                    listing.add(need, json, keep_json);
                }
            }
            Err(Failure::Status { code: 404, is_about_object: true, .. }) => {}
            Err(failure) => return Err(failure),
        }
        Ok(listings)
    }

    /// The collection's URL, ready for more `&` parameters.
    pub(super) async fn collection_url(
        &self,
        query: &Query,
        first: &str,
    ) -> Result<String, Failure> {
        let url = format!("{}?{first}{}", self.path(query, None).await?, query.selectors);
        match &query.name {
            Some(name) => {
                Ok(format!("{url}&fieldSelector=metadata.name%3D{}", url_component(name)))
            }
            None => Ok(url),
        }
    }

    /// The server ends that watch after `seconds`.
    pub(super) async fn watch_url(
        &self,
        query: &Query,
        version: &str,
        seconds: u64,
    ) -> Result<String, Failure> {
        let parameters = format!(
            "watch=true&allowWatchBookmarks=true&timeoutSeconds={seconds}&resourceVersion={}",
            url_component(version),
        );
        self.collection_url(query, &parameters).await
    }

    /// The newest resourceVersion of the collection, which costs one object.
    pub(super) async fn current_version(&self, query: &Query) -> Result<String, Failure> {
        let body = self.http().get(&self.collection_url(query, "limit=1").await?).await?;
        Ok(parse::<ListPage>(&body)?.metadata.resource_version)
    }

    pub(super) async fn list(
        &self,
        needs: &[&ObjectNeed],
        keep_json: bool,
    ) -> Result<Vec<Listing>, Failure> {
        let mut restarts = 0;
        loop {
            match self.list_pages(needs, keep_json).await {
                Err(failure) if failure.code() == Some(410) && restarts < RESTARTS => restarts += 1,
                outcome => return outcome,
            }
        }
    }

    async fn list_pages(
        &self,
        needs: &[&ObjectNeed],
        keep_json: bool,
    ) -> Result<Vec<Listing>, Failure> {
        let mut listings = Listing::for_each(needs);
        let url = self.collection_url(&needs[0].query, &format!("limit={PAGE_SIZE}")).await?;
        let mut next = Some(self.start_fetching(url.clone()));
        let mut page_size = None;
        while let Some(fetching) = next.take() {
            let body = fetching.await.map_err(|error| Failure::Unusable(error.to_string()))??;
            let page: ListPage = parse(&body)?;
            // The server prepares the next page while this one is decoded.
            if !page.metadata.r#continue.is_empty() {
                let token = url_component(&page.metadata.r#continue);
                let remaining = page.metadata.remaining_item_count.unwrap_or(0);
                let size = *page_size.get_or_insert(later_page_size(body.len(), remaining));
                let url =
                    url.replacen(&format!("?limit={PAGE_SIZE}"), &format!("?limit={size}"), 1);
                next = Some(self.start_fetching(format!("{url}&continue={token}")));
            }
            for (listing, need) in listings.iter_mut().zip(needs) {
                listing.resource_version.clone_from(&page.metadata.resource_version);
                for item in page.items.iter().flatten() {
                    listing.add(need, item.get(), keep_json);
                }
            }
        }
        for listing in &mut listings {
            Entry::merge(&mut listing.entries, false);
        }
        Ok(listings)
    }

    fn start_fetching(&self, url: String) -> JoinHandle<Result<Vec<u8>, Failure>> {
        let http = self.http().clone();
        tokio::spawn(async move { http.get(&url).await })
    }

    pub(crate) async fn scan_log(
        &self,
        log: &PodLog,
        tail: u32,
        scanner: &mut Scanner,
    ) -> Result<(), Missing> {
        let url = format!(
            "{}/log?container={}&previous={}&timestamps=true&tailLines={tail}",
            kind::POD.path(Some(&log.namespace), Some(&log.pod)),
            url_component(&log.container),
            log.previous,
        );
        let mut take = |chunk: &[u8]| {
            scanner.push(chunk).map_err(|limit| Failure::Unusable(limit.to_string()))
        };
        let scan = match self.0.held.get() {
            Some(held) => {
                self.mirrored_log(held, log, url, tail).await.and_then(|it| take(it.as_bytes()))
            }
            None => self.http().stream(&url, take).await,
        };
        let resource = format!("pods/log of {} in {}", log.pod, log.namespace);
        scan.map_err(|failure| self.missing("get", &resource, failure))
    }
}

/// The places in `needs` of those that have the same URL.
fn group_by_url(needs: &[&ObjectNeed]) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (place, need) in needs.iter().enumerate() {
        match groups.iter_mut().find(|group| needs[group[0]].query.has_same_url(&need.query)) {
            Some(group) => group.push(place),
            None => groups.push(vec![place]),
        }
    }
    groups
}

/// `message` is that of the server's 403.
fn why_forbidden(message: String, verb: &str, resource: &str) -> String {
    if message.contains("cannot impersonate") {
        return message;
    }
    let user = triage_text::between(&message, "User \"", "\"");
    Denial { user, action: &format!("{verb} {resource}") }.to_string()
}

pub(super) fn parse<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<T, Failure> {
    serde_json::from_slice(body).map_err(|error| {
        Failure::Unusable(format!(
            "the reply is not what an API server sends: {}",
            redact::decode_error(&error)
        ))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_long_list_of_small_objects_gets_larger_pages() {
        // The bytes of an object, and how many remain; then the size of a page.
        let cases = [
            (1500, 0, 2000),
            (1500, 8000, 2000),
            (1500, 98_000, 9800),
            (2048, 1_000_000, 8192),
            (20_000, 98_000, 2000),
        ];
        for (bytes, remaining, expected) in cases {
            assert_eq!(super::later_page_size(bytes * super::PAGE_SIZE, remaining), expected);
        }
    }
}

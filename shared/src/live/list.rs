//! Queries, answered by a cluster.

use std::borrow::Cow;

use futures::future::join_all;
use http::Method;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::{Cluster, Failure};
use crate::evidence::ObjectNeed;
use crate::evidence::collected::{Collected, Entry};
use crate::evidence::text::Scanner;
use crate::text::url_component;
use crate::{Answer, Clock, Missing, Needs, PodLog, Query, kind, redact};

const PAGE_SIZE: u32 = 2000;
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
}

#[derive(Default)]
pub(super) struct Listing {
    pub entries: Vec<Entry>,
    pub resource_version: String,
    /// The first object that could not be decoded.
    pub malformed: Option<String>,
}

impl Listing {
    fn add(&mut self, need: &ObjectNeed, json: &str, keep_json: bool) {
        match need.served_entry(json, keep_json) {
            Ok(entry) => self.entries.extend(entry),
            Err(cause) => self.malformed = self.malformed.take().or(Some(cause)),
        }
    }
}

impl Cluster {
    pub(crate) async fn collect(&self, needs: &Needs, keep_json: bool) -> Collected {
        let objects = join_all(needs.objects.iter().map(|need| self.answer(need, keep_json))).await;
        let damaged_main = (needs.objects.iter().zip(&objects))
            .filter(|(need, answer)| need.query.is_main && matches!(answer, Answer::Partial(..)));
        Collected {
            source: self.server().to_owned(),
            failures: damaged_main.filter_map(|(_, answer)| answer.gap()).collect(),
            objects,
            texts: needs.texts.iter().map(|_| Default::default()).collect(),
            time: self.time().map(|time| (time, Clock::Server)),
            ..Collected::default()
        }
    }

    /// Answers one query now, as when waiting or checking a write. `--save` does not keep it.
    pub async fn read<T: DeserializeOwned + Send + 'static>(&self, query: Query) -> Answer<T> {
        self.answer(&ObjectNeed::new::<T>(query), false).await.map(Entry::into_value)
    }

    async fn answer(&self, need: &ObjectNeed, keep_json: bool) -> Answer<Entry> {
        let listing = match need.query.name {
            Some(_) => self.get(need, keep_json).await,
            None => self.list(need, keep_json).await,
        };
        match listing {
            Ok(Listing { entries, malformed: None, .. }) => Answer::Complete(entries),
            Ok(Listing { entries, malformed: Some(cause), .. }) => Answer::Partial(entries, cause),
            Err(failure) => {
                Answer::Missing(self.missing(need.query.verb(), &need.query.to_string(), failure))
            }
        }
    }

    /// A failure to `verb` a `resource`, as missing evidence.
    pub fn missing(&self, verb: &str, resource: &str, failure: Failure) -> Missing {
        let server = self.server();
        match failure {
            Failure::Status { code: 403, message, .. } => {
                let user = message.split_once("User \"").and_then(|(_, rest)| rest.split_once('"'));
                let user = user.map_or("this user".to_owned(), |(name, _)| format!("user {name}"));
                match message.contains("cannot impersonate") {
                    true => Missing::Forbidden(message),
                    false => {
                        Missing::Forbidden(format!("forbidden: {user} may not {verb} {resource}"))
                    }
                }
            }
            Failure::Status { code: 404, is_about_object: false, .. } => {
                Missing::NotServed(format!("this cluster does not serve {resource}"))
            }
            Failure::Status { code: 401, .. } => Missing::Unreadable(format!(
                "{server} does not accept these credentials (HTTP 401): log in again"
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

    async fn get(&self, need: &ObjectNeed, keep_json: bool) -> Result<Listing, Failure> {
        let mut listing = Listing::default();
        match self.http().get(&self.path(&need.query, need.query.name.as_deref()).await?).await {
            Ok(body) => listing.add(need, parse::<&RawValue>(&body)?.get(), keep_json),
            Err(Failure::Status { code: 404, is_about_object: true, .. }) => {}
            Err(failure) => return Err(failure),
        }
        Ok(listing)
    }

    /// The collection's URL, ready for more `&` parameters.
    pub(super) async fn collection_url(
        &self,
        query: &Query,
        first: &str,
    ) -> Result<String, Failure> {
        let selector = query
            .name
            .as_ref()
            .map(|name| format!("&fieldSelector=metadata.name%3D{}", url_component(name)));
        Ok(format!("{}?{first}{}", self.path(query, None).await?, selector.unwrap_or_default()))
    }

    pub(super) async fn list(
        &self,
        need: &ObjectNeed,
        keep_json: bool,
    ) -> Result<Listing, Failure> {
        let url = self.collection_url(&need.query, &format!("limit={PAGE_SIZE}")).await?;
        let fetch = |token: &str| {
            let http = self.http().clone();
            let url = if token.is_empty() {
                url.clone()
            } else {
                format!("{url}&continue={}", url_component(token))
            };
            tokio::spawn(async move { http.get(&url).await })
        };
        let (mut listing, mut restarts, mut next) = (Listing::default(), 0, Some(fetch("")));
        while let Some(fetching) = next.take() {
            let body = match fetching.await.map_err(|error| Failure::Unusable(error.to_string()))? {
                Err(failure) if failure.code() == Some(410) && restarts < RESTARTS => {
                    (listing, restarts, next) = (Listing::default(), restarts + 1, Some(fetch("")));
                    continue;
                }
                body => body?,
            };
            let page: ListPage = parse(&body)?;
            // The server prepares the next page while this one is decoded.
            next = Some(&page.metadata.r#continue)
                .filter(|token| !token.is_empty())
                .map(|token| fetch(token));
            listing.resource_version = page.metadata.resource_version;
            page.items.iter().flatten().for_each(|item| listing.add(need, item.get(), keep_json));
        }
        Entry::merge(&mut listing.entries, false);
        Ok(listing)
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
        let scan = async {
            let mut reply =
                self.http().open(Method::GET, &url, "", Vec::new(), self.http().timeouts).await?;
            while let Some(chunk) = reply.chunk().await? {
                scanner
                    .push(chunk.as_ref())
                    .map_err(|limit| Failure::Unusable(limit.to_string()))?;
            }
            Ok(())
        };
        let resource = format!("pods/log of {} in {}", log.pod, log.namespace);
        scan.await.map_err(|failure| self.missing("get", &resource, failure))
    }
}

pub(super) fn parse<'a, T: Deserialize<'a>>(body: &'a [u8]) -> Result<T, Failure> {
    serde_json::from_slice(body).map_err(|error| {
        Failure::Unusable(format!(
            "the reply is not what an API server sends: {}",
            redact::decode_error(&error)
        ))
    })
}

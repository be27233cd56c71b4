//! Keeps a mirror's copy of one list current. After any fault it stops, and the list is read anew.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use http::{HeaderValue, header};
use serde::de::IgnoredAny;
use tokio::time::Instant;

use super::heartbeat::{self, Heartbeats, Rows};
use super::held::{Copy, Held, Key, lock};
use super::list::parse;
use super::notice::{Notice, NoticeType, Notices};
use super::pool::{Lane, Protocol};
use super::request::get_request;
use super::{Cluster, Failure};
use crate::evidence::ObjectNeed;
use crate::evidence::collected::Header;
use crate::{Query, kind};

const WATCH_SECONDS: u64 = 1800;
/// Not every server sends bookmarks. After this long with nothing, the watch is made anew.
const SILENT_SECONDS: u64 = 300;
/// A list that may not be watched is read this often.
const WITHOUT_THE_RIGHT: Duration = Duration::from_mins(1);
/// A list whose watch keeps failing is read no more often than this.
const AFTER_A_FAULT: Duration = Duration::from_secs(15);

pub struct Follower {
    cluster: Cluster,
    held: Arc<Held>,
    need: ObjectNeed,
    copy: Arc<Mutex<Copy>>,
    /// Where to go on. A single object has none at first.
    version: String,
    /// Only for a long list of Nodes.
    heartbeats: Option<Heartbeats>,
}

impl Follower {
    pub fn new(
        cluster: Cluster,
        held: Arc<Held>,
        need: ObjectNeed,
        copy: Arc<Mutex<Copy>>,
        version: String,
    ) -> Self {
        let mut heartbeats = None;
        if *need.query.kind == kind::NODE
            && let (Ok(nodes), Some(now)) = (lock(&copy).jsons(), cluster.time())
            && nodes.len() >= heartbeat::MANY_NODES
        {
            heartbeats = Some(Heartbeats::of(&nodes, now));
        }
        Self { cluster, held, need, copy, version, heartbeats }
    }

    pub async fn run(mut self, lane: Lane) {
        let started = Instant::now();
        let failure = loop {
            let opened = Instant::now();
            match self.watch(lane).await {
                Ok(()) if opened.elapsed() >= AFTER_A_FAULT => {}
                Ok(()) => break Failure::Broken("the watch ended at once".to_owned()),
                Err(failure) => break failure,
            }
        };
        let is_forbidden = failure.code() == Some(403);
        if is_forbidden {
            let missing = || self.cluster.missing("watch", &self.need.query.to_string(), failure);
            self.held.unwatched.get_or_init(missing);
        }
        let mut copy = lock(&self.copy);
        copy.lane = None;
        copy.expires = started + if is_forbidden { WITHOUT_THE_RIGHT } else { AFTER_A_FAULT };
        if !is_forbidden {
            self.held.changed.notify_one();
        }
    }

    /// Until the server ends the watch, or it falls silent.
    async fn watch(&mut self, lane: Lane) -> Result<(), Failure> {
        if self.version.is_empty() {
            self.list_by_name().await?;
        }
        let query = &self.need.query;
        let url = self.cluster.watch_url(query, &self.version, WATCH_SECONDS).await?;
        let mut request = get_request(&url)?;
        if self.heartbeats.is_some() {
            request = get_request(&format!("{url}&includeObject=None"))?;
            request
                .headers_mut()
                .insert(header::ACCEPT, HeaderValue::from_static(heartbeat::AS_ROWS));
        }
        let http = self.cluster.http();
        let mut notices =
            Notices::open(http, request, Protocol::Watches(lane), SILENT_SECONDS).await?;
        loop {
            match notices.next_line().await {
                Ok(Some(line)) => self.take(&Notice::parse(&line)?).await?,
                Ok(None) | Err(Failure::Silent(_)) => return Ok(()),
                Err(failure) => return Err(failure),
            }
        }
    }

    /// Only a list gives a version to watch from. Kubernetes 1.34 on an older etcd refuses a watch
    /// without one.
    async fn list_by_name(&mut self) -> Result<(), Failure> {
        let listing = self.cluster.list(&[&self.need], true).await?.remove(0);
        self.version.clone_from(&listing.resource_version);
        lock(&self.copy).objects = Ok(listing.into_jsons()?);
        self.held.changed.notify_one();
        Ok(())
    }

    async fn take(&mut self, notice: &Notice<'_>) -> Result<(), Failure> {
        let json = notice.object.get();
        let header: Header = parse(json.as_bytes())?;
        self.version = header.metadata.resource_version.as_deref().unwrap_or_default().to_owned();
        if notice.r#type == NoticeType::Bookmark {
            return Ok(());
        }
        if header.kind == "Table" {
            return self.take_rows(notice.r#type, parse(json.as_bytes())?).await;
        }
        let entry = self.need.entry(&header, json, true).map_err(Failure::Unusable)?;
        let json = entry.json.filter(|_| notice.r#type != NoticeType::Deleted);
        self.store((entry.namespace, entry.name), json);
        Ok(())
    }

    /// A row only tells that its Node was written. Unless that was a heartbeat, the Node is read.
    async fn take_rows(&mut self, change: NoticeType, rows: Rows) -> Result<(), Failure> {
        for row in rows.rows {
            let beats = self.heartbeats.as_mut().filter(|_| change == NoticeType::Modified);
            if beats.is_some_and(|beats| beats.take(&row)) {
                continue;
            }
            let need = ObjectNeed::new::<IgnoredAny>(Query::get(&kind::NODE, row.name()));
            let mut listing = self.cluster.list(&[&need], true).await?.remove(0);
            let json = listing.entries.pop().and_then(|entry| entry.json);
            if let Some(beats) = &mut self.heartbeats {
                beats.note(row.name(), json.as_deref());
            }
            self.store((None, row.name().to_owned()), json);
        }
        Ok(())
    }

    /// `None` removes the object.
    fn store(&self, key: Key, json: Option<String>) {
        if let Ok(objects) = &mut lock(&self.copy).objects {
            match json {
                Some(json) => objects.insert(key, json.into()),
                None => objects.remove(&key),
            };
        }
        self.held.changed.notify_one();
    }
}

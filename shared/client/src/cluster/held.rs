//! What a mirror holds between two readings.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::Notify;
use tokio::task::AbortHandle;
use tokio::time::Instant;

use super::failure::Failure;
use super::pool::Lane;
use crate::Missing;

/// What is not watched is read again after this long. A Lease counts as stale only after 5 minutes.
pub const POLL: Duration = Duration::from_mins(3);
/// What no reading has asked for in this time is dropped.
const UNUSED: Duration = Duration::from_mins(2);
/// An API server takes 100 requests at once on one connection. A further one would wait.
const WATCHES_IN_A_LANE: usize = 80;
const LANES: usize = 5;

/// An object's namespace and name.
pub type Key = (Option<String>, String);

/// The objects at one URL.
pub struct Copy {
    /// The JSON of each. A Secret has only its certificates. A refusal is held too.
    pub objects: Result<BTreeMap<Key, Arc<str>>, Failure>,
    pub expires: Instant,
    /// That of the watch which keeps it current, if one does.
    pub lane: Option<Lane>,
}

struct List {
    copy: Arc<Mutex<Copy>>,
    follower: Option<AbortHandle>,
    used: Instant,
}

impl Drop for List {
    fn drop(&mut self) {
        self.follower.iter().for_each(AbortHandle::abort);
    }
}

/// The outcome of a read that cannot be watched, such as of a log.
struct Reply {
    value: Box<dyn Any + Send>,
    expires: Instant,
    used: Instant,
}

pub enum Known<T> {
    Fresh(T),
    Expired(T),
    Nothing,
}

#[derive(Default)]
pub struct Held {
    lists: Mutex<HashMap<String, List>>,
    replies: Mutex<HashMap<String, Reply>>,
    pub changed: Notify,
    /// The first watch that was forbidden.
    pub unwatched: std::sync::OnceLock<Missing>,
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Copy {
    pub fn jsons(&self) -> Result<Vec<Arc<str>>, Failure> {
        Ok(self.objects.as_ref().map_err(Failure::clone)?.values().cloned().collect())
    }
}

impl Held {
    /// `None` if the list must be read.
    pub fn list(&self, url: &str) -> Option<Result<Vec<Arc<str>>, Failure>> {
        let mut lists = lock(&self.lists);
        let list = lists.get_mut(url)?;
        list.used = Instant::now();
        let copy = lock(&list.copy);
        (list.used < copy.expires).then(|| copy.jsons())
    }

    pub fn keep_list(&self, url: String, copy: Arc<Mutex<Copy>>, follower: Option<AbortHandle>) {
        lock(&self.lists).insert(url, List { copy, follower, used: Instant::now() });
    }

    /// The first that has room for one more watch. With none, a list is polled.
    pub fn free_lane(&self) -> Option<Lane> {
        let mut watches = [0; LANES];
        for Lane(at) in lock(&self.lists).values().filter_map(|list| lock(&list.copy).lane) {
            watches[at] += 1;
        }
        watches.iter().position(|&count| count < WATCHES_IN_A_LANE).map(Lane)
    }

    pub fn reply<T: Clone + 'static>(&self, key: &str) -> Known<T> {
        let mut replies = lock(&self.replies);
        let Some(reply) = replies.get_mut(key) else { return Known::Nothing };
        reply.used = Instant::now();
        match reply.value.downcast_ref::<T>().cloned() {
            Some(value) if reply.used < reply.expires => Known::Fresh(value),
            Some(value) => Known::Expired(value),
            None => Known::Nothing,
        }
    }

    pub fn keep_reply<T: Send + 'static>(&self, key: String, value: T) {
        let now = Instant::now();
        lock(&self.replies)
            .insert(key, Reply { value: Box::new(value), expires: now + POLL, used: now });
    }

    pub fn drop_unused(&self) {
        lock(&self.lists).retain(|_, list| list.used.elapsed() < UNUSED);
        lock(&self.replies).retain(|_, reply| reply.used.elapsed() < UNUSED);
    }

    pub fn expire_polled(&self) {
        lock(&self.lists).retain(|_, list| lock(&list.copy).lane.is_some());
        lock(&self.replies).values_mut().for_each(|reply| reply.expires = Instant::now());
    }

    pub fn clear(&self) {
        lock(&self.lists).clear();
        lock(&self.replies).clear();
    }
}

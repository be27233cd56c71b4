//! One file of Kubernetes objects, turned into the entries that the queries want.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::ops::Range;

use jiff::Timestamp;
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::json::{self, Piece};
use super::sniff::{self, Syntax};
use super::{times, yaml};
use crate::evidence::ObjectNeed;
use crate::evidence::collected::{Entry, Header};
use crate::kind::Kind;
use crate::redact;

/// How every file of a run is read.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub needs: &'a [ObjectNeed],
    pub keep_json: bool,
    pub wall_clock: Timestamp,
}

/// What one file held. Needs are named by their index.
#[derive(Default)]
pub(super) struct Contents {
    pub entries: Vec<(usize, Entry)>,
    /// The needs that a whole list answered.
    pub listed: BTreeSet<usize>,
    /// The needs that met single objects, or one page of a longer list.
    pub sampled: BTreeSet<usize>,
    pub malformed: Vec<(usize, String)>,
    pub has_empty_list: bool,
    pub has_objects: bool,
    /// The newest time in the objects of each need.
    pub newest: BTreeMap<usize, Timestamp>,
    pub cluster_ids: BTreeSet<String>,
    /// Why reading stopped early.
    pub damage: Option<String>,
}

impl Contents {
    /// Takes out what belongs to one plugin's needs, numbered from 0.
    pub fn take_share(&mut self, range: &Range<usize>) -> Self {
        fn take<T>(all: &mut Vec<(usize, T)>, range: &Range<usize>) -> Vec<(usize, T)> {
            // The share is most often everything, so it keeps the buffer.
            let others = all.extract_if(.., |(at, _)| !range.contains(at)).collect();
            let mut share = std::mem::replace(all, others);
            share.iter_mut().for_each(|(at, _)| *at -= range.start);
            share
        }
        let own =
            |all: &BTreeSet<usize>| all.range(range.clone()).map(|at| at - range.start).collect();
        let newest = self.newest.range(range.clone());
        Self {
            entries: take(&mut self.entries, range),
            malformed: take(&mut self.malformed, range),
            listed: own(&self.listed),
            sampled: own(&self.sampled),
            newest: newest.map(|(at, time)| (at - range.start, *time)).collect(),
            cluster_ids: BTreeSet::new(),
            damage: self.damage.clone(),
            ..*self
        }
    }

    pub fn meets_a_need(&self) -> bool {
        self.has_empty_list || !self.listed.is_empty() || !self.sampled.is_empty()
    }
}

/// A document without its items.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Shell {
    api_version: String,
    kind: String,
    #[serde(deserialize_with = "count_items")]
    items: Option<usize>,
    #[serde(deserialize_with = "crate::object::or_default")]
    metadata: ShellMeta,
    /// Of a `Status`, which is how a server says no.
    message: Option<Value>,
}

impl Shell {
    fn item_kind(&self) -> &str {
        self.kind.strip_suffix("List").unwrap_or_default()
    }
}

#[derive(Default, Deserialize)]
struct ShellMeta {
    r#continue: Option<String>,
}

fn count_items<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<usize>, D::Error> {
    Ok(Some(Option::<Vec<IgnoredAny>>::deserialize(deserializer)?.map_or(0, |items| items.len())))
}

pub(super) struct ObjectFile<'a> {
    rules: Rules<'a>,
    /// The kind that the file's place gives to objects without one.
    implied: Option<&'a Kind>,
    contents: Contents,
    /// The needs that the open document's items belong to.
    met: BTreeSet<usize>,
    items_taken: usize,
    /// A server's own list gives its items' kind only once: here if it comes before them.
    opening: Shell,
    /// Otherwise they wait for it.
    kindless: Vec<String>,
}

impl<'a> ObjectFile<'a> {
    pub fn new(rules: Rules<'a>, implied: Option<&'a Kind>) -> Self {
        Self {
            rules,
            implied,
            contents: Contents::default(),
            met: BTreeSet::new(),
            items_taken: 0,
            opening: Shell::default(),
            kindless: Vec::new(),
        }
    }

    pub fn read_bytes(mut self, bytes: &[u8]) -> Contents {
        if sniff::syntax(bytes) == Syntax::Json {
            return self.read_json(bytes);
        }
        let text = String::from_utf8_lossy(bytes);
        let mut outcome =
            yaml::split(&text).ok_or_else(String::new).and_then(|list| self.take_yaml_list(&list));
        if outcome.is_err() {
            // Only a whole parse resolves aliases between items, and gives an error's true line.
            let mut whole = Self::new(self.rules, self.implied);
            outcome = whole.take_yaml(&text);
            if outcome.is_ok() || self.contents.entries.is_empty() {
                self = whole;
            }
        }
        self.finish(outcome)
    }

    pub fn read_json(mut self, reader: impl Read) -> Contents {
        let outcome = json::split(reader, &mut |piece| {
            match piece {
                Piece::Opening(json) => {
                    self.opening = serde_json::from_str(&format!("{json}[]}}")).unwrap_or_default();
                    Ok(())
                }
                Piece::Item(json) => self.take_item(json),
                Piece::Document(json) => self.take_document(json),
            }
            .map_err(io::Error::other)
        });
        self.finish(outcome.map_err(|error| error.to_string()))
    }

    fn finish(mut self, outcome: Result<(), String>) -> Contents {
        self.contents.sampled.append(&mut self.met);
        self.contents.damage = outcome.err();
        self.contents
    }

    fn take_yaml_list(&mut self, list: &yaml::List) -> Result<(), String> {
        // In batches, so that only a few items exist as JSON at once.
        for batch in list.items.chunks(256) {
            let mut wanted = Vec::new();
            for item in batch {
                match yaml::peek(item)
                    .filter(|header| !header.kind.is_empty() && header.kind != "ClusterVersion")
                {
                    Some(header) if self.meet(&header).is_empty() => self.items_taken += 1,
                    _ => wanted.push(*item),
                }
            }
            let to_json = |item: &&str| {
                Ok(yaml::parse_yaml::<[Value; 1]>(item)?.pop().unwrap_or_default()[0].to_string())
            };
            for json in wanted.par_iter().map(to_json).collect::<Vec<Result<String, String>>>() {
                self.take_item(&json?)?;
            }
        }
        let mut rest = yaml::parse_yaml::<serde_json::Map<String, Value>>(&list.rest)?
            .pop()
            .unwrap_or_default();
        rest.insert("items".to_owned(), vec![0; list.items.len()].into());
        self.take_document(&Value::from(rest).to_string())
    }

    fn take_yaml(&mut self, text: &str) -> Result<(), String> {
        for mut document in yaml::parse_yaml::<Value>(text)? {
            let items =
                if document.is_array() { Some(&mut document) } else { document.get_mut("items") };
            for item in items.and_then(Value::as_array_mut).into_iter().flatten() {
                self.take_item(&std::mem::replace(item, 0.into()).to_string())?;
            }
            if !document.is_null() {
                self.take_document(&document.to_string())?;
            }
        }
        Ok(())
    }

    fn take_item(&mut self, json: &str) -> Result<(), String> {
        self.items_taken += 1;
        let mut header: Header = serde_json::from_str(json).map_err(|error| {
            format!(
                "item {} is not a valid object: {}",
                self.items_taken,
                redact::decode_error(&error)
            )
        })?;
        if header.kind.is_empty() && !self.opening.api_version.is_empty() {
            header.kind = self.opening.item_kind().to_owned().into();
            header.api_version = self.opening.api_version.clone().into();
        }
        match header.kind.is_empty() && self.implied.is_none() {
            true => self.kindless.push(json.to_owned()),
            false => self.take_object(header, json),
        }
        Ok(())
    }

    fn take_document(&mut self, json: &str) -> Result<(), String> {
        let invalid = |error| format!("not Kubernetes objects: {}", redact::decode_error(&error));
        let shell = match json.starts_with('[') {
            true => Shell {
                items: Some(serde_json::from_str::<Vec<IgnoredAny>>(json).map_err(invalid)?.len()),
                ..Shell::default()
            },
            false => serde_json::from_str(json).map_err(invalid)?,
        };
        let Some(count) = shell.items else {
            if shell.kind == "Status" {
                return Err(format!(
                    "it holds a server's error and no objects: {}",
                    shell.message.unwrap_or_default()
                ));
            }
            self.take_object(serde_json::from_str(json).map_err(invalid)?, json);
            self.contents.sampled.append(&mut self.met);
            return Ok(());
        };
        if count != std::mem::take(&mut self.items_taken) {
            return Err("some of its items are not objects".to_owned());
        }
        let item_kind = shell.item_kind();
        let of_list = || Header {
            api_version: Cow::from(&shell.api_version),
            kind: Cow::from(item_kind),
            ..Header::default()
        };
        for json in std::mem::take(&mut self.kindless) {
            if item_kind.is_empty() && shell.kind != "List" {
                continue;
            }
            let header: Header = serde_json::from_str(&json).map_err(invalid)?;
            if item_kind.is_empty() {
                return Err("some of its items have no kind".to_owned());
            }
            self.take_object(
                Header { metadata: header.metadata, reason: header.reason, ..of_list() },
                &json,
            );
        }
        if count == 0 {
            self.meet(&of_list());
            self.contents.has_objects |= !shell.kind.is_empty();
            self.contents.has_empty_list |= shell.kind == "List";
        }
        // kubectl writes `kind` after the items, so a list without one may have been cut short.
        let is_whole = shell.kind.ends_with("List")
            && shell.metadata.r#continue.is_none_or(|token| token.is_empty());
        if is_whole { &mut self.contents.listed } else { &mut self.contents.sampled }
            .append(&mut self.met);
        if shell.kind.is_empty() && !shell.api_version.is_empty() {
            return Err("the list has no kind, which comes last: the file is truncated".to_owned());
        }
        Ok(())
    }

    /// Notes which needs an object belongs to, and gives those that want it.
    fn meet(&mut self, header: &Header) -> Vec<usize> {
        self.contents.has_objects |= !header.kind.is_empty();
        let mut wanting = Vec::new();
        for (at, ObjectNeed { query, .. }) in self.rules.needs.iter().enumerate() {
            let is_of_kind = match (header.kind.is_empty(), self.implied) {
                (true, implied) => implied == Some(query.kind),
                _ => {
                    header.kind == query.kind.name
                        && (header.api_version.is_empty() || query.kind.is_in(header.group()))
                }
            };
            if is_of_kind && query.covers_namespace(header.metadata.namespace.as_deref()) {
                self.met.insert(at);
                if query.wants(&header.metadata.name, &header.reason) {
                    wanting.push(at);
                }
            }
        }
        wanting
    }

    fn take_object(&mut self, header: Header, json: &str) {
        if header.metadata.name.is_empty()
            && self.implied.is_some()
            && let Some(json) = with_metadata(json)
            && let Ok(header) = serde_json::from_str(&json)
        {
            return self.take_object(header, &json);
        }
        if header.kind == "ClusterVersion" || self.implied == Some(&crate::kind::CLUSTER_VERSION) {
            self.contents.cluster_ids.extend(cluster_id(json));
        }
        let wanting = self.meet(&header);
        let newest = wanting.first().and_then(|_| times::newest_in(json, self.rules.wall_clock));
        for at in wanting {
            if let Some(time) = newest.filter(|_| !self.rules.needs[at].query.is_identity) {
                let known = self.contents.newest.entry(at).or_insert(time);
                *known = time.max(*known);
            }
            match self.rules.needs[at].entry(&header, json, self.rules.keep_json) {
                Ok(entry) => self.contents.entries.push((at, entry)),
                Err(cause) => self.contents.malformed.push((at, cause)),
            }
        }
    }
}

/// Insights keeps an operator resource's name at the top level.
fn with_metadata(json: &str) -> Option<String> {
    let mut object: serde_json::Map<String, Value> = serde_json::from_str(json).ok()?;
    let name =
        object.remove("name").filter(|name| name.as_str().is_some_and(|name| !name.is_empty()))?;
    object.insert("metadata".to_owned(), serde_json::json!({"name": name}));
    Some(Value::from(object).to_string())
}

fn cluster_id(cluster_version: &str) -> Option<String> {
    let object: Value = serde_json::from_str(cluster_version).ok()?;
    Some(object.pointer("/spec/clusterID")?.as_str()?.to_owned())
}

//! One file of Kubernetes objects, turned into the entries that the queries want.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::ops::Range;

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use triage_text::redact;

use super::input_file::{Dialect, InputFile, Role};
use crate::evidence::ObjectNeed;
use crate::evidence::collected::{Entry, Header};
use crate::kind::Kind;
use crate::parse::cut::{self, Writer};
use crate::parse::json::{self, Piece};
use crate::parse::lookahead::Lookahead;
use crate::parse::parts::{self, Part};
use crate::parse::times;
use crate::parse::yaml_list::{self, Taker};
use crate::{PodLog, limits};

/// How every file of a run is read.
#[derive(Clone, Copy)]
pub(super) struct Rules<'a> {
    pub needs: &'a [ObjectNeed],
    pub keep_json: bool,
    pub wall_clock: Timestamp,
    /// Parses YAML.
    pub pool: &'a rayon::ThreadPool,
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
    /// A list in it is one page of a longer one.
    pub has_page: bool,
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
    #[serde(deserialize_with = "triage_text::or_default")]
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
    writer: Writer,
    dialect: Dialect,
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
    pub fn loose(rules: Rules<'a>) -> Self {
        Self {
            rules,
            implied: None,
            writer: Writer::Anyone,
            dialect: Dialect::Plain,
            contents: Contents::default(),
            met: BTreeSet::new(),
            items_taken: 0,
            opening: Shell::default(),
            kindless: Vec::new(),
        }
    }

    pub fn new(rules: Rules<'a>, file: &InputFile) -> Self {
        let is_dump = matches!(file.role, Role::Dump { .. });
        let writer = if is_dump { Writer::Dump } else { Writer::Anyone };
        Self { implied: file.implied, writer, dialect: file.dialect, ..Self::loose(rules) }
    }

    /// For a file that holds no logs.
    pub fn read_bytes(self, mut bytes: &[u8]) -> Contents {
        self.read(&mut bytes, &mut |_, _| {})
    }

    /// `take_log` gets each container log that stands among the objects.
    pub fn read(
        mut self,
        reader: &mut dyn Read,
        take_log: &mut dyn FnMut(PodLog, &mut dyn Read),
    ) -> Contents {
        let mut input = Lookahead::new(reader, limits::OBJECT_FILE_BYTES);
        let mut read_parts = || {
            while let Some(part) = parts::next(&mut input)? {
                match part {
                    Part::Json => {
                        let mut take = |piece: Piece| self.take(piece).map_err(io::Error::other);
                        json::document(&mut input, &mut take)?;
                    }
                    Part::Yaml => yaml_list::document(&mut input, self.rules.pool, &mut self)?,
                    Part::Log(log) => {
                        self.contents.has_objects = true;
                        let mut content = parts::Log::new(&mut input);
                        take_log(log, &mut content);
                        io::copy(&mut content, &mut io::sink())?;
                    }
                }
            }
            io::Result::Ok(())
        };
        self.contents.damage = read_parts().err().map(|error| error.to_string());
        self.contents.sampled.append(&mut self.met);
        self.contents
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
            self.contents.has_objects |= !shell.kind.is_empty() || self.implied.is_some();
            self.contents.has_empty_list |= shell.kind == "List";
        }
        // kubectl writes `kind` after the items, so a list without one may have been cut short.
        let is_list = shell.kind.ends_with("List");
        let is_page = shell.metadata.r#continue.is_some_and(|it| !it.is_empty() && it != "null");
        self.contents.has_page |= is_page;
        if is_list && !is_page { &mut self.contents.listed } else { &mut self.contents.sampled }
            .append(&mut self.met);
        if is_list || shell.api_version.is_empty() {
            return Ok(());
        }
        match &*shell.kind {
            "" => Err(cut::NO_KIND.to_owned()),
            _ if count == 0 => Ok(()),
            _ => Err("the list's kind does not end in List: the file is truncated or was edited"
                .to_owned()),
        }
    }

    /// Notes which needs an object belongs to, and gives those that want it.
    fn meet(&mut self, header: &Header) -> Vec<usize> {
        self.contents.has_objects |=
            !header.kind.is_empty() || (self.implied.is_some() && !header.metadata.name.is_empty());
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
        let is_changed = self.dialect == Dialect::RancherKit && !wanting.is_empty();
        let restored = is_changed.then(|| without_null_words(json)).flatten();
        let json = restored.as_deref().unwrap_or(json);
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

impl Taker for ObjectFile<'_> {
    fn take(&mut self, piece: Piece) -> Result<(), String> {
        match piece {
            Piece::Opening(json) => self.opening = serde_json::from_str(json).unwrap_or_default(),
            Piece::Item(json) => self.take_item(json)?,
            Piece::Document(json) => self.take_document(json)?,
        }
        Ok(())
    }

    fn wants(&mut self, header: &Header) -> bool {
        header.kind.is_empty() || header.kind == "ClusterVersion" || !self.meet(header).is_empty()
    }

    fn skip(&mut self) {
        self.items_taken += 1;
    }

    fn check_last(&mut self, object: &Value, line: &str) -> Result<(), String> {
        if self.dialect == Dialect::Talos {
            return Err(cut::NO_METADATA.to_owned());
        }
        cut::check(object, line, self.writer).inspect_err(|_| {
            // The need that the object would have met is in doubt.
            let json = object.to_string();
            self.meet(&serde_json::from_str(&json).unwrap_or_default());
        })
    }
}

/// Insights keeps an operator resource's name at the top level, and a certificate request's
/// metadata as `ObjectMeta`.
fn with_metadata(json: &str) -> Option<String> {
    let mut object: serde_json::Map<String, Value> = serde_json::from_str(json).ok()?;
    let metadata = match object.get("ObjectMeta") {
        Some(metadata) => metadata.clone(),
        None => serde_json::json!({"name": object.remove("name")?}),
    };
    metadata.get("name")?.as_str().filter(|name| !name.is_empty())?;
    object.insert("metadata".to_owned(), metadata);
    Some(Value::from(object).to_string())
}

/// A field that was null or empty reads the same when it is left out. A label does not.
fn without_null_words(json: &str) -> Option<String> {
    fn restore(value: &mut Value, holds_text: bool) {
        match value {
            Value::Object(fields) => {
                fields.retain(|_, value| holds_text || *value != "null");
                for (key, value) in fields {
                    restore(
                        value,
                        matches!(&**key, "labels" | "annotations" | "matchLabels" | "data"),
                    );
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| restore(item, false)),
            Value::String(text) if text == "null" => text.clear(),
            _ => {}
        }
    }
    let mut object = serde_json::from_str(json).ok()?;
    restore(&mut object, false);
    Some(object.to_string())
}

fn cluster_id(cluster_version: &str) -> Option<String> {
    let object: Value = serde_json::from_str(cluster_version).ok()?;
    Some(object.pointer("/spec/clusterID")?.as_str()?.to_owned())
}

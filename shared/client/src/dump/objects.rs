//! One file of Kubernetes objects, turned into the entries that the queries want.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::{self, Read};

use jiff::Timestamp;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use triage_text::redact;

use super::contents::Contents;
use super::dialect::{Dialect, with_metadata, without_null_words};
use super::input_file::{InputFile, Role};
use crate::evidence::ObjectNeed;
use crate::evidence::collected::Header;
use crate::kind::{self, Kind};
use crate::parse::cut::{self, Writer};
use crate::parse::lookahead::Lookahead;
use crate::parse::parts::{self, Part};
use crate::parse::piece::{Piece, PieceSink};
use crate::parse::{json, times, yaml_list};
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

/// A document without its items.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Envelope {
    api_version: String,
    kind: String,
    #[serde(deserialize_with = "count_items")]
    items: Option<usize>,
    #[serde(deserialize_with = "triage_text::or_default")]
    metadata: ListMeta,
    /// Of a `Status`, which is how a server says no.
    message: Option<Value>,
}

impl Envelope {
    fn parse(json: &str) -> serde_json::Result<Self> {
        if !json.starts_with('[') {
            return serde_json::from_str(json);
        }
        let items: Vec<IgnoredAny> = serde_json::from_str(json)?;
        Ok(Self { items: Some(items.len()), ..Self::default() })
    }

    fn item_kind(&self) -> &str {
        self.kind.strip_suffix("List").unwrap_or_default()
    }

    fn item_header(&self) -> Header<'_> {
        let (api_version, kind) = (Cow::from(&self.api_version), Cow::from(self.item_kind()));
        Header { api_version, kind, ..Header::default() }
    }

    fn is_page(&self) -> bool {
        !matches!(self.metadata.r#continue.as_deref(), None | Some("" | "null"))
    }
}

#[derive(Default, Deserialize)]
struct ListMeta {
    r#continue: Option<String>,
}

fn count_items<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<usize>, D::Error> {
    Ok(Some(Option::<Vec<IgnoredAny>>::deserialize(deserializer)?.map_or(0, |items| items.len())))
}

/// Gets each container log that stands among the objects.
type TakeLog<'a> = dyn FnMut(PodLog, &mut dyn Read) + 'a;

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
    opening: Envelope,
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
            opening: Envelope::default(),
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

    pub fn read(mut self, reader: &mut dyn Read, take_log: &mut TakeLog) -> Contents {
        let outcome = self.read_parts(reader, take_log);
        self.contents.damage = outcome.err().map(|error| error.to_string());
        self.contents.sampled.append(&mut self.met);
        self.contents
    }

    fn read_parts(&mut self, reader: &mut dyn Read, take_log: &mut TakeLog) -> io::Result<()> {
        let mut input = Lookahead::new(reader, limits::OBJECT_FILE_BYTES);
        while let Some(part) = parts::next(&mut input)? {
            match part {
                Part::Json => json::document(&mut input, self)?,
                Part::Yaml => yaml_list::document(&mut input, self.rules.pool, self)?,
                Part::Log(log) => {
                    self.contents.has_objects = true;
                    let mut content = parts::Log::new(&mut input);
                    take_log(log, &mut content);
                    io::copy(&mut content, &mut io::sink())?;
                }
            }
        }
        Ok(())
    }

    fn take_item(&mut self, json: &str) -> Result<(), String> {
        self.items_taken += 1;
        let mut header: Header = serde_json::from_str(json).map_err(|error| {
            let cause = redact::decode_error(&error);
            format!("item {} is not a valid object: {cause}", self.items_taken)
        })?;
        if header.kind.is_empty() && !self.opening.api_version.is_empty() {
            header.kind = self.opening.item_kind().to_owned().into();
            header.api_version = self.opening.api_version.clone().into();
        }
        if header.kind.is_empty() && self.implied.is_none() {
            self.kindless.push(json.to_owned());
        } else {
            self.take_object(header, json);
        }
        Ok(())
    }

    fn take_document(&mut self, json: &str) -> Result<(), String> {
        let envelope = Envelope::parse(json).map_err(not_objects)?;
        if let Some(count) = envelope.items {
            return self.end_list(&envelope, count);
        }
        if envelope.kind == "Status" {
            let message = envelope.message.unwrap_or_default();
            return Err(format!("it holds a server's error and no objects: {message}"));
        }
        self.take_object(serde_json::from_str(json).map_err(not_objects)?, json);
        self.contents.sampled.append(&mut self.met);
        Ok(())
    }

    fn end_list(&mut self, list: &Envelope, count: usize) -> Result<(), String> {
        if count != std::mem::take(&mut self.items_taken) {
            return Err("some of its items are not objects".to_owned());
        }
        self.take_kindless(list)?;
        if count == 0 {
            self.meet(&list.item_header());
            self.contents.has_objects |= !list.kind.is_empty() || self.implied.is_some();
            self.contents.has_empty_list |= list.kind == "List";
        }
        let is_list = list.kind.ends_with("List");
        self.contents.has_page |= list.is_page();
        if is_list && !list.is_page() {
            self.contents.listed.append(&mut self.met);
        } else {
            self.contents.sampled.append(&mut self.met);
        }
        if is_list || list.api_version.is_empty() {
            return Ok(());
        }
        // kubectl writes `kind` after the items, so a list without one may have been cut short.
        if list.kind.is_empty() {
            return Err(cut::NO_KIND.to_owned());
        }
        if count == 0 {
            return Ok(());
        }
        Err("the list's kind does not end in List: the file is truncated or was edited".to_owned())
    }

    fn take_kindless(&mut self, list: &Envelope) -> Result<(), String> {
        let items = std::mem::take(&mut self.kindless);
        if !list.kind.ends_with("List") {
            return Ok(());
        }
        for json in items {
            let Header { metadata, reason, .. } =
                serde_json::from_str(&json).map_err(not_objects)?;
            if list.item_kind().is_empty() {
                return Err("some of its items have no kind".to_owned());
            }
            self.take_object(Header { metadata, reason, ..list.item_header() }, &json);
        }
        Ok(())
    }

    fn is_of_kind(&self, header: &Header, kind: &Kind) -> bool {
        if header.kind.is_empty() {
            return self.implied == Some(kind);
        }
        header.kind == kind.name && (header.api_version.is_empty() || kind.is_in(header.group()))
    }

    /// Notes which needs an object belongs to, and gives those that want it.
    fn meet(&mut self, header: &Header) -> Vec<usize> {
        self.contents.has_objects |=
            !header.kind.is_empty() || (self.implied.is_some() && !header.metadata.name.is_empty());
        let mut wanting = Vec::new();
        for (at, ObjectNeed { query, .. }) in self.rules.needs.iter().enumerate() {
            if self.is_of_kind(header, query.kind)
                && query.covers_namespace(header.metadata.namespace.as_deref())
            {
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
        if header.kind == "ClusterVersion" || self.implied == Some(&kind::CLUSTER_VERSION) {
            self.contents.cluster_ids.extend(cluster_id(json));
        }
        let wanting = self.meet(&header);
        if wanting.is_empty() {
            return;
        }
        let restored =
            if self.dialect == Dialect::RancherKit { without_null_words(json) } else { None };
        let json = restored.as_deref().unwrap_or(json);
        let newest = times::newest_in(json, self.rules.wall_clock);
        for at in wanting {
            let need = &self.rules.needs[at];
            if let Some(time) = newest
                && !need.query.is_identity
            {
                let known = self.contents.newest.entry(at).or_insert(time);
                *known = time.max(*known);
            }
            match need.entry(&header, json, self.rules.keep_json) {
                Ok(entry) => self.contents.entries.push((at, entry)),
                Err(cause) => self.contents.malformed.push((at, cause)),
            }
        }
    }
}

impl PieceSink for ObjectFile<'_> {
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

    /// `--save` notes each field that it leaves out, so it must see them all.
    fn wants_field_sets(&self, header: &Header) -> bool {
        let mut needs =
            self.rules.needs.iter().filter(|need| self.is_of_kind(header, need.query.kind));
        self.rules.keep_json || header.kind.is_empty() || needs.any(|need| need.reads_field_sets)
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

fn not_objects(error: serde_json::Error) -> String {
    format!("not Kubernetes objects: {}", redact::decode_error(&error))
}

fn cluster_id(cluster_version: &str) -> Option<String> {
    let object: Value = serde_json::from_str(cluster_version).ok()?;
    Some(object.pointer("/spec/clusterID")?.as_str()?.to_owned())
}

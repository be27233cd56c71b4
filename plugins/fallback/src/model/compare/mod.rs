//! What differs between two revisions of an operand.

mod arguments;
pub mod path;
pub mod secret;
mod tree;

use std::collections::BTreeSet;

pub use path::scalars;
use path::{Path, leaves};
use serde_json::Value;
pub use tree::Difference;
use tree::Shape;
use triage_text::redact::has_unknown_value;

use crate::catalogue::Operand;
use crate::evidence::message::changed_objects;
use crate::evidence::revision::{Absence, Revision, Revisions, STATUS};

#[derive(Debug, Clone)]
pub struct Change {
    /// `configmap/config` or `secret/serving-cert`, without a revision.
    pub object: String,
    /// The ConfigMap's key, if the change is within one.
    pub key: Option<String>,
    pub detail: Detail,
}

#[derive(Debug, Clone)]
pub enum Detail {
    Value(Difference),
    Unseen(Unseen),
}

/// A change to content that is not shown, or not known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unseen {
    Added,
    Removed,
    Changed,
    Certificates {
        added: usize,
        removed: usize,
    },
    /// Only the reason of this revision tells of it.
    InReasonOf(u32),
}

/// Why something could not be compared.
#[derive(Debug, Clone, PartialEq)]
pub enum NotCompared {
    NoGoodRevision,
    Revision(u32, Absence),
    MapNotFound {
        name: String,
        revision: u32,
    },
    MapEmpty {
        name: String,
        revision: u32,
    },
    NotYaml {
        name: String,
        revision: u32,
        key: String,
    },
    /// This many revisions in between have no reason, so Secrets may differ.
    NoReason(usize),
    /// The input masks this setting alike in both revisions.
    Masked(Path),
}

#[derive(Debug, Clone, Default)]
pub struct Comparison {
    pub changes: Vec<Change>,
    /// Why the operand's settings were not compared. Then "nothing changed" cannot be said.
    pub unknown: Option<NotCompared>,
    /// What else was not compared.
    pub gaps: Vec<NotCompared>,
}

/// Compares two revisions. The error says which cannot be read, and why.
pub fn compare(
    operand: Operand,
    revisions: &Revisions,
    latest: Option<u32>,
    (from, to): (u32, u32),
) -> Result<Comparison, NotCompared> {
    let get =
        |number| revisions.get(number, latest).map_err(|why| NotCompared::Revision(number, why));
    let (old, new) = (get(from)?, get(to)?);
    let mut comparison = Comparison::default();
    let mut compared = BTreeSet::new();
    let (settings, manifest) = (operand.settings(), operand.manifest());
    let required = [&settings, &manifest];
    let names: BTreeSet<&String> = old.maps.keys().chain(new.maps.keys()).chain(required).collect();
    for name in names.into_iter().filter(|name| *name != STATUS) {
        let object = format!("configmap/{name}");
        let (in_old, in_new) = (old.maps.contains_key(name), new.maps.contains_key(name));
        let outcome = if in_old && in_new {
            compare_map(name, (from, old), (to, new))
        } else if required.contains(&name) || revisions.extent.all().is_none() {
            let revision = if in_old { to } else { from };
            Err(NotCompared::MapNotFound { name: name.clone(), revision })
        } else {
            let detail = Detail::Unseen(if in_new { Unseen::Added } else { Unseen::Removed });
            Ok(vec![Change { object: object.clone(), key: None, detail }])
        };
        match outcome {
            Ok(changes) => {
                comparison.changes.extend(changes);
                compared.insert(object);
            }
            Err(gap) if *name == settings => comparison.unknown = Some(gap),
            Err(gap) => comparison.gaps.push(gap),
        }
    }
    comparison.gaps.extend(masked_alike(old, new).into_iter().map(NotCompared::Masked));
    comparison.add_reasons(revisions, (from.min(to), from.max(to)), compared);
    Ok(comparison)
}

/// Archives of format version 1 have one mask for every secret.
fn masked_alike(old: &Revision, new: &Revision) -> Vec<Path> {
    let (Some(old), Some(new)) = (masked_config(old), masked_config(new)) else {
        return Vec::new();
    };
    let mut alike = leaves(&new);
    alike.retain(|(path, value)| {
        path.find(&old) == Some(value) && has_unknown_value(&value.to_string())
    });
    alike.into_iter().map(|(path, _)| path).collect()
}

fn masked_config(revision: &Revision) -> Option<Value> {
    document(revision.value("config", "config.yaml").filter(|text| has_unknown_value(text))?)
}

impl Comparison {
    /// Secrets are never read. Each revision's reason names those that differ from the one before.
    fn add_reasons(
        &mut self,
        revisions: &Revisions,
        (older, newer): (u32, u32),
        mut listed: BTreeSet<String>,
    ) {
        let mut unexplained = newer - older;
        for (number, revision) in revisions.kept.range(older..=newer).skip(1) {
            let Some(reason) = revision.reason() else { continue };
            unexplained -= 1;
            for object in changed_objects(reason) {
                if listed.insert(object.clone()) {
                    let detail = Detail::Unseen(Unseen::InReasonOf(*number));
                    self.changes.push(Change { object, key: None, detail });
                }
            }
        }
        if unexplained > 0 {
            self.gaps.push(NotCompared::NoReason(unexplained as usize));
        }
    }
}

fn compare_map(
    name: &str,
    (from, old): (u32, &Revision),
    (to, new): (u32, &Revision),
) -> Result<Vec<Change>, NotCompared> {
    let sides = [old, new].into_iter().filter_map(|revision| revision.maps.get(name));
    let keys: BTreeSet<&String> = sides.flat_map(|map| map.data.keys()).collect();
    if keys.is_empty() && name == "config" {
        return Err(NotCompared::MapEmpty { name: name.to_owned(), revision: to });
    }
    let mut changes = Vec::new();
    for key in keys {
        let unreadable =
            |revision| NotCompared::NotYaml { name: name.to_owned(), revision, key: key.clone() };
        let details = match (old.value(name, key), new.value(name, key)) {
            (before, after) if before == after => continue,
            (Some(before), Some(after)) if key.ends_with(".yaml") => {
                let before = document(before).ok_or_else(|| unreadable(from))?;
                let after = document(after).ok_or_else(|| unreadable(to))?;
                let shape = if key.ends_with("pod.yaml") { Shape::Manifest } else { Shape::Config };
                tree::differences(&before, &after, shape).into_iter().map(Detail::Value).collect()
            }
            (before, after) => vec![compare_text(before, after)],
        };
        changes.extend(details.into_iter().map(|detail| Change {
            object: format!("configmap/{name}"),
            key: Some(key.clone()),
            detail,
        }));
    }
    Ok(changes)
}

/// Operators write JSON under names that end in `.yaml`, and YAML for audit policies.
pub fn document(text: &str) -> Option<Value> {
    let parsed =
        serde_json::from_str(text).ok().or_else(|| triage_client::parse_yaml(text).ok()?.pop());
    parsed.filter(Value::is_object)
}

/// One-line values are shown. Others are counted or named: they are keys, certificates and
/// kubeconfigs.
fn compare_text(before: Option<&str>, after: Option<&str>) -> Detail {
    let is_plain = |side: Option<&str>| !side.unwrap_or_default().contains(['\n', '{']);
    if is_plain(before) && is_plain(after) {
        let (from, to) = (before.map(Value::from), after.map(Value::from));
        return Detail::Value(Difference { path: Path::default(), from, to });
    }
    let (old, new) = (certificates(before), certificates(after));
    if old != new {
        let (added, removed) = (new.difference(&old).count(), old.difference(&new).count());
        return Detail::Unseen(Unseen::Certificates { added, removed });
    }
    Detail::Unseen(match (before, after) {
        (None, _) => Unseen::Added,
        (_, None) => Unseen::Removed,
        _ => Unseen::Changed,
    })
}

fn certificates(pem: Option<&str>) -> BTreeSet<&str> {
    let blocks = pem.unwrap_or_default().split("-----BEGIN CERTIFICATE-----").skip(1);
    blocks.filter_map(|block| block.split('-').next()).collect()
}

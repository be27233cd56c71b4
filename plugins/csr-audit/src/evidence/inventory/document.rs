//! An inventory in YAML or JSON: a list of nodes, or a map from name to addresses.

use serde_json::{Map, Value};

use super::entry::{Entry, Field};

pub fn is_one(text: &str) -> bool {
    let is_content = |line: &&str| !line.is_empty() && !line.starts_with('#');
    let mut lines = text.lines().map(str::trim).filter(is_content);
    let is_structured = |line: &str| {
        let key = line.split_once(": ").map(|(key, _)| key).or(line.strip_suffix(':'));
        line.starts_with(['{', '[', '%'])
            || line == "-"
            || line.starts_with("- ")
            || line.starts_with("---")
            || key.is_some_and(|key| !key.contains([',', ';', '\t', ' ']))
    };
    // A sheet's title can read as a key, but the row below it cannot.
    lines.next().is_some_and(|first| {
        is_structured(first)
            && (first.starts_with(['{', '[', '%', '-']) || lines.next().is_none_or(is_structured))
    })
}

pub fn entries(text: &str) -> Result<Vec<Entry>, String> {
    let mut entries = Vec::new();
    for document in triage_client::parse_yaml::<Value>(text)? {
        collect(&document, &mut entries)?;
    }
    Ok(entries)
}

fn collect(document: &Value, entries: &mut Vec<Entry>) -> Result<(), String> {
    match document {
        Value::Null => {}
        Value::Array(items) => {
            for item in items {
                let place = format!("entry {}", entries.len() + 1);
                entries.push(match item {
                    Value::Object(keys) => {
                        Entry::from_fields(place.clone(), fields(keys, &place)?)?
                    }
                    Value::String(name) => {
                        Entry { place, name: name.clone(), addresses: Vec::new() }
                    }
                    _ => {
                        return Err(format!(
                            "{place}: expected a name, or a map with name and addresses"
                        ));
                    }
                });
            }
        }
        Value::Object(keys) if keys.contains_key("apiVersion") => {
            let why = "it contains Kubernetes objects, not node names and addresses. Give it to -f";
            return Err(why.to_owned());
        }
        Value::Object(keys) => {
            if let Some(nodes) = keys.get("nodes").or(keys.get("hosts")) {
                return collect(nodes, entries);
            }
            if keys.keys().any(|key| matches!(Field::of(key), Some(Field::Name(_)))) {
                return collect(&Value::Array(vec![document.clone()]), entries);
            }
            for (name, value) in keys {
                let place = format!("entry {}", entries.len() + 1);
                let addresses = match value {
                    Value::Object(keys) => fields(keys, &place)?
                        .into_iter()
                        .map(|(field, cell)| field.own(&cell))
                        .collect(),
                    value => vec![cell(value, &place)?],
                };
                entries.push(Entry { place, name: name.clone(), addresses });
            }
        }
        _ => return Err("expected a list of nodes, each with a name and addresses".to_owned()),
    }
    Ok(())
}

fn fields(keys: &Map<String, Value>, place: &str) -> Result<Vec<(Field, String)>, String> {
    let known = keys.iter().filter_map(|(key, value)| Some((Field::of(key)?, value)));
    known.map(|(field, value)| Ok((field, cell(value, place)?))).collect()
}

/// A value as a sheet's cell would hold it.
fn cell(value: &Value, place: &str) -> Result<String, String> {
    match value {
        Value::Null => Ok(String::new()),
        Value::String(text) => Ok(text.clone()),
        Value::Array(items) => {
            let cells: Result<Vec<_>, _> = items.iter().map(|item| cell(item, place)).collect();
            Ok(cells?.join(" "))
        }
        // The shape of a Node's or a Machine's addresses.
        Value::Object(keys) if keys.contains_key("address") => cell(&keys["address"], place),
        _ => Err(format!("{place}: a name or an address must be text")),
    }
}

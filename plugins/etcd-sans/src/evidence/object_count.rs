//! `etcd_info/object_count.json` of a must-gather: what the database holds.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Debug, Clone, PartialEq)]
pub struct Stored {
    pub resource: String,
    pub count: u64,
    pub bytes: Option<u64>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum File {
    Rows { etcd_resources: Vec<Row> },
    Counts(BTreeMap<String, Number>),
}

#[derive(Deserialize)]
struct Row {
    object_name: String,
    object_count: Number,
    object_size: Option<Number>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Number {
    Plain(u64),
    Quoted(String),
}

impl Number {
    fn read(&self) -> Option<u64> {
        match self {
            Self::Plain(number) => Some(*number),
            Self::Quoted(text) => text.trim().parse().ok(),
        }
    }
}

/// The largest first. It only adds detail, so a damaged file gives none.
pub fn parse(json: &str) -> Vec<Stored> {
    let rows = match serde_json::from_str(json) {
        Ok(File::Rows { etcd_resources }) => etcd_resources,
        Ok(File::Counts(counts)) => {
            let row =
                |(object_name, object_count)| Row { object_name, object_count, object_size: None };
            counts.into_iter().map(row).collect()
        }
        Err(_) => Vec::new(),
    };
    let read = |row: Row| {
        let bytes = row.object_size.and_then(|size| size.read());
        Some(Stored { count: row.object_count.read()?, resource: row.object_name, bytes })
    };
    let mut all = Vec::from_iter(rows.into_iter().filter_map(read));
    all.sort_by_key(|stored| Reverse((stored.bytes, stored.count)));
    all
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_size_ranks_before_a_count() {
        let first = |json| super::parse(json).first().map(|stored| stored.resource.clone());
        assert_eq!(first(r#"{"events": "9", "pods": "10"}"#).as_deref(), Some("pods"));
        let rows = r#"{"etcd_resources": [{"object_name": "pods", "object_count": 10, "object_size": 5},
            {"object_name": "secrets", "object_count": "2", "object_size": "900"}]}"#;
        assert_eq!(first(rows).as_deref(), Some("secrets"));
        assert_eq!(first(r#"{"events": "#), None);
    }
}

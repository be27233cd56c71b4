//! The `fieldsV1` of `managedFields` are up to half of an object's lines, and few readers use them.

const START: &str = "\n    managedFields:\n";
const KEY: &str = "      fieldsV1:\n";

/// A YAML list item without them. `None` if it has none, or is not laid out as kubectl does it.
pub(super) fn without(item: &str) -> Option<String> {
    let metadata = item.find("\n  metadata:\n")?;
    let start = metadata + item[metadata..].find(START)? + START.len();
    let is_in_metadata = item[metadata..start].lines().skip(2).all(|line| line.starts_with("    "));
    if !is_in_metadata {
        return None;
    }
    let (mut kept, mut rest) = (item[..start].to_owned(), &item[start..]);
    let mut is_in_set = false;
    while rest.starts_with("    - ") || rest.starts_with("      ") {
        let line;
        (line, rest) = rest.split_at(memchr::memchr(b'\n', rest.as_bytes())? + 1);
        is_in_set = line == KEY || (is_in_set && line.starts_with("       "));
        if !is_in_set {
            kept += line;
        }
    }
    Some(kept + rest)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::parse::yaml;

    #[test]
    fn only_the_field_sets_are_taken_out() {
        let manager = "    - apiVersion: v1\n      fieldsV1:\n        f:spec:\n          .: {}\n      time: t\n";
        let item = format!(
            "- kind: Pod\n  metadata:\n    managedFields:\n{manager}{manager}    name: a\n  spec:\n    a:\n      fieldsV1:\n        b: 1\n"
        );
        let parsed = yaml::parse::<Value>(&without(&item).unwrap()).unwrap();
        let manager = json!({"apiVersion": "v1", "time": "t"});
        let metadata = json!({"managedFields": [manager, manager], "name": "a"});
        let spec = json!({"a": {"fieldsV1": {"b": 1}}});
        assert_eq!(parsed, [json!([{"kind": "Pod", "metadata": metadata, "spec": spec}])]);

        let elsewhere =
            "- kind: A\n  metadata:\n    name: a\n  text: |\n    managedFields:\n      fieldsV1:\n";
        assert_eq!(without(elsewhere), None);
    }
}

//! A changed value in few words.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::model::compare::path::Path;
use crate::model::compare::secret::masked;

/// Values up to this long are shown whole, side by side.
const SHORT: usize = 60;

/// The parts of a long value: a list's items, a text's lines, or what commas separate.
fn parts(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(parts).collect(),
        Value::String(text) if text.contains('\n') => text.lines().map(str::to_owned).collect(),
        Value::String(text) => text.split_terminator(',').map(str::to_owned).collect(),
        other => vec![other.to_string()],
    }
}

/// One line for a short value. For a long one, a line for each part that went or came.
pub fn describe(path: &Path, from: Option<&Value>, to: Option<&Value>) -> Vec<String> {
    let (from, to) = (from.map(|from| masked(path, from)), to.map(|to| masked(path, to)));
    let show = |value: &Value| triage_text::redact::text(&value.to_string()).into_owned();
    let (from, to) = match (from, to) {
        (Some(from), Some(to)) => (from, to),
        (None, Some(to)) => return vec![format!("added {}", show(&to))],
        (Some(from), None) => return vec![format!("removed {}", show(&from))],
        (None, None) => return Vec::new(),
    };
    if from == to {
        return vec!["a masked value changed".to_owned()];
    }
    let (old, new) = (parts(&from), parts(&to));
    let is_short = from.to_string().len().max(to.to_string().len()) <= SHORT;
    if is_short || old == new || old.is_empty() || new.is_empty() {
        return vec![format!("{} -> {}", show(&from), show(&to))];
    }
    let lines = [only_in(&old, &new, '-'), only_in(&new, &old, '+')].concat();
    if lines.is_empty() {
        return vec!["the same entries, reordered or repeated".to_owned()];
    }
    lines
}

fn only_in(these: &[String], those: &[String], sign: char) -> Vec<String> {
    let those: BTreeSet<&String> = those.iter().collect();
    let lone = these.iter().filter(|part| !those.contains(part));
    lone.map(|part| format!("{sign} {}", part.trim())).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_long_list_shows_only_what_went_and_came() {
        let gates = |last: &str| json!([format!("{}Last={last}", "Gate=true,".repeat(20))]);
        let lines = describe(&Path::default(), Some(&gates("false")), Some(&gates("true")));
        assert_eq!(lines, ["- Last=false", "+ Last=true"]);
    }
}

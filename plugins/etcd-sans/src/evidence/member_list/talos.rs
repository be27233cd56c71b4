//! `talosctl etcd members`: columns that are padded with spaces, and one set of rows for each node
//! that was asked.

use super::row::Row;
use crate::evidence::member_id::MemberId;
use crate::evidence::pasted::not_whole;

pub fn is_heading(line: &str) -> bool {
    let line = line.trim();
    line.starts_with(['N', 'I']) && line.contains("HOSTNAME") && line.contains("PEER URLS")
}

pub fn rows(text: &str) -> Result<Vec<Row>, String> {
    let (mut rows, mut heading) = (Vec::new(), None);
    let (mut list, mut asked) = (0, None);
    for (number, line) in text.lines().enumerate() {
        if is_heading(line) {
            heading = Some((line.trim().starts_with("NODE"), line.contains("LEARNER")));
            list = number;
            continue;
        }
        let Some((has_node, has_learner)) = heading else { continue };
        let words: Vec<&str> = line.split_whitespace().skip(has_node.into()).collect();
        let has_id = words.first().is_some_and(|id| MemberId::from_hex(id).is_some());
        if has_id || line.contains("://") {
            let node = line.split_whitespace().next();
            if has_node && asked.replace(node) != Some(node) {
                list = number;
            }
            rows.push(Row { list, ..row(&words, has_learner).ok_or_else(|| not_whole(number))? });
        }
    }
    Ok(rows)
}

/// A member that has not started has no hostname and no client URL.
fn row(words: &[&str], has_learner: bool) -> Option<Row> {
    let (is_learner, words) = match words.split_last()? {
        (last, rest) if has_learner => (last.to_ascii_lowercase().parse().ok()?, rest),
        _ => (false, words),
    };
    let (id, name, peers, clients) = match *words {
        [id, peers] => (id, "", peers, ""),
        [id, name, peers, clients] => (id, name, peers, clients),
        _ => return None,
    };
    let urls = |cell: &str| cell.split(',').map(str::to_owned).collect();
    let (id, name) = (id.to_owned(), name.to_owned());
    Some(Row { list: 0, id, name, peer_urls: urls(peers), client_urls: urls(clients), is_learner })
}

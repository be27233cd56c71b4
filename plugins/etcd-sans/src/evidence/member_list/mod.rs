//! etcd's member list, in each text form that `etcdctl`, `talosctl` and etcd's HTTP endpoints give.

mod row;
mod talos;
mod views;

pub use row::Listed;
use row::Row;
pub use views::{View, most_common};

use serde::Deserialize;
use serde_json::value::RawValue;
use triage_client::Sample;
use triage_health::object::or_default;

use crate::evidence::member_id::MemberId;
use crate::evidence::pasted::{not_whole, plain};
use crate::evidence::url::Url;

/// Every ordered pair is judged, and etcd advises seven members at most.
pub(crate) const MOST_MEMBERS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Base {
    Decimal = 10,
    Hex = 16,
}

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Json,
    Fields,
    Table,
    Simple,
    /// `ETCDCTL_API=2`.
    Version2,
    Talos,
}

fn form(text: &str) -> Option<Form> {
    let opens_as_json = without_log_lines(text).starts_with(['{', '[']);
    let has_row = |test: fn(&str) -> bool| text.lines().take(40).any(|line| test(line.trim()));
    if opens_as_json && text.contains("\"peerURLs\"") {
        Some(Form::Json)
    } else if has_row(|line| line.starts_with("\"PeerURL\" :")) {
        Some(Form::Fields)
    } else if has_row(|line| line.starts_with('|') && line.contains("PEER ADDRS")) {
        Some(Form::Table)
    } else if has_row(talos::is_heading) {
        Some(Form::Talos)
    } else if has_row(|line| {
        let cells = || line.split(',').map(str::trim);
        starts_with_id(line, &[',']) && matches!(cells().nth(1), Some("started" | "unstarted"))
    }) {
        Some(Form::Simple)
    } else if has_row(|line| starts_with_id(line, &[':', '[']) && line.contains(" peerURLs=")) {
        Some(Form::Version2)
    } else {
        None
    }
}

/// Any binary file of a dump could pass for protobuf, so that form counts only where it was named.
pub(crate) fn is_one(file: &Sample) -> bool {
    // Most files of a dump are no list, and a list shows in its first lines.
    let start = file.head.split_inclusive('\n').take(40).map(str::len).sum();
    let head = if file.is_explicit { file.head } else { &file.head[..start] };
    form(&plain(head)).is_some() || (file.is_explicit && is_protobuf(head))
}

/// The tag of a member's third field, the length of a URL, and the URL.
fn is_protobuf(text: &str) -> bool {
    text.split('\u{1a}').skip(1).any(|field| field.get(1..5) == Some("http"))
}

pub(crate) fn is_from_talos(text: &str) -> bool {
    form(&plain(text)) == Some(Form::Talos)
}

/// `2>&1` puts the client's warnings above its output, and a ticket a code fence or a comment.
fn without_log_lines(text: &str) -> &str {
    let mut rest = text.trim_start();
    while ["{\"level\"", "```", "#", "//"].iter().any(|start| rest.starts_with(start)) {
        rest = rest.split_once('\n').map_or("", |(_, rest)| rest.trim_start());
    }
    rest
}

fn starts_with_id(line: &str, ends: &[char]) -> bool {
    line.split_once(ends).is_some_and(|(id, _)| MemberId::from_hex(id.trim()).is_some())
}

/// The members of the first list in the text, sorted by name and ID.
pub fn parse(text: &str) -> Result<Vec<Listed>, String> {
    Ok(parse_all(text)?.swap_remove(0))
}

/// Each list in the text, as when every member was asked. There is at least one.
pub fn parse_all(text: &str) -> Result<Vec<Vec<Listed>>, String> {
    let (is_binary, text) = (is_protobuf(text), &plain(text));
    let (rows, base) = match form(text) {
        Some(Form::Json) => json_lists(without_log_lines(text))?,
        Some(Form::Fields) => fields(text)?,
        Some(Form::Table) => (table(text)?, Base::Hex),
        Some(Form::Simple) => (simple(text)?, Base::Hex),
        Some(Form::Version2) => (version2(text), Base::Hex),
        Some(Form::Talos) => (talos::rows(text)?, Base::Hex),
        None if is_binary => {
            return Err("it is the binary output of -w protobuf; use -w json".to_owned());
        }
        None if text.trim().is_empty() => return Err("it is empty".to_owned()),
        None => return Err("it is not the output of `etcdctl member list`".to_owned()),
    };
    let (mut lists, mut current) = (Vec::<Vec<Listed>>::new(), None);
    for row in rows {
        let is_same_list = current.replace(row.list) == Some(row.list);
        let member = row.read(base)?;
        match lists.last_mut() {
            Some(list) if is_same_list && list.last() == Some(&member) => {}
            Some(list) if is_same_list && list.iter().all(|known| known.id != member.id) => {
                list.push(member);
            }
            _ => lists.push(vec![member]),
        }
        if lists.len() > MOST_MEMBERS || lists.iter().any(|list| list.len() > MOST_MEMBERS) {
            return Err(format!("it has more than the limit of {MOST_MEMBERS} members or lists"));
        }
    }
    for list in &mut lists {
        list.sort_by(|a, b| {
            (a.name.is_empty(), &a.name, a.id).cmp(&(b.name.is_empty(), &b.name, b.id))
        });
    }
    if lists.is_empty() { Err("it lists no member".to_owned()) } else { Ok(lists) }
}

impl Row {
    fn read(self, base: Base) -> Result<Listed, String> {
        let id = u64::from_str_radix(&self.id, base as u32).map(MemberId).map_err(|_| {
            let id = triage_text::shorten(&self.id, 30);
            format!(
                "the member ID {id} is not a 64-bit integer. A tool such as jq may have rounded it"
            )
        })?;
        let urls = |urls: &[String]| {
            let urls = urls.iter().map(|url| url.trim()).filter(|url| !url.is_empty());
            urls.map(str::parse).collect::<Result<Vec<Url>, _>>()
        };
        let (peer_urls, client_urls) = (urls(&self.peer_urls)?, urls(&self.client_urls)?);
        if peer_urls.is_empty() {
            return Err(format!("member {id} has no peer URL"));
        }
        let (name, is_learner) = (self.name, self.is_learner);
        Ok(Listed { id: Some(id), name, peer_urls, client_urls, is_learner })
    }

    /// The cells of the simple and table forms. etcdctl 3.3 lacks the last.
    fn from_cells(cells: &[&str], width: usize, number: usize) -> Result<Self, String> {
        let urls = |cell: &str| cell.split(',').map(str::to_owned).collect();
        match cells {
            [id, "started" | "unstarted", name, peers, clients, learner @ ..]
                if cells.len() == width && matches!(learner, [] | ["true" | "false"]) =>
            {
                Ok(Self {
                    list: 0,
                    id: (*id).to_owned(),
                    name: (*name).to_owned(),
                    peer_urls: urls(peers),
                    client_urls: urls(clients),
                    is_learner: learner == ["true"],
                })
            }
            _ => Err(not_whole(number)),
        }
    }
}

fn has_hex_digits(rows: &[Row]) -> bool {
    let is_hex = |id: &str| id.bytes().all(|byte| byte.is_ascii_hexdigit());
    rows.iter().any(|row| is_hex(&row.id) && row.id.contains(char::is_alphabetic))
}

/// etcdctl prints each list on one line.
fn json_lists(text: &str) -> Result<(Vec<Row>, Base), String> {
    let (mut rows, base) = json(text)?;
    let is_list = |line: &&str| line.starts_with("{\"header\"") && line.contains("\"peerURLs\"");
    for (number, line) in text.lines().skip(1).filter(is_list).enumerate() {
        let (more, own_base) = json(line)?;
        if own_base != base {
            return Err("it has lists with decimal and with hexadecimal IDs".to_owned());
        }
        rows.extend(more.into_iter().map(|row| Row { list: number + 1, ..row }));
    }
    Ok((rows, base))
}

fn json(text: &str) -> Result<(Vec<Row>, Base), String> {
    #[derive(Deserialize)]
    struct Reply {
        header: Option<Header>,
        members: Vec<Member>,
    }
    #[derive(Deserialize)]
    struct Header {
        raft_term: Option<Box<RawValue>>,
    }
    #[derive(Deserialize)]
    struct Member {
        /// Raw, since a float would lose the digits past 2^53.
        #[serde(rename = "ID", alias = "id")]
        id: Box<RawValue>,
        #[serde(default)]
        name: String,
        #[serde(rename = "peerURLs", default, deserialize_with = "or_default")]
        peer_urls: Vec<String>,
        #[serde(rename = "clientURLs", default, deserialize_with = "or_default")]
        client_urls: Vec<String>,
        #[serde(rename = "isLearner", default)]
        is_learner: bool,
    }
    // Whatever follows the value, such as the shell's next prompt, is not read.
    let mut reader = serde_json::Deserializer::from_str(text);
    let reply = if text.starts_with('[') {
        Vec::deserialize(&mut reader).map(|members| Reply { header: None, members })
    } else {
        Reply::deserialize(&mut reader)
    };
    let reply = reply.map_err(|error| format!("its JSON is damaged: {error}"))?;

    let is_quoted = |value: &RawValue| value.get().starts_with('"');
    let has_quoted_ids = reply.members.iter().any(|member| is_quoted(&member.id));
    let is_gateway =
        reply.header.and_then(|header| header.raft_term).is_some_and(|t| is_quoted(&t));
    let rows: Vec<Row> = (reply.members.into_iter())
        .map(|Member { id, name, peer_urls, client_urls, is_learner }| {
            let id = id.get().trim_matches('"').to_owned();
            Row { list: 0, id, name, peer_urls, client_urls, is_learner }
        })
        .collect();
    // `--hex` quotes its IDs, but so does the gateway, which quotes every 64-bit number.
    let fits_hex = !is_gateway && rows.iter().all(|row| row.id.len() <= 16);
    let is_hex = has_quoted_ids && (fits_hex || has_hex_digits(&rows));
    Ok((rows, if is_hex { Base::Hex } else { Base::Decimal }))
}

fn fields(text: &str) -> Result<(Vec<Row>, Base), String> {
    let mut rows: Vec<Row> = Vec::new();
    for (number, line) in text.lines().enumerate() {
        let Some((key, value)) = line.trim().split_once(" : ") else { continue };
        let quoted = || {
            let inner = value.strip_prefix('"').and_then(|value| value.strip_suffix('"'));
            inner.map(str::to_owned).ok_or(format!("line {} is truncated", number + 1))
        };
        match (key.trim_matches('"'), rows.last_mut()) {
            ("ID", _) => rows.push(Row { id: value.trim_matches('"').into(), ..Row::default() }),
            ("Name", Some(row)) => row.name = quoted()?,
            ("PeerURL", Some(row)) => row.peer_urls.push(quoted()?),
            ("ClientURL", Some(row)) => row.client_urls.push(quoted()?),
            ("IsLearner", Some(row)) => row.is_learner = value == "true",
            _ => {}
        }
    }
    let base = if has_hex_digits(&rows) { Base::Hex } else { Base::Decimal };
    Ok((rows, base))
}

fn table(text: &str) -> Result<Vec<Row>, String> {
    let (mut rows, mut width, mut is_other_table, mut list) = (Vec::new(), 0, false, 0);
    for (number, line) in text.lines().enumerate() {
        let Some(inner) = line.trim().strip_prefix('|') else {
            // A row that is left out would change the quorum.
            if line.contains("started |") {
                return Err(not_whole(number));
            }
            continue;
        };
        let cells: Vec<&str> = inner.split_terminator('|').map(str::trim).collect();
        match cells.first() {
            Some(&"ID") => (width, is_other_table, list) = (cells.len(), false, number),
            Some(&"ENDPOINT") => is_other_table = true,
            _ if is_other_table || inner.chars().all(|c| "|-:+ ".contains(c)) => {}
            _ => rows.push(Row { list, ..Row::from_cells(&cells, width, number)? }),
        }
    }
    Ok(rows)
}

fn simple(text: &str) -> Result<Vec<Row>, String> {
    let (mut rows, mut width) = (Vec::new(), None);
    // A damaged row must fail the list, as a member that is left out would change the quorum.
    let is_row = |line: &str| starts_with_id(line, &[',']) || line.contains("started, ");
    for (number, line) in text.lines().enumerate().filter(|(_, line)| is_row(line)) {
        // A comma and a space part the cells, and a bare comma the URLs of one cell.
        let line = format!("{} ", line.trim());
        let cells: Vec<&str> = line.split(", ").map(str::trim).collect();
        rows.push(Row::from_cells(&cells, *width.get_or_insert(cells.len()), number)?);
    }
    Ok(rows)
}

fn version2(text: &str) -> Vec<Row> {
    let row = |line: &str| {
        let value = |key| line.split(' ').find_map(|word| word.strip_prefix(key)).unwrap_or("");
        let urls = |key| value(key).split(',').map(str::to_owned).collect();
        Row {
            list: 0,
            id: line.split([':', '[']).next().unwrap_or_default().trim().to_owned(),
            name: value("name=").to_owned(),
            peer_urls: urls("peerURLs="),
            client_urls: urls("clientURLs="),
            is_learner: false,
        }
    };
    text.lines().filter(|line| starts_with_id(line, &[':', '['])).map(row).collect()
}

#[cfg(test)]
mod tests;

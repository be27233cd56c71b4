//! An inventory as a spreadsheet saves it, or as a plain list of names.

use super::entry::{Entry, Field, address, words};
use crate::evidence::host::Host;

/// A title and notes may stand above the headings, in up to this many rows.
const ROWS_ABOVE: usize = 20;
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

struct Row {
    line: u64,
    cells: Vec<String>,
}

pub fn entries(text: &str) -> Result<Vec<Entry>, String> {
    let rows: Vec<Row> = rows(text, delimiter(text)).collect::<Result<_, _>>()?;
    let most = rows.iter().take(ROWS_ABOVE).map(heading_count).max().unwrap_or(0);
    match rows.iter().position(|row| most > 0 && heading_count(row) == most) {
        Some(at) => headed(&rows[at], &rows[at + 1..]),
        None => rows.iter().map(bare).collect(),
    }
}

/// The one that shows the most headings, or else splits off the first name.
fn delimiter(text: &str) -> u8 {
    let headings = |delimiter: &u8| {
        let top = rows(text, *delimiter).take(ROWS_ABOVE).flatten();
        top.map(|row| heading_count(&row)).max().unwrap_or(0)
    };
    if let Some(best) = DELIMITERS.into_iter().rev().max_by_key(headings)
        && headings(&best) > 0
    {
        return best;
    }
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.flat_map(str::bytes).find(|byte| DELIMITERS.contains(byte)).unwrap_or(b',')
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Result<Row, String>> {
    let mut builder = csv::ReaderBuilder::new();
    let reader =
        builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let row = |record: csv::StringRecord| Row {
        line: record.position().map_or(0, csv::Position::line),
        cells: record.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect(),
    };
    let is_content = |row: &Row| {
        let first = row.cells.iter().find(|cell| !cell.is_empty());
        first.is_some_and(|cell| {
            !cell.starts_with("sep=") && (!cell.starts_with('#') || heading_count(row) > 1)
        })
    };
    (reader.into_records())
        .map(move |record| record.map(row).map_err(|error| error.to_string()))
        .filter(move |row| row.as_ref().map_or(true, is_content))
}

/// How many known headings the row has, if one of them is for the name.
fn heading_count(row: &Row) -> usize {
    let fields: Vec<Field> = row.cells.iter().filter_map(|cell| Field::of(cell)).collect();
    let has_name = fields.iter().any(|field| matches!(field, Field::Name(_)));
    if has_name && !row.cells.iter().any(|cell| has_ip(cell)) { fields.len() } else { 0 }
}

fn has_ip(cell: &str) -> bool {
    words(cell).any(|word| matches!(address(word), Ok(Host::Ip(_))))
}

fn headed(headings: &Row, rows: &[Row]) -> Result<Vec<Entry>, String> {
    let columns: Vec<Option<Field>> = headings.cells.iter().map(|cell| Field::of(cell)).collect();
    let has_addresses = columns.contains(&Some(Field::Addresses));
    let entry = |row: &Row| {
        let place = format!("line {}", row.line);
        if row.cells.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
            return Err(format!(
                "{place} has more cells than headings: quote a cell that holds several addresses"
            ));
        }
        let mut fields = Vec::new();
        for (at, (column, heading)) in columns.iter().zip(&headings.cells).enumerate() {
            let cell = row.cells.get(at).cloned().unwrap_or_default();
            match column {
                Some(field) => fields.push((*field, cell)),
                None if !has_addresses && has_ip(&cell) => {
                    return Err(format!(
                        "{place}: no column has the heading \"address\". If {heading:?} has the \
                         node addresses, rename it"
                    ));
                }
                None => {}
            }
        }
        Entry::from_fields(place, fields)
    };
    // Sheets that were joined repeat their headings.
    rows.iter().filter(|row| row.cells != headings.cells).map(entry).collect()
}

/// Without headings, a row is a name followed by addresses. A bare word could be a role, so it is
/// refused.
fn bare(row: &Row) -> Result<Entry, String> {
    let place = format!("line {}", row.line);
    let mut all = row.cells.iter().flat_map(|cell| words(cell)).map(str::to_owned);
    let name = all.next().unwrap_or_default();
    let addresses: Vec<String> = all.collect();
    let is_hosts_file = has_ip(&name) && !addresses.is_empty();
    if is_hosts_file || addresses.iter().any(|word| !word.contains(['.', ':'])) {
        return Err(format!(
            "{place} is not a name followed by addresses: add a row of headings, such as \
             name,address"
        ));
    }
    Ok(Entry { place, name, addresses })
}

//! The replies as tables, and as etcdctl's plain lines.

use super::replies::{Alarm, AlarmKind, EndpointHealth, EndpointStatus, Replies, endpoint};
use crate::evidence::member_id::MemberId;
use crate::evidence::pasted::not_whole;

/// The plain form of `endpoint status` has these cells, and no heading.
const STATUS: [&str; 5] = ["ENDPOINT", "ID", "VERSION", "DB SIZE", "IS LEADER"];
const STATUS_FROM_3_6: [&str; 9] = [
    "ENDPOINT",
    "ID",
    "VERSION",
    "STORAGE VERSION",
    "DB SIZE",
    "IN USE",
    "PERCENTAGE NOT IN USE",
    "QUOTA",
    "IS LEADER",
];

pub fn shows(line: &str) -> bool {
    let line = line.trim();
    cells(line).is_some_and(|cells| is_heading(&cells) || starts_with_url(&cells))
        || verdict(line).is_some()
        || status_cells(line).is_some()
        || line.starts_with("memberID:")
}

fn cells(line: &str) -> Option<Vec<&str>> {
    Some(line.strip_prefix('|')?.split_terminator('|').map(str::trim).collect())
}

fn starts_with_url(cells: &[&str]) -> bool {
    cells.first().is_some_and(|cell| cell.contains("://") && endpoint(cell).is_ok())
}

fn is_heading(cells: &[&str]) -> bool {
    matches!(cells, ["ENDPOINT", "HEALTH" | "ID", ..])
}

/// `URL is unhealthy: failed to commit proposal: CAUSE`.
fn verdict(line: &str) -> Option<EndpointHealth> {
    let (url, rest) = line.split_once(char::is_whitespace)?;
    let error = match rest.trim_start().split_once(':')? {
        ("is healthy", _) => None,
        ("is unhealthy", cause) => Some(cause.trim().to_owned()),
        _ => return None,
    };
    let took = triage_text::after(rest, "took = ").unwrap_or_default();
    Some(EndpointHealth::new(endpoint(url).ok()?, error, took))
}

fn status_cells(line: &str) -> Option<Vec<&str>> {
    let cells: Vec<&str> = line.split(',').map(str::trim).collect();
    let [url, id, version, ..] = cells[..] else { return None };
    let is_status =
        version.starts_with("3.") && MemberId::from_hex(id).is_some() && endpoint(url).is_ok();
    is_status.then_some(cells)
}

struct Row<'a> {
    line: usize,
    heading: Vec<&'a str>,
    cells: Vec<String>,
}

pub fn parse(text: &str) -> Result<Replies, String> {
    let (mut replies, mut rows) = (Replies::default(), Vec::<Row>::new());
    let mut heading: Vec<&str> = Vec::new();
    let owned = |cells: &[&str]| cells.iter().map(|&cell| cell.to_owned()).collect();
    for (line, text) in text.lines().map(str::trim).enumerate() {
        if let Some(cells) = cells(text) {
            if is_heading(&cells) {
                heading = cells;
            } else if cells.first() == Some(&"ID") {
                heading.clear();
            } else if heading.is_empty() && starts_with_url(&cells) {
                return Err(format!("the table of line {} has no heading", line + 1));
            } else if heading.is_empty() || text.chars().all(|c| "|-:+ ".contains(c)) {
                // A row of the member list, or a rule.
            } else if cells.len() != heading.len() {
                return Err(not_whole(line));
            } else if cells[0].is_empty() && cells[1] == "false" {
                // A member that has not started has no client URL.
            } else if cells[0].is_empty()
                && let Some(row) = rows.last_mut()
            {
                // A long error goes on in the next row.
                for (cell, more) in row.cells.iter_mut().zip(cells) {
                    *cell += &format!(" {more}");
                }
            } else {
                rows.push(Row { line, heading: heading.clone(), cells: owned(&cells) });
            }
        } else if let Some(health) = verdict(text) {
            replies.health.push(health);
        } else if let Some(cells) = status_cells(text) {
            let is_old = cells.get(3).is_some_and(|cell| bytes(cell).is_some());
            let heading = if is_old { STATUS.to_vec() } else { STATUS_FROM_3_6.to_vec() };
            rows.push(Row { line, heading, cells: owned(&cells) });
        } else if text.starts_with("memberID:") {
            replies.alarms.get_or_insert_default().extend(alarms(text)?);
        } else if text.contains(" is unhealthy: ")
            || (!heading.is_empty() && text.contains(" false |"))
        {
            return Err(not_whole(line));
        }
    }
    rows.iter().try_for_each(|row| row.add_to(&mut replies).ok_or_else(|| not_whole(row.line)))?;
    Ok(replies)
}

impl Row<'_> {
    fn cell(&self, name: &str) -> Option<&str> {
        Some(self.cells.get(self.heading.iter().position(|heading| *heading == name)?)?.trim())
    }

    fn add_to(&self, replies: &mut Replies) -> Option<()> {
        let endpoint = endpoint(self.cell("ENDPOINT")?).ok()?;
        let flag = |name| self.cell(name)?.to_ascii_lowercase().parse::<bool>().ok();
        if self.heading.contains(&"HEALTH") {
            let error = self.cell("ERROR").unwrap_or_default().to_owned();
            let error = (!flag("HEALTH")?).then_some(error);
            let took = self.cell("TOOK").unwrap_or_default();
            replies.health.push(EndpointHealth::new(endpoint, error, took));
            return Some(());
        }
        let all = self.cells.join(" ");
        replies.status.push(EndpointStatus {
            endpoint,
            member: MemberId::from_hex(self.cell("ID")?)?,
            is_leader: flag("IS LEADER")?,
            has_leader: !all.contains("no leader"),
            size: bytes(self.cell("DB SIZE")?)?,
            size_in_use: self.cell("IN USE").and_then(bytes),
            quota: self.cell("QUOTA").and_then(bytes).filter(|quota| *quota > 0),
            alarms: alarms(&all).ok()?,
            detail: Default::default(),
        });
        Some(())
    }
}

/// `2.1 GB`, in powers of 1000.
fn bytes(cell: &str) -> Option<u64> {
    let (number, unit) = cell.split_once(' ')?;
    let power =
        ["B", "kB", "MB", "GB", "TB"].iter().position(|known| known.eq_ignore_ascii_case(unit))?;
    Some((number.parse::<f64>().ok()? * 1000f64.powi(power as i32)).round() as u64)
}

/// Each `memberID:123 alarm:NOSPACE`.
pub fn alarms(text: &str) -> Result<Vec<Alarm>, String> {
    let alarm = |entry: &str| {
        let (id, rest) = entry.split_once("alarm:")?;
        let name = rest.trim_start().split(|c: char| !c.is_ascii_alphanumeric()).next()?;
        let member = Some(MemberId(id.trim().parse().ok()?));
        Some(AlarmKind::new(name).map(|kind| Alarm { member, kind }))
    };
    let alarms: Option<Vec<_>> = text.split("memberID:").skip(1).map(alarm).collect();
    Ok(alarms.ok_or("an alarm in it is truncated")?.into_iter().flatten().collect())
}

//! An inspection as a page.

use jiff::SignedDuration;
use triage_plugin::{Body, Cell, Page, Report, Table, Tone};

use crate::checks::words;
use crate::model::Role;
use crate::model::links::LinkResult;
use crate::report::{
    CertificateReport, DatabaseReport, HealthReport, Inspection, MemberReport, SpeedReport, Verdict,
};

/// Longer names give the matrix numbers for its columns.
const LONGEST_HEADING: usize = 12;
/// The last column of the members that never gives way.
const COVERED: usize = 4;

impl Body for Inspection {
    const KIND: &'static str = "EtcdSans";

    fn render(report: &Report<Self>, page: &mut Page) {
        let body = &report.body;
        page.table(members(body, page));
        if page.is_wide() {
            page.table(charts(&body.speed));
        }
        if is_matrix_telling(body) {
            page.table(matrix(body));
        }
        if page.is_wide() {
            page.table(reasons(body));
        }
        if page.is_wide() || body.members.is_empty() {
            page.table(certificates(body));
        }
    }
}

/// Unknown links say something only if some certificate is known.
fn is_matrix_telling(body: &Inspection) -> bool {
    let has_known = body.members.iter().any(|member| member.peer_covered.is_some());
    body.links.iter().any(|link| match link.result {
        LinkResult::Ok => false,
        LinkResult::Unknown => has_known,
        LinkResult::Fails | LinkResult::DependsOnDns => true,
    })
}

fn members(body: &Inspection, page: &Page) -> Table {
    const HEADINGS: [&str; 11] = [
        "MEMBER",
        "HEALTH",
        "SPEED",
        "PEERS DIAL",
        "COVERED",
        "DATABASE",
        "ALARMS",
        "ID",
        "EXPIRES",
        "NODE",
        "CLIENT URLS",
    ];
    let row = |member: &MemberReport| {
        let speed = body.speed.iter().find(|speed| speed.member.as_ref() == Some(&member.name));
        member_row(member, speed, page.is_wide())
    };
    let rows = Vec::from_iter(body.members.iter().map(row));
    let mut columns: Vec<usize> = (0..HEADINGS.len()).collect();
    if !page.is_wide() {
        columns.truncate(9);
        columns.retain(|&column| rows.iter().any(|row| row[column].0 != "-"));
        // Names can be long, and one that is wrapped cannot be copied: the last columns give way.
        let width = |&column: &usize| {
            let cells = rows.iter().map(|row| row[column].0.len());
            cells.fold(HEADINGS[column].len(), usize::max) + 2
        };
        while columns.last() > Some(&COVERED)
            && columns.iter().map(width).sum::<usize>() > page.width() + 2
        {
            columns.pop();
        }
    }
    let mut table = Table::new(columns.iter().map(|&column| HEADINGS[column]));
    for row in &rows {
        table.row(columns.iter().map(|&column| Cell::new(&row[column].0, row[column].1)));
    }
    table
}

fn database(database: &DatabaseReport) -> String {
    let size = words::bytes(database.size_bytes);
    match database.quota_bytes.map(words::bytes) {
        Some(quota) if database.quota_assumed => format!("{size} of {quota}?"),
        Some(quota) => format!("{size} of {quota}"),
        None => size,
    }
}

fn member_row(
    member: &MemberReport,
    speed: Option<&SpeedReport>,
    is_wide: bool,
) -> [(String, Tone); 11] {
    let plain = |text: &str| (text.to_owned(), Tone::Plain);
    let state = if !member.started {
        " (unstarted)"
    } else if member.learner {
        " (learner)"
    } else if member.leader == Some(true) {
        " (leader)"
    } else {
        ""
    };
    let health = match member.health {
        HealthReport::Healthy => ("healthy".to_owned(), Tone::Good),
        HealthReport::Down => ("DOWN".to_owned(), Tone::Bad),
        HealthReport::Unknown => ("unknown".to_owned(), Tone::Warning),
    };
    let alarms = match member.alarms.as_deref() {
        None => plain("-"),
        Some([]) => plain("none"),
        Some(alarms) => (alarms.join(" "), Tone::Bad),
    };
    let covered = match member.peer_covered {
        Some(true) => ("yes".to_owned(), Tone::Good),
        Some(false) => ("NO".to_owned(), Tone::Bad),
        None if member.peer_urls.iter().any(|url| !url.starts_with("https")) => plain("no TLS"),
        None => ("unknown".to_owned(), Tone::Warning),
    };
    let urls = member.peer_urls.iter().map(|url| {
        let host = url.strip_prefix("https://").and_then(|rest| rest.strip_suffix(":2380"));
        if is_wide { url } else { host.unwrap_or(url) }
    });
    let peer = member.certificates.iter().find(|cert| cert.role == Role::Peer && cert.in_use);
    [
        plain(&format!("{}{state}", member.name)),
        health,
        speed.map_or(plain("-"), verdict),
        plain(&urls.collect::<Vec<_>>().join(" ")),
        covered,
        plain(&member.database.as_ref().map_or("-".to_owned(), database)),
        alarms,
        plain(member.id.as_deref().unwrap_or("-")),
        plain(&peer.map_or("-".to_owned(), expiry)),
        plain(member.node.as_deref().unwrap_or("-")),
        plain(&member.client_urls.join(" ")),
    ]
}

fn verdict(speed: &SpeedReport) -> (String, Tone) {
    let word = match speed.verdict {
        Verdict::Ok => return ("ok".to_owned(), Tone::Good),
        Verdict::SlowDisk => "SLOW DISK",
        Verdict::SlowNetwork => "SLOW NETWORK",
        Verdict::Overloaded => "OVERLOADED",
        Verdict::Slow => "SLOW",
    };
    (word.to_owned(), Tone::Bad)
}

/// A row for each member whose log has a stall.
fn charts(speeds: &[SpeedReport]) -> Table {
    let mut table = Table::new(["MEMBER", "SPEED", "STALLS, 1H AGO TO NOW", "WORST", "AT"]);
    for speed in speeds.iter().filter(|speed| !speed.worst_milliseconds.is_empty()) {
        let (word, tone) = verdict(speed);
        let chart = String::from_iter(speed.worst_milliseconds.iter().copied().map(bar));
        let worst = speed.signs.iter().max_by_key(|sign| sign.worst_milliseconds);
        let took =
            worst.map(|sign| words::seconds(SignedDuration::from_millis(sign.worst_milliseconds)));
        table.row([
            speed.member.as_deref().unwrap_or("-").into(),
            Cell::new(word, tone),
            Cell::new(chart, tone),
            took.as_deref().unwrap_or("-").into(),
            worst.map_or("-".to_owned(), |sign| triage_text::time(sign.worst_at)).into(),
        ]);
    }
    table
}

/// Each bar stands for twice the time of the one below it.
fn bar(milliseconds: i64) -> char {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    if milliseconds <= 0 {
        return '·';
    }
    let doublings = (milliseconds / 125).max(1).ilog2() as usize;
    BARS[doublings.min(BARS.len() - 1)]
}

fn expiry(certificate: &CertificateReport) -> String {
    certificate.not_after.strftime("%Y-%m-%d").to_string()
}

fn result(result: LinkResult) -> Cell {
    match result {
        LinkResult::Ok => Cell::new("ok", Tone::Good),
        LinkResult::Fails => Cell::new("FAILS", Tone::Bad),
        LinkResult::DependsOnDns => Cell::new("by DNS", Tone::Warning),
        LinkResult::Unknown => Cell::new("unknown", Tone::Warning),
    }
}

fn matrix(body: &Inspection) -> Table {
    let names: Vec<&str> = body.members.iter().map(|member| member.name.as_str()).collect();
    let is_numbered = names.len() > 7 || names.iter().any(|name| name.len() > LONGEST_HEADING);
    let mut headings = vec!["LINK FROM".to_owned()];
    for (at, name) in names.iter().enumerate() {
        headings.push(if is_numbered { format!("TO {}", at + 1) } else { format!("TO {name}") });
    }
    let mut table = Table::new(headings);
    for (at, from) in names.iter().enumerate() {
        let lead = if is_numbered { format!("{} {from}", at + 1) } else { (*from).to_owned() };
        let cells = names.iter().map(|to| {
            let link = body.links.iter().find(|link| link.from == *from && link.to == *to);
            link.map_or("-".into(), |link| result(link.result))
        });
        table.row([lead.into()].into_iter().chain(cells));
    }
    table
}

fn reasons(body: &Inspection) -> Table {
    let mut table = Table::new(["FROM", "TO", "LINK", "REASON"]);
    for link in body.links.iter().filter(|link| link.result != LinkResult::Ok) {
        table.row([
            (&link.from).into(),
            (&link.to).into(),
            result(link.result),
            (&link.reason).into(),
        ]);
    }
    table
}

fn certificates(body: &Inspection) -> Table {
    let mut table = Table::new(["OWNER", "ROLE", "ORIGIN", "EXPIRES", "DNS NAMES", "IP ADDRESSES"]);
    let mut rows = Vec::new();
    for member in &body.members {
        rows.extend(member.certificates.iter().map(|cert| (member.name.as_str(), cert)));
    }
    rows.extend(body.other_certificates.iter().map(|cert| ("-", cert)));
    for (owner, certificate) in rows {
        let ips: Vec<String> = certificate.ip_addresses.iter().map(ToString::to_string).collect();
        table.row([
            owner,
            certificate.role.name(),
            &certificate.origin,
            &expiry(certificate),
            &certificate.dns_names.join(" "),
            &ips.join(" "),
        ]);
    }
    table
}

//! An inspection as a page.

use triage_plugin::{Body, Cell, Page, Report, Table, Tone};

use crate::checks::words;
use crate::model::Role;
use crate::model::links::LinkResult;
use crate::report::{CertificateReport, DatabaseReport, HealthReport, Inspection, MemberReport};

/// Longer names give the matrix numbers for its columns.
const LONGEST_HEADING: usize = 12;

impl Body for Inspection {
    const KIND: &'static str = "EtcdSans";

    fn render(report: &Report<Self>, page: &mut Page) {
        let body = &report.body;
        page.table(members(&body.members, page));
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

fn members(members: &[MemberReport], page: &Page) -> Table {
    const HEADINGS: [&str; 10] = [
        "MEMBER",
        "HEALTH",
        "PEERS DIAL",
        "COVERED",
        "DATABASE",
        "ALARMS",
        "ID",
        "EXPIRES",
        "NODE",
        "CLIENT URLS",
    ];
    let rows: Vec<_> = members.iter().map(|member| member_row(member, page.is_wide())).collect();
    let mut columns: Vec<usize> = (0..HEADINGS.len()).collect();
    if !page.is_wide() {
        columns.truncate(8);
        columns.retain(|&column| rows.iter().any(|row| row[column].0 != "-"));
        // Names can be long, and one that is wrapped cannot be copied: the last columns give way.
        let width = |&column: &usize| {
            let cells = rows.iter().map(|row| row[column].0.len());
            cells.fold(HEADINGS[column].len(), usize::max) + 2
        };
        while columns.len() > 4 && columns.iter().map(width).sum::<usize>() > page.width() + 2 {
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

fn member_row(member: &MemberReport, is_wide: bool) -> [(String, Tone); 10] {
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

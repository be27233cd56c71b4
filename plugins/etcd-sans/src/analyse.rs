//! From evidence to a report. Nothing here reads, and nothing asks the time.

use triage::text::{count, some_of};
use triage::{Answer, Context, Finding, Missing, Report, Severity, Skipped};

use crate::catalogue;
use crate::certificate::Trust;
use crate::evidence::Evidence;
use crate::findings::{self, Case};
use crate::model::links::LinkResult;
use crate::model::{Held, Layout, Member, Model, Place, Role};
use crate::report::{CertificateReport, Inspection, LinkReport, MemberReport, QuorumReport};
use crate::url::Url;

pub fn analyse(evidence: &Evidence, context: &Context) -> Report<Inspection> {
    let model = Model::new(evidence);
    let case = Case::new(evidence, &model, context);
    let findings = findings::all(&case);
    let failure = failure(&case, &findings);
    let summary = summary(&case, &findings);
    let report = Report::new(context, summary, body(&case), findings, skipped(&case));
    match failure {
        Some(reason) => report.unanswered(reason),
        None => report,
    }
}

fn body(case: &Case) -> Inspection {
    let (model, members) = (case.model, case.members());
    let links = case.links.iter().map(|link| LinkReport {
        from: members[link.from].name.clone(),
        to: members[link.to].name.clone(),
        result: link.result(),
        reason: match link.doubt() {
            Some(doubt) => doubt.reason.clone(),
            None if members[link.to].needs_peer_certificate() => "both checks pass".to_owned(),
            None => "no certificate is checked".to_owned(),
        },
    });
    let quorum = case.quorum.as_ref().map(|quorum| QuorumReport {
        voters: Some(quorum.voters),
        needed: Some(quorum.needed),
        survives_restart: quorum.survives_restart,
    });
    let mut peer_urls = members.iter().flat_map(|member| &member.peer_urls);
    Inspection {
        layout: model.layout,
        member_source: model.roster.source,
        members: members.iter().map(member).collect(),
        links: links.collect(),
        quorum: quorum.unwrap_or_default(),
        all_peers_are_ips: (model.roster.is_etcds_own())
            .then(|| peer_urls.all(|url| url.host.ip().is_some())),
        other_certificates: model.strays.iter().map(|held| certificate(held, false)).collect(),
    }
}

fn member(member: &Member) -> MemberReport {
    let texts = |urls: &[Url]| urls.iter().map(Url::to_string).collect();
    let is_in_use = |held: &Held| member.in_use(held.role).is_some_and(|it| std::ptr::eq(it, held));
    MemberReport {
        id: member.id.map(|id| id.to_string()),
        name: member.name.clone(),
        node: member.node.clone(),
        peer_urls: texts(&member.peer_urls),
        client_urls: texts(&member.client_urls),
        learner: member.is_learner,
        started: member.is_started,
        down_because: member.down.clone(),
        certificates: member.held.iter().map(|held| certificate(held, is_in_use(held))).collect(),
        peer_covered: member.peer_covered(),
    }
}

fn certificate(held: &Held, in_use: bool) -> CertificateReport {
    let leaf = &held.chain.leaf;
    CertificateReport {
        role: held.role,
        origin: held.origin.clone(),
        in_use,
        dns_names: leaf.dns_names.clone(),
        ip_addresses: leaf.ip_addresses.clone(),
        issuer: leaf.issuer_name.clone(),
        not_before: leaf.not_before,
        not_after: leaf.not_after,
    }
}

/// The members that need a certificate of this role, and have none that is known.
fn lacking<'a>(case: &Case<'a>, role: Role) -> Vec<&'a Member<'a>> {
    let needs = |member: &Member| match role {
        Role::Peer => member.needs_peer_certificate(),
        _ => member.tls_urls(role).next().is_some(),
    };
    case.members().iter().filter(|member| needs(member) && member.in_use(role).is_none()).collect()
}

fn names(members: &[&Member]) -> String {
    some_of(&members.iter().map(|member| &member.name).collect::<Vec<_>>(), 5)
}

fn no_peer_certificate(case: &Case, members: &[&Member]) -> String {
    let (evidence, model) = (case.evidence, case.model);
    let why = if let Some(damage) = model.damage.first() {
        damage.clone()
    } else if let Some(failure) = failure_of(&evidence.probes) {
        failure
    } else if model.strays.iter().any(|held| held.role == Role::Peer && held.node.is_none()) {
        "some files could not be tied to a member: put its name in their path, or \
         give --pki-dir MEMBER=DIR"
            .to_owned()
    } else {
        let hint = "give --pki-dir, --probe, or PEM files with -f";
        match (model.layout, evidence.secrets.gap()) {
            (Layout::OpenShift, Some(gap)) => format!("{gap}; {hint}"),
            (Layout::OpenShift, None) => format!("no Secret holds it; {hint}"),
            _ => hint.to_owned(),
        }
    };
    format!("no peer certificate of {}: {why}", names(members))
}

/// Why something that was asked for could not be read. Absence from the input is no failure.
fn failure_of<T>(answer: &Answer<T>) -> Option<String> {
    answer.gap().filter(|_| !matches!(answer.missing(), Some(Missing::NotInInput(_))))
}

fn no_members(case: &Case) -> String {
    let (evidence, roster) = (case.evidence, &case.model.roster);
    let gap = roster.gap.clone().unwrap_or_default();
    let has_own_cause = roster.is_damaged || failure_of(&evidence.fetched_lists).is_some();
    let has_certificates = !case.model.strays.is_empty();
    match (failure_of(&evidence.openshift_pods), evidence.secrets.missing()) {
        _ if has_own_cause || has_certificates => gap,
        (Some(failure), _) => failure,
        // This names any file that could not be used.
        (None, Some(missing)) => format!("{gap}. Also, {missing}"),
        (None, None) => gap,
    }
}

/// Why the question is not answered.
fn failure(case: &Case, findings: &[Finding]) -> Option<String> {
    let (members, roster) = (case.members(), &case.model.roster);
    if members.is_empty() {
        return Some(no_members(case));
    }
    if roster.is_damaged {
        return roster.gap.clone();
    }
    let unknown = lacking(case, Role::Peer);
    let known: Vec<&Held> = members.iter().filter_map(|member| member.in_use(Role::Peer)).collect();
    // Files are given for one node at a time, and a member that is coming or going has no Secret.
    let is_as_asked = case.model.damage.is_empty()
        && failure_of(&case.evidence.probes).is_none()
        && known.iter().all(|held| held.place == Place::File);
    let is_passing = |member: &&Member| !member.is_started || member.name == "etcd-bootstrap";
    let has_error = findings.iter().any(|finding| finding.severity == Severity::Error);
    let is_answered = unknown.is_empty()
        || (!known.is_empty() && (has_error || is_as_asked || unknown.iter().all(is_passing)));
    (!is_answered).then(|| no_peer_certificate(case, &unknown))
}

fn skipped(case: &Case) -> Vec<Skipped> {
    let (evidence, model, members) = (case.evidence, case.model, case.members());
    if members.is_empty() {
        return Vec::new();
    }
    let mut skipped = Vec::new();
    let mut skip = |check, reason: Option<String>| {
        skipped.extend(reason.map(|reason| Skipped::new(check, reason)));
    };
    skip(&catalogue::MEMBER_LIST, model.roster.gap.clone().or(failure_of(&evidence.fetched_lists)));

    let (peer, mut serving) = (lacking(case, Role::Peer), lacking(case, Role::Serving));
    serving.retain(|member| peer.iter().all(|other| other.name != member.name));
    skip(&catalogue::CERTIFICATES, (!peer.is_empty()).then(|| no_peer_certificate(case, &peer)));
    let no_serving = || match serving.len() == members.len() {
        true => "no serving certificate was found".to_owned(),
        false => format!("no serving certificate of {}", names(&serving)),
    };
    skip(&catalogue::CERTIFICATES, (!serving.is_empty()).then(no_serving));
    for damage in model.damage.iter().skip(usize::from(!peer.is_empty())) {
        skip(&catalogue::CERTIFICATES, Some(damage.clone()));
    }

    let unchecked = members.iter().find(|member| {
        let trust = |held: &Held| held.chain.trust(member.roots.of(Role::Peer));
        member.needs_peer_certificate()
            && member.in_use(Role::Peer).is_none_or(|held| trust(held) == Trust::Unknown)
            && (member.in_use(Role::Peer).is_some() || member.roots.of(Role::Peer).is_empty())
    });
    let why_unchecked = |member: &Member| match member.roots.of(Role::Peer) {
        [] => failure_of(&evidence.config_maps).unwrap_or("the peer CA is not known".to_owned()),
        _ => "the signature's algorithm cannot be checked".to_owned(),
    };
    skip(&catalogue::TRUST, unchecked.map(why_unchecked));

    let is_placed = |member: &Member| !member.node_ips.is_empty();
    skip(&catalogue::NODES, evidence.nodes.gap().filter(|_| !members.iter().all(is_placed)));
    let pods = match model.layout {
        Layout::OpenShift => &evidence.openshift_pods,
        _ => &evidence.system_pods,
    };
    let has_all_pods = members.iter().all(|member| member.pod.is_some());
    skip(&catalogue::PODS, pods.gap().filter(|_| !has_all_pods && model.layout != Layout::K3s));
    skip(&catalogue::LOGS, evidence.logs.gap());
    skip(&catalogue::PROBE, failure_of(&evidence.probes));
    skipped
}

fn summary(case: &Case, findings: &[Finding]) -> String {
    if case.members().is_empty() {
        return format!("Unknown: {}.", no_members(case));
    }
    let mut clauses = vec![coverage(case)];
    let failing = case.links.iter().filter(|link| link.result() == LinkResult::Fails).count();
    if failing > 0 {
        let verb = if failing == 1 { "fails" } else { "fail" };
        clauses.push(format!("{failing} of {} {verb}", count(case.links.len(), "link")));
    }
    clauses.push(outlook(case));
    let mut summary = clauses.join("; ") + ".";

    let told = [&catalogue::QUORUM_AT_RISK, &catalogue::SNAPSHOT_BLOCKED].map(|code| code.name);
    let has_uncovered = case.members().iter().any(|member| member.peer_covered() == Some(false));
    let least = if has_uncovered { Severity::Error } else { Severity::Warning };
    let mut others: Vec<&str> = Vec::new();
    for finding in findings.iter().filter(|finding| finding.severity >= least) {
        let is_told = told.contains(&finding.code)
            || (has_uncovered && finding.code == catalogue::PEER_SAN_MISSING.name);
        if !is_told && !others.contains(&finding.code) {
            others.push(finding.code);
        }
    }
    if !others.is_empty() {
        let lead = if has_uncovered { "Also" } else { "But see" };
        summary += &format!(" {lead}: {}.", others.join(", "));
    }
    match case.model.roster.source.filter(|_| !case.model.roster.is_etcds_own()) {
        Some(source) => format!(
            "What peers dial is unknown, without the member list. Going by {}: {summary}",
            source.describe()
        ),
        None => summary,
    }
}

fn coverage(case: &Case) -> String {
    let members = case.members();
    let with = |state| members.iter().filter(|member| member.peer_covered() == state).count();
    let (covered, uncovered) = (with(Some(true)), with(Some(false)));
    let (unknown, all) = (lacking(case, Role::Peer).len(), members.len());
    match (covered, uncovered, unknown) {
        (0, 0, 0) => "Peers check no certificate of each other".to_owned(),
        (0, 0, _) => {
            format!("Unknown: no peer certificate of the {} was found", count(all, "member"))
        }
        (_, 0, 0) if all == 1 => {
            "The one member's peer certificate holds the host of its peer URL".to_owned()
        }
        (_, 0, 0) => format!("All {covered} peer certificates hold the host that peers dial"),
        (_, 0, _) => format!(
            "Unknown for {unknown} of {all} members, whose peer certificate was not \
             found; the rest are covered"
        ),
        (_, 1, _) => format!("1 of {all} peer certificates lacks the host that peers dial"),
        _ => format!("{uncovered} of {all} peer certificates lack the host that peers dial"),
    }
}

fn outlook(case: &Case) -> String {
    let Some(quorum) = &case.quorum else {
        return "quorum is unknown, as there may be more members".to_owned();
    };
    let has = |result| case.links.iter().any(|link| link.result() == result);
    match quorum.survives_restart {
        Some(true) => "quorum survives a restart".to_owned(),
        Some(false) if !quorum.has_spare_voter() => {
            format!("with {}, any restart pauses etcd", count(quorum.voters, "voter"))
        }
        Some(false) => "quorum would NOT survive a restart".to_owned(),
        None if has(LinkResult::DependsOnDns) && !has(LinkResult::Unknown) => {
            "whether quorum survives a restart depends on DNS".to_owned()
        }
        None => "whether quorum survives a restart is unknown".to_owned(),
    }
}

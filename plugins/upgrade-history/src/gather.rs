//! Reads the evidence of both reports, from a cluster or from files.

use std::collections::BTreeSet;

use jiff::Timestamp;
use triage::{
    Answer, Clock, Context, Error, Needs, Query, Session, Skipped, Text, TextKind, kind, text,
};

use crate::catalogue::RECORDS;
use crate::event::{self, Event};
use crate::ledger::{LEDGER, Ledger};
use crate::objects::{
    ClusterOperator, ClusterVersion, Infrastructure, Pool, Topology, VERSION_NAME,
    VERSION_NAMESPACE,
};
use crate::parse::audit::{AUDIT_LOG, Audit, SpecWrite};
use crate::parse::log::{Log, OPERATOR_LOG, VERSION_LOG};
use crate::parse::payload;
use crate::remembered::Remembered;

/// Everything that is known, from all inputs together.
pub struct Evidence {
    /// The newest ClusterVersion, or why there is none.
    pub version: Result<ClusterVersion, String>,
    pub remembered: Remembered,
    /// Every snapshot of each, outside the ledger.
    pub operators: Answer<ClusterOperator>,
    /// Each event once, those of the ledger included.
    pub events: Vec<Event>,
    /// Why events may be missing.
    pub events_gap: Option<String>,
    pub pools: Answer<Pool>,
    pub topology: Topology,
    pub logs: Vec<DatedLog>,
    pub writes: Vec<SpecWrite>,
    /// All ledgers as one.
    pub ledger: Ledger,
    /// Lines that could not be read or dated.
    pub skipped: Vec<Skipped>,
}

/// A log, and a time near it that gives its lines their year.
pub struct DatedLog {
    pub log: Log,
    pub near: Timestamp,
}

/// The queries in which the two reports differ.
struct Wanted {
    version: Query,
    operators: Query,
    events: Query,
    pools: Option<Query>,
    logs: &'static TextKind,
}

pub async fn history(session: &Session) -> Result<(Evidence, Context), Error> {
    let events = Query::list(&kind::EVENT).in_namespace(VERSION_NAMESPACE);
    let wanted = Wanted {
        version: Query::get(&kind::CLUSTER_VERSION, VERSION_NAME).main(),
        operators: Query::list(&kind::CLUSTER_OPERATOR),
        events: events.reasons(payload::is_reason),
        pools: Some(Query::list(&kind::MACHINE_CONFIG_POOL)),
        logs: &VERSION_LOG,
    };
    gather(wanted, session).await
}

pub async fn timeline(session: &Session) -> Result<(Evidence, Context), Error> {
    let wanted = Wanted {
        version: Query::get(&kind::CLUSTER_VERSION, VERSION_NAME),
        operators: Query::list(&kind::CLUSTER_OPERATOR).main(),
        events: Query::list(&kind::EVENT).reasons(event::is_wanted),
        pools: None,
        logs: &OPERATOR_LOG,
    };
    gather(wanted, session).await
}

async fn gather(wanted: Wanted, session: &Session) -> Result<(Evidence, Context), Error> {
    let mut needs = Needs::default();
    let versions = needs.objects::<ClusterVersion>(wanted.version.every_snapshot());
    let operators = needs.objects::<ClusterOperator>(wanted.operators.every_snapshot());
    // Only this plugin can tell which copy of an event is the later, and each state of a combined
    // event has a message of its own.
    let events = needs.objects::<Event>(wanted.events.every_snapshot());
    let pools = wanted.pools.map(|query| needs.objects::<Pool>(query));
    let infrastructure =
        needs.objects::<Infrastructure>(Query::get(&kind::INFRASTRUCTURE, "cluster"));
    let ledgers = needs.texts::<Ledger>(&LEDGER);
    let audits = needs.texts::<Audit>(&AUDIT_LOG);
    let logs = needs.texts::<Log>(wanted.logs);

    let mut gathered = session.gather(needs).await?;
    let (versions, operators) = (gathered.objects(versions), gathered.objects(operators));
    let events = gathered.objects(events);
    let pools = pools.map(|key| gathered.objects(key)).unwrap_or_default();
    let infrastructure = gathered.objects(infrastructure).into_known().pop().unwrap_or_default();
    let ledgers = gathered.texts(ledgers).into_known();
    let audits = gathered.texts(audits).into_known();
    let logs = gathered.texts(logs).into_known();
    let context = gathered.finish()?;

    let mut skipped = Vec::new();
    let mut ledger = join_ledgers(ledgers, versions.known(), &mut skipped)?;
    let mut remembered = std::mem::take(&mut ledger.remembered);
    let writes = join_audits(audits, &mut remembered, &mut skipped);
    let version = newest_version(versions, ledger.version.take(), &mut remembered);
    let events_gap = events.gap().filter(|_| !ledger.has_events);
    let mut events = events.into_known();
    events.append(&mut ledger.events);
    event::distinct(&mut events);
    let logs = logs.into_iter().map(|log| date(log, &context, &mut skipped)).collect();
    let topology = infrastructure.status.control_plane_topology;
    let evidence = Evidence {
        version,
        remembered,
        operators,
        events,
        events_gap,
        pools,
        topology,
        logs,
        writes,
        ledger,
        skipped,
    };
    Ok((evidence, context))
}

fn join_ledgers(
    mut ledgers: Vec<Text<Ledger>>,
    versions: &[ClusterVersion],
    skipped: &mut Vec<Skipped>,
) -> Result<Ledger, Error> {
    let mut clusters: BTreeSet<String> =
        versions.iter().filter_map(|version| version.spec.cluster_id.clone()).collect();
    let mut all = Ledger::default();
    ledgers.sort_by_key(|ledger| ledger.content.span);
    for Text { origin, content } in ledgers {
        if let Some(fault) = content.fault() {
            return Err(Error::file(&origin.name, fault));
        }
        clusters.extend(content.cluster_ids.iter().cloned());
        if let [one, other, ..] = clusters.iter().collect::<Vec<_>>()[..] {
            let cause = format!("the inputs are from different clusters: {one} and {other}");
            return Err(Error::file(&origin.name, cause));
        }
        if let Some(damage) = content.damage() {
            skipped.push(Skipped::new(&RECORDS, format!("{}: {damage}", origin.name)));
        }
        all.append(content);
    }
    Ok(all)
}

fn join_audits(
    audits: Vec<Text<Audit>>,
    remembered: &mut Remembered,
    skipped: &mut Vec<Skipped>,
) -> Vec<SpecWrite> {
    let mut writes = Vec::new();
    for Text { origin, content } in audits {
        if content.damaged > 0 {
            let (name, lines) = (origin.name, text::count(content.damaged, "line"));
            let reason = format!(
                "{name}: {lines} about the ClusterVersion could not be read; an audit log has one \
                 JSON record a line"
            );
            skipped.push(Skipped::new(&RECORDS, reason));
        }
        writes.extend(content.writes);
        remembered.merge(content.remembered);
    }
    writes.sort_by(|a, b| (a.at, &a.id).cmp(&(b.at, &b.id)));
    writes.dedup();
    writes
}

fn newest_version(
    versions: Answer<ClusterVersion>,
    recorded: Option<ClusterVersion>,
    remembered: &mut Remembered,
) -> Result<ClusterVersion, String> {
    let gap = versions.gap();
    let mut versions: Vec<_> = recorded.into_iter().chain(versions.into_known()).collect();
    match versions.iter().all(|version| version.metadata.revision().is_some()) {
        true => versions.sort_by_key(|version| version.metadata.revision()),
        false => versions.sort_by_key(ClusterVersion::newest_time),
    }
    versions.iter().for_each(|version| remembered.absorb(version));
    versions.pop().ok_or_else(|| gap.unwrap_or_else(|| "there is no ClusterVersion".to_owned()))
}

fn date(text: Text<Log>, context: &Context, skipped: &mut Vec<Skipped>) -> DatedLog {
    let Text { origin, content: mut log } = text;
    log.finish();
    let mut doubt = |reason: String| {
        skipped.push(Skipped::new(&RECORDS, format!("{}: {reason}", origin.name)));
    };
    if log.undated > 0 {
        doubt(format!("no time stands on {}", text::count(log.undated, "status line")));
    }
    let mut near = log.anchor.unwrap_or(context.as_of);
    if log.is_yearless() && context.clock == Clock::Wall {
        // The middle of the past year, less a day for a log in a zone ahead of UTC.
        near = crate::when::plus(near, -181 * 86_400);
        doubt(
            "its lines have no year, so the past twelve months are assumed; give --now, or use \
             `logs --timestamps`"
                .to_owned(),
        );
    }
    DatedLog { log, near }
}

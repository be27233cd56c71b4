//! One inspection on many clusters or dumps. A failure costs only its own row.

mod draw;
mod flags;
mod report;
mod row;
mod shared;

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

pub(crate) use flags::FleetFlags;
use flags::Member;
use futures::FutureExt;
pub(crate) use report::Fleet;
use row::Row;
use triage_client::Bar;
use triage_client::Error;
use triage_client::cluster::Deadline;
use triage_text as text;

use crate::{Exit, Inspector, Output, Source};

/// Reading a cluster is mostly waiting. Reading a dump takes a core.
const CLUSTERS_AT_ONCE: usize = 64;
/// Deep YAML is parsed by recursion.
const STACK_BYTES: usize = 8 << 20;
/// After a cluster's deadline, the pause before a retry may still take 10 seconds.
const TIME_TO_END: Duration = Duration::from_secs(15);

pub(crate) fn run(
    inspector: &impl Inspector,
    flags: &FleetFlags,
    base: &Source,
    output: &Output,
) -> anyhow::Result<Exit> {
    if let Some(flag) = inspector.flag_of_one_cluster() {
        return Err(flags::not_with_a_fleet(flag).into());
    }
    if !["table", "wide", "json", "yaml", "markdown", "html", "prometheus"]
        .contains(&output.format())
    {
        return Err(Error::Usage(format!("a fleet has no {} output", output.format())).into());
    }
    let members = flags.members(base)?;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let at_once =
        flags.parallel.map_or(if base.is_live() { CLUSTERS_AT_ONCE } else { cores }, usize::from);

    let bar = Bar::start(members.len());
    let (threads, runtime) = (at_once.min(members.len()), tokio::runtime::Handle::current());
    let (queue, rows) = (Mutex::new(members.into_iter()), Mutex::new(Vec::new()));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let interrupt = interrupt(base).shared();
    // An inspection's future need not be `Send`, so each runs on a thread from start to end.
    let work = || {
        while let Some(member) = next() {
            let row = runtime.block_on(inspect(inspector, member, base, output, interrupt.clone()));
            rows.lock().unwrap_or_else(PoisonError::into_inner).push(row);
            bar.advance();
        }
    };
    std::thread::scope(|scope| {
        let thread = || std::thread::Builder::new().stack_size(STACK_BYTES);
        (0..threads).try_for_each(|_| thread().spawn_scoped(scope, work).map(drop))
    })?;
    drop(bar);

    let (report, exit) =
        report::build(rows.into_inner().unwrap_or_else(PoisonError::into_inner), base, output.spec);
    output.show(&report)?;
    Ok(exit)
}

/// Ctrl-C does not reach a credential helper, which has no terminal. It is killed when its
/// inspection is dropped. A dump has no helper, so there Ctrl-C ends the program at once.
async fn interrupt(base: &Source) {
    if !base.is_live() || tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}

async fn inspect(
    inspector: &impl Inspector,
    member: Member,
    base: &Source,
    output: &Output,
    interrupt: impl Future<Output = ()>,
) -> Row {
    let Member { name, also_named, mut flags } = member;
    // A cluster is read in two stages, and each may wait for one request. When that time is over,
    // its open requests fail, and the report is made from what was read.
    let timeout = if base.is_live() { flags.connection.request_timeout_or_default() } else { None };
    let allowed = timeout.map(|limit| limit * 2);
    flags.connection.deadline = allowed.map(Deadline::after);
    let source = base.with_flags(flags);
    let last_moment = allowed.unwrap_or_default() + TIME_TO_END;
    let answer = tokio::select! {
        biased;
        () = interrupt => Err(Error::Failed("interrupted before the cluster answered".to_owned())),
        answer = inspector.inspect(&source) => answer,
        () = tokio::time::sleep(last_moment), if allowed.is_some() => {
            let limit = text::duration(last_moment.try_into().unwrap_or_default());
            Err(Error::Failed(format!("the cluster did not answer within {limit}")))
        }
    };
    Row { also_named, ..Row::new(name, answer, output) }
}

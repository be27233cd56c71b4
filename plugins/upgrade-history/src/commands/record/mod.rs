//! `record`: watches the cluster and appends each change to a ledger.

mod file;
mod recorder;
mod streams;

use std::io;
use std::time::Duration;

use file::LedgerFile;
use jiff::{SignedDuration, Timestamp};
use recorder::Recorder;
use streams::Recorded;
use triage_client::cluster::Cluster;
use triage_client::{Error, Missing, Progress};
use triage_health::object::ClusterVersion;
use triage_plugin::{Exit, Session};

use crate::args::RecordArgs;

/// The server's `Date` is cut to the second and takes time to arrive, so a smaller difference is not skew.
const LEAST_SKEW: SignedDuration = SignedDuration::from_secs(3);

pub async fn run(args: &RecordArgs, session: &Session) -> anyhow::Result<Exit> {
    if session.output().format() != "table" {
        let cause = "record does not take -o; it writes only the ledger file";
        return Err(Error::Usage(cause.into()).into());
    }
    session.refuse_evidence_flags()?;
    let cluster = session.source().cluster().await?;
    let failed = |error: io::Error| Error::file(&args.file, error);
    let open = || LedgerFile::open(&args.file).map_err(failed);
    // A server that cannot be used leaves no empty file behind.
    let existing = if args.file.exists() { Some(open()?) } else { None };
    let waits_for_cluster = !args.once && existing.as_ref().is_some_and(|file| file.is_resumed);
    let (cluster_id, skew) = first_contact(&cluster, waits_for_cluster).await?;
    let file = existing.map_or_else(open, Ok)?;
    if let Some((old, new)) = file.cluster_id.as_ref().zip(cluster_id.as_ref())
        && old != new
    {
        let cause =
            format!("this is the ledger of cluster {old}, not of cluster {new}; choose a new file");
        return Err(Error::file(&args.file, cause).into());
    }

    let mut recorder = Recorder::new(file, args.file.display().to_string(), skew);
    recorder.run(&cluster, cluster_id, args.once).await.map_err(failed)?;
    if args.once && recorder.has_lost_stream() {
        let cause = "some objects could not be read, so the ledger is incomplete";
        return Err(Error::Failed(cause.to_owned()).into());
    }
    Ok(Exit::Ok)
}

/// The cluster's ID, and how far its clock is ahead of this machine's. A recorder that is restarted
/// during an outage waits for its end.
async fn first_contact(
    cluster: &Cluster,
    waits_for_cluster: bool,
) -> Result<(Option<String>, SignedDuration), Error> {
    let mut has_announced = false;
    loop {
        let answer = cluster.read::<ClusterVersion>(ClusterVersion::query()).await;
        let Some(missing) = answer.missing() else {
            let skew = cluster.time().map(|time| time.duration_since(Timestamp::now()));
            let skew = skew.filter(|skew| skew.abs() > LEAST_SKEW).unwrap_or_default();
            let version = answer.into_known().pop();
            return Ok((version.and_then(|version| version.spec.cluster_id), skew));
        };
        // A server that is starting may also answer Forbidden or NotFound.
        let is_outage = has_announced || matches!(missing, Missing::Unreadable(_));
        if !waits_for_cluster || !is_outage {
            return Err(Error::Failed(missing.to_string()));
        }
        if !has_announced {
            has_announced = true;
            Progress::say(&format!("Waiting for the cluster: {missing}"));
        }
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
}

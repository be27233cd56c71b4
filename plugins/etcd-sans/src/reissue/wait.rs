//! Waits for the new certificates, checks their names, and waits for their rollout.

use std::time::Duration;

use triage::live::Cluster;
use triage::{Answer, Progress, text};

use super::plan::Goal;
use crate::certificate::{self, Certificate};
use crate::gather;
use crate::objects::{Operator, Secret};

const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

pub struct Done {
    pub revision: u32,
    /// Each Secret, and the names of its new certificate.
    pub names: Vec<(String, String)>,
}

enum Stage {
    Done(Done),
    Waiting(String),
    Failed(String),
}

/// The API server may be away while etcd restarts, so a failed read is only a reason to wait.
pub async fn until_rolled_out(
    cluster: &Cluster,
    goal: &Goal,
    limit: Duration,
) -> Result<Done, String> {
    let mut awaited = "the first answer of the API server".to_owned();
    let poll = async {
        let mut pause = FIRST_PAUSE;
        loop {
            // In this order, the Secrets are no older than the revision that is judged.
            let operator = cluster.read(gather::operator()).await;
            let secrets = cluster.read(gather::secrets()).await;
            match stage(goal, &secrets, &operator) {
                Stage::Done(done) => return Ok(done),
                Stage::Failed(why) => return Err(why),
                Stage::Waiting(what) if what != awaited => {
                    Progress::say(&format!("Waiting for {what}"));
                    (awaited, pause) = (what, FIRST_PAUSE);
                }
                Stage::Waiting(_) => pause = (pause * 2).min(LONGEST_PAUSE),
            }
            tokio::time::sleep(pause).await;
        }
    };
    let outcome = tokio::time::timeout(limit, poll).await;
    outcome.unwrap_or_else(|_| Err(format!("--timeout passed while waiting for {awaited}")))
}

fn leaf(secret: &Secret, key: &str) -> Option<Certificate> {
    certificate::parse(&secret.pem(key)?).ok()?.into_iter().next()
}

fn stage(goal: &Goal, secrets: &Answer<Secret>, operator: &Answer<Operator>) -> Stage {
    if let Some(gap) = secrets.gap().or(operator.gap()) {
        return Stage::Waiting(format!("the API server ({gap})"));
    }
    let mut issued = Vec::new();
    for awaited in &goal.secrets {
        let name = &awaited.name;
        let is_new = |it: &&Secret| it.metadata.name == *name && it.metadata.uid != awaited.old_uid;
        let Some(new) = secrets.known().iter().find(is_new).and_then(|it| leaf(it, "tls.crt"))
        else {
            return Stage::Waiting(format!("the operator to make secret/{name}"));
        };
        if let Some(host) = awaited.hosts.iter().find(|host| !new.covers(host)) {
            return Stage::Failed(format!(
                "the new secret/{name} still lacks {host}: it holds {}",
                new.names()
            ));
        }
        issued.push((name, new));
    }

    let Some(operator) = operator.known().first() else {
        return Stage::Failed("etcds/cluster no longer exists".to_owned());
    };
    // The operator may start a revision when it has made only some of the Secrets.
    let revision = operator.status.latest_available_revision;
    let suffix = format!("-{revision}");
    let is_left_out = |(name, new): &(&String, Certificate)| {
        let copies = secrets.known().iter().filter(|it| it.metadata.name.ends_with(&suffix));
        copies.filter_map(|copy| leaf(copy, &format!("{name}.crt"))).any(|copy| copy != *new)
    };
    if revision <= goal.revision || issued.iter().any(is_left_out) {
        return Stage::Waiting("a revision with the new certificates".to_owned());
    }
    match &operator.behind()[..] {
        [] => {
            let names = issued.into_iter().map(|(name, new)| (name.clone(), new.names())).collect();
            Stage::Done(Done { revision, names })
        }
        behind => {
            Stage::Waiting(format!("revision {revision} to reach {}", text::some_of(behind, 5)))
        }
    }
}

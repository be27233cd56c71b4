use std::cell::RefCell;
use std::rc::Rc;

use futures::StreamExt;
use http::Method;
use serde::Deserialize;
use triage_client::Progress;
use triage_client::cluster::Cluster;
use triage_health::object::Meta;
use triage_text::redact;

use super::backup::Backup;
use super::journal::Journal;
use super::{Applied, Change, Patch, Step, Target};

/// Writes in flight at once. A 429 pauses each for as long as the server asks.
const CONCURRENCY: usize = 16;
const STOPPED: &str = "the run was interrupted before it was sent";

/// The user's consent to write.
pub struct Confirmed {
    cluster: Cluster,
    backup: Rc<Backup>,
    journal: Rc<RefCell<Journal>>,
}

impl Confirmed {
    pub(super) fn new(cluster: Cluster, backup: Rc<Backup>, journal: Rc<RefCell<Journal>>) -> Self {
        Self { cluster, backup, journal }
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// Applies the steps, several at once. The results are in the steps' order.
    pub async fn apply_all(&self, steps: &[Step]) -> Vec<Applied> {
        let _progress =
            Progress::start(&format!("Writing {}", triage_text::count(steps.len(), "object")));
        let numbered =
            steps.iter().enumerate().map(|(at, step)| async move { (at, self.apply(step).await) });
        let mut results: Vec<_> =
            futures::stream::iter(numbered).buffer_unordered(CONCURRENCY).collect().await;
        results.sort_by_key(|(at, _)| *at);
        results.into_iter().map(|(_, applied)| applied).collect()
    }

    /// Backs up what the step overwrites, then sends it once, pinned to the version that was judged.
    async fn apply(&self, step: &Step) -> Applied {
        if let Err(applied) = self.prepare(step).await {
            return applied;
        }
        if self.journal.borrow().is_closed {
            return Applied::Refused(STOPPED.to_owned());
        }
        let before = self.journal.borrow_mut().sending(step);
        let applied = self.send(step).await.err().unwrap_or(Applied::Done);
        self.journal.borrow_mut().answered(step, before, &applied);
        applied
    }

    async fn prepare(&self, step: &Step) -> Result<(), Applied> {
        let target = &step.target;
        if target.uid.is_none() || target.resource_version.is_none() {
            return Err(Applied::Refused(format!(
                "{target} has no uid or resourceVersion to pin the write to"
            )));
        }
        if !step.is_backed_up() || self.journal.borrow().is_closed {
            return Ok(());
        }
        let json = self.read_unchanged(target).await?;
        self.back_up(step, &json).map_err(|cause| {
            let path = self.backup.path.display();
            Applied::Refused(format!("cannot write the backup {path}: {cause}"))
        })
    }

    fn back_up(&self, step: &Step, json: &str) -> std::io::Result<()> {
        self.backup.add(json)?;
        if let Change::Patch(Patch { secret_undo: Some(undo), .. }) = &step.change {
            self.backup.save_undo(undo)?;
        }
        Ok(())
    }

    async fn send(&self, step: &Step) -> Result<(), Applied> {
        let (method, content_type) = match step.change {
            Change::Patch(_) => (Method::PATCH, "application/json-patch+json"),
            Change::Delete => (Method::DELETE, "application/json"),
            Change::Put { .. } => (Method::PUT, "application/json"),
        };
        let (path, body) = step.request();
        match self
            .cluster
            .http()
            .retried(method, &path, content_type, body.to_string().into(), false)
            .await
        {
            Ok(_) => Ok(()),
            // A failed test of a JSON Patch and an invalid value share this code.
            Err(failure) if failure.code() == Some(422) => {
                self.read_unchanged(&step.target).await?;
                Err(Applied::Refused(failure.to_string()))
            }
            Err(failure) => Err(failure.into()),
        }
    }

    async fn read_unchanged(&self, target: &Target) -> Result<String, Applied> {
        #[derive(Deserialize)]
        struct Object {
            metadata: Meta,
        }
        let json =
            String::from_utf8_lossy(&self.cluster.http().get(&target.path()).await?).into_owned();
        let object: Object = serde_json::from_str(&json)
            .map_err(|error| Applied::Unknown(redact::decode_error(&error)))?;
        if Target::new(target.kind, &object.metadata) == *target {
            Ok(json)
        } else {
            Err(Applied::Conflict)
        }
    }
}

use std::fs::File;
use std::io::Write;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use futures::StreamExt;
use http::Method;
use serde::Deserialize;

use super::{Change, Step, Target};
use crate::live::{Cluster, Failure};
use crate::object::Meta;
use crate::{Progress, create_private, kind, redact};

/// Writes in flight at once. A 429 pauses each for as long as the server asks.
const CONCURRENCY: usize = 16;

/// What became of one step.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Applied {
    Done,
    /// The object is no longer the one that was judged. Nothing was written: read and judge again.
    Conflict,
    /// The object no longer exists. Nothing was written.
    Gone,
    /// The server was not reached, or its reply was lost: the write may have landed. Read and
    /// judge again.
    Unknown(String),
    /// Nothing was written, and trying again will not help.
    Refused(String),
}

/// The user's consent to write.
pub struct Confirmed {
    cluster: Cluster,
    backup_path: PathBuf,
    backup: Mutex<Option<File>>,
}

impl Confirmed {
    pub(super) fn new(cluster: Cluster, folder: PathBuf, plugin: &str) -> Self {
        let time = jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ");
        let backup_path =
            folder.join(format!("{plugin}-backup-{time}-{}.json", std::process::id()));
        Self { cluster, backup_path, backup: Mutex::new(None) }
    }

    pub fn cluster(&self) -> &Cluster {
        &self.cluster
    }

    /// Applies the steps, several at once. The results are in the steps' order.
    pub async fn apply_all(&self, steps: &[Step]) -> Vec<Applied> {
        let _progress =
            Progress::start(&format!("Writing {}", crate::text::count(steps.len(), "object")));
        let numbered =
            steps.iter().enumerate().map(|(at, step)| async move { (at, self.apply(step).await) });
        let mut results: Vec<_> =
            futures::stream::iter(numbered).buffer_unordered(CONCURRENCY).collect().await;
        results.sort_by_key(|(at, _)| *at);
        results.into_iter().map(|(_, applied)| applied).collect()
    }

    /// Backs up what the step overwrites, then sends it once, pinned to the version that was judged.
    pub async fn apply(&self, step: &Step) -> Applied {
        self.try_apply(step).await.err().unwrap_or(Applied::Done)
    }

    async fn try_apply(&self, step: &Step) -> Result<(), Applied> {
        let target = &step.target;
        if target.uid.is_none() || target.resource_version.is_none() {
            return Err(Applied::Refused(format!(
                "{target} has no uid or resourceVersion to pin the write to"
            )));
        }
        let (method, content_type) = match step.change {
            Change::Patch(_) => (Method::PATCH, "application/json-patch+json"),
            Change::Delete => (Method::DELETE, "application/json"),
            Change::Put { .. } => (Method::PUT, "application/json"),
        };
        if method != Method::PUT {
            let json = self.read_unchanged(target).await?;
            self.back_up(target, &json).map_err(|cause| {
                Applied::Refused(format!(
                    "cannot write the backup {}: {cause}",
                    self.backup_path.display()
                ))
            })?;
        }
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
                self.read_unchanged(target).await?;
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

    /// Appends one object as a line of JSON, and has it on disk before the write is sent.
    fn back_up(&self, target: &Target, json: &str) -> anyhow::Result<()> {
        let json = match *target.kind == kind::SECRET {
            true => redact::secret(json)
                .map_err(|error| anyhow::anyhow!(redact::decode_error(&error)))?,
            false => json.trim_end().to_owned(),
        };
        let mut backup = self.backup.lock().unwrap_or_else(PoisonError::into_inner);
        let file = match &mut *backup {
            Some(file) => file,
            None => {
                if let Some(folder) = self.backup_path.parent() {
                    std::fs::create_dir_all(folder)?;
                }
                let file = create_private(&self.backup_path)?;
                Progress::say(&format!("Backing up to {}", self.backup_path.display()));
                backup.insert(file)
            }
        };
        file.write_all((redact::stored(&json) + "\n").as_bytes())?;
        Ok(file.sync_data()?)
    }
}

impl From<Failure> for Applied {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Status { code: 409, .. } => Self::Conflict,
            Failure::Status { code: 404, is_about_object: true, .. } => Self::Gone,
            Failure::Status { code: 400..500, .. } => Self::Refused(failure.to_string()),
            _ => Self::Unknown(failure.to_string()),
        }
    }
}

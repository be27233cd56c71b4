//! A cluster or a set of files.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::OnceCell;
use triage_client::cluster::contexts::{context_namespace, current_context};
use triage_client::cluster::{Cluster, ConnectionFlags};
use triage_client::{ClusterIdentity, Error, Gathered, Needs, Reader, save_path};
use triage_health::Commands;
use triage_text::redact;

use super::identity;

/// Where evidence comes from: the `-f` inputs, or else a cluster.
pub struct Source {
    plugin: &'static str,
    flags: SourceFlags,
    commands: Commands,
    cluster: OnceCell<Cluster>,
    /// From the first reading.
    identity: OnceLock<ClusterIdentity>,
    /// Why `--save` kept an earlier archive.
    pub(crate) not_saved: OnceLock<String>,
}

/// The flags that choose a source.
#[derive(Clone)]
pub(crate) struct SourceFlags {
    pub inputs: Vec<PathBuf>,
    pub connection: ConnectionFlags,
    pub now: Option<Timestamp>,
    pub save: Option<PathBuf>,
    /// They stand for many sources, and cannot be read as one.
    pub is_fleet: bool,
}

impl Source {
    pub(crate) fn new(plugin: &'static str, flags: SourceFlags, commands: Commands) -> Self {
        let repeated = flags.connection.to_repeat();
        for flag in repeated.iter().filter(|flag| !flag.starts_with("--server=")) {
            redact::keep_name(flag.split_once('=').map_or(flag, |(_, name)| name));
        }
        flags.inputs.iter().for_each(|path| redact::keep_name(&path.display().to_string()));
        let commands = commands.aimed_at(repeated, &flags.inputs);
        Self {
            plugin,
            flags,
            commands,
            cluster: OnceCell::new(),
            identity: OnceLock::new(),
            not_saved: OnceLock::new(),
        }
    }

    /// Another source for the same plugin.
    pub(crate) fn with_flags(&self, flags: SourceFlags) -> Self {
        Self::new(self.plugin, flags, self.commands.clone())
    }

    /// Another input for the same plugin, judged at its own time.
    pub fn of_file(&self, path: &Path) -> Self {
        let (inputs, connection) = (vec![path.to_owned()], ConnectionFlags::default());
        self.with_flags(SourceFlags { inputs, connection, now: None, save: None, is_fleet: false })
    }

    /// The same cluster with the context's own user, for a command whose `--user` means another.
    pub fn without_user(&self) -> Self {
        let mut flags = self.flags.clone();
        flags.connection.user = None;
        self.with_flags(flags)
    }

    /// The same connection, for a reading that asks again which cluster this is, and its version.
    pub fn anew(&self) -> Self {
        Self {
            plugin: self.plugin,
            flags: self.flags.clone(),
            commands: self.commands.clone(),
            cluster: OnceCell::new_with(self.cluster.get().cloned()),
            identity: OnceLock::new(),
            not_saved: OnceLock::new(),
        }
    }

    /// Whether `--save` was given.
    pub fn is_saved(&self) -> bool {
        self.flags.save.is_some()
    }

    pub fn refuse_fleet(&self) -> Result<(), Error> {
        let why = "this command works on one cluster, so it cannot take --all-contexts, --contexts or --each";
        if self.flags.is_fleet { Err(Error::Usage(why.to_owned())) } else { Ok(()) }
    }

    /// Whether evidence comes from a cluster, as no `-f` was given.
    pub fn is_live(&self) -> bool {
        self.flags.inputs.is_empty()
    }

    pub fn commands(&self) -> &Commands {
        &self.commands
    }

    pub(crate) fn plugin(&self) -> &'static str {
        self.plugin
    }

    pub(crate) fn flags(&self) -> &SourceFlags {
        &self.flags
    }

    /// `-n`.
    pub fn namespace(&self) -> Option<&str> {
        self.flags.connection.namespace.as_deref().filter(|namespace| !namespace.is_empty())
    }

    /// The namespace that the kubeconfig's context sets, if a cluster is read.
    pub fn context_namespace(&self) -> Option<String> {
        if self.is_live() { context_namespace(&self.flags.connection) } else { None }
    }

    /// `--now`.
    pub fn now(&self) -> Option<Timestamp> {
        self.flags.now
    }

    /// `--request-timeout`, or its default, for a plugin's own connections. `None` is no limit.
    pub fn request_timeout(&self) -> Option<Duration> {
        self.flags.connection.request_timeout_or_default()
    }

    /// Whether `-v` asks for a log of requests.
    pub fn is_verbose(&self) -> bool {
        self.flags.connection.is_verbose()
    }

    /// The cluster, for commands that cannot work on files. Nothing is sent yet.
    pub async fn cluster(&self) -> Result<Cluster, Error> {
        self.refuse_fleet()?;
        if !self.is_live() {
            let why = "this command needs a cluster, so it cannot take -f";
            return Err(Error::Usage(why.to_owned()));
        }
        let connect = || Cluster::connect(&self.flags.connection, self.plugin);
        self.cluster.get_or_try_init(connect).await.cloned()
    }

    /// The cluster that was asked, whether or not it answered.
    pub fn connected(&self) -> Option<&Cluster> {
        self.cluster.get()
    }

    /// Answers the needs of several plugins with one read, in their order. Also gives where
    /// `--save` is to write, for a first reading.
    pub(super) async fn answer(
        &self,
        mut needs: Vec<Needs>,
    ) -> Result<(Vec<Gathered>, Option<PathBuf>), Error> {
        self.refuse_fleet()?;
        let is_first = self.identity.get().is_none();
        let mut save = None;
        if is_first {
            for own in needs.iter_mut().filter(|needs| !needs.is_about_another_cluster) {
                own.add_all(identity::NEEDS);
            }
            save = self.flags.save.clone();
        }
        if let Some(path) = &save {
            save_path::check(path, &self.flags.inputs)?;
        }
        let reader = Reader { needs, is_saved: save.is_some() };
        let mut gathered = if self.is_live() {
            reader.read_cluster(self.cluster()).await
        } else {
            reader.read_files(&self.flags.inputs)?
        };
        self.name_cluster(&mut gathered, is_first);
        Ok((gathered, save))
    }

    /// Only a first reading asks which cluster this is.
    fn name_cluster(&self, all: &mut [Gathered], is_first: bool) {
        let mut context = None;
        if is_first && self.cluster.initialized() {
            context = current_context(&self.flags.connection);
        }
        let unknown = ClusterIdentity { context: context.clone(), ..ClusterIdentity::default() };
        for gathered in all {
            gathered.identity = match identity::take(gathered) {
                Some(read) => ClusterIdentity { context: context.clone(), ..read },
                None => self.identity.get().unwrap_or(&unknown).clone(),
            };
            self.identity.get_or_init(|| gathered.identity.clone());
        }
    }
}

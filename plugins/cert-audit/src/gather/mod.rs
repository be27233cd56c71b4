//! The only reader: objects and files, the connection's own certificates, and with `--probe` what
//! is served.

mod claims;
mod parts;
mod pki_dir;
mod probe;

use std::path::PathBuf;
use std::time::Duration;

use jiff::SignedDuration;
use triage_client::cluster::Cluster;
use triage_client::{Clock, Error, Gathered, Needs, Origin, SourceKind};
use triage_plugin::{CheckList, Source};

use crate::args::{self, Args, Scope};
use crate::checks::CHECKS;
use crate::model::Certificates;
use crate::model::held::Place;
use crate::needs::{API_SERVERS, HANDSHAKE, IN_PARTS, OF_THE_PLATFORM, OPERATORS};

#[derive(Default)]
pub struct Gather {
    scope: Scope,
    within: Option<Duration>,
    pki_dirs: Vec<PathBuf>,
    pki_files: Vec<PathBuf>,
    probes: bool,
}

impl Gather {
    /// Lists the folders that the flags name, so that a wrong path fails before anything is asked.
    pub fn new(args: Args, source: &Source) -> Result<Self, Error> {
        if args.probe && !source.is_live() {
            let why = "--probe needs a cluster: an address from a file is never dialled";
            return Err(Error::Usage(why.to_owned()));
        }
        let mut pki_files = Vec::new();
        for folder in &args.pki_dir {
            pki_files.extend(pki_dir::list(folder)?);
        }
        Ok(Self {
            scope: Scope::new(&args, source.namespace()),
            within: args.within,
            pki_dirs: args.pki_dir,
            pki_files,
            probes: args.probe,
        })
    }

    pub fn has_pki_dir(&self) -> bool {
        !self.pki_dirs.is_empty()
    }

    /// A node's files are read when its API server is down, or far from their cluster.
    fn reads_only_folders(&self) -> bool {
        self.has_pki_dir() && !self.probes
    }

    async fn read_live(&self, gathered: &mut Gathered, source: &Source) {
        if self.reads_only_folders() {
            let folders = self.pki_dirs.iter().map(|folder| folder.display().to_string());
            return gathered.set_source(Vec::from_iter(folders).join(", "));
        }
        let handshake = source.connected().and_then(Cluster::handshake);
        parts::read(&self.scope, handshake.as_ref(), gathered).await;
        if let Some(json) = handshake.as_ref().and_then(|own| serde_json::to_string(own).ok()) {
            gathered.supply(&HANDSHAKE, Origin::named("handshake"), Ok(&json));
        }
        if self.probes {
            probe::run(handshake.as_ref(), gathered).await;
        }
    }
}

impl triage_plugin::Gather for Gather {
    type Evidence = Certificates;

    fn checks(&self) -> Option<&'static dyn CheckList> {
        Some(&CHECKS)
    }

    fn needs(&self, needs: &mut Needs) {
        IN_PARTS.iter().for_each(|need| needs.defer(*need));
        if self.scope.namespace().is_some() {
            OF_THE_PLATFORM.iter().for_each(|need| needs.leave_out(*need));
        }
        if !self.probes {
            needs.leave_out(&API_SERVERS);
        }
    }

    async fn reason_not_to_ask(&self, _: &Source) -> Option<String> {
        self.reads_only_folders().then(|| "only --pki-dir was read".to_owned())
    }

    async fn take(&self, gathered: &mut Gathered, source: &Source) -> Result<Certificates, Error> {
        self.pki_files.iter().for_each(|path| pki_dir::supply(path, gathered));
        if source.is_live() {
            self.read_live(gathered, source).await;
        }
        parts::keep_what_is_used(&self.scope, gathered);
        let texts = claims::texts(gathered);
        let within = self.within.unwrap_or(args::WITHIN).try_into().unwrap_or(SignedDuration::MAX);
        let is_loose = gathered.source_kind() == SourceKind::Files;
        let certificates =
            Certificates::new(&claims::objects(gathered), &texts, &self.scope, within, is_loose);
        if gathered.clock() == Some(Clock::NewestInFiles) && is_about_today(&certificates, gathered)
        {
            gathered.use_wall_clock();
        }
        gathered.claim_all();
        Ok(certificates)
    }
}

/// The newest time in a Secret is that of its birth, when it was valid. So loose certificates are
/// judged today, unless they rotate by themselves, or the operators' conditions date the input.
fn is_about_today(certificates: &Certificates, gathered: &Gathered) -> bool {
    let has_files = certificates.judged().any(|held| matches!(held.place, Place::File(_)));
    let all_stay = certificates.judged().all(|held| held.due.is_none());
    let has_any = certificates.judged().next().is_some();
    has_files || (has_any && all_stay && gathered.peek(&OPERATORS).known().is_empty())
}

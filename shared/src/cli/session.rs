use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use tokio::sync::OnceCell;

use super::flags::Flags;
use super::{Commands, Exit, Spec};
use crate::evidence::collected::Collected;
use crate::live::Cluster;
use crate::write::{WriteFlags, Writer};
use crate::{Answer, Body, Error, Gathered, Missing, Needs, Page, Progress, Report, redact, saved};

/// One run of a plugin: its source, its output, and its exit code.
pub struct Session {
    pub(crate) spec: &'static Spec,
    pub(crate) flags: Flags,
    commands: Commands,
    cluster: OnceCell<Cluster>,
    has_gathered: AtomicBool,
}

impl Session {
    pub(super) fn new(
        spec: &'static Spec,
        flags: Flags,
        mut commands: Commands,
    ) -> Result<Self, Error> {
        let is_known = |name: &str| spec.codes.iter().any(|code| code.name == name);
        if let Some(unknown) = flags.ignore.iter().find(|ignore| !is_known(&ignore.code)) {
            let (code, explain) = (&unknown.code, commands.plugin(["explain"]));
            return Err(Error::Usage(format!(
                "--ignore: no finding has the code {code}; `{explain}` lists them"
            )));
        }
        commands.connection = flags.connection.to_repeat();
        commands.inputs =
            flags.from.iter().flat_map(|path| ["-f".into(), path.display().to_string()]).collect();
        Ok(Self {
            spec,
            flags,
            commands,
            cluster: OnceCell::new(),
            has_gathered: AtomicBool::new(false),
        })
    }

    /// Whether evidence comes from a cluster, as no `-f` was given.
    pub fn is_live(&self) -> bool {
        self.flags.from.is_empty()
    }

    /// The `-o` format.
    pub fn format(&self) -> &str {
        &self.flags.output
    }

    pub fn commands(&self) -> &Commands {
        &self.commands
    }

    /// `--request-timeout`, or its default, for a plugin's own connections. `None` is no limit.
    pub fn request_timeout(&self) -> Option<std::time::Duration> {
        self.flags.connection.patience()
    }

    /// The cluster, for commands that cannot work on files. Nothing is sent yet.
    pub async fn cluster(&self) -> Result<Cluster, Error> {
        if !self.is_live() {
            return Err(Error::Usage(
                "this command needs a cluster, so it cannot take -f".to_owned(),
            ));
        }
        let connect = || Cluster::connect(&self.flags.connection, self.spec.name);
        self.cluster.get_or_try_init(connect).await.cloned()
    }

    /// Fills the needs from the cluster or the inputs. A cluster that cannot be reached gives
    /// missing answers, not an error. It may be called again for a cluster, to judge again;
    /// `--save` keeps the first reading.
    pub async fn gather(&self, needs: Needs) -> Result<Gathered, Error> {
        let (needs, save) = (Needs { plugin: self.spec.name, ..needs }, self.save_path());
        if !self.is_live() {
            let _progress = Progress::start("Reading the input");
            let collected = saved::read(&self.flags.from, &needs, save.is_some())?;
            return Ok(self.gathered(needs, collected, None, save));
        }
        match self.cluster().await {
            Ok(cluster) => {
                let _progress = Progress::start(&format!("Reading from {}", cluster.server()));
                let collected = cluster.collect(&needs, save.is_some()).await;
                let answering = cluster.has_answered().then_some(cluster);
                Ok(self.gathered(needs, collected, answering, save))
            }
            Err(error) => Ok(self.nothing(needs, &Missing::Unreadable(error.to_string()), save)),
        }
    }

    /// As [`Self::gather`], but without `-f` no cluster is asked, and every need is missing for
    /// this reason: for runs whose evidence the plugin supplies itself.
    pub async fn gather_without_cluster(
        &self,
        needs: Needs,
        reason: &str,
    ) -> Result<Gathered, Error> {
        match self.is_live() {
            true => {
                Ok(self.nothing(needs, &Missing::NotInInput(reason.to_owned()), self.save_path()))
            }
            false => self.gather(needs).await,
        }
    }

    fn save_path(&self) -> Option<std::path::PathBuf> {
        self.flags.save.clone().filter(|_| !self.has_gathered.swap(true, Ordering::Relaxed))
    }

    fn nothing(
        &self,
        needs: Needs,
        missing: &Missing,
        save: Option<std::path::PathBuf>,
    ) -> Gathered {
        let collected = Collected {
            source: "no cluster".to_owned(),
            objects: needs.objects.iter().map(|_| Answer::Missing(missing.clone())).collect(),
            texts: needs.texts.iter().map(|_| Default::default()).collect(),
            ..Collected::default()
        };
        self.gathered(needs, collected, None, save)
    }

    fn gathered(
        &self,
        needs: Needs,
        collected: Collected,
        cluster: Option<Cluster>,
        save: Option<std::path::PathBuf>,
    ) -> Gathered {
        let needs = Needs { plugin: self.spec.name, ..needs };
        Gathered::new(needs, collected, cluster, save, self.flags.now, self.commands.clone())
    }

    /// For a command that judges no evidence: these flags would be ignored.
    pub fn refuse_evidence_flags(&self) -> Result<(), Error> {
        match self.flags.save.is_some()
            || self.flags.now.is_some()
            || !self.flags.require.is_empty()
        {
            true => {
                Err(Error::Usage("this command takes no --save, --now or --require".to_owned()))
            }
            false => Ok(()),
        }
    }

    /// Starts a writing subcommand. Call it before gathering: it refuses flags that cannot go
    /// with a write.
    pub fn writer(&self, flags: &WriteFlags) -> Result<Writer<'_>, Error> {
        Writer::new(self, flags)
    }

    /// Prints an inspection's report, and gives its exit code.
    pub fn finish<B: Body>(&self, mut report: Report<B>) -> anyhow::Result<Exit> {
        for finding in &mut report.findings {
            finding.ignored = self.flags.ignore.iter().any(|ignore| ignore.matches(finding));
        }
        for skipped in &report.skipped {
            if self.flags.require.iter().any(|check| check == "all" || *check == skipped.check) {
                report.errors.push(format!(
                    "the required check {} was skipped: {}",
                    skipped.check, skipped.reason
                ));
            }
        }
        let fails = |finding: &crate::Finding| {
            !finding.ignored && self.flags.fail_on.is_met_by(finding.severity)
        };
        Ok(match self.show(&report)? {
            Exit::Ok if report.findings.iter().any(fails) => Exit::Findings,
            exit => exit,
        })
    }

    /// Prints the report of a command that is no inspection, such as a wait: findings do not count.
    pub fn show<B: Body>(&self, report: &Report<B>) -> anyhow::Result<Exit> {
        match self.format() {
            "table" | "wide" => self.print(&report.page(self.format() == "wide"))?,
            "json" => print_plain(&report.json()?)?,
            "yaml" => print_plain(&report.yaml()?)?,
            format => {
                let unfit = || Error::Usage(format!("this command has no {format} output"));
                print_plain(&redact::text(&B::render_as(report, format).ok_or_else(unfit)?))?;
            }
        }
        for error in &report.errors {
            Progress::say(&format!("error: {error}"));
        }
        Ok(if report.errors.is_empty() { Exit::Ok } else { Exit::Failed })
    }

    /// Prints a page on standard output.
    pub fn print(&self, page: &Page) -> Result<(), Error> {
        emit(anstream::AutoStream::new(std::io::stdout().lock(), self.colour()), page.as_str())
    }

    /// Prints a page on standard error.
    pub(crate) fn print_aside(&self, page: &Page) -> Result<(), Error> {
        emit(anstream::AutoStream::new(std::io::stderr().lock(), self.colour()), page.as_str())
    }

    fn colour(&self) -> anstream::ColorChoice {
        match self.flags.color {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        }
    }
}

pub(super) fn print_plain(text: &str) -> Result<(), Error> {
    emit(std::io::stdout().lock(), text)
}

/// A closed pipe is no error, and changes no exit code.
fn emit(mut out: impl Write, text: &str) -> Result<(), Error> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
            Err(Error::file("the output", error))
        }
        _ => Ok(()),
    }
}

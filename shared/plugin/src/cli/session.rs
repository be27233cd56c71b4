use triage_client::Error;
use triage_health::Commands;
use triage_health::alert::CRITICAL_ALERT;

use super::flags::Flags;
use crate::fleet::{self, FleetFlags};
use crate::gate::Ignore;
use crate::source::SourceFlags;
use crate::write::{self, Remedy, WriteFlags, Writer};
use crate::{Exit, Gate, Inspector, Output, Source, Spec};

/// One run of a plugin: a source, an output, and for a write, a writer that joins the two.
pub struct Session {
    pub(crate) spec: &'static Spec,
    source: Source,
    output: Output,
    fleet: FleetFlags,
}

impl Session {
    pub(super) fn new(
        spec: &'static Spec,
        flags: Flags,
        commands: Commands,
    ) -> Result<Self, Error> {
        let Flags {
            from,
            output,
            now,
            save,
            color,
            fail_on,
            mut ignore,
            require,
            fleet,
            connection,
        } = flags;
        let is_known = |name: &str| spec.all_codes().iter().any(|code| code.name == name);
        if is_known(CRITICAL_ALERT.name) {
            ignore.iter_mut().for_each(Ignore::read_as_alert);
        }
        if let Some(unknown) = ignore.iter().find(|ignore| !is_known(&ignore.code)) {
            let (code, explain) = (&unknown.code, commands.plugin(["explain"]));
            return Err(Error::Usage(format!(
                "--ignore: no finding has the code {code}; `{explain}` lists them"
            )));
        }
        let mut source =
            SourceFlags { inputs: from, connection, now, save, is_fleet: fleet.are_given() };
        fleet.check(&source)?;
        source.inputs.extend(fleet.each.iter().cloned());
        let gate = Gate { fail_on: fail_on.severity(), ignore, require };
        Ok(Self {
            spec,
            source: Source::new(spec.name, source, commands),
            output: Output { spec, format: output, colour: color, gate },
            fleet,
        })
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn output(&self) -> &Output {
        &self.output
    }

    /// Runs an inspection on the source or on a fleet, prints its report, and gives its exit code.
    pub async fn inspect(&self, inspector: &impl Inspector) -> anyhow::Result<Exit> {
        if self.fleet.are_given() {
            return fleet::run(inspector, &self.fleet, &self.source, &self.output);
        }
        self.output.finish(self.spec.name, inspector.inspect(&self.source).await?)
    }

    /// Runs a write from its plan to its result, and gives its exit code.
    pub async fn remedy(&self, remedy: &impl Remedy, flags: &WriteFlags) -> anyhow::Result<Exit> {
        write::drive(remedy, &Writer::new(&self.source, &self.output, flags)?).await
    }

    /// For a command that judges no evidence: these flags would be ignored.
    pub fn refuse_evidence_flags(&self) -> Result<(), Error> {
        let flags = self.source.flags();
        if flags.save.is_some() || flags.now.is_some() || !self.output.gate.require.is_empty() {
            return Err(Error::Usage("this command takes no --save, --now or --require".into()));
        }
        Ok(())
    }
}

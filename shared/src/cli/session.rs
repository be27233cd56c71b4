use super::flags::Flags;
use crate::source::SourceFlags;
use crate::write::{self, Remedy, WriteFlags, Writer};
use crate::{Commands, Error, Exit, Inspection, Output, Source, Spec};

/// One run of a plugin: a source, an output, and for a write, a writer that joins the two.
pub struct Session {
    pub(crate) spec: &'static Spec,
    source: Source,
    output: Output,
}

impl Session {
    pub(super) fn new(
        spec: &'static Spec,
        flags: Flags,
        commands: Commands,
    ) -> Result<Self, Error> {
        let Flags { from, output, now, save, color, fail_on, ignore, require, connection } = flags;
        let is_known = |name: &str| spec.codes.iter().any(|code| code.name == name);
        if let Some(unknown) = ignore.iter().find(|ignore| !is_known(&ignore.code)) {
            let (code, explain) = (&unknown.code, commands.plugin(["explain"]));
            return Err(Error::Usage(format!(
                "--ignore: no finding has the code {code}; `{explain}` lists them"
            )));
        }
        let source = SourceFlags { inputs: from, connection, now, save };
        let fail_on = fail_on.severity();
        Ok(Self {
            spec,
            source: Source::new(spec.name, source, commands),
            output: Output { format: output, colour: color, fail_on, ignore, require },
        })
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn output(&self) -> &Output {
        &self.output
    }

    /// Runs an inspection, prints its report, and gives its exit code.
    pub async fn inspect(&self, inspection: &impl Inspection) -> anyhow::Result<Exit> {
        self.output.finish(self.spec.name, self.source.inspect(inspection).await?)
    }

    /// Runs a write from its plan to its result, and gives its exit code.
    pub async fn remedy(&self, remedy: &impl Remedy, flags: &WriteFlags) -> anyhow::Result<Exit> {
        write::run(remedy, &Writer::new(&self.source, &self.output, flags)?).await
    }

    /// For a command that judges no evidence: these flags would be ignored.
    pub fn refuse_evidence_flags(&self) -> Result<(), Error> {
        let flags = self.source.flags();
        if flags.save.is_some() || flags.now.is_some() || !self.output.require.is_empty() {
            return Err(Error::Usage("this command takes no --save, --now or --require".into()));
        }
        Ok(())
    }
}

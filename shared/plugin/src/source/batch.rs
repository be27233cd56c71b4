//! One read of a source for several plugins.

use std::cell::RefCell;
use std::path::PathBuf;

use triage_client::{Archive, Error, Gathered, Needs, save_path};

use super::inspection::{Gather, Inspection};
use super::origin::Source;
use crate::context::Context;
use crate::lent::Lent;
use crate::report::Report;

/// A read that is done. Each plugin gets the answers, gaps and failures that it would get alone.
/// They may take them at the same time. End with [`Self::save`].
pub struct Batch<'a> {
    source: &'a Source,
    save_to: Option<PathBuf>,
    archives: RefCell<Vec<Archive>>,
}

impl Source {
    /// Reads the evidence. A cluster that cannot be reached gives missing answers, not an error.
    /// A cluster may be read again. `--save` keeps the first reading.
    pub async fn read<G: Gather>(&self, gather: &G) -> Result<(G::Evidence, Context), Error> {
        let needs = self.needs_of(self.plugin(), gather).await;
        let (batch, mut gathered) = Batch::read(self, vec![needs]).await?;
        let evidence = batch.take(gather, gathered.remove(0)).await?;
        batch.save()?;
        Ok(evidence)
    }

    /// `plugin` is the name that its suggested commands and its part of `--save` get.
    pub async fn needs_of(&self, plugin: &'static str, gather: &impl Gather) -> Needs {
        let mut needs = Needs::of_plugin(plugin);
        if self.is_live() {
            needs.no_cluster = gather.reason_not_to_ask(self).await;
        }
        if let Some(checks) = gather.checks() {
            needs.add(checks);
        }
        gather.needs(&mut needs);
        needs
    }
}

impl<'a> Batch<'a> {
    /// Walks each input once, or asks the cluster for each list once. The answers are in the order
    /// of the needs.
    pub async fn read(
        source: &'a Source,
        needs: Vec<Needs>,
    ) -> Result<(Self, Vec<Gathered>), Error> {
        let (gathered, save_to) = source.answer(needs).await?;
        Ok((Self { source, save_to, archives: RefCell::default() }, gathered))
    }

    pub async fn take<G: Gather>(
        &self,
        gather: &G,
        mut gathered: Gathered,
    ) -> Result<(G::Evidence, Context), Error> {
        let evidence = gather.take(&mut gathered, self.source).await?;
        let mut lent = Lent::default();
        if let Some(checks) = gather.checks() {
            checks.lend(&mut gathered, &mut lent);
        }
        let commands = self.source.commands().of_plugin(gathered.plugin());
        let (provenance, archive) = gathered.close(self.source.flags().now);
        self.archives.borrow_mut().extend(archive);
        Ok((evidence, Context::new(provenance, commands, lent)))
    }

    pub async fn report<I: Inspection>(
        &self,
        inspection: &I,
        gathered: Gathered,
    ) -> Result<(Report<I::Body>, Context), Error> {
        let (evidence, context) = self.take(inspection.gather(), gathered).await?;
        Ok((inspection.analyse(evidence, &context)?, context))
    }

    /// Writes the `--save` archive, if there is to be one.
    pub fn save(self) -> Result<(), Error> {
        let Some(path) = self.save_to else { return Ok(()) };
        if let Some(why) = save_path::store(&path, self.archives.into_inner())? {
            self.source.not_saved.get_or_init(|| why);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use triage_client::kind::{self, Kind};
    use triage_client::{Document, Objects, Query, TextKind, Texts, Weight};
    use triage_health::object::Node;
    use triage_health::{Commands, Finding, UNEXPLAINED_CONDITION};

    use super::*;
    use crate::check::{Check, CheckList, Checks, Needed};
    use crate::source::SourceFlags;

    static LOG: TextKind = TextKind {
        name: "log",
        what: "log",
        needles: &[],
        pod_logs: |_| true,
        recognises: Some(|file| file.path.ends_with(".log")),
        weight: Weight::Log,
        to_save: str::to_owned,
    };

    /// Counts the objects of one kind, and the logs.
    struct Count(&'static Kind);

    impl Count {
        fn objects(&self) -> Objects<Node> {
            Objects::of(Query::list(self.0).main())
        }
    }

    static LOGS: Texts<Document> = Texts::new(&LOG);

    impl Gather for Count {
        type Evidence = (Option<usize>, usize);

        fn needs(&self, needs: &mut Needs) {
            needs.add_all(&[&self.objects(), &LOGS]);
        }

        async fn take(&self, gathered: &mut Gathered, _: &Source) -> Result<Self::Evidence, Error> {
            Ok((
                gathered.objects(&self.objects()).all().map(<[_]>::len),
                gathered.texts(&LOGS).known().len(),
            ))
        }
    }

    fn source(plugin: &'static str, input: &Path, save: Option<PathBuf>) -> Source {
        let inputs = vec![input.to_owned()];
        let flags = SourceFlags {
            inputs,
            connection: Default::default(),
            now: None,
            save,
            is_fleet: false,
        };
        Source::new(plugin, flags, Commands::plain(plugin))
    }

    #[tokio::test]
    async fn each_plugin_gets_what_it_would_get_alone_and_again_from_the_archive() {
        let scratch = tempfile::tempdir().unwrap();
        let (dump, archive) = (scratch.path().join("dump"), scratch.path().join("saved.tar.gz"));
        for (path, text) in [
            (
                "cluster-scoped-resources/core/nodes/a.yaml",
                "apiVersion: v1\nkind: Node\nmetadata: {name: a}\nstatus: {}\n",
            ),
            ("namespaces/n/core/pods.yaml", "{"),
            ("namespaces/n/pods/p/c/c/logs/current.log", "a line"),
            ("loose.log", "a line"),
        ] {
            std::fs::create_dir_all(dump.join(path).parent().unwrap()).unwrap();
            std::fs::write(dump.join(path), text).unwrap();
        }
        let plugins = [("nodes", Count(&kind::NODE)), ("pods", Count(&kind::POD))];
        let expected = [((Some(1), 2), 0, 0), ((None, 2), 1, 1)];
        let outline = |(evidence, context): (_, Context)| {
            (evidence, context.failures.len(), context.unusable.len())
        };

        let both = source("both", &dump, Some(archive.clone()));
        let mut needs = Vec::new();
        for (name, gather) in &plugins {
            needs.push(both.needs_of(name, gather).await);
        }
        let (batch, gathered) = Batch::read(&both, needs).await.unwrap();
        for (((name, gather), own), expected) in plugins.iter().zip(gathered).zip(expected) {
            let taken = batch.take(gather, own).await.unwrap();
            assert_eq!(taken.1.commands.name(), format!("kubectl {name}"));
            assert_eq!(outline(taken), expected);
        }
        batch.save().unwrap();

        for input in [&dump, &archive] {
            for ((name, gather), expected) in plugins.iter().zip(expected) {
                assert_eq!(
                    outline(source(name, input, None).read(gather).await.unwrap()),
                    expected
                );
            }
        }
    }

    static NODES: Objects<Node> = Objects::new(|| Query::list(&kind::NODE));
    static CHECKS: Checks<()> = Checks(&[&Check {
        name: "count",
        codes: &[&UNEXPLAINED_CONDITION],
        needs: &[Needed::Always(&NODES)],
        findings: |_, context| {
            let count = context.objects(&NODES).known().len().to_string();
            vec![Finding::new(&UNEXPLAINED_CONDITION, "nodes", count)]
        },
        ..Check::EMPTY
    }]);

    /// It knows nothing of what its check reads.
    struct Bare;

    impl Gather for Bare {
        type Evidence = ();

        fn checks(&self) -> Option<&'static dyn CheckList> {
            Some(&CHECKS)
        }

        async fn take(&self, _: &mut Gathered, _: &Source) -> Result<(), Error> {
            Ok(())
        }
    }

    #[tokio::test]
    async fn a_check_gets_the_evidence_that_it_declares_or_is_skipped() {
        const NODE: &str = r#"{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a"}}"#;
        let list = |next| {
            let head = r#""apiVersion": "v1", "kind": "NodeList""#;
            format!(r#"{{{head}, "metadata": {{"continue": "{next}"}}, "items": [{NODE}]}}"#)
        };
        // The input; then what the check counts, and whether it is listed as skipped.
        let cases = [
            (list(""), Some("1"), false),
            (list("more"), Some("1"), true),
            (NODE.replace("Node", "Pod"), None, true),
        ];
        for (input, count, is_skipped) in cases {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, &input).unwrap();
            let ((), context) = source("bare", file.path(), None).read(&Bare).await.unwrap();
            let checked = CHECKS.run(&(), &context);
            assert_eq!(checked.findings.first().map(|found| &*found.message), count, "{input}");
            assert_eq!(!checked.skipped.is_empty(), is_skipped, "{input}");
        }
    }
}

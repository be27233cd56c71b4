//! Released functions that the plugins no longer use. Programs built on them keep working.

use std::time::Duration;

use crate::live::Cluster;
use crate::write::{Conclusion, Outcome, Refusal, WriteFlags, Writer};
use crate::{
    Body, Commands, Context, Error, Exit, Finding, Gathered, Needs, Next, Page, Report, Session,
    saved,
};

impl Session {
    #[deprecated = "use Source::is_live"]
    pub fn is_live(&self) -> bool {
        self.source().is_live()
    }

    #[deprecated = "use Source::commands"]
    pub fn commands(&self) -> &Commands {
        self.source().commands()
    }

    #[deprecated = "use Source::request_timeout"]
    pub fn request_timeout(&self) -> Option<Duration> {
        self.source().request_timeout()
    }

    #[deprecated = "use Source::cluster"]
    pub async fn cluster(&self) -> Result<Cluster, Error> {
        self.source().cluster().await
    }

    #[deprecated = "implement Gather"]
    pub async fn gather(&self, needs: Needs) -> Result<Gathered, Error> {
        self.answer(needs).await
    }

    #[deprecated = "implement Gather::reason_not_to_ask"]
    pub async fn gather_without_cluster(
        &self,
        needs: Needs,
        reason: &str,
    ) -> Result<Gathered, Error> {
        self.answer(Needs { no_cluster: Some(reason.to_owned()), ..needs }).await
    }

    async fn answer(&self, needs: Needs) -> Result<Gathered, Error> {
        Ok(self.source().answer(vec![Needs { plugin: self.spec.name, ..needs }]).await?.remove(0))
    }

    #[deprecated = "implement Remedy, and use Session::remedy"]
    pub fn writer(&self, flags: &WriteFlags) -> Result<Writer<'_>, Error> {
        Writer::new(self.source(), self.output(), flags)
    }

    #[deprecated = "use Output::format"]
    pub fn format(&self) -> &str {
        self.output().format()
    }

    #[deprecated = "implement Inspection, and use Session::inspect"]
    pub fn finish<B: Body>(&self, report: Report<B>) -> anyhow::Result<Exit> {
        self.output().finish(self.spec.name, report)
    }

    #[deprecated = "use Output::show"]
    pub fn show<B: Body>(&self, report: &Report<B>) -> anyhow::Result<Exit> {
        self.output().show(report)
    }

    #[deprecated = "use Output::print"]
    pub fn print(&self, page: &Page) -> Result<(), Error> {
        self.output().print(page)
    }
}

impl Gathered {
    #[deprecated = "implement Gather"]
    pub fn finish(self) -> Result<Context, Error> {
        let (context, archive) = self.close();
        if let Some((path, archive)) = archive
            && let Some(why) = saved::save_path::store(&path, vec![archive])?
        {
            return Err(Error::Failed(why));
        }
        Ok(context)
    }
}

impl Writer<'_> {
    #[deprecated = "return a Refusal from Remedy::plan"]
    pub fn refuse(
        &self,
        context: &Context,
        reason: &str,
        hints: Vec<String>,
    ) -> anyhow::Result<Exit> {
        self.print_refusal(context, Refusal { reason: reason.to_owned(), next: guessed(hints) })
    }

    #[deprecated = "return a Conclusion from Remedy::verify"]
    pub fn finish(
        &self,
        context: &Context,
        summary: &str,
        outcomes: Vec<Outcome>,
        failure: Option<String>,
    ) -> anyhow::Result<Exit> {
        self.print_conclusion(context, Conclusion { outcomes, failure, ..Conclusion::new(summary) })
    }

    #[deprecated = "return a Conclusion from Remedy::verify"]
    pub fn finish_with_hints(
        &self,
        context: &Context,
        summary: &str,
        outcomes: Vec<Outcome>,
        failure: Option<String>,
        next: Vec<String>,
    ) -> anyhow::Result<Exit> {
        let conclusion = Conclusion::new(summary);
        self.print_conclusion(
            context,
            Conclusion { outcomes, failure, next: guessed(next), ..conclusion },
        )
    }
}

impl Finding {
    #[deprecated = "use Finding::suggest"]
    pub fn next(self, next: impl Into<String>) -> Self {
        self.suggest(Next::guessed(next.into()))
    }
}

impl Page {
    #[deprecated = "use Page::next"]
    pub fn next_step(&mut self, lead: &str, step: &str) {
        self.next(lead, &Next::guessed(step.to_owned()));
    }
}

fn guessed(steps: Vec<String>) -> Vec<Next> {
    steps.into_iter().map(Next::guessed).collect()
}

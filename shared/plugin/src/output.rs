//! Prints reports.

use std::io::Write;

use triage_client::{Error, Progress};

use crate::{Body, Exit, Gate, Metrics, MissingRights, Page, Report, Spec};

/// Standard output, and the flags that shape it and the exit code.
pub struct Output {
    pub(crate) spec: &'static Spec,
    pub(crate) format: String,
    pub(crate) colour: clap::ColorChoice,
    pub(crate) gate: Gate,
}

impl Output {
    /// The `-o` format.
    pub fn format(&self) -> &str {
        &self.format
    }

    pub fn gate(&self) -> &Gate {
        &self.gate
    }

    /// An empty page for the terminal, no wider than it is.
    pub fn page(&self) -> Page {
        let terminal = terminal_size::terminal_size_of(std::io::stdout());
        Page::new(self.format == "wide")
            .within(terminal.map_or(Page::WIDTH, |(width, _)| width.0.into()))
    }

    /// Grades and prints an inspection's report.
    pub fn finish<B: Body>(&self, plugin: &str, mut report: Report<B>) -> anyhow::Result<Exit> {
        let exit = self.gate.grade(plugin, &mut report);
        self.show(&report)?;
        Ok(exit)
    }

    /// Prints a report. Its findings do not count toward the exit code.
    pub fn show<B: Body>(&self, report: &Report<B>) -> anyhow::Result<Exit> {
        match self.format() {
            "table" | "wide" => self.print(&report.draw(self.page()))?,
            "json" => print_plain(&report.json()?)?,
            "yaml" => print_plain(&report.yaml()?)?,
            format => print_plain(&self.render_as(report, format)?)?,
        }
        let rights = MissingRights::among(&report.errors).map(|own| own.message(&report.commands));
        let others = report.errors.iter().filter(|error| !MissingRights::explains(error));
        for error in others.chain(&rights) {
            Progress::say(&format!("error: {error}"));
        }
        Ok(if report.errors.is_empty() { Exit::Ok } else { Exit::Failed })
    }

    fn render_as<B: Body>(&self, report: &Report<B>, format: &str) -> Result<String, Error> {
        match (B::render_as(report, format), format) {
            (own, "prometheus") => {
                let mut metrics = Metrics::default();
                B::add_metrics(report, self.spec, &mut metrics);
                Ok(own.unwrap_or_default() + &metrics.exposition())
            }
            (Some(own), _) => Ok(own),
            (None, "markdown") => Ok(report.markdown()),
            (None, _) => Err(Error::Usage(format!("this command has no {format} output"))),
        }
    }

    /// Prints a page on standard output.
    pub fn print(&self, page: &Page) -> Result<(), Error> {
        self.print_more(page.as_str()).map(drop)
    }

    /// For a command that prints until it is stopped. False once nobody reads its output.
    pub fn print_more(&self, text: &str) -> Result<bool, Error> {
        try_emit(anstream::AutoStream::new(std::io::stdout().lock(), self.colour()), text)
    }

    /// Prints a page on standard error.
    pub(crate) fn print_aside(&self, page: &Page) -> Result<(), Error> {
        emit(anstream::AutoStream::new(std::io::stderr().lock(), self.colour()), page.as_str())
    }

    fn colour(&self) -> anstream::ColorChoice {
        match self.colour {
            clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
            clap::ColorChoice::Always => anstream::ColorChoice::Always,
            clap::ColorChoice::Never => anstream::ColorChoice::Never,
        }
    }
}

pub(crate) fn print_plain(text: &str) -> Result<(), Error> {
    emit(std::io::stdout().lock(), text)
}

/// A closed pipe is no error, and changes no exit code.
fn emit(out: impl Write, text: &str) -> Result<(), Error> {
    try_emit(out, text).map(drop)
}

/// False if the pipe is closed.
fn try_emit(mut out: impl Write, text: &str) -> Result<bool, Error> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(false),
        Err(error) => Err(Error::file("the output", error)),
    }
}

//! The command line that every plugin has.

mod complete;
mod explain;
mod flags;
mod parse;
mod plugin;
mod reference;
mod session;
mod setup;
mod spelling;

use std::ffi::OsString;
use std::process::ExitCode;

use parse::Invocation;
pub use plugin::{Plugin, Slot};
pub use session::Session;
use triage_client::{Error, Progress};

use crate::Exit;

/// The whole of a plugin's `main`.
pub fn main<P: Plugin>() -> ExitCode {
    let exit = run::<P>(std::env::args_os().collect()).unwrap_or_else(|error| {
        Progress::say(&format!("error: {error:#}"));
        match error.downcast_ref() {
            Some(Error::Usage(_)) => Exit::Usage,
            _ => Exit::Failed,
        }
    });
    ExitCode::from(exit as u8)
}

fn run<P: Plugin>(argv: Vec<OsString>) -> anyhow::Result<Exit> {
    let commands = spelling::as_invoked(P::SPEC.name, argv.first());
    let invoked_as = argv.first().cloned().unwrap_or_default();
    match argv.get(1).and_then(|word| word.to_str()) {
        Some("__complete") => return block_on(complete::run::<P>(&argv[2..], commands)),
        Some("__reference") => return reference::print::<P>(),
        Some("__roles") => return reference::print_roles::<P>(),
        Some("__schemas") => return reference::print_schemas::<P>(),
        _ => {}
    }
    let (flags, invocation) = match parse::parse::<P>(argv, &commands) {
        Ok(parsed) => parsed,
        Err(error) => {
            // A closed pipe is no reason to fail `--help`.
            let _ = error.print();
            return Ok(if error.use_stderr() { Exit::Usage } else { Exit::Ok });
        }
    };
    let session = Session::new(P::spec(), flags, commands)?;
    match invocation {
        Invocation::Explain(code) => explain::run(&session, code.as_deref()),
        Invocation::Setup => setup::run(&session, &invoked_as),
        Invocation::Plugin(args) => {
            let exit = block_on(P::run(args, &session));
            let Some(why) = session.source().not_saved.get() else { return exit };
            Progress::say(&format!("error: {why}"));
            exit.map(|exit| if exit == Exit::Ok { Exit::Failed } else { exit })
        }
    }
}

fn block_on(job: impl Future<Output = anyhow::Result<Exit>>) -> anyhow::Result<Exit> {
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
    let exit = runtime.block_on(job);
    // A name lookup or credential helper that hangs must not hold up the exit.
    runtime.shutdown_background();
    exit
}

//! `setup`: the links and completion shims that krew and `cargo install` do not make.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use super::{Exit, Session};
use crate::{Error, Page};

enum Wanted {
    Link,
    Shim(String),
}

pub(super) fn run(session: &Session, argv0: &OsStr) -> anyhow::Result<Exit> {
    let invoked = invoked_path(argv0)?;
    let mut page = Page::default();
    let mut exit = Exit::Ok;
    for (name, wanted) in files(session.spec.name) {
        let path = invoked.with_file_name(name);
        let outcome = match (path.symlink_metadata().is_ok(), &wanted) {
            (true, _) if is_ours(&path, &wanted, &invoked) => Ok("in place"),
            (true, _) => Err("left alone, as it is not this plugin's".to_owned()),
            (false, _) => {
                make(&path, &wanted, &invoked).map(|()| "made").map_err(|error| error.to_string())
            }
        };
        if outcome.is_err() {
            exit = Exit::Failed;
        }
        page.line([format!(
            "{}: {}",
            path.display(),
            outcome.map_or_else(|why| why, str::to_owned)
        )]);
    }
    session.print(&page)?;
    Ok(exit)
}

/// Links are not resolved: krew's own folder changes with each version, and its link does not.
fn invoked_path(argv0: &OsStr) -> Result<PathBuf, Error> {
    let path = Path::new(argv0);
    let found = match path.components().count() {
        1 => which::which(path).map_err(|error| error.to_string()),
        _ => std::path::absolute(path).map_err(|error| error.to_string()),
    };
    found.map_err(|cause| Error::file(path, cause))
}

fn files(plugin: &str) -> Vec<(String, Wanted)> {
    let one_word = plugin.replace('-', "_");
    let mut spellings = vec![one_word.as_str(), plugin];
    spellings.dedup();
    let mut files = Vec::new();
    for spelling in spellings {
        files.push((format!("kubectl-{spelling}{}", std::env::consts::EXE_SUFFIX), Wanted::Link));
        for client in ["kubectl", "oc"] {
            let (extension, script) = match cfg!(windows) {
                true => (".cmd", format!("@kubectl-{one_word} __complete %*\r\n")),
                false => ("", format!("#!/bin/sh\nexec kubectl-{one_word} __complete \"$@\"\n")),
            };
            files.push((format!("{client}_complete-{spelling}{extension}"), Wanted::Shim(script)));
        }
    }
    files
}

fn is_ours(path: &Path, wanted: &Wanted, invoked: &Path) -> bool {
    let expected = match wanted {
        Wanted::Link => std::fs::read(invoked).ok(),
        Wanted::Shim(script) => Some(script.clone().into_bytes()),
    };
    expected.is_some() && std::fs::read(path).ok() == expected
}

#[cfg(unix)]
fn make(path: &Path, wanted: &Wanted, invoked: &Path) -> io::Result<()> {
    use std::io::Write;
    use std::os::unix::fs::OpenOptionsExt;
    match wanted {
        Wanted::Link => std::os::unix::fs::symlink(invoked.file_name().unwrap_or_default(), path),
        Wanted::Shim(script) => std::fs::File::options()
            .write(true)
            .create_new(true)
            .mode(0o755)
            .open(path)?
            .write_all(script.as_bytes()),
    }
}

/// Symbolic links need a privilege on Windows, and hard links do not.
#[cfg(not(unix))]
fn make(path: &Path, wanted: &Wanted, invoked: &Path) -> io::Result<()> {
    match wanted {
        Wanted::Link => std::fs::hard_link(invoked.canonicalize()?, path),
        Wanted::Shim(script) => {
            io::Write::write_all(&mut std::fs::File::create_new(path)?, script.as_bytes())
        }
    }
}

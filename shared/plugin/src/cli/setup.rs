//! `setup`: the links and completion shims that krew and `cargo install` do not make.

use std::ffi::OsStr;
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::symlink;
#[cfg(windows)]
use std::os::windows::fs::symlink_file as symlink;
use std::path::{Path, PathBuf};

use triage_client::Error;

use super::{Exit, Session};
use crate::Page;

enum Wanted {
    Link,
    Script(String),
}

pub(super) fn run(session: &Session, argv0: &OsStr) -> anyhow::Result<Exit> {
    let invoked = invoked_path(argv0)?;
    let mut page = Page::default();
    let mut exit = Exit::Ok;
    for (name, wanted) in files(session.spec.name, &invoked) {
        let path = invoked.with_file_name(name);
        let outcome = match put_in_place(&path, &wanted, &invoked) {
            Ok(outcome) => outcome.to_owned(),
            Err(why) => {
                exit = Exit::Failed;
                why
            }
        };
        page.line([format!("{}: {outcome}", path.display())]);
    }
    session.output().print(&page)?;
    Ok(exit)
}

fn put_in_place(path: &Path, wanted: &Wanted, invoked: &Path) -> Result<&'static str, String> {
    if path.symlink_metadata().is_err() {
        make(path, wanted, invoked).map_err(|error| error.to_string())?;
        return Ok("made");
    }
    if !is_ours(path, wanted, invoked) {
        return Err("not changed: it does not belong to this plugin".to_owned());
    }
    Ok("in place")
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

fn files(plugin: &str, invoked: &Path) -> Vec<(String, Wanted)> {
    let one_word = plugin.replace('-', "_");
    let mut spellings = vec![one_word.as_str(), plugin];
    spellings.dedup();
    let mut files = Vec::new();
    for spelling in spellings {
        let name = format!("kubectl-{spelling}");
        let shims = ["kubectl", "oc"].map(|client| format!("{client}_complete-{spelling}"));
        if cfg!(windows) {
            // A symbolic link needs a privilege there, and a hard link would outlive an upgrade.
            let binary = invoked.file_stem().unwrap_or_default().to_string_lossy();
            let script = |args: &str| Wanted::Script(format!("@\"%~dp0{binary}.exe\" {args}\r\n"));
            if binary != name {
                files.push((format!("{name}.cmd"), script("%*")));
            }
            files.extend(shims.map(|shim| (format!("{shim}.cmd"), script("__complete %*"))));
        } else {
            let script = format!("#!/bin/sh\nexec kubectl-{one_word} __complete \"$@\"\n");
            files.push((name, Wanted::Link));
            files.extend(shims.map(|shim| (shim, Wanted::Script(script.clone()))));
        }
    }
    files
}

fn is_ours(path: &Path, wanted: &Wanted, invoked: &Path) -> bool {
    let expected = match wanted {
        Wanted::Link => std::fs::read(invoked).ok(),
        Wanted::Script(script) => Some(script.clone().into_bytes()),
    };
    expected.is_some() && std::fs::read(path).ok() == expected
}

fn make(path: &Path, wanted: &Wanted, invoked: &Path) -> io::Result<()> {
    let Wanted::Script(script) = wanted else {
        return symlink(invoked.file_name().unwrap_or_default(), path);
    };
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o755);
    options.write(true).create_new(true).open(path)?.write_all(script.as_bytes())
}

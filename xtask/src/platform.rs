//! The platforms that are released, under Rust's names and Go's, which krew uses.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::workspace::{VERSION, root};

#[derive(Clone, Copy, serde::Serialize)]
pub struct Platform {
    pub os: &'static str,
    pub arch: &'static str,
}

/// A word of the Rust target, and Go's name for it.
const SYSTEMS: [(&str, &str); 3] =
    [("linux", "linux"), ("darwin", "darwin"), ("windows", "windows")];
const ARCHITECTURES: [(&str, &str); 2] = [("x86_64", "amd64"), ("aarch64", "arm64")];

impl Platform {
    pub fn all() -> impl Iterator<Item = Self> {
        SYSTEMS.into_iter().flat_map(|(_, os)| ARCHITECTURES.map(|(_, arch)| Self { os, arch }))
    }

    pub fn of_target(target: &str) -> Result<Self> {
        let pick = |names: &[(&str, &'static str)]| {
            let mut names = names.iter();
            let found = names.find(|(rust, _)| target.split('-').any(|word| word == *rust));
            found.map(|&(_, go)| go)
        };
        let (os, arch) = pick(&SYSTEMS).zip(pick(&ARCHITECTURES)).with_context(|| {
            format!("{target} is not Linux, macOS or Windows on x86_64 or aarch64")
        })?;
        Ok(Self { os, arch })
    }

    pub fn binary(self, plugin: &str) -> String {
        let suffix = if self.os == "windows" { ".exe" } else { "" };
        format!("kubectl-{plugin}{suffix}")
    }

    pub fn archive(self, plugin: &str) -> String {
        format!("kubectl-{plugin}_{VERSION}_{}_{}.tar.gz", self.os, self.arch)
    }
}

/// This machine's target, or its musl twin if that is installed: a static glibc still loads the
/// host's name-service modules for anything but `files` and `dns`.
pub fn default_target() -> Result<String> {
    let host = rustc(&["--print", "host-tuple"])?;
    let musl = host.replace("linux-gnu", "linux-musl");
    let libraries = rustc(&["--print", "target-libdir", "--target", &musl])?;
    Ok(if Path::new(&libraries).is_dir() { musl } else { host })
}

fn rustc(args: &[&str]) -> Result<String> {
    let output = Command::new("rustc").args(args).current_dir(root()).output();
    let output = output.context("cannot run rustc")?;
    ensure!(output.status.success(), "rustc {} failed", args.join(" "));
    Ok(String::from_utf8(output.stdout)?.trim().into())
}

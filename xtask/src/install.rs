//! `cargo xtask install`: the binaries, their other spellings and their completion shims.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::workspace::{self, Binaries, Build, PLUGINS, binary_name};

#[derive(clap::Args)]
pub struct Args {
    /// Install into DIR/bin [default: Cargo's home]
    #[arg(long, value_name = "DIR", env = "CARGO_INSTALL_ROOT")]
    root: Option<PathBuf>,
    #[command(flatten)]
    binaries: Binaries,
}

pub fn run(args: &Args) -> Result<()> {
    let root = (args.root.clone())
        .or_else(|| env::var_os("CARGO_HOME").map(PathBuf::from))
        .or_else(|| env::home_dir().map(|home| home.join(".cargo")))
        .context("there is no home folder: give --root")?;
    let bin = std::path::absolute(root)?.join("bin");
    let built = args.binaries.folder(Build::Release)?;
    let names = PLUGINS.map(binary_name);
    for source in names.iter().map(|name| built.join(name)) {
        ensure!(source.is_file(), "{} does not exist", source.display());
    }
    fs::create_dir_all(&bin).with_context(|| format!("cannot create {}", bin.display()))?;
    for name in &names {
        let installed = bin.join(name);
        replace(&built.join(name), &installed)
            .with_context(|| format!("cannot install {}", installed.display()))?;
        workspace::run(Command::new(&installed).arg("setup"))?;
    }
    println!("Installed {} in {}", PLUGINS.join(", "), bin.display());
    if !env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder == bin) {
        eprintln!("warning: add {} to PATH, where kubectl and oc look for plugins", bin.display());
    }
    Ok(())
}

/// Copies by way of a rename, which works while the old binary runs and never writes through a link.
fn replace(source: &Path, destination: &Path) -> std::io::Result<()> {
    let staged = destination.with_extension("partial");
    fs::copy(source, &staged)?;
    fs::rename(&staged, destination)
}

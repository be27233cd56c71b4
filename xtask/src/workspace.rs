//! What the tasks know about the workspace: its plugins, its folders and how to build it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub const PLUGINS: [&str; 7] = [
    "cluster-triage",
    "csr-audit",
    "etcd-sans",
    "upgrade-history",
    "fallback",
    "workload-trace",
    "cert-audit",
];

/// Every crate has the workspace's version.
pub const VERSION: &str = concat!("v", env!("CARGO_PKG_VERSION"));

pub fn root() -> &'static Path {
    let xtask = Path::new(env!("CARGO_MANIFEST_DIR"));
    xtask.parent().expect("xtask is in the workspace")
}

/// The file name of a plugin's binary on this machine.
pub fn binary_name(plugin: &str) -> String {
    format!("kubectl-{plugin}{}", env::consts::EXE_SUFFIX)
}

/// Cargo, in the workspace's root.
pub fn cargo() -> Command {
    cargo_at(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// The same, of another toolchain.
pub fn cargo_at(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut cargo = Command::new(program);
    cargo.current_dir(root());
    // `cargo run` set these for xtask. ring's build script watches them, and would run again.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
            cargo.env_remove(&name);
        }
    }
    cargo
}

/// Runs a command on this terminal, and fails if it does.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    let status = command.status().with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}

/// How to build the plugins.
pub enum Build<'a> {
    Debug,
    Release,
    /// A release for this target that runs on other machines.
    Portable(&'a str),
}

/// Where a task gets the plugins' binaries.
#[derive(clap::Args)]
pub struct Binaries {
    /// Take the binaries in this folder instead of building them
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
}

impl Binaries {
    /// The folder that holds them, after building them if need be.
    pub fn folder(&self, build: Build) -> Result<PathBuf> {
        if let Some(folder) = &self.from {
            return Ok(std::path::absolute(folder)?);
        }
        let target_dir = root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()));
        let mut cargo = cargo();
        cargo.args(["build", "--locked", "--target-dir"]).arg(&target_dir);
        cargo.args(PLUGINS.map(|plugin| format!("--package=kubectl-{plugin}")));
        let folder = match build {
            Build::Debug => target_dir.join("debug"),
            Build::Release => {
                cargo.arg("--release");
                target_dir.join("release")
            }
            Build::Portable(target) => {
                // With an explicit target the flag spares procedural macros, which cannot be static.
                cargo.args(["--release", "--target", target]);
                if !target.contains("apple") {
                    let given = env::var("RUSTFLAGS").unwrap_or_default();
                    cargo.env("RUSTFLAGS", given + " -C target-feature=+crt-static");
                }
                target_dir.join(target).join("release")
            }
        };
        run(&mut cargo)?;
        Ok(folder)
    }
}

//! `cargo xtask bench`: builds the plugins, and hands over to `tests/bench`.

use anyhow::Result;

use crate::tools;
use crate::workspace::{self, Binaries, Build};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    binaries: Binaries,
    /// The benchmark's own flags: see docs/performance.md
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<String>,
}

pub fn run(args: &Args) -> Result<()> {
    tools::install_missing(&[tools::FOR_TESTS, tools::FOR_BENCHMARK].concat())?;
    let binaries = args.binaries.folder(Build::Release)?;
    let mut cargo = workspace::cargo();
    cargo.args(["run", "--quiet", "--locked", "--package=bench", "--", "--binaries"]);
    workspace::run(cargo.arg(binaries).args(&args.flags))
}

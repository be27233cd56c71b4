//! `cargo xtask test`: the whole suite, ending with what was skipped.

use std::fs;

use anyhow::Result;

use crate::{tools, workspace};

#[derive(clap::Args)]
pub struct Args {
    /// Fail a test that would be skipped for lack of a program or a privilege
    #[arg(long, env = "CLUSTER_TRIAGE_NO_SKIP", value_parser = clap::builder::BoolishValueParser::new())]
    no_skip: bool,
    /// Test only this package
    #[arg(short, long)]
    package: Option<String>,
    /// Run only the tests whose names contain this
    filter: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    match tools::install_missing(tools::FOR_TESTS) {
        Err(error) if !args.no_skip => eprintln!("warning: {error:#}"),
        outcome => outcome?,
    }
    let skip_list = tempfile::NamedTempFile::new()?;
    let mut cargo = workspace::cargo();
    cargo.args(["test", "--locked", "--no-fail-fast"]);
    match &args.package {
        Some(package) => cargo.args(["--package", package]),
        None => cargo.arg("--workspace"),
    };
    cargo
        .args(&args.filter)
        .env("CLUSTER_TRIAGE_SKIP_LIST", skip_list.path())
        .env("CLUSTER_TRIAGE_NO_SKIP", if args.no_skip { "1" } else { "0" });
    let outcome = workspace::run(&mut cargo);
    let skipped = fs::read_to_string(&skip_list)?;
    if !skipped.is_empty() {
        let count = skipped.lines().count();
        eprintln!("\nwarning: {count} of the tests counted as passed did NOT run:\n{skipped}");
    }
    outcome
}

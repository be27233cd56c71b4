//! The project's tasks, run as `cargo xtask TASK`.
#![allow(clippy::print_stdout, clippy::print_stderr)]

mod bench;
#[cfg(unix)]
mod cross;
mod demo;
mod dist;
mod install;
mod krew;
mod platform;
mod test;
mod tools;
mod workspace;

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "The project's tasks")]
enum Task {
    /// Run every plugin on made-up dumps, with no cluster
    Demo(demo::Args),
    /// Run every test, after fetching the programs that the live tests need
    Test(test::Args),
    /// Install the programs that the live tests need into target/tools
    Tools,
    /// Install the plugins, with every spelling and tab completion
    Install(install::Args),
    /// Pack one archive per plugin, and write the krew manifests
    Dist(dist::Args),
    /// Write the krew manifests and checksums for archives that are already packed
    Manifests(krew::Args),
    /// Measure the plugins beside the pipelines that they replace
    Bench(bench::Args),
    /// Build for arm64 Linux and run the examples under qemu; check macOS and Windows
    #[cfg(unix)]
    Cross(cross::Args),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Demo(args) => demo::run(&args),
        Task::Test(args) => test::run(&args),
        Task::Tools => tools::install_missing(tools::FOR_TESTS),
        Task::Install(args) => install::run(&args),
        Task::Dist(args) => dist::run(&args),
        Task::Bench(args) => bench::run(&args),
        #[cfg(unix)]
        Task::Cross(args) => cross::run(&args),
        Task::Manifests(args) => krew::run(&args),
    }
}

//! Runs each plugin and its peer in turn on generated data, checks that their answers agree, and
//! prints a Markdown table. `cargo xtask bench` builds the plugins and starts this.
#![allow(clippy::print_stdout, clippy::print_stderr)]

mod certificates;
mod dump;
mod etcd_log;
mod fleet;
mod live;
mod measure;
mod saved;
mod update;
mod watch;
mod workloads;
mod yaml;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use measure::{Bench, Goal};

#[derive(Parser)]
#[command(bin_name = "cargo xtask bench")]
struct Args {
    /// The folder of the plugins' release builds
    #[arg(long, hide = true)]
    binaries: PathBuf,
    /// Run only these parts
    #[arg(long, value_delimiter = ',')]
    only: Vec<Part>,
    /// Multiply the size of the data
    #[arg(long, default_value_t = 1)]
    scale: usize,
    /// Measure only the plugins, as when comparing scales
    #[arg(long)]
    no_peers: bool,
    /// Use this unpacked must-gather, and not a generated one
    #[arg(long, value_name = "DIR")]
    must_gather: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Part {
    Audit,
    Approve,
    StuckUpdate,
    Workloads,
    Certificates,
    MustGather,
    Each,
    Contexts,
    Events,
    Yaml,
    Log,
    EtcdLog,
    StartUp,
    Watch,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let bench = Bench::new(&args.binaries, !args.no_peers)?;
    println!("| work | time | memory | peer | its time | its memory | ratio | goal | met |");
    println!("|{}", " --- |".repeat(9));
    for part in Part::value_variants()
        .iter()
        .filter(|part| args.only.is_empty() || args.only.contains(part))
    {
        match part {
            Part::Audit => live::audit(&bench, args.scale)?,
            Part::Approve => live::approve(&bench, args.scale)?,
            Part::StuckUpdate => update::stuck(&bench, args.scale)?,
            Part::Workloads => workloads::trace(&bench, args.scale)?,
            Part::Certificates => certificates::audit(&bench, args.scale)?,
            Part::MustGather => {
                saved::must_gather(&bench, args.scale, args.must_gather.as_deref())?
            }
            Part::Each => fleet::dumps(&bench, args.scale, args.must_gather.as_deref())?,
            Part::Contexts => fleet::contexts(&bench)?,
            Part::Events => saved::events(&bench, args.scale)?,
            Part::Yaml => yaml::list(&bench, args.scale)?,
            Part::Log => saved::log(&bench, args.scale)?,
            Part::EtcdLog => etcd_log::slow(&bench, args.scale)?,
            Part::Watch => watch::hour(&args.binaries, args.scale)?,
            Part::StartUp => {
                let (ours, peer) =
                    bench.in_turn("kubectl-csr-audit --help", "kubectl version --client", 21)?;
                measure::row(
                    "start-up (`--help`)",
                    &ours,
                    "`kubectl version --client`",
                    peer.as_ref(),
                    Goal::faster(10.0),
                );
            }
        }
    }
    Ok(())
}

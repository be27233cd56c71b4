//! `cargo xtask demo`: each plugin on its folder in `tests/examples/demo`.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::workspace::{Binaries, Build, binary_name, root};

/// The plugin, its subcommand, and the question that it answers.
const RUNS: [(&str, Option<&str>, &str); 8] = [
    ("cluster-triage", None, "What is broken in this cluster, and what is the cause?"),
    ("csr-audit", None, "Which CSRs are pending, and are they safe to approve?"),
    ("etcd-sans", None, "Do etcd's certificates cover the names that its members use?"),
    ("upgrade-history", None, "How was this cluster updated, and what blocks the next update?"),
    ("upgrade-history", Some("timeline"), "What did each operator do during the update?"),
    ("fallback", None, "Which static-pod revision runs, and why did the new one fail?"),
    ("workload-trace", None, "Why does this operator or workload not run?"),
    ("cert-audit", None, "Which certificate is broken or will expire, and who renews it?"),
];

/// The exit code of a plugin that found something, which the demo's dumps are made for.
const FINDINGS: i32 = 3;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    binaries: Binaries,
}

pub fn run(args: &Args) -> Result<()> {
    let folder = args.binaries.folder(Build::Debug)?;
    for (plugin, subcommand, question) in RUNS {
        let dump = format!("tests/examples/demo/{plugin}");
        let words: Vec<&str> = subcommand.into_iter().chain(["-f", &dump]).collect();
        println!("# {question}\n$ kubectl {plugin} {}", words.join(" "));
        let binary = folder.join(binary_name(plugin));
        let status = Command::new(&binary)
            .args(words)
            .current_dir(root())
            .status()
            .with_context(|| format!("cannot run {}", binary.display()))?;
        ensure!(matches!(status.code(), Some(0 | FINDINGS)), "{plugin} failed ({status})");
        println!();
    }
    Ok(())
}

//! The commands that findings, reports and plans suggest.

use triage::{Commands, Finding, Next};

use crate::catalogue::{CSR_WAITING, Verdict};
use crate::evidence::Evidence;
use crate::model::Case;

/// Writes this plugin's commands, and repeats the `--expect` flags that the verdicts depend on.
pub struct Suggestions<'a> {
    pub commands: &'a Commands,
    inventories: Vec<String>,
}

impl<'a> Suggestions<'a> {
    pub fn new(commands: &'a Commands, evidence: &Evidence) -> Self {
        let flags = evidence.inventory_files.iter().map(|file| format!("--expect={file}"));
        Self { commands, inventories: flags.collect() }
    }

    pub fn command(&self, words: &[&str]) -> Next {
        let inventories = self.inventories.iter().map(String::as_str);
        Next::command(self.commands.plugin(words.iter().copied().chain(inventories)))
    }

    /// For words that the reader must fill in.
    pub fn template(&self, words: &[&str]) -> Next {
        Next::template(self.command(words).text)
    }

    /// The requester chooses a CSR's name, so it could look like a flag or a subcommand.
    pub fn naming(&self, words: &[&str], name: &str) -> Next {
        let name = if name.starts_with("csr-") { name.to_owned() } else { format!("csr/{name}") };
        self.command(&[words, &[&name]].concat())
    }
}

/// For each verdict, the command that approves it on all nodes. None if one finding says it all.
pub fn approvals(
    shown: &[&Case],
    findings: &[Finding],
    nodes: &[String],
    suggest: &Suggestions,
) -> Vec<(Verdict, Next)> {
    let ready: Vec<Verdict> =
        (shown.iter().filter(|case| case.is_current() && case.contest.is_none()))
            .map(|case| case.verdict())
            .filter(|verdict| *verdict <= Verdict::Plausible)
            .collect();
    if ready.len() == 1 && findings.iter().any(|finding| finding.code == CSR_WAITING.name) {
        return Vec::new();
    }
    let nodes: Vec<String> = nodes.iter().map(|node| format!("--node={node}")).collect();
    let approval = |(verdict, flag): (Verdict, Option<&str>)| {
        let words = ["approve"].into_iter().chain(flag).chain(nodes.iter().map(String::as_str));
        ready.contains(&verdict).then(|| (verdict, suggest.command(&Vec::from_iter(words))))
    };
    let levels = [(Verdict::Proven, None), (Verdict::Plausible, Some("--allow=plausible"))];
    levels.into_iter().filter_map(approval).collect()
}

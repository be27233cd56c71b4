//! The commands that findings, reports and plans suggest.

use std::collections::{BTreeMap, BTreeSet};

use triage_health::{Commands, Finding, Next};

use crate::args::Allow;
use crate::catalogue::{CSR_WAITING, Verdict};
use crate::model::fix::{Fix, Obstacle};
use crate::model::{Audit, Case};

/// For more nodes than this, a command names none. Its plan lists them before it asks.
const NODES_NAMED: usize = 10;

/// Writes this plugin's commands, and repeats the `--expect` flags that the verdicts depend on.
/// In place of a write that cannot work, it says what to fix first.
pub struct Suggestions<'a> {
    pub commands: &'a Commands,
    inventories: Vec<String>,
    is_openshift: bool,
    to_approving: Option<Obstacle>,
    to_pruning: Option<Obstacle>,
}

impl<'a> Suggestions<'a> {
    pub fn new(commands: &'a Commands, audit: &Audit) -> Self {
        let flags = audit.evidence.inventory_files.iter().map(|file| format!("--expect={file}"));
        Self {
            commands,
            inventories: flags.collect(),
            is_openshift: audit.platform.is_openshift(),
            to_approving: Obstacle::to_approving(audit),
            to_pruning: Obstacle::to_pruning(audit),
        }
    }

    fn words<'w>(&'w self, words: &'w [&str]) -> impl Iterator<Item = &'w str> {
        words.iter().copied().chain(self.inventories.iter().map(String::as_str))
    }

    /// The report, from the same source.
    pub fn audit(&self, words: &[&str]) -> Next {
        Next::command(self.commands.again(self.words(words)))
    }

    pub fn show(&self, name: &str) -> Next {
        self.audit(&[&operand(name)])
    }

    pub fn deny(&self, name: &str) -> Next {
        self.write("deny", &[&operand(name)], None)
    }

    pub fn prune(&self, flags: &[&str]) -> Next {
        self.write("prune", flags, self.to_pruning.as_ref())
    }

    pub fn approve(&self, flags: &[&str]) -> Next {
        self.write("approve", flags, self.to_approving.as_ref())
    }

    /// For flags that the reader must fill in.
    pub fn approve_template(&self, flags: &[&str]) -> Next {
        match self.to_approving {
            Some(_) => self.approve(flags),
            None => Next::template(self.approve(flags).text),
        }
    }

    pub fn can_approve(&self) -> bool {
        self.to_approving.is_none()
    }

    fn write(&self, verb: &str, flags: &[&str], obstacle: Option<&Obstacle>) -> Next {
        match obstacle {
            None => Next::write(self.commands.plugin([verb].into_iter().chain(self.words(flags)))),
            Some(Obstacle::Signer) => self.signer_pods(),
            Some(Obstacle::Unread(why)) => {
                Next::advice(format!("Nothing can be written until this is fixed: {why}."))
            }
        }
    }

    pub fn signer_pods(&self) -> Next {
        let place: &[&str] = if self.is_openshift {
            &["openshift-kube-controller-manager"]
        } else {
            &["kube-system", "-l", "component=kube-controller-manager"]
        };
        Next::command(self.commands.client(["get", "pods", "-n"].iter().chain(place)))
    }

    /// `scope` selects the CSRs. `watches` also takes the serving CSRs that follow.
    pub fn fix(&self, fix: Fix, scope: &[&str], watches: bool) -> Next {
        match fix {
            Fix::Prune => self.prune(scope),
            Fix::ChooseByName => self.approve_template(&["NAME"]),
            Fix::CheckNode => Next::advice(
                "Before you approve anything, check whether a working node already has this name.",
            ),
            Fix::AskCluster => Next::advice(format!(
                "Run `{}` on the cluster itself. This CSR cannot be approved from these files.",
                self.commands.name()
            )),
            Fix::Approve { allow, resolves_contest } => {
                let mut flags = scope.to_vec();
                match allow {
                    Allow::Proven => {}
                    Allow::Plausible => flags.push("--allow=plausible"),
                    Allow::Unproven => flags.push("--expect=FILE"),
                }
                if resolves_contest {
                    flags.push("--resolve-contests");
                }
                if watches {
                    flags.push("--watch");
                }
                if allow == Allow::Unproven {
                    self.approve_template(&flags)
                } else {
                    self.approve(&flags)
                }
            }
        }
    }

    /// One command for each approval that several of these CSRs need.
    pub fn for_nodes(&self, cases: &[&Case]) -> BTreeMap<Fix, Next> {
        let mut by_fix: BTreeMap<Fix, Vec<&Case>> = BTreeMap::new();
        for case in cases.iter().filter(|case| case.csr.node().is_some()) {
            if let Some(fix @ Fix::Approve { .. }) = Fix::of(case) {
                by_fix.entry(fix).or_default().push(case);
            }
        }
        let mut commands = BTreeMap::new();
        for (fix, cases) in by_fix.into_iter().filter(|(_, cases)| cases.len() > 1) {
            let nodes: Vec<&str> = cases.iter().map(|case| case.node()).collect();
            let named = (nodes.len() <= NODES_NAMED).then(|| format!("--node={}", nodes.join(",")));
            let watches = cases.iter().any(|case| case.csr.is_bootstrap());
            commands.insert(fix, self.fix(fix, named.as_deref().as_slice(), watches));
        }
        commands
    }

    /// The next step for this CSR's node, and what to know before taking it.
    pub fn for_node(&self, case: &Case) -> (Option<Next>, Option<&'static str>) {
        let Some(fix) = Fix::of(case) else { return (None, None) };
        let only = case.csr.node().map(|node| format!("--node={node}"));
        let note = match fix {
            Fix::Prune => Some(
                "if the node is down, check its kubelet. If the node works, delete the old CSRs",
            ),
            Fix::Approve { .. } | Fix::ChooseByName
                if self.to_approving == Some(Obstacle::Signer) =>
            {
                Some("kube-controller-manager is not signing, so fix it first")
            }
            Fix::ChooseByName => Some(
                "another key was already approved for this name. Approve a second one by name \
                 only if you know that the kubelet restarted since. Otherwise deny it",
            ),
            Fix::Approve { allow: Allow::Unproven, .. } => Some(
                "if the host is yours, list it in a file for `csr-audit approve --expect`, or use \
                 `csr-audit approve --allow=unproven`",
            ),
            _ => None,
        };
        (Some(self.fix(fix, only.as_deref().as_slice(), case.csr.is_bootstrap())), note)
    }
}

/// The requester chooses a CSR's name, so it could look like a flag or a subcommand.
fn operand(name: &str) -> String {
    if name.starts_with("csr-") { name.to_owned() } else { format!("csr/{name}") }
}

/// For each verdict, the command that approves it on all nodes. None if one finding says it all.
pub fn approvals(
    shown: &[&Case],
    findings: &[Finding],
    nodes: &[String],
    suggest: &Suggestions,
) -> Vec<(Verdict, Next)> {
    let mut ready = Vec::new();
    for case in shown.iter().filter(|case| case.is_current()) {
        if let Some(Fix::Approve { allow, resolves_contest: false }) = Fix::of(case)
            && allow < Allow::Unproven
        {
            ready.push(allow);
        }
    }
    let is_said =
        ready.len() == 1 && findings.iter().any(|finding| finding.code == CSR_WAITING.name);
    if is_said || !suggest.can_approve() {
        return Vec::new();
    }
    let nodes: Vec<String> = nodes.iter().map(|node| format!("--node={node}")).collect();
    let scope = Vec::from_iter(nodes.iter().map(String::as_str));
    let approval =
        |allow: Allow| (allow.verdict(), suggest.fix(Fix::approve(allow), &scope, false));
    BTreeSet::from_iter(ready).into_iter().map(approval).collect()
}

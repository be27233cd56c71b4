//! What is wrong, with its evidence and the next step.

mod logs;
mod names;
mod nodes;
mod quorum;
pub mod remedy;
mod validity;

use triage::{Commands, Context, Finding};
pub use validity::is_due_for_renewal;

use crate::evidence::Evidence;
use crate::model::links::{self, Link, Moment};
use crate::model::quorum::Quorum;
use crate::model::{Member, Model};

/// A model with its links and its quorum judged.
pub struct Case<'a> {
    pub evidence: &'a Evidence,
    pub model: &'a Model<'a>,
    pub commands: &'a Commands,
    pub moment: Moment,
    pub links: Vec<Link>,
    /// `None` if there may be more members than are known.
    pub quorum: Option<Quorum>,
}

impl<'a> Case<'a> {
    pub fn new(evidence: &'a Evidence, model: &'a Model<'a>, context: &'a Context) -> Self {
        let moment = Moment::of(context);
        let links = links::judge_all(&model.members, moment);
        let quorum = model.roster.is_whole.then(|| Quorum::judge(&model.members, &links));
        Self { evidence, model, commands: &context.commands, moment, links, quorum }
    }

    pub fn members(&self) -> &'a [Member<'a>] {
        &self.model.members
    }

    fn names(&self, members: impl IntoIterator<Item = usize>) -> String {
        let names: Vec<&str> = members.into_iter().map(|at| &*self.members()[at].name).collect();
        triage::text::some_of(&names, 7)
    }
}

pub fn all(case: &Case) -> Vec<Finding> {
    let logged = logs::attribute(case);
    let mut findings: Vec<Finding> = quorum::at_risk(case).into_iter().collect();
    for (at, member) in case.members().iter().enumerate() {
        findings.extend(names::peer(case, at, &logged));
        findings.extend(names::source(case, at));
        findings.extend(names::serving(case, member));
        findings.extend(validity::dates(case, member));
        findings.extend(validity::trust(case, at));
        findings.extend(validity::fitness(case, at));
        findings.extend(validity::differences(case, member));
        findings.extend(quorum::snapshot(case, at));
        findings.extend(nodes::moved(case, member));
        findings.extend(nodes::uncovered(case, member));
    }
    findings.extend(validity::of_strays(case));
    findings.extend(nodes::legacy_pods(case));
    findings.extend(logs::findings(case, &logged));
    findings.extend(names::urls_by_name(case));
    findings
}

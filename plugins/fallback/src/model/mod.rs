//! The inspection: each node's state, what holds it up, and the suspects. Nothing here does I/O.

mod advice;
mod findings;
mod naming;
pub mod node;
mod origin;
pub mod render;
mod summary;
pub mod suspects;
mod trace;
pub mod trouble;

use node::{Node, State};
use schemars::JsonSchema;
use serde::Serialize;
pub use summary::headline;
use suspects::{Lineup, Source, Suspect};
use triage::{Context, Report, Skipped};
use trouble::{Cause, Rollout, Trouble};

use crate::codes;
use crate::compare::path::leaves;
use crate::gather::{Evidence, Gap};
use crate::objects::Operator;
use crate::operand::Operand;

/// One operand, judged.
#[derive(Debug, Clone)]
pub struct Diagnosis<'a> {
    pub evidence: &'a Evidence,
    pub operand: Operand,
    pub operator: &'a Operator,
    /// By name.
    pub nodes: Vec<Node>,
    pub trouble: Option<Trouble>,
    /// Empty unless the trouble may be the revision's own fault.
    pub lineup: Lineup,
}

impl<'a> Diagnosis<'a> {
    pub fn of(evidence: &'a Evidence, context: &Context) -> Result<Self, Gap> {
        let (operand, operator) = (evidence.operand, evidence.resource()?);
        let mut nodes: Vec<Node> = (operator.status.node_statuses.iter())
            .map(|status| Node::judge(operand, operator, status, evidence.pods.known()))
            .collect();
        nodes.sort_by(|a, b| a.name.cmp(&b.name));
        let trouble = Rollout { evidence, operator, nodes: &nodes, context }.trouble();
        let lineup = (trouble.as_ref().filter(|trouble| trouble.cause.may_be_config()))
            .map(|trouble| Lineup::of(evidence, operator, trouble))
            .unwrap_or_default();
        let mut diagnosis = Self { evidence, operand, operator, nodes, trouble, lineup };
        if diagnosis.trouble.is_none() {
            diagnosis.look_for_inherited_fault();
        }
        Ok(diagnosis)
    }

    /// Any certificate rotation makes a new revision, which makes a fallback history. If nothing
    /// was taken back, the new revision will fail as well.
    fn look_for_inherited_fault(&mut self) {
        let Some(node) = self.nodes.iter().find(|node| {
            node.state != State::Settled
                && node.failed_revision > node.current_revision
                && node.failure.as_ref().is_some_and(|failure| failure.is_fallback)
        }) else {
            return;
        };
        let trouble = Trouble::on(node, Cause::TryingAgain, node.failed_revision);
        let lineup = Lineup::of(self.evidence, self.operator, &trouble);
        let is_set =
            |suspect: &Suspect| matches!(suspect.source, Source::Override | Source::ObservedConfig);
        if !lineup.suspects.is_empty() && lineup.prime().iter().all(is_set) {
            (self.trouble, self.lineup) = (Some(trouble), lineup);
        }
    }

    pub fn latest(&self) -> Option<u32> {
        self.operator.status.latest
    }

    pub fn has_overrides(&self) -> bool {
        !leaves(&self.operator.spec.overrides).is_empty()
    }

    pub fn is_settled(&self) -> bool {
        self.nodes.iter().all(|node| node.state == State::Settled)
    }

    pub fn report(&self) -> OperandReport {
        let trouble = self.trouble.as_ref();
        let compared = trouble.filter(|trouble| trouble.cause.may_be_config());
        OperandReport {
            name: self.operand,
            latest_revision: self.latest(),
            nodes: self.nodes.clone(),
            held_up_by: trouble.and_then(|trouble| Some(trouble.node.as_ref()?.name.clone())),
            comparison: compared.map(|trouble| ComparisonReport {
                last_good_revision: trouble.last_good,
                failed_revision: trouble.failed,
                unknown_because: self.lineup.blind.clone(),
                routine_changes: self.lineup.routine.clone(),
                not_compared: self.lineup.gaps.clone(),
            }),
            suspects: self.lineup.suspects.clone(),
        }
    }

    fn skipped_comparison(&self) -> Option<Skipped> {
        let reason = self.lineup.blind.as_ref()?;
        Some(Skipped::new(&codes::REVISIONS, format!("{}: {reason}", self.operand)))
    }
}

/// Every operand that could be judged, and why the others could not.
pub struct Survey<'a> {
    pub diagnoses: Vec<Diagnosis<'a>>,
    pub gaps: Vec<(Operand, Gap)>,
}

impl<'a> Survey<'a> {
    pub fn of(evidence: &'a [Evidence], context: &Context) -> Self {
        let mut survey = Self { diagnoses: Vec::new(), gaps: Vec::new() };
        for evidence in evidence {
            match Diagnosis::of(evidence, context) {
                Ok(diagnosis) => survey.diagnoses.push(diagnosis),
                Err(gap) => survey.gaps.push((evidence.operand, gap)),
            }
        }
        survey
    }

    /// Why the question has no whole answer. Users often hold one operator's files only, so an
    /// absent operator counts only if all are.
    pub fn unanswered(&self) -> Option<&str> {
        let unknown = self.gaps.iter().find(|(_, gap)| !gap.is_absent);
        let (_, gap) = unknown.or(self.gaps.first().filter(|_| self.diagnoses.is_empty()))?;
        Some(&gap.reason)
    }

    /// The operators and pods that were not read. The absent operators share one entry.
    pub fn skipped(&self) -> Vec<Skipped> {
        let (absent, unknown): (Vec<_>, Vec<_>) =
            self.gaps.iter().partition(|(_, gap)| gap.is_absent);
        let absent: Vec<String> = absent.iter().map(|(operand, _)| operand.resource()).collect();
        let mut reasons: Vec<String> = unknown.iter().map(|(_, gap)| gap.reason.clone()).collect();
        reasons.dedup();
        reasons.extend((!absent.is_empty()).then(|| format!("not found: {}", absent.join(", "))));
        let operators = reasons.iter().map(|reason| Skipped::new(&codes::OPERATORS, reason));
        let pods = self.diagnoses.iter().filter_map(|diagnosis| diagnosis.evidence.pods.gap());
        operators.chain(pods.map(|gap| Skipped::new(&codes::PODS, gap))).collect()
    }
}

/// Which revision runs on each control-plane node, and why the latest does not.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Inspection {
    /// The operands whose operator's resource was read.
    pub operands: Vec<OperandReport>,
}

/// One static-pod operator's rollout.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OperandReport {
    pub name: Operand,
    /// Null if no revision has been made.
    pub latest_revision: Option<u32>,
    pub nodes: Vec<Node>,
    /// The node on which the rollout failed or stalled.
    pub held_up_by: Option<String>,
    /// How the suspects were found. Null if no revision has failed, and in a wait.
    pub comparison: Option<ComparisonReport>,
    /// Likeliest first.
    pub suspects: Vec<Suspect>,
}

/// The comparison of the failed revision with the last good one.
#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ComparisonReport {
    pub last_good_revision: Option<u32>,
    pub failed_revision: Option<u32>,
    /// Why their config could not be compared. If set, an empty `suspects` clears nothing.
    pub unknown_because: Option<String>,
    /// What else differs: changes that the operator makes by itself, which nothing points to.
    pub routine_changes: Vec<String>,
    /// Other parts that could not be compared.
    pub not_compared: Vec<String>,
}

pub fn analyse(evidence: &[Evidence], context: &Context) -> Report<Inspection> {
    let survey = Survey::of(evidence, context);
    let findings: Vec<_> = (survey.diagnoses.iter())
        .flat_map(|diagnosis| findings::of(diagnosis, &context.commands))
        .collect();
    let mut skipped = survey.skipped();
    skipped.extend(survey.diagnoses.iter().filter_map(Diagnosis::skipped_comparison));
    let body = Inspection { operands: survey.diagnoses.iter().map(Diagnosis::report).collect() };
    let report = Report::new(context, summary::of(&survey, &findings), body, findings, skipped);
    match survey.unanswered() {
        Some(reason) => report.unanswered(reason),
        None => report,
    }
}

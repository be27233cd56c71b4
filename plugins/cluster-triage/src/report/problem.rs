//! A problem, and the words for its findings.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use triage_health::{Finding, Next, Severity, Subject};
use triage_text as text;

use crate::catalogue::Part;
use crate::model::comparison::Change;
use crate::model::flapping::Changes;
use crate::model::problems::Reported;

/// Findings with one cause.
#[derive(Serialize, JsonSchema)]
pub struct Problem {
    /// The object of the first finding.
    pub cause: String,
    pub summary: String,
    /// That of its worst finding.
    pub severity: Severity,
    /// Only with --since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub change: Option<Change>,
    /// The cause comes before its symptoms.
    pub findings: Vec<PluginFinding>,
    /// The operators that were unwell just when the cause stalled, and are well again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flapped: Vec<String>,
}

/// A finding, and the plugin that made it.
#[derive(Serialize, JsonSchema)]
pub struct PluginFinding {
    pub plugin: Part,
    #[serde(flatten)]
    pub finding: Finding,
    /// That it follows from the cause is inferred.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub likely: bool,
    #[serde(skip)]
    is_effect: bool,
    #[serde(skip)]
    is_beside: bool,
}

impl PluginFinding {
    /// How it relates to its problem's cause, as the word that leads it.
    pub fn relation(&self) -> &'static str {
        match (self.likely, self.is_effect) {
            (true, _) => "Likely so",
            (false, true) => "So",
            (false, false) => "Also",
        }
    }
}

/// The findings of a problem that its summary does not tell.
#[derive(Default)]
pub struct Rest {
    /// They follow from the cause.
    pub effects: Vec<String>,
    pub likely_effects: Vec<String>,
    /// They have the same subject or cause, and do not follow from it.
    pub beside: Vec<String>,
}

impl Problem {
    pub(super) fn new(findings: &[Reported], changes: Changes) -> Self {
        let cause = findings[0].finding;
        let own = |it: &Reported| PluginFinding {
            plugin: it.part,
            finding: it.finding.clone(),
            likely: it.is_likely,
            is_effect: it.is_effect,
            is_beside: it.is_beside,
        };
        let moments =
            Vec::from_iter(findings.iter().flat_map(|it| it.finding.links.moments.clone()));
        let mut problem = Self {
            flapped: changes.flapped(&moments).into_iter().map(str::to_owned).collect(),
            cause: cause.object.clone(),
            summary: String::new(),
            change: None,
            severity: findings
                .iter()
                .map(|it| it.finding.severity)
                .fold(cause.severity, Severity::max),
            findings: findings.iter().map(own).collect(),
        };
        let told =
            problem.by_code().into_iter().rev().filter(|like| problem.is_in_summary(like[0]));
        let sentence = |like: Vec<&PluginFinding>| {
            let is_cause = like[0].finding.code == cause.code;
            of_like(&like, if is_cause { headline(&like[0].finding) } else { as_effect(&like) })
                + "."
        };
        let sentences: Vec<String> = told.map(sentence).collect();
        problem.summary = sentences.join(" ");
        problem
    }

    fn by_code(&self) -> Vec<Vec<&PluginFinding>> {
        let mut groups: Vec<Vec<&PluginFinding>> = Vec::new();
        for own in &self.findings {
            let is_like = |first: &PluginFinding| {
                first.finding.code == own.finding.code && first.is_beside == own.is_beside
            };
            match groups.iter_mut().find(|group| is_like(group[0])) {
                Some(group) => group.push(own),
                None => groups.push(vec![own]),
            }
        }
        groups
    }

    /// The summary tells the cause, what has become of the same subject if that is worse, and
    /// that no worker is left.
    fn is_in_summary(&self, PluginFinding { finding, is_beside, .. }: &PluginFinding) -> bool {
        if *is_beside {
            return false;
        }
        let (cause, subject) = (&self.findings[0].finding, &finding.links.subject);
        let is_worse = *subject == cause.links.subject && finding.severity > cause.severity;
        finding.code == cause.code || is_worse || *subject == Some(Subject::Workers)
    }

    /// What the summary does not tell. Findings of one code are told as one.
    pub fn rest(&self) -> Rest {
        let mut rest = Rest::default();
        for like in self.by_code().iter().filter(|like| !self.is_in_summary(like[0])) {
            let list = if like[0].likely {
                &mut rest.likely_effects
            } else if like[0].is_effect {
                &mut rest.effects
            } else {
                &mut rest.beside
            };
            list.push(of_like(like, as_effect(like)));
        }
        if !self.flapped.is_empty() {
            let names = text::some_of(&self.flapped, 5);
            rest.likely_effects.push(format!("operator {names} flapped in the same minutes"));
        }
        rest
    }

    /// The steps that fix it: that of the first finding that has one, and of those like it.
    pub fn fixes(&self) -> Vec<Next> {
        let findings = self.findings.iter().map(|it| &it.finding).filter(|it| it.next.is_some());
        let code = findings.clone().next().map(|first| first.code);
        let like: Vec<&Finding> = findings.filter(|it| Some(it.code) == code).collect();
        let mut fixes = Vec::new();
        for finding in &like {
            let step = match &finding.links.joint_next {
                Some(joint) if like.len() > 1 => Some(joint.clone()),
                _ => finding.suggestion(),
            };
            if let Some(step) = step
                && !fixes.contains(&step)
            {
                fixes.push(step);
            }
        }
        fixes
    }
}

fn headline(finding: &Finding) -> String {
    let from_message = || format!("{}: {}", finding.object, finding.message.trim_end_matches('.'));
    finding.links.headline.clone().unwrap_or_else(from_message)
}

/// The first of these findings, without a cause of its own. If another plugin tells the same fact
/// without one, its words need no shortening.
fn as_effect(like: &[&PluginFinding]) -> String {
    let first = &like[0].finding;
    let mut same = like.iter().map(|own| &own.finding).filter(|own| own.object == first.object);
    let plain = same.find(|own| own.links.as_effect.is_none()).unwrap_or(first);
    plain.links.as_effect.clone().unwrap_or_else(|| headline(plain))
}

/// The words for the first of these findings, which have one code, and the objects of the others.
fn of_like(like: &[&PluginFinding], first: String) -> String {
    // Several plugins may see one fact.
    let mut objects: Vec<&str> = Vec::new();
    for PluginFinding { finding, .. } in like {
        if !objects.contains(&&*finding.object) {
            objects.push(&finding.object);
        }
    }
    let mut names: Vec<&str> = objects.iter().map(|object| text::last_part(object)).collect();
    // The same node may be in several, as in `etcd/master-0` and `kube-apiserver/master-0`.
    if BTreeSet::from_iter(&names).len() < names.len() {
        names = objects;
    }
    match &names[1..] {
        [] => first,
        others => format!("{first} (also {})", text::some_of(others, 3)),
    }
}

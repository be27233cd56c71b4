//! A check declares its name, its codes and its evidence. The frame reads that evidence, skips the
//! check when it is missing, and derives the read roles.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Serialize;
use triage_client::{Answer, Gathered, Need, Needs, SourceKind};
use triage_health::object::Deployment;
use triage_health::{Code, Finding};

use crate::context::Context;
use crate::lent::{Lendable, Lent};

/// What a plugin's checks judge. It borrows the evidence, so a `static` check names it this way:
/// `impl Model for Audit<'static> { type Of<'a> = Audit<'a>; }`.
pub trait Model: 'static {
    type Of<'a>;
}

impl Model for () {
    type Of<'a> = ();
}

/// Looks at a model.
pub type Judge<M, T> = for<'a> fn(&<M as Model>::Of<'a>, &Context) -> T;

/// A part of an inspection. Write it with `..Check::EMPTY`.
pub struct Check<M: Model> {
    /// As `skipped` and `--require` name it, so it never changes.
    pub name: &'static str,
    /// One short line: what it checks.
    pub summary: &'static str,
    /// The codes that it reports.
    pub codes: &'static [&'static Code],
    /// The codes that may go unseen while it is skipped, if they are not `codes`.
    pub blind_spots: Option<&'static [&'static Code]>,
    pub needs: &'static [Needed<M>],
    /// The kinds of dump that are not meant to hold its evidence. A skip changes no state there.
    pub never_in: &'static [SourceKind],
    pub findings: Judge<M, Vec<Finding>>,
}

/// Evidence of a check, and what it means if that is missing.
pub enum Needed<M: Model> {
    /// Without it the check does not run. With a part of it, it runs and is listed as skipped.
    /// [`Context::objects`] has the answer, unless the plugin's model took it.
    Always(&'static dyn Lendable),
    /// The check runs without these. A failed read is listed as skipped. Any other lack is listed
    /// only when the function says that it could change the answer.
    When(&'static [&'static dyn Need], Judge<M, bool>),
    /// Only the model can tell what is lacking, as when one source stands in for another. With a
    /// named function, write `Needed::<Model>::Judged`.
    Judged(&'static [&'static dyn Need], Judge<M, Vec<Gap>>),
}

/// Why a check lacks evidence.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    pub reason: String,
    /// As [`Skipped::expected`].
    pub is_expected: bool,
}

/// A check that did not run, or ran on part of its evidence.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Skipped {
    /// The name that `--require` takes.
    pub check: String,
    pub reason: String,
    /// This is usual, and changes no state: this kind of source never holds the evidence, or it is
    /// a Secret, an exec, monitoring or a log.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub expected: bool,
    #[serde(skip)]
    blind_spots: BTreeSet<&'static str>,
}

/// The checks of one inspection, in the order in which they run.
pub struct Checks<M: Model>(pub &'static [&'static Check<M>]);

/// What checks gave.
#[derive(Debug, Default)]
pub struct Checked {
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
}

/// [`Checks`] of any model. As a [`Need`], it is all that they need.
pub trait CheckList: Need {
    fn outlines(&self) -> Vec<Outline>;

    /// Claims the answers that the plugin did not take.
    fn lend(&self, gathered: &mut Gathered, lent: &mut Lent);
}

/// What the command line and the reference say of a check.
#[derive(Debug, Clone)]
pub struct Outline {
    pub name: String,
    pub summary: &'static str,
    pub codes: Vec<&'static Code>,
}

/// Files and objects that could not be used are listed under this.
pub(crate) static INPUT: Check<()> =
    Check { name: "input", summary: "Everything that is needed could be read", ..Check::EMPTY };

impl<M: Model> Checks<M> {
    pub fn run(&self, model: &M::Of<'_>, context: &Context) -> Checked {
        let mut checked = Checked::default();
        for check in self.0 {
            for needed in check.needs {
                for gap in needed.gaps(model, context) {
                    checked.skip(check.skipped_in(gap, context));
                }
            }
            if check.needs.iter().all(|needed| needed.lets_run(context)) {
                checked.findings.extend(check.run(model, context));
            }
        }
        checked
    }
}

impl<M: Model> Need for Checks<M> {
    fn add_to(&self, needs: &mut Needs) {
        for needed in self.0.iter().flat_map(|check| check.needs) {
            match needed {
                Needed::Always(need) => needs.add(*need),
                Needed::When(all, _) | Needed::Judged(all, _) => needs.add_all(all),
            }
        }
    }
}

impl<M: Model> CheckList for Checks<M> {
    fn outlines(&self) -> Vec<Outline> {
        self.0.iter().map(|check| check.outline()).collect()
    }

    fn lend(&self, gathered: &mut Gathered, lent: &mut Lent) {
        for needed in self.0.iter().flat_map(|check| check.needs) {
            if let Needed::Always(need) = needed {
                need.lend(gathered, lent);
            }
        }
    }
}

impl<M: Model> Check<M> {
    pub const EMPTY: Self = Self {
        name: "",
        summary: "",
        codes: &[],
        blind_spots: None,
        needs: &[],
        never_in: &[],
        findings: |_, _| Vec::new(),
    };

    /// For a command that runs no checks, and lacks the evidence of this one.
    pub fn skipped(&self, gap: Gap) -> Skipped {
        let blind_spots = self.blind_spots.unwrap_or(self.codes);
        let blind_spots = blind_spots.iter().map(|code| code.name).collect();
        Skipped { blind_spots, ..Skipped::named(self.name, gap) }
    }

    fn skipped_in(&self, mut gap: Gap, context: &Context) -> Skipped {
        gap.is_expected |= self.never_in.contains(&context.source_kind);
        self.skipped(gap)
    }

    fn run(&self, model: &M::Of<'_>, context: &Context) -> Vec<Finding> {
        let findings = (self.findings)(model, context);
        for finding in &findings {
            let is_declared = self.codes.iter().any(|code| code.name == finding.code);
            debug_assert!(is_declared, "{} does not declare {}", self.name, finding.code);
        }
        findings
    }

    pub(crate) fn outline(&self) -> Outline {
        Outline { name: self.name.to_owned(), summary: self.summary, codes: self.codes.to_vec() }
    }
}

impl<M: Model> Needed<M> {
    fn lets_run(&self, context: &Context) -> bool {
        let Self::Always(need) = self else { return true };
        let has_some = |extent: &&Answer<()>| extent.missing().is_none() || extent.all().is_some();
        context.extents.of(*need).iter().any(has_some)
    }

    fn gaps(&self, model: &M::Of<'_>, context: &Context) -> Vec<Gap> {
        match self {
            Self::Always(need) => Vec::from_iter(first_gap(&[*need], true, context)),
            Self::When(all, matters) => {
                Vec::from_iter(first_gap(all, matters(model, context), context))
            }
            Self::Judged(_, gaps) => gaps(model, context),
        }
    }
}

fn first_gap(needs: &[&dyn Need], lack_matters: bool, context: &Context) -> Option<Gap> {
    Gap::first_in(needs.iter().flat_map(|need| context.extents.of(*need)), lack_matters)
}

impl Gap {
    pub fn new(reason: impl ToString) -> Self {
        Self { reason: reason.to_string(), is_expected: false }
    }

    /// A lack that is usual, and changes no state.
    pub fn expected(reason: impl ToString) -> Self {
        Self::new(reason).expected_if(true)
    }

    pub fn expected_if(self, is_expected: bool) -> Self {
        Self { is_expected, ..self }
    }

    /// The first answer that is not whole. If a lack does not matter, only a failed read counts.
    pub fn first_in<'a>(
        extents: impl IntoIterator<Item = &'a Answer<()>>,
        lack_matters: bool,
    ) -> Option<Self> {
        let counts = |extent: &&Answer<()>| lack_matters || extent.failed_read().is_some();
        extents.into_iter().filter(counts).find_map(Answer::unknown).map(Self::new)
    }

    /// If this Deployment is unknown, its operator may be down.
    pub fn without_deployment(deployment: &Answer<Deployment>, context: &Context) -> Option<Self> {
        deployment.unknown()?;
        let gap = match deployment.failed_read() {
            Some(missing) => Self::new(missing),
            None => Self::new("the input lacks an operator's Deployment"),
        };
        Some(gap.expected_if(context.is_small_dump()))
    }
}

impl Skipped {
    /// For a report that joins others, and has no checks of its own.
    pub fn named(check: impl Into<String>, gap: Gap) -> Self {
        Self {
            check: check.into(),
            reason: gap.reason,
            expected: gap.is_expected,
            blind_spots: BTreeSet::new(),
        }
    }

    /// Whether there may be a finding of this code that the check would have shown.
    pub fn may_hide(&self, code: &Code) -> bool {
        self.blind_spots.contains(code.name)
    }

    /// The same under another name, for a report that joins several.
    pub fn renamed(&self, check: String) -> Self {
        Self { check, ..self.clone() }
    }
}

impl Checked {
    /// Checks that share a name and a gap are listed once.
    fn skip(&mut self, new: Skipped) {
        let is_same = |known: &&mut Skipped| {
            (&known.check, &known.reason, known.expected) == (&new.check, &new.reason, new.expected)
        };
        match self.skipped.iter_mut().find(is_same) {
            Some(known) => known.blind_spots.extend(new.blind_spots),
            None => self.skipped.push(new),
        }
    }

    /// Sorts the findings by the place of their code in this list. Others come last. A report keeps
    /// this order within one severity, so list causes before their symptoms.
    pub fn order_by(&mut self, codes: &[&Code]) {
        let place = |finding: &Finding| codes.iter().position(|code| code.name == finding.code);
        self.findings.sort_by_key(|finding| place(finding).unwrap_or(usize::MAX));
    }
}

#[cfg(test)]
mod tests {
    use triage_health::{OPERATOR_DOWN, UNEXPLAINED_CONDITION};

    use super::*;

    #[test]
    fn checks_of_one_name_are_skipped_once_and_hide_all_their_codes() {
        static FIRST: Check<()> = Check {
            name: "a",
            codes: &[&OPERATOR_DOWN],
            needs: &[Needed::Judged(&[], |_, _| vec![Gap::new("x"), Gap::new("y")])],
            ..Check::EMPTY
        };
        static SECOND: Check<()> = Check { codes: &[&UNEXPLAINED_CONDITION], ..FIRST };
        static BOTH: Checks<()> = Checks(&[&FIRST, &SECOND]);

        let skipped = BOTH.run(&(), &Context::at(jiff::Timestamp::UNIX_EPOCH, "")).skipped;
        assert_eq!(Vec::from_iter(skipped.iter().map(|gap| &*gap.reason)), ["x", "y"]);
        // A gap that one check gives twice stays equal to that check's own entry.
        static TWICE: Checks<()> = Checks(&[&FIRST, &FIRST]);
        let twice = TWICE.run(&(), &Context::at(jiff::Timestamp::UNIX_EPOCH, "")).skipped;
        assert_eq!(twice[0], FIRST.skipped(Gap::new("x")));
        assert!(skipped[0].may_hide(&OPERATOR_DOWN) && skipped[0].may_hide(&UNEXPLAINED_CONDITION));
    }
}

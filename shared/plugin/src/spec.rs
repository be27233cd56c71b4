//! What a plugin declares about itself.

use triage_client::{Grant, Need, Needs};
use triage_health::Code;

use crate::check::{self, CheckList, Outline};
use crate::source::identity;

/// What the shared command line must know of a plugin.
pub struct Spec {
    /// `csr-audit`.
    pub name: &'static str,
    /// The question that it answers.
    pub about: &'static str,
    /// For `--help`: what each example does, and its arguments.
    pub examples: &'static [(&'static str, &'static str)],
    /// Its own `-o` formats, which [`crate::Body::render_as`] writes.
    pub formats: &'static [&'static str],
    /// The codes that `explain` lists first. A code that a check declares need not be here.
    pub codes: &'static [&'static Code],
    /// The checks of each of its inspections.
    pub checks: &'static [&'static dyn CheckList],
    /// What its commands read and no check declares. It goes into the read role too.
    pub other_reads: &'static [&'static dyn Need],
    /// The comment above its read roles.
    pub about_roles: &'static str,
}

impl Spec {
    pub fn all_codes(&self) -> Vec<&'static Code> {
        let declared = self.own_checks().into_iter().flat_map(|check| check.codes);
        Code::distinct(self.codes.iter().copied().chain(declared))
    }

    /// Two inspections may have a check of one name. It is listed once.
    pub fn own_checks(&self) -> Vec<Outline> {
        let mut checks: Vec<Outline> = Vec::new();
        for check in self.checks.iter().flat_map(|list| list.outlines()) {
            match checks.iter_mut().find(|known| known.name == check.name) {
                Some(known) => known.codes.extend(check.codes),
                None => checks.push(check),
            }
        }
        checks
    }

    pub(crate) fn all_checks(&self) -> Vec<Outline> {
        let mut checks = self.own_checks();
        checks.push(check::INPUT.outline());
        checks
    }

    /// What a user must be allowed, for all that any of its commands reads.
    pub fn grants(&self) -> Vec<Grant> {
        let mut needs = Needs::of_plugin(self.name);
        for list in self.checks {
            needs.add(*list);
        }
        needs.add_all(self.other_reads);
        needs.add_all(identity::NEEDS);
        needs.grants()
    }
}

//! Answers that only one check reads. The frame claims them, so the check needs no code elsewhere.

use std::any::Any;
use std::collections::BTreeMap;

use triage_client::{Answer, Gathered, Need, NeedId, Objects};

#[derive(Debug, Default)]
pub struct Lent(BTreeMap<NeedId, Box<dyn Any>>);

impl Lent {
    pub(crate) fn answer<T: 'static>(&self, id: &NeedId) -> &Answer<T> {
        let answer = self.0.get(id).and_then(|answer| answer.downcast_ref());
        answer.expect("the check lists this as Needed::Always, and the model did not take it")
    }
}

/// A need whose answer the frame can claim.
pub trait Lendable: Need {
    /// Does nothing if the plugin has taken the answer into its model.
    fn lend(&self, gathered: &mut Gathered, lent: &mut Lent);
}

impl<T: 'static> Lendable for Objects<T> {
    fn lend(&self, gathered: &mut Gathered, lent: &mut Lent) {
        if gathered.has_unclaimed(self) {
            lent.0.insert(self.id(), Box::new(gathered.objects(self)));
        }
    }
}

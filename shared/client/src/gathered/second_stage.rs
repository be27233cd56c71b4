//! Deferred needs: a plugin looks at what it has, and selects what it wants next.

use std::any::Any;

use futures::StreamExt;

use super::{Gathered, REQUESTS_AT_ONCE};
use crate::evidence::collected::Entry;
use crate::evidence::{Answer, Fold, Missing, NeedId, Objects, Origin, Selection, Texts};

impl Gathered {
    /// The objects so far, without claiming them. A need that was left out has none.
    pub fn peek<T: 'static>(&self, need: &Objects<T>) -> Answer<&T> {
        let Some(at) = self.position(need) else { return Answer::default() };
        let answer = &self.collected.objects[at];
        let objects = answer.known().iter().filter_map(|entry| entry.value.downcast_ref());
        answer.extent().map_all(|_| objects.collect())
    }

    /// The texts so far, without claiming them.
    pub fn peek_texts<F: Fold>(&self, need: &Texts<F>) -> Vec<(&Origin, &F)> {
        let mut texts = Vec::new();
        for folded in &self.collected.texts[self.text_position(need)].folded {
            let fold: &dyn Any = &*folded.fold;
            texts.extend(fold.downcast_ref().map(|content| (&folded.origin, content)));
        }
        texts
    }

    /// Whether [`Self::select`] adds to this need.
    pub fn is_deferred(&self, need: &NeedId) -> bool {
        self.needs.objects.iter().any(|declared| declared.id == *need && declared.query.is_deferred)
    }

    /// Claims the objects that were only peeked at, so that their gaps count and they are saved.
    pub fn claim_all(&mut self) {
        for at in 0..self.needs.objects.len() {
            let declared = &self.needs.objects[at];
            if !declared.query.is_identity && !self.extents.0.contains_key(&declared.id) {
                self.claim(at);
            }
        }
    }

    /// Adds these parts of a deferred need from the cluster. Its answer is complete as long as every
    /// part was read, so it shows an absence only within those parts. Other needs are whole already.
    pub async fn select(&mut self, need: &NeedId, selections: &[Selection]) {
        let position = self.needs.objects.iter().position(|declared| declared.id == *need);
        let (Some(cluster), Some(at)) = (self.cluster(), position) else { return };
        let declared = &self.needs.objects[at];
        if !declared.query.is_deferred {
            return;
        }
        let is_saved = self.draft.is_some();
        let reads = selections.iter().map(async |selection| {
            let mut part = declared.clone();
            part.query = declared.query.part(selection);
            cluster.answer(&[&part], is_saved).await.remove(0)
        });
        let parts: Vec<_> = futures::stream::iter(reads).buffered(REQUESTS_AT_ONCE).collect().await;
        self.add_parts(at, parts);
    }

    fn add_parts(&mut self, at: usize, parts: Vec<Answer<Entry>>) {
        let earlier = std::mem::take(&mut self.collected.objects[at]);
        let may_be_forbidden = self.may_be_forbidden(&self.needs.objects[at].query);
        let mut gap = earlier.unknown().map(str::to_owned);
        let mut entries = earlier.into_known();
        for part in parts {
            let failure = match &part {
                Answer::Partial(_, malformed) => Some(Missing::Unreadable(malformed.clone())),
                other => other.failed_read().cloned(),
            };
            if let Some(failure) = failure {
                let is_usual = may_be_forbidden && matches!(failure, Missing::Forbidden(_));
                // One failure stands for the rest. There may be one for each namespace.
                if !is_usual && (gap.is_none() || may_be_forbidden) {
                    self.note_failed_read(&failure);
                }
                gap.get_or_insert(failure.to_string());
            }
            entries.extend(part.into_known());
        }
        Entry::merge(&mut entries, false);
        self.collected.objects[at] = match gap {
            Some(reason) => Answer::Partial(entries, reason),
            None => Answer::Complete(entries),
        };
    }

    /// Drops the objects of a deferred need that were of no use, so that `--save` does not keep them.
    pub fn retain<T: 'static>(&mut self, need: &Objects<T>, is_used: impl Fn(&T) -> bool) {
        let Some(at) = self.position(need) else { return };
        if let Answer::Complete(entries) | Answer::Partial(entries, _) =
            &mut self.collected.objects[at]
        {
            entries.retain(|entry| entry.value.downcast_ref().is_some_and(&is_used));
        }
    }

    /// The same for texts.
    pub fn retain_texts<F: Fold>(&mut self, need: &Texts<F>, is_used: impl Fn(&Origin) -> bool) {
        let at = self.text_position(need);
        self.collected.texts[at].folded.retain(|folded| is_used(&folded.origin));
    }
}

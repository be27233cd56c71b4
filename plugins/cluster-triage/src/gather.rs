//! The only evidence that this plugin reads for itself.

use triage::{Answer, Document, Error, Gathered, Needs, Source, Text, TextKey};

use crate::evidence::ALERTS;

pub struct Gather;

impl triage::Gather for Gather {
    type Keys = TextKey<Document>;
    type Evidence = Answer<Text<Document>>;

    fn needs(&self, needs: &mut Needs) -> Self::Keys {
        needs.texts(&ALERTS)
    }

    async fn take(
        &self,
        key: Self::Keys,
        gathered: &mut Gathered,
        _: &Source,
    ) -> Result<Self::Evidence, Error> {
        Ok(gathered.texts(key))
    }
}

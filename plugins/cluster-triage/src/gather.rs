//! The only evidence that this plugin reads for itself.

use triage_client::{Answer, Document, Error, Gathered, Needs, Text, Texts};
use triage_plugin::Source;

use crate::evidence::ALERTS;

static ALERT_FILES: Texts<Document> = Texts::new(&ALERTS);

pub struct Gather;

impl triage_plugin::Gather for Gather {
    type Evidence = Answer<Text<Document>>;

    fn needs(&self, needs: &mut Needs) {
        needs.add(&ALERT_FILES);
    }

    async fn take(&self, gathered: &mut Gathered, _: &Source) -> Result<Self::Evidence, Error> {
        Ok(gathered.texts(&ALERT_FILES))
    }
}
